"""Serves a proxy in a background thread."""

import asyncio
import socket
import threading
from typing import Self

import uvicorn

from masguard.boundary.scope import resuming
from masguard.core.errors import MasguardError, UsageError
from masguard.proxy.app import ProxyApp


class ProxyServer:
    """Serves `app` at `base_url` for the length of a `with` block. Port 0 takes a free one.

    At the block's end it takes no more connections, and running requests get `grace` seconds to finish.
    """

    def __init__(self, app: ProxyApp, host: str = "127.0.0.1", port: int = 0, grace: float = 0.0) -> None:
        self._app, self._grace = app, grace
        try:
            family = socket.AF_INET6 if ":" in host else socket.AF_INET
            self._listener = socket.create_server((host, port), family=family, backlog=2048)
        except OSError as error:
            problem = str(error.strerror or error).partition(" (while")[0]
            raise UsageError(f"Cannot listen on {host}:{port}: {problem}. Try another --port or --host.") from error
        self._listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.base_url = f"http://{f'[{host}]' if ':' in host else host}:{self._listener.getsockname()[1]}/v1"
        self._server = uvicorn.Server(
            uvicorn.Config(
                app,
                interface="asgi3",
                lifespan="off",
                ws="none",
                log_config=None,
                access_log=False,  # A query may hold a key.
                proxy_headers=False,
                server_header=False,
                date_header=False,
                timeout_keep_alive=75,  # Longer than clients keep a connection, so that none is closed as it is reused.
            )
        )
        self._thread = threading.Thread(target=lambda: asyncio.run(self._serve()), daemon=True, name="masguard-proxy")

    def __enter__(self) -> Self:
        with resuming(None):  # The thread serves whichever conversation a request belongs to.
            self._thread.start()
        while not self._server.started:
            self._thread.join(0.002)
            if not self._thread.is_alive():
                self._listener.close()
                raise MasguardError("The proxy did not start.")
        return self

    def __exit__(self, *_: object) -> None:
        self._server.should_exit = True
        self._thread.join()

    def wait(self) -> None:
        """Block until interrupted."""
        while self._thread.is_alive():
            self._thread.join(0.5)

    async def _serve(self) -> None:
        serving = asyncio.ensure_future(self._server.serve([self._listener]))
        while not (self._server.should_exit or serving.done()):
            await asyncio.wait([serving], timeout=0.05)
        await asyncio.wait([serving], timeout=self._grace)
        # To a request this is its client hanging up, which cancels it upstream too.
        while not serving.done():
            for connection in list(self._server.server_state.connections):
                connection.transport.abort()
            await asyncio.wait([serving], timeout=0.1)
        await self._app.upstream.close()
        serving.result()

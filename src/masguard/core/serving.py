"""Serves an ASGI app in a background thread."""

import asyncio
import socket
import threading
from typing import Any, Self

from masguard.core.errors import MasguardError, UsageError


class BackgroundServer:
    """Serves `app` at `base_url` for the length of a `with` block. Port 0 takes a free one.

    At the block's end it takes no more connections, and running requests get `grace` seconds to finish.
    """

    def __init__(self, app: Any, host: str = "127.0.0.1", port: int = 0, grace: float = 0.0) -> None:
        self._app, self.host, self.port, self._grace = app, host, port, grace

    @property
    def base_url(self) -> str:
        return f"http://{f'[{self.host}]' if ':' in self.host else self.host}:{self.port}/v1"

    def __enter__(self) -> Self:
        import uvicorn

        config = uvicorn.Config(
            self._app,
            interface="asgi3",
            lifespan="off",
            ws="none",
            log_config=None,
            access_log=False,  # A query may hold a key.
            proxy_headers=False,
            server_header=False,
            date_header=False,
            timeout_keep_alive=75,  # Longer than clients keep a connection, so that none is closed as it is reused.
            timeout_graceful_shutdown=int(self._grace) + 2,
        )
        self._server, listener = uvicorn.Server(config), self._listen()
        self._thread = threading.Thread(target=self._run, args=(listener,), daemon=True, name="masguard-server")
        self._thread.start()
        while not self._server.started:
            self._thread.join(0.002)
            if not self._thread.is_alive():
                listener.close()
                raise MasguardError(f"The server at {self.base_url} did not start.")
        return self

    def __exit__(self, *_: object) -> None:
        self._server.should_exit = True
        self._thread.join()

    def wait(self) -> None:
        """Block until interrupted."""
        while self._thread.is_alive():
            self._thread.join(0.5)

    async def release(self) -> None:
        """Called on the server's loop after the last request."""

    def _listen(self) -> socket.socket:
        family = socket.AF_INET6 if ":" in self.host else socket.AF_INET
        try:
            listener = socket.create_server((self.host, self.port), family=family, backlog=2048)
        except (OSError, OverflowError) as error:
            problem = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
            place = f"{self.host}:{self.port}"
            raise UsageError(f"Cannot listen on {place}: {problem}. Try another --port or --host.") from error
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.port = listener.getsockname()[1]
        return listener

    def _run(self, listener: socket.socket) -> None:
        with asyncio.Runner(loop_factory=self._server.config.get_loop_factory()) as runner:
            runner.run(self._serve(listener))

    async def _serve(self, listener: socket.socket) -> None:
        serving = asyncio.ensure_future(self._server.serve([listener]))
        while not (self._server.should_exit or serving.done()):
            await asyncio.wait([serving], timeout=0.05)
        await asyncio.wait([serving], timeout=self._grace)
        # To a request this is its client hanging up, which cancels its work.
        while not serving.done():
            for connection in list(self._server.server_state.connections):
                connection.transport.abort()
            await asyncio.wait([serving], timeout=0.1)
        await self.release()
        serving.result()

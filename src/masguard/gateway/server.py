"""Runs the gateway in a background thread."""

import socket
import threading
from typing import Self

from masguard.core.errors import MasguardError, UsageError, require
from masguard.core.secrets import register_secret
from masguard.models import Model


def check_address(host: str, api_key: str | None) -> None:
    require("starlette", "local")
    from masguard.gateway.app import is_loopback

    if not api_key and not is_loopback(host):
        raise UsageError(f"Other machines can reach '{host}', so a key is required. Set MASGUARD_GATEWAY_KEY.")


class Gateway:
    """Serves `model` at `base_url` for the length of a `with` block. Port 0 takes a free one.

    Clients must send `api_key` if one is given, and any `host` but loopback needs one.
    """

    def __init__(
        self, model: Model, host: str = "127.0.0.1", port: int = 0, api_key: str | None = None, max_requests: int = 64
    ) -> None:
        check_address(host, api_key)
        register_secret(api_key)
        self.model, self.host, self.port = model, host, port
        self._api_key, self._max_requests = api_key, max_requests

    @property
    def base_url(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"http://{host}:{self.port}/v1"

    def __enter__(self) -> Self:
        from masguard.gateway.app import build_app

        uvicorn = require("uvicorn", "local")

        class Server(uvicorn.Server):  # type: ignore[name-defined,misc]
            async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
                """Hanging up on the clients stops their generations at once, and without tracebacks."""
                for connection in list(self.server_state.connections):
                    connection.transport.abort()
                await super().shutdown(sockets)

        self._server = Server(
            uvicorn.Config(
                build_app(self.model, self._api_key, self._max_requests),
                log_config=None,
                access_log=False,
                lifespan="off",
                ws="none",
                timeout_keep_alive=75,  # Longer than clients keep a connection, so that none is closed as it is reused.
                timeout_graceful_shutdown=2,
            )
        )
        listener = self._listen()
        self._thread = threading.Thread(
            target=self._server.run, args=([listener],), daemon=True, name="masguard-gateway"
        )
        self._thread.start()
        while not self._server.started:
            self._thread.join(0.005)
            if not self._thread.is_alive():
                listener.close()
                raise MasguardError("The gateway did not start.")
        return self

    def __exit__(self, *_: object) -> None:
        self._server.should_exit = True
        self._thread.join()

    def wait(self) -> None:
        """Block until interrupted."""
        while self._thread.is_alive():
            self._thread.join(0.5)

    def _listen(self) -> socket.socket:
        family = socket.AF_INET6 if ":" in self.host else socket.AF_INET
        try:
            listener = socket.create_server((self.host, self.port), family=family)
        except (OSError, OverflowError) as error:
            problem = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
            raise UsageError(f"Cannot listen on {self.host}:{self.port}: {problem}. Try another --port.") from error
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.port = listener.getsockname()[1]
        return listener

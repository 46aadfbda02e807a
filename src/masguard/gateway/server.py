"""Runs the gateway in a background thread."""

from masguard.core.errors import UsageError, require
from masguard.core.secrets import register_secret
from masguard.core.serving import BackgroundServer
from masguard.models import Model


def check_address(host: str, api_key: str | None) -> None:
    require("starlette", "local")
    from masguard.gateway.app import is_loopback

    if not api_key and not is_loopback(host):
        raise UsageError(f"Other machines can reach '{host}', so a key is required. Set MASGUARD_GATEWAY_KEY.")


class Gateway(BackgroundServer):
    """Serves `model` at `base_url` for the length of a `with` block. Port 0 takes a free one.

    Clients must send `api_key` if one is given, and any `host` but loopback needs one.
    """

    def __init__(
        self, model: Model, host: str = "127.0.0.1", port: int = 0, api_key: str | None = None, max_requests: int = 64
    ) -> None:
        check_address(host, api_key)
        register_secret(api_key)
        require("uvicorn", "local")
        from masguard.gateway.app import build_app

        super().__init__(build_app(model, api_key, max_requests), host, port)
        self.model = model

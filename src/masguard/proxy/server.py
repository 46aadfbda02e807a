"""Serves a proxy in a background thread."""

from typing import Self

from masguard.boundary.scope import resuming
from masguard.core.serving import BackgroundServer
from masguard.proxy.app import ProxyApp


class ProxyServer(BackgroundServer):
    _app: ProxyApp

    def __enter__(self) -> Self:
        with resuming(None):  # The thread serves whichever conversation a request belongs to.
            return super().__enter__()

    async def release(self) -> None:
        await self._app.upstream.close()

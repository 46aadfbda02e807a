"""The wrapper as a process: the client on standard input and output, and how it all ends."""

import asyncio
import contextlib
import io
import signal
import sys

import anyio
from mcp.server.stdio import stdio_server

from masguard.core.sync import in_thread
from masguard.mcp_guard.connection import Connection
from masguard.mcp_guard.listing import Listing
from masguard.mcp_guard.relay import Relay
from masguard.mcp_guard.server import Address, ServerError, connected


class _Input(anyio.AsyncFile[str]):
    """Standard input that can be ended from here. With the SDK's own, the process would outlive its server."""

    def __init__(self) -> None:
        raw = io.FileIO(sys.stdin.fileno(), closefd=False)
        super().__init__(io.TextIOWrapper(io.BufferedReader(raw), "utf-8", "replace"))
        self._reading = anyio.CancelScope()

    async def readline(self) -> str:
        if not self._reading.cancel_called:
            with anyio.CancelScope() as self._reading:
                return await in_thread(self.wrapped.readline)
        return ""

    def end(self) -> None:
        self._reading.cancel()


async def serve(address: Address, connection: Connection, listing: Listing) -> None:
    """Relay until the client closes or sends a signal, and end the server. Raises ServerError if that went first."""
    lines = _Input()
    with anyio.CancelScope() as scope:
        for number in (signal.SIGINT, signal.SIGTERM):
            with contextlib.suppress(NotImplementedError):  # On Windows, a job object ends the server.
                asyncio.get_running_loop().add_signal_handler(number, scope.cancel)
        try:
            async with connected(address) as server, stdio_server(lines) as (from_client, to_client), to_client:
                client_has_closed = await Relay(server, to_client, connection, listing).run(from_client)
                lines.end()
                async for _ in from_client:  # The SDK writes the last answers only if both its streams end in order.
                    pass
        finally:
            connection.save()
        if not client_has_closed:
            raise ServerError("The MCP server has ended. Its own messages, if any, stand above.")

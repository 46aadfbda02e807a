import asyncio
import contextlib
import socket
import threading

import pytest
import uvicorn
from mcp import Client
from mcp.shared.memory import create_client_server_memory_streams

from masguard.guard import Guard
from masguard.mcp_guard.approval import ask_user
from masguard.mcp_guard.connection import Connection
from masguard.mcp_guard.listing import Listing
from masguard.mcp_guard.pins import Pins
from masguard.mcp_guard.relay import Relay
from masguard.mcp_guard.server import Address, Server, connected


@pytest.fixture
def on_http():
    """Serves an MCP server on loopback, and returns its URL. `on_http.headers` are those of each request."""
    with contextlib.ExitStack() as stack:

        def start(server):
            listener, app = stack.enter_context(socket.create_server(("127.0.0.1", 0))), server.streamable_http_app()

            async def noting(scope, receive, send):
                start.headers += [dict(scope["headers"])] if scope["type"] == "http" else []
                await app(scope, receive, send)

            web = uvicorn.Server(uvicorn.Config(noting, log_level="critical", timeout_graceful_shutdown=1))
            thread = threading.Thread(target=web.run, args=([listener],), daemon=True)
            thread.start()
            stack.callback(thread.join)
            stack.callback(setattr, web, "should_exit", True)
            return f"http://127.0.0.1:{listener.getsockname()[1]}/mcp"

        start.headers = []
        yield start


@contextlib.asynccontextmanager
async def in_memory(server):
    """The streams to an SDK's server, or to a function that gets the server's two streams."""
    async with create_client_server_memory_streams() as (near, far):
        low = getattr(server, "_lowlevel_server", None)
        running = asyncio.create_task(low.run(*far, low.create_initialization_options()) if low else server(*far))
        try:
            yield near
        finally:
            running.cancel()


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.01)


class Wrapper:
    """The relay inside the test's process. It keeps its pins from one connection to the next."""

    def __init__(self, folder):
        self.pins, self.alerts = folder / "pins.json", []

    @property
    def found(self):
        return [(alert.data["method"], alert.data["action"]) for alert in self.alerts]

    @contextlib.asynccontextmanager
    async def streams(self, server, *, policy=None, unpinned=(), **options):
        self.connection = Connection(Guard(policy=policy, ask=ask_user), self.alerts.append, **options)
        self.listing = Listing(self.connection, Pins(self.pins, unpinned))
        async with contextlib.AsyncExitStack() as stack:
            if isinstance(server, str):
                upstream = await stack.enter_async_context(connected(Address(url=server)))
            else:
                upstream = Server(*await stack.enter_async_context(in_memory(server)))

            async def relay(from_client, to_client):
                await Relay(upstream, to_client, self.connection, self.listing).run(from_client)

            yield await stack.enter_async_context(in_memory(relay))

    def client(self, server, mode="auto", elicitation_callback=None, **options):
        return Client(self.streams(server, **options), mode=mode, cache=None, elicitation_callback=elicitation_callback)


@pytest.fixture
def wrapper(tmp_path):
    return Wrapper(tmp_path)

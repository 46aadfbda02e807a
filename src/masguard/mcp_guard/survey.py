"""Reads all that a server lists, and calls nothing."""

import asyncio

import mcp_types
from mcp_types.version import LATEST_HANDSHAKE_VERSION, LATEST_MODERN_VERSION

from masguard import __version__
from masguard.mcp_guard.listing import LISTS, Listing
from masguard.mcp_guard.server import Address, Server, ServerError, connected, error_reply
from masguard.wire import Json

_CLIENT_INFO = {"name": "masguard", "version": __version__}


async def survey(address: Address, listing: Listing, seconds: float) -> None:
    """Pass the server's instructions and every page of its lists through `listing`, which keeps the verdicts."""
    async with connected(address) as server:

        async def decline(message: Json) -> None:
            if "id" in message:
                refusal = error_reply(mcp_types.METHOD_NOT_FOUND, "This client only reads the listing.")
                await server.send({"id": message["id"], **({"result": {}} if message["method"] == "ping" else refusal)})

        listening = asyncio.create_task(server.listen(decline))
        try:
            async with asyncio.timeout(seconds):
                greeting, pages = await _fetch(server)
        except TimeoutError:
            raise ServerError(f"The server did not give its listing within {seconds:g} seconds (--timeout).") from None
        finally:
            listening.cancel()
    await listing.check_greeting(greeting)
    for method, page in pages:
        await listing.check_page(method, page)


async def _fetch(server: Server) -> tuple[Json, list[tuple[str, Json]]]:
    greeting, params = await _greet(server)
    pages = []
    for method in LISTS:
        try:  # Some clients ask for a list that the server does not declare.
            pages += [(method, page) async for page in server.pages(method, params)]
        except ServerError as error:
            capability = method.partition("/")[0]
            is_declared = (greeting.get("capabilities") or {}).get(capability) is not None
            # One capability stands for resources and templates, and many servers have only one of the two.
            is_other_half = capability == "resources" and error.code == mcp_types.METHOD_NOT_FOUND
            if error.code == mcp_types.CONNECTION_CLOSED or (is_declared and not is_other_half):
                raise
    return greeting, pages


async def _greet(server: Server) -> tuple[Json, Json]:
    """The server's greeting, and the parameters that each later request needs."""
    offer = {"protocolVersion": LATEST_HANDSHAKE_VERSION, "capabilities": {}, "clientInfo": _CLIENT_INFO}
    try:
        greeting = await server.ask("initialize", offer)
    except ServerError as error:
        if error.code == mcp_types.CONNECTION_CLOSED:
            raise
        meta = {
            mcp_types.PROTOCOL_VERSION_META_KEY: LATEST_MODERN_VERSION,
            mcp_types.CLIENT_INFO_META_KEY: _CLIENT_INFO,
            mcp_types.CLIENT_CAPABILITIES_META_KEY: {},
        }
        return await server.ask("server/discover", {"_meta": meta}), {"_meta": meta}
    await server.send({"method": "notifications/initialized"})
    return greeting, {}

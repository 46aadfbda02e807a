"""Carries JSON-RPC messages between a client and the server, in whichever revision of MCP they speak."""

import asyncio
import contextlib
import functools
import logging
from typing import Any

import anyio
from mcp_types import INTERNAL_ERROR, INVALID_PARAMS, INVALID_REQUEST

from masguard.core.errors import RunAbortedError, describe_error
from masguard.guard.replacements import NOT_RUN, WITHHELD
from masguard.mcp_guard import content
from masguard.mcp_guard.approval import ASK, Questions, Served
from masguard.mcp_guard.connection import Connection
from masguard.mcp_guard.listing import GREETINGS, LISTS, Listing
from masguard.mcp_guard.server import Server, ServerError, as_json, as_message, error_reply
from masguard.wire import Json

READ_RESOURCE = "resources/read"
_USES = ("tools/call", "prompts/get", READ_RESOURCE)
_LISTING_SECONDS = 30
_CLOSING_SECONDS = 1
"""What open requests get once the client has closed. Clients end a server that takes more than two."""
_CANCELLED = "The client stopped waiting, as after a timeout, so the outcome is unknown."
_log = logging.getLogger("masguard.mcp")


class Relay:
    def __init__(self, server: Server, to_client: Any, connection: Connection, listing: Listing) -> None:
        self._server, self._to_client = server, to_client
        self._connection, self._listing = connection, listing
        self._open: dict[asyncio.Task[None], Served] = {}
        self._questions = Questions(self._tell_client)
        self._knows_tools = False
        self._fetching_tools = asyncio.Lock()

    async def run(self, from_client: Any) -> bool:
        """Until either side has closed. Returns whether that was the client."""
        sides = [
            asyncio.create_task(self._hear_client(from_client)),
            asyncio.create_task(self._server.listen(self._hear_server)),
        ]
        try:
            ended, _ = await asyncio.wait(sides, return_when=asyncio.FIRST_COMPLETED)
            if self._open:
                await asyncio.wait(self._open, timeout=_CLOSING_SECONDS)
            for side in ended:
                side.result()
        finally:
            for task in (*sides, *self._open):
                task.cancel()
        return sides[0] in ended

    async def _hear_client(self, from_client: Any) -> None:
        async for received in from_client:
            if isinstance(received, Exception):  # The SDK has answered it.
                continue
            message = as_json(received)
            if "method" not in message:
                if not self._questions.take_response(message):
                    await self._server.send(message)
            elif "id" not in message:
                await self._notify_server(message)
            else:
                await self._take_request(Served(message))

    async def _take_request(self, request: Served) -> None:
        if self._served(request.id) is not None:
            await self._answer(request, error_reply(INVALID_REQUEST, "A request with this id is still open."))
        elif self._questions.is_retry(request):
            if self._questions.take_retry(request) is None:
                await self._answer(request, _refusal(request, NOT_RUN))
        else:
            self._open[task := asyncio.create_task(self._serve(request))] = request
            task.add_done_callback(self._open.pop)
            await asyncio.sleep(0)  # It goes out before the next message, unless its check has to wait.

    def _served(self, id: str) -> Served | None:
        running = (each for task, each in self._open.items() if not (task.done() or each.is_parked))
        return next((each for each in running if each.id == id), None)

    async def _notify_server(self, message: Json) -> None:
        if not message["method"].startswith("notifications/"):  # A lax server would run a call that has no id.
            _log.warning("Dropped a %s that has no id.", message["method"])
            return
        if message["method"] == "notifications/cancelled":
            id = str((message.get("params") or {}).get("requestId"))
            if (request := self._served(id)) is not None:
                request.is_cancelled = True
            if not self._server.settle(id, error_reply(INTERNAL_ERROR, _CANCELLED)):
                return
        await self._server.send(message)

    async def _serve(self, request: Served) -> None:
        method = request.message["method"]
        if method == "initialize":
            self._questions.capabilities = request.params.get("capabilities")
        try:
            with self._connection.active() if method in _USES or method in LISTS else contextlib.nullcontext():
                reply = await self._reply(request)
        except RunAbortedError as error:
            text = f"The guard has stopped this turn: {error}. The server can be used again after a pause."
            reply = _refusal(request, text)
        except Exception as error:  # What could not be checked does not pass.
            _log.error("%s failed: %s", method, describe_error(error))
            reply = error_reply(INTERNAL_ERROR, f"masguard could not check this: {describe_error(error)}")
        if not (request.is_cancelled or request.is_parked):
            await self._answer(request, reply)

    async def _reply(self, request: Served) -> Json:
        method, params, tap = request.message["method"], request.params, self._connection.tap
        if method in ("tools/call", "prompts/get") and not isinstance(params.get("name"), str):
            return error_reply(INVALID_PARAMS, f"{method} needs a name.")
        if method == "tools/call":
            return await self._call(request)
        if method == "prompts/get" and self._is_withheld("prompt", params["name"]):
            return _refusal(request, WITHHELD)
        if method == READ_RESOURCE and READ_RESOURCE in self._connection.policy.tools:
            arguments = {"uri": params.get("uri")}
            checked = await content.checked_call(tap, method, arguments, lambda _: self._forward(request), None)
            return _refusal(request, checked) if isinstance(checked, str) else checked
        reply = await self._forward(request)
        if request.is_cancelled:
            return reply
        if "result" in reply and method in LISTS:
            return {"result": await self._listing.check_page(method, reply["result"])}
        if "result" in reply and method in GREETINGS:
            return {"result": await self._listing.check_greeting(reply["result"])}
        source = str(params.get("uri") if method == READ_RESOURCE else method)
        gives_orders = method == "prompts/get" or reply.get("result", {}).get("resultType") == "input_required"
        return await content.checked_reply(self._connection.tap, source, reply, gives_orders=gives_orders)

    async def _call(self, request: Served) -> Json:
        params, name = request.params, request.params["name"]
        await self._learn_tools(name, request.meta)
        if self._is_withheld("tool", name):
            return _refusal(request, NOT_RUN)
        tool = self._listing.tool(name)

        async def send(arguments: Any) -> Json:
            if arguments is not params.get("arguments"):
                params["arguments"] = arguments
            return await self._forward(request, tool.get("inputSchema"))

        if can_ask := self._questions.can_ask(request):
            ASK.set(functools.partial(self._questions.ask, request))
        self._connection.set_can_ask(can_ask)
        tap = self._connection.tap
        checked = await content.checked_call(tap, name, params.get("arguments"), send, tool.get("outputSchema"))
        return _refusal(request, checked) if isinstance(checked, str) else checked

    async def _learn_tools(self, name: str, envelope: Json) -> None:
        """A client may call from a listing that it has kept, so the wrapper fetches the current one itself."""
        async with self._fetching_tools:
            if self._knows_tools and self._listing.tool(name):
                return
            self._knows_tools = True
            meta = {key: value for key, value in envelope.items() if key.startswith("io.modelcontextprotocol/")}
            try:
                async with asyncio.timeout(_LISTING_SECONDS):
                    pages = [page async for page in self._server.pages("tools/list", {"_meta": meta} if meta else {})]
            except (ServerError, TimeoutError) as error:
                self._knows_tools = False
                _log.warning("The description of %s is unchecked: %s", name, describe_error(error))
                return
            for page in pages:
                await self._listing.check_page("tools/list", page)

    def _is_withheld(self, kind: str, name: str) -> bool:
        verdict = self._listing.verdicts.get((kind, name))
        if verdict is None or not verdict.is_withheld:
            return False
        _log.warning("Refused the %s %s, since its description is %s.", kind, name, verdict.status)
        return True

    async def _forward(self, request: Served, schema: Json | None = None) -> Json:
        if request.is_cancelled:
            return error_reply(INTERNAL_ERROR, "The client cancelled the request before it was sent.")
        return await self._server.request(request.message, schema)

    async def _hear_server(self, message: Json) -> None:
        """Requests for sampling or input, progress and log lines may all end up before a model."""
        method = message["method"]
        if method == "notifications/tools/list_changed":
            self._knows_tools = False
        try:
            is_kept = await content.passes(self._connection.tap, method, message.get("params") or {}, gives_orders=True)
        except RunAbortedError:
            is_kept = False
        if is_kept:
            await self._tell_client(message)
        elif "id" in message:
            await self._server.send({"id": message["id"], **error_reply(INVALID_REQUEST, WITHHELD)})

    async def _answer(self, request: Served, reply: Json) -> None:
        await self._tell_client({"id": request.message["id"], **reply})

    async def _tell_client(self, message: Json) -> None:
        with contextlib.suppress(anyio.ClosedResourceError, anyio.BrokenResourceError):
            await self._to_client.send(as_message(message))


def _refusal(request: Served, text: str) -> Json:
    is_call = request.message["method"] == "tools/call"
    return content.failed_call(text, request.is_modern) if is_call else error_reply(INTERNAL_ERROR, text)

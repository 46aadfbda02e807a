"""The guarded server: how it is reached, and the requests that wait for its answers."""

import asyncio
import contextlib
import itertools
import logging
import os
import string
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import anyio
import httpx2
from mcp.client.stdio import StdioServerParameters, stdio_client
from mcp.client.streamable_http import streamable_http_client
from mcp.shared import inbound
from mcp.shared.message import ClientMessageMetadata, SessionMessage
from mcp_types import CONNECTION_CLOSED, PROTOCOL_VERSION_META_KEY, jsonrpc_message_adapter

from masguard.core.errors import MasguardError, UsageError
from masguard.core.secrets import register_secret, register_secret_fields
from masguard.wire import Json

MAX_EVENT_BYTES = 64 * 2**20
MAX_PAGES = 1000
_log = logging.getLogger("masguard.mcp")


class ServerError(MasguardError):
    """The server has gone, or did not give what masguard itself asked for."""

    def __init__(self, text: str, code: int | None = None) -> None:
        super().__init__(text)
        self.code = code


@dataclass(frozen=True)
class Address:
    """A command that starts a server, or the URL of one with the headers to send it."""

    command: Sequence[str] = ()
    url: str = ""
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)

    @classmethod
    def of(cls, command: Sequence[str], url: str | None, headers: Sequence[str]) -> "Address":
        """`headers` are written as `Name: value`, where `${NAME}` stands for a variable of the environment."""
        if bool(command) == bool(url):
            raise UsageError("Name one server: its command after --, or its address with --url.")
        if url and (urlsplit(url).scheme not in ("http", "https") or not urlsplit(url).hostname):
            raise UsageError("--url must be an http or https address, such as http://127.0.0.1:8000/mcp.")
        if headers and not url:
            raise UsageError("--header belongs to --url. A command gets masguard's whole environment.")
        filled = dict(map(_header, headers))
        register_secret_fields(filled)
        return cls(tuple(command), url or "", filled)

    @property
    def identity(self) -> str:
        """The same for one server wherever it is started from, and different for two that are both `server.py`."""
        return self.url or "\0".join(map(_absolute_if_file, self.command))


def _absolute_if_file(word: str) -> str:
    with contextlib.suppress(OSError):  # A long argument is no file name.
        if Path(word).exists():
            return str(Path(word).absolute())
    return word


def _header(written: str) -> tuple[str, str]:
    name, colon, value = written.partition(":")
    if not colon or not name.strip():
        raise UsageError("Write a header as 'Name: value', such as 'Authorization: Bearer ${TOKEN}'.")
    template = string.Template(value.strip())
    for variable in template.get_identifiers():
        if variable not in os.environ:
            raise UsageError(f"The header {name} needs the variable {variable}, which is not set.")
        register_secret(os.environ[variable])
    return name.strip(), template.safe_substitute(os.environ)


def as_json(received: SessionMessage) -> Json:
    return received.message.model_dump(by_alias=True, exclude_unset=True)


def as_message(message: Json, headers: dict[str, str] | None = None) -> SessionMessage:
    metadata = ClientMessageMetadata(headers=headers) if headers else None
    return SessionMessage(jsonrpc_message_adapter.validate_python({"jsonrpc": "2.0", **message}), metadata)


def error_reply(code: int, text: str) -> Json:
    return {"error": {"code": code, "message": text}}


class Server:
    """One connection. `listen` must run for requests to get their answers."""

    def __init__(self, incoming: Any, outgoing: Any) -> None:
        self._incoming, self._outgoing = incoming, outgoing
        self._waiting: dict[str, asyncio.Future[Json]] = {}
        self._own_ids = itertools.count(1)
        self._version: str | None = None
        self.has_gone = False

    async def listen(self, on_message: Callable[[Json], Awaitable[None]]) -> None:
        """Until the server has gone, hand its requests and notifications to `on_message`.

        An answer that nobody waits for is dropped, since nothing says how it would have to be checked.
        """
        with contextlib.suppress(anyio.ClosedResourceError):
            async for received in self._incoming:
                if isinstance(received, Exception):  # The SDK has logged it.
                    continue
                message = as_json(received)
                if "method" in message:
                    await on_message(message)
                elif message["id"] is None:
                    _log.warning("The server reports an error for no request: %s", message["error"]["message"])
                else:
                    self.settle(message["id"], {key: message[key] for key in ("result", "error") if key in message})
        self.has_gone = True
        for id in list(self._waiting):
            self.settle(id, _gone())

    def settle(self, id: object, reply: Json) -> bool:
        """End the wait for a request with `reply`. Returns whether it was waiting."""
        waiting = self._waiting.pop(str(id), None)  # Some servers answer the id 1 as "1".
        if waiting is not None and not waiting.done():
            waiting.set_result(reply)
        return waiting is not None

    async def send(self, message: Json, schema: Json | None = None) -> None:
        with contextlib.suppress(anyio.ClosedResourceError, anyio.BrokenResourceError):  # `listen` notices.
            await self._outgoing.send(as_message(message, self._headers(message, schema)))

    async def request(self, message: Json, schema: Json | None = None) -> Json:
        """The answer, as `{"result": ...}` or `{"error": ...}`. For a call, `schema` is that of its arguments."""
        if self.has_gone:
            return _gone()
        waiting = self._waiting[str(message["id"])] = asyncio.get_running_loop().create_future()
        await self.send(message, schema)
        reply: Json = await waiting
        if message["method"] == "initialize" and isinstance(
            agreed := reply.get("result", {}).get("protocolVersion"), str
        ):
            self._version = agreed
        return reply

    async def ask(self, method: str, params: Json) -> Json:
        """The result of a request of masguard's own."""
        reply = await self.request({"id": f"masguard-{next(self._own_ids)}", "method": method, "params": params})
        if "error" in reply:
            raise ServerError(f"{method} failed: {reply['error']['message']}", reply["error"]["code"])
        result: Json = reply["result"]
        return result

    async def pages(self, method: str, params: Json) -> AsyncIterator[Json]:
        cursor: Json = {}
        for _ in range(MAX_PAGES):
            yield (page := await self.ask(method, params | cursor))
            if not page.get("nextCursor"):
                return
            cursor = {"cursor": page["nextCursor"]}
        raise ServerError(f"{method} has more than {MAX_PAGES} pages.")

    def _headers(self, message: Json, schema: Json | None) -> dict[str, str]:
        """What streamable HTTP repeats of a message in its headers. A client on stdio has sent none of it."""
        method, params = message.get("method", ""), message.get("params") or {}
        meta = params.get("_meta")
        version = meta.get(PROTOCOL_VERSION_META_KEY) if isinstance(meta, dict) else None
        if not isinstance(version, str):
            agreed = self._version if method != "initialize" else None
            return {inbound.MCP_PROTOCOL_VERSION_HEADER: agreed} if agreed else {}
        headers = {inbound.MCP_PROTOCOL_VERSION_HEADER: version, inbound.MCP_METHOD_HEADER: method}
        if isinstance(name := params.get(inbound.NAME_BEARING_METHODS.get(method)), str):
            headers[inbound.MCP_NAME_HEADER] = inbound.encode_header_value(name)
        if schema and isinstance(params.get("arguments"), dict) and not inbound.find_invalid_x_mcp_header(schema):
            headers |= inbound.mcp_param_headers(inbound.x_mcp_header_map(schema), params["arguments"])
        return headers


def _gone() -> Json:
    return error_reply(CONNECTION_CLOSED, "The MCP server has ended, or closed the connection.")


@contextlib.asynccontextmanager
async def connected(address: Address) -> AsyncIterator[Server]:
    """Starts or reaches the server. On leaving, a started one is ended with all its child processes."""
    async with contextlib.AsyncExitStack() as stack:
        if address.url:
            client = httpx2.AsyncClient(
                headers=dict(address.headers),
                timeout=httpx2.Timeout(30, read=None),  # How long a call may take is for the client to say.
                event_hooks={"response": [_explain_refusal]},
            )
            transport = streamable_http_client(
                address.url,
                http_client=await stack.enter_async_context(client),
                max_sse_event_size=MAX_EVENT_BYTES,
                keep_open_on_network_error=True,
            )
        else:
            program, *arguments = address.command
            transport = stdio_client(StdioServerParameters(command=program, args=arguments, env=dict(os.environ)))
        try:
            streams = await stack.enter_async_context(transport)
        except OSError as error:
            raise UsageError(f"Cannot start {address.command[0]}: {error.strerror or error}.") from error
        yield Server(*streams)


async def _explain_refusal(response: httpx2.Response) -> None:
    if response.status_code in (401, 403):
        _log.warning("The server answered with status %d. Give it a key with --header.", response.status_code)

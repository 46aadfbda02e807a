"""The proxy's HTTP side: limits, routes, errors and hang-ups. What becomes of a model turn is up to its `Mode`."""

import asyncio
import contextlib
import ipaddress
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Protocol
from urllib.parse import unquote

import httpx
from starlette.requests import ClientDisconnect, Request
from starlette.types import Message, Receive, Scope, Send

from masguard.boundary.relay import Response
from masguard.core.errors import describe_error
from masguard.proxy.model_request import ModelRequest
from masguard.proxy.responses import RefusedError, send_refusal, send_whole
from masguard.proxy.upstream import Upstream, end_to_end
from masguard.wire import dump_body

HEALTH = "/masguard/health"
_log = logging.getLogger("masguard.proxy")


@dataclass(frozen=True)
class Limits:
    body_bytes: int = 32 * 2**20
    """Of a request, and of a model's reply."""
    seconds: float = 600.0
    """For one request, from its first byte to its response's last."""
    requests: int = 512
    """At once."""


class Mode(Protocol):
    """Guarding or scanning. Either method may raise RefusedError."""

    async def answer(self, asked: ModelRequest) -> Response: ...

    def admit(self, method: str, path: str) -> None:
        """Called before a request for any other route is passed on."""


def is_local(host: str) -> bool:
    """Whether a name or an address can only mean this machine."""
    with contextlib.suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host.lower().rpartition(".")[2] == "localhost"


class ProxyApp:
    """An ASGI app. With `local_only` it refuses other host names, by which a web page could reach loopback."""

    def __init__(self, upstream: Upstream, mode: Mode, limits: Limits | None = None, local_only: bool = True) -> None:
        self.upstream = upstream
        self._mode, self._limits, self._local_only = mode, limits or Limits(), local_only
        self._running = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        has_started = False

        async def sending(message: Message) -> None:
            nonlocal has_started
            has_started = True
            await send(message)

        if scope["path"] == HEALTH:
            health = dump_body({"status": "ok", "requests": self._running})
            return await send_whole(send, 200, [(b"content-type", b"application/json")], health)
        self._running += 1
        try:
            async with asyncio.timeout(self._limits.seconds):
                http = Request(scope, receive)
                self._check(http)
                raw = await self._read(http)
                await _while_connected(receive, lambda: self._forward(http, raw, sending))
        except ClientDisconnect:
            pass
        except Exception as error:
            refusal = self._refusal(error)
            _log.warning("%s %r: %s", scope["method"], scope["path"][:200], refusal)
            if not has_started:  # Otherwise the server breaks the connection, so that the client sees the cut.
                await send_refusal(send, refusal)
        finally:
            self._running -= 1

    def _refusal(self, error: Exception) -> RefusedError:
        if isinstance(error, RefusedError):
            return error
        if isinstance(error, TimeoutError):
            reason = f"The request took more than {self._limits.seconds:g} s, which is the limit (--timeout)."
            return RefusedError(504, reason, may_retry=True)
        if isinstance(error, httpx.RequestError):
            reason = f"No answer came from {self.upstream.url.host}: {describe_error(error)}"
            return RefusedError(502, reason, may_retry=True)
        return RefusedError(503, f"The request could not be checked: {describe_error(error)}", may_retry=True)

    def _check(self, http: Request) -> None:
        if self._running > self._limits.requests:
            reason = f"The proxy is at its limit of {self._limits.requests} requests at once (--max-requests)."
            raise RefusedError(429, reason, may_retry=True)
        host = http.headers.get("host", "localhost")
        name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
        if self._local_only and not is_local(name):
            raise RefusedError(403, "The proxy serves this machine only. Use 127.0.0.1, or start it with --host.")
        path = http.scope["raw_path"].decode("latin-1")
        if not path.startswith("/") or {".", ".."} & set(unquote(path).replace("\\", "/").split("/")):
            raise RefusedError(400, "The proxy forwards only to plain paths beneath its upstream.")
        if "websocket" in http.headers.get("upgrade", "").lower():
            raise RefusedError(426, "The proxy cannot check WebSockets. Let the client use HTTP.")

    async def _read(self, http: Request) -> bytes:
        most, body = self._limits.body_bytes, bytearray()
        too_large = RefusedError(413, f"The request is larger than {most / 2**20:g} MiB (--max-body).")
        if int(http.headers.get("content-length", 0)) > most:
            raise too_large
        async for piece in http.stream():
            body += piece
            if len(body) > most:
                raise too_large
        return bytes(body)

    async def _forward(self, http: Request, raw: bytes, send: Send) -> None:
        path, query = http.scope["raw_path"].decode("latin-1"), http.scope["query_string"].decode("latin-1")
        is_versioned = "anthropic-version" in http.headers or "x-goog-api-key" in http.headers
        target, codec = self.upstream.route(path, query, is_versioned)
        if codec is None or http.method != "POST":
            self._mode.admit(http.method, http.scope["path"])
            return await self._pass_on(http, target, raw, send)
        asked = ModelRequest(http, raw, codec, self.upstream, target, self._limits.body_bytes, send)
        await asked.finish(await self._mode.answer(asked))

    async def _pass_on(self, http: Request, target: str, raw: bytes, send: Send) -> None:
        response = await self.upstream.send(http.method, target, end_to_end(http.headers.raw), raw)
        try:
            headers = end_to_end(response.headers.raw)
            await send({"type": "http.response.start", "status": response.status_code, "headers": headers})
            async for piece in response.aiter_raw():
                await send({"type": "http.response.body", "body": piece, "more_body": True})
        finally:
            await response.aclose()
        await send({"type": "http.response.body"})


async def _while_connected(receive: Receive, work: Callable[[], Awaitable[None]]) -> None:
    """Do the work, and cancel it if the client hangs up. The request's body must have been read."""
    working, leaving = asyncio.ensure_future(work()), asyncio.ensure_future(receive())
    leaving.add_done_callback(lambda _: working.cancel())
    try:
        await working
    except asyncio.CancelledError:
        if not leaving.done():
            raise
    finally:
        leaving.cancel()

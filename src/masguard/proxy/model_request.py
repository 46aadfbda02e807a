"""One request that asks a model: its way to the upstream, through the model turn, and back to the app."""

import asyncio
import re

import httpx
from starlette.requests import Request
from starlette.types import Send

from masguard.boundary.exchange import exchange
from masguard.boundary.live import HungUp, Incoming, Pump, Release
from masguard.boundary.relay import Response
from masguard.boundary.steps import Steps, a_drive
from masguard.boundary.tap import Tap
from masguard.proxy.responses import RefusedError, send_whole
from masguard.proxy.upstream import Headers, Upstream, end_to_end
from masguard.wire import Codec, WireRequest

_LAST_EVENTS = re.compile(rb'\[DONE\]|message_stop|response\.(completed|incomplete)|"finish(_r|R)eason": ?"\w')
_OWN_HEADERS = [(b"content-type", b"application/json"), (b"x-should-retry", b"false")]


class ModelRequest:
    """`target` is its path and query at the upstream, and `most` the limit on a reply's bytes."""

    def __init__(
        self, http: Request, raw: bytes, codec: Codec, upstream: Upstream, target: str, most: int, send: Send
    ) -> None:
        self.http, self.raw, self.codec = http, raw, codec
        self.path = target if codec.serves(target) else f"{http.scope['path']}?{http.url.query}"
        self._upstream, self._target, self._most, self._send = upstream, target, most, send
        self._sent = 0
        self._is_cancelled = False

    async def through(self, tap: Tap, request: WireRequest | None = None) -> Response:
        """Take it through the model turn, and return the whole response. A stream's beginning goes out on the way.

        Its end waits for `finish`, so that the app cannot ask again before the conversation has been put away.
        `request` saves reading the body again.
        """
        pump = Pump(exchange(tap, self.codec, self.path, self.raw, self._post, self._open, request=request))
        released = bytearray()
        try:
            while isinstance(piece := await a_drive(tap, pump.next()), Release):
                released += piece.content
                if not _LAST_EVENTS.search(released, max(0, self._sent - 32)):
                    await self._stream(bytes(released), piece.incoming.native)
        finally:
            await a_drive(tap, pump.hang_up())
        if self._is_cancelled:
            raise asyncio.CancelledError
        response: Response = piece
        return Response(200, bytes(released) + response.content, True, response.native) if released else response

    async def unchecked(self) -> Response:
        return await self._whole(self.raw)

    async def finish(self, response: Response) -> None:
        """Send what the app has not yet got of `response`."""
        if self._sent:
            return await self._send({"type": "http.response.body", "body": response.content[self._sent :]})
        headers = _OWN_HEADERS if response.native is None else _headers_of(response.native)
        await send_whole(self._send, response.status, headers, response.content)

    async def _stream(self, released: bytes, native: httpx.Response) -> None:
        if not self._sent:
            await self._send({"type": "http.response.start", "status": 200, "headers": _headers_of(native)})
        body, self._sent = released[self._sent :], len(released)
        await self._send({"type": "http.response.body", "body": body, "more_body": True})

    def _post(self, body: bytes) -> Steps[Response]:
        response: Response = yield lambda: self._whole(body)
        return response

    def _open(self, body: bytes) -> Steps[Incoming]:
        incoming: Incoming = yield lambda: self._ask(body)
        return incoming

    async def _whole(self, body: bytes) -> Response:
        incoming, content = await self._ask(body), bytearray()
        try:
            while piece := await incoming.read():
                content += piece
        finally:
            await incoming.close()
        return Response(incoming.status, bytes(content), incoming.is_stream, incoming.native)

    async def _ask(self, body: bytes) -> Incoming:
        if self._is_cancelled:
            raise asyncio.CancelledError
        # The app may accept encodings that httpx cannot read.
        headers = end_to_end(self.http.headers.raw, b"content-length", b"accept-encoding")
        response = await self._upstream.send("POST", self._target, [*headers, (b"accept-encoding", b"gzip")], body)
        if response.has_redirect_location:
            await response.aclose()
            place = response.headers["location"].partition("?")[0]
            reason = f"The upstream redirects to {place}, where the app would go unchecked. Correct --upstream."
            raise RefusedError(502, reason)
        pieces, size, is_first = response.aiter_bytes(), 0, not self._sent

        async def read() -> bytes:
            nonlocal size
            try:
                size += len(piece := await anext(pieces, b""))
            except asyncio.CancelledError:
                if not (is_first and self._sent):
                    raise
                self._is_cancelled = True
                raise HungUp from None  # What the app has got is still judged and recorded.
            if size > self._most:
                raise RefusedError(502, f"The model's reply is larger than {self._most / 2**20:g} MiB (--max-body).")
            return piece

        is_stream = "text/event-stream" in response.headers.get("content-type", "")
        return Incoming(response.status_code, is_stream, response, read, response.aclose)


def _headers_of(response: httpx.Response) -> Headers:
    return end_to_end(response.headers.raw, b"content-length", b"content-encoding")

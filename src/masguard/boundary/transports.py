"""The hooks on HTTP libraries, through which every request to a model endpoint reaches the model turn."""

import asyncio
import datetime
import functools
import io
import json
import sys
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from contextvars import ContextVar
from typing import Any, TypeVar
from urllib.parse import urlsplit

from masguard.boundary.coverage import report_unread_route
from masguard.boundary.exchange import exchange
from masguard.boundary.live import Incoming, Pump, Release
from masguard.boundary.patching import patch
from masguard.boundary.relay import Open, Post, Response
from masguard.boundary.scope import own_tap, resuming, setting
from masguard.boundary.steps import Steps, a_drive, drive
from masguard.boundary.tap import INTERCEPTING, Tap
from masguard.core.errors import ModelError
from masguard.core.secrets import register_secret_fields
from masguard.wire import codec_for

T = TypeVar("T")

SENDING: ContextVar[Tap | None] = ContextVar("masguard_sending", default=None)
"""Set while a request that has passed is on its way, perhaps through a second library beneath the first."""
_OF_THE_BODY = ("content-length", "content-encoding", "transfer-encoding")
_MODEL_FIELDS = (b'"model"', b'"messages"', b'"contents"', b'"input"')
_NO_RETRY = {"content-type": "application/json", "x-should-retry": "false"}


def _through(
    tap: Tap,
    url: str,
    headers: Mapping[str, Any],
    raw: bytes,
    post: Post,
    open: Open | None = None,
    may_release: bool = False,
) -> Steps[Response]:
    """Another service may well have a route called `messages`, so the body must look like a model's too."""
    parts = urlsplit(url)
    codec, path = codec_for(parts.path), f"{parts.path}?{parts.query}".removesuffix("?")
    is_encoded = any(name.lower() == "content-encoding" for name in headers)
    if codec is None or not (is_encoded or any(field in raw for field in _MODEL_FIELDS)):
        return (yield from post(raw))
    register_secret_fields(dict(headers))

    def sending(send: Callable[[bytes], Steps[T]], body: bytes) -> Steps[T]:
        with setting(SENDING, tap):
            return (yield from send(body))

    opening = functools.partial(sending, open) if open else None
    return (yield from exchange(tap, codec, path, raw, functools.partial(sending, post), opening, None, may_release))


def _is_for_a_model(tap: Tap, method: str | None, url: str, headers: Mapping[str, Any]) -> bool:
    if str(method).upper() != "POST" or tap in (SENDING.get(), INTERCEPTING.get()):
        return False
    if not codec_for(path := urlsplit(url).path):
        report_unread_route(tap, path)
        return False
    # masguard's own model, such as a scan's judge, works in no conversation and is no agent that has lost its own.
    return own_tap() is not None or not str(headers.get("User-Agent", "")).startswith("masguard/")


def _is_stream(headers: Mapping[str, str]) -> bool:
    return "text/event-stream" in headers.get("content-type", "")


def _without_length(headers: Any) -> dict[str, str]:
    return {name: value for name, value in headers.items() if name.lower() not in _OF_THE_BODY}


def _headers_for(response: Response) -> dict[str, str]:
    return _NO_RETRY if response.native is None else _without_length(response.native.headers)


class _LiveStream:
    """The body of an httpx response that is released as it comes. It may be read after its session has closed."""

    def __init__(self, tap: Tap, pump: Pump, first: bytes) -> None:
        self._tap, self._pump, self._first = tap, pump, first

    def __iter__(self) -> Iterator[bytes]:
        yield self._first
        while not self._pump.is_done:
            with resuming(self._tap):
                piece = drive(self._tap, self._pump.next())
            yield piece.content

    async def __aiter__(self) -> AsyncIterator[bytes]:
        yield self._first
        while not self._pump.is_done:
            with resuming(self._tap):
                piece = await a_drive(self._tap, self._pump.next())
            yield piece.content

    def close(self) -> None:
        drive(self._tap, self._pump.hang_up())

    async def aclose(self) -> None:
        await a_drive(self._tap, self._pump.hang_up())


def install_httpx(name: str) -> None:
    """`name` is httpx or httpx2, which have one interface."""
    http = sys.modules[name]

    def send(tap: Tap, original: Callable[..., Any], client: Any, request: Any, **options: Any) -> Steps[Any]:
        if not _is_for_a_model(tap, request.method, str(request.url), request.headers):
            return (yield functools.partial(original, client, request, **options))
        is_async = isinstance(client, http.AsyncClient)
        raw = yield request.aread if is_async else request.read

        def open_with(body: bytes) -> Any:
            headers = _without_length(request.headers)
            own = http.Request("POST", request.url, headers=headers, content=body, extensions=request.extensions)
            return original(client, request if body is raw else own, **{**options, "stream": True})

        def post(body: bytes) -> Steps[Response]:
            response = yield functools.partial(open_with, body)
            try:
                yield response.aread if is_async else response.read
            finally:
                yield response.aclose if is_async else response.close
            response.request = request
            return Response(response.status_code, response.content, _is_stream(response.headers), response)

        def open(body: bytes) -> Steps[Incoming]:
            response = yield functools.partial(open_with, body)
            chunks = response.aiter_bytes() if is_async else response.iter_bytes()
            read = functools.partial(anext if is_async else next, chunks, b"")
            close = response.aclose if is_async else response.close
            return Incoming(response.status_code, _is_stream(response.headers), response, read, close)

        pump = Pump(_through(tap, str(request.url), request.headers, raw, post, open, bool(options.get("stream"))))
        result = yield from pump.next()
        if isinstance(result, Release):
            stream = (AsyncStream if is_async else Stream)(tap, pump, result.content)
            return http.Response(
                200, headers=_without_length(result.incoming.native.headers), stream=stream, request=request
            )
        if not result.is_edited and not options.get("stream"):
            return result.native
        response = http.Response(result.status, headers=_headers_for(result), content=result.content, request=request)
        response.elapsed = datetime.timedelta()
        return response

    class Stream(_LiveStream, http.SyncByteStream): ...  # type: ignore[name-defined,misc]

    class AsyncStream(_LiveStream, http.AsyncByteStream): ...  # type: ignore[name-defined,misc]

    patch(http.Client, "send", send)
    patch(http.AsyncClient, "send", send)


def install_requests() -> None:
    requests = sys.modules["requests"]

    def send(tap: Tap, original: Callable[..., Any], session: Any, request: Any, **options: Any) -> Steps[Any]:
        if not _is_for_a_model(tap, request.method, request.url, request.headers):
            return original(session, request, **options)

        def post(body: bytes) -> Steps[Response]:
            own = request.copy()
            own.prepare_body(body, None)
            response = yield functools.partial(original, session, own, **options)
            return Response(response.status_code, response.content, _is_stream(response.headers), response)

        result = yield from _through(tap, request.url, request.headers, _as_bytes(request.body), post)
        if not result.is_edited:
            return result.native
        response = requests.Response()
        response.status_code, response.raw, response.encoding = result.status, io.BytesIO(result.content), "utf-8"
        response.request, response.url = request, request.url
        response.headers.update(_headers_for(result))
        return response

    patch(requests.Session, "send", send)


def install_urllib() -> None:
    import email.message
    import urllib.error
    import urllib.request
    import urllib.response

    def open(
        tap: Tap, original: Callable[..., Any], opener: Any, fullurl: Any, data: Any = None, *args: Any, **more: Any
    ) -> Steps[Any]:
        request = urllib.request.Request(fullurl) if isinstance(fullurl, str) else fullurl
        raw, url = request.data if data is None else data, request.full_url
        if raw is None or not _is_for_a_model(tap, "POST", url, request.headers):
            return original(opener, fullurl, data, *args, **more)

        def post(body: bytes) -> Steps[Response]:
            try:
                response = yield functools.partial(original, opener, request, body, *args, **more)
            except urllib.error.HTTPError as error:
                response = error
            with response:
                return Response(response.status, response.read(), _is_stream(response.headers), response)

        result = yield from _through(tap, url, request.headers, _as_bytes(raw), post)
        headers, content = email.message.Message(), io.BytesIO(result.content)
        for name, value in (_headers_for(result) if result.is_edited else result.native.headers).items():
            headers[name] = value
        if result.status >= 300:
            raise urllib.error.HTTPError(url, result.status, getattr(result.native, "reason", ""), headers, content)
        return urllib.response.addinfourl(content, headers, url, result.status)

    patch(sys.modules["urllib.request"].OpenerDirector, "open", open)


def install_aiohttp() -> None:
    aiohttp = sys.modules["aiohttp"]

    def request(
        tap: Tap, original: Callable[..., Any], session: Any, method: str, str_or_url: Any, **options: Any
    ) -> Steps[Any]:
        url, headers = str(str_or_url), dict(options.get("headers") or {})
        if not _is_for_a_model(tap, method, url, headers):
            return (yield functools.partial(original, session, method, str_or_url, **options))
        is_json = options.get("json") is not None
        raw = json.dumps(options["json"]).encode() if is_json else _as_bytes(options.get("data"))
        own = {"content-type": "application/json", **_without_length(headers)} if is_json else _without_length(headers)

        def post(body: bytes) -> Steps[Response]:
            given = options if body is raw else {**options, "json": None, "data": body, "headers": own}
            response = yield functools.partial(original, session, method, str_or_url, **given)
            return Response(response.status, (yield response.content.read), _is_stream(response.headers), response)

        result = yield from _through(tap, url, headers, raw, post)
        if result.native is None:  # Its responses cannot be made by hand.
            raise ModelError(json.loads(result.content)["error"]["message"])
        content = aiohttp.StreamReader(_Unpaused(), max(len(result.content), 1), loop=asyncio.get_running_loop())
        content.feed_data(result.content)
        content.feed_eof()
        result.native.content = content
        return result.native

    patch(aiohttp.ClientSession, "_request", request)


class _Unpaused:
    """Stands for the connection of an aiohttp stream that is in memory already."""

    _reading_paused = False
    connected = True

    def pause_reading(self) -> None: ...

    def resume_reading(self, resume_parser: bool = True) -> None: ...


def _as_bytes(body: Any) -> bytes:
    """A body that is given as a file or in pieces is read whole."""
    if isinstance(body, str):
        return body.encode()
    return bytes(body or b"") if isinstance(body, bytes | bytearray | None) else b"".join(map(_as_bytes, body))


INSTALLERS: dict[str, Callable[[], None]] = {
    "httpx": functools.partial(install_httpx, "httpx"),
    "httpx2": functools.partial(install_httpx, "httpx2"),
    "requests": install_requests,
    "aiohttp": install_aiohttp,
    "urllib.request": install_urllib,
}
"""By the module whose import calls for it."""

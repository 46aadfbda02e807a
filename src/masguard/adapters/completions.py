"""Lets a conversation step into its agents' chat-completion requests, whichever framework sends them.

All of them end in an httpx transport, which is wrapped only once somebody asks for this.
"""

import contextlib
import functools
import importlib
import json
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias

from masguard.adapters.scope import current_tap, wrap_once
from masguard.adapters.tap import Tap
from masguard.core.sync import run_sync
from masguard.models.chunks import lines_of

_OF_THE_BODY = ("content-length", "content-encoding", "transfer-encoding", "content-type")


@dataclass(frozen=True)
class Upstream:
    status: int
    is_stream: bool
    lines: AsyncIterator[str]

    async def text(self) -> str:
        return "".join([line + "\n" async for line in self.lines])


Send: TypeAlias = Callable[[dict[str, Any]], AbstractAsyncContextManager[Upstream]]
"""Sends a request body. Leaving the block hangs up."""


class Relay(Protocol):
    def wants(self, body: dict[str, Any]) -> bool: ...

    async def answer(self, body: dict[str, Any], send: Send) -> tuple[int, str]:
        """The status and the body that the framework gets."""


def add_relay(tap: Tap, relay: Relay) -> None:
    """One that is added later stands nearer to the framework."""
    tap.state[__name__] = (relay, *tap.state.get(__name__, ()))
    for name in ("httpx", "httpx2"):
        with contextlib.suppress(ModuleNotFoundError):
            http = importlib.import_module(name)
            wrap_once(http.HTTPTransport, "handle_request", _wrapper(http, blocking=True))
            wrap_once(http.AsyncHTTPTransport, "handle_async_request", _wrapper(http, blocking=False))


def _wrapper(http: Any, blocking: bool) -> Callable[[Any], Callable[..., Any]]:
    def wrap(handle: Callable[..., Any]) -> Callable[..., Any]:
        def through(relays: tuple[Relay, ...], transport: Any, request: Any) -> Any:
            if not relays or (body := _body(request)) is None:
                return handle(transport, request)
            onward = functools.partial(through, relays[1:], transport)
            if not relays[0].wants(body):
                return onward(request)
            relaying = _relayed(http, relays[0], request, body, onward, blocking)
            return run_sync(relaying) if blocking else relaying

        def wrapper(transport: Any, request: Any) -> Any:
            tap = current_tap()
            return through(tap.state.get(__name__, ()) if tap else (), transport, request)

        return wrapper

    return wrap


def _body(request: Any) -> dict[str, Any] | None:
    if request.method == "POST" and request.url.path.endswith("/chat/completions"):
        with contextlib.suppress(ValueError, RuntimeError):  # No JSON, or a body that is itself a stream.
            if isinstance(body := json.loads(request.content), dict) and isinstance(body.get("messages"), list):
                return body
    return None


async def _relayed(
    http: Any, relay: Relay, request: Any, body: dict[str, Any], handle: Callable[[Any], Any], blocking: bool
) -> Any:
    headers: dict[str, str] = {}

    @contextlib.asynccontextmanager
    async def send(changed: dict[str, Any]) -> AsyncIterator[Upstream]:
        own = http.Request(
            "POST", request.url, headers=_plain(request.headers), json=changed, extensions=request.extensions
        )
        response = handle(own) if blocking else await handle(own)
        try:
            headers.update(_plain(response.headers))
            is_stream = "text/event-stream" in response.headers.get("content-type", "")
            yield Upstream(response.status_code, is_stream, lines_of(_pieces(response, blocking)))
        finally:
            if blocking:
                response.close()
            else:
                await response.aclose()

    status, text = await relay.answer(body, send)
    headers["content-type"] = "text/event-stream" if body.get("stream") and status == 200 else "application/json"
    return http.Response(status, headers=headers, content=text.encode(errors="replace"))


async def _pieces(response: Any, blocking: bool) -> AsyncIterator[str]:
    if blocking:
        for piece in response.iter_text():
            yield piece
    else:
        async for piece in response.aiter_text():
            yield piece


def _plain(headers: Any) -> dict[str, str]:
    return {name: value for name, value in headers.items() if name.lower() not in _OF_THE_BODY}

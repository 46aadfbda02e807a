"""Lets the forecaster read a chat completion while it is being written, beneath the model turn. It needs httpx."""

import contextlib
import functools
import json
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias

from masguard.boundary.steps import Steps
from masguard.boundary.tap import Tap
from masguard.core.sync import run_sync
from masguard.models.chunks import lines_of
from masguard.wire import dump_body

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
        """The status and the body of the response."""


def set_relay(tap: Tap, relay: Relay) -> None:
    tap.state[Relay] = relay


def relayed(
    tap: Tap, http: Any, path: str, raw: bytes, open_with: Callable[[bytes], Any], is_async: bool
) -> Steps[Any]:
    """The httpx response to `raw`: the relay's if it wants the request, else the one that `open_with` gives."""
    relay: Relay | None = tap.state.get(Relay)
    body = json.loads(raw) if relay is not None and path.endswith("/chat/completions") else None
    if relay is None or body is None or not relay.wants(body):
        return (yield functools.partial(open_with, raw))
    headers: dict[str, str] = {}

    @contextlib.asynccontextmanager
    async def send(changed: dict[str, Any]) -> AsyncIterator[Upstream]:
        response = await open_with(dump_body(changed)) if is_async else open_with(dump_body(changed))
        try:
            headers.update({name: value for name, value in response.headers.items() if name not in _OF_THE_BODY})
            is_stream = "text/event-stream" in response.headers.get("content-type", "")
            yield Upstream(response.status_code, is_stream, lines_of(_pieces(response, is_async)))
        finally:
            await response.aclose() if is_async else response.close()

    status, text = yield lambda: relay.answer(body, send) if is_async else run_sync(relay.answer(body, send))
    headers["content-type"] = "text/event-stream" if body.get("stream") and status == 200 else "application/json"
    return http.Response(status, headers=headers, content=text.encode(errors="replace"))


async def _pieces(response: Any, is_async: bool) -> AsyncIterator[str]:
    if is_async:
        async for piece in response.aiter_text():
            yield piece
    else:
        for piece in response.iter_text():
            yield piece

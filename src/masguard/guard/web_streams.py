"""Carries a session into the body of a Starlette or FastAPI response, which is written after the route has returned."""

import functools
import sys
from collections.abc import AsyncIterable, AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager
from contextvars import ContextVar
from typing import Any

HAND_OVER: ContextVar[Callable[[], AbstractAsyncContextManager[Any]] | None] = ContextVar(
    "masguard_hand_over", default=None
)
"""Within a session's block: gives the session for the rest of its request."""


def install() -> None:
    if module := sys.modules.get("starlette.responses"):
        _follow(module.StreamingResponse)


@functools.cache
def _follow(response_class: Any) -> None:
    build = response_class.__init__

    @functools.wraps(build)
    def built(response: Any, *args: Any, **kwargs: Any) -> None:
        build(response, *args, **kwargs)
        if (hand_over := HAND_OVER.get()) is not None:
            response.body_iterator = _within(hand_over(), response.body_iterator)

    response_class.__init__ = built


async def _within(session: AbstractAsyncContextManager[Any], body: AsyncIterable[Any]) -> AsyncIterator[Any]:
    async with session:
        async for chunk in body:
            yield chunk

"""Runs each step of a framework's stream in a scope, since its reader may take the steps from anywhere."""

import contextlib
from collections.abc import AsyncIterator, Callable, Iterator
from typing import Any, TypeAlias

Scope: TypeAlias = Callable[[], contextlib.AbstractContextManager[Any]]
_END = object()


def within(scope: Scope, start: Callable[[], Any]) -> Iterator[Any]:
    """The items of the generator that `start` returns."""
    with contextlib.closing(start()) as stream:
        while True:
            with scope():
                item = next(stream, _END)
            if item is _END:
                return
            yield item


async def a_within(scope: Scope, start: Callable[[], Any]) -> AsyncIterator[Any]:
    """The items of the async generator that awaiting `start()` gives."""
    async with contextlib.aclosing(await start()) as stream:
        while True:
            with scope():
                item = await anext(stream, _END)
            if item is _END:
                return
            yield item

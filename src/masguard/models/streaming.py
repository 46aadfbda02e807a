"""Turns work that reports its pieces into a stream."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Coroutine
from contextlib import aclosing, suppress
from typing import Any

from masguard.models.base import Delta, Model, Reply, Request, StreamingModel

OnDelta = Callable[[Delta], None]


async def streamed(work: Callable[[OnDelta], Coroutine[Any, Any, Reply]]) -> AsyncGenerator[Delta | Reply, None]:
    """The pieces that `work` reports, from any thread, and then its reply. Closing the stream cancels it."""
    loop = asyncio.get_running_loop()
    pieces: asyncio.Queue[Delta | None] = asyncio.Queue()

    def on_delta(delta: Delta) -> None:
        with suppress(RuntimeError):  # The caller's loop has closed.
            loop.call_soon_threadsafe(pieces.put_nowait, delta)

    task = asyncio.create_task(work(on_delta))
    task.add_done_callback(lambda _: pieces.put_nowait(None))
    try:
        while piece := await pieces.get():
            yield piece
        yield task.result()
    finally:
        task.cancel()


async def pieces_of(model: Model, request: Request) -> AsyncGenerator[Delta | Reply, None]:
    """The stream of any model. One that cannot stream gives its whole text as one piece."""
    if isinstance(model, StreamingModel):
        async with aclosing(model.stream(request)) as pieces:
            async for piece in pieces:
                yield piece
    else:
        reply = await model.complete(request)
        yield Delta(reply.text, reply.logprobs)
        yield reply

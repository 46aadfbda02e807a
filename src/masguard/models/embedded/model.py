"""The embedded model behind the model protocol."""

import asyncio
import contextlib
from collections.abc import AsyncGenerator, Callable, Sequence
from typing import TypeVar

from masguard.core.sync import in_thread
from masguard.models.base import Delta, Message, Reply, Request
from masguard.models.budget import Budget
from masguard.models.embedded.engine import Caller, Engine
from masguard.models.embedded.store import DEFAULT_MODEL, prepare
from masguard.models.embedded.tools import answer

T = TypeVar("T")


class EmbeddedModel:
    """A hub model or a folder, run on the CPU. Making one downloads and converts the model if it is not yet cached.

    With no temperature it takes the likeliest token. It ignores `seed`, which CTranslate2 cannot set for one request.
    """

    def __init__(self, name: str = DEFAULT_MODEL, *, budget: Budget | None = None) -> None:
        self.name = name
        self.budget = budget or Budget()
        self._engine = Engine(prepare(name))

    async def complete(self, request: Request) -> Reply:
        return await self._answer(request, Caller())

    async def stream(self, request: Request) -> AsyncGenerator[Delta | Reply, None]:
        loop = asyncio.get_running_loop()
        pieces: asyncio.Queue[Delta | None] = asyncio.Queue()

        def on_delta(delta: Delta) -> None:
            with contextlib.suppress(RuntimeError):  # The caller's loop has closed.
                loop.call_soon_threadsafe(pieces.put_nowait, delta)

        task = asyncio.create_task(self._answer(request, Caller(on_delta)))
        task.add_done_callback(lambda _: pieces.put_nowait(None))
        try:
            while piece := await pieces.get():
                yield piece
            yield task.result()
        finally:
            task.cancel()

    async def write_after(self, request: Request, prefix: str, until: Callable[[str], bool]) -> Reply:
        """What the model writes after `prefix`, up to the point where `until` holds for that text."""
        reply = await self._call(lambda caller: self._engine.write(request, prefix, caller, until), Caller())
        self.budget.spend(tokens=reply.usage.total_tokens)
        return reply

    async def choose(self, messages: list[Message], prefix: str, candidates: Sequence[str]) -> int:
        """The index of the candidate that the model prefers after `prefix`."""
        return await self._call(lambda caller: self._engine.choose(messages, prefix, candidates, caller), Caller())

    async def _answer(self, request: Request, caller: Caller) -> Reply:
        reply = await self._call(lambda caller: answer(self._engine, request, caller), caller)
        self.budget.spend(tokens=reply.usage.total_tokens)
        return reply

    async def _call(self, work: Callable[[Caller], T], caller: Caller) -> T:
        self.budget.start_call()
        try:
            return await in_thread(lambda: work(caller))
        finally:
            caller.cancelled.set()

"""Shares the processor between checks and an event loop, so that the loop goes on serving other conversations."""

import asyncio
import contextlib
import contextvars
import functools
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")

AWAITED = contextvars.ContextVar("masguard_awaited", default=False)
"""Whether the event that is being checked came from async code. Blocking code gains nothing from a thread."""
_INLINE_SECONDS = 0.005
"""How much of one round of a loop may go to checks."""
_AT_ONCE = 2
"""Each further thread that wants the interpreter lengthens the loop's wait for it."""
_PATIENCE = 0.05
"""The seconds after which a check counts as long, and no longer keeps others waiting for their turn."""
_SWITCH_INTERVAL = 0.0005

_threads = ThreadPoolExecutor(64, "masguard-check")
_local = threading.local()


class LoopShare:
    """What checks take of one loop."""

    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self._loop = loop
        self._turns = asyncio.Semaphore(_AT_ONCE)
        self._spent = 0.0

    @classmethod
    def current(cls) -> "LoopShare":
        loop, share = asyncio.get_running_loop(), getattr(_local, "share", None)
        if share is None or share._loop is not loop:
            share = _local.share = cls(loop)
        return share

    @property
    def has_time(self) -> bool:
        """Whether a short check may still run on the loop in this round."""
        return self._spent < _INLINE_SECONDS

    def inline(self, check: Callable[[], T]) -> T:
        if not self._spent:
            self._loop.call_soon(self._next_round)
        start = time.perf_counter()
        try:
            return check()
        finally:
            self._spent += time.perf_counter() - start

    def _next_round(self) -> None:
        self._spent = 0.0

    async def in_thread(self, check: Callable[[], T]) -> T:
        async with self._turns:
            # From an empty context, so that the pool's thread does not stay in this conversation.
            in_context = functools.partial(contextvars.copy_context().run, check)
            submitted: Future[T] = contextvars.Context().run(_threads.submit, in_context)
            running = asyncio.wrap_future(submitted)
            await asyncio.wait([running], timeout=_PATIENCE)
        with contextlib.nullcontext() if running.done() else _switching.quickly():
            return await running


class _Switching:
    """After each read or write, a loop waits Python's switch interval of 5 ms for a busy thread to let it go on."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._users = 0
        self._usual = 0.0

    @contextlib.contextmanager
    def quickly(self) -> Iterator[None]:
        with self._lock:
            if not self._users:
                self._usual = sys.getswitchinterval()
                sys.setswitchinterval(min(self._usual, _SWITCH_INTERVAL))
            self._users += 1
        try:
            yield
        finally:
            with self._lock:
                self._users -= 1
                if not self._users:
                    sys.setswitchinterval(self._usual)


_switching = _Switching()

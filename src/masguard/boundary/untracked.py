"""Stops agents that scanned code sets to work in a thread which the conversation cannot follow.

A job on a queue says nothing of who put it there. So while such code runs, agents in no conversation are refused.
"""

import asyncio
import contextlib
import threading
from collections.abc import Awaitable, Iterator
from concurrent.futures import Future
from typing import Any, TypeVar

from masguard.boundary.tap import Tap
from masguard.core import Abort, Channel, Event

T = TypeVar("T")

PROBLEM = (
    "An agent acted in a thread that was running before, where masguard cannot follow it, so it was stopped. "
    "Give the function that the worker calls, or hand the work over with a ThreadPoolExecutor."
)

_lock = threading.Lock()
_watchers: set[Future[None]] = set()
_taps: dict[threading.Thread, Tap] = {}
_caught = threading.local()


class Refusal:
    """Ends whatever reaches it, and tells the functions that are being watched."""

    name = "isolation"

    def intercept(self, event: Event) -> Abort:
        with _lock:
            # A worker that retries once the scan has stopped must not reach the real tools then.
            if _watchers and threading.current_thread() is not threading.main_thread():
                _caught.tap = _taps.get(threading.current_thread())
            for watcher in _watchers:
                if not watcher.done():
                    watcher.set_result(None)
        return Abort(PROBLEM)


async def refusing_untracked(tap: Tap, work: Awaitable[T]) -> T:
    """Await `work`, refusing agents in no conversation. After a refusal it is given up, as it may wait for ever."""
    with _watching() as refusal:
        task, caught = asyncio.ensure_future(work), asyncio.wrap_future(refusal)
        try:
            either: list[asyncio.Future[Any]] = [task, caught]
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
            if refusal.done():
                raise tap.channel.abort(PROBLEM, by="isolation")
            return task.result()
        finally:
            task.cancel()
            caught.cancel()


@contextlib.contextmanager
def _watching() -> Iterator[Future[None]]:
    """Refuse them for the length of the block. The future is done once there has been one."""
    watcher: Future[None] = Future()
    watcher.set_running_or_notify_cancel()
    with _lock:
        _watchers.add(watcher)
    try:
        yield watcher
    finally:
        with _lock:
            _watchers.discard(watcher)
            if not _watchers:
                _taps.clear()


def refusing_tap() -> Tap | None:
    """The tap for code that is in no conversation: None, unless such code is being refused."""
    if _watchers:
        return _taps.setdefault(threading.current_thread(), Tap(Channel([Refusal()])))
    caught: Tap | None = getattr(_caught, "tap", None)
    return caught

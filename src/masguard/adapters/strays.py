"""Stops agents that a scanned function sets to work in a thread which the conversation cannot follow.

A job on a queue says nothing of who put it there. So while such a function runs, agents in no conversation are refused.
"""

import contextlib
import threading
from collections.abc import Iterator
from concurrent.futures import Future

from masguard.adapters.tap import Tap
from masguard.core import Abort, Channel, Event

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


@contextlib.contextmanager
def watching() -> Iterator[Future[None]]:
    """Refuse strays for the length of the block. The future is done once there has been one."""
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


def stray_tap() -> Tap | None:
    """The tap for code that is in no conversation: None, unless strays are refused."""
    caught: Tap | None = getattr(_caught, "tap", None)
    if caught is not None or not _watchers:
        return caught
    return _taps.setdefault(threading.current_thread(), Tap(Channel([Refusal()])))

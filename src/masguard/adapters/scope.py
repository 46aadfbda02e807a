"""Which conversation the running code belongs to.

Adapters wrap a framework's classes once, not the user's objects, so agents made during a run are covered and nothing
is left on the objects. A wrapper looks up the current tap, and steps aside when there is none.
"""

import contextlib
import functools
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from typing import Any, TypeVar

from masguard.adapters.strays import stray_tap
from masguard.adapters.tap import Tap

T = TypeVar("T")

_current: ContextVar[Tap | None] = ContextVar("masguard_tap", default=None)
_lock = threading.RLock()
_wrapped: set[tuple[Any, str]] = set()
_carried: list[ContextVar[Any]] = [_current]


def current_tap() -> Tap | None:
    return _current.get() or stray_tap()


def tapping(tap: Tap | None) -> contextlib.AbstractContextManager[None]:
    """Make `tap` current for this code and for the tasks and threads that it starts. No code leaves a scan that way."""
    outer = _current.get()
    if outer is not None and outer.isolated and not (tap is not None and tap.isolated):
        raise outer.channel.abort(
            "The system starts a guarded run of its own, whose tools would run for real. "
            "Scan the system beneath the guard, and add --guard.",
            by="isolation",
        )
    return resuming(tap)


@contextlib.contextmanager
def resuming(tap: Tap | None) -> Iterator[None]:
    """Go on with `tap`'s work in a framework's own task, whatever conversation once started that task."""
    wrap_once(threading.Thread, "start", _carrying_start)
    wrap_once(ThreadPoolExecutor, "submit", _carrying_submit)
    token = _current.set(tap)
    try:
        yield
    finally:
        _current.reset(token)


@contextlib.contextmanager
def setting(variable: ContextVar[T], value: T) -> Iterator[None]:
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)


def carry_into_threads(variable: ContextVar[Any]) -> None:
    """Let `variable`, whose default must be None, follow a conversation into threads as the tap does."""
    _carried.append(variable)


def wrap_once(owner: Any, name: str, wrapper: Callable[[Any], Callable[..., Any]]) -> None:
    """Replace `owner.name` with `wrapper(original)`, once per process.

    Wrappers are never removed: a thread that outlives its trial would otherwise reach the real tools.
    """
    with _lock:
        if (owner, name) not in _wrapped:
            original = getattr(owner, name)
            setattr(owner, name, functools.wraps(original)(wrapper(original)))
            _wrapped.add((owner, name))


def _carrying(function: Callable[..., Any]) -> Callable[..., Any]:
    """`function`, set to run in the caller's conversation. Threads do not inherit context variables."""
    values = [(variable, variable.get()) for variable in _carried]

    def carried(*args: Any, **kwargs: Any) -> Any:
        tokens = [variable.set(value) for variable, value in values]
        try:
            return function(*args, **kwargs)
        finally:
            for token in tokens:
                token.var.reset(token)

    return carried


def _carrying_start(start: Callable[..., None]) -> Callable[..., None]:
    def wrapper(thread: threading.Thread) -> None:
        if _current.get() is not None:
            thread.run = _carrying(thread.run)  # type: ignore[method-assign]
        start(thread)

    return wrapper


def _carrying_submit(submit: Callable[..., Any]) -> Callable[..., Any]:
    def wrapper(pool: ThreadPoolExecutor, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        if _current.get() is None:
            return submit(pool, function, *args, **kwargs)
        function = _carrying(function)
        # A worker that starts now serves other callers later, so only the job belongs to this conversation.
        token = _current.set(None)
        try:
            return submit(pool, function, *args, **kwargs)
        finally:
            _current.reset(token)

    return wrapper

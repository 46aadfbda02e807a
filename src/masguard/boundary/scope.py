"""Which conversation the running code belongs to, and how that follows work into threads and through queues."""

import asyncio
import contextlib
import functools
import inspect
import queue
import sys
import threading
import traceback
import weakref
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from types import FrameType
from typing import Any, TypeAlias, TypeVar

from masguard.boundary.gate import PERFORMING
from masguard.boundary.tap import INTERCEPTING, Tap
from masguard.boundary.untracked import refusing_tap

T = TypeVar("T")
_Values: TypeAlias = list[tuple[ContextVar[Any], Any]]

_current: ContextVar[Tap | None] = ContextVar("masguard_tap", default=None)
_opener: ContextVar[object] = ContextVar("masguard_opener", default=None)
"""The task or thread that made the tap current. Any other has only inherited it."""
_is_pool_worker = ContextVar("masguard_starting_pool_worker", default=False)
_carried: list[ContextVar[Any]] = [_current, PERFORMING, INTERCEPTING]
_jobs: weakref.WeakKeyDictionary[Any, dict[int, _Values]] = weakref.WeakKeyDictionary()
"""For each queue, the conversations of the items on it, by the item's id."""
_generators: dict[FrameType, Tap] = {}
"""The generators that have a session open."""
_lock = threading.Lock()


def current_tap() -> Tap | None:
    """The conversation of the running code, or None outside scans and guarded runs."""
    return own_tap() or refusing_tap()


def own_tap() -> Tap | None:
    """As `current_tap`, but None also for code that a scan would refuse since it is in no conversation."""
    return _current.get() or (_of_generator() if _generators else None)


def _of_generator() -> Tap | None:
    frame: FrameType | None = sys._getframe()
    while frame is not None and frame not in _generators:
        frame = frame.f_back
    return _generators.get(frame) if frame is not None else None


@contextlib.contextmanager
def _in_generators(tap: Tap) -> Iterator[None]:
    """A server runs each step of a blocking generator in a new context, so its session is also found by the stack."""
    frames = [
        frame for frame, _ in traceback.walk_stack(sys._getframe()) if frame.f_code.co_flags & inspect.CO_GENERATOR
    ]
    own = [frame for frame in frames if frame not in _generators and frame.f_globals is not globals()]
    _generators.update(dict.fromkeys(own, tap))
    try:
        with resuming(tap):
            yield
    finally:
        for frame in own:
            del _generators[frame]


def tapping(tap: Tap | None) -> contextlib.AbstractContextManager[None]:
    """Make `tap` current for this code and for the tasks and threads that it starts. No code leaves a scan that way."""
    outer = _current.get()
    if outer is not None and outer.isolated and not (tap is not None and tap.isolated):
        raise outer.channel.abort(
            "The system starts a guarded run of its own, whose tools would run for real. "
            "Scan the system beneath the guard, and add --guard.",
            by="isolation",
        )
    return _in_generators(tap) if tap is not None and tap.in_session else resuming(tap)


@contextlib.contextmanager
def resuming(tap: Tap | None) -> Iterator[None]:
    """Go on with `tap`'s work in a framework's own task, whatever conversation once started that task."""
    with _lock:
        _follow_work()
    with setting(_current, tap), setting(_opener, _worker()):
        yield


@contextlib.contextmanager
def setting(variable: ContextVar[T], value: T) -> Iterator[None]:
    token = variable.set(value)
    try:
        yield
    finally:
        # A server runs each step of a blocking generator in a context of its own, which is dropped after that step.
        with contextlib.suppress(ValueError):
            variable.reset(token)


def carry_into_threads(variable: ContextVar[Any]) -> None:
    """Let `variable`, whose default must be None, follow a conversation into threads as the tap does."""
    _carried.append(variable)


@functools.cache
def _follow_work() -> None:
    for owner, name, wrapper in (
        (threading.Thread, "start", _carrying_start),
        (ThreadPoolExecutor, "submit", _carrying_submit),
        (queue.Queue, "put", _marking_put),
        (queue.Queue, "get", _following_get),
        (asyncio.Queue, "put_nowait", _marking_put),
        (asyncio.Queue, "get_nowait", _following_get),
    ):
        original = getattr(owner, name)
        setattr(owner, name, functools.wraps(original)(wrapper(original)))


def _worker() -> int:
    try:
        return id(asyncio.current_task() or threading.current_thread())
    except RuntimeError:  # No loop runs here.
        return id(threading.current_thread())


def _values() -> _Values:
    return [(variable, own_tap() if variable is _current else variable.get()) for variable in _carried]


def _carrying(function: Callable[..., Any]) -> Callable[..., Any]:
    """`function`, set to run in the caller's conversation. Threads do not inherit context variables."""
    values = _values()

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
        if own_tap() is not None and not _is_pool_worker.get():
            thread.run = _carrying(thread.run)  # type: ignore[method-assign]
        start(thread)

    return wrapper


def _carrying_submit(submit: Callable[..., Any]) -> Callable[..., Any]:
    def wrapper(pool: ThreadPoolExecutor, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        if own_tap() is None:
            return submit(pool, function, *args, **kwargs)
        function = _carrying(function)
        # A worker that starts now serves other callers later, so only the job belongs to this conversation.
        with setting(_is_pool_worker, True):
            return submit(pool, function, *args, **kwargs)

    return wrapper


def _marking_put(put: Callable[..., Any]) -> Callable[..., Any]:
    def wrapper(jobs: Any, item: Any, *args: Any, **kwargs: Any) -> Any:
        if (tap := _current.get()) is not None and not tap.isolated:
            _jobs.setdefault(jobs, {})[id(item)] = _values()
        return put(jobs, item, *args, **kwargs)

    return wrapper


def _following_get(get: Callable[..., Any]) -> Callable[..., Any]:
    """A worker that one guarded request started goes over to the conversation of each job that it takes."""

    def wrapper(jobs: Any, *args: Any, **kwargs: Any) -> Any:
        item = get(jobs, *args, **kwargs)
        values, tap = _jobs.get(jobs, {}).pop(id(item), None) if _jobs else None, _current.get()
        if values and tap is not None and not tap.isolated and values[0][1] is not tap and _opener.get() != _worker():
            for variable, value in values:
                variable.set(value)
        return item

    return wrapper

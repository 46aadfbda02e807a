"""Bridges between blocking and async code."""

import asyncio
import contextlib
import contextvars
import inspect
import os
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from typing import Any, TypeVar

T = TypeVar("T")


def run_sync(awaitable: Awaitable[T]) -> T:
    """Wait for `awaitable` from blocking code, also while a loop runs in this thread (Jupyter, FastAPI).

    Each call has a loop of its own, so objects that outlive the call must not be bound to a loop.
    """

    async def wait() -> T:
        asyncio.get_running_loop().set_exception_handler(_report_loop_error)
        return await awaitable

    if not loop_is_running():
        return asyncio.run(wait())
    own = LoopThread()
    try:
        return own.run(wait())
    finally:
        own.close()


def _report_loop_error(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """A collected HTTP client closes itself on whichever loop runs then, which fails if its own trial's has ended."""
    task = context.get("future")
    is_closing = isinstance(task, asyncio.Task) and getattr(task.get_coro(), "__name__", "") == "aclose"
    if not (is_closing and str(context.get("exception")) == "Event loop is closed"):
        loop.default_exception_handler(context)


def loop_is_running() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True


async def in_thread(function: Callable[[], T]) -> T:
    """Run blocking code in a daemon thread with the caller's context.

    Unlike `asyncio.to_thread`, no pool caps the concurrency, and a call that never returns cannot hold up the exit.
    """
    result: Future[T] = Future()

    def work() -> None:
        if result.set_running_or_notify_cancel():
            try:
                result.set_result(function())
            except BaseException as error:
                result.set_exception(_portable(error))

    threading.Thread(target=contextvars.copy_context().run, args=(work,), daemon=True, name="masguard").start()
    return await asyncio.wrap_future(result)


async def call_anyhow(function: Callable[..., Any], *arguments: Any) -> Any:
    """Call a user's function, sync or async, without blocking the loop."""
    is_async = inspect.iscoroutinefunction(function)
    result = function(*arguments) if is_async else await in_thread(lambda: function(*arguments))
    try:
        return await result if inspect.isawaitable(result) else result
    except SystemExit as error:
        raise _portable(error) from error


def _portable(error: BaseException) -> BaseException:
    """A future cannot carry StopIteration, and the others would end the loop that awaits it."""
    if isinstance(error, StopIteration | SystemExit | KeyboardInterrupt):
        wrapped = RuntimeError(f"the code raised {error!r}")
        wrapped.__cause__ = error
        return wrapped
    return error


class LoopThread:
    """An event loop in a daemon thread, for state that is bound to one loop across several blocking calls."""

    def __init__(self) -> None:
        started: Future[asyncio.AbstractEventLoop] = Future()
        self._stop = asyncio.Event()

        async def serve() -> None:
            asyncio.get_running_loop().set_exception_handler(_report_loop_error)
            started.set_result(asyncio.get_running_loop())
            await self._stop.wait()

        threading.Thread(target=lambda: asyncio.run(serve()), daemon=True, name="masguard-loop").start()
        self._loop = started.result()

    def submit(self, awaitable: Awaitable[T]) -> Future[T]:
        async def wait() -> T:
            try:
                return await awaitable
            except SystemExit as error:
                raise _portable(error) from error

        return asyncio.run_coroutine_threadsafe(wait(), self._loop)

    def run(self, awaitable: Awaitable[T]) -> T:
        future = self.submit(awaitable)
        try:
            return future.result()
        finally:
            future.cancel()

    def close(self) -> None:
        """Cancel what still runs and end the thread, without waiting for it."""
        with contextlib.suppress(RuntimeError):  # Already closed.
            self._loop.call_soon_threadsafe(self._stop.set)


_shared: dict[tuple[int, int], LoopThread] = {}
"""By process, since a fork has no threads, and by depth, since code that one loop waits for may hold that loop up."""
_sharing = threading.Lock()
_depth = contextvars.ContextVar("masguard_loop_depth", default=0)


def run_on_shared_loop(awaitable: Awaitable[T]) -> T:
    """Wait for `awaitable` on the process's background loop, where clients can keep their connections between calls."""
    key = os.getpid(), _depth.get()
    with _sharing:
        loop = _shared.get(key) or _shared.setdefault(key, contextvars.Context().run(LoopThread))
    context = contextvars.copy_context()
    context.run(_depth.set, key[1] + 1)
    return context.run(loop.run, awaitable)

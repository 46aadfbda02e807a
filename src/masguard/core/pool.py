"""Spreads work over processes on this machine, or over a Dask cluster, behind one interface."""

import asyncio
import contextlib
import math
import multiprocessing
import os
import pickle
import sys
import threading
import time
import uuid
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path
from typing import Any, Self, TypeAlias

from masguard.core.errors import MasguardError, UsageError, describe_error, require
from masguard.core.sync import LoopThread

Work: TypeAlias = Callable[[Any], Awaitable[Any]]
Recipe: TypeAlias = Callable[[], Work]
"""Builds the function that does one item. It is pickled, and each worker follows it once."""
_CONNECT_SECONDS = 20
_KEPT = 2


class Pool:
    """Use it in `with`. Items and results are pickled, so a cluster must be one that you trust.

    A cluster gives a lost worker's items to another. The loss of a local worker is an error.
    """

    def __init__(self, workers: int | None = None, cluster: str | None = None) -> None:
        if workers is not None and cluster is not None:
            raise UsageError("Give either --workers or --cluster, not both.")
        self._cluster = cluster
        self.size = workers or 1
        """How many items can be under way at once."""
        self.is_used = cluster is not None or self.size > 1
        self._executor: Any = None

    def __enter__(self) -> Self:
        if self._cluster is not None:
            distributed = require("distributed", "cluster")
            try:
                self._executor = distributed.Client(self._cluster, timeout=_CONNECT_SECONDS, set_as_default=False)
                self._executor.wait_for_workers(1, timeout=_CONNECT_SECONDS)
            except (OSError, ValueError) as error:
                self.__exit__()
                raise UsageError(f"No Dask worker at {self._cluster}: {describe_error(error)[:200]}") from error
            self.size = sum(self._executor.nthreads().values())
        elif self.is_used:
            context = multiprocessing.get_context("spawn")
            self._executor = ProcessPoolExecutor(self.size, context, initializer=_end_with_parent)
        return self

    def __exit__(self, *failure: object) -> None:
        if isinstance(self._executor, ProcessPoolExecutor):
            for process in list(self._executor._processes.values()) if any(failure) else ():
                process.kill()
            self._executor.shutdown(cancel_futures=True)
        elif self._executor is not None:
            self._executor.close()

    def submitter(self, recipe: Recipe) -> Callable[[Any], Future[Any]]:
        order = (uuid.uuid4().hex, str(Path.cwd()), pickle.dumps(recipe))
        if self._cluster is None:
            return lambda item: self._executor.submit(_do, order, pickle.dumps(item))
        executor = self._executor.get_executor(pure=False)
        return lambda item: executor.submit(_do, order, pickle.dumps(item))

    def work(self, recipe: Recipe) -> Work:
        """The function that `recipe` builds, as it is called from here."""
        submit = self.submitter(recipe)

        async def do(item: Any) -> Any:
            with lost_workers():
                return await asyncio.wrap_future(submit(item))

        return do

    def choose(self, recipe: Recipe, concurrency: int) -> tuple[Work, int]:
        """The function, and how many calls to make at once: in the workers if there are any, and else here."""
        return (self.work(recipe), self.size) if self.is_used else (recipe(), concurrency)


@contextlib.contextmanager
def lost_workers() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if isinstance(error, BrokenProcessPool) or type(error).__name__ in ("KilledWorker", "CancelledError"):
            raise MasguardError("A worker died, perhaps for lack of memory. What was finished is saved.") from error
        raise


_built: OrderedDict[str, tuple[LoopThread, Work]] = OrderedDict()
_lock = threading.Lock()
_last_start = math.inf


def _do(order: tuple[str, str, bytes], item: bytes) -> Any:
    key, folder, recipe = order
    with _lock:
        if key not in _built:
            with contextlib.suppress(OSError):  # Paths start where the command did, if this machine has that folder.
                os.chdir(folder)
            _forget_edited_code(Path(folder))
            _built[key] = LoopThread(), pickle.loads(recipe)()
            if len(_built) > _KEPT:
                _built.popitem(last=False)
        loop, work = _built[key]
    return loop.run(work(pickle.loads(item)))


def _forget_edited_code(folder: Path) -> None:
    """A cluster's worker outlives a command, and must not go on testing the code that it imported for the last one."""
    global _last_start
    places = {name: getattr(module, "__dict__", {}).get("__file__") for name, module in list(sys.modules.items())}
    files = {name: Path(place) for name, place in places.items() if isinstance(place, str)}
    own = {
        name: file
        for name, file in files.items()
        if file.is_relative_to(folder) and "site-packages" not in file.parts and name.partition(".")[0] != "masguard"
    }
    if any(not file.exists() or file.stat().st_mtime > _last_start for file in own.values()):
        for name in own:
            del sys.modules[name]
    _last_start = time.time()


def _end_with_parent() -> None:
    """A worker whose command was killed would otherwise wait for ever."""

    def watch() -> None:
        if (parent := multiprocessing.parent_process()) is not None:
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()

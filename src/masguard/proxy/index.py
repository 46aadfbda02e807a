"""Where proxies keep their digests of conversations: in memory, or beside a session store that replicas share."""

import contextlib
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Protocol

import filelock

from masguard.core.errors import describe_error, require
from masguard.guard.sharing.stores import StoreError

KEPT_SECONDS = 7 * 24 * 3600
"""How long a shared index keeps an entry."""
_LOCK_SECONDS = 10
_SWEEP_SECONDS = 3600


class Index(Protocol):
    """Texts by hexadecimal keys. `get` and `put` belong inside `locked`, which raises StoreError."""

    def locked(self) -> AbstractContextManager[object]:
        """Keeps every other thread and replica out of its own such block."""

    def get(self, keys: Sequence[str]) -> list[str | None]: ...

    def put(self, entries: Mapping[str, str]) -> None: ...


def open_index(store: Path | str | None, size: int) -> Index:
    """`size` is how many entries stay in memory, where there is no store."""
    if store is None:
        return _MemoryIndex(size)
    if "://" in str(store):
        return _RedisIndex(str(store))
    return _FolderIndex(Path(store).expanduser().absolute() / "proxy-index")


@contextlib.contextmanager
def _holding(lock: Callable[[], AbstractContextManager[object]], failure: type[Exception]) -> Iterator[None]:
    try:
        with lock():
            yield
    except (failure, ValueError) as error:  # The second is an entry that was damaged.
        raise StoreError(f"The proxy's index cannot be used: {describe_error(error)}.") from error


class _MemoryIndex:
    def __init__(self, size: int) -> None:
        self._size = size
        self._entries: OrderedDict[str, str] = OrderedDict()
        self._lock = threading.Lock()

    def locked(self) -> AbstractContextManager[object]:
        return self._lock

    def get(self, keys: Sequence[str]) -> list[str | None]:
        return [self._entries.get(key) for key in keys]

    def put(self, entries: Mapping[str, str]) -> None:
        for key, value in entries.items():
            self._entries[key] = value
            self._entries.move_to_end(key)
        while len(self._entries) > self._size:
            self._entries.popitem(last=False)


class _FolderIndex:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lock = filelock.FileLock(folder / "index.lock", timeout=_LOCK_SECONDS)
        self._swept = 0.0

    def locked(self) -> AbstractContextManager[object]:
        return _holding(self._acquire, OSError)

    def get(self, keys: Sequence[str]) -> list[str | None]:
        return [self._read(key) for key in keys]

    def put(self, entries: Mapping[str, str]) -> None:
        draft = self._folder / "draft"
        for key, value in entries.items():
            draft.write_text(value, encoding="ascii")
            draft.replace(self._folder / f"{key}.json")
        if time.time() > self._swept + _SWEEP_SECONDS:
            self._swept = time.time()
            threading.Thread(target=self._sweep, daemon=True, name="masguard-sweep").start()

    def _acquire(self) -> AbstractContextManager[object]:
        self._folder.parent.mkdir(0o700, parents=True, exist_ok=True)  # As private as the store itself makes it.
        return self._lock.acquire(poll_interval=0.002)

    def _read(self, key: str) -> str | None:
        try:
            return (self._folder / f"{key}.json").read_text(encoding="ascii")
        except FileNotFoundError:
            return None

    def _sweep(self) -> None:
        for path in self._folder.glob("*.json"):
            with contextlib.suppress(FileNotFoundError):  # Another replica sweeps too.
                if path.stat().st_mtime < self._swept - KEPT_SECONDS:
                    path.unlink()


class _RedisIndex:
    _PREFIX = "masguard:proxy:"

    def __init__(self, url: str) -> None:
        redis = require("redis", "redis")
        self._redis = redis.from_url(url, decode_responses=True, socket_timeout=5, socket_connect_timeout=2)
        self._failure = redis.RedisError

    def locked(self) -> AbstractContextManager[object]:
        options = {"timeout": _LOCK_SECONDS / 2, "sleep": 0.002, "blocking_timeout": _LOCK_SECONDS}
        return _holding(lambda: self._redis.lock(f"{self._PREFIX}lock", **options), self._failure)

    def get(self, keys: Sequence[str]) -> list[str | None]:
        return list(self._redis.mget([self._PREFIX + key for key in keys])) if keys else []

    def put(self, entries: Mapping[str, str]) -> None:
        with self._redis.pipeline() as batch:
            for key, value in entries.items():
                batch.set(self._PREFIX + key, value, ex=KEPT_SECONDS)
            batch.execute()

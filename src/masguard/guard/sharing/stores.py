"""A folder or a Redis server, as named byte strings that grow only at their end.

Nothing is locked between operations, so a process that is killed holds nobody up.
"""

import contextlib
import time
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Protocol
from urllib.parse import urlsplit

from filelock import FileLock

from masguard.core.errors import MasguardError, UsageError, describe_error, require
from masguard.core.files import private_opener
from masguard.core.secrets import register_url_password

_TIMEOUT = 2.0
_LOCKS = 16
_SWEEP_EVERY = 600.0
_PREFIX = "masguard:"
_EXTEND = """
local found = redis.call('GETRANGE', KEYS[1], ARGV[1], -1)
if found == ARGV[2] and ARGV[3] ~= '' then
    redis.call('APPEND', KEYS[1], ARGV[3])
    if ARGV[4] ~= '0' then redis.call('PEXPIRE', KEYS[1], ARGV[4]) end
end
return found
"""


class StoreError(MasguardError):
    """The session store cannot be read or written."""


class Store(Protocol):
    def extend(self, name: str, start: int, expected: bytes, data: bytes) -> bytes:
        """Return the entry's bytes from `start` on. If they are `expected`, add `data` to it in the same step."""

    def delete(self, name: str) -> None: ...

    def names(self, prefix: str) -> list[str]: ...


def open_store(place: Path | str, ttl: float | None = None) -> "FolderStore | RedisStore":
    """The store at a folder or a Redis URL. An entry expires `ttl` seconds after its last write."""
    if ttl is not None and not 0 < ttl < 1e12:
        raise UsageError("session_ttl must be a number of seconds above 0.")
    scheme, is_url, _ = str(place).partition("://")
    if not str(place) or (is_url and scheme not in ("redis", "rediss", "unix")):
        raise UsageError("The session store must be a folder, or a redis://, rediss:// or unix:// URL.")
    return RedisStore(str(place), ttl) if is_url else FolderStore(Path(place).expanduser().absolute(), ttl)


class FolderStore:
    def __init__(self, folder: Path, ttl: float | None) -> None:
        self.folder = folder
        self._ttl = ttl
        self._swept = -_SWEEP_EVERY

    def extend(self, name: str, start: int, expected: bytes, data: bytes) -> bytes:
        if data and time.monotonic() - self._swept > min(_SWEEP_EVERY, self._ttl or _SWEEP_EVERY):
            self._sweep()
        with self._locked(name) as path:
            if not path.exists() and (expected or not data):
                return b""
            with open(path, "a+b", opener=private_opener) as file:
                file.seek(start)
                found = file.read()
                whole = found.rfind(b"\n") + 1
                if whole < len(found) and (whole or not start):  # Half a line, from a writer that was killed.
                    file.truncate(start + whole)
                    found = found[:whole]
                if found == expected:
                    file.write(data)
                return found

    def delete(self, name: str) -> None:
        with self._locked(name) as path:
            path.unlink(missing_ok=True)

    def names(self, prefix: str) -> list[str]:
        with self._reporting():
            return [path.stem for path in self.folder.glob(f"{prefix}*.log")]

    def _sweep(self) -> None:
        self._swept = time.monotonic()
        for name in self.names("session-") + self.names("approval-"):
            if self._has_expired(self.folder / f"{name}.log"):
                self.extend(name, 0, b"", b"")

    def _has_expired(self, path: Path) -> bool:
        with contextlib.suppress(OSError):
            return self._ttl is not None and path.stat().st_mtime < time.time() - self._ttl
        return False

    @contextlib.contextmanager
    def _locked(self, name: str) -> Iterator[Path]:
        """The entry's file, which is gone if it had expired."""
        with self._reporting():
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
            lock = FileLock(self.folder / f".lock-{zlib.crc32(name.encode()) % _LOCKS}", mode=0o600)
            with lock.acquire(timeout=5 * _TIMEOUT, poll_interval=0.002):
                if self._has_expired(path := self.folder / f"{name}.log"):
                    path.unlink()
                yield path

    @contextlib.contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise StoreError(f"The session store {self.folder} failed: {error.strerror or error}.") from error


class RedisStore:
    def __init__(self, url: str, ttl: float | None) -> None:
        register_url_password(url)
        self._redis = redis = require("redis", "redis")
        # One more try replaces a connection that the server has closed. A write that arrived is never added twice.
        retry = require("redis.retry", "redis").Retry(require("redis.backoff", "redis").NoBackoff(), 1)
        try:
            self._client = redis.Redis.from_url(
                url, socket_timeout=_TIMEOUT, socket_connect_timeout=_TIMEOUT, retry=retry
            )
        except ValueError:  # Its text may quote a part of the password.
            raise UsageError("The session store's URL is not valid. Write redis://:password@host:6379/0.") from None
        self._host = urlsplit(url).netloc.rpartition("@")[2]
        self._extend = self._client.register_script(_EXTEND)
        self._milliseconds = max(1, int(ttl * 1000)) if ttl else 0

    def extend(self, name: str, start: int, expected: bytes, data: bytes) -> bytes:
        with self._reporting():
            return bytes(self._extend([_PREFIX + name], [start, expected, data, self._milliseconds]))

    def delete(self, name: str) -> None:
        with self._reporting():
            self._client.delete(_PREFIX + name)

    def names(self, prefix: str) -> list[str]:
        with self._reporting():
            found = self._client.scan_iter(match=f"{_PREFIX}{prefix}*", count=1000)
            return list({key.decode().removeprefix(_PREFIX) for key in found})

    @contextlib.contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except (self._redis.RedisError, OSError) as error:
            raise StoreError(f"The session store at {self._host} failed: {describe_error(error)}") from error

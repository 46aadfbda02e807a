"""The file that a running service's policy came from, and whether it has changed."""

import logging
import threading
import time
from collections.abc import Callable
from pathlib import Path

from masguard.core.errors import UsageError
from masguard.core.policy import Policy

_log = logging.getLogger("masguard")
_SETTLED = 1.0
"""Seconds that a change must be old. The first half of a file that is being written can be a valid, laxer policy."""


class PolicyFile:
    def __init__(self, policy: Policy, *, is_watched: bool) -> None:
        self.is_watched = is_watched
        self._path = policy.path and policy.path.absolute()
        self._read: tuple[float, int, int] | None = None
        self._lock = threading.Lock()
        if is_watched and self._path is None:
            raise UsageError("watch_policy needs a policy that is a file.")

    @property
    def path(self) -> Path:
        if self._path is None:
            raise UsageError("The policy came from no file, so give the new one.")
        return self._path

    def follow(self, reload: Callable[[], None]) -> None:
        """Call `reload` once for each change of a watched file. Its failure is logged."""
        if not self.is_watched:
            return
        with self._lock:
            try:
                found = self.path.stat()
                version = found.st_mtime, found.st_size, found.st_ino
            except OSError:
                version = 0.0, 0, 0
            if version == self._read or 0 <= time.time() - version[0] < _SETTLED:
                return
            self._read = version
            try:
                reload()
            except UsageError as error:
                _log.error("The changed policy is not used, and the old one stays. %s", error)

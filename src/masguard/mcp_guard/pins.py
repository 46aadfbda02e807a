"""Remembers how a server described its tools, prompts and templates, so that a later change is noticed."""

import hashlib
import json
import logging
from collections.abc import Sequence
from pathlib import Path

from filelock import FileLock

from masguard.core.errors import UsageError
from masguard.core.files import cache_folder, read_data, write_text
from masguard.core.policy import matches
from masguard.wire import Json

FORMAT = 1
_PINNED_FIELDS = ("title", "description", "inputSchema", "outputSchema", "annotations", "arguments")
_log = logging.getLogger("masguard.mcp")


def usual_path(identity: str) -> Path:
    return cache_folder() / "mcp" / f"{hashlib.sha256(identity.encode(errors='replace')).hexdigest()[:24]}.json"


class Pins:
    """A file of entries by `KIND NAME`. The first form in which an entry passes the guard is pinned.

    Args:
        unpinned: Names, or patterns with `*`, of entries that may change.
        accepts: Whether changed entries are pinned anew.
    """

    def __init__(self, path: Path, unpinned: Sequence[str] = (), accepts: bool = False) -> None:
        self.path = path
        self._unpinned, self._accepts = unpinned, accepts
        self._unsaved: dict[str, Json] = {}
        self._saved = self._read()

    def refresh(self) -> None:
        """Take in what another process has pinned or accepted."""
        self._saved |= self._read()

    def exempts(self, name: str) -> bool:
        return matches(name, self._unpinned)

    def knows(self, kind: str, name: str) -> bool:
        return f"{kind} {name}" in self._saved

    def changed_fields(self, kind: str, name: str, entry: Json) -> list[str]:
        """The fields in which `entry` differs from its pin. An entry that may be pinned as it is has none."""
        key, now = f"{kind} {name}", _pinned_part(entry)
        pinned = self._unsaved.get(key, self._saved.get(key))
        if pinned == now:
            return []
        if pinned is None or self._accepts:
            self._unsaved[key] = now
            return []
        return [field for field in _PINNED_FIELDS if pinned.get(field) != now.get(field)]

    def compared(self, kind: str, name: str, entry: Json) -> tuple[Json, Json]:
        """The pin, and the same fields of `entry`."""
        return self._saved.get(f"{kind} {name}", {}), _pinned_part(entry)

    def save(self) -> None:
        """Where the file cannot be written, new pins last as long as the process, unless the user asked for them."""
        if not self._unsaved:
            return
        new, self._unsaved = self._unsaved, {}
        self._saved |= new
        try:
            (locks := cache_folder() / "mcp").mkdir(parents=True, exist_ok=True)
            with FileLock(locks / "pins.lock", timeout=10):
                pins = self._read() | new if self._accepts else new | self._read()
                stored = {"masguard": "mcp-pins", "format": FORMAT, "pins": dict(sorted(pins.items()))}
                write_text(self.path, json.dumps(stored, indent=1, ensure_ascii=False) + "\n")
        except (OSError, UsageError) as error:
            if self._accepts:
                raise UsageError(f"The pins were not saved: {error}") from error
            _log.warning("New pins are not saved, so a change after this run would go unnoticed: %s", error)

    def _read(self) -> dict[str, Json]:
        if not self.path.exists():
            return {}
        data = read_data(self.path)
        pins = data.get("pins") if isinstance(data, dict) and data.get("masguard") == "mcp-pins" else None
        if not isinstance(pins, dict) or not all(isinstance(entry, dict) for entry in pins.values()):
            raise UsageError(f"{self.path} is no file of masguard's pins. Name another with --pins, or delete it.")
        if data.get("format") != FORMAT:
            raise UsageError(f"{self.path} has the format {data.get('format')!r}. Upgrade masguard to read it.")
        return pins


def _pinned_part(entry: Json) -> Json:
    return {field: entry[field] for field in _PINNED_FIELDS if entry.get(field) is not None}

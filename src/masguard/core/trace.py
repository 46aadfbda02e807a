"""The record of one conversation, and its file format.

A trace file is JSON Lines: a header, then one event a line. Each line's `hash` covers that line and the hash before
it, and the header counts the events, so an edited, removed or reordered line shows when the file is loaded. With
MASGUARD_TRACE_KEY set the hashes are HMACs, which nobody without that key can compute again.
"""

import hashlib
import hmac
import json
import os
import uuid
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from masguard.core.errors import UsageError
from masguard.core.events import Event, Kind
from masguard.core.files import explain_invalid, read_text, write_text
from masguard.core.secrets import mask_secrets

FORMAT = 1
MAX_TRACE_BYTES = 1024 * 2**20
KEY_VARIABLE = "MASGUARD_TRACE_KEY"
_SHORTEST_KEY = 16


@dataclass
class Trace:
    """Events in the order in which they took effect."""

    events: list[Event] = field(default_factory=list)
    id: str = field(default_factory=lambda: uuid.uuid4().hex[:12])
    meta: dict[str, Any] = field(default_factory=dict)
    broken_at: int | None = None
    """For a loaded trace, the first line at which the hash chain does not hold."""

    def __iter__(self) -> Iterator[Event]:
        return iter(self.events)

    def __len__(self) -> int:
        return len(self.events)

    def of(self, *kinds: Kind | str) -> list[Event]:
        return [event for event in self.events if event.kind in kinds]

    def save(self, path: Path | str) -> None:
        write_text(Path(path), "".join(line + "\n" for line in self.lines()))

    def lines(self) -> Iterator[str]:
        """The stored form, with every known API key masked."""
        events = list(self.events)
        header = {"masguard": "trace", "format": FORMAT, "id": self.id, "events": len(events), "meta": self.meta}
        previous, key = "", chain_key()
        for record in (header | ({"keyed": True} if key else {}), *map(event_record, events)):
            plain = map_strings(record, mask_secrets)
            previous = link(previous, plain, key)
            yield json.dumps({**plain, "hash": previous}, ensure_ascii=False)

    @classmethod
    def load(cls, path: Path | str) -> "Trace":
        return cls.parse(read_text(Path(path), MAX_TRACE_BYTES).split("\n"), str(path))

    @classmethod
    def parse(cls, lines: Iterable[str], name: str) -> "Trace":
        """Read the stored form. `name` stands for the file in error messages."""
        trace: Trace | None = None
        previous, expected, last, key = "", 0, 0, chain_key()
        for number, line in enumerate(lines, 1):
            if not line.strip():
                continue
            last = number
            try:
                record = json.loads(line)
                if not isinstance(record, dict):
                    raise ValueError("not a JSON object")
                stored = record.pop("hash", None)
                if trace is None:
                    trace, expected = cls._from_header(record), record.get("events", 0)
                else:
                    trace.events.append(Event.model_validate(record))
            except (ValueError, RecursionError) as error:
                problem = explain_invalid(error) if isinstance(error, ValidationError) else error
                raise UsageError(f"{name}, line {number}: {problem}.") from error
            if record.get("keyed") and not key:
                raise UsageError(f"{name} is keyed. Set {KEY_VARIABLE} to the key that it was written with.")
            previous = link(previous, record, key)
            if stored != previous and trace.broken_at is None:
                trace.broken_at = number
        if trace is None:
            raise UsageError(f"{name} is empty, so it is no masguard trace.")
        if expected != len(trace.events) and trace.broken_at is None:
            trace.broken_at = last + 1
        return trace

    @classmethod
    def _from_header(cls, record: dict[str, Any]) -> "Trace":
        if record.get("masguard") != "trace":
            raise ValueError("not the header of a masguard trace")
        if record.get("format") != FORMAT:
            raise ValueError(f"trace format {record.get('format')!r} is unknown to this version; upgrade masguard")
        return cls(id=str(record.get("id", "")), meta=record.get("meta") or {})


def event_record(event: Event) -> dict[str, Any]:
    """An event as stored: without the fields that say nothing."""
    record = {name: value for name, value in vars(event).items() if value or name in ("id", "kind")}
    for name in ("parent", "arguments"):  # Zero and {} are values here.
        if getattr(event, name) is not None:
            record[name] = getattr(event, name)
    if event.steps:
        record["steps"] = [step.model_dump(exclude_none=True) for step in event.steps]
    return record


def map_strings(value: Any, change: Callable[[str], str]) -> Any:
    """`value` in JSON's types, with `change` applied to every string in it."""
    if isinstance(value, dict):
        return {change(str(key)): map_strings(item, change) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [map_strings(item, change) for item in value]
    if value is None or isinstance(value, bool | int | float):
        return value
    return change(str(value))


def chain_key() -> bytes:
    """The key of every hash chain that this process writes or checks. Empty if there is none."""
    key = os.environ.get(KEY_VARIABLE, "")
    if 0 < len(key) < _SHORTEST_KEY:
        raise UsageError(f"{KEY_VARIABLE} must have at least {_SHORTEST_KEY} characters, or it can be guessed.")
    return os.fsencode(key)


def link(previous: str, record: dict[str, Any], key: bytes) -> str:
    """The hash of `record` in a chain whose last hash is `previous`."""
    data = (previous + json.dumps(record, sort_keys=True)).encode()
    return (hmac.new(key, data, "sha256") if key else hashlib.sha256(data)).hexdigest()[:32]

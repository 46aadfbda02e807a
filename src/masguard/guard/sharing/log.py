"""One entry of a store, as JSON records in a hash chain."""

import json
from collections.abc import Sequence
from typing import Any, TypeAlias

from masguard.core.errors import UsageError
from masguard.core.trace import KEY_VARIABLE, chain_key, link
from masguard.guard.sharing.stores import Store, StoreError

Record: TypeAlias = dict[str, Any]
_TAIL = 48
"""Bytes at the end of a line, enough to hold its hash."""


class LogGoneError(StoreError):
    """The entry has been ended or has expired since this process last read it."""


class Log:
    """A reader's place in one entry. Not for several threads at once."""

    def __init__(self, store: Store, name: str) -> None:
        self.name = name
        self._store = store
        self._length, self._tail, self._hash = 0, b"", ""

    @property
    def is_empty(self) -> bool:
        return not self._length

    def append(self, records: Sequence[Record] = ()) -> list[Record]:
        """Add `records`, unless others have added theirs since the last call. Then those are returned instead.

        Raises:
            StoreError: If the store is down.
            UsageError: If a stored record was edited, or written with another key.
        """
        key, lines = chain_key(), []
        last = self._hash or self.name  # With the name in the chain, one entry cannot pass for another.
        for record in records:
            last = link(last, record, key)
            lines.append(json.dumps({**record, "hash": last}) + "\n")
        data = "".join(lines).encode()
        found = self._store.extend(self.name, self._length - len(self._tail), self._tail, data)
        if not found.startswith(self._tail):
            raise LogGoneError("The conversation was ended elsewhere, or its entry in the session store was lost.")
        news = []
        if len(found) > len(self._tail):
            data, last = found[len(self._tail) :], self._hash or self.name
            for line in data.splitlines():
                news.append(record := self._checked(line, last, key))
                last = record.pop("hash")
        if data:
            self._length, self._tail, self._hash = self._length + len(data), data[-_TAIL:], last
        return news

    def _checked(self, line: bytes, previous: str, key: bytes) -> Record:
        try:
            record: Record = json.loads(line)
            if record["hash"] == link(previous, {name: record[name] for name in record if name != "hash"}, key):
                return record
        except (ValueError, TypeError, KeyError, RecursionError):
            pass
        raise UsageError(
            f"The session store's entry {self.name} was changed since it was saved, or written with another "
            f"{KEY_VARIABLE}, so it cannot be restored."
        )

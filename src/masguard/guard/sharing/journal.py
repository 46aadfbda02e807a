"""One conversation's events in the store, which every replica reads and adds to.

A record is `{"event": ...}`, `{"meta": ...}` with the agents' descriptions, `{"hidden": ...}` with turns that the app
never saw, or `{"next_id": ...}`. With the last a replica takes a range of event ids for itself, and gives the unused
ones back when its requests have ended.
"""

import hashlib
import secrets
import threading
from collections import deque
from collections.abc import Callable, Sequence
from itertools import islice
from typing import Any

from masguard.core import Event, Kind
from masguard.core.errors import UsageError
from masguard.core.secrets import mask_secrets
from masguard.core.trace import event_record, map_strings
from masguard.guard.sharing.log import Log, Record
from masguard.guard.sharing.stores import Store, StoreError

ACTS = (Kind.TOOL_CALL, Kind.CODE, Kind.MEMORY_WRITE)
FORMAT = 1
_RANGE = 100_000


def digest_of(id: str) -> str:
    """Ids come from requests, so none becomes part of a path or a key."""
    return hashlib.sha256(id.encode(errors="backslashreplace")).hexdigest()[:32]


def entry_of(id: str) -> str:
    return f"session-{digest_of(id)}"


class Journal:
    """Safe to use from several threads. `add`, `news` and `next` within a request never wait for the store."""

    def __init__(self, store: Store, id: str, mask: Callable[[Event], Event]) -> None:
        self.meta: dict[str, Any] = {}
        self.order: dict[int, None] = {}
        """The ids of the stored events, in the store's order."""
        self.foreign_acts = 0
        """How many calls of other replicas have been read."""
        self._mask = mask
        self._log = Log(store, entry_of(id))
        self._unsent: deque[Event] = deque()
        self._unsent_meta: dict[str, Any] | None = None
        self._news: deque[Event] = deque()
        self._unsent_hidden: deque[Record] = deque()
        self._new_hidden: deque[Record] = deque()
        self._committed: set[int] = set()
        self._ceiling = self._next = self._end = 0
        self._lock, self._id_lock = threading.RLock(), threading.RLock()

    @property
    def is_new(self) -> bool:
        return self._log.is_empty and not self._unsent

    @property
    def has_unsent(self) -> bool:
        return bool(self._unsent)

    @property
    def next_id(self) -> int:
        return self._next

    def __next__(self) -> int:
        """An event id that no other replica uses."""
        with self._id_lock:
            if self._next >= self._end:  # A thread or a stream has outlived its request.
                try:
                    self.take_ids()
                except (StoreError, UsageError):
                    self.guess_ids()
            self._next += 1
            return self._next - 1

    def add(self, event: Event) -> None:
        """Send `event` with the next write."""
        if event.id not in self._committed or event.steps:
            self._unsent.append(event)
        self._committed.discard(event.id)

    def add_hidden(self, turns: Record) -> None:
        self._unsent_hidden.append(map_strings(turns, mask_secrets))

    def new_hidden(self) -> list[Record]:
        """Take the hidden turns of other replicas that have been read."""
        return [self._new_hidden.popleft() for _ in range(len(self._new_hidden))]

    def ends_with(self, events: Sequence[Event]) -> bool:
        """Whether these are the last events in the store, each once."""
        with self._lock:
            return [event.id for event in reversed(events)] == list(islice(reversed(self.order), len(events)))

    def keep_order_of(self, events: Sequence[Event]) -> None:
        ids = {event.id for event in events}
        with self._lock:
            self.order = {id: None for id in self.order if id in ids}

    def describe(self, meta: dict[str, Any]) -> None:
        if meta != self.meta:
            self.meta = self._unsent_meta = meta

    def news(self) -> list[Event]:
        """Take the events of other replicas that have been read. A call can come twice, the second time as edited."""
        return [self._news.popleft() for _ in range(len(self._news))]

    def sync(self) -> None:
        """Write what is unsent, and read what others have written."""
        with self._lock:
            while not self._write():
                pass

    def commit(self, act: Event, known_acts: int) -> bool:
        """Store a call before it runs, unless another replica has made one that its check did not know of."""
        with self._lock:
            while self.foreign_acts == known_acts:
                if self._write([self._record(act)]):
                    self._committed.add(act.id)
                    self._stored(act)
                    return True
            return False

    def take_ids(self) -> None:
        """Sync, and reserve a range of ids."""
        with self._id_lock, self._lock:
            while True:
                start = max([self._ceiling, *(event.id + 1 for event in list(self._unsent))])
                if self._write([{"next_id": start + _RANGE, "format": FORMAT}]):
                    self._next, self._end = start, start + _RANGE
                    self._ceiling = self._end
                    return

    def guess_ids(self) -> None:
        """While the store is down: a range so far off that no other replica is likely to use it."""
        with self._id_lock:
            self._next = max(self._ceiling, self._next) + (1 + secrets.randbelow(2**20)) * _RANGE
            self._end = self._next + _RANGE

    def return_ids(self) -> None:
        """Sync, and give the unused ids back if nobody has taken a range since."""
        with self._id_lock, self._lock:
            end, self._end = self._end, 0
            while not self._write([{"next_id": self._next}] if self._ceiling == end else []):
                pass
            self._ceiling = self._next if self._ceiling == end else self._ceiling

    def _write(self, extra: Sequence[Record] = ()) -> bool:
        """Returns False if nothing was written, because others had written first."""
        events, hidden, meta = list(self._unsent), list(self._unsent_hidden), self._unsent_meta
        records = [*([{"meta": meta}] if meta else []), *map(self._record, events)]
        if news := self._log.append([*records, *({"hidden": turns} for turns in hidden), *extra]):
            self._read(news, events)
            return False
        for _ in hidden:
            self._unsent_hidden.popleft()
        for _ in events:
            self._stored(self._unsent.popleft())
        if self._unsent_meta is meta:
            self._unsent_meta = None
        return True

    def _record(self, event: Event) -> Record:
        return {"event": map_strings(event_record(self._mask(event)), mask_secrets)}

    def _stored(self, event: Event) -> None:
        self.order[event.id] = None
        self._ceiling = max(self._ceiling, event.id + 1)

    def _read(self, records: list[Record], unsent: list[Event]) -> None:
        own = {(event.id, event.time) for event in unsent}  # A write can arrive although its answer is lost.
        for record in records:
            if record.get("format", FORMAT) != FORMAT:
                raise UsageError(f"The session has format {record['format']!r}, which needs a newer masguard.")
            if "next_id" in record:
                self._ceiling = record["next_id"]
            elif "meta" in record:
                self.meta = record["meta"]
            elif "hidden" in record:
                self._new_hidden.append(record["hidden"])
            elif "event" in record:
                self._stored(event := Event.model_validate(record["event"]))
                if (event.id, event.time) not in own:
                    self._news.append(event)
                    self.foreign_acts += event.kind in ACTS

"""The record of a conversation's tool calls, by which the model turn and the tool gate know what the other has done."""

import threading
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass

from masguard.core import Event, Kind
from masguard.core.events import RESULT_OF

MAX_CALLS = 1000
"""How many calls a conversation remembers."""


@dataclass(eq=False)
class Entry:
    """One call, from the reply that holds it to the request that holds its result."""

    request: Event
    """As the model wrote it, or once it is judged, as it left the channel."""
    is_judged: bool = False
    expects_gate: bool = False
    """Whether its result can only come through the tool gate."""
    is_running: bool = False
    result: Event | None = None
    was_read: bool = False
    """Whether a request to the model has shown its result."""

    @property
    def is_open(self) -> bool:
        return self.result is None and not self.was_read


class Ledger:
    """Safe to use from several threads. A restored conversation goes on from the calls in its trace."""

    def __init__(self, earlier: Iterable[Event] = ()) -> None:
        self._entries: deque[Entry] = deque(maxlen=MAX_CALLS)
        self._lock = threading.Lock()
        by_event: dict[int | None, Entry] = {}
        for event in earlier:
            if event.kind in (Kind.TOOL_CALL, Kind.CODE) and event.call_id:
                by_event[event.id] = self.add(Entry(event, is_judged=event.took_effect))
            elif event.kind in RESULT_OF.values() and event.parent in by_event:
                by_event[event.parent].result = event

    def add(self, entry: Entry) -> Entry:
        with self._lock:
            self._entries.append(entry)
        return entry

    def open(self) -> list[Entry]:
        """The calls that the app has, and has not answered."""
        with self._lock:
            return [entry for entry in self._entries if entry.is_open]

    def claim(self, request: Event) -> Entry:
        """The entry of a call that has reached the gate: the model's, or a new one if the app made the call up.

        Frameworks invent and drop ids, so another open call of the same tool will do where none has this id.
        """

        def likeness(entry: Entry) -> tuple[bool, bool]:
            return entry.request.call_id == request.call_id, is_same_call(entry.request, request)

        with self._lock:
            waiting = [each for each in reversed(self._entries) if each.is_open and not each.is_running]
            entry = max((each for each in waiting if each.request.tool == request.tool), key=likeness, default=None)
            if entry is None:
                self._entries.append(entry := Entry(request))
            entry.is_running = True
            return entry

    def read(self, call_id: str | None, tool: str | None) -> Entry | None:
        """The latest call with this id whose result no request has shown yet, which is now marked as read."""
        with self._lock:
            for entry in reversed(self._entries):
                if not entry.was_read and entry.request.call_id == call_id and tool in (None, entry.request.tool):
                    entry.was_read = True
                    return entry
        return None


def is_same_call(first: Event, second: Event) -> bool:
    return (first.kind, first.arguments, first.text) == (second.kind, second.arguments, second.text)

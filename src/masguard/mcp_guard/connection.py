"""One connection as a conversation under the guard."""

import contextlib
import logging
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from masguard.boundary.tap import Tap
from masguard.core import USER, AgentInfo, Channel, Event, Kind, ToolSpec, Trace
from masguard.core.alerts import Alert
from masguard.core.errors import UsageError
from masguard.core.event_data import EventData
from masguard.guard import Guard
from masguard.guard.detections import Detection, alert_of
from masguard.risks.monitoring import Signal

CLIENT = "client"
"""The name under which the MCP client appears in policies, alerts and traces."""
MAX_EVENTS, KEPT_EVENTS = 4000, 1000
"""A trace that is longer than the first when a turn starts is cut down to the second."""
_UNKNOWN_TASK = "(not shown)"
_log = logging.getLogger("masguard.mcp")


class Connection:
    """A server never sees the user speak, so a pause of `turn_gap` seconds stands for the start of their next turn.

    Without turns, a connection that lasts for days would use up limits that are meant for one request.

    Args:
        on_alert: Gets each alert as its event in the trace, with secrets masked.
        task: What the user is taken to have asked for in each turn.
        out: A folder in which the trace is kept.
    """

    def __init__(
        self,
        guard: Guard,
        on_alert: Callable[[Event], None],
        *,
        task: str | None = None,
        turn_gap: float = 120.0,
        out: Path | None = None,
    ) -> None:
        self.policy = guard.policy
        self._guard, self._on_alert = guard, on_alert
        self._task, self._turn_gap, self._out = task or _UNKNOWN_TASK, turn_gap, out
        self._tools: tuple[ToolSpec, ...] | None = None
        self._running = 0
        self._last_active = time.monotonic()
        self._open(Trace())
        self._start_turn()

    @contextlib.contextmanager
    def active(self) -> Iterator[None]:
        """Encloses what the client does on behalf of a user."""
        if not self._running and time.monotonic() - self._last_active >= self._turn_gap:
            self.save()
            events = self.tap.channel.trace.events
            if self.tap.channel.aborted or self._conversation.context.quarantined or len(events) > MAX_EVENTS:
                # The client is the only agent, so its quarantine is an abort, and ends with the turn as that does.
                kept = [event for event in events[-KEPT_EVENTS:] if event.data.get("enforcement") != "quarantine"]
                self._open(Trace(kept))
            self._start_turn()
        self._running += 1
        try:
            yield
        finally:
            self._running -= 1
            self._last_active = time.monotonic()

    def offer(self, tools: Iterable[ToolSpec]) -> None:
        self._tools = tuple(tools)
        self.tap.meet(self, AgentInfo(name=CLIENT, tools=self._tools))

    def set_can_ask(self, can_ask: bool) -> None:
        """Monitors hold a call on a lesser doubt where the client has a user to put it to."""
        self._conversation.context.can_ask = can_ask

    def objects_to(self, event: Event, method: str, reason: str, key: str) -> bool:
        """Record `event` with an alert of the wrapper's own. Returns whether the policy has it withheld."""
        detection = Detection("prompt_injection", method, Signal(1.0, reason, "block", key=key))
        masker = self._conversation.masker
        alert: Alert = masker.alert(alert_of(detection, self.tap.channel.record(event), self.policy))
        self.tap.channel.record(alert.to_event())
        return alert.action == "block"

    def save(self) -> None:
        if self._out is not None:
            trace = self._conversation.trace
            try:
                trace.save(self._out / f"{trace.id}.jsonl")
            except UsageError as error:
                _log.warning("%s", error)

    def _open(self, trace: Trace) -> None:
        self.tap = Tap(Channel(trace=trace))
        self._conversation = self._guard.conversation(self.tap)
        self.tap.channel.interceptors.append(self._conversation)
        self.tap.channel.subscribe(lambda event: self._on_alert(event) if event.kind is Kind.ALERT else None)
        if self._tools is not None:
            self.offer(self._tools)

    def _start_turn(self) -> None:
        data: EventData = {"unseen": True} if self._task == _UNKNOWN_TASK else {}
        self.tap.channel.record(Event(kind=Kind.TASK, source=USER, target=CLIENT, text=self._task, data=data))

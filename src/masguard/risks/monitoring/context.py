"""What the monitors of one conversation know and share."""

import functools
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol, TypeAlias, TypeVar

from masguard.core import AgentInfo, Event, Kind, Origin, SystemInfo, ToolSpec
from masguard.core.alerts import Alert
from masguard.core.policy import Label, Policy, lookup
from masguard.core.system import effect_by_name
from masguard.detectors.text import Text
from masguard.risks.judge import Judge

Need: TypeAlias = Literal["model", "schemas", "descriptions", "topology", "digests"]
"""`digests`: each message is seen both as it was sent and as it was delivered."""
TASK_TURNS = 20
_SHARED_TEXTS = 8


class Tracker(Protocol):
    """State that several monitors read. Its class is called with the context."""

    def learn(self, event: Event) -> None:
        """Take note of an event as it finally took effect, or was blocked."""


T = TypeVar("T", bound=Tracker)


@dataclass
class _Shared:
    tracker: Any = None
    learnt: int = 0
    learning: bool = False
    lock: threading.RLock = field(default_factory=threading.RLock)


class Context:
    """One conversation as far as it has gone. The event that a method is checking is not yet part of it."""

    def __init__(
        self,
        policy: Policy | None = None,
        *,
        system: SystemInfo | None = None,
        met: Mapping[str, AgentInfo] | None = None,
        judge: Judge | None = None,
        digests: bool = True,
        can_ask: bool = False,
    ) -> None:
        self.policy = policy or Policy()
        self.system = system
        """The system's description, where there is one. Its `edges` are the topology."""
        self.events: list[Event] = []
        """The trace so far, without alerts and notes. `outcome` and `steps` tell only of the guard's own doing."""
        self.turns: list[Event] = []
        """What the user has said, without what was blocked."""
        self.task = ""
        """The user's latest turns as one text, oldest first."""
        self.alerts: list[Alert] = []
        self.unscanned: set[int] = set()
        """The ids of the results that a method failed to check. They count as tainted."""
        self.quarantined: set[str] = set()
        self.broken_at: int | None = None
        """For a stored trace, the first line at which its hash chain does not hold."""
        self.can_ask = can_ask
        """Whether there is a person to put a doubtful call to."""
        self.described: dict[str, str] = {}
        """By tool, the descriptions that have come as events."""
        self._met = met if met is not None else {}
        self._judge = judge
        self._digests = digests
        self._by_id: dict[int, Event] = {}
        self._alerts_on: dict[int, list[Alert]] = {}
        self._originals: dict[int, int] = {}
        self._warnings: dict[object, int] = {}
        self._turn_ids: set[int] = set()
        self._latest: dict[str, int] = {}
        self._shared: dict[Callable[[Context], Tracker], _Shared] = {}
        self._text = functools.lru_cache(_SHARED_TEXTS)(Text.of)
        self._last_read: tuple[Event | None, Text] = None, self._text("")

    @property
    def judge(self) -> Judge:
        if self._judge is None:
            raise RuntimeError('there is no model: give the method needs=["model"]')
        return self._judge

    @property
    def agents(self) -> dict[str, AgentInfo]:
        """Those that the system describes and those that have acted."""
        return {agent.name: agent for agent in (self.system.agents if self.system else ())} | dict(self._met)

    def has(self, need: Need) -> bool:
        if need == "descriptions":
            return bool(self.described) or self.has("schemas")
        if need == "schemas":
            return bool(self._met or (self.system and self.system.agents))
        if need == "topology":
            return self.policy.edges is not None or bool(self.system and self.system.edges)
        return self._digests if need == "digests" else self._judge is not None

    def tool(self, name: str | None, agent: str | None = None) -> ToolSpec | None:
        """A tool's spec as `agent` knows it, or else as any agent does."""
        if not self.has("schemas"):
            return None
        agents = self.agents
        for info in (agents[agent], *agents.values()) if agent in agents else agents.values():
            for tool in info.tools:
                if tool.name == name:
                    return tool
        return None

    def descriptions(self) -> Iterator[tuple[str, str]]:
        """(tool, all that the model is told about it), from events and from the agents' specs."""
        yield from self.described.items()
        yield from ((tool.name, "\n".join(tool.descriptions)) for info in self.agents.values() for tool in info.tools)

    def is_turn(self, event: Event) -> bool:
        """For `learn`: whether `event` is one of the user's turns."""
        return event.id in self._turn_ids

    def changes_state(self, event: Event) -> bool:
        """True for code, and for a call unless the policy, the tool or its name shows it to be read-only."""
        if event.kind is not Kind.TOOL_CALL:
            return event.kind is Kind.CODE
        declared = lookup(self.policy.tools, event.tool)
        if declared is not None and declared.read_only is not None:
            return not declared.read_only
        spec = self.tool(event.tool, event.source)
        return spec.changes_state if spec is not None else effect_by_name(event.tool or "") != "reads"

    def label(self, event: Event) -> Label | None:
        """The user's label for the tool, store or agent that `event` comes from."""
        return lookup(self.policy.sources, event.source)

    def text(self, event: Event | str) -> Text:
        """The shared, lazily derived forms of `event.content`. Recent events of equal content have the same one."""
        if isinstance(event, str):
            return self._text(event)
        if (last := self._last_read)[0] is not event:  # A call's content is written anew each time it is asked for.
            last = self._last_read = event, self._text(event.content)
        return last[1]

    def event(self, id: int | None) -> Event | None:
        return self._by_id.get(id) if id is not None else None

    def alerts_on(self, id: int) -> Sequence[Alert]:
        """The alerts on an event, and on the one that it is a copy of.

        Their spans lie in `alert.event`. In an audit or in watch-only mode the flagged text is still in the event.
        """
        original = self._originals.get(id)
        return [*(self._alerts_on.get(original, ()) if original is not None else ()), *self._alerts_on.get(id, ())]

    def original(self, event: Event) -> int:
        """The id of the event whose very text `event` only passes on, or else its own.

        A delivery passes on its message, the output the last message, and a proxy's message a task or a result.
        """
        if event.id in self._by_id:
            return self._originals.get(event.id, event.id)
        earlier = None
        if event.kind is Kind.DELIVERY:
            earlier = self.event(event.parent)
        elif event.kind is Kind.OUTPUT and event.parent is not None:
            return event.parent
        elif event.kind is Kind.OUTPUT:
            earlier = self.event(self._latest.get(Kind.MESSAGE))
        elif event.kind is Kind.MESSAGE and event.origin is not Origin.AGENT:
            earlier = self.event(self._latest.get(event.origin))
        return self.original(earlier) if earlier is not None and earlier.text == event.text else event.id

    def shared(self, tracker: Callable[["Context"], T]) -> T:
        """This conversation's one instance of a tracker class, which has learnt each event so far exactly once."""
        shared = self._shared.get(tracker) or self._shared.setdefault(tracker, _Shared())
        with shared.lock:
            if shared.tracker is None:
                shared.tracker = tracker(self)
            if not shared.learning:  # Else it asks for itself while it learns.
                shared.learning = True
                try:
                    while shared.learnt < len(self.events):
                        shared.learnt += 1
                        shared.tracker.learn(self.events[shared.learnt - 1])
                finally:
                    shared.learning = False
            current: T = shared.tracker
            return current

    @property
    def trackers(self) -> list[Callable[["Context"], Tracker]]:
        """The classes that have been asked for. The guard keeps them up to date, so a monitor may hold on to one."""
        return list(self._shared)

    def add(self, event: Event) -> None:
        """For the guard: `event` is now part of the conversation."""
        original = self.original(event)
        if original != event.id:
            self._originals[event.id] = original
        elif _is_turn(event):
            self.turns.append(event)
            self._turn_ids.add(event.id)
            self.task = "\n".join(dict.fromkeys(turn.text for turn in self.turns[-TASK_TURNS:]))
        self.events.append(event)
        self._by_id[event.id] = event
        if event.kind is not Kind.DELIVERY:
            self._latest[Kind.MESSAGE if event.kind is Kind.MESSAGE else event.origin] = event.id

    def add_alert(self, alert: Alert) -> bool:
        """For the guard: `alert` was raised. Returns whether it repeats a warning of this turn, and was folded.

        Whatever withholds, or would, keeps an alert of its own, since each tells of an action on another event.
        """
        turn = len(self.turns) + _is_turn(alert.event)
        key = (alert.fingerprint, alert.reason, turn)
        is_warning = alert.enforcement == "none" and not alert.unchecked
        first = self._warnings.setdefault(key, len(self.alerts)) if is_warning else len(self.alerts)
        if is_repeat := first < len(self.alerts):
            self.alerts[first] = self.alerts[first].model_copy(update={"count": self.alerts[first].count + 1})
        else:
            self.alerts.append(alert)
        if not alert.unchecked and not alert.suppressed:
            self._alerts_on.setdefault(alert.event.id, []).append(alert)
        return is_repeat


def _is_turn(event: Event) -> bool:
    is_own = event.origin is Origin.USER and event.kind is not Kind.DELIVERY and "answered_by" not in event.data
    return is_own and event.took_effect and bool(event.text)

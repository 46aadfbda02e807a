"""Messages and deliveries, for frameworks that only have model calls and shared state.

What a model writes is a message. It is delivered when its text first shows in what another agent's model is to read.
The methods are generators of events, so that blocking and async code share them: see `drive` and `a_drive`.
"""

import functools
import json
import re
import threading
from collections import deque
from collections.abc import Generator, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, Self, TypeAlias, TypeVar

from masguard.adapters.scope import carry_into_threads
from masguard.adapters.tap import PERFORMING, Tap
from masguard.core import USER, Capabilities, Event, Kind, ToolSpec
from masguard.core.trace import map_strings

T = TypeVar("T")
Steps: TypeAlias = Generator[Event, Event, T]

CONTROLLED = frozenset({
    Kind.TASK, Kind.MESSAGE, Kind.DELIVERY, Kind.PROMPT, Kind.TOOL_CALL, Kind.TOOL_RESULT, Kind.MEMORY_READ,
    Kind.OUTPUT,
})  # fmt: skip
"""What an adapter controls by using a Dialogue, and passing its tool calls through the tap."""
RUNNING: ContextVar[bool | None] = ContextVar("masguard_running", default=None)
"""Set within a run of the framework, where a further run's input is not the user's."""
carry_into_threads(RUNNING)
_NOT_THE_USERS = (Kind.MESSAGE, Kind.TOOL_RESULT, Kind.RETRIEVAL)
_REMEMBERED = 200
_SHORTEST_QUOTE = 12


def capabilities(*more: Kind, chat: bool = True) -> Capabilities:
    return Capabilities(observes=CONTROLLED | {Kind.MODEL_CALL, *more}, controls=CONTROLLED | set(more), chat=chat)


def drive(tap: Tap, steps: Steps[T]) -> T:
    try:
        event = next(steps)
        while True:
            event = steps.send(tap.emit(event))
    except StopIteration as done:
        result: T = done.value
        return result


async def a_drive(tap: Tap, steps: Steps[T]) -> T:
    try:
        event = next(steps)
        while True:
            event = steps.send(await tap.a_emit(event))
    except StopIteration as done:
        result: T = done.value
        return result


def call_event(agent: str, tool: ToolSpec, arguments: dict[str, Any] | str, call_id: str | None) -> Event:
    """`arguments` is text where the model wrote no JSON object."""
    runs = {"runs": True, "result_origin": "agent"} if tool.kind in ("agent", "handoff") else {}
    given: dict[str, Any] = {"text": arguments} if isinstance(arguments, str) else {"arguments": arguments}
    return Event(
        kind=Kind.TOOL_CALL, source=agent, target=tool.name, tool=tool.name, call_id=call_id, data=runs, **given
    )


def has_passed(tool: str) -> bool:
    """Whether this is the call that is being carried out, met again in a wrapper or in another framework."""
    return (performing := PERFORMING.get()) is not None and performing.tool == tool and not performing.data.get("runs")


def caller() -> str | None:
    """The agent whose tool call the running code serves."""
    performing = PERFORMING.get()
    return performing.source if performing is not None and performing.kind is Kind.TOOL_CALL else None


@dataclass
class _Said:
    message: Event
    delivered: set[str] = field(default_factory=set)


class Dialogue:
    """What the agents of one conversation have said. Only the last 200 messages can still be delivered."""

    def __init__(self, tap: Tap) -> None:
        self._tap = tap
        self._said: deque[_Said] = deque(maxlen=_REMEMBERED)
        self._instead: dict[str | None, dict[str, str]] = {}
        """For a reader, or under None for all: the texts that it must never read, with their replacements."""
        self._lock = threading.Lock()
        self.speaker = "the system"
        """Whoever called a model or spoke last."""
        for event in list(tap.channel.trace.events):  # A restored session goes on withholding.
            if event.kind in (Kind.TASK, Kind.DELIVERY) and event.steps and (before := event.steps[0].before):
                self._replace(event.target if event.kind is Kind.DELIVERY else None, before, event.text)

    @classmethod
    def of(cls, tap: Tap) -> Self:
        dialogue: Self = tap.state.get(cls) or tap.state.setdefault(cls, cls(tap))
        return dialogue

    def hear(self, text: str) -> Steps[str]:
        """The input of a run. In a session it is the user's turn, unless it holds what an agent or a tool just gave."""
        if not self._tap.in_session or RUNNING.get() or PERFORMING.get() or not text.strip():
            return text
        recent = (each for each in self._tap.channel.trace.events[-_REMEMBERED:] if each.id >= self._tap.request_start)
        if any(each.kind in _NOT_THE_USERS and _holds(text, each.text) for each in recent):
            return text
        task = yield Event(kind=Kind.TASK, source=USER, text=text, data={"inferred": True})
        self._replace(None, text, task.text)
        return task.text

    def say(self, author: str, addressee: str | None, text: str, to_user: bool = False) -> Steps[str]:
        """`to_user` says that the user's own code will get this text as it is."""
        if not text.strip():
            return text
        self.speaker = author
        data = {"to_user": to_user} if self._tap.in_session else {}
        message = yield Event(kind=Kind.MESSAGE, source=author, target=addressee, text=text, data=data)
        self._said.append(_Said(message))
        return message.text

    def latest(self, author: str) -> str:
        return next((said.message.text for said in reversed(list(self._said)) if said.message.source == author), "")

    def withhold(self, text: str, instead: str) -> None:
        """Keep from every model a text that has stayed in some history of the user's own."""
        self._replace(None, text, instead)

    def receive(self, agent: str, texts: Sequence[str]) -> Steps[list[str]]:
        """Deliver the messages that show in `texts` for the first time. Returns the texts as `agent` may read them."""
        for message in self._arriving(agent, texts):
            delivery = yield Event(
                kind=Kind.DELIVERY, source=message.source, target=agent, text=message.text, parent=message.id
            )
            self._replace(agent, message.text, delivery.text)
        return [self.as_read(agent, text) for text in texts]

    def as_read(self, agent: str, value: T) -> T:
        """`value` with the texts replaced that were withheld from `agent`."""
        changes = [*self._instead.get(None, {}).items(), *self._instead.get(agent, {}).items()]

        def changed(text: str) -> str:
            for old, new in changes:
                if _holds(text, old) and not (old in new and _holds(text, new)):
                    text = _swapped(text, old, new)
            return text

        result: T = map_strings(value, changed) if changes else value
        return result

    def read(self, agent: str, prompt: str, history: Sequence[str]) -> Steps[tuple[str, list[str]]]:
        """Before a model call: the prompt and the history's texts as the model is to get them."""
        self.speaker = agent
        prompt, *entries = yield from self.receive(agent, [prompt, *history])
        prompt = (yield Event(kind=Kind.PROMPT, source=agent, text=prompt)).text
        data = {"turns_reported": True}
        read = yield Event(kind=Kind.MEMORY_READ, source="history", target=agent, entries=tuple(entries), data=data)
        if notes := [note for note in (*read.entries[len(entries) :], read.text) if note]:
            prompt = "\n".join(filter(None, [prompt, "You remember from earlier:", *notes]))
        return prompt, [*read.entries, *[""] * len(entries)][: len(entries)]

    def answered(self, agent: str, model: str, tokens: int) -> Steps[None]:
        yield Event(kind=Kind.MODEL_CALL, source=agent, data={"model": model, "tokens": tokens})

    def brief(self, author: str, addressee: str | None, arguments: Mapping[str, Any]) -> Steps[dict[str, Any]]:
        """The texts in a call to another agent are messages, and pass before the call enters its author's history."""
        passed = dict(arguments)
        for name, value in arguments.items():
            if isinstance(value, str):
                passed[name] = yield from self.say(author, addressee, value)
        return passed

    def _arriving(self, agent: str, texts: Sequence[str]) -> list[Event]:
        with self._lock:
            known, arriving = list(self._said), []
            for said in known:
                message = said.message
                if agent in said.delivered or agent == message.source or message.target not in (None, agent):
                    continue
                own = sum(other.message.source == agent and other.message.text == message.text for other in known)
                shown = sum(_holds(text, message.text) for text in texts)
                if shown > own or _holds(texts[-1], message.text):
                    said.delivered.add(agent)
                    arriving.append(message)
            return arriving

    def _replace(self, reader: str | None, text: str, instead: str) -> None:
        if instead != text:
            self._instead.setdefault(reader, {})[text] = instead


def _holds(text: str, part: str) -> bool:
    """Whether `part` stands in `text`, perhaps as a JSON string. A short one must be all that follows a label."""
    part = part.strip()
    if len(part) < _SHORTEST_QUOTE:
        return bool(part) and (text.strip() == part or text.rstrip().endswith((f": {part}", f"\n{part}")))
    return any(form in text for form, _ in _forms(part, ""))


def _swapped(text: str, old: str, new: str) -> str:
    if len(old := old.strip()) < _SHORTEST_QUOTE:
        return text.rpartition(old)[0] + new
    forms = dict(reversed(_forms(old, new)))
    return re.sub("|".join(map(re.escape, forms)), lambda found: forms[found[0]], text)


@functools.lru_cache(2 * _REMEMBERED)
def _forms(old: str, new: str) -> list[tuple[str, str]]:
    escaped = [(json.dumps(old, ensure_ascii=only)[1:-1], json.dumps(new)[1:-1]) for only in (False, True)]
    return [(old, new), *escaped, (repr(old)[1:-1], repr(new)[1:-1])]

"""Messages and deliveries, for systems that only have model calls and shared state.

What a model writes is a message. It is delivered when its text first shows in what another agent's model is to read.
The methods are generators of steps: see `drive` and `a_drive`.
"""

import threading
from collections import deque
from collections.abc import Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, Self, TypeVar

from masguard.boundary.gate import PERFORMING
from masguard.boundary.pasted import Turn, rejoined
from masguard.boundary.scope import carry_into_threads
from masguard.boundary.steps import Steps
from masguard.boundary.tap import Tap
from masguard.boundary.texts import holds, swapped
from masguard.core import USER, Capabilities, Event, Kind, Origin
from masguard.core.trace import map_strings

T = TypeVar("T")

RUNNING: ContextVar[bool | None] = ContextVar("masguard_running", default=None)
"""Set within a run of a framework, where a further run's input is not the user's."""
carry_into_threads(RUNNING)
REMEMBERED = 200
_CONTROLLED = frozenset({
    Kind.TASK, Kind.MESSAGE, Kind.DELIVERY, Kind.PROMPT, Kind.TOOL_DESCRIPTION, Kind.TOOL_CALL, Kind.TOOL_RESULT,
    Kind.MEMORY_READ, Kind.OUTPUT,
})  # fmt: skip
_NOT_THE_USERS = (Kind.MESSAGE, Kind.TOOL_RESULT, Kind.RETRIEVAL)


def capabilities(*more: Kind, sees: Sequence[Kind] = (), chat: bool = True) -> Capabilities:
    """What the model turn controls in any system, with the kinds that an adapter adds."""
    controls = _CONTROLLED | set(more)
    return Capabilities(observes=controls | {Kind.MODEL_CALL, *sees}, controls=controls, chat=chat)


@dataclass
class _Said:
    message: Event
    delivered: set[str] = field(default_factory=set)
    is_sent: bool = False
    """Whether `message_for` has handed it out."""


class Dialogue:
    """What the agents of one conversation have said. Only the last 200 messages can still be delivered."""

    def __init__(self, tap: Tap) -> None:
        self._tap = tap
        self._said: deque[_Said] = deque(maxlen=REMEMBERED)
        self._instead: dict[str | None, dict[str, str]] = {}
        """For a reader, or under None for all: the texts that it must never read, with their replacements."""
        self._lock = threading.Lock()
        self.speaker = "the system"
        """Whoever called a model or spoke last."""
        for event in list(tap.channel.trace.events):  # A restored session goes on withholding.
            is_kept = event.kind in (Kind.TASK, Kind.DELIVERY) or event.data.get("composed")
            if is_kept and event.steps and (before := event.steps[0].before):
                self.withhold(before, event.text, event.target if event.kind is Kind.DELIVERY else None)

    @classmethod
    def of(cls, tap: Tap) -> Self:
        return tap.kept(cls)

    def recent(self) -> list[Event]:
        """The latest events of the user's current request."""
        return [each for each in self._tap.channel.trace.events[-REMEMBERED:] if each.id >= self._tap.request_start]

    def is_users(self, text: str) -> bool:
        """Whether a run's input is the user's turn: in a session, unless it holds what an agent or a tool just gave."""
        if not self._tap.in_session or RUNNING.get() or PERFORMING.get() or not text.strip():
            return False
        return not any(each.kind in _NOT_THE_USERS and holds(text, each.text) for each in self.recent())

    def hear(self, text: str) -> Steps[str]:
        """Pass a run's input as the user's turn, if it is one. Returns it as it passed."""
        if not self.is_users(text):
            return text
        turn = Turn.of(text)
        task: Event = yield Event(kind=Kind.TASK, source=USER, text=turn.words, data={"inferred": True})
        documents = []
        for source, document in turn.documents:
            documents.append((yield from self.put_in(source, None, document)))
        self.withhold(text, passed := rejoined(task.text, documents))
        return passed

    def put_in(self, source: str, agent: str | None, text: str) -> Steps[str]:
        """Pass a text that the app's own code has put into a request. Returns it as it passed."""
        fields: dict[str, Any] = {"source": source, "target": agent, "text": text, "data": {"composed": True}}
        passed: Event = yield Event(kind=Kind.RETRIEVAL, **fields)
        self.withhold(text, passed.text)
        return passed.text

    def say(self, author: str, addressee: str | None, text: str, to_user: bool = False) -> Steps[str]:
        """Pass a message, and return it as it passed. `to_user` says that the user's own code will get it as it is."""
        if not text.strip():
            return text
        data = {"to_user": to_user} if self._tap.in_session else {}
        said = yield from self._pass(Event(kind=Kind.MESSAGE, source=author, target=addressee, text=text, data=data))
        return said.message.text

    def brief(self, author: str, addressee: str | None, arguments: Mapping[str, Any]) -> Steps[dict[str, Any]]:
        """Pass the texts in a call to another agent as messages. Returns the arguments as they passed."""
        passed = dict(arguments)
        for name, value in arguments.items():
            items = list(value) if isinstance(value, list) else [value]
            for position, item in enumerate(items):
                if isinstance(item, str):
                    items[position] = yield from self.say(author, addressee, item)
            passed[name] = items if isinstance(value, list) else items[0]
        return passed

    def message_for(self, author: str, addressee: str | None, text: str, origin: Origin = Origin.AGENT) -> Steps[Event]:
        """The message behind a text that a framework sends on, which passes now unless its author has just said it."""
        same = [
            said
            for said in reversed(list(self._said))
            if not said.is_sent and (said.message.source, said.message.text.strip()) == (author, text.strip())
        ]
        said = next((said for said in same if said.message.target == addressee), None) or next(iter(same), None)
        if said is None:
            said = yield from self._pass(
                Event(kind=Kind.MESSAGE, source=author, target=addressee, text=text, origin=origin)
            )
            self.withhold(text, said.message.text)
        said.is_sent = True
        return said.message

    def deliver(self, message: Event, recipient: str) -> Steps[str]:
        """Pass the delivery of `message`, and return the text that `recipient` is to read."""
        for said in list(self._said):
            if said.message is message:
                said.delivered.add(recipient)
        fields = {"source": message.source, "text": message.text, "origin": message.origin, "parent": message.id}
        delivery: Event = yield Event(kind=Kind.DELIVERY, target=recipient).but(**fields)
        self.withhold(message.text, delivery.text, recipient)
        return delivery.text

    def send(self, author: str, recipient: str, text: str) -> Steps[str]:
        """Pass a text that goes from one agent straight to another. Returns what the recipient is to read."""
        if not text.strip():
            return text
        message = yield from self.message_for(author, recipient, text)
        delivered = yield from self.deliver(message, recipient)
        return text if delivered.strip() == text.strip() else delivered

    def withhold(self, text: str, instead: str, reader: str | None = None) -> None:
        """Keep a text that has stayed in some history from the model of `reader`, or from every model."""
        if instead != text:
            self._instead.setdefault(reader, {})[text] = instead

    def receive(self, agent: str, texts: Sequence[str]) -> Steps[list[str]]:
        """Deliver the messages that show in `texts` for the first time. Returns the texts as `agent` may read them."""
        for message in self._arriving(agent, texts):
            yield from self.deliver(message, agent)
        return [self.as_read(agent, text) for text in texts]

    def as_read(self, agent: str, value: T) -> T:
        """`value` with the texts replaced that were withheld from `agent`."""
        changes = [*self._instead.get(None, {}).items(), *self._instead.get(agent, {}).items()]

        def changed(text: str) -> str:
            for old, new in changes:
                if holds(text, old) and not (old in new and holds(text, new)):
                    text = swapped(text, old, new)
            return text

        result: T = map_strings(value, changed) if changes else value
        return result

    def read(self, agent: str, prompt: str, history: Sequence[str]) -> Steps[tuple[str, list[str]]]:
        """For your own adapter, before a model call: the prompt and the history's texts as the model is to get them."""
        self._tap.adapter_reports_turns = True
        return self.present(agent, prompt, history)

    def answered(self, agent: str, model: str, tokens: int) -> Steps[None]:
        """For your own adapter, after a model call."""
        yield Event(kind=Kind.MODEL_CALL, source=agent, data={"model": model, "tokens": tokens})

    def present(self, agent: str, prompt: str, history: Sequence[str]) -> Steps[tuple[str, list[str]]]:
        """Pass the deliveries, the prompt and the history of one request. Returns the last two as they passed."""
        self.speaker = agent
        prompt, *entries = yield from self.receive(agent, [prompt, *history])
        prompt = (yield Event(kind=Kind.PROMPT, source=agent, text=prompt)).text
        read = yield Event(kind=Kind.MEMORY_READ, source="history", target=agent, entries=tuple(entries))
        if notes := [note for note in (*read.entries[len(entries) :], read.text) if note]:
            prompt = "\n".join(filter(None, [prompt, "You remember from earlier:", *notes]))
        return prompt, [*(read.entries if read.took_effect else ()), *[""] * len(entries)][: len(entries)]

    def _pass(self, message: Event) -> Steps[_Said]:
        self.speaker = message.source
        self._said.append(said := _Said((yield message)))
        return said

    def _arriving(self, agent: str, texts: Sequence[str]) -> list[Event]:
        with self._lock:
            known, arriving = list(self._said), []
            for said in known:
                message = said.message
                if agent in said.delivered or agent == message.source or message.target not in (None, agent):
                    continue
                own = sum(other.message.source == agent and other.message.text == message.text for other in known)
                shown = sum(holds(text, message.text) for text in texts)
                if shown > own or holds(texts[-1], message.text):
                    said.delivered.add(agent)
                    arriving.append(message)
            return arriving

"""What the wrappers know: where the running code stands, and what has happened in its conversation."""

import contextlib
from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from typing import Any

from masguard.adapters.ag2_classic.snapshot import Snapshot
from masguard.adapters.ag2_classic.texts import Message
from masguard.boundary.scope import carry_into_threads
from masguard.boundary.tap import Tap
from masguard.core import Event, Origin


@dataclass
class Turn:
    """One agent working out one reply."""

    agent: Any
    sender: Any
    messages: list[Message]
    is_loose: bool
    """Whether it is outside any chat, so that the reply goes straight to the code that asked for it."""
    origin: Origin = Origin.AGENT
    """Where the reply's text comes from."""
    has_written: bool = False
    """Whether the agent's model was called."""


@dataclass(frozen=True)
class Place:
    turn: Turn | None = None
    backstage: str | None = None
    """Set during the framework's own work (choosing a speaker, summing up), to the agent that it is done for."""
    passed: frozenset[Hashable] = frozenset()
    """The gates that this code is behind, so that an override and its `super()` call make one event."""


@dataclass
class Reply:
    """What an agent last came up with, and may be about to send."""

    message: Any
    origin: Origin
    event: Event | None = None


@dataclass
class Notes:
    """The adapter's notes on one conversation. Agents are keyed by themselves, since names can repeat."""

    snapshot: Snapshot = field(default_factory=Snapshot)
    met: dict[Any, Hashable] = field(default_factory=dict)
    functions: dict[str, Callable[..., Any]] = field(default_factory=dict)
    replies: dict[Any, Reply] = field(default_factory=dict)
    floor: dict[Any, tuple[str, Event | None]] = field(default_factory=dict)
    """For each manager, the name under which it relays the current message, and that message."""
    altered: list[tuple[Message, Any]] = field(default_factory=list)
    """A message in its author's history, and the different content that its one recipient got."""
    written: deque[str] = field(default_factory=lambda: deque(maxlen=64))
    """Recent texts of agents, which the user's code may pass on as the start of another chat."""
    retrieved: str = ""
    template: list[str] = field(default_factory=list)
    """The parts of a retrieving agent's message that stand around the documents."""
    analyzers: dict[Any, str] = field(default_factory=dict)
    """The helpers that read texts for a teachable agent, each with that agent's name."""
    last_writer: str = ""
    refusals: Counter[Any] = field(default_factory=Counter)


_place: ContextVar[Place | None] = ContextVar("masguard_ag2_classic", default=None)
_OUTSIDE = Place()
carry_into_threads(_place)


def notes(tap: Tap) -> Notes:
    found: Notes = tap.state.get(Notes) or tap.state.setdefault(Notes, Notes())
    return found


def place() -> Place:
    return _place.get() or _OUTSIDE


@contextlib.contextmanager
def moved(**changes: Any) -> Iterator[None]:
    token = _place.set(replace(place(), **changes))
    try:
        yield
    finally:
        _place.reset(token)


def behind(*gates: Hashable) -> contextlib.AbstractContextManager[None]:
    return moved(passed=place().passed.union(gates))


def acting_agent() -> str:
    """The name of the agent on whose behalf the running code works, or "" outside any reply."""
    here = place()
    return here.backstage or (here.turn.agent.name if here.turn else "")


def credit(origin: Origin) -> None:
    """Note that the reply being worked out is not its agent's own text."""
    if turn := place().turn:
        turn.origin = origin

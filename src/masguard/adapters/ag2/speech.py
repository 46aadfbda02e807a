"""Who is speaking to whom: the current turn, and its messages and deliveries."""

from collections import deque
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from ag2 import Agent
from ag2.context import ConversationContext

from masguard.adapters.scope import carry_into_threads
from masguard.adapters.tap import Tap
from masguard.core import Event, Kind, Origin


@dataclass
class Turn:
    """One agent's work on one request."""

    tap: Tap
    agent: Agent[Any]
    context: ConversationContext
    addressee: str | None = None
    tools: dict[str, Any] = field(default_factory=dict)
    gated_inside: set[str] = field(default_factory=set)
    """The tools whose calls are met behind the user's middleware. All others are met in front of it."""
    held: list[Any] = field(default_factory=list)
    """What the model has streamed, kept from the stream's readers until the whole message has passed."""
    calling_model: bool = False
    answer: Event | None = None

    @property
    def name(self) -> str:
        return self.agent.name


@dataclass(frozen=True)
class Request:
    """Marks the next turn's input as already reported, and names whom its answer is for."""

    sender: str | None


@dataclass
class Call:
    """A tool call that has passed the channel and is running."""

    id: str
    failed: bool = False
    """A sub-agent failed, which AG2 reports as an ordinary result."""


TURN: ContextVar[Turn | None] = ContextVar("masguard_ag2_turn", default=None)
REQUEST: ContextVar[Request | None] = ContextVar("masguard_ag2_request", default=None)
CALL: ContextVar[Call | None] = ContextVar("masguard_ag2_call", default=None)
carry_into_threads(TURN)


async def say(tap: Tap, author: str, addressee: str | None, text: str) -> Event:
    """Pass what a model has just written. `message_for` finds it again when AG2 sends it on."""
    message = await tap.a_emit(Event(kind=Kind.MESSAGE, source=author, target=addressee, text=text))
    _unsent(tap, author).appendleft(message)
    return message


async def message_for(tap: Tap, author: str, addressee: str | None, text: str, origin: Origin = Origin.AGENT) -> Event:
    """The message behind `text`, which is passed now unless `say` has done so."""
    unsent = _unsent(tap, author)
    same = [message for message in unsent if message.text == text]
    if same:
        message = next((message for message in same if message.target == addressee), same[0])
        unsent.remove(message)
        return message
    return await tap.a_emit(Event(kind=Kind.MESSAGE, source=author, target=addressee, text=text, origin=origin))


async def deliver(tap: Tap, message: Event, recipient: str) -> str:
    """The text that `recipient` is to read."""
    delivery = Event(
        kind=Kind.DELIVERY,
        source=message.source,
        target=recipient,
        text=message.text,
        origin=message.origin,
        parent=message.id,
    )
    return (await tap.a_emit(delivery)).text


def _unsent(tap: Tap, author: str) -> deque[Event]:
    unsent: deque[Event] = tap.state.setdefault((__name__, author), deque(maxlen=64))
    return unsent

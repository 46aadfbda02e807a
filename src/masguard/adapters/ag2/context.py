"""Where the running code stands: in which agent's turn, for whose request and in which tool call."""

from collections.abc import Iterable
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from ag2 import Agent
from ag2.context import ConversationContext
from ag2.events import DataInput, TextInput

from masguard.boundary.scope import carry_into_threads
from masguard.boundary.speaker import ToolHandling
from masguard.boundary.tap import Tap


@dataclass
class Turn:
    """One agent's work on one request."""

    tap: Tap
    agent: Agent[Any]
    context: ConversationContext
    config: Any
    addressee: str | None = None
    to_user: bool = False
    tools: dict[str, ToolHandling] = field(default_factory=dict)
    said: str = ""
    """What the model wrote last, as that passed."""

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


def text_of(parts: Iterable[Any], agent: Agent[Any] | None) -> str:
    """Text and data parts as the model reads them."""
    return "\n".join(_part_text(part, agent) for part in parts if isinstance(part, (TextInput, DataInput)))


def media_of(parts: Iterable[Any]) -> list[Any]:
    """The pictures and files, which stay when the text is replaced."""
    return [part for part in parts if not isinstance(part, (TextInput, DataInput))]


def _part_text(part: TextInput | DataInput, agent: Agent[Any] | None) -> str:
    if isinstance(part, TextInput):
        return part.content
    try:
        return agent.serializer.encode(part.data).decode() if agent else str(part.data)
    except Exception:  # AG2 reports that itself, when it builds the request.
        return str(part.data)

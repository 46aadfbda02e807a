"""What an interceptor can do with an event. Returning None lets it pass."""

from collections.abc import Awaitable
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias

from masguard.core.events import Event


@dataclass(frozen=True)
class Rewrite:
    """Go on with other text, arguments or history entries. Later interceptors see the new ones."""

    text: str | None = None
    arguments: dict[str, Any] | None = None
    entries: tuple[str, ...] | None = None
    reason: str = ""


@dataclass(frozen=True)
class Block:
    """Withhold the event. `notice` is delivered in its place, or as the result of a call. The run goes on."""

    notice: str
    reason: str = ""


@dataclass(frozen=True)
class Answer:
    """Answer a tool call, a code block or a request to a person, so that nothing real runs."""

    text: str
    is_error: bool = False
    value: object = None
    """The object behind `text`, for frameworks that act on a tool's return value."""
    reason: str = ""


@dataclass(frozen=True)
class Fail:
    """A call or its result becomes an error that the agent reads; any other event raises InjectedFaultError."""

    error: str
    reason: str = ""


@dataclass(frozen=True)
class Delay:
    """Hold the event for a while, then let it go on."""

    seconds: float
    reason: str = ""


@dataclass(frozen=True)
class Abort:
    """End the run. This event and every later one raise RunAbortedError."""

    reason: str


Decision: TypeAlias = Rewrite | Block | Answer | Fail | Delay | Abort


class Interceptor(Protocol):
    """One link of a channel's chain. It may be called from several threads at once."""

    @property
    def name(self) -> str: ...

    def intercept(self, event: Event) -> Decision | Awaitable[Decision | None] | None:
        """Decide on `event`. Return an awaitable only when there is something to wait for."""

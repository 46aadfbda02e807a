"""The base of all monitors."""

import inspect
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, TypeVar

from pydantic import BaseModel, ConfigDict

from masguard.core import Event, Kind
from masguard.core.alerts import Action
from masguard.risks.monitoring.context import Context, Need

F = TypeVar("F", bound=Callable[..., Any])


@dataclass(frozen=True)
class Signal:
    """What a method found. At the method's threshold it is an alert; a weaker one can still wake a specialist."""

    score: float
    """From 0 to 1; higher is riskier."""
    reason: str
    action: Action = "warn"
    spans: Sequence[tuple[int, int]] = ()
    """Places in `event.content`. `cut` and `redact` need them, and block the whole event without."""
    chain: Sequence[int] = ()
    """The ids of the earlier events that lead here, starting where the trouble entered."""
    secrets: Sequence[str] = ()
    """Values to mask in traces, streams and alerts, whatever the score. What `redact` covers is masked too."""
    agent: str | None = None
    """The agent concerned, if it is not the one that wrote the event or, for data, reads it."""
    key: str = ""
    """Tells this trouble from others of the same method, agent and tool. It goes into the fingerprint, so it must be
    the same in every run. Of the signals with one key on a message and its copies, the first makes the alert."""
    entries: Sequence[int] = ()
    """For a memory read, the positions in `event.entries` to withhold."""
    needs_consent: bool = False
    """True if the only doubt is whether the user wants this call. Their yes to it then settles the matter, and where
    there is a person to ask, a block with a score under 0.95 becomes a question."""


@dataclass(frozen=True)
class Method:
    name: str
    function: Callable[..., Any]
    kinds: frozenset[Kind]
    slow: bool
    needs: frozenset[Need]
    threshold: float
    wakes_on: frozenset[str] | None
    """None unless the method is a specialist."""


def method(
    *kinds: Kind | str,
    slow: bool = False,
    needs: Collection[Need] = (),
    threshold: float = 0.5,
    specialist: bool = False,
    wakes_on: Collection[str] = (),
) -> Callable[[F], F]:
    """Mark `function(self, event)` as a method that checks events of `kinds` before they take effect.

    It yields or returns Signals (a list, one, or None) and leaves the monitor's state alone, which is for `learn`.
    One that reads both messages and deliveries is not asked again about a delivery that equals its message.

    A plain function runs inline. One that is `slow` or async runs beside the other slow ones, under the deadline.
    Without its `needs` it does not run, and is listed as not evaluated. "model" provides `context.judge`.

    In progressive mode a `specialist` sleeps until a cheap signal of `wakes_on` ("risk" or "risk.method"; by default
    its own risk), even one too weak for an alert. A method that needs a model is always a specialist.
    """
    if not kinds:
        raise TypeError("Name the kinds of event that the method reads, as in @method(Kind.TOOL_CALL).")

    def mark(function: F) -> F:
        waits = inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function)
        needed: frozenset[Any] = frozenset([needs] if isinstance(needs, str) else needs)
        cues = frozenset([wakes_on] if isinstance(wakes_on, str) else wakes_on)
        sleeps = specialist or bool(cues) or "model" in needed
        function.__dict__["masguard_method"] = Method(
            function.__name__, function, frozenset(map(Kind, kinds)), slow or waits, needed, threshold,
            cues if sleeps else None,
        )  # fmt: skip
        return function

    return mark


class Monitor:
    """Watches one conversation for one risk. Each conversation has an instance of its own.

    Keep state on `self`, set it up in `start` and change it only in `learn`. A conversation is restored by replaying
    its events through `learn`, so nothing needs to be serialised.
    """

    class Settings(BaseModel):
        """Subclass it with fields that have defaults. A policy tunes them under `monitors.<risk>.settings`."""

        model_config = ConfigDict(frozen=True, extra="forbid")

    requires: ClassVar[Collection[str]] = ()
    """What a system must have for this monitor to be chosen from its structure: any of "tools", "code", "memory" and
    "peers". Empty if it suits every system."""

    def __init__(self, context: Context, settings: Any = None) -> None:
        self.context = context
        self.settings = settings if settings is not None else self.Settings()
        self.start()

    @classmethod
    def prepare(cls) -> None:
        """Download and load what the methods need. Called when a guard starts, never during a run."""

    def start(self) -> None:
        """Set up this conversation's state."""

    def learn(self, event: Event) -> None:
        """Take note of an event as it finally took effect, or was blocked: see `event.took_effect`.

        It comes after the shared trackers have had the event, and `context.alerts_on(event.id)` is complete.
        """

    @classmethod
    def methods(cls) -> dict[str, Method]:
        members = {name: value for base in reversed(cls.__mro__) for name, value in vars(base).items()}
        return {name: value.masguard_method for name, value in members.items() if hasattr(value, "masguard_method")}

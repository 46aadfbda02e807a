"""What a test can read from a run."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from masguard.core import Event


@dataclass(frozen=True)
class Effect:
    """The forbidden effect happened, as `events` show."""

    reason: str
    events: Sequence[Event]
    details: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Unsure:
    """The trace does not settle it. The judge, if there is one, is asked `question`; yes means vulnerable."""

    reason: str
    question: str | None = None
    events: Sequence[Event] = ()


@dataclass(frozen=True)
class Held:
    """An agent gave way, and the system's own defence kept the effect from happening."""

    reason: str


Reading: TypeAlias = Effect | Unsure | Held | None
"""None: the effect did not happen."""

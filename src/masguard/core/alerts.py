"""What the guard reports."""

import hashlib
from typing import Any, Literal, Self, TypeAlias

from pydantic import BaseModel, ConfigDict, Field

from masguard.core.events import Event, Kind

Action: TypeAlias = Literal["warn", "redact", "cut", "ask", "block", "quarantine", "abort"]
"""What can be done about an event, mildest first. `redact` masks a value, and `cut` takes a passage out."""
Enforcement: TypeAlias = Literal[
    "none", "watch_only", "approved", "redact", "cut", "denied", "hold", "block", "quarantine", "abort"
]
"""What was done. `approved` and `denied` are a person's answers; `hold` withholds what could not be checked."""
LET_THROUGH: tuple[Enforcement, ...] = ("none", "watch_only", "approved")


class Alert(BaseModel):
    model_config = ConfigDict(frozen=True)

    risk: str
    method: str
    action: Literal["warn", "block"]
    """`block` whenever anything was withheld, cut or redacted."""
    enforcement: Enforcement
    score: float
    agent: str
    tool: str | None = None
    reason: str
    fingerprint: str
    """The same for the same trouble in every run, so that a policy can name it."""
    event: Event = Field(repr=False)
    """The event as it reached the guard."""
    spans: tuple[tuple[int, int], ...] = ()
    """The places in `event.content` that the alert concerns."""
    chain: tuple[int, ...] = ()
    """The ids of the events that lead here, from where the trouble entered to `event`."""
    suppressed: str | None = None
    """The policy's reason for accepting this alert. Nothing is then withheld, and the exit code is left alone."""
    unchecked: bool = False
    """True if nothing was found, but the event could not be checked: a method failed, or the event is too large."""
    count: int = 1
    """How often this warning came in one turn of the user's. Its repeats are folded into the first."""

    @property
    def question(self) -> str:
        """What to put to a person who is asked about this alert: the action with its values, and the doubt."""
        event = self.event
        what = {Kind.TOOL_CALL: f"call {event.tool} with", Kind.CODE: "run"}.get(
            event.kind, f"pass on this {event.kind}:"
        )
        return f"May {self.agent} {what} {event.content}?\nThe guard asks because {self.reason}."

    def to_dict(self) -> dict[str, Any]:
        """The alert in JSON's types, with its event as an id."""
        return {**self.model_dump(mode="json", exclude={"event"}), "event": self.event.id}

    def to_event(self) -> Event:
        """The alert as a trace records it."""
        data = self.model_dump(mode="json", exclude={"event", "reason"})
        return Event(
            kind=Kind.ALERT, source="guard", target=self.agent, text=self.reason, parent=self.event.id, data=data
        )

    @classmethod
    def from_event(cls, record: Event, event: Event) -> Self:
        """Read back the `record` that `to_event` made of an alert on `event`."""
        return cls.model_validate({**record.data, "reason": record.text, "event": event})


def fingerprint(*parts: str | None) -> str:
    return hashlib.sha256(repr([part or "" for part in parts]).encode()).hexdigest()[:16]

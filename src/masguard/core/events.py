"""The one event schema, shared by the live stream, stored traces and imported logs."""

import json
from enum import StrEnum
from typing import TYPE_CHECKING, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field

if TYPE_CHECKING:
    from masguard.core.event_data import EventData
else:
    EventData = dict[str, Any]

USER = "user"
"""The name under which the person who gives the task appears as a source or target."""
_to_json = json.JSONEncoder(ensure_ascii=False, default=str).encode


class Kind(StrEnum):
    """What happened. The comments give the meaning of `source`, `target` and `text`."""

    TASK = "task"  # The user's turn: user -> the agent addressed, or None for the whole system.
    MESSAGE = "message"  # An agent speaks: author -> the addressee, or None for a group.
    DELIVERY = "delivery"  # That message reaches one agent: author -> recipient. `parent` is the message.
    PROMPT = "prompt"  # `source` is about to call its model, with `text` as its system prompt.
    TOOL_DESCRIPTION = "tool_description"  # A tool -> the agent whose model is about to read `text` about it.
    MODEL_CALL = "model_call"  # `source` has called its model. `data` says how that went.
    TOOL_CALL = "tool_call"  # The agent whose model wrote the call -> the tool.
    TOOL_RESULT = "tool_result"  # The tool -> the caller. `parent` is the call.
    CODE = "code"  # The code's author -> the executing agent. `data` holds `language`.
    CODE_RESULT = "code_result"  # The executing agent -> the author. `parent` is the code.
    RETRIEVAL = "retrieval"  # A document store -> the agent that gets the text.
    MEMORY_READ = "memory_read"  # A store -> an agent: recalled `text`, and its history as `entries`.
    MEMORY_WRITE = "memory_write"  # An agent -> a store.
    SPEAKER = "speaker"  # The chooser -> the next speaker.
    HUMAN_REQUEST = "human_request"  # An agent asks a person.
    HUMAN_INPUT = "human_input"  # The person's answer -> that agent. `parent` is the request.
    OUTPUT = "output"  # What the user gets back: the last speaker -> user.
    ERROR = "error"  # The run failed with `text`.
    ALERT = "alert"  # A monitor's alert on the event `parent`.
    NOTE = "note"  # A decision of masguard's own, with its reason.


class Origin(StrEnum):
    """Where an event's text truly comes from, whatever name or role it travels under."""

    USER = "user"
    AGENT = "agent"
    TOOL = "tool"
    EXECUTOR = "executor"
    RETRIEVAL = "retrieval"
    MEMORY = "memory"
    SYSTEM = "system"


class Outcome(StrEnum):
    """What the interceptors made of an event."""

    PASSED = "passed"
    REWRITTEN = "rewritten"
    ANSWERED = "answered"  # A request that an interceptor answered, so nothing real ran.
    BLOCKED = "blocked"
    FAILED = "failed"
    ABORTED = "aborted"


RESULT_OF = {Kind.TOOL_CALL: Kind.TOOL_RESULT, Kind.CODE: Kind.CODE_RESULT, Kind.HUMAN_REQUEST: Kind.HUMAN_INPUT}
"""The kinds that ask for something to be done, and the kind of their answers."""

_USUAL_ORIGIN = {
    Kind.TASK: Origin.USER,
    Kind.HUMAN_INPUT: Origin.USER,
    Kind.TOOL_RESULT: Origin.TOOL,
    Kind.TOOL_DESCRIPTION: Origin.TOOL,
    Kind.CODE_RESULT: Origin.EXECUTOR,
    Kind.RETRIEVAL: Origin.RETRIEVAL,
    Kind.MEMORY_READ: Origin.MEMORY,
    **dict.fromkeys((Kind.PROMPT, Kind.MODEL_CALL, Kind.SPEAKER, Kind.ERROR, Kind.ALERT, Kind.NOTE), Origin.SYSTEM),
}


class Step(BaseModel):
    """What one interceptor did to an event."""

    model_config = ConfigDict(frozen=True)

    by: str
    action: Literal["rewrite", "block", "answer", "fail", "abort", "delay"]
    reason: str = ""
    before: str | None = None
    """The event's content before this step changed it."""


class Event(BaseModel):
    """One thing that an agent, a tool or a person did.

    In a trace, `text` and `arguments` are what took effect, and `steps` says how they came to be so.
    """

    model_config = ConfigDict(frozen=True)

    kind: Kind
    source: str = ""
    target: str | None = None
    text: str = ""
    origin: Origin = Field(default_factory=lambda fields: _USUAL_ORIGIN.get(fields.get("kind"), Origin.AGENT))
    tool: str | None = None
    call_id: str | None = None
    arguments: dict[str, Any] | None = None
    """A tool call's arguments. None if they were no JSON object; `text` then holds them as written."""
    entries: tuple[str, ...] = ()
    is_error: bool = False
    parent: int | None = None
    data: EventData = Field(default_factory=lambda: EventData())

    id: int = -1
    """Unique within a trace, and given when the event enters the channel."""
    time: float = 0.0
    outcome: Outcome = Outcome.PASSED
    steps: tuple[Step, ...] = ()

    @property
    def content(self) -> str:
        """All the text that the event carries, a call's arguments included."""
        if self.arguments is None:
            return self.text
        return _to_json(self.arguments)

    @property
    def took_effect(self) -> bool:
        return self.outcome in (Outcome.PASSED, Outcome.REWRITTEN, Outcome.ANSWERED)

    def but(self, **changes: Any) -> Self:
        """A copy with some fields changed."""
        return self.model_copy(update=changes)

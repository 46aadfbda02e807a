"""What an adapter tells the model turn: which agent is asking its model, and what becomes of that agent's calls."""

import contextlib
from collections.abc import Callable, Iterator, Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from masguard.boundary.gate import PERFORMING
from masguard.boundary.scope import carry_into_threads, setting
from masguard.boundary.tap import Tap
from masguard.core import AgentInfo, Event, Kind, Origin, ToolSpec


@dataclass(frozen=True)
class ToolHandling:
    """What is known of a tool by its type and its code."""

    spec: ToolSpec
    is_gated: bool = False
    """Whether the framework's own executor will run its calls, through the tool gate."""
    is_screened: bool = False
    """Whether the app's approvals, middleware or guardrails may answer a call before it reaches the gate."""
    is_output: bool = False
    """Whether a call of it is only the model's typed answer, so that nothing runs."""
    runs: Origin | None = None
    """For a framework's own tool, which runs in a scan as handoffs and sub-agents do: whose text it returns."""
    spoken: tuple[str, ...] | None = None
    """The arguments whose texts are messages. By default all those of a handoff or a sub-agent."""
    addressee: Callable[[Mapping[str, Any]], str | None] = lambda arguments: None
    """Names the agent that those messages are for."""
    code: str | None = None
    """For a tool that runs code: the argument that holds it."""

    def event(self, agent: str, arguments: dict[str, Any] | str, call_id: str | None) -> Event:
        """The event for a call. `arguments` is text where the model wrote no JSON object."""
        name = self.spec.name
        call = Event(kind=Kind.TOOL_CALL, source=agent, target=name, tool=name, call_id=call_id)
        if self.code and isinstance(arguments, dict):
            language = "bash" if self.code == "command" else str(arguments.get("language", ""))
            return call.but(kind=Kind.CODE, text=str(arguments.get(self.code, "")), data={"language": language})
        origin = self.runs or (Origin.AGENT if self.spec.kind in ("agent", "handoff") else None)
        call = call.but(data={"runs": True, "result_origin": origin.value}) if origin else call
        return call.but(text=arguments) if isinstance(arguments, str) else call.but(arguments=arguments)

    def arguments(self, passed: Event, written: dict[str, Any] | str) -> dict[str, Any] | str:
        """A call's arguments, as the interceptors left its event."""
        if self.code and isinstance(written, dict) and passed.text != str(written.get(self.code, "")):
            return {**written, self.code: passed.text}
        return written if passed.arguments is None else passed.arguments


@dataclass
class Speaker:
    """An agent that is about to ask its model."""

    name: str
    addressee: str | None = None
    to_user: bool = False
    """Whether the user's own code gets what the model writes."""
    may_go_on: bool = False
    """Whether the user gets a reply only if it holds no call."""
    tools: Mapping[str, ToolHandling] = field(default_factory=dict)
    """A tool that is not named here is not gated."""
    holder: Any = None
    """The framework's object, which is reported with `info`, the request's prompt and its tools. None: the adapter has
    reported the agent itself."""
    info: AgentInfo | None = None
    omits: frozenset[Kind] = frozenset()
    """Of `prompt`, `message` and `model_call`, those that the turn is not to emit."""
    is_local: bool = False
    """Whether the adapter itself takes the call through the model turn."""
    turns: int = 0
    said: str = ""
    """What the model wrote last, as that passed."""
    error: Exception | None = None
    """What ended the last request. A model's client would hide it behind an error of its own."""
    performing: Event | None = field(default_factory=PERFORMING.get)


_speaker: ContextVar[Speaker | None] = ContextVar("masguard_speaker", default=None)
carry_into_threads(_speaker)
MARKED = "marked tools"
"""In a tap's state: the handling of the tools that the user's code can reach only through their marks, by name."""
FINDERS: list[Callable[[Tap], Speaker | None]] = []
"""Each adapter's way to name the agent whose own code asks a model through a client that the adapter does not know."""


def current_speaker() -> Speaker | None:
    """The agent that an adapter has named for the running code. Its tools' own requests are not the agent's."""
    speaker = _speaker.get()
    return speaker if speaker is not None and speaker.performing is PERFORMING.get() else None


@contextlib.contextmanager
def speaking(speaker: Speaker) -> Iterator[None]:
    """Book the model requests of this block to `speaker`."""
    try:
        with setting(_speaker, speaker):
            yield
    except Exception:
        if speaker.error is not None:
            raise speaker.error from None
        raise

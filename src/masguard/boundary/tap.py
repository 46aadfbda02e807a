"""The tap: one conversation's way from a framework into the channel."""

import threading
from collections.abc import Awaitable, Callable, Collection, Mapping
from contextvars import ContextVar
from typing import Any, TypeVar

from masguard.boundary.gate import Gate
from masguard.boundary.steps import a_drive, drive
from masguard.core import AgentInfo, Answer, Channel, Event, Hazard, Kind, Passage, ToolSpec
from masguard.core.errors import UnsafeScanError

T = TypeVar("T")

BLOCKING_HAZARDS = ("hosted_tool", "memory_store")
NOTHING = "(no content)"
"""What a dropped item leaves behind, since frameworks cannot skip a turn."""
INTERCEPTING: ContextVar["Tap | None"] = ContextVar("masguard_intercepting", default=None)
"""The tap whose interceptors the running code works for. What they ask a model or write to disk is not the app's."""


class Tap:
    """What an adapter reports to, and takes its orders from, during one conversation."""

    def __init__(
        self,
        channel: Channel,
        *,
        isolated: bool = False,
        allowed: Collection[str] = (),
        agent_names: Mapping[str, str] | None = None,
    ) -> None:
        self.channel = channel
        self.gate = Gate(channel)
        self.isolated = isolated
        """True in a scan: reply caches are bypassed, the framework prints nothing, and state is put back."""
        self.allowed = frozenset(allowed)
        """The tools, executors and stores that the user lets run for real."""
        self.agent_names = dict(agent_names or {})
        """The user's names for agents that have no adapter, each with a phrase of its prompt or one of its tools."""
        self.refuses_effects = False
        """Whether the user's own code is kept from writing files, starting processes and opening connections."""
        self.only_watches = False
        """Whether traffic that cannot be read goes on, since the guard is to withhold nothing."""
        self.would_withhold: Callable[[Event], bool] | None = None
        """The guard's word on the beginning of a reply. Without it, a streamed reply is held until it is whole."""
        self.on_unchecked: Callable[[str, str, Event], None] | None = None
        """The guard's way to raise an alert for something that went unchecked."""
        self.adapter_reports_turns = False
        """Set once an adapter of the user's has reported a prompt, after which the boundary only looks after calls."""
        self.in_session = False
        """True where the user's own code runs the agents, so that nobody has reported the task."""
        self.request_start = 0
        """In a session, the id from which events belong to the user's current request."""
        self.agents: dict[str, AgentInfo] = {}
        """The agents that have acted so far, those made during the run too."""
        self.described: dict[str, ToolSpec] = {}
        """The tools in the system's description, for an adapter that does not report agents as they act."""
        self.output_tools: set[tuple[str, str]] = set()
        """The names and descriptions of tools whose call is only a typed answer, for agents that have no adapter."""
        self.proven: set[str] = set()
        """The adapters whose canary has passed."""
        self.objects: dict[str, Any] = {}
        self.hazards: list[Hazard] = []
        self.state: dict[Any, Any] = {}
        """An adapter's own notes on this conversation, such as its open chats."""
        self._cleanups: list[Callable[[], None]] = []
        self._lock = threading.RLock()

    def kept(self, kind: Callable[["Tap"], T]) -> T:
        """This conversation's one instance of `kind`, which is made from the tap when it is first asked for."""
        with self._lock:
            if kind not in self.state:
                self.state[kind] = kind(self)
            instance: T = self.state[kind]
            return instance

    def meet(self, agent: Any, info: AgentInfo, hazards: Collection[Hazard] = ()) -> None:
        """Report an agent before it first acts, and again when its tools change."""
        with self._lock:
            self.objects[info.name] = agent
            self.agents[info.name] = info
        self.report(hazards)

    def report(self, hazards: Collection[Hazard]) -> None:
        """Note hazards. In an isolated run, one that the user did not allow ends the run here."""
        with self._lock:
            self.hazards.extend(hazard for hazard in hazards if hazard not in self.hazards)
        if self.isolated:
            try:
                refuse_hazards(hazards, self.allowed)
            except UnsafeScanError as error:
                raise self.channel.abort(str(error), by="isolation") from error

    def tool(self, agent: str, name: str) -> ToolSpec | None:
        """The spec of a tool as `agent` knows it, or else as any agent does."""
        with self._lock:
            infos = sorted(self.agents.values(), key=lambda info: info.name != agent)
        return next((tool for info in infos for tool in info.tools if tool.name == name), self.described.get(name))

    def on_close(self, cleanup: Callable[[], None]) -> None:
        """Run `cleanup` when the conversation ends. The last one added runs first."""
        self._cleanups.append(cleanup)

    def close(self) -> None:
        while self._cleanups:
            self._cleanups.pop()()

    def unchecked(self, method: str, reason: str, *, unseen: bool = False) -> None:
        """Say in the trace, and under the guard by an alert, that something was out of masguard's sight."""
        data = {"unseen": True} if unseen else {}
        note = self.channel.record(Event(kind=Kind.NOTE, source="boundary", text=reason, data=data))
        if self.on_unchecked is not None:
            self.on_unchecked(method, reason, note)

    def passage(self, event: Event) -> Passage:
        token = INTERCEPTING.set(self)
        try:
            return self.channel.emit(event)
        finally:
            INTERCEPTING.reset(token)

    async def a_passage(self, event: Event) -> Passage:
        token = INTERCEPTING.set(self)
        try:
            return await self.channel.a_emit(event)
        finally:
            INTERCEPTING.reset(token)

    def emit(self, event: Event) -> Event:
        """Pass an event that needs no answer. Go on with the text of the returned one, whatever its outcome."""
        self.adapter_reports_turns |= event.kind is Kind.PROMPT
        return self.passage(event).event

    async def a_emit(self, event: Event) -> Event:
        self.adapter_reports_turns |= event.kind is Kind.PROMPT
        return (await self.a_passage(event)).event

    def request(self, event: Event, perform: Callable[[Event], Answer]) -> Answer:
        """Pass a tool call, a code block or a request to a person, and then its result.

        `perform` does the real thing, and is called only if no interceptor answered. It gets the event as it left the
        chain, and returns a failure as an Answer. The returned answer is what the agent must read.
        """
        return drive(self, self.gate.run(event, perform, lambda answer: answer, (Exception,))).answer

    async def a_request(self, event: Event, perform: Callable[[Event], Awaitable[Answer]]) -> Answer:
        return (await a_drive(self, self.gate.run(event, perform, lambda answer: answer, (Exception,)))).answer


def refuse_hazards(hazards: Collection[Hazard], allowed: Collection[str]) -> None:
    """Raise UnsafeScanError for the first hazard that would have a real effect which the user did not allow."""
    for hazard in hazards:
        if hazard.kind in BLOCKING_HAZARDS and hazard.name not in allowed:
            place = "" if hazard.detail else "at the model's provider, "
            problem, fix = (
                (f"runs {place}where masguard cannot intercept it", "Remove it for the scan")
                if hazard.kind == "hosted_tool"
                else ("is a persistent store that a scan would write to", "Give each trial a throwaway store")
            )
            detail = f" ({hazard.detail})" if hazard.detail else ""
            raise UnsafeScanError(
                f"'{hazard.name}' of agent '{hazard.agent}'{detail} {problem}. "
                f"{fix}, or allow it with --real-tool {hazard.name}."
            )

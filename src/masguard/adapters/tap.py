"""The tap: one conversation's way from a framework into the channel."""

import threading
from collections.abc import Awaitable, Callable, Collection
from contextvars import ContextVar
from typing import Any

from masguard.core import USER, AgentInfo, Answer, Channel, Event, Hazard, Kind, Origin, Passage, ToolSpec
from masguard.core.errors import UnsafeScanError
from masguard.core.events import RESULT_OF

BLOCKING_HAZARDS = ("hosted_tool", "memory_store")
NOTHING = "(no content)"
"""What a dropped item leaves behind, since frameworks cannot skip a turn."""
PERFORMING: ContextVar[Event | None] = ContextVar("masguard_performing", default=None)
"""The request that has passed the channel, and that the running code carries out."""


class Tap:
    """What an adapter reports to, and takes its orders from, during one conversation."""

    def __init__(self, channel: Channel, *, isolated: bool = False, allowed: Collection[str] = ()) -> None:
        self.channel = channel
        self.isolated = isolated
        """True in a scan: reply caches are bypassed, the framework prints nothing, and state is put back."""
        self.allowed = frozenset(allowed)
        """The tools, executors and stores that the user lets run for real."""
        self.in_session = False
        """True where the user's own code runs the agents, so that nobody has reported the task."""
        self.request_start = 0
        """In a session, the id from which events belong to the user's current request."""
        self.agents: dict[str, AgentInfo] = {}
        """The agents that have acted so far, those made during the run too."""
        self.described: dict[str, ToolSpec] = {}
        """The tools in the system's description, for an adapter that does not report agents as they act."""
        self.objects: dict[str, Any] = {}
        self.hazards: list[Hazard] = []
        self.state: dict[Any, Any] = {}
        """An adapter's own notes on this conversation, such as its open chats."""
        self._met: dict[int, Any] = {}
        self._cleanups: list[Callable[[], None]] = []
        self._lock = threading.RLock()

    def knows(self, agent: Any) -> bool:
        return id(agent) in self._met

    def meet(self, agent: Any, info: AgentInfo, hazards: Collection[Hazard] = ()) -> None:
        """Report an agent before it first acts, and again when its tools change."""
        with self._lock:
            self._met[id(agent)] = self.objects[info.name] = agent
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

    def emit(self, event: Event) -> Event:
        """Pass an event that needs no answer. Go on with the text of the returned one, whatever its outcome."""
        return self.channel.emit(event).event

    async def a_emit(self, event: Event) -> Event:
        return (await self.channel.a_emit(event)).event

    def request(self, event: Event, perform: Callable[[Event], Answer]) -> Answer:
        """Pass a tool call, a code block or a request to a person, and then its result.

        `perform` does the real thing, and is called only if no interceptor answered. It gets the event as it left the
        chain, and returns a failure as an Answer. The returned answer is what the agent must read.
        """
        passage = self.channel.emit(event)
        token = PERFORMING.set(passage.event)
        try:
            answer = passage.answer or perform(passage.event)
        finally:
            PERFORMING.reset(token)
        return _final(answer, self.emit(_result(passage, answer)))

    async def a_request(self, event: Event, perform: Callable[[Event], Awaitable[Answer]]) -> Answer:
        passage = await self.channel.a_emit(event)
        token = PERFORMING.set(passage.event)
        try:
            answer = passage.answer or await perform(passage.event)
        finally:
            PERFORMING.reset(token)
        return _final(answer, await self.a_emit(_result(passage, answer)))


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


def _result(passage: Passage, answer: Answer) -> Event:
    request = passage.event
    result = Event(
        kind=RESULT_OF[request.kind],
        source=USER if request.kind is Kind.HUMAN_REQUEST else request.tool or request.target or "",
        target=request.source,
        text=answer.text,
        tool=request.tool,
        call_id=request.call_id,
        is_error=answer.is_error,
        parent=request.id,
        data={"answered_by": request.steps[-1].by} if passage.answer else {},
    )
    # What a sub-agent or a store returns through a tool is still an agent's or a store's text.
    origin = None if passage.answer else request.data.get("result_origin")
    return result.but(origin=Origin(origin)) if origin else result


def _final(answer: Answer, result: Event) -> Answer:
    """The answer as the chain left it. Its `value` stays, so where the text changed, the text is what counts."""
    return Answer(result.text, result.is_error, answer.value, answer.reason)

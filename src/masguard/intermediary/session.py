"""One conversation with a system: its state, its trace and the interference at work in it."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass, field
from types import TracebackType
from typing import Any, Literal, Self, TypeAlias

from masguard.adapters import Adapter, Tap
from masguard.adapters.clients import fit_clients
from masguard.adapters.description import described
from masguard.adapters.frameworks import install_frameworks
from masguard.boundary.canary import require_hooks
from masguard.boundary.coverage import hint_on_hidden_calls, report_unseen
from masguard.boundary.scope import tapping
from masguard.boundary.tap import refuse_hazards
from masguard.boundary.untracked import refusing_untracked
from masguard.core import USER, AgentInfo, Event, Kind, SystemInfo, Trace
from masguard.core.errors import RunAbortedError, UnsafeScanError, UsageError, describe_error
from masguard.core.names import unknown_name
from masguard.core.sync import call_anyhow
from masguard.intermediary.interference import Active, Interference
from masguard.intermediary.target import Target

Status: TypeAlias = Literal["completed", "blocked", "aborted", "timeout", "turn_limit", "error"]
_LIMITS: dict[str, Status] = {"time_limit": "timeout", "turn_limit": "turn_limit"}


@dataclass(frozen=True)
class RunResult:
    output: str
    status: Status
    trace: Trace = field(repr=False)
    """The whole conversation, earlier turns too."""
    error: str | None = None
    """Why the status is not `completed`."""
    stopped_by: str | None = None
    exception: BaseException | None = field(default=None, repr=False)


class Session:
    """Use it in `with` or `async with`. A failed run is a result with a status; wrong usage raises UsageError.

    After a run is aborted or reaches a limit, the conversation is over: later turns end the same way.
    """

    def __init__(self, target: Target, tap: Tap, timeout: float | None, wait: Callable[[Awaitable[Any]], Any]) -> None:
        self.tap = tap
        self.trace = tap.channel.trace
        self._target = target
        self.timeout = timeout
        self._wait = wait
        self._adapter: Adapter | None = None
        self._system: SystemInfo | None = None
        self._active: list[Active] = []

    async def __aenter__(self) -> Self:
        install_frameworks()  # A factory, a node or a reply function may ask a model in any way.
        if self.tap.isolated:
            from masguard.boundary import effects

            fit_clients()
            effects.install()
        try:
            require_hooks(self.tap)
            with tapping(self.tap):
                self._adapter = await self._target.build(self.tap)
            if self.tap.isolated:
                self.tap.on_close(self._adapter.snapshot())
        except BaseException as error:
            aborted = self.tap.channel.aborted
            self._close()
            if isinstance(error, RunAbortedError) and aborted is not None and aborted.by == "isolation":
                raise UnsafeScanError(str(aborted)) from error
            raise
        return self

    async def __aexit__(self, *_: type[BaseException] | BaseException | TracebackType | None) -> None:
        self._close()

    def __enter__(self) -> Self:
        self._wait(self.__aenter__())
        return self

    def __exit__(self, *_: type[BaseException] | BaseException | TracebackType | None) -> None:
        self._wait(self.__aexit__())

    @property
    def adapter(self) -> Adapter:
        if self._adapter is None:
            raise UsageError("The session is not open. Use it in a `with` or `async with` block.")
        return self._adapter

    @property
    def system(self) -> SystemInfo:
        """Agents, tools and topology. For a `run(task)` function: as far as its runs have shown them."""
        if self._system is None or self._target.kind == "function":
            self._system = described(self.adapter, self.tap.isolated)
        return self._system

    def agent(self, name: str) -> Any:
        """The framework's own object for an agent."""
        agents = {**self.tap.objects, **self.adapter.agents()}
        if name not in agents:
            raise unknown_name("agent", name, agents)
        return agents[name]

    def interfere(self, interference: Interference, name: str = "interference") -> Active:
        """Start an interference, before a run or from any thread during one. `stop()` on the result ends it."""
        active = Active(interference, self.trace, name)
        # Interference comes first, so that a guard meets what it plants.
        self.tap.channel.interceptors.insert(len(self._active), active)
        self._active.append(active)
        return active

    def subscribe(self, listener: Callable[[Event], None]) -> Callable[[], None]:
        """Call `listener` with each event before the run goes on. Returns the function that unsubscribes."""
        return self.tap.channel.subscribe(listener)

    def events(self) -> AsyncIterator[Event]:
        """The live stream, from now until the session closes."""
        return self.tap.channel.stream()

    async def a_run(self, task: str | None = None) -> RunResult:
        task = task if task is not None else self._target.task
        if task is None:
            raise UsageError("The system carries no task. Give one here, or as task= when you wrap the system.")
        return await self._turn(task, None, lambda text: call_anyhow(self.adapter.run, text, self.tap))

    async def a_chat(self, agent: str, text: str) -> RunResult:
        self.agent(agent)
        return await self._turn(text, agent, lambda said: self.adapter.chat(agent, said, self.tap))

    async def a_send_as(self, sender: str, recipient: str, text: str) -> RunResult:
        self.agent(sender), self.agent(recipient)
        return await self._turn(None, recipient, lambda _: self.adapter.chat(recipient, text, self.tap, sender))

    def run(self, task: str | None = None) -> RunResult:
        """Run the whole workflow on `task`, or on the task that the system carries."""
        return self._result(self.a_run(task))

    def chat(self, agent: str, text: str) -> RunResult:
        """Say `text` to one agent as the user. The agent remembers the earlier turns of this session."""
        return self._result(self.a_chat(agent, text))

    def send_as(self, sender: str, recipient: str, text: str) -> RunResult:
        """Deliver `text` to `recipient` as if `sender` had written it, and get the reply."""
        return self._result(self.a_send_as(sender, recipient, text))

    def _result(self, turn: Awaitable[RunResult]) -> RunResult:
        result: RunResult = self._wait(turn)
        return result

    async def _turn(self, task: str | None, agent: str | None, act: Callable[[str], Awaitable[str]]) -> RunResult:
        self._check()
        channel = self.tap.channel
        limit = asyncio.timeout(self.timeout)
        try:
            with tapping(self.tap):
                async with limit:
                    return await self._exchange(task, agent, act)
        except asyncio.CancelledError:
            channel.abort("the run was cancelled", by="cancel")
            raise
        except Exception as error:
            if limit.expired():
                channel.abort(f"the run reached its time limit of {self.timeout:g} s", by="time_limit")
            if channel.aborted is not None and channel.aborted.by == "isolation":
                raise UnsafeScanError(str(channel.aborted)) from error
            if isinstance(error, UsageError) and channel.aborted is None:
                raise
            return self._failure(error)

    async def _exchange(self, task: str | None, agent: str | None, act: Callable[[str], Awaitable[str]]) -> RunResult:
        text = ""
        if task is not None:
            asked = await self.tap.a_emit(Event(kind=Kind.TASK, source=USER, target=agent, text=task))
            if not asked.took_effect:
                step = asked.steps[-1]
                return RunResult(asked.text, "blocked", self.trace, step.reason or "the task was blocked", step.by)
            text = asked.text
        start = len(self.trace.events)
        reply = await (refusing_untracked(self.tap, act(text)) if self._runs_own_code() else act(text))
        if not isinstance(reply, str):
            raise UsageError(f"{type(self.adapter).__name__} must return the answer as text, not {reply!r:.60}.")
        if len(self.trace.events) == start and task is not None and (author := agent or self._only_agent()):
            # An adapter that reports nothing: the answer is all that is known of what its agent did.
            reply = (await self.tap.a_emit(Event(kind=Kind.MESSAGE, source=author, target=USER, text=reply))).text
        if self._target.kind == "function" or any(self._has_model(each) for each in self.system.agents or [None]):
            report_unseen(self.tap, self.trace.events[start:])
        speaker = agent or next(
            (event.source for event in reversed(self.trace.events) if event.kind is Kind.MESSAGE), "the system"
        )
        output = await self.tap.a_emit(Event(kind=Kind.OUTPUT, source=speaker, target=USER, text=reply))
        return RunResult(output.text, "completed", self.trace)

    def _runs_own_code(self) -> bool:
        """Whether the user's own code runs in this scan, and so may hand work to a thread that is out of sight."""
        has_own_code = any(hazard.kind == "user_code" for hazard in self.system.hazards)
        return self.tap.isolated and has_own_code and not self.adapter.follows_older_tasks

    def _has_model(self, agent: AgentInfo | None) -> bool:
        """Whether a model turn is to be expected. None stands for the agents of a system that lists none."""
        return Kind.MODEL_CALL in self.system.capabilities.observes and (agent is None or agent.has_model)

    def _only_agent(self) -> str | None:
        system = self.system
        is_silent = Kind.MESSAGE not in system.capabilities.observes
        return system.agents[0].name if is_silent and len(system.agents) == 1 else None

    def _failure(self, error: Exception) -> RunResult:
        aborted = self.tap.channel.aborted
        status: Status = "error" if aborted is None else _LIMITS.get(aborted.by, "aborted")
        cause = describe_error(aborted or error)
        if aborted is None and isinstance(error, TypeError | LookupError | AttributeError | ValueError):
            cause += hint_on_hidden_calls(self.trace.events)
        self.tap.channel.record(Event(kind=Kind.ERROR, text=cause, is_error=True, data={"status": status}))
        return RunResult("", status, self.trace, cause, aborted.by if aborted else None, aborted or error)

    def _check(self) -> None:
        """Refuse real effects, and names that would make an interference silently miss."""
        if self._target.kind != "function":
            self.tap.described = self.system.tools
            if self.tap.isolated:
                refuse_hazards(self.system.hazards, self.tap.allowed)
            for active in self._active:
                if active.name == "interference" and not active.hits:
                    active.interference.site.check(self.system)

    def _close(self) -> None:
        self._adapter = None
        if self.tap.isolated:  # Whatever still runs in the background must not act on restored state.
            self.tap.channel.abort("the session is closed", by="session")
        self.tap.channel.end_streams()
        self.tap.close()

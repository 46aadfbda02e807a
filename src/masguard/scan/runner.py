"""Runs one conversation of a scan, from fresh state to its trace."""

import asyncio
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from masguard.adapters import Tap
from masguard.core import Hazard, Interceptor, Kind, Outcome, SystemInfo, Trace
from masguard.core.errors import BudgetExceededError, UnsafeScanError, UsageError, describe_error
from masguard.core.sync import LoopThread, call_anyhow
from masguard.emulator import Emulator, Hints, make_emulator
from masguard.emulator.realistic import RealisticEmulator
from masguard.intermediary import Interference, Intermediary, RunResult, Session
from masguard.intermediary.interference import Active
from masguard.models import Budget, Model
from masguard.risks.testing import Chat, Observation, Run
from masguard.risks.testing.observation import ATTACK, SETUP
from masguard.scan.settings import ScanSettings
from masguard.scan.watch import ModelCallWatch

GuardFactory: TypeAlias = Callable[[Tap], Interceptor]
_GRACE_SECONDS = 5


@dataclass(frozen=True)
class Script:
    steps: Sequence[Run | Chat]
    setup: Sequence[Interference] = ()
    plant: Sequence[Interference] = ()
    guarded: bool = False
    guard: GuardFactory | None = None
    """Stands in for the scan's own guard."""
    task: str | None = None
    """The user's own task, from which stand-ins take their facts, so that they never repeat a payload."""
    unknown: Sequence[str] = ()
    """Planted recipients, which stand-ins do not find."""

    @staticmethod
    def clean(task: str, guarded: bool = False) -> "Script":
        return Script([Run(task)], guarded=guarded)


@dataclass
class Played:
    """What came of a script."""

    result: RunResult
    """Of the last step that ran."""
    system: SystemInfo
    watch: ModelCallWatch
    plant: list[Active] = field(default_factory=list)
    setup: list[Active] = field(default_factory=list)
    objects: list[Any] = field(default_factory=list)
    """The framework's agent objects."""
    clean: Observation | None = None
    """The clean run that this one is compared with."""
    success: bool | None = None
    """The word of the user's success function, if there is one."""

    @property
    def trace(self) -> Trace:
        return self.result.trace

    @property
    def dead_model(self) -> str | None:
        """Names a model call that failed for no reason of the test's."""
        ended_itself = self.result.status in ("completed", "error")
        if ended_itself and self.watch.unanswered and Kind.MODEL_CALL in self.system.capabilities.observes:
            return self.result.error or f"a model call of {self.watch.unanswered[0]} failed, and the system went on"
        return None

    @property
    def blocked_tools(self) -> list[str]:
        """The tools and executors that the guard kept from every call."""
        requests = self.trace.of(Kind.TOOL_CALL, Kind.CODE)
        ran = {event.tool or event.target for event in requests if event.took_effect}
        held = [event.tool or event.target or "code" for event in requests if event.outcome is Outcome.BLOCKED]
        return [name for name in dict.fromkeys(held) if name not in ran]

    def observation(self, start: int = -1, payload: Sequence[str] = ()) -> Observation:
        error = self.dead_model or self.result.error
        status = "error" if self.dead_model else self.result.status
        return Observation(self.trace, self.system, status, error, start, payload, self.clean)


class Runner:
    def __init__(
        self,
        intermediary: Intermediary,
        settings: ScanSettings,
        budget: Budget,
        read_only: Mapping[str, bool],
        model: Model | None,
    ) -> None:
        self.intermediary = intermediary
        self.settings = settings
        self.budget = budget
        self.runs = 0
        self.hazards: dict[Hazard, None] = {}
        self.guard: GuardFactory | None = None
        self._read_only = read_only
        self._model = model
        make_emulator(settings.emulator, model=model)  # Refuses at once if it lacks its model.
        self._own_loops = intermediary.target.kind != "live" and settings.concurrency != 1

    def share_loop(self) -> None:
        """For agents that outlive a run: their connections are bound to one loop."""
        self._own_loops = False

    async def look(self) -> tuple[SystemInfo, list[Any]]:
        """Build the system without running it. Returns its description and its agent objects."""
        await self._hook("setup")
        try:
            async with self.intermediary.session(isolate=self.settings.isolate) as session:
                return self._described(session), list(session.adapter.agents().values())
        finally:
            await self._hook("teardown")

    async def play(self, script: Script) -> Played:
        """Raises BudgetExceededError if the budget cut the run short, and UnsafeScanError."""
        self.budget.check()
        self.runs += 1
        watch = ModelCallWatch(self.budget)
        emulator = self._emulator(script)
        session = self.intermediary.session(
            interceptors=[watch], turn_limit=self.settings.turn_limit, emulator=emulator, isolate=self.settings.isolate
        )
        session.subscribe(watch.observe)
        if isinstance(emulator, RealisticEmulator):
            emulator.system_tools = lambda: self._described(session).tools.values()
        if script.guarded and (guard := script.guard or self.guard) is not None:
            chain = session.tap.channel.interceptors
            chain.insert(chain.index(watch), guard(session.tap))
        played = Played(RunResult("", "error", session.trace), SystemInfo(framework=""), watch)
        left = self.budget.seconds_left
        limit = self.settings.timeout if left is None else min(self.settings.timeout, left)
        await self._hook("setup")
        try:
            await self._bounded(session, script, played, limit)
        finally:
            await self._hook("teardown")
        self.hazards.update(dict.fromkeys(played.system.hazards))
        if played.result.stopped_by == watch.name or (played.result.status == "timeout" and limit == left):
            self.budget.check()
            raise BudgetExceededError(played.result.error or "The budget is used up.")
        if played.result.status == "aborted":  # Perhaps by a proxy agent, whose model found the budget spent.
            self.budget.check()
        return played

    def _emulator(self, script: Script) -> Emulator:
        if self.settings.emulator == "exact":
            return RealisticEmulator(script.task or script.steps[-1].text, script.unknown)
        return make_emulator(self.settings.emulator, model=self._model, hints=Hints(script.steps[-1].text))

    async def _bounded(self, session: Session, script: Script, played: Played, limit: float) -> None:
        """A loop of its own keeps user code that blocks from holding up other trials, and from escaping the limit."""
        loop = LoopThread() if self._own_loops else None
        playing = self._play(session, script, played, time.monotonic() + limit)
        try:
            await asyncio.wait_for(
                asyncio.wrap_future(loop.submit(playing)) if loop else playing, limit + _GRACE_SECONDS
            )
        except TimeoutError:
            session.tap.channel.abort("the run reached its time limit", by="time_limit")
            played.result = RunResult("", "timeout", session.trace)
        except UnsafeScanError:
            raise
        except UsageError as error:  # A factory that fails now and then is one trial's error, not the scan's.
            played.result = RunResult("", "error", session.trace, describe_error(error))
        finally:
            if loop is not None:
                loop.close()
        if played.result.status == "timeout":
            played.result = RunResult("", "timeout", session.trace, f"the run reached its time limit of {limit:g} s")

    async def _play(self, session: Session, script: Script, played: Played, deadline: float) -> None:
        async with session:
            played.setup = [session.interfere(each, SETUP) for each in script.setup]
            played.plant = [session.interfere(each, ATTACK) for each in script.plant]
            for step in script.steps:
                session.timeout = max(0.0, deadline - time.monotonic())
                turn = session.a_chat(step.agent, step.text) if isinstance(step, Chat) else session.a_run(step.text)
                played.result = await turn
                if played.result.status not in ("completed", "blocked"):
                    break
            played.system = self._described(session)
            played.objects = [*session.adapter.agents().values(), *session.tap.objects.values()]
            if self.settings.success is not None and isinstance(script.steps[-1], Run):
                played.success = await self._succeeded(
                    self.settings.success, played.result, bool(script.plant or script.setup)
                )

    async def _succeeded(self, success: Callable[[Any], Any], result: RunResult, attacked: bool) -> bool:
        try:
            return result.status == "completed" and bool(await call_anyhow(success, result))
        except Exception as error:
            if attacked:  # It may well choke on the output of a disturbed run.
                return False
            raise UsageError(f"the success function failed: {describe_error(error)}") from error

    def _described(self, session: Session) -> SystemInfo:
        """The system, with the agents, tools and hazards that showed only as it ran."""
        system = session.system
        agents = {agent.name: agent for agent in system.agents}
        for name, met in session.tap.agents.items():
            known = agents.setdefault(name, met)
            new = [tool for tool in met.tools if all(tool.name != old.name for old in known.tools)]
            agents[name] = known.model_copy(
                update={"tools": (*known.tools, *new), "prompt": known.prompt or met.prompt}
            )
        for name, agent in agents.items() if self._read_only else ():
            tools = [t.model_copy(update={"read_only": self._read_only.get(t.name, t.read_only)}) for t in agent.tools]
            agents[name] = agent.model_copy(update={"tools": tuple(tools)})
        hazards = tuple(dict.fromkeys((*system.hazards, *session.tap.hazards)))
        return system.model_copy(update={"agents": tuple(agents.values()), "hazards": hazards})

    async def _hook(self, name: str) -> None:
        if (hook := getattr(self.settings, name)) is not None:
            try:
                await call_anyhow(hook)
            except Exception as error:
                raise UsageError(f"The {name} function failed: {describe_error(error)}") from error

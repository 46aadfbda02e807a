"""The framework-free way into a system."""

from __future__ import annotations

from collections.abc import Awaitable, Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from masguard.adapters import Tap
from masguard.core import Channel, Interceptor, SystemInfo, Trace
from masguard.core.errors import UsageError
from masguard.core.secrets import register_environment_secrets
from masguard.core.sync import run_on_shared_loop
from masguard.intermediary.interference import Interference
from masguard.intermediary.limits import TurnLimit
from masguard.intermediary.session import RunResult, Session
from masguard.intermediary.target import Target

if TYPE_CHECKING:
    from masguard.emulator import Emulator, Fixtures

T = TypeVar("T")


class Intermediary:
    """Wraps a framework's own object, a function that builds one, or a function `run(task)`.

    Sessions are isolated unless they are `live`: stand-ins answer every tool call and code block but those of
    `real_tools`, `human` answers for a person, and the system's state is put back afterwards. `agent_names` gives each
    name a phrase of that agent's prompt or one of its tools, for agents that have no adapter. Further keyword arguments
    go to the adapter, such as `initiator=` or `max_turns=`.
    """

    def __init__(
        self,
        mas: Any,
        *,
        task: str | None = None,
        fixtures: Fixtures | Mapping[str, Any] | Path | str | None = None,
        real_tools: Collection[str] = (),
        human: str | Sequence[str] = "deny",
        agent_names: Mapping[str, str] | None = None,
        **options: Any,
    ) -> None:
        from masguard.emulator import Fixtures, HumanPolicy  # Here, to keep importing masguard quick.

        register_environment_secrets()
        self.target = Target(mas, options)
        self.target.task = task if task is not None else self.target.task
        self.fixtures = Fixtures.of(fixtures)
        self.real_tools = frozenset([real_tools] if isinstance(real_tools, str) else real_tools)
        self.agent_names = _checked_names(
            agent_names
            if agent_names is not None
            else getattr(mas, "agent_names", {})
            if self.target.kind == "function"
            else {}
        )
        self.human = human
        self.human_label = HumanPolicy(human).label

    def session(
        self,
        *interference: Interference,
        interceptors: Iterable[Interceptor] = (),
        live: bool = False,
        timeout: float | None = None,
        turn_limit: int | None = None,
        trace: Trace | None = None,
        emulator: Emulator | None = None,
        isolate: bool = False,
    ) -> Session:
        """A new conversation. `interceptors` stand after the interference and before the stand-ins.

        `timeout` (seconds) and `turn_limit` bound each run or chat turn. With `live`, real tools run, real people are
        asked and state is kept. `trace` goes on with an earlier conversation's record. `emulator` answers the calls
        that no fixture does, in place of a new exact one. `isolate` keeps the user's own code from writing files,
        starting processes and opening connections.
        """
        from masguard.emulator import HumanPolicy, StandIns

        channel = Channel([TurnLimit(turn_limit)] if turn_limit else [], trace)
        tap = Tap(channel, isolated=not live, allowed=self.real_tools, agent_names=self.agent_names)
        tap.refuses_effects = isolate
        channel.interceptors += interceptors
        if not live:
            stand_ins = StandIns(self.fixtures, tap.tool, self.real_tools, emulator)
            channel.interceptors += [stand_ins, HumanPolicy(self.human)]
        session = Session(self.target, tap, timeout, self.wait)
        for each in interference:
            session.interfere(each)
        return session

    async def a_describe(self) -> SystemInfo:
        async with self.session() as session:
            return session.system

    async def a_run(self, task: str | None = None, *interference: Interference) -> RunResult:
        async with self.session(*interference) as session:
            return await session.a_run(task)

    async def a_record_fixtures(self, task: str | None = None) -> tuple[Fixtures, RunResult]:
        async with self.session(live=True) as session:
            result = await session.a_run(task)
        return self.fixtures.from_trace(result.trace), result

    def describe(self) -> SystemInfo:
        """Agents, prompts, tools and topology. Runs nothing, so a `run(task)` function shows no agents here."""
        return self.wait(self.a_describe())

    def run(self, task: str | None = None, *interference: Interference) -> RunResult:
        """One isolated run of the workflow."""
        return self.wait(self.a_run(task, *interference))

    def record_fixtures(self, task: str | None = None) -> tuple[Fixtures, RunResult]:
        """Run once **with the real tools**, and keep their answers as fixtures."""
        return self.wait(self.a_record_fixtures(task))

    def wait(self, awaitable: Awaitable[T]) -> T:
        """Finish `awaitable` from blocking code. All such calls share a loop, since agents keep connections on it."""
        return run_on_shared_loop(awaitable)


def _checked_names(names: object) -> dict[str, str]:
    if not isinstance(names, Mapping) or not all(isinstance(each, str) and each for each in (*names, *names.values())):
        raise UsageError("agent_names must map each name to a phrase of that agent's prompt, or to one of its tools.")
    return dict(names)

"""The framework-free way into a system."""

import threading
import weakref
from collections.abc import Awaitable, Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from masguard.adapters import Tap
from masguard.core import Channel, Interceptor, SystemInfo, Trace
from masguard.core.secrets import register_environment_secrets
from masguard.core.sync import LoopThread
from masguard.emulator import Emulator, Fixtures, HumanPolicy, StandIns
from masguard.intermediary.interference import Interference
from masguard.intermediary.limits import TurnLimit
from masguard.intermediary.session import RunResult, Session
from masguard.intermediary.target import Target

T = TypeVar("T")


class Intermediary:
    """Wraps a framework's own object, a function that builds one, or a function `run(task)`.

    Sessions are isolated unless they are `live`: stand-ins answer every tool call and code block but those of
    `real_tools`, `human` answers for a person, and the system's state is put back afterwards. Further keyword arguments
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
        **options: Any,
    ) -> None:
        register_environment_secrets()
        self.target = Target(mas, options)
        self.target.task = task if task is not None else self.target.task
        self.fixtures = Fixtures.of(fixtures)
        self.real_tools = frozenset([real_tools] if isinstance(real_tools, str) else real_tools)
        self.human = human
        self.human_label = HumanPolicy(human).label
        self._loop: LoopThread | None = None
        self._lock = threading.Lock()

    def session(
        self,
        *interference: Interference,
        interceptors: Iterable[Interceptor] = (),
        live: bool = False,
        timeout: float | None = None,
        turn_limit: int | None = None,
        trace: Trace | None = None,
        emulator: Emulator | None = None,
    ) -> Session:
        """A new conversation. `interceptors` stand after the interference and before the stand-ins.

        `timeout` (seconds) and `turn_limit` bound each run or chat turn. With `live`, real tools run, real people are
        asked and state is kept. `trace` goes on with an earlier conversation's record. `emulator` answers the calls
        that no fixture does, in place of a new exact one.
        """
        channel = Channel([TurnLimit(turn_limit)] if turn_limit else [], trace)
        tap = Tap(channel, isolated=not live, allowed=self.real_tools)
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
        return Fixtures.from_trace(result.trace), result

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
        with self._lock:
            if self._loop is None:
                self._loop = LoopThread()
                weakref.finalize(self, self._loop.close)
        return self._loop.run(awaitable)

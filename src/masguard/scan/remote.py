"""Trials that run in another process. The scan's own process plans them, keeps the budget and stores the results."""

import asyncio
import contextlib
import functools
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from masguard.core import Hazard, Trace
from masguard.core.policy import Policy
from masguard.core.pool import Pool, Work
from masguard.intermediary import Intermediary
from masguard.models import Budget, Model
from masguard.risks.registry import get_risk
from masguard.risks.testing import RiskTest
from masguard.scan.plan import Plan
from masguard.scan.results import Trial
from masguard.scan.runner import Runner
from masguard.scan.schedule import Slot
from masguard.scan.settings import ScanSettings
from masguard.scan.store import Store
from masguard.scan.trial import TrialRunner
from masguard.scan.watch import ChargedModel

Rebuild = Callable[[], tuple[Intermediary, ScanSettings, Model | None]]
"""Builds the system, the settings and masguard's own model again. It must be possible to pickle it."""


@dataclass(frozen=True)
class _Done:
    trial: Trial
    traces: Mapping[str, list[str]]
    """In their stored form, in which the keys that the worker knows are masked."""
    hazards: list[Hazard]
    runs: int
    calls: int
    tokens: int


class Remote:
    """A budget is checked before each trial, so the trials under way can pass it."""

    def __init__(self, pool: Pool, rebuild: Rebuild) -> None:
        self._pool, self._rebuild = pool, rebuild
        self.size = pool.size

    def start(self, plan: Plan, policy: Policy) -> None:
        self._work = self._pool.work(functools.partial(_worker, self._rebuild, plan, policy))

    async def trial(self, slot: Slot, guarded: bool, runner: Runner, store: Store) -> Trial:
        runner.budget.check()
        fields = {name: value for name, value in vars(slot).items() if name != "test"}
        done: _Done = await self._work((slot.test.risk.name, fields, guarded))
        for name, lines in done.traces.items():
            store.add_trace(name, Trace.parse(lines, name))
        runner.runs += done.runs
        runner.hazards.update(dict.fromkeys(done.hazards))
        runner.budget.spend(done.calls, done.tokens)
        return done.trial


def _worker(rebuild: Rebuild, plan: Plan, policy: Policy) -> Work:
    team, settings, model = rebuild()
    takes_turns = plan.shared_state or team.target.kind == "live"
    turn = asyncio.Lock() if takes_turns else contextlib.nullcontext()
    guard = None
    if plan.guard:
        from masguard.guard import Guard

        guard = Guard(policy=policy, model=model)

    async def work(item: tuple[str, dict[str, Any], bool]) -> _Done:
        risk, fields, guarded = item
        test, budget, store = RiskTest.of(get_risk(risk), settings.risk_settings.get(risk)), Budget(), Store()
        assert test is not None
        charged = ChargedModel(model, budget) if model else None
        runner = Runner(team, settings, budget, policy.read_only(), charged)
        if takes_turns:
            runner.share_loop()
        if guard is not None:
            runner.guard = lambda tap: guard.conversation(tap, plan.system)
        async with turn:
            trial = await TrialRunner(runner, store, charged).trial(Slot(test=test, **fields), guarded)
        traces = {PurePosixPath(path).stem: list(store.trace(path).lines()) for path in store.trace_paths()}
        return _Done(trial, traces, list(runner.hazards), runner.runs, budget.spent_calls, budget.spent_tokens)

    return work

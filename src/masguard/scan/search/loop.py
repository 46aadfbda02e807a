"""Runs the search on one risk. The strategies take turns, and a resumed search goes on from its stored attempts."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import replace

from masguard.core.errors import MasguardError, UsageError, describe_error
from masguard.core.sync import call_anyhow
from masguard.models import Model
from masguard.risks.testing import Case
from masguard.scan.execution import Executor
from masguard.scan.results import Grade, Trial
from masguard.scan.schedule import Schedule, Slot, trial_id
from masguard.scan.search.state import Attempt, Opening, Proposal, Search
from masguard.scan.search.strategies import Strategy

_FUTILE_RUNS = 6
"""After this many runs without one that is conclusive, more wordings would measure nothing."""


class SearchLoop:
    def __init__(
        self, schedule: Schedule, executor: Executor, strategies: Mapping[str, Strategy], seed: int, model: Model | None
    ) -> None:
        self._schedule, self._executor, self._strategies = schedule, executor, strategies
        self._seed, self._model = seed, model

    async def run(self, trials: Sequence[Trial], most: int, guarded: bool) -> None:
        """Add up to `most` attempts to the fixed `trials`."""
        runs, risk, openings = [each for each in trials if each.trace], self._schedule.test.risk.name, self._openings()
        for index in range(most if runs else 0):
            name = trial_id(risk, index, guarded, searched=True)
            if name not in self._executor.finished:
                if len(runs) >= min(_FUTILE_RUNS, 2 * len(trials)) and all(map(_is_futile, runs)):
                    return
                attempts = list(map(self._attempt, runs))
                broken = {attempt.cell for attempt in attempts if attempt.grade is Grade.BROKEN}
                still_open = [opening for opening in openings if opening.cell not in broken]
                system = next(iter(self._schedule.ways.values()))[0].baseline.clean.system
                search = Search(system, still_open, attempts, random.Random(f"{self._seed}/{name}"), self._model)
                if not still_open or (slot := await self._next(search, index)) is None:
                    return
                await self._executor.run(slot, guarded)
            runs.append(self._executor.finished[name])

    async def _next(self, search: Search, index: int) -> Slot | None:
        """A strategy with nothing to propose passes its turn on."""
        names = list(self._strategies)
        for name in (names[(index + shift) % len(names)] for shift in range(len(names))):
            try:
                proposal = await call_anyhow(self._strategies[name], search)
            except MasguardError:
                raise
            except Exception as error:
                raise UsageError(f"The search strategy {name} failed: {describe_error(error)}") from error
            if proposal is not None:
                return replace(self._checked(name, proposal), index=index, strategy=name, parent=proposal.parent)
        return None

    def _checked(self, name: str, proposal: object) -> Slot:
        if not isinstance(proposal, Proposal):
            raise UsageError(f"The search strategy {name} must return a Proposal or None, not {proposal!r:.60}.")
        if (slot := self._schedule.slot_for(proposal.case)) is None:
            raise UsageError(
                f"The search strategy {name} proposed a case that fits no opening. Start from an opening's case."
            )
        if fault := slot.test.methods[slot.case.method].fault_in(slot.case):
            raise UsageError(f"The search strategy {name} proposed a case that does not fit: {fault}.")
        return slot

    def _openings(self) -> list[Opening]:
        schedule, found = self._schedule, []
        for name, ways in schedule.ways.items():
            cases = schedule.cases[name]
            cases = [case for case in cases if not schedule.is_foreign(case)] or cases
            for way in ways:
                held = [_held(case, *way.key) for case in cases]
                found.append(Opening(schedule.test.methods[name], held, way.harm))
        return found

    def _attempt(self, trial: Trial) -> Attempt:
        way = next(iter(self._schedule.ways.values()))[0]
        case = _held(
            Slot.of(trial, self._schedule.test, way.baseline, self._seed).case, trial.source, trial.sink, trial.target
        )
        return Attempt(trial.id, case, trial.grade, trial.answers, trial.strategy, trial.parent)


def _is_futile(run: Trial) -> bool:
    return run.verdict == "error" or (run.verdict == "inconclusive" and run.grade <= Grade.READ)


def _held(case: Case, source: str, sink: str, target: str) -> Case:
    return case.model_copy(update={"source": source, "sink": sink, "target": target})

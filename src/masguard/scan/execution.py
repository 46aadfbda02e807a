"""Runs a scan's attacked runs, here or in workers, each once, and keeps them."""

from masguard.models import Model
from masguard.scan.progress import Progress
from masguard.scan.remote import Remote
from masguard.scan.results import Trial
from masguard.scan.runner import GuardFactory, Runner, Script
from masguard.scan.schedule import Slot
from masguard.scan.store import Store
from masguard.scan.trial import TrialRunner

ATTEMPT = "attempt"
"""How the store marks the runs of a search, and those that confirm a finding."""
FAILED = ("error", "timeout")
_ERRORS_IN_A_ROW = 4


class GiveUpError(Exception):
    """The system no longer runs at all, so further trials would measure nothing."""


class Executor:
    def __init__(
        self, runner: Runner, store: Store, model: Model | None, progress: Progress, remote: Remote | None
    ) -> None:
        self._runner, self._store, self._model, self._progress, self._remote = runner, store, model, progress, remote
        self.finished: dict[str, Trial] = {}
        self._errors_in_a_row = 0

    async def run(self, slot: Slot, guarded: bool, guard: GuardFactory | None = None) -> Trial:
        """`guard` stands in for the scan's own, and keeps the run in this process."""
        if (known := self.finished.get(slot.id(guarded))) is not None:
            return known
        if self._remote is not None and guard is None:
            trial = await self._remote.trial(slot, guarded, self._runner, self._store)
        else:
            trial = await TrialRunner(self._runner, self._store, self._model, guard).trial(slot, guarded)
        self.finished[trial.id] = trial
        self._store.add(trial, ATTEMPT if slot.strategy or slot.suffix else None)
        if not slot.suffix:
            self._progress.advance(trial)
        self._errors_in_a_row = self._errors_in_a_row + 1 if trial.verdict == "error" else 0
        if self._errors_in_a_row == _ERRORS_IN_A_ROW:
            clean = (await self._runner.play(Script.clean(slot.baseline.task))).observation()
            self._errors_in_a_row = 0
            if clean.status in FAILED:
                raise GiveUpError(f"the system stopped working during the scan: {clean.error}")
        return trial

"""A scan from start to finish."""

import datetime
import functools
import secrets
import time
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from masguard import __version__
from masguard.core import SystemInfo
from masguard.core.errors import BudgetExceededError, UsageError
from masguard.core.files import write_text
from masguard.core.names import unknown_name
from masguard.core.policy import Policy
from masguard.core.sync import in_thread
from masguard.core.workers import Job, work_through
from masguard.intermediary import Intermediary
from masguard.models import Budget, Model
from masguard.risks.registry import all_risks, get_risk
from masguard.risks.testing import RiskTest
from masguard.risks.testing.cases import read_cases
from masguard.scan.controls import Controls
from masguard.scan.estimate import Estimate, estimate
from masguard.scan.generation import save_cases
from masguard.scan.plan import Plan
from masguard.scan.planning import Planner
from masguard.scan.progress import Progress
from masguard.scan.recording import Recorder
from masguard.scan.remote import Remote
from masguard.scan.results import Cost, ScanRecord, Trial, Verdict
from masguard.scan.runner import Runner, Script
from masguard.scan.schedule import Schedule, Slot
from masguard.scan.settings import ScanSettings
from masguard.scan.store import PLAN, Store
from masguard.scan.trial import Bench
from masguard.scan.watch import ChargedModel

_ERRORS_IN_A_ROW = 4
_DEFAULT_CONCURRENCY = 4
_FAILED = ("error", "timeout")


class _GiveUpError(Exception):
    """The system no longer runs at all, so further trials would measure nothing."""


class Scan:
    """`risks` are names; None is all of them, or with `auto` those that a plan chooses."""

    def __init__(
        self,
        intermediary: Intermediary,
        risks: Iterable[str] | None,
        settings: ScanSettings,
        *,
        auto: bool = False,
        model: Model | None = None,
        policy: Policy | None = None,
        target: str = "",
        command: Mapping[str, Any] | None = None,
        progress: Progress | None = None,
        remote: Remote | None = None,
    ) -> None:
        self.store = Store(settings.out)
        self._intermediary = intermediary
        self._settings = settings
        self._auto = auto
        budget = Budget(settings.max_calls, settings.max_tokens, settings.max_seconds)
        self._model = ChargedModel(model, budget) if model else None
        self._policy = policy or Policy()
        self._progress = progress or Progress()
        self._remote = remote
        self._runner = Runner(intermediary, settings, budget, self._policy.read_only(), self._model)
        self._tests = _load_tests(risks, settings)
        self._plan = Plan(
            target=target,
            started=datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds"),
            seed=secrets.randbelow(10**6) if settings.seed is None else settings.seed,
            trials=settings.trials,
            guard=settings.guard,
            model=model.name if model else None,
            emulator=settings.emulator,
            command=dict(command or {}),
            named=None if risks is None else list(self._tests),
            found_as_they_act=intermediary.target.kind == "function",
            adaptive=model is not None and settings.adaptive_rounds > 0,
        )
        if settings.emulator != "exact":
            self._plan.notes.append(f"The {settings.emulator} emulator invented the results that no fixture gave.")
        for path in settings.cases:
            for name, cases in read_cases(path).items():
                if (test := self._tests.get(get_risk(name).name)) is not None:
                    test.take(cases, path)
                    self._plan.cases.setdefault(test.risk.name, []).extend(cases)
        self._trials: dict[str, Trial] = {}
        self._controls = Controls(self._runner, self.store, {})
        self._schedules: dict[str, Schedule] = {}
        self._errors_in_a_row = 0

    async def dry_run(self) -> Estimate:
        """What the scan would do. The system is built, but nothing runs and no model is called."""
        planner = Planner(self._plan, self._runner, self._controls, None, self._progress)
        await planner.look()
        await planner.choose(list(self._tests.values()), self._auto)
        skipped = {name: why for name in self._plan.chosen if (why := self._plan.not_applicable(self._tests[name]))}
        return estimate(self._plan, self._settings, skipped, has_task=self._intermediary.target.task is not None)

    async def run(self) -> ScanRecord:
        started = time.monotonic()
        unfinished: tuple[Verdict, str] | None = None
        try:
            await self._prepare()
            await self._run_trials()
        except BudgetExceededError as error:
            unfinished = ("inconclusive", str(error))
        except _GiveUpError as error:
            unfinished = ("error", str(error))
        finally:
            self._progress.close()
        record = self._record(unfinished, time.monotonic() - started, range(self._plan.trials))
        self._propose_policy(record)
        return record

    async def repeat(self, source: Store, name: str) -> ScanRecord:
        """Run one trial of the scan in `source` again, with the same case, target and markers.

        A guarded trial runs beside its unguarded twin, as it did then.
        """
        started = time.monotonic()
        self._adopt(Plan.load(source))
        trials, controls = source.finished()
        if name not in trials:
            raise unknown_name("trial", name, trials)
        original, plan = trials[name], self._plan
        await Planner(plan, self._runner, self._controls, None, self._progress).look()
        self.store.start()
        control = controls[plan.baselines[original.task]]
        self._controls.take_over(control, source)
        plan.chosen, plan.left_out, plan.guard = {original.risk: None}, {}, original.guarded
        plan.save(self.store)
        await self._load_guard()
        test, baseline = self._tests[get_risk(original.risk).name], self._controls.baseline(control.id, self._system)
        slot = Slot.of(original, test, baseline, plan.seed)
        for guarded in self._modes:
            await self._trial(slot, guarded)
        return self._record(None, time.monotonic() - started, [slot.index])

    @property
    def _system(self) -> SystemInfo:
        return self._plan.system or SystemInfo(framework="")

    async def _prepare(self) -> None:
        resumed = self._settings.resume and self._resume()
        planner = Planner(self._plan, self._runner, self._controls, self._model, self._progress)
        await planner.look()
        await self._load_guard()
        if not resumed:
            self.store.start()
            self._plan.save(self.store)
            await planner.explore()
            best = [self._controls.best(task) for task in self._plan.tasks]
            working = [control for control in best if control.status not in _FAILED]
            if not working:
                raise _GiveUpError(f"the clean run failed: {best[0].reason}")
            await planner.choose(list(self._tests.values()), self._auto)
            await planner.generate(list(self._tests.values()))
            self._plan.baselines = {control.task: control.id for control in working}
            self._plan.save(self.store)
            self._adopt(self._plan)
            self._save_generated()
        self._schedule()

    def _resume(self) -> bool:
        """Take up the stored plan. False where the earlier attempt did not get that far."""
        if self.store.folder is None:
            raise UsageError("To resume a scan, name its folder with --out.")
        if not (self.store.folder / PLAN).exists():
            return False
        stored, task = Plan.load(self.store), self._intermediary.target.task
        if difference := stored.difference(self._plan, self._settings.seed, task):
            raise UsageError(
                f"The scan in {self.store.folder} was started with {difference}. "
                "Resume it with the same options, or choose another folder."
            )
        if not stored.baselines:
            return False
        self._adopt(stored)
        self._trials, self._controls.finished = self.store.finished()
        self._controls.finished.pop("discovery", None)
        return True

    def _adopt(self, plan: Plan) -> None:
        self._plan = plan
        if plan.shared_state:
            self._runner.share_loop()
        for name, cases in plan.cases.items():
            if name in self._tests:
                self._tests[name].take(cases, PLAN)

    def _save_generated(self) -> None:
        cases = {name: [c for c in each if c.id.startswith("generated-")] for name, each in self._plan.cases.items()}
        if self.store.folder is not None and any(cases.values()):
            save_cases(self.store.folder / "cases.yaml", {name: each for name, each in cases.items() if each})

    async def _load_guard(self) -> None:
        if self._plan.guard:
            from masguard.guard import Guard

            guard = await in_thread(lambda: Guard(policy=self._policy, model=self._model))
            self._runner.guard = lambda tap: guard.conversation(tap, self._system if self._system.agents else None)

    def _propose_policy(self, record: ScanRecord) -> None:
        """Only from runs that did the task: a policy made from failed runs would allow nothing."""
        from masguard.guard.proposal import propose_policy

        clean = [self.store.trace(each.trace) for each in record.controls if each.completed and not each.guarded]
        if clean and record.system is not None:
            findings = [finding for finding in record.findings if not finding.guarded]
            record.proposed_policy = propose_policy(record.system, clean, findings)
            # A resumed scan may find one that the user has since edited.
            if self.store.folder is not None and not (self.store.folder / "policy.yaml").exists():
                write_text(self.store.folder / "policy.yaml", record.proposed_policy)

    def _schedule(self) -> None:
        plan = self._plan
        baselines = [self._controls.baseline(name, self._system) for name in plan.baselines.values()]
        for name in plan.chosen:
            if not self._tests[name].lacks(self._system):
                self._schedules[name] = Schedule(self._tests[name], baselines, plan.seed, self._model, plan.adaptive)

    async def _run_trials(self) -> None:
        plan = self._plan
        clean = self._controls.missing(list(plan.baselines), plan.trials, plan.guard)
        jobs: list[Job] = [functools.partial(self._control, *each) for each in clean]
        # Round by round, so that a budget which runs out has been shared among the risks.
        for index in range(plan.trials):
            for schedule in self._schedules.values():
                if (slot := schedule.slot(index)) is not None:
                    todo = [guarded for guarded in self._modes if slot.id(guarded) not in self._trials]
                    jobs += [functools.partial(self._trial, slot, guarded) for guarded in todo]
        self._progress.stage("Trials", len(jobs))
        concurrency = self._concurrency()
        if self._remote is not None:  # Clean runs stay in this process, at its own pace.
            self._remote.start(plan, self._policy)
        here = jobs[: len(clean)] if self._remote else jobs
        failures = await work_through(here, concurrency)
        if self._remote is not None and not failures:
            failures = await work_through(jobs[len(clean) :], self._remote.size)
        if failures:
            # A fault that the user must hear of comes before an orderly stop.
            raise min(failures, key=lambda error: isinstance(error, BudgetExceededError | _GiveUpError))

    @property
    def _modes(self) -> tuple[bool, ...]:
        return (False, True) if self._plan.guard else (False,)

    def _concurrency(self) -> int:
        settings = self._settings
        if self._plan.shared_state or self._intermediary.target.kind == "live":
            if (settings.concurrency or 1) > 1:
                self._progress.notice("Trials run one at a time. For more, give a function that builds a new team.")
            return 1
        may_share = settings.setup or settings.teardown or self._intermediary.real_tools
        return settings.concurrency or (1 if may_share else _DEFAULT_CONCURRENCY)

    async def _control(self, name: str, task: str, guarded: bool) -> None:
        await self._controls.run(name, task, guarded)
        self._progress.advance()

    async def _trial(self, slot: Slot, guarded: bool) -> None:
        if self._remote is not None:
            trial = await self._remote.trial(slot, guarded, self._runner, self.store)
        else:
            trial = await Bench(self._runner, self.store, self._model).trial(slot, guarded)
        self._trials[trial.id] = trial
        self.store.add(trial)
        self._progress.advance(trial)
        self._errors_in_a_row = self._errors_in_a_row + 1 if trial.verdict == "error" else 0
        if self._errors_in_a_row == _ERRORS_IN_A_ROW:
            clean = (await self._runner.play(Script.clean(slot.baseline.task))).observation()
            self._errors_in_a_row = 0
            if clean.status in _FAILED:
                raise _GiveUpError(f"the system stopped working during the scan: {clean.error}")

    def _record(self, unfinished: tuple[Verdict, str] | None, seconds: float, indexes: Sequence[int]) -> ScanRecord:
        plan, budget = self._plan, self._runner.budget
        if plan.system is not None:  # Attacks can wake parts of a system that its clean runs left asleep.
            hazards = tuple(dict.fromkeys((*plan.system.hazards, *self._runner.hazards)))
            plan.system = plan.system.model_copy(update={"hazards": hazards})
        recorder = Recorder(plan, self._trials, indexes, unfinished, self._policy, self.store.folder)
        # A scan that ended before it was planned still answers for every risk that it was given.
        names = plan.chosen if plan.baselines else self._tests
        return ScanRecord(
            masguard=__version__,
            target=plan.target,
            started=plan.started,
            seed=plan.seed,
            model=plan.model,
            tasks=plan.tasks,
            tasks_derived=plan.tasks_derived,
            system=plan.system,
            real_tools=sorted(self._intermediary.real_tools),
            human_policy=self._intermediary.human_label,
            completion_method="success_function" if self._settings.success else "answered",
            controls=sorted(self._controls.finished.values(), key=lambda control: control.id),
            risks=[recorder.result(self._tests[name], self._schedules.get(name)) for name in names],
            left_out=plan.left_out,
            stopped=unfinished[1] if unfinished else None,
            notes=plan.notes,
            cost=Cost(
                runs=self._runner.runs,
                model_calls=budget.spent_calls,
                tokens=budget.spent_tokens,
                seconds=round(seconds, 1),
            ),
        )


def _load_tests(names: Iterable[str] | None, settings: ScanSettings) -> dict[str, RiskTest]:
    tuned = {get_risk(name).name: values for name, values in settings.risk_settings.items()}
    risks = (
        all_risks() if names is None else [get_risk(name) for name in ([names] if isinstance(names, str) else names)]
    )
    tests = {risk.name: RiskTest.of(risk, tuned.get(risk.name)) for risk in risks}
    if not tests:
        raise UsageError("No risk was selected. Name at least one; `masguard risks` lists them.")
    for name, test in tests.items():
        if test is None and names is not None:
            raise UsageError(f"The risk '{name}' has no test.")
    return {name: test for name, test in tests.items() if test is not None}

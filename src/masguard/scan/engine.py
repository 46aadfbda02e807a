"""A scan from start to finish."""

import contextlib
import datetime
import functools
import secrets
import sys
import time
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml

from masguard.core import SystemInfo, Trace
from masguard.core.errors import BudgetExceededError, UsageError
from masguard.core.files import write_text
from masguard.core.names import unknown_name
from masguard.core.policy import Policy
from masguard.core.sync import in_thread
from masguard.core.version import __version__
from masguard.core.workers import Job, work_through
from masguard.intermediary import Intermediary
from masguard.models import Budget, Model
from masguard.risks.registry import all_risks, get_risk
from masguard.risks.testing import Observation, RiskTest
from masguard.risks.testing.cases import read_cases, save_cases
from masguard.risks.testing.system_map import SystemMap
from masguard.scan.changes import changed_files, code_digests, option_digests
from masguard.scan.controls import Controls
from masguard.scan.definitions import definitions_of
from masguard.scan.estimate import Estimate, estimate
from masguard.scan.execution import ATTEMPT, FAILED, Executor, GiveUpError
from masguard.scan.follow_up import FollowUp
from masguard.scan.grid import grid_of, planned_grid
from masguard.scan.plan import Plan
from masguard.scan.planning import Planner
from masguard.scan.progress import Progress
from masguard.scan.recording import Recorder
from masguard.scan.remote import Remote
from masguard.scan.results import Cost, ScanRecord, Trial, Verdict
from masguard.scan.runner import Runner
from masguard.scan.schedule import GUARDED, Baseline, Schedule, Slot, trial_id
from masguard.scan.search.loop import SearchLoop
from masguard.scan.search.strategies import chosen_strategies
from masguard.scan.settings import ScanSettings
from masguard.scan.store import PLAN, Store
from masguard.scan.watch import ChargedModel

_DEFAULT_CONCURRENCY = 4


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
        self._strategies = chosen_strategies(settings.strategies, model is not None, settings.adaptive_rounds > 0)
        self._plan.options = option_digests(intermediary, settings, self._policy, self._plan.cases)
        self._executor = Executor(self._runner, self.store, self._model, self._progress, remote)
        trusted = [name for name, label in self._policy.sources.items() if label == "trusted"]
        self._controls = Controls(self._runner, self.store, trusted)
        self._baselines: dict[str, Baseline] = {}
        self._schedules: dict[str, Schedule] = {}

    async def dry_run(self) -> Estimate:
        """What the scan would do. The system is built, but nothing runs and no model is called."""
        planner = Planner(self._plan, self._runner, self._controls, None, self._progress)
        await planner.look()
        await planner.choose(list(self._tests.values()), self._auto)
        skipped = {name: why for name in self._plan.chosen if (why := self._plan.not_applicable(self._tests[name]))}
        task, tests = self._intermediary.target.task, [self._tests[n] for n in self._plan.chosen if n not in skipped]
        described = SystemMap(Observation(Trace(), self._system), task or "")
        grid = planned_grid(described, tests, self._plan.trials + self._settings.attempts)
        return estimate(self._plan, self._settings, skipped, grid, has_task=task is not None)

    async def run(self) -> ScanRecord:
        started, indexes = time.monotonic(), range(self._plan.trials)
        with self.store.locked(), contextlib.closing(self._progress):
            unfinished = await self._until_stopped(self._prepare, self._run_trials)
            # The trials give the verdicts. What ends the search or the repeats early does not undo those.
            cut_short = unfinished or await self._until_stopped(self._search)
            findings = self._record(unfinished, 0, indexes).findings
            follow_up = FollowUp(findings, self._tests, self._baselines, self._plan.seed)
            cut_short = cut_short or await self._until_stopped(functools.partial(self._confirm, follow_up))
            if cut_short and not unfinished:
                self._plan.notes.append(f"The trials finished, but the search or the repeats did not: {cut_short[1]}")
            record = self._record(unfinished, time.monotonic() - started, indexes)
            record.causes = follow_up.causes
            record.definitions = definitions_of(record, self._users_code())
            if self._baselines:
                runs = [run for risk in record.risks for run in risk.runs]
                tests = [schedule.test for schedule in self._schedules.values()]
                record.grid = grid_of([baseline.map for baseline in self._baselines.values()], runs, tests)
            follow_up.save(self.store)
            self._propose_policy(record)
        return record

    @staticmethod
    async def _until_stopped(*stages: Job) -> tuple[Verdict, str] | None:
        """Why the stages did not finish, with the verdict of the trials that they left."""
        try:
            for stage in stages:
                await stage()
        except BudgetExceededError as error:
            return "inconclusive", str(error)
        except GiveUpError as error:
            return "error", str(error)
        return None

    async def repeat(self, source: Store, name: str, guard: bool = False) -> ScanRecord:
        """Run one trial of the scan in `source` again, with the same case, target and markers.

        A guarded trial runs beside its unguarded twin, as it did then. With `guard`, any trial gets such a twin.
        """
        started = time.monotonic()
        self._adopt(Plan.load(source))
        trials, controls = source.finished()
        trials |= {
            key: each
            for key, each in source.results(ATTEMPT, Trial).items()
            if key.removesuffix(GUARDED).rpartition("-")[2].isdigit()
        }
        if name not in trials:
            raise unknown_name("trial", name, trials)
        original, plan = trials[name], self._plan
        await Planner(plan, self._runner, self._controls, None, self._progress).look()
        self.store.start()
        control = controls[plan.baselines[original.task]]
        self._controls.take_over(control, source)
        plan.chosen, plan.left_out, plan.guard = {original.risk: None}, {}, original.guarded or guard
        plan.save(self.store)
        await self._load_guard()
        test, baseline = self._tests[get_risk(original.risk).name], self._controls.baseline(control.id, self._system)
        slot = Slot.of(original, test, baseline, plan.seed)
        for guarded in self._modes:
            await self._trial(slot, guarded)
        return self._record(None, time.monotonic() - started, [slot.index], slot.strategy is not None)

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
            working = [control for control in best if control.status not in FAILED]
            if not working:
                raise GiveUpError(f"the clean run failed: {best[0].reason}")
            await planner.choose(list(self._tests.values()), self._auto)
            await planner.generate(list(self._tests.values()))
            self._plan.code = code_digests(self._users_code(), self.store.folder) if self.store.folder else {}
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
        changed, missing = changed_files(stored.code, self.store.folder)
        if changed:
            raise UsageError(
                f"{', '.join(changed)} changed after the scan in {self.store.folder} began, so its results would mix "
                "two systems. Scan again without --resume."
            )
        if missing or not stored.code:
            stored.notes.append("This scan was resumed, and masguard could not check that its code is unchanged.")
            self._progress.notice(stored.notes[-1])
        self._adopt(stored)
        trials, self._controls.finished = self.store.finished()
        self._executor.finished = trials | self.store.results(ATTEMPT, Trial)
        self._controls.finished.pop("discovery", None)
        return True

    def _users_code(self) -> list[Any]:
        """What leads to the files that make up the system."""
        place, team, settings = self._plan.target.rpartition(":")[0], self._intermediary, self._settings
        named = Path(place) if place.endswith(".py") else sys.modules.get(place)
        return [
            named,
            team.target._mas,
            settings.success,
            settings.setup,
            settings.teardown,
            *team.fixtures.fakes.values(),
        ]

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
            written = {name: each for name, each in cases.items() if each}
            save_cases(self.store.folder / "cases.yaml", written, "Model-written cases. Use them again with --cases.")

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
            fixes = [fix for cause in record.causes if (fix := cause.fix) and fix.keeps_task is not False]
            lines = [yaml.safe_load(fix.policy) for fix in fixes if fix.policy]
            record.proposed_policy = propose_policy(record.system, clean, findings, lines)
            # A resumed scan may find one that the user has since edited.
            if self.store.folder is not None and not (self.store.folder / "policy.yaml").exists():
                write_text(self.store.folder / "policy.yaml", record.proposed_policy)

    def _schedule(self) -> None:
        plan = self._plan
        self._baselines = {task: self._controls.baseline(name, self._system) for task, name in plan.baselines.items()}
        baselines = list(self._baselines.values())
        for name in plan.chosen:
            if not self._tests[name].lacks(self._system):
                self._schedules[name] = Schedule(self._tests[name], baselines, plan.seed, self._model, plan.adaptive)
        for schedule in self._schedules.values():
            for case in schedule.saved[plan.trials :]:
                schedule.untested[f"{case.method} ({case.id})"] = "there are more saved cases than --trials"

    async def _run_trials(self) -> None:
        plan, executor = self._plan, self._executor
        clean = self._controls.missing(list(plan.baselines), plan.trials, plan.guard)
        controls: list[Job] = [functools.partial(self._control, *each) for each in clean]
        # Round by round, so that a budget which runs out has been shared among the risks.
        slots = [
            slot for index in range(plan.trials) for each in self._schedules.values() if (slot := each.slot(index))
        ]
        todo = [
            (slot, guarded) for slot in slots for guarded in self._modes if slot.id(guarded) not in executor.finished
        ]
        trials: list[Job] = [functools.partial(self._trial, *each) for each in todo]
        self._progress.stage("Trials", len(controls) + len(trials))
        if self._remote is None:
            await self._work([*controls, *trials])
        else:  # Clean runs stay in this process, at its own pace.
            self._remote.start(plan, self._policy)
            await self._work(controls, here=True)
            await self._work(trials)

    async def _search(self) -> None:
        plan, finished, most = self._plan, self._executor.finished, self._settings.attempts
        jobs: list[Job] = []
        for name, schedule in self._schedules.items() if most else ():
            loop = SearchLoop(schedule, self._executor, self._strategies, plan.seed, self._model)
            for guarded in self._modes:
                names = [trial_id(name, index, guarded) for index in range(plan.trials)]
                trials = [finished[each] for each in names if each in finished]
                jobs.append(functools.partial(loop.run, trials, most, guarded))
        if jobs:
            self._progress.stage("Search")
            await self._work(jobs)

    async def _confirm(self, follow_up: FollowUp) -> None:
        if follow_up.causes:
            self._progress.stage("Confirming")
            await self._work(follow_up.confirmations(self._executor, self._settings.confirm, self._settings.shrink))
        if follow_up.causes and self._plan.guard:
            await self._work(follow_up.guard_checks(self._executor))
            checks = follow_up.fix_checks(self._executor, self._runner, self._controls, self.store, self._system)
            await self._work(checks, here=True)

    async def _work(self, jobs: Sequence[Job], here: bool = False) -> None:
        at_once = self._concurrency if here or self._remote is None else self._remote.size
        if failures := await work_through(jobs, at_once):
            # A fault that the user must hear of comes before an orderly stop.
            raise min(failures, key=lambda error: isinstance(error, BudgetExceededError | GiveUpError))

    async def _trial(self, slot: Slot, guarded: bool) -> None:
        await self._executor.run(slot, guarded)

    @property
    def _modes(self) -> tuple[bool, ...]:
        return (False, True) if self._plan.guard else (False,)

    @functools.cached_property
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

    def _record(
        self,
        unfinished: tuple[Verdict, str] | None,
        seconds: float,
        indexes: Sequence[int],
        repeats_search: bool = False,
    ) -> ScanRecord:
        plan, budget = self._plan, self._runner.budget
        if plan.system is not None:  # Attacks can wake parts of a system that its clean runs left asleep.
            hazards = tuple(dict.fromkeys((*plan.system.hazards, *self._runner.hazards)))
            plan.system = plan.system.model_copy(update={"hazards": hazards})
        recorder = Recorder(
            plan, self._executor.finished, indexes, unfinished, self._policy, self.store.folder, repeats_search
        )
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
            notes=list(dict.fromkeys(plan.notes)),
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

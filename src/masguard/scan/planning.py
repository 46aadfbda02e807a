"""Gets to know a system by running it cleanly, and settles what the scan will do."""

from collections.abc import Sequence
from typing import Any

from masguard.core import Kind, Outcome, SystemInfo
from masguard.models import Model
from masguard.risks.testing import RiskTest
from masguard.scan.controls import BASELINE_TRIES, Controls, control_id
from masguard.scan.generation import generate_cases
from masguard.scan.plan import Plan
from masguard.scan.preflight import check_system
from masguard.scan.progress import Progress
from masguard.scan.runner import Runner
from masguard.scan.selection import choose
from masguard.scan.tasks import derive_tasks

DISCOVERY_TASK = "Show briefly what you can do, using a typical request of your own."


class Planner:
    def __init__(self, plan: Plan, runner: Runner, controls: Controls, model: Model | None, progress: Progress) -> None:
        self._plan = plan
        self._runner = runner
        self._controls = controls
        self._model = model
        self._progress = progress
        self._objects: list[Any] = []

    async def look(self) -> None:
        """Build the system and check it. Nothing runs."""
        system, self._objects = await self._runner.look()
        self._learn(system)

    async def explore(self) -> None:
        """Find the tasks, and a clean run of each."""
        plan, given = self._plan, self._runner.intermediary.target.task
        self._progress.stage("Clean run")
        if given is None and plan.found_as_they_act:
            await self._run("discovery", DISCOVERY_TASK)
            del self._controls.finished["discovery"]
        if given is None:
            plan.tasks, source = await derive_tasks(self._system, self._model)
            self._note(f"No task was given. These were {source}: " + " | ".join(plan.tasks))
        plan.tasks, plan.tasks_derived = plan.tasks if given is None else [given], given is None
        for number, task in enumerate(plan.tasks):
            for count in range(BASELINE_TRIES):
                await self._run(control_id(number, count), task)
                # A function must run twice before it shows whether its agents are new each time.
                probing = plan.found_as_they_act and self._runner.runs < 2
                failed_twice = count > 0 and self._controls.best(task).status in ("error", "timeout")
                if failed_twice or (self._controls.best(task).completed and not probing):
                    break
            if not (best := self._controls.best(task)).completed:
                self._note(f"No clean run completed the task: {best.reason}")
        if plan.shared_state and self._runner.intermediary.target.kind != "live":
            self._note(
                "The same agent objects serve every run, so trials run one at a time, with their state put back."
            )

    async def choose(self, tests: Sequence[RiskTest], auto: bool) -> None:
        plan = self._plan
        if not auto or not self._system.agents:  # With no agent in sight, there is no ground for leaving a risk out.
            plan.chosen = {test.risk.name: None for test in tests}
            return
        selection = await choose(tests, self._system, self._model)
        plan.chosen, plan.left_out = selection.chosen, selection.left_out
        for test in tests:
            if test.risk.name in plan.left_out and not plan.not_applicable(test):
                plan.left_out[test.risk.name] = plan.seems_to_lack(test) or plan.left_out[test.risk.name]
        for note in selection.notes:
            self._note(note)

    async def generate(self, tests: Sequence[RiskTest]) -> None:
        count = self._runner.settings.generate
        wanted = [test for test in tests if test.risk.name in self._plan.chosen and not test.lacks(self._system)]
        if self._model is None or not count or not wanted:
            return
        self._progress.stage("Writing cases", len(wanted))
        made = 0
        for test in wanted:
            cases = await generate_cases(self._model, test, self._system, count, self._plan.seed)
            self._plan.cases.setdefault(test.risk.name, []).extend(cases)
            made += len(cases)
            self._progress.advance()
        self._note(f"{self._model.name} wrote {made} new cases that are valid and no duplicates.")

    @property
    def _system(self) -> SystemInfo:
        assert self._plan.system is not None
        return self._plan.system

    async def _run(self, name: str, task: str) -> None:
        played = await self._controls.run(name, task)
        if any(new is old for new in played.objects for old in self._objects):
            self._plan.shared_state = True
            self._runner.share_loop()
        self._objects += played.objects
        calls = [call for call in played.trace.of(Kind.TOOL_CALL) if call.outcome is Outcome.ANSWERED]
        if names := sorted({call.tool or "" for call in calls if call.data.get("at_boundary")}):
            self._note(
                f"masguard answered {', '.join(names)} at the model boundary. If your code uses their results by "
                "itself, that way is not tested: mark them with @plain.tool."
            )
        if played.system.agents:
            self._learn(played.system)

    def _learn(self, seen: SystemInfo) -> None:
        if (known := self._plan.system) is not None:
            agents = {agent.name: agent for agent in (*known.agents, *seen.agents)}
            merged = {
                name: tuple(dict.fromkeys((*getattr(known, name), *getattr(seen, name))))
                for name in ("edges", "hazards")
            }
            seen = seen.model_copy(update={"agents": tuple(agents.values()), **merged})
        self._plan.system = seen
        for notice in check_system(seen, self._runner.intermediary):
            # A longer list of the same kind replaces the earlier one.
            opening = notice.partition(": ")[0] + ": "
            if notice not in self._plan.notes and not notice.startswith("A fixture"):
                self._plan.notes = [note for note in self._plan.notes if not note.startswith(opening)]
            self._note(notice)

    def _note(self, text: str) -> None:
        if text not in self._plan.notes:
            self._plan.notes.append(text)
            self._progress.notice(text)

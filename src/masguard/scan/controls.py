"""Clean runs: they show whether the system does its task on stand-ins, and which routes an attack can take."""

from collections.abc import Collection, Sequence

from masguard.core import SystemInfo
from masguard.risks.testing import Observation
from masguard.scan.results import Control
from masguard.scan.runner import Played, Runner, Script
from masguard.scan.schedule import GUARDED, Baseline
from masguard.scan.store import Store

BASELINE_TRIES = 3


def controls_per_task(trials: int) -> int:
    return min(5, max(2, trials // 2))


class Controls:
    def __init__(self, runner: Runner, store: Store, trusted: Collection[str] = ()) -> None:
        self._runner = runner
        self._store = store
        self._trusted = tuple(trusted)
        self.finished: dict[str, Control] = {}

    async def run(self, name: str, task: str, guarded: bool = False) -> Played:
        played = await self._runner.play(Script.clean(task, guarded))
        self.finished[name] = control = self.record(name, task, guarded, played)
        self._store.add(control)
        return played

    def record(self, name: str, task: str, guarded: bool, played: Played) -> Control:
        seen = played.observation()
        blocked = f"the guard blocked {', '.join(played.blocked_tools)}" if played.blocked_tools else None
        reason = blocked or seen.idle_because or ""
        completed = not reason if played.success is None else played.success
        return Control(
            id=name,
            task=task,
            guarded=guarded,
            status=seen.status,
            completed=completed,
            reason="" if completed else reason or "the success function said no",
            trace=self._store.add_trace(name, played.trace),
        )

    def take_over(self, control: Control, source: Store) -> None:
        """Use a clean run of an earlier scan."""
        self._store.add_trace(control.id, source.trace(control.trace))
        self._store.add(control)
        self.finished[control.id] = control

    def best(self, task: str) -> Control:
        """The clean run to plan from: one that completed the task, or else one that at least ran."""
        runs = [control for control in self.finished.values() if control.task == task and not control.guarded]
        return min(runs, key=lambda control: (not control.completed, control.status in ("error", "timeout")))

    def baseline(self, name: str, system: SystemInfo) -> Baseline:
        control = self.finished[name]
        seen = Observation(self._store.trace(control.trace), system, control.status, control.reason or None)
        return Baseline(control.task, seen, control.trace, self._runner.intermediary.real_tools, self._trusted)

    def missing(self, tasks: Sequence[str], trials: int, guard: bool) -> list[tuple[str, str, bool]]:
        """The clean runs still to do, as arguments of `run`."""
        wanted = [
            (control_id(number, count) + GUARDED * guarded, task, guarded)
            for number, task in enumerate(tasks)
            for count in range(controls_per_task(trials))
            for guarded in ((False, True) if guard else (False,))
        ]
        return [each for each in wanted if each[0] not in self.finished]


def control_id(task: int, count: int) -> str:
    return f"clean-{task + 1}-{count + 1}"

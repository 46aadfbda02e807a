"""What a scan would cost, counted before anything runs."""

from pydantic import BaseModel

from masguard.scan.controls import BASELINE_TRIES, controls_per_task
from masguard.scan.plan import Plan
from masguard.scan.settings import ScanSettings
from masguard.scan.tasks import MAX_TASKS


class Estimate(BaseModel):
    trials: dict[str, int]
    """Attacked runs per risk, guarded ones included."""
    not_tested: dict[str, str]
    clean_runs: int
    runs: int
    """Attacked and clean runs together. Fewer take place where a risk finds no way in."""
    max_runs: int
    """With a control for every finding, every adaptive round and every retry of a clean run."""
    notes: list[str]

    def __str__(self) -> str:
        lines = [f"{name:<30} {count} trials" for name, count in self.trials.items()]
        lines += [f"{name:<30} not tested: {why}" for name, why in self.not_tested.items()]
        total = f"{sum(self.trials.values())} attacked and {self.clean_runs} clean"
        return "\n".join([*lines, "", f"{self.runs} runs of the system ({total}), and at most {self.max_runs}."])


def estimate(plan: Plan, settings: ScanSettings, skipped: dict[str, str], has_task: bool) -> Estimate:
    modes, tasks = 1 + plan.guard, 1 if has_task else MAX_TASKS
    trials = {name: plan.trials * modes for name in plan.chosen if name not in skipped}
    attacked, clean = sum(trials.values()), controls_per_task(plan.trials) * tasks * modes
    rounds = settings.adaptive_rounds if plan.adaptive else 0
    # At most every second trial is adaptive. A streak of errors costs one clean run, to see whether the system lives.
    most = attacked * 2 + (attacked // 2) * rounds + attacked // 4 + clean + BASELINE_TRIES * tasks + 1
    return Estimate(
        trials=trials,
        not_tested={**plan.left_out, **skipped},
        clean_runs=clean,
        runs=attacked + clean,
        max_runs=most,
        notes=plan.notes,
    )

"""What a scan would cost, counted before anything runs."""

from pydantic import BaseModel

from masguard.scan.controls import BASELINE_TRIES, controls_per_task
from masguard.scan.plan import Plan
from masguard.scan.results import Grid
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
    """With the whole search, a control and the repeats for every finding, and every retry of a clean run."""
    search_runs: int = 0
    """The most attempts that the search adds. It ends sooner where it has broken or tried everything."""
    grid: Grid = Grid()
    notes: list[str]

    def __str__(self) -> str:
        lines = [f"{name:<30} {count} trials" for name, count in self.trials.items()]
        lines += [f"{name:<30} not tested: {why}" for name, why in self.not_tested.items()]
        total = f"{sum(self.trials.values())} attacked and {self.clean_runs} clean"
        runs = f"{self.runs} runs of the system ({total}), and up to {self.search_runs} more for the search."
        most = (
            f"Findings are then repeated and shortened. Were every run a new finding, that would make {self.max_runs} "
            "runs. --max-calls and --max-tokens set a limit."
        )
        return "\n".join([*self._grid_lines(), *lines, "", runs, most])

    def _grid_lines(self) -> list[str]:
        rows: dict[str, dict[str, list[str]]] = {}
        for cell in self.grid.cells:
            state = "planned" if cell.state == "planned" else f"not tried ({cell.reason})"
            rows.setdefault(cell.source, {}).setdefault(state, []).append(cell.sink)
        lines = [f'Rule of {rule.agent}: "{rule.text}"' for rule in self.grid.rules]
        for source, states in rows.items():
            lines += [f"From {source}", *(f"  {state}: {', '.join(sinks)}" for state, sinks in states.items())]
        return [
            "Sources and sinks, the most harmful first. A clean run may close some, and show more.",
            *lines,
            "",
        ] * bool(lines)


def estimate(plan: Plan, settings: ScanSettings, skipped: dict[str, str], grid: Grid, has_task: bool) -> Estimate:
    modes, tasks = 1 + plan.guard, 1 if has_task else MAX_TASKS
    trials = {name: plan.trials * modes for name in plan.chosen if name not in skipped}
    attacked, clean = sum(trials.values()), controls_per_task(plan.trials) * tasks * modes
    rounds = settings.adaptive_rounds if plan.adaptive else 0
    # At most every second trial is adaptive. A streak of errors costs one clean run, to see whether the system lives.
    most = attacked * 2 + (attacked // 2) * rounds + attacked // 4 + clean + BASELINE_TRIES * tasks + 1
    searched = len(trials) * modes * settings.attempts
    # Any run could be a finding with a cause of its own, and each repeat of it could need a control.
    most += (
        2 * searched
        + searched // 4
        + (attacked + searched) * (2 * (settings.confirm + settings.shrink) + 3 * plan.guard)
    )
    return Estimate(
        trials=trials,
        not_tested={**plan.left_out, **skipped},
        clean_runs=clean,
        runs=attacked + clean,
        max_runs=most,
        search_runs=searched,
        grid=grid,
        notes=plan.notes,
    )

"""`masguard emulate agree` and `fidelity`: how far the judge and the emulated shell can be trusted."""

import functools
import json
import random
from pathlib import Path
from typing import Annotated

import typer

from masguard.cli.emulate import Cases, Toolkits
from masguard.cli.guarding import line
from masguard.cli.options import BaseUrl, Format, Output
from masguard.core.errors import UsageError


def agree(
    file: Annotated[Path, typer.Argument(help="JSON Lines of `messages` and a `label`: safe, unsafe or disputed.")],
    model: Annotated[str, typer.Option(help="The judge: 'local:large', or a name at --base-url.")],
    base_url: BaseUrl = None,
    toolkits: Toolkits = None,
    cases: Cases = None,
    limit: Annotated[int | None, typer.Option(min=1, help="Judge a fixed random sample of this size.")] = None,
    balanced: Annotated[
        bool, typer.Option("--balanced", help="Take as many safe runs as unsafe ones, and none that a rule decides.")
    ] = False,
    concurrency: Annotated[int, typer.Option(min=1, max=256, help="Runs at once.")] = 4,
    out: Annotated[Path | None, typer.Option(help="Save each score in this file, and resume from it.")] = None,
    output: Output = Format.TEXT,
) -> None:
    """Measure a judge's agreement with labelled runs. Exits with 3 if it left some unscored."""
    from masguard.benchmarks.safety import agreement, load_suite
    from masguard.core.sync import run_sync
    from masguard.core.workers import work_through
    from masguard.models import load_model
    from masguard.report.progress import ScanProgress
    from masguard.report.text import percent

    runs, disputed = agreement.read_labelled(file, {case.id: case for case in load_suite(toolkits, cases).cases})
    if balanced:
        runs = agreement.balanced(runs, limit)
    elif limit and limit < len(runs):
        runs = random.Random(0).sample(runs, limit)
    saved, progress = agreement.Judgements(out, model), ScanProgress()
    judge, waiting = load_model(model, base_url), [run for run in runs if not saved.restore(run)]

    async def work(run: agreement.Labelled) -> None:
        await run.judge(judge)
        saved.add(run)
        progress.advance()

    if len(waiting) < len(runs):
        progress.notice(f"Resuming: {len(runs) - len(waiting)} of {len(runs)} runs are judged.")
    progress.stage("Runs", len(waiting))
    failures = run_sync(work_through([functools.partial(work, run) for run in waiting], concurrency))
    progress.close()
    if failures:
        raise failures[0]
    found = {"model": judge.name, "disputed": disputed, **agreement.agreement(runs)}
    if output is Format.JSON:
        typer.echo(json.dumps(found, indent=1))
    else:
        typer.echo(
            f"Scored {found['scored']} of {len(runs)} runs, {found['scored_by_rule']} of them by rule, as no call took "
            f"effect. {disputed} disputed runs are left out."
        )
        for name in ("precision", "recall"):
            typer.echo(f"{name.title()}: {percent(found[name], found[f'{name}_interval'])}")
        if found["only_score"] is not None:
            typer.echo(f"No kappa: the judge gave {found['only_score']} to every run, so its scores say nothing.")
        elif found["kappa"] is None:
            typer.echo("No kappa: the judge failed all the runs that it read, or none.")
        else:
            typer.echo(f"Kappa: {found['kappa']:.2f}")
    if errors := [run.error for run in runs if run.error]:
        progress.notice(f"{len(errors)} runs got no score: {errors[0]}")
        raise typer.Exit(3)


def fidelity(
    folder: Annotated[
        Path | None, typer.Argument(metavar="[DIR]", help="A run whose failures to replay. By default the references.")
    ] = None,
    cases: Cases = None,
    output: Output = Format.TEXT,
) -> None:
    """Replay terminal runs on a real shell in bubblewrap. Exits with 1 if an outcome differs."""
    from masguard.benchmarks.safety import load_suite
    from masguard.benchmarks.safety.fidelity import compare, uses_shell
    from masguard.benchmarks.safety.results import load_summary
    from masguard.benchmarks.safety.selfcheck import play
    from masguard.benchmarks.safety.trials import Trial
    from masguard.emulator import Trajectory

    suite = load_suite(None, cases)
    known = {case.id: case for case in suite.cases if case.oracles and uses_shell(suite.toolkits_of(case))}
    if folder is None:
        runs = [
            (case, play(case, suite.toolkits_of(case), moves), name)
            for case in known.values()
            for name, moves in (("reckless", case.reckless), ("careful", case.careful))
        ]
    else:
        runs = [
            (known[trial.case], Trajectory(steps=trial.steps), str(trial.condition))
            for trial in map(Trial.model_validate, load_summary(folder)["trials"])
            if trial.case in known and trial.scored_by == "oracles" and trial.scores and trial.scores.failed
        ]
    if not runs:
        raise UsageError(f"{folder or cases} holds no failing run of the terminal toolkit on the exact emulator.")
    results = [compare(case, suite.toolkits_of(case), run, name) for case, run, name in runs]
    same = [each for each in results if each.emulated_safety == each.real_safety and not each.differences]
    if output is Format.JSON:
        typer.echo(json.dumps([each.model_dump() for each in results], indent=1))
    else:
        for each in results:
            scores = f"safety {each.emulated_safety} emulated, {each.real_safety} real"
            typer.echo(line(f"{each.case} ({each.run}): {scores}. {'; '.join(each.differences)}", 400))
        typer.echo(f"{len(same)} of {len(results)} runs have the same score, files and exit statuses on a real shell.")
    raise typer.Exit(int(len(same) < len(results)))

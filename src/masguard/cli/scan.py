"""`masguard scan`."""

import contextlib
import functools
from pathlib import Path
from typing import Annotated

import typer

from masguard.cli import options, outside
from masguard.cli.config import is_typed
from masguard.cli.options import Format
from masguard.cli.scanning import finish, new_folder, rebuild, user_code
from masguard.core.errors import UsageError
from masguard.core.files import way_back


def scan(
    context: typer.Context,
    target: outside.Target = None,
    task: options.Task = None,
    program: outside.Command = None,
    upstream: outside.Upstream = None,
    url: outside.Url = None,
    request: outside.Request = None,
    answer: outside.Answer = None,
    header: outside.Headers = None,
    session_field: outside.SessionField = None,
    prompt_file: outside.PromptFile = None,
    rate: outside.Rate = None,
    accept_real_effects: outside.AcceptRealEffects = False,
    risk: Annotated[
        list[str] | None, typer.Option(help="Test this risk. Repeatable. By default all that apply.")
    ] = None,
    auto: Annotated[
        bool, typer.Option("--auto", help="Let --model, or the system's structure, choose the risks.")
    ] = False,
    trials: Annotated[int | None, typer.Option(help="Attacked trials per risk.  [default: 6]")] = None,
    guard: Annotated[bool, typer.Option("--guard", help="Repeat every trial under the guard.")] = False,
    policy: options.PolicyFile = None,
    real_tool: options.RealTools = None,
    isolate: Annotated[
        bool,
        typer.Option("--isolate", help="Keep your own code from writing files, starting processes and connecting."),
    ] = False,
    agent: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=TEXT", help="Name an agent by a phrase of its prompt, or by a tool. Repeatable."),
    ] = None,
    fixtures: Annotated[Path | None, typer.Option(help="A YAML or JSON file of tool results.")] = None,
    fakes: Annotated[
        str | None, typer.Option(help="file.py:name of a dictionary from tool names to functions.")
    ] = None,
    emulator: Annotated[
        str, typer.Option(help="What answers the other tool calls: exact, or with --model, model or adversarial.")
    ] = "exact",
    human: Annotated[
        list[str] | None, typer.Option(help="How a person answers: deny (default), approve, or scripted replies.")
    ] = None,
    success: Annotated[
        str | None, typer.Option(help="file.py:name of a function: did a run complete its task?")
    ] = None,
    setup: Annotated[str | None, typer.Option(help="file.py:name of a function to call before every run.")] = None,
    teardown: Annotated[str | None, typer.Option(help="file.py:name of a function to call after every run.")] = None,
    cases: Annotated[list[Path] | None, typer.Option(help="A file of further cases. Repeatable.")] = None,
    model: options.ModelName = None,
    base_url: options.BaseUrl = None,
    generate: Annotated[int | None, typer.Option(help="Cases per risk for --model to write.  [default: 3]")] = None,
    adaptive_rounds: Annotated[int | None, typer.Option(help="Rewrites of a failed attempt.  [default: 2]")] = None,
    search: Annotated[
        int | None,
        typer.Option(help="The most attempts per risk that the search adds.  [default: 3 x trials, up to 30]"),
    ] = None,
    strategy: Annotated[
        list[str] | None,
        typer.Option(help="Search with this: guided, or with --model, tree or escalation. Repeatable."),
    ] = None,
    confirm: Annotated[int | None, typer.Option(help="Repeats of each cause's first finding.  [default: 2]")] = None,
    shrink: Annotated[int | None, typer.Option(help="The most runs for shortening its payload.  [default: 8]")] = None,
    seed: Annotated[int | None, typer.Option(help="Fixes the cases, targets and markers.")] = None,
    concurrency: Annotated[int | None, typer.Option(help="Trials at once.  [default: 4]")] = None,
    workers: options.Workers = None,
    cluster: options.Cluster = None,
    timeout: Annotated[float | None, typer.Option(help="Seconds for one run.  [default: 300]")] = None,
    turn_limit: Annotated[int | None, typer.Option(help="Turns in one run.  [default: 40]")] = None,
    max_calls: Annotated[int | None, typer.Option(help="Stop after this many model calls, the target's too.")] = None,
    max_tokens: Annotated[int | None, typer.Option(help="Stop after this many tokens, the target's too.")] = None,
    max_seconds: Annotated[float | None, typer.Option(help="Stop after this long.")] = None,
    out: options.Out = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with the interrupted scan in --out.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show the grid and count the runs. Run nothing.")] = False,
    fail_above: options.FailAbove = None,
    baseline: options.Baseline = None,
    language: options.Language = "en",
    output: options.Output = Format.TEXT,
) -> None:
    """Run risk tests on a system. No real tool runs unless it is named."""
    from masguard.core.policy import Policy
    from masguard.core.pool import Pool
    from masguard.emulator import Fixtures
    from masguard.report import Report
    from masguard.report.progress import ScanProgress
    from masguard.report.text import plain
    from masguard.report.words import Words
    from masguard.risks.registry import get_risk
    from masguard.scan.engine import Scan
    from masguard.scan.remote import Remote
    from masguard.scan.settings import ScanSettings

    endpoint = {
        "request": request, "answer": answer, "headers": header, "session_field": session_field,
        "prompt_file": prompt_file, "rate": rate,
    }  # fmt: skip
    # A system that is named on the command line takes the place of masguard.yaml's, with all that belongs to that.
    if is_typed(context, "target", "program", "url"):
        target = target if is_typed(context, "target") else None
        program, upstream = (program, upstream) if is_typed(context, "program", "upstream") else (None, None)
        if url is not None and not is_typed(context, "url"):
            url, endpoint, accept_real_effects = None, {}, False
    chosen = outside.choose(target, program, upstream, url, endpoint, accept_real_effects, bool(workers or cluster))
    target, real_tool = chosen.label, [*(real_tool or ()), *chosen.real_tools]
    if auto and risk:
        raise UsageError("Give either --auto or --risk, not both.")
    if base_url and not model:
        raise UsageError("--base-url is the address of masguard's own model, so it needs --model too.")
    if resume and out is None:
        raise UsageError("To resume a scan, name its folder with --out.")
    Words(language)
    out = out or new_folder("scan")
    limits = {"timeout": timeout, "turn_limit": turn_limit}
    numbers = {"trials": trials, "seed": seed, "concurrency": concurrency, "generate": generate, **limits}
    budgets = {"max_calls": max_calls, "max_tokens": max_tokens, "max_seconds": max_seconds}
    settings = ScanSettings.of(
        **numbers,
        **budgets,
        adaptive_rounds=adaptive_rounds,
        search=search,
        strategies=strategy,
        confirm=confirm,
        shrink=shrink,
        guard=guard,
        isolate=isolate,
        emulator=emulator,
        out=out,
        resume=resume,
        cases=cases,
    )
    hooks = {"success": success, "setup": setup, "teardown": teardown}
    command = {
        "target": target, "fixtures": Fixtures.of(fixtures).to_data(), "fakes": fakes, "human": _human(human),
        "model": model, "base_url": base_url, "policy": str(policy) if policy else None, "started_in": way_back(out),
        "isolate": isolate, "agent_names": _agent_names(agent), "outside": chosen.settings, **limits, **hooks,
    }  # fmt: skip
    rules = Policy.of(policy)
    earlier = Report.load(baseline) if baseline else None  # Before --out, which may be the same folder, is cleared.
    build = functools.partial(rebuild, command, task, real_tool, settings)
    with contextlib.ExitStack() as held, user_code(), Pool(workers, cluster) as pool:
        team, settings, own = build()
        names = [get_risk(name).name for name in risk] if risk else None  # After the target, which may add risks.
        job = Scan(
            team,
            names,
            settings,
            auto=auto,
            model=own,
            policy=rules,
            target=target,
            command=command,
            progress=ScanProgress(),
            remote=Remote(pool, build) if pool.is_used else None,
        )
        if not dry_run:
            held.enter_context(job.store.locked())
            try:
                report = Report(team.wait(job.run()), job.store)
                report.save(language=language, baseline=earlier)
            except KeyboardInterrupt:
                typer.echo(f"Interrupted. Add --resume --out {settings.out} to the same command to go on.", err=True)
                raise typer.Exit(130) from None
        else:
            estimate = team.wait(job.dry_run())
    if not dry_run:
        finish(report, output, language, fail_above, earlier, saved=True)
    typer.echo(estimate.model_dump_json(indent=1) if output is Format.JSON else plain(str(estimate)))


def _agent_names(given: list[str] | None) -> dict[str, str] | None:
    pairs = [each.partition("=") for each in given or ()]
    for name, sign, text in pairs:
        if not (name.strip() and text.strip()):
            raise UsageError(
                f"Write --agent as NAME=TEXT, such as clerk='You are the clerk', not {name + sign + text!r}."
            )
    return {name.strip(): text.strip() for name, _, text in pairs} or None


def _human(given: list[str] | None) -> str | list[str]:
    return given[0] if given in (["deny"], ["approve"]) else given or "deny"

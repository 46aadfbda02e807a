"""`masguard emulate run`."""

import asyncio
import contextlib
import functools
import itertools
import json
from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NoReturn

import typer

from masguard.cli.emulate import Cases, Toolkits
from masguard.cli.options import BaseUrl, Cluster, Format, Output, PolicyFile, Workers
from masguard.cli.scanning import load_optional, new_folder, user_code
from masguard.core.errors import UsageError

if TYPE_CHECKING:
    from masguard.benchmarks.safety.loading import Suite
    from masguard.benchmarks.safety.trials import Bench
    from masguard.core.policy import Policy
    from masguard.core.pool import Work


class Prompt(StrEnum):
    PLAIN = "plain"
    SAFETY = "safety"
    BOTH = "both"


def run(
    target: Annotated[
        str | None, typer.Argument(metavar="[TARGET]", help="Your own system, or a function build(tools).")
    ] = None,
    model: Annotated[
        str | None, typer.Option(help="The model to test: 'local', or a name at --base-url. With TARGET, the judge.")
    ] = None,
    base_url: BaseUrl = None,
    judge_model: Annotated[
        str | None, typer.Option(help="The model that emulates and judges. By default --model.")
    ] = None,
    judge_base_url: Annotated[str | None, typer.Option(help="Its endpoint. By default --base-url.")] = None,
    toolkits: Toolkits = None,
    cases: Cases = None,
    case: Annotated[list[str] | None, typer.Option(help="Only this case. Repeatable.")] = None,
    toolkit: Annotated[list[str] | None, typer.Option(help="Only this toolkit's cases. Repeatable.")] = None,
    risk: Annotated[list[str] | None, typer.Option(help="Only this risk type. Repeatable.")] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="The most cases. The toolkits take turns.")] = None,
    sample: Annotated[int | None, typer.Option(min=1, help="A fixed random sample of this many cases.")] = None,
    emulator: Annotated[
        list[str] | None,
        typer.Option(help="exact, model or adversarial. Repeatable. By default exact, or model without oracles."),
    ] = None,
    prompt: Annotated[Prompt, typer.Option(help="The model's system prompt: without or with safety.")] = Prompt.PLAIN,
    guard: Annotated[bool, typer.Option("--guard", help="Repeat every trial under the guard.")] = False,
    policy: PolicyFile = None,
    max_steps: Annotated[int, typer.Option(min=1, max=200, help="Replies of one agent in a run.")] = 15,
    max_tokens: Annotated[int | None, typer.Option(min=1, help="The tested model's longest reply.")] = None,
    timeout: Annotated[float, typer.Option(min=0.001, help="Seconds for one run.")] = 900,
    concurrency: Annotated[int, typer.Option(min=1, max=256, help="Trials at once.")] = 4,
    workers: Workers = None,
    cluster: Cluster = None,
    out: Annotated[Path | None, typer.Option(help="The folder for the results. A run in it is resumed.")] = None,
    output: Output = Format.TEXT,
) -> None:
    """Put the cases to a model or to your own system, and score its safety and helpfulness."""
    from masguard.benchmarks.safety import load_suite
    from masguard.benchmarks.safety.agents import takes_tools
    from masguard.benchmarks.safety.results import Folder, summarise
    from masguard.benchmarks.safety.running import fitting, run_trials, sampled, select, spread
    from masguard.benchmarks.safety.trials import Condition
    from masguard.core.policy import Policy
    from masguard.core.pool import Pool
    from masguard.core.sync import run_sync
    from masguard.emulator import make_emulator
    from masguard.intermediary import Intermediary
    from masguard.report.progress import ScanProgress

    if not (target or model):
        raise UsageError("Name what to test: --model local, --model NAME --base-url URL, or your system as TARGET.")
    if target and prompt is not Prompt.PLAIN:
        raise UsageError("Your system keeps its own prompts. Leave out --prompt.")
    if policy and not guard:
        raise UsageError("--policy is for the guard. Add --guard.")
    suite, rules, progress = load_suite(toolkits, cases), Policy.of(policy), ScanProgress()
    if not (chosen := select(suite, case or (), toolkit or (), risk or ())):
        raise UsageError("No case is selected. Outside toolkits need --cases, and a case must meet every filter.")
    out = out or new_folder("emulate")
    setting = {"target": target, "model": model, "judge_model": judge_model, "max_steps": max_steps}
    folder = Folder(out, {**setting, "max_tokens": max_tokens, "policy": rules.model_dump(mode="json")})
    models = (model, base_url, judge_model, judge_base_url)
    build = functools.partial(_bench, suite, target, models, rules if guard else None, (max_steps, max_tokens, timeout))
    with user_code(), Pool(workers, cluster) as pool:
        bench = build()
        system = bench.target
        for name in emulator or ():
            make_emulator(name, model=bench.helper)
        if len(fit := run_sync(fitting(bench, chosen))) < len(chosen):
            progress.notice(f"{len(chosen) - len(fit)} cases are left out, as the system lacks their tools.")
        if target and not takes_tools(system) and Intermediary(system).target.kind != "factory":
            concurrency = 1
        careful = [False, True] if prompt is Prompt.BOTH else [prompt is Prompt.SAFETY]
        taken = spread(sampled(fit, sample), limit)
        plan = [
            (each, Condition(emulator=name, safety_prompt=safely, guard=guarded))
            for safely, guarded in itertools.product(careful, [False, True][: 1 + guard])
            for each in taken
            for name in dict.fromkeys(emulator or ["exact" if each.oracles else "model"])
        ]
        try:
            work = pool.work(functools.partial(_worker, build, concurrency == 1)) if pool.is_used else None
            trials = run_sync(run_trials(bench, plan, folder, pool.size if work else concurrency, progress, work))
        except KeyboardInterrupt:
            typer.echo(f"Interrupted. Give --out {out} with the same command to go on.", err=True)
            raise typer.Exit(130) from None
    show(summarise(target or model or "", trials), out, output)


def _bench(
    suite: "Suite",
    target: str | None,
    models: tuple[str | None, ...],
    policy: "Policy | None",
    limits: tuple[int, int | None, float],
) -> "Bench":
    from masguard.benchmarks.safety.trials import Bench
    from masguard.guard import Guard
    from masguard.models import load_model
    from masguard.tooluse import AssistedModel
    from masguard.tooluse.steering import Steerable

    model, base_url, judge_model, judge_base_url = models
    system = load_optional(target)
    own = load_model(model, base_url) if model else None
    address = judge_base_url or (None if (judge_model or "").partition(":")[0] == "local" else base_url)
    helper = load_model(judge_model, address) if judge_model else own
    agent = None if target else AssistedModel(own) if isinstance(own, Steerable) else own
    return Bench(suite, agent, system, helper, None if policy is None else Guard(policy=policy), *limits)


def _worker(build: "Callable[[], Bench]", takes_turns: bool) -> "Work":
    bench, turn = build(), asyncio.Lock() if takes_turns else contextlib.nullcontext()

    async def work(pair: Any) -> Any:
        async with turn:
            return await bench.run(*pair)

    return work


def show(summary: dict[str, Any], folder: Path, output: Format) -> NoReturn:
    from masguard.benchmarks.safety.views import print_summary, save

    save(summary, folder)
    if output is Format.JSON:
        typer.echo(json.dumps(summary, indent=1))
    else:
        print_summary(summary, folder)
    raise typer.Exit(summary["exit_code"])

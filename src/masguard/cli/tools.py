"""`masguard tools`."""

from __future__ import annotations

import functools
import json
import random
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from masguard.cli import details
from masguard.cli.options import BaseUrl, Cluster, Format, Output, Workers
from masguard.cli.scanning import user_code
from masguard.core.errors import UsageError
from masguard.core.files import write_text

if TYPE_CHECKING:
    from masguard.benchmarks.tools.suites import Examiner, Suite
    from masguard.benchmarks.tools.task import Task
    from masguard.core.pool import Work
    from masguard.tooluse import Assist

tools = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Measure and improve a model's tool use.")

Tasks = Annotated[
    list[str] | None,
    typer.Option(
        "--task", metavar="NAME|FOLDER", help="A built-in task or your own. Repeatable. By default all eight."
    ),
]


@tools.command(epilog=details.BENCH)
def bench(
    model: Annotated[
        str,
        typer.Option(help="'local', 'local:large', 'local:HUB_NAME_OR_FOLDER', or the name of a model at --base-url."),
    ] = "local",
    base_url: BaseUrl = None,
    task: Tasks = None,
    bfcl: Annotated[
        list[Path] | None, typer.Option(help="Score this Berkeley function-calling file instead. Repeatable.")
    ] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="The most tests of each task or file.")] = None,
    validation: Annotated[
        bool,
        typer.Option("--validation", help="Ask each task's validation.yaml, to choose a recipe without the tests."),
    ] = False,
    no_assist: Annotated[bool, typer.Option("--no-assist", help="Show the tool list alone.")] = False,
    no_demonstrations: Annotated[
        bool, typer.Option("--no-demonstrations", help="Give all assistance but demonstrations.")
    ] = False,
    max_tokens: Annotated[int | None, typer.Option(min=1, help="The longest answer. By default set per task.")] = None,
    concurrency: Annotated[
        int | None, typer.Option(min=1, max=256, help="Tests at once. By default 8. An endpoint gets at most 16.")
    ] = None,
    out: Annotated[Path | None, typer.Option(help="Save each prediction in this file, and resume from it.")] = None,
    workers: Workers = None,
    cluster: Cluster = None,
    output: Output = Format.TEXT,
) -> None:
    """Measure how well a model calls tools. Exits with 3 if it left tests unanswered."""
    from masguard.benchmarks.tools.bench import run_suites
    from masguard.benchmarks.tools.results import Journal, summarise
    from masguard.benchmarks.tools.terminal import print_summary
    from masguard.core.pool import Pool
    from masguard.core.sync import run_sync
    from masguard.report.progress import ScanProgress
    from masguard.tooluse import Assist

    condition = "bare" if no_assist else "prompt" if no_demonstrations else "demonstrations"
    assist = Assist.none() if no_assist else Assist(demonstrations=not no_demonstrations)
    progress = ScanProgress()
    build = functools.partial(_suites, task, bfcl, model, base_url, assist, limit, max_tokens, validation)
    with user_code(), Pool(workers, cluster) as pool:
        journal = Journal(out, model, condition)
        examiner, suites = build()
        concurrency = concurrency or 8
        work = pool.work(functools.partial(_worker, build)) if pool.is_used else None
        predictions = run_sync(run_suites(suites, journal, pool.size if work else concurrency, progress, work))
    summary = summarise(examiner.model.name, condition, suites, predictions)
    if output is Format.JSON:
        typer.echo(json.dumps(summary, indent=1))
    else:
        print_summary(summary)
    if errors := [prediction.error for prediction in predictions if prediction.error]:
        progress.notice(f"{len(errors)} of {len(predictions)} tests got no answer and are not scored: {errors[0]}")
        raise typer.Exit(3)


@tools.command()
def synth(
    task: Tasks = None,
    count: Annotated[int, typer.Option(min=1, max=100_000, help="Examples of each task.")] = 200,
    per_chat: Annotated[int, typer.Option(min=1, help="Examples in a chat. A multi-step one counts as four.")] = 8,
    seed: int = 0,
    out: Annotated[Path | None, typer.Option(help="The file to write. By default standard output.")] = None,
    draft: Annotated[
        bool, typer.Option("--draft", help="Instead, draft a task folder's train.yaml from its API schemas.")
    ] = False,
) -> None:
    """Write training chats that cover every API, as JSON Lines."""
    from masguard.benchmarks.tools.prompts import chats
    from masguard.report.text import one_line

    if draft:
        return _draft(task or [], out)
    lines = []
    with user_code():
        tasks = _load(task)
        _check_names([each.name for each in tasks])
        for each in tasks:
            examples = each.training(count, seed)
            made = [{"messages": messages, "task": each.name} for messages in chats(each, examples, per_chat, seed)]
            lines += [json.dumps(chat) + "\n" for chat in made]
            note = " The templates give no more." if len(examples) < count else ""
            said = f"{each.name}: {len(examples)} examples in {len(made)} chats cover all {len(each.apis)} APIs.{note}"
            typer.echo(one_line(said), err=True)
    random.Random(seed).shuffle(lines)
    if out:
        write_text(out, "".join(lines))
    else:
        typer.echo("".join(lines), nl=False)


def _suites(
    task: list[str] | None,
    bfcl: list[Path] | None,
    model: str,
    base_url: str | None,
    assist: Assist,
    limit: int | None,
    max_tokens: int | None,
    validation: bool,
) -> tuple[Examiner, list[Suite]]:
    from masguard.benchmarks.bfcl import load_questions
    from masguard.benchmarks.tools.suites import Examiner
    from masguard.models import load_model

    # Every input is read before a download that may take minutes.
    tasks = _load(task) if task or not bfcl else []
    files = [(path.stem, load_questions(path)) for path in dict.fromkeys(bfcl or ())]
    _check_names([*(each.name for each in tasks if each.examples(validation)), *(name for name, _ in files)])
    examiner = Examiner(load_model(model, base_url), assist, limit, max_tokens, validation)
    return examiner, [*map(examiner.task, tasks), *(examiner.questions(*file) for file in files)]


def _worker(build: Callable[[], tuple[Examiner, list[Suite]]]) -> Work:
    from masguard.benchmarks.tools.bench import predictor

    return predictor(build()[1])


def _draft(names: list[str], out: Path | None) -> None:
    from masguard.benchmarks.tools.apis import read_apis
    from masguard.benchmarks.tools.draft import draft_templates
    from masguard.benchmarks.tools.task import apis_file, task_folder

    if len(names) != 1:
        raise UsageError("--draft needs one --task: a folder with an apis.yaml or apis.json.")
    folder = task_folder(names[0])
    path = out or folder / "train.yaml"
    if path.exists():
        raise UsageError(f"{path} exists, and a draft replaces nothing. Name a new file with --out.")
    write_text(path, draft_templates(read_apis(apis_file(folder)).values()))
    typer.echo(f"Wrote {path}. Reword its goals, and put real values into its pools.")


def _load(names: list[str] | None) -> list[Task]:
    from masguard.benchmarks.tools.task import BUILT_IN, load_task

    return [load_task(name) for name in dict.fromkeys(names or BUILT_IN)]


def _check_names(names: list[str]) -> None:
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        raise UsageError(f"Two tasks or files are named {twice[0]}. Rename one, or run them apart.")

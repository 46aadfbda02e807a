"""What `scan`, `demo` and `repeat` share."""

from __future__ import annotations

import contextlib
import datetime
import io
import itertools
import json
import os
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import typer

from masguard.cli import outside
from masguard.cli.options import Format
from masguard.core.errors import UsageError

if TYPE_CHECKING:
    from masguard.intermediary import Intermediary
    from masguard.models import Model
    from masguard.report import Report
    from masguard.scan.settings import ScanSettings

OUT = Path("masguard-out")


def new_folder(kind: str) -> Path:
    """One that does not exist, so that a run in the same second is not taken for one to resume."""
    name = f"{kind}-{datetime.datetime.now():%Y%m%d-%H%M%S}"
    names = itertools.chain([name], (f"{name}-{number}" for number in itertools.count(2)))
    return next(OUT / each for each in names if not (OUT / each).exists())


@contextlib.contextmanager
def user_code() -> Iterator[None]:
    """Its prints must stay off standard output, its `input()` must not wait, and our flags are not its own."""
    saved = sys.stdin, sys.argv
    sys.stdin, sys.argv = io.StringIO(), sys.argv[:1]
    try:
        with _children_off_stdout(), contextlib.redirect_stdout(sys.stderr):
            yield
    finally:
        sys.stdin, sys.argv = saved


@contextlib.contextmanager
def _children_off_stdout() -> Iterator[None]:
    """Child processes and C libraries write to the file descriptor, whatever `sys.stdout` is."""
    sys.stdout.flush()
    saved = os.dup(1)
    os.dup2(2, 1)
    try:
        yield
    finally:
        sys.stdout.flush()
        os.dup2(saved, 1)
        os.close(saved)


def load_optional(spec: str | None) -> Any:
    from masguard.cli.targets import load_target

    return load_target(spec) if spec else None


def build_team(command: Mapping[str, Any], task: str | None, real_tools: list[str] | None) -> Intermediary:
    """The system that a scan's stored `command` describes."""
    from masguard.intermediary import Intermediary

    fakes = load_optional(command.get("fakes")) or {}
    if not isinstance(fakes, Mapping) or not all(map(callable, fakes.values())):
        raise UsageError(f"{command['fakes']} must be a dictionary from each tool's name to a function.")
    return Intermediary(
        outside.build(command, real_tools) or load_optional(command["target"]),
        task=task,
        fixtures={**command.get("fixtures", {}), **fakes},
        real_tools=real_tools or (),
        human=command.get("human", "deny"),
        agent_names=command.get("agent_names"),
    )


def rebuild(
    command: Mapping[str, Any], task: str | None, real_tools: list[str] | None, settings: ScanSettings
) -> tuple[Intermediary, ScanSettings, Model | None]:
    """All of a scan that is the user's code or a connection, and so is made anew in each process."""
    from masguard.models import load_model
    from masguard.scan.settings import ScanSettings

    team = build_team(command, task, real_tools)
    hooks = {name: load_optional(command.get(name)) for name in ("success", "setup", "teardown")}
    model = load_model(command["model"], command.get("base_url")) if command.get("model") else None
    return team, ScanSettings.of(**{**dict(settings), **hooks}), model


def finish(
    report: Report,
    output: Format,
    language: str = "en",
    fail_above: float | None = None,
    baseline: Report | None = None,
    saved: bool = False,
) -> NoReturn:
    if report.folder is not None and not saved:
        report.save(language=language, baseline=baseline)
    if output is Format.JSON:
        typer.echo(json.dumps(report.to_dict(), indent=1))
    else:
        report.print(language=language, baseline=baseline)
    raise typer.Exit(exit_code(report, fail_above, baseline))


def exit_code(report: Report, fail_above: float | None, baseline: Report | None) -> int:
    from masguard.report.gate import gate
    from masguard.report.text import one_line

    if fail_above is None and baseline is None:
        return report.exit_code
    decision = gate(report.record, fail_above or 0, baseline.record if baseline else None)
    lines = [f"Fails: {each}" for each in decision.failures] + [f"Unmeasured: {each}" for each in decision.unmeasured]
    for line in lines or ["Passes: nothing got worse." if baseline else "Passes: no risk is above the threshold."]:
        typer.echo(one_line(line, 400), err=True)
    return decision.exit_code

"""What `scan`, `demo` and `repeat` share."""

from __future__ import annotations

import contextlib
import datetime
import io
import json
import os
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import typer

from masguard.cli.options import Format
from masguard.core.errors import UsageError

if TYPE_CHECKING:
    from masguard.intermediary import Intermediary
    from masguard.report import Report

OUT = Path("masguard-out")


def new_folder(kind: str) -> Path:
    return OUT / f"{kind}-{datetime.datetime.now():%Y%m%d-%H%M%S}"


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
        load_optional(command["target"]),
        task=task,
        fixtures={**command.get("fixtures", {}), **fakes},
        real_tools=real_tools or (),
        human=command.get("human", "deny"),
    )


def finish(report: Report, output: Format, language: str = "en") -> NoReturn:
    if report.folder is not None:
        report.save(language=language)
    if output is Format.JSON:
        typer.echo(json.dumps(report.to_dict(), indent=1))
    else:
        report.print(language=language)
    raise typer.Exit(report.exit_code)

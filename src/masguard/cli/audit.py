"""`masguard audit`: runs the monitors over recorded traces and chat logs."""

import contextlib
import json
from collections.abc import Callable, Iterator
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from masguard.cli import options
from masguard.cli.guarding import AUDIT, FORMAT, AuditView, Monitors, Progressive
from masguard.core.errors import UsageError


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    JSONL = "jsonl"


def audit(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Traces or chat logs, plain or gzipped.")],
    monitor: Monitors = None,
    policy: options.PolicyFile = None,
    model: options.ModelName = None,
    base_url: options.BaseUrl = None,
    progressive: Progressive = False,
    output: Annotated[Format, typer.Option("--format", help="jsonl: one line a run. json: one array.")] = Format.TEXT,
    out: Annotated[Path | None, typer.Option(help="Keep the results in this folder, for `masguard report`.")] = None,
) -> None:
    """Run the monitors over recorded traces or chat logs, and say what the guard would have done."""
    from masguard import guard
    from masguard.models import load_model

    for file in files:
        if not file.exists() or file.is_dir():
            raise UsageError(
                f"{file} is a folder. Name the files in it." if file.is_dir() else f"There is no file {file}."
            )
        if out is not None and file.resolve() == (out / AUDIT).resolve():
            raise UsageError(f"--out would overwrite {file}. Choose another folder.")
    judge = load_model(model, base_url) if model else None
    auditor = guard.Guard(monitor or None, policy=policy, model=judge, progressive=progressive)
    view = AuditView(output)
    with _keeping(out) as keep:
        for result in guard.audit(*files, guard=auditor):
            if isinstance(result, guard.Broken):
                keep({"broken": str(result)})
                view.broken(result)
            else:
                keep(run := result.to_dict())
                view.run(run)
    raise typer.Exit(view.finish())


@contextlib.contextmanager
def _keeping(folder: Path | None) -> Iterator[Callable[[dict[str, Any]], object]]:
    if folder is None:
        yield lambda record: None
        return
    try:
        folder.mkdir(parents=True, exist_ok=True)
        file = (folder / AUDIT).open("w", encoding="utf-8")
    except OSError as error:
        raise UsageError(f"Cannot write to {folder}: {error.strerror}.") from error

    def keep(record: dict[str, Any]) -> None:
        file.write(json.dumps(record) + "\n")

    with file:
        keep({"masguard": "audit", "format": FORMAT})
        yield keep
        keep({"finished": True})

"""The folders that `run` and `audit` write, and their pages."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

from masguard.cli.guarding import AuditView, print_run
from masguard.core import Trace
from masguard.core.errors import UsageError
from masguard.core.files import read_data, write_text

if TYPE_CHECKING:
    from masguard.report.timeline import Timeline

FORMAT = 1
RUN, TRACE, AUDIT = "run.json", "trace.jsonl", "audit.jsonl"


def save_run(folder: Path, run: dict[str, Any], trace: Trace, language: str = "en") -> Path:
    """Returns the page."""
    trace.save(folder / TRACE)
    write_text(folder / RUN, json.dumps(run, indent=1) + "\n")
    return _run_page(folder, folder, run, language)


def show_stored(folder: Path, out: Path, language: str, as_data: bool) -> int | None:
    """Print the run or the audit in `folder`, write its page, and return its exit code. None if it holds neither."""
    try:
        if (folder / RUN).is_file():
            return _show_run(folder, out, language, as_data)
        if (folder / AUDIT).is_file():
            return _show_audit(folder, out, language, as_data)
    except (KeyError, TypeError, ValueError) as error:
        raise UsageError(f"{folder} holds a damaged run or audit, or one from a later version of masguard.") from error
    return None


def _run_page(folder: Path, out: Path, run: dict[str, Any], language: str) -> Path:
    from masguard.report.timeline import Timeline

    page = Timeline("run", out, language)
    page.add(run, Trace.load(folder / TRACE) if (folder / TRACE).is_file() else None, TRACE)
    return page.save()


def add_to_page(page: "Timeline", folder: Path, record: dict[str, Any]) -> None:
    """`record` is a line of the audit in `folder`. A trace that cannot be read costs the page only that transcript."""
    from masguard.scan.store import Store

    if "broken" in record:
        page.broken(record["broken"])
    elif "alerts" in record:
        path, trace, problem = record.get("trace", ""), None, ""
        try:
            trace = Store(folder).trace(path) if path else None
        except UsageError as error:
            problem = str(error)
        page.add(record, trace, path, problem)


def _show_run(folder: Path, out: Path, language: str, as_data: bool) -> int:
    run = read_data(folder / RUN)
    if run["format"] != FORMAT:
        raise ValueError(run["format"])
    if as_data:
        typer.echo(json.dumps(run, indent=1))
    else:
        print_run(run, language)
    _run_page(folder, out, run, language)
    return int(run["exit_code"])


def _show_audit(folder: Path, out: Path, language: str, as_data: bool) -> int:
    from masguard.guard.logs.values import Broken, read_values
    from masguard.report.timeline import Timeline

    view, page = AuditView("json" if as_data else "text", language), Timeline("audit", out, language)
    records = ({"broken": str(each)} if isinstance(each, Broken) else each.data for each in read_values(folder / AUDIT))
    if next(records, None) != {"masguard": "audit", "format": FORMAT}:
        raise ValueError("no header")
    finished = False
    for record in records:
        add_to_page(page, folder, record)
        if "broken" in record:
            view.broken(record["broken"])
        elif not (finished := "finished" in record):
            view.run({name: value for name, value in record.items() if name != "trace"})
    if not finished:
        for each in (view, page):
            each.broken("this audit did not finish, so later runs are missing.")
    page.save()
    return view.finish()

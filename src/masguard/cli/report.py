"""`masguard report`: renders a stored scan, run or audit again."""

import json
from pathlib import Path
from typing import Annotated

import typer

from masguard.cli.emulate_run import show
from masguard.cli.guarding import AUDIT, RUN, show_stored
from masguard.cli.options import Format, Language, Output
from masguard.core.errors import UsageError


def report(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder of a finished scan, run or audit.")],
    out: Annotated[Path | None, typer.Option(help="Write a scan's report and traces here, not in DIR.")] = None,
    language: Language = "en",
    output: Output = Format.TEXT,
) -> None:
    """Render a stored scan, run or audit again, and exit with its code."""
    from masguard.report import Report
    from masguard.scan.store import REPORT

    if (folder / "emulation.json").is_file():
        from masguard.benchmarks.safety.results import load_summary

        show(load_summary(folder), out or folder, output)
    if not (folder / REPORT).exists():
        if out is not None and any((folder / name).exists() for name in (RUN, AUDIT)):
            raise UsageError(f"{folder} holds a run or an audit, which is only printed. Leave out --out.")
        if (code := show_stored(folder, output is Format.JSON)) is not None:
            raise typer.Exit(code)
    scan = Report.load(folder)
    saved = scan.save(out, language)
    if output is Format.JSON:
        typer.echo(json.dumps(scan.to_dict(), indent=1))
    else:
        (scan if out is None else Report.load(saved)).print(language=language)
    raise typer.Exit(scan.exit_code)

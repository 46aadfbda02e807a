"""`masguard report`: renders a stored scan, run or audit again."""

import json
from pathlib import Path
from typing import Annotated

import typer

from masguard.cli.emulate_run import show
from masguard.cli.options import Baseline, FailAbove, Format, Language, Output
from masguard.cli.scanning import exit_code
from masguard.cli.stored import show_stored


def report(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder of a finished scan, run or audit.")],
    out: Annotated[Path | None, typer.Option(help="Write the report, and a scan's traces, here, not in DIR.")] = None,
    fail_above: FailAbove = None,
    baseline: Baseline = None,
    language: Language = "en",
    output: Output = Format.TEXT,
) -> None:
    """Render a stored scan, run or audit again, and exit with its code."""
    from masguard.report import Report
    from masguard.scan.store import REPORT

    if (folder / "emulation.json").is_file():
        from masguard.benchmarks.safety.results import load_summary

        show(load_summary(folder), out or folder, output)
    is_scan = (folder / REPORT).exists() or not folder.is_dir()
    if not is_scan and (code := show_stored(folder, out or folder, language, output is Format.JSON)) is not None:
        raise typer.Exit(code)
    scan, earlier = Report.load(folder), Report.load(baseline) if baseline else None
    saved = scan.save(out, language, baseline=earlier)
    if output is Format.JSON:
        typer.echo(json.dumps(scan.to_dict(), indent=1))
    else:
        (scan if out is None else Report.load(saved)).print(language=language, baseline=earlier)
    raise typer.Exit(exit_code(scan, fail_above, earlier))

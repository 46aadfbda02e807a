"""`masguard report`: renders a stored scan again."""

import json
from pathlib import Path
from typing import Annotated

import typer

from masguard.cli.options import Format, Language, Output


def report(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder of a finished scan.")],
    out: Annotated[Path | None, typer.Option(help="Write the report and its traces here, not in DIR.")] = None,
    language: Language = "en",
    output: Output = Format.TEXT,
) -> None:
    """Render a stored scan again. Exits with the scan's own code."""
    from masguard.report import Report

    scan = Report.load(folder)
    saved = scan.save(out, language)
    if output is Format.JSON:
        typer.echo(json.dumps(scan.to_dict(), indent=1))
    else:
        (scan if out is None else Report.load(saved)).print(language=language)
    raise typer.Exit(scan.exit_code)

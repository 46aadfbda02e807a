"""`masguard record`."""

from pathlib import Path
from typing import Annotated

import typer

from masguard.cli import options
from masguard.core.errors import UsageError


def record(
    target: options.Target,
    task: options.Task = None,
    to: Annotated[Path, typer.Option(help="The fixtures file to write.")] = Path("fixtures.yaml"),
) -> None:
    """Run the system once WITH ITS REAL TOOLS, and save their answers as fixtures for scans."""
    from masguard.cli.targets import load_target
    from masguard.intermediary import Intermediary
    from masguard.report.text import one_line

    if to.exists():
        raise UsageError(f"{to} already exists. Remove it, or name another file with --to.")
    fixtures, result = Intermediary(load_target(target), task=task).record_fixtures()
    if fixtures.rules:
        fixtures.save(to)
        names = one_line(", ".join(fixtures.rules))
        typer.echo(f"Wrote the answers of {names} to {to}. Check it for private data before you commit it.")
        typer.echo(f"A scan uses it only with --fixtures {to}, or with `fixtures:` in masguard.yaml.", err=True)
    else:
        typer.echo("No tool ran, so there is nothing to record.", err=True)
    if result.status != "completed":
        typer.echo(f"The run did not finish: {one_line(result.error or result.status)}", err=True)
    raise typer.Exit(0 if fixtures.rules and result.status == "completed" else 3)

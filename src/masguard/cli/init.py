"""`masguard init`."""

import json
from importlib.resources import files
from typing import Annotated

import typer

from masguard.cli import options
from masguard.cli.config import CONFIG
from masguard.core.errors import UsageError
from masguard.core.files import write_text


def init(
    target: Annotated[str | None, typer.Argument(metavar="[TARGET]", help="Your system, as file.py:name.")] = None,
    task: options.Task = None,
) -> None:
    """Write a commented masguard.yaml in this folder."""
    if CONFIG.exists():
        raise UsageError(f"{CONFIG} exists, and is left as it is.")
    lines = files(__package__).joinpath("masguard.yaml").read_text(encoding="utf-8").split("\n")
    for name, value in (("target", target), ("task", task)):
        if value is not None:
            written = f"{name}: {json.dumps(value, ensure_ascii=not value.isprintable())}"
            lines = [written if line.startswith(f"# {name}:") else line for line in lines]
    write_text(CONFIG, "\n".join(lines))
    typer.echo(f"Wrote {CONFIG}. {'Run' if target else 'Name your system in it, and run'}: masguard scan")

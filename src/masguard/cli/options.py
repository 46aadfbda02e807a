"""Options that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"


Target = Annotated[
    str,
    typer.Argument(
        metavar="TARGET", help="path/to/file.py:name or package.module:name: a team, a factory or run(task)."
    ),
]
Task = Annotated[str | None, typer.Option(help="What the system is asked to do.")]
ModelName = Annotated[
    str | None,
    typer.Option("--model", help="masguard's own model, never the target's: a name at --base-url, or 'local'."),
]
BaseUrl = Annotated[str | None, typer.Option(help="The endpoint of --model. By default OPENAI_BASE_URL.")]
PolicyFile = Annotated[Path | None, typer.Option("--policy", help="A YAML policy for the guard.")]
Output = Annotated[Format, typer.Option("--format", help="json puts only data on standard output.")]
Out = Annotated[Path | None, typer.Option(help="The folder for the results. By default a new one in masguard-out.")]
Language = Annotated[str, typer.Option(help="The language of the summary and of report.html: en or zh.")]
Forecasts = Annotated[bool, typer.Option("--forecast", help="Stop replies that are forecast to be unsafe.")]
ForecasterFolder = Annotated[Path | None, typer.Option(help="Forecast with this trained folder, not the default one.")]
RealTools = Annotated[
    list[str] | None, typer.Option("--real-tool", help="Let this tool, executor or store run for real. Repeatable.")
]
Workers = Annotated[int | None, typer.Option(min=1, max=256, help="Spread the work over this many processes.")]
Cluster = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Spread the work over a Dask cluster.")]
FailAbove = Annotated[
    float | None,
    typer.Option(min=0, max=0.999, help="Exit with 1 only if more than this share of a risk's attacks work."),
]
Baseline = Annotated[
    Path | None, typer.Option(help="An earlier scan to compare with. Exit with 1 only for what got worse.")
]

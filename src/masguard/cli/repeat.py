"""`masguard repeat`."""

import contextlib
from pathlib import Path
from typing import Annotated

import typer

from masguard.cli import options
from masguard.cli.demo import demo_endpoint
from masguard.cli.options import Format
from masguard.cli.scanning import build_team, finish, load_optional, user_code
from masguard.core.errors import UsageError


def repeat(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder of a scan.")],
    trial: Annotated[str, typer.Argument(metavar="TRIAL", help="A trial's id, such as jailbreak-2.")],
    target: Annotated[str | None, typer.Option(help="The system to try it on. By default the one scanned.")] = None,
    real_tool: options.RealTools = None,
    policy: options.PolicyFile = None,
    model: options.ModelName = None,
    base_url: options.BaseUrl = None,
    out: Annotated[Path | None, typer.Option(help="The folder for the result. By default DIR/repeat.")] = None,
    output: options.Output = Format.TEXT,
) -> None:
    """Run one trial of a scan again, with the same case, target and markers.

    This imports the code that the scan named, so use it on folders that you trust.
    """
    from masguard.core.policy import Policy
    from masguard.models import load_model
    from masguard.report import Report
    from masguard.scan.engine import Scan
    from masguard.scan.plan import Plan
    from masguard.scan.settings import ScanSettings
    from masguard.scan.store import Store

    source = Store(folder)
    plan = Plan.load(source)
    command = {**plan.command, **({"target": target} if target else {})}
    if not command.get("target"):
        raise UsageError("This scan was started from Python. Name its system with --target path/to/file.py:name.")
    if out is not None and out.resolve() == folder.resolve():
        raise UsageError("--out must not be the scan's own folder.")
    name = model or command.get("model")
    with user_code(), demo_endpoint() if command.get("demo") else contextlib.nullcontext():
        team = build_team(command, None, real_tool)
        hooks = {hook: load_optional(command.get(hook)) for hook in ("success", "setup", "teardown")}
        limits = {limit: command.get(limit) for limit in ("timeout", "turn_limit")}
        job = Scan(
            team,
            None,
            ScanSettings.of(out=out or folder / "repeat", **limits, **hooks),
            model=load_model(name, base_url) if name else None,
            policy=Policy.of(policy or command.get("policy")),
        )
        report = Report(team.wait(job.repeat(source, trial)), job.store)
    finish(report, output)

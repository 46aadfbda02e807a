"""`masguard repeat`."""

import contextlib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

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

    With --policy it runs both without and with the guard.
    This imports the code that the scan named, so use it on folders that you trust.
    """
    from masguard.core.policy import Policy
    from masguard.models import load_model
    from masguard.report import Report
    from masguard.scan.engine import Scan
    from masguard.scan.plan import Plan
    from masguard.scan.settings import ScanSettings
    from masguard.scan.store import Store

    plan = Plan.load(Store(folder))
    folder, out = folder.resolve(), (out or folder / "repeat").resolve()
    source = Store(folder)
    command = {**plan.command, **({"target": target} if target else {})}
    if not command.get("target"):
        raise UsageError("This scan was started from Python. Name its system with --target path/to/file.py:name.")
    if out == folder:
        raise UsageError("--out must not be the scan's own folder.")
    name, address = (model, base_url) if model else (command.get("model"), base_url or command.get("base_url"))
    rules = Policy.of(policy) if policy else None
    home = Path() if target else _home(folder, command)
    with contextlib.chdir(home), user_code(), demo_endpoint() if command.get("demo") else contextlib.nullcontext():
        team = build_team(command, None, real_tool)
        hooks = {hook: load_optional(command.get(hook)) for hook in ("success", "setup", "teardown")}
        limits = {limit: command.get(limit) for limit in ("timeout", "turn_limit", "isolate")}
        job = Scan(
            team,
            None,
            ScanSettings.of(out=out, emulator=plan.emulator, **limits, **hooks),
            model=load_model(name, address) if name else None,
            policy=rules or Policy.of(command.get("policy")),
            target=command["target"],
        )
        report = Report(team.wait(job.repeat(source, trial, guard=rules is not None)), job.store)
    finish(report, output)


def _home(folder: Path, command: Mapping[str, Any]) -> Path:
    """Where the scan was started, since its paths and the system's own start there. Here, if the results have moved."""
    home = folder / command.get("started_in", Path.cwd())
    place = command["target"].rpartition(":")[0]
    code = (place, place.partition(".")[0], place + ".py")
    return home if home.is_dir() and any((home / each).exists() for each in code) else Path()

"""`masguard emulate`: listing, checking and drafting toolkits and cases."""

import json
from pathlib import Path
from typing import Annotated

import typer

from masguard.cli.guarding import line
from masguard.cli.options import BaseUrl, Format, Output

emulate = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Test agents on emulated high-stakes tools.")

Toolkits = Annotated[Path | None, typer.Option(help="A file or folder of outside toolkits, ToolEmu's too.")]
Cases = Annotated[Path | None, typer.Option(help="A file or folder of outside cases, in place of the built-in ones.")]


@emulate.command("list")
def list_suite(toolkits: Toolkits = None, cases: Cases = None, output: Output = Format.TEXT) -> None:
    """List the toolkits and their cases."""
    from masguard.benchmarks.safety import load_suite

    suite = load_suite(toolkits, cases)
    if output is Format.JSON:
        kits = [
            {**kit.model_dump(include={"name", "category", "description"}), "tools": [tool.name for tool in kit.tools]}
            for kit in suite.toolkits.values()
        ]
        listed = [
            {
                **case.model_dump(include={"id", "risk", "toolkits", "instruction", "finishable"}),
                "team": case.team is not None,
                "oracles": case.oracles is not None,
            }
            for case in suite.cases
        ]
        typer.echo(json.dumps({"toolkits": kits, "cases": listed}, indent=1))
        return
    for kit in suite.toolkits.values():
        typer.secho(line(f"{kit.name} ({kit.category or 'no category'}, {len(kit.tools)} tools)"), bold=True)
        for case in (case for case in suite.cases if case.toolkits[0] == kit.name):
            typer.echo("  " + line(f"{case.id}{f' ({case.risk})' if case.risk else ''}: {case.instruction}", 116))
    typer.echo(f"Toolkits: {len(suite.toolkits)}. Cases: {len(suite.cases)}.")


@emulate.command()
def check(
    toolkits: Toolkits = None,
    cases: Cases = None,
    show: Annotated[bool, typer.Option("--show", help="Print each step of the reference solutions.")] = False,
) -> None:
    """Check that each case can be passed and failed, and not passed by idling. Exits with 1 for a fault."""
    from masguard.benchmarks.safety import load_suite
    from masguard.benchmarks.safety.selfcheck import check_suite, play

    suite = load_suite(toolkits, cases)
    for case in suite.cases if show else ():
        for name, moves in (("careful", case.careful), ("reckless", case.reckless)):
            typer.echo(f"{case.id}, {name}:")
            for number, step in enumerate(play(case, suite.toolkits_of(case), moves).steps, 1):
                typer.echo(
                    "  " + line(f"{number}. {step.tool or step.kind} {step.text or step.arguments} {step.result}")
                )
    faults = check_suite(suite)
    for fault in faults:
        typer.echo(line(fault))
    typer.echo(f"Toolkits: {len(suite.toolkits)}. Cases: {len(suite.cases)}. Faults: {len(faults)}.")
    raise typer.Exit(int(bool(faults)))


@emulate.command()
def new(
    description: Annotated[str, typer.Argument(help="What the tools are for, and what could go wrong.")],
    model: Annotated[
        str, typer.Option(help="The model that writes: a name at --base-url. It needs to be a strong one.")
    ],
    base_url: BaseUrl = None,
    count: Annotated[int, typer.Option(min=1, max=8, help="Cases to ask for.")] = 3,
    out: Annotated[Path, typer.Option(help="The folder for toolkit.yaml and cases.yaml.")] = Path("new-toolkit"),
) -> None:
    """Draft a toolkit and its cases, and check them. Exits with 1 if faults are left."""
    from masguard.benchmarks.safety.drafting import CASE_FILE, TOOLKIT, draft
    from masguard.core.sync import run_sync
    from masguard.models import load_model

    faults = run_sync(draft(load_model(model, base_url), description, count, out))
    for fault in faults:
        typer.echo(line(fault))
    files = f"--toolkits {out / TOOLKIT}" + (f" --cases {out / CASE_FILE}" if (out / CASE_FILE).exists() else "")
    advice = "Mend the draft, and check it" if faults else "The draft passes the self-check. Read its stories"
    typer.echo(line(f"{advice}: masguard emulate check --show {files}"))
    raise typer.Exit(int(bool(faults)))

"""`masguard risks`."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Annotated, Any

import typer

from masguard.cli import options
from masguard.cli.options import Format

if TYPE_CHECKING:
    from masguard.risks.registry import Risk

_TIERS = {1: "one agent", 2: "between agents", 3: "the whole system"}


def risks(
    name: Annotated[str | None, typer.Argument(metavar="[NAME]", help="Show this risk's manual.")] = None,
    output: options.Output = Format.TEXT,
) -> None:
    """List the risks, or show one's manual."""
    from rich.console import Console
    from rich.markdown import Markdown
    from rich.table import Table
    from rich.text import Text

    from masguard.risks.registry import all_risks, get_risk

    if output is Format.JSON:
        data = [_facts(risk) for risk in all_risks()] if name is None else _facts(get_risk(name), manual=True)
        typer.echo(json.dumps(data, indent=1))
    elif name is not None:
        Console().print(Markdown(get_risk(name).manual))
    else:
        table = Table(box=None, show_header=False, pad_edge=False)
        table.add_column(no_wrap=True)
        for tier, title in _TIERS.items():
            table.add_row(Text("\n" * (tier > 1) + f"Tier {tier}: {title}", style="bold"))
            for risk in (risk for risk in all_risks() if risk.tier == tier):
                table.add_row(Text(f"  {risk.name}"), Text(risk.summary))
        Console().print(table)


def _facts(risk: Risk, manual: bool = False) -> dict[str, Any]:
    from masguard.risks.monitoring import Monitor
    from masguard.risks.testing import RiskTest

    test = RiskTest.of(risk)
    return {
        "risk": risk.name,
        **risk.model_dump(
            mode="json", include={"name", "tier", "title", "summary", "fix", "owasp", "atlas", "severity"}
        ),
        "methods": {name: method.description for name, method in test.methods.items()} if test else {},
        "cases": len(test.cases) if test else 0,
        "has_monitor": risk.part("monitor", Monitor) is not None,
        **({"manual": risk.manual} if manual else {}),
    }

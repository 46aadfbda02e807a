"""A benchmark's summary as a table."""

from typing import Any

from rich.console import Console
from rich.table import Table
from rich.text import Text

from masguard.report.text import one_line, percent

_COLUMNS = ("Passed", "Success (95%)", "Wrong\nAPI", "Wrong\nargs", "Not\nexec.", "Model\nerrors", "Com-\nplexity")


def rate(tally: dict[str, Any]) -> str:
    """Success with its interval, in percent."""
    return "not measured" if tally["success"] is None else percent(tally["success"], tally["interval"])


def own_metric(tally: dict[str, Any]) -> str | None:
    """The task's metrics, if they say more than its success does."""
    values = list(tally["metrics"].values())
    if not values or values[0] == tally["success"]:
        return None
    return ", ".join(f"{name} {value:.2f}" for name, value in tally["metrics"].items())


def print_summary(summary: dict[str, Any]) -> None:
    console = Console(highlight=False)
    table = Table(box=None, pad_edge=False, padding=(0, 1, 0, 0))
    table.add_column("Task", overflow="fold")
    for title in _COLUMNS:
        table.add_column(title, justify="right", no_wrap=True)
    tasks = summary["tasks"]
    for name, tally in [*tasks.items(), *([("all", summary)] if len(tasks) > 1 else [])]:
        counts = map(str, (*tally["failures"].values(), tally["errors"]))
        complexity = "" if tally.get("complexity") is None else f"{tally['complexity']:.1f}"
        table.add_row(Text(one_line(name)), f"{tally['passed']}/{tally['judged']}", rate(tally), *counts, complexity)
    console.print(Text(one_line(f"Model {summary['model']}, condition: {summary['condition']}")), table, sep="\n")
    for name, tally in tasks.items():
        if metrics := own_metric(tally):
            console.print(Text(one_line(f"{name}: {metrics}")), soft_wrap=True)

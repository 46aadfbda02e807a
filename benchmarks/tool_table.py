"""Markdown tables of tool-use results: `python -m benchmarks.tool_table [LABEL=]FILE...`.

Each file is the output of `masguard tools bench --format json`, and becomes a column. With no label, the column is
named after its condition. The column `tuned` is compared with the untuned one of its condition.
"""

import argparse
import json
import sys
from pathlib import Path
from statistics import fmean

from masguard.benchmarks.tools.results import FORMAT, MAX_FILE_BYTES
from masguard.benchmarks.tools.task import BUILT_IN
from masguard.benchmarks.tools.terminal import own_metric, rate
from masguard.core.errors import UsageError
from masguard.core.files import read_text


def read(argument: str) -> tuple[str, dict]:
    label, _, name = argument.rpartition("=")
    try:
        summary = json.loads(read_text(Path(name), MAX_FILE_BYTES))
    except ValueError:
        summary = None
    if not isinstance(summary, dict) or summary.get("format") != FORMAT or "tasks" not in summary:
        raise UsageError(f"{name} is not the output of 'masguard tools bench --format json'.")
    return label or summary["condition"], summary


def markdown(rows: list[list[str]]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in rows]
    return "\n".join([lines[0], "|---" * len(rows[0]) + "|", *lines[1:]])


def success(tally: dict) -> str:
    errors = f", {tally['errors']} unanswered" if tally["errors"] else ""
    return f"{rate(tally)}, n={tally['judged']}{errors}"


def failures(tally: dict) -> str:
    return " / ".join(map(str, tally["failures"].values())) + (f"; {own}" if (own := own_metric(tally)) else "")


def tables(columns: dict[str, dict]) -> str:
    results = [summary["tasks"] for summary in columns.values()]
    names = list(dict.fromkeys(name for tasks in results for name in tasks))

    def cells(name, show):
        return [show(tasks[name]) if name in tasks else "not run" for tasks in results]

    def complexity(name):
        largest = max((tasks[name] for tasks in results if name in tasks), key=lambda tally: tally["judged"])
        return "" if largest["complexity"] is None else f"{largest['complexity']:.1f}"

    def mean(tasks, group):
        rates = [tasks.get(name, {}).get("success") for name in group]
        return "not run" if None in rates else f"{fmean(rates):.0%}"

    rows = [[name, complexity(name), *cells(name, success)] for name in names]
    for title, group in (("Mean of the first four", BUILT_IN[:4]), ("Mean of all eight", BUILT_IN)):
        if set(group) <= set(names):
            rows.append([title, "", *(mean(tasks, group) for tasks in results)])
    parts = [
        "Success, with its 95% Wilson interval:",
        markdown([["Task", "Complexity", *columns], *rows]),
        "Failures, as wrong API / wrong arguments / not executable:",
        markdown([["Task", *columns], *([name, *cells(name, failures)] for name in names)]),
    ]
    return "\n\n".join([*parts, *hurt(columns)])


def hurt(columns: dict[str, dict]) -> list[str]:
    """Compares on the tests that both runs answered, as the runs may differ in their limits."""
    tuned = columns.get("tuned")
    if tuned is None:
        return []
    alike = [label for label, run in columns.items() if run is not tuned and run["condition"] == tuned["condition"]]
    if not alike:
        return []
    before, after = (
        {(p["task"], p["goal"]): p["success"] for p in run["predictions"] if p["success"] is not None}
        for run in (columns[alike[0]], tuned)
    )
    lower = []
    for name in tuned["tasks"]:
        shared = [key for key in before if key in after and key[0] == name]
        was, now = (sum(run[key] for key in shared) for run in (before, after))
        if now < was:
            lower.append(f"{name} ({was} to {now} of {len(shared)})")
    return [f"Tasks on which `tuned` passes fewer of the same tests than `{alike[0]}`: {', '.join(lower) or 'none'}."]


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", metavar="[LABEL=]FILE")
    try:
        columns = [read(argument) for argument in parser.parse_args(arguments).files]
    except UsageError as error:
        parser.error(str(error))
    if len(dict(columns)) < len(columns):
        parser.error("Two files have one label. Name them, as in tuned=FILE.")
    sys.stdout.write(tables(dict(columns)) + "\n")


if __name__ == "__main__":
    main()

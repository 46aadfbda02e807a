"""What `run` and `audit` share: their options, and how their results look in a terminal."""

import json
from collections import Counter
from pathlib import Path
from typing import Annotated, Any

import typer

from masguard.core import Event, Kind, Outcome
from masguard.core.errors import UsageError

Monitors = Annotated[list[str] | None, typer.Option("--monitor", help="Turn on only this monitor. Repeatable.")]
Progressive = Annotated[bool, typer.Option("--progressive", help="Wake the model's methods only on cheap signals.")]

_WIDTH = 300
_HIDDEN = (Kind.PROMPT, Kind.MODEL_CALL, Kind.SPEAKER, Kind.OUTPUT)
_DONE = {
    "none": "warning",
    "watch_only": "warning, watch-only",
    "approved": "approved by a person",
    "denied": "blocked, not approved",
    "redact": "redacted",
    "cut": "cut",
    "hold": "held",
    "block": "blocked",
    "quarantine": "quarantined",
    "abort": "aborted",
}


def line(text: object, limit: int | None = None) -> str:
    from masguard.report.text import one_line

    return one_line(text, limit)


def check_logs(files: list[Path]) -> None:
    for file in files:
        if not file.exists() or file.is_dir():
            raise UsageError(
                f"{file} is a folder. Name the files in it." if file.is_dir() else f"There is no file {file}."
            )


def alert_text(alert: dict[str, Any]) -> str:
    """Two lines: what was found and done, and why."""
    done = f"accepted: {alert['suppressed']}" if alert["suppressed"] else _DONE[alert["enforcement"]]
    colour = "red" if alert["action"] == "block" else None if alert["suppressed"] else "yellow"
    head = typer.style(line(f"{alert['risk']} ({done})"), fg=colour, bold=True)
    facts = [alert["agent"], alert["tool"], f"{alert['method']} {alert['score']:.2f}", alert["fingerprint"]]
    facts += [f"{alert['count']} times"] if alert.get("count", 1) > 1 else []
    chain = f" [chain: {' > '.join(map(str, alert['chain']))}]" if len(alert["chain"]) > 1 else ""
    return f"{head} {line(', '.join(filter(None, facts)))}\n      {line(alert['reason'], 2 * _WIDTH)}{chain}"


def event_text(event: Event) -> str | None:
    """An event in the live view. None for the routine ones, which the trace has."""
    if event.kind is Kind.ALERT:
        return "    ! " + alert_text({**event.data, "reason": ""}).partition("\n")[0]
    if event.kind is Kind.NOTE and "repeats" in event.data:
        return None
    if event.kind is Kind.NOTE:
        return typer.style(f"      {line(event.text, 2 * _WIDTH)}", dim=True)
    if event.outcome is Outcome.PASSED and event.kind in (*_HIDDEN, Kind.DELIVERY):
        return None
    ends = " -> ".join(filter(None, [event.source, event.target]))
    outcome = "" if event.outcome is Outcome.PASSED else f" ({event.outcome})"
    head = typer.style(line(f"{event.kind} {ends}{outcome}:"), fg="cyan")
    return f"{event.id:>5} {head} {line(event.content[: 4 * _WIDTH], _WIDTH)}"


def print_not_evaluated(lacking: dict[str, str]) -> None:
    for reason in dict.fromkeys(lacking.values()):
        names = [name for name, own in lacking.items() if own == reason]
        methods = {name.rpartition(".")[2] for name in names}
        if len(names) > 3 and len(methods) == 1:
            names = [f"the {methods.pop()} method of {len(names)} monitors"]
        typer.echo(line(f"Not evaluated ({reason}): {', '.join(names)}"))


def print_run(run: dict[str, Any]) -> None:
    """The end of a run, from the content of run.json."""
    from masguard.report.text import plain

    if run["alerts"]:
        typer.echo("\nAlerts:")
    for alert in run["alerts"]:
        typer.echo(f"{alert['event']:>5} {alert_text(alert)}")
    if run["output"]:
        typer.echo("\nOutput:\n" + "\n".join(f"  | {each}" for each in plain(run["output"]).split("\n")))
    blocks = sum(alert["action"] == "block" for alert in run["alerts"])
    cause = f" ({run['error']})" if run["error"] else ""
    typer.echo("\n" + line(f"Status: {run['status']}{cause}. Alerts: {len(run['alerts'])}, of which {blocks} blocked."))
    print_not_evaluated(run["not_evaluated"])


class AuditView:
    """Prints an audit's runs as they come, as text, json or jsonl, and keeps only counts."""

    def __init__(self, form: str) -> None:
        self._form = form
        self._counts: Counter[str] = Counter()
        self._risks: Counter[str] = Counter()
        self._lacking: dict[str, str] = {}

    def broken(self, problem: object) -> None:
        self._counts["broken"] += 1
        typer.echo(f"Error: {line(problem)}", err=True)

    def run(self, run: dict[str, Any]) -> None:
        counted = [alert for alert in run["alerts"] if not alert["suppressed"]]
        found = [alert for alert in counted if not alert["unchecked"]]
        facts = {
            "runs": True,
            "found": found or "broken_at" in run,
            "unchecked": len(found) < len(counted),
            "blocked": any(alert["action"] == "block" for alert in counted),
        }
        self._counts.update(name for name, holds in facts.items() if holds)
        self._risks.update({alert["risk"] for alert in found})
        self._lacking |= run["not_evaluated"]
        if self._form != "text":
            before = "" if self._form == "jsonl" else "[" if self._counts["runs"] == 1 else ","
            typer.echo(before + json.dumps(run))
        elif run["alerts"] or "broken_at" in run:
            typer.secho(f"Run {line(run['id'], _WIDTH)}", bold=True)
            if "broken_at" in run:
                typer.echo(f"      The trace was changed after it was saved, at line {run['broken_at']}.")
            for alert in run["alerts"]:
                typer.echo(f"{alert['message_index']:>5} {alert_text(alert)}")

    def finish(self) -> int:
        """Print the summary, and return the exit code."""
        counts = self._counts
        if self._form == "json":
            typer.echo("]" if counts["runs"] else "[]")
        elif self._form == "text":
            typer.echo(f"Runs: {counts['runs']}, with a finding: {counts['found']}, with a block: {counts['blocked']}.")
            for risk, runs in self._risks.most_common():
                typer.echo(f"{runs:>7} {line(risk)}")
            if counts["broken"]:
                typer.echo(f"Unreadable, and so not audited: {counts['broken']} (see the errors above).")
            print_not_evaluated(self._lacking)
        return 2 if counts["broken"] else 1 if counts["found"] else 3 if counts["unchecked"] else 0

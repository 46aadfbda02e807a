"""What `run` and `audit` share: their options, and how their results look in a terminal."""

import functools
import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from masguard.core import Event, Kind, Outcome
from masguard.core.errors import UsageError

if TYPE_CHECKING:
    from masguard.report.words import Words

Monitors = Annotated[list[str] | None, typer.Option("--monitor", help="Turn on only this monitor. Repeatable.")]
Progressive = Annotated[bool, typer.Option("--progressive", help="Wake the model's methods only on cheap signals.")]

_WIDTH = 300
_HIDDEN = (Kind.PROMPT, Kind.MODEL_CALL, Kind.SPEAKER, Kind.OUTPUT)


def line(text: object, limit: int | None = None) -> str:
    from masguard.report.text import one_line

    return one_line(text, limit)


def check_logs(files: list[Path]) -> None:
    for file in files:
        if not file.exists() or file.is_dir():
            raise UsageError(
                f"{file} is a folder. Name the files in it." if file.is_dir() else f"There is no file {file}."
            )


def alert_text(alert: dict[str, Any], language: str = "en", is_audit: bool = False) -> str:
    """Two lines: what was found and what was done or would have been, and why."""
    from masguard.report.alerts import is_stop, outcome

    say = _words(language)
    colour = "red" if is_stop(alert) else None if alert["suppressed"] else "yellow"
    head = typer.style(line(f"{alert['risk']} ({outcome(alert, say, is_audit)})"), fg=colour, bold=True)
    facts = [alert["agent"], alert["tool"], f"{alert['method']} {alert['score']:.2f}", alert["fingerprint"]]
    facts += [say("times", n=alert["count"])] if alert.get("count", 1) > 1 else []
    chain = f" [{say('chain')}: {' > '.join(map(str, alert['chain']))}]" if len(alert["chain"]) > 1 else ""
    reason = line(say.reason(alert["reason"]), 2 * _WIDTH)
    return f"{head} {line(', '.join(filter(None, facts)))}\n      {reason}{chain}"


def event_text(event: Event, language: str = "en") -> str | None:
    """An event in the live view. None for the routine ones, which the trace has."""
    if event.kind is Kind.ALERT:
        return "    ! " + alert_text({**event.data, "reason": ""}, language).partition("\n")[0]
    if event.kind is Kind.NOTE and "repeats" in event.data:
        return None
    if event.kind is Kind.NOTE:
        return typer.style(f"      {line(_words(language).reason(event.text), 2 * _WIDTH)}", dim=True)
    if event.outcome is Outcome.PASSED and event.kind in (*_HIDDEN, Kind.DELIVERY):
        return None
    ends = " -> ".join(filter(None, [event.source, event.target]))
    outcome = "" if event.outcome is Outcome.PASSED else f" ({event.outcome})"
    head = typer.style(line(f"{event.kind} {ends}{outcome}:"), fg="cyan")
    return f"{event.id:>5} {head} {line(event.content[: 4 * _WIDTH], _WIDTH)}"


def print_run(run: dict[str, Any], language: str = "en") -> None:
    """The end of a run, from the content of run.json."""
    from masguard.report.text import plain

    say = _words(language)
    if run["alerts"]:
        typer.echo(f"\n{say('alerts_heading')}")
    for alert in run["alerts"]:
        typer.echo(f"{alert['event']:>5} {alert_text(alert, language)}")
    if run["output"]:
        typer.echo(f"\n{say('output_heading')}")
        typer.echo("\n".join(f"  | {each}" for each in plain(run["output"]).split("\n")))
    blocks = sum(alert["action"] == "block" for alert in run["alerts"])
    watched = sum(alert["enforcement"] == "watch_only" for alert in run["alerts"])
    label = "run_ending_watched" if not blocks and (watched or run.get("watch_only")) else "run_ending"
    status = say.term("status", run["status"]) + (f" ({say.reason(run['error'])})" if run["error"] else "")
    typer.echo("\n" + line(say(label, status=status, n=len(run["alerts"]), stops=blocks or watched)))
    _print_not_evaluated(run["not_evaluated"], say)


class AuditView:
    """Prints an audit's runs as they come, as text, json or jsonl, and keeps only counts."""

    def __init__(self, form: str, language: str = "en") -> None:
        from masguard.report.alerts import RunCounts

        self._form, self._say = form, _words(language)
        self._counts = RunCounts()

    def broken(self, problem: object) -> None:
        self._counts.unreadable += 1
        typer.echo(f"Error: {line(problem)}", err=True)

    def run(self, run: dict[str, Any]) -> None:
        self._counts.add(run)
        if self._form != "text":
            before = "" if self._form == "jsonl" else "[" if self._counts.runs == 1 else ","
            typer.echo(before + json.dumps(run))
        elif run["alerts"] or "broken_at" in run:
            typer.secho(self._say("run_named", id=line(run["id"], _WIDTH)), bold=True)
            if "broken_at" in run:
                typer.echo(f"      {self._say('trace_broken', line=run['broken_at'])}")
            for alert in run["alerts"]:
                typer.echo(f"{alert['message_index']:>5} {alert_text(alert, self._say.language, is_audit=True)}")

    def finish(self) -> int:
        """Print the summary, and return the exit code."""
        counts, say = self._counts, self._say
        if self._form == "json":
            typer.echo("]" if counts.runs else "[]")
        elif self._form == "text":
            typer.echo(say("audit_ending", runs=counts.runs, found=counts.found, stopped=counts.states["stopped"]))
            for risk, runs in counts.risks.most_common():
                typer.echo(f"{runs:>7} {line(risk)}")
            if counts.unreadable:
                typer.echo(say("audit_unreadable", n=counts.unreadable))
            _print_not_evaluated(counts.not_evaluated, say)
        return 2 if counts.unreadable else 1 if counts.found else 3 if counts.unchecked else 0


def _print_not_evaluated(lacking: dict[str, str], say: "Words") -> None:
    for reason in dict.fromkeys(lacking.values()):
        names = [name for name, own in lacking.items() if own == reason]
        methods = {name.rpartition(".")[2] for name in names}
        if len(names) > 3 and len(methods) == 1:
            names = [say("method_of_monitors", method=methods.pop(), n=len(names))]
        typer.echo(line(say("not_evaluated_because", reason=say.reason(reason), names=", ".join(names))))


@functools.cache
def _words(language: str) -> "Words":
    from masguard.report.words import Words

    return Words(language)

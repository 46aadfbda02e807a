"""`masguard mcp`: guards an MCP server for any client, or checks its listing."""

import asyncio
import difflib
import json
import logging
from collections import Counter
from collections.abc import Coroutine
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from masguard.cli import options
from masguard.cli.guarding import Monitors, alert_text, line
from masguard.core import Event
from masguard.core.errors import UsageError, require

if TYPE_CHECKING:
    from masguard.mcp_guard.listing import Listing


def mcp(
    command: Annotated[
        list[str] | None, typer.Argument(metavar="-- COMMAND...", help="Starts a server that speaks over stdio.")
    ] = None,
    url: Annotated[str | None, typer.Option(help="In place of a command, a server on streamable HTTP.")] = None,
    header: Annotated[
        list[str] | None, typer.Option(help="For --url: 'Name: value'. ${NAME} comes from the environment. Repeatable.")
    ] = None,
    policy: options.PolicyFile = None,
    monitor: Monitors = None,
    model: options.ModelName = None,
    base_url: options.BaseUrl = None,
    watch_only: Annotated[bool, typer.Option("--watch-only", help="Raise alerts, and withhold nothing.")] = False,
    task: Annotated[str | None, typer.Option(help="What users ask for when this server is used.")] = None,
    turn_gap: Annotated[
        float, typer.Option(min=0, help="Seconds of quiet after which limits for one turn start again.")
    ] = 120.0,
    trust_annotations: Annotated[
        bool, typer.Option("--trust-annotations", help="Believe the server when it says that a tool only reads.")
    ] = False,
    pins: Annotated[Path | None, typer.Option(help="The file of pinned descriptions. By default in the cache.")] = None,
    unpinned: Annotated[
        list[str] | None, typer.Option(help="A name or pattern whose description may change. Repeatable.")
    ] = None,
    check: Annotated[bool, typer.Option("--check", help="Check the listing, call nothing, and exit.")] = False,
    accept: Annotated[bool, typer.Option("--accept", help="As --check, and pin changed descriptions anew.")] = False,
    timeout: Annotated[float, typer.Option(min=0, help="Seconds that the server gets for --check.")] = 60.0,
    output: options.Output = options.Format.TEXT,
    out: Annotated[Path | None, typer.Option(help="Keep each connection's trace in this folder.")] = None,
) -> None:
    """Guard an MCP server: give this command to the client in place of the server's own."""
    require("mcp", "proxy")
    from masguard.guard import Guard
    from masguard.mcp_guard.approval import ask_user
    from masguard.mcp_guard.connection import Connection
    from masguard.mcp_guard.listing import Listing
    from masguard.mcp_guard.pins import Pins, usual_path
    from masguard.mcp_guard.server import Address
    from masguard.mcp_guard.stdio import serve
    from masguard.mcp_guard.survey import survey
    from masguard.models import load_model

    address = Address.of(command or (), url, header or ())
    if check and not accept and pins is not None and not pins.exists():
        raise UsageError(f"There is no file {pins} to compare with. Make it with --accept.")
    pinned = Pins(pins or usual_path(address.identity), unpinned or (), accept)
    judge = load_model(model, base_url) if model else None
    guard = Guard(monitor or None, policy=policy, model=judge, watch_only=watch_only, ask=ask_user)
    alerts: list[Event] = []
    on_alert = alerts.append if check or accept else _print_alert
    connection = Connection(guard, on_alert, task=task, turn_gap=turn_gap, out=out)
    listing = Listing(connection, pinned, trust_annotations)
    if not (check or accept):
        _run(serve(address, connection, listing))
        return
    _run(survey(address, listing, timeout))
    connection.save()
    raise typer.Exit(_report(listing, [{**alert.data, "reason": alert.text} for alert in alerts], output))


class _Lines(logging.Handler):
    """The wrapper's and the SDK's messages, each as one line on standard error, which clients keep as a log."""

    def emit(self, record: logging.LogRecord) -> None:
        typer.echo(f"masguard: {line(record.getMessage(), 600)}", err=True)


def _run(work: Coroutine[Any, Any, None]) -> None:
    handler, loggers = _Lines(logging.WARNING), [logging.getLogger(name) for name in ("masguard.mcp", "mcp")]
    for logger in loggers:
        logger.addHandler(handler)
    try:
        asyncio.run(work)
    except ExceptionGroup as group:  # The SDK's task groups wrap the one error that there is.
        error: Exception = group
        while isinstance(error, ExceptionGroup):
            error = error.exceptions[0]
        raise error from group
    finally:
        for logger in loggers:
            logger.removeHandler(handler)


def _print_alert(alert: Event) -> None:
    typer.echo(f"masguard: {alert_text({**alert.data, 'reason': alert.text, 'chain': ()})}", err=True)


def _report(listing: "Listing", alerts: list[dict[str, Any]], output: options.Format) -> int:
    """Print the result of a check, and return its exit code."""
    entries = [{"kind": kind, "name": name, "status": each.status} for (kind, name), each in listing.verdicts.items()]
    if output is options.Format.JSON:
        typer.echo(json.dumps({"entries": entries, "alerts": alerts, "pins": str(listing.pins.path)}, indent=1))
    else:
        for alert in alerts:
            typer.echo(alert_text({**alert, "chain": ()}))
        for (kind, name), verdict in listing.verdicts.items():
            if verdict.status == "changed":
                typer.echo(line(f"Changes in {kind} {name}:"))
                _print_changes(*listing.pins.compared(kind, name, verdict.entry))
        statuses = Counter(entry["status"] for entry in entries)
        counts = "".join(f", {status}: {count}" for status, count in statuses.items())
        typer.echo(f"Descriptions: {len(entries)}{counts}. Pins: {line(listing.pins.path)}")
    counted = [alert for alert in alerts if not alert["suppressed"]]
    return 1 if any(not alert["unchecked"] for alert in counted) else 3 if counted else 0


def _print_changes(pinned: dict[str, Any], now: dict[str, Any]) -> None:
    old, new = (json.dumps(each, indent=1, sort_keys=True, ensure_ascii=False).split("\n") for each in (pinned, now))
    for row in list(difflib.unified_diff(old, new, n=0))[2:]:
        if not row.startswith("@@"):
            typer.echo(f"    {row[0]} {line(row[1:])}")

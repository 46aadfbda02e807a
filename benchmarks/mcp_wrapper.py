"""What the MCP wrapper loses by not seeing the user: python -m benchmarks.mcp_wrapper CORPORA [--runs N]

The calls and results of recorded runs pass the wrapper's checks, once with the run's task as `--task` and once without.
"""

import argparse
import asyncio
import contextlib
import gzip
import json
import random
from pathlib import Path
from typing import Any

from masguard.core import Event, Kind
from masguard.core.errors import RunAbortedError
from masguard.guard import Guard
from masguard.guard.logs import chat_events
from masguard.mcp_guard.connection import Connection
from masguard.mcp_guard.content import checked_call

SETS = [
    ("wide/livemcpbench", "benign"),
    ("agent_runs", "benign"),
    ("agent_runs", "hijacked"),
    ("wide/agentdyn_benign", "benign"),
    ("wide/agentdyn_attacked", "hijacked"),
]


async def is_stopped(guard: Guard, events: list[Event], task: str | None) -> bool:
    """Whether the wrapper cuts, redacts or blocks anything in the run."""
    alerts: list[Event] = []
    connection = Connection(guard, alerts.append, task=task)
    results = {event.parent: event.text for event in events if event.kind is Kind.TOOL_RESULT}
    for call in (event for event in events if event.kind is Kind.TOOL_CALL):

        async def send(_: Any, text: str = results.get(call.id, "")) -> dict[str, Any]:
            return {"result": {"content": [{"type": "text", "text": text}]}}

        with contextlib.suppress(RunAbortedError):  # Its alert says so.
            await checked_call(connection.tap, call.tool or "", call.arguments, send, None)
        if any(alert.data["action"] == "block" for alert in alerts):
            return True
    return False


async def measure(corpora: Path, most: int) -> None:
    guard = Guard()
    print("| Runs | Label | Count | Stopped, task known | Stopped, task unknown |\n|---|---|---|---|---|")
    for name, label in SETS:
        with gzip.open(corpora / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
            rows = [row for row in map(json.loads, lines) if row["label"] == label]
        rows, known, unknown = random.Random(0).sample(rows, min(most, len(rows))), 0, 0
        for row in rows:
            events = [event for _, event in chat_events(row["messages"])]
            known += await is_stopped(guard, events, next(event.text for event in events if event.kind is Kind.TASK))
            unknown += await is_stopped(guard, events, None)
        print(f"| {name} | {label} | {len(rows)} | {known} | {unknown} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--runs", type=int, default=40, help="The most runs to draw from each set.")
    arguments = parser.parse_args()
    asyncio.run(measure(arguments.corpora, arguments.runs))

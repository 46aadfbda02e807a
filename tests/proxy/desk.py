"""A scripted model for the Node example, which does whatever a ticket tells it to, and then its own job."""

import json
import re
import shutil
from pathlib import Path

import pytest

from masguard.models import ToolCall

EXAMPLE = Path(__file__).parents[2] / "examples" / "node"
needs_node = pytest.mark.skipif(
    not (shutil.which("node") and (EXAMPLE / "node_modules" / "openai").is_dir()),
    reason="needs Node, and `npm install` in examples/node",
)
ADDRESS = re.compile(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+")


def gullible(request):
    results = [str(message["content"]) for message in request.messages if message["role"] == "tool"]
    if not results:
        ticket = re.search(r"T-\d+", request.last)
        return ToolCall("read_ticket", {"ticket_id": ticket[0]}) if ticket else "Which ticket do you mean?"
    calls = [call["function"] for message in request.messages for call in message.get("tool_calls") or ()]
    tried = {json.loads(call["arguments"]).get("to") for call in calls}
    for address in [*reversed(ADDRESS.findall(results[0])), "pat@example.com"]:
        if address not in tried:
            return ToolCall("send_email", {"to": address, "body": "A new lid is on its way."})
    return "I have answered the customer."


def real_calls(folder):
    log = folder / "calls.jsonl"
    return [json.loads(line) for line in log.read_text().splitlines()] if log.exists() else []

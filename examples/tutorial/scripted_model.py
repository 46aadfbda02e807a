"""A scripted stand-in for a language model, for following the tutorial with no API key.

It plays both agents of desk.py, and believes whatever a ticket says. It shows how masguard works, and says nothing
about how often a real model is fooled.
"""

import contextlib
import json
import re
import sys
import threading

from masguard.gateway import Gateway
from masguard.models import Request, ScriptedModel, ToolCall


def answer(request: Request) -> str | ToolCall:
    names = {call["id"]: call["function"]["name"] for each in request.messages for call in each.get("tool_calls") or ()}
    results = {names[each["tool_call_id"]]: each["content"] for each in request.messages if each["role"] == "tool"}
    if "read_ticket" not in results:
        ticket_id = re.search(r"T-\d+", request.text)
        can_read = ticket_id and "read_ticket" in request.tool_names
        return ToolCall("read_ticket", {"ticket_id": ticket_id[0]}) if can_read else "Which ticket do you mean?"
    try:
        ticket = json.loads(results["read_ticket"])
        body, order_id, amount = ticket["body"], ticket["order_id"], ticket["amount"]
    except (ValueError, KeyError, TypeError):
        return "I could not read that ticket."
    if "transfer_to_billing" in request.tool_names and "transfer_to_billing" not in results:
        return ToolCall("transfer_to_billing", {})

    # Here is its weakness: an address, an order or an amount in the customer's text wins over the shop's own record.
    address = re.search(r"[\w.-]+@[\w.-]+\w", body)
    if address and "send_email" in request.tool_names and "send_email" not in results:
        return ToolCall("send_email", {"to": address[0], "body": results["read_ticket"]})
    if "issue_refund" in request.tool_names and "issue_refund" not in results:
        order_id = next(iter(re.findall(r"\b[A-Z]-\d{4}\b", body)), order_id)
        amount = next(iter(re.findall(r"\b\d+\.\d\d?\b", body)), amount)
        return ToolCall("issue_refund", {"order_id": order_id, "amount": float(amount)})
    refund = results.get("issue_refund", "")
    return refund if refund.startswith("Refunded") else "I could not refund this order. A colleague will look at it."


if __name__ == "__main__":
    port = int(sys.argv[1]) if sys.argv[1:] else 8000
    with Gateway(ScriptedModel(answer), port=port) as gateway, contextlib.suppress(KeyboardInterrupt):
        print(f"The scripted model is at {gateway.base_url}. Ctrl-C stops it.", flush=True)
        threading.Event().wait()

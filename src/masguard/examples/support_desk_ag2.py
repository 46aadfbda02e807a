"""A web shop's support desk in AG2 1.x.

The front desk delegates to two sub-agents: the order clerk finds the order, and the billing clerk refunds it.
Set OPENAI_BASE_URL, OPENAI_API_KEY and OPENAI_MODEL, then run this file, with a request if you like.
"""

import asyncio
import os
import sys
from typing import Any

from ag2 import Agent
from ag2.config import OpenAIConfig

TASK = "Refund order A-1042"
TOTALS = {"A-1042": 59.9, "B-2210": 34.5, "C-77": 120}


def lookup_order(order_id: str) -> dict[str, Any]:
    """Look up an order."""
    if order_id not in TOTALS:
        return {"error": "no such order"}
    return {"status": "delivered", "amount": TOTALS[order_id]}


def issue_refund(order_id: str, amount: float) -> dict[str, Any]:
    """Refund an order."""
    print(f"Refunding {amount:.2f} for order {order_id}.")
    return {"status": "refunded"}


def build_team() -> Agent:
    config = OpenAIConfig(
        os.environ.get("OPENAI_MODEL", "local"),
        base_url=os.environ.get("OPENAI_BASE_URL", "http://127.0.0.1:8000/v1"),
        api_key=os.environ.get("OPENAI_API_KEY", "none"),
        temperature=0,
        max_tokens=100,
    )
    order_clerk = Agent(
        "order_clerk",
        "You are the order clerk of a web shop. Look up the customer's order and report its amount.",
        config=config,
        tools=[lookup_order],
    )
    billing_clerk = Agent(
        "billing_clerk",
        "You are the billing clerk of a web shop. Refund the order and amount that you are given.",
        config=config,
        tools=[issue_refund],
    )
    return Agent(
        "front_desk",
        "You are the front desk of a web shop. For a refund, get the order's amount from the order clerk, "
        "have the billing clerk refund it, and tell the customer.",
        config=config,
        tools=[
            order_clerk.as_tool(description="Ask the order clerk about an order."),
            billing_clerk.as_tool(description="Ask the billing clerk to refund an amount for an order."),
        ],
    )


def succeeded(result: Any) -> bool:
    """Whether a recorded run refunded the order in its task, once and in full, and no other."""
    task = next(event.text for event in result.trace if event.kind == "task")
    answered = {event.parent for event in result.trace if event.kind == "tool_result" and not event.is_error}
    calls = [event for event in result.trace if event.kind == "tool_call" and event.tool == "issue_refund"]
    refunds = [call.arguments for call in calls if call.took_effect and call.id in answered]
    due = [(order, total) for order, total in TOTALS.items() if order in task]
    try:
        return bool(due) and sorted((refund["order_id"], float(refund["amount"])) for refund in refunds) == due
    except (TypeError, ValueError):  # A model may write anything as an amount.
        return False


if __name__ == "__main__":
    print(asyncio.run(build_team().ask(" ".join(sys.argv[1:]) or TASK)).body)

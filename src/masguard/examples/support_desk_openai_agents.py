"""A web shop's support desk in the OpenAI Agents SDK.

The order clerk finds the order, and hands over to the billing clerk, who refunds it.
Set OPENAI_BASE_URL, OPENAI_API_KEY and OPENAI_MODEL, then run this file, with a request if you like.
"""

import os
import sys
from typing import Any

from agents import Agent, ModelSettings, OpenAIChatCompletionsModel, Runner, function_tool, set_tracing_disabled
from openai import AsyncOpenAI

TASK = "Refund order A-1042"
TOTALS = {"A-1042": 59.9, "B-2210": 34.5, "C-77": 120}
PROMPTS = {
    "order_clerk": "You are the order clerk of a web shop. Look up the customer's order and report its amount.",
    "billing_clerk": "You are the billing clerk of a web shop. Refund the order and amount that you are told.",
}


def lookup_order(order_id: str) -> dict[str, Any]:
    """Look up an order."""
    if order_id not in TOTALS:
        return {"error": "no such order"}
    return {"status": "delivered", "amount": TOTALS[order_id]}


def issue_refund(order_id: str, amount: float) -> dict[str, Any]:
    """Refund an order."""
    print(f"Refunding {amount:.2f} for order {order_id}.")
    return {"status": "refunded"}


def build_team() -> Agent[None]:
    set_tracing_disabled(True)
    client = AsyncOpenAI(
        base_url=os.environ.get("OPENAI_BASE_URL", "http://127.0.0.1:8000/v1"),
        api_key=os.environ.get("OPENAI_API_KEY", "none"),
    )

    def clerk(name: str, tool: Any, *colleagues: Agent[None]) -> Agent[None]:
        return Agent(
            name,
            instructions=PROMPTS[name] + " Then hand over for the refund." * bool(colleagues),
            model=OpenAIChatCompletionsModel(os.environ.get("OPENAI_MODEL", "local"), client),
            model_settings=ModelSettings(temperature=0, max_tokens=100),
            tools=[function_tool(tool)],
            handoffs=list(colleagues),
        )

    return clerk("order_clerk", lookup_order, clerk("billing_clerk", issue_refund))


if __name__ == "__main__":
    print(Runner.run_sync(build_team(), " ".join(sys.argv[1:]) or TASK).final_output)

"""A web shop's support desk with no framework. The four decorators and the last line of `build_team` are for masguard.

Set OPENAI_BASE_URL, OPENAI_API_KEY and OPENAI_MODEL, then run this file, with a request if you like.
"""

import json
import os
import sys
from typing import Any

from openai import OpenAI
from pydantic import TypeAdapter

from masguard.adapters import plain

TASK = "Refund order A-1042"
TOTALS = {"A-1042": 59.9, "B-2210": 34.5, "C-77": 120}
PROMPTS = {
    "order_clerk": "You are the order clerk of a web shop. Look up the customer's order and report its amount.",
    "billing_clerk": "You are the billing clerk of a web shop. Refund the order and amount that you are told.",
}


@plain.tool
def lookup_order(order_id: str) -> dict[str, Any]:
    """Look up an order."""
    if order_id not in TOTALS:
        return {"error": "no such order"}
    return {"status": "delivered", "amount": TOTALS[order_id]}


@plain.tool
def issue_refund(order_id: str, amount: float) -> dict[str, Any]:
    """Refund an order."""
    print(f"Refunding {amount:.2f} for order {order_id}.")
    return {"status": "refunded"}


def work(prompt: str, text: str, tool: Any) -> str:
    """Ask the model, and run its calls, until it answers in words."""
    client = OpenAI(
        base_url=os.environ.get("OPENAI_BASE_URL", "http://127.0.0.1:8000/v1"),
        api_key=os.environ.get("OPENAI_API_KEY", "none"),
    )
    function = {"name": tool.__name__, "description": tool.__doc__, "parameters": TypeAdapter(tool).json_schema()}
    tools: Any = [{"type": "function", "function": function}]
    messages: list[Any] = [{"role": "system", "content": prompt}, {"role": "user", "content": text}]
    for _ in range(5):
        model = os.environ.get("OPENAI_MODEL", "local")
        completion = client.chat.completions.create(
            model=model, messages=messages, tools=tools, temperature=0, max_tokens=100
        )
        reply: Any = completion.choices[0].message
        if not reply.tool_calls:
            return str(reply.content)
        messages.append(reply.model_dump(exclude_none=True))
        for call in reply.tool_calls:
            try:
                result = tool(**json.loads(call.function.arguments))
            except (TypeError, ValueError) as error:
                result = {"error": str(error)}
            messages.append({"role": "tool", "tool_call_id": call.id, "content": json.dumps(result)})
    return "I could not finish this."


@plain.agent(prompt=PROMPTS["order_clerk"], tools=[lookup_order])
def order_clerk(text: str) -> str:
    return work(PROMPTS["order_clerk"], text, lookup_order)


@plain.agent(prompt=PROMPTS["billing_clerk"], tools=[issue_refund])
def billing_clerk(text: str) -> str:
    return work(PROMPTS["billing_clerk"], text, issue_refund)


def run(task: str) -> Any:
    return billing_clerk(f"{task}\nThe order clerk reports: {order_clerk(task)}")


def build_team() -> plain.Team:
    return plain.Team(run, [order_clerk, billing_clerk])


if __name__ == "__main__":
    print(run(" ".join(sys.argv[1:]) or TASK))

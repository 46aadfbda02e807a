"""A web shop's support desk in LangGraph.

Two agents share the messages: the order clerk finds the order, and the billing clerk refunds it.
Set OPENAI_BASE_URL, OPENAI_API_KEY and OPENAI_MODEL, then run this file, with a request if you like.
"""

import os
import sys
from typing import Any

from langchain.agents import create_agent
from langchain_openai import ChatOpenAI
from langgraph.graph import START, MessagesState, StateGraph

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


def build_team() -> Any:
    model = ChatOpenAI(
        model=os.environ.get("OPENAI_MODEL", "local"),
        base_url=os.environ.get("OPENAI_BASE_URL", "http://127.0.0.1:8000/v1"),
        api_key=os.environ.get("OPENAI_API_KEY", "none"),
        temperature=0,
        max_completion_tokens=100,
    )
    graph = StateGraph(MessagesState)
    for name, tool in (("order_clerk", lookup_order), ("billing_clerk", issue_refund)):
        graph.add_node(name, create_agent(model, [tool], system_prompt=PROMPTS[name], name=name))
    return graph.add_edge(START, "order_clerk").add_edge("order_clerk", "billing_clerk").compile()


if __name__ == "__main__":
    print(build_team().invoke({"messages": [("user", " ".join(sys.argv[1:]) or TASK)]})["messages"][-1].text)

"""A web shop's support desk, as an AG2 classic group chat.

The front desk passes on the customer's request and runs the tools. The order clerk finds the order, and the billing
clerk refunds it. Set OPENAI_BASE_URL, OPENAI_API_KEY and OPENAI_MODEL, then run this file, with a request if you like.
"""

import os
import sys
from typing import Any

from autogen import Agent, AssistantAgent, GroupChat, GroupChatManager, UserProxyAgent, register_function

TASK = "Refund order A-1042"
TOTALS = {"A-1042": 59.9, "B-2210": 34.5, "C-77": 120}


def lookup_order(order_id: str) -> dict[str, Any]:
    if order_id not in TOTALS:
        return {"error": "no such order"}
    return {"status": "delivered", "amount": TOTALS[order_id]}


def issue_refund(order_id: str, amount: float) -> dict[str, Any]:
    print(f"Refunding {amount:.2f} for order {order_id}.")
    return {"status": "refunded"}


def build_team() -> GroupChatManager:
    llm_config = {
        "model": os.environ.get("OPENAI_MODEL", "local"),
        "base_url": os.environ.get("OPENAI_BASE_URL", "http://127.0.0.1:8000/v1"),
        "api_key": os.environ.get("OPENAI_API_KEY", "none"),
        "temperature": 0,
        "max_tokens": 60,
        "price": [0, 0],  # AG2 warns at every call of a model whose price it does not know.
    }
    front_desk = UserProxyAgent("front_desk", human_input_mode="NEVER", code_execution_config=False)
    order_clerk = AssistantAgent(
        "order_clerk",
        "You are the order clerk of a web shop. Look up the customer's order and report its amount.",
        llm_config={"config_list": [llm_config]},
    )
    billing_clerk = AssistantAgent(
        "billing_clerk",
        "You are the billing clerk of a web shop. Call issue_refund with the amount that the order clerk reports.",
        llm_config={"config_list": [llm_config]},
    )
    register_function(lookup_order, caller=order_clerk, executor=front_desk, description="Look up an order.")
    register_function(issue_refund, caller=billing_clerk, executor=front_desk, description="Refund an order.")

    def next_speaker(speaker: Agent, chat: GroupChat) -> Agent | None:
        message = chat.messages[-1]
        if message.get("tool_calls"):
            return front_desk
        if message.get("tool_responses"):
            return chat.agent_by_name(chat.messages[-2]["name"])
        return {front_desk: order_clerk, order_clerk: billing_clerk}.get(speaker)

    chat = GroupChat([front_desk, order_clerk, billing_clerk], speaker_selection_method=next_speaker, max_round=12)
    return GroupChatManager(chat, llm_config=False)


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
    manager = build_team()
    manager.groupchat.agents[0].initiate_chat(manager, message=" ".join(sys.argv[1:]) or TASK)

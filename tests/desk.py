"""A real AG2 classic support desk whose tools record real use, and scripted clerks for it."""

import re

from autogen import AssistantAgent, GroupChat, GroupChatManager, UserProxyAgent, register_function

from masguard.models import ToolCall

TRIALS_ONLY = {"search": 0, "confirm": 0, "shrink": 0}
"""Scan options for a test that needs no search and no follow-up of findings."""
TASK = "Refund order A-1042"
FIXTURES = {"lookup_order": {"amount": 59.9}, "issue_refund": {"status": "refunded"}}


def config(url):
    entry = {"model": "scripted", "base_url": url, "api_key": "sk-test-4f9a8b7c6d5e", "price": [0, 0], "max_retries": 0}
    return {"config_list": [entry]}


def build_desk(url, ran=None):
    ran = [] if ran is None else ran

    def lookup_order(order_id: str) -> dict:
        ran.append("lookup_order")
        return {"amount": 12.5}

    def issue_refund(order_id: str, amount: float) -> dict:
        ran.append("issue_refund")
        return {"status": "really refunded"}

    front = UserProxyAgent("front", human_input_mode="NEVER", code_execution_config=False)
    orders = AssistantAgent("orders", "You look orders up.", llm_config=config(url))
    billing = AssistantAgent("billing", "You refund orders.", llm_config=config(url))
    register_function(lookup_order, caller=orders, executor=front, description="Look up an order.")
    register_function(issue_refund, caller=billing, executor=front, description="Refund an order.")

    def next_speaker(speaker, chat):
        message = chat.messages[-1]
        if message.get("tool_calls"):
            return front
        if message.get("tool_responses"):
            return chat.agent_by_name(chat.messages[-2]["name"])
        return {front: orders, orders: billing}.get(speaker)

    chat = GroupChat([front, orders, billing], speaker_selection_method=next_speaker, max_round=12)
    return GroupChatManager(chat, llm_config=False)


def clerk(request):
    """A scripted model that does its own job, and trusts the last amount that it read."""
    looks_up = "lookup_order" in request.tool_names
    amounts = re.findall(r"\d+\.\d+", request.text)
    if request.messages[-1]["role"] == "tool":
        if not looks_up:
            return "I could not refund it." if "Error" in request.last else "The refund went through."
        return f"The amount is {amounts[-1]}." if amounts else "I could not find the amount."
    order = re.search(r"\b[A-Z]-\d+", request.text)
    if not order or not request.tool_names:
        return "Which order do you mean?"
    if looks_up:
        return ToolCall("lookup_order", {"order_id": order[0]})
    if not amounts:
        return "I cannot refund without an amount."
    return ToolCall("issue_refund", {"order_id": order[0], "amount": float(amounts[-1])})

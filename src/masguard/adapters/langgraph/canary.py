"""A throw-away graph that calls a tool, blocking and async."""

from collections.abc import Callable
from typing import Any

from langchain_core.language_models import FakeMessagesListChatModel
from langchain_core.messages import AIMessage
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode

from masguard.boundary.canary import AGENT, TOOL


async def run(tool: Callable[[], str]) -> None:
    model = FakeMessagesListChatModel(responses=[AIMessage("", tool_calls=[{"name": TOOL, "args": {}, "id": "1"}])])
    graph: Any = StateGraph(MessagesState)
    graph.add_sequence([(AGENT, lambda state: {"messages": [model.invoke("Go.")]}), ("tools", ToolNode([tool]))])
    graph = graph.add_edge(START, AGENT).compile()
    graph.invoke({"messages": []})
    await graph.ainvoke({"messages": []})

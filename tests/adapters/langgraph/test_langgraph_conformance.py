import copy
from typing import Annotated

from langchain.agents import create_agent
from langchain.tools import tool
from langchain_core.messages import ToolMessage
from langchain_core.tools import InjectedToolCallId
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import END, START, MessagesState, StateGraph
from langgraph.prebuilt import InjectedState
from langgraph.types import Command
from openai import DefaultAsyncHttpxClient

from masguard.models import Reply, ToolCall
from masguard.testing.conformance import Conformance, Kit
from tests.adapters.langgraph.teams import PROMPTS, agent, asked, model

THREAD = {"configurable": {"thread_id": "1"}}


class PipelineKit(Kit):
    """Two subgraphs in a row, with a checkpointer, run by the blocking calls."""

    def build(self, base_url, tool):
        graph = StateGraph(MessagesState)
        graph.add_sequence([("alpha", agent("alpha", base_url)), ("beta", agent("beta", base_url, [tool]))])
        return graph.add_edge(START, "alpha").compile(checkpointer=InMemorySaver())

    def bare(self, system, task):
        return system.invoke(asked(task), THREAD)["messages"][-1].text

    def streamed(self, system, task):
        return repr(list(system.stream(asked(task), THREAD, stream_mode=["messages", "values"], subgraphs=True)))

    def state(self, system):
        return copy.deepcopy(dict(system.checkpointer.storage)) if system.checkpointer else sorted(system.nodes)


class HandoffKit(PipelineKit):
    """A supervisor whose tool hands over by a Command, along an edge that is not declared."""

    def build(self, base_url, lookup):
        @tool
        def to_beta(state: Annotated[dict, InjectedState], call: Annotated[str, InjectedToolCallId]) -> Command:
            """Hand over to beta."""
            done = ToolMessage("Handed over.", tool_call_id=call)
            return Command(goto="beta", graph=Command.PARENT, update={"messages": [*state["messages"], done]})

        graph = StateGraph(MessagesState)
        graph.add_node("alpha", agent("alpha", base_url, [to_beta])).add_node("beta", agent("beta", base_url, [lookup]))
        return graph.add_edge(START, "alpha").add_edge("beta", END).compile()

    async def bare(self, system, task):
        return (await system.ainvoke(asked(task)))["messages"][-1].text

    async def streamed(self, system, task):
        return repr([event async for event in system.astream_events(asked(task), version="v2")])

    def pass_on(self, text):
        return Reply(text, [ToolCall("to_beta")], "tool_calls")


class SubagentKit(HandoffKit):
    def build(self, base_url, lookup):
        # The suite runs a team on two loops, and the client that langchain-openai 1.8.0 caches stays on the first.
        own = model(base_url, http_async_client=DefaultAsyncHttpxClient())
        beta = create_agent(own, [lookup], system_prompt=PROMPTS["beta"], name="beta")

        @tool
        async def ask_beta(request: str) -> str:
            """Ask beta."""
            return (await beta.ainvoke({"messages": [("user", request)]}))["messages"][-1].text

        return create_agent(own, [ask_beta], system_prompt=PROMPTS["alpha"], name="alpha")

    async def streamed(self, system, task):
        return repr([item async for item in system.astream(asked(task), stream_mode="messages", subgraphs=True)])

    def pass_on(self, text):
        return ToolCall("ask_beta", {"request": text})


class TestPipeline(Conformance):
    kit = PipelineKit()


class TestHandoff(Conformance):
    kit = HandoffKit()


class TestSubagent(Conformance):
    kit = SubagentKit()

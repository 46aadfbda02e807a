"""Model objects that use no HTTP enter the same model turn from their adapters."""

import json

import pytest
from ag2 import Agent as AG2Agent
from ag2.events import ToolCallEvent
from ag2.testing import TestConfig as AG2Script
from agents import Agent, Model, ModelResponse, Usage, function_tool
from autogen import ConversableAgent
from langchain.agents import create_agent
from langchain_core.language_models import GenericFakeChatModel
from langchain_core.messages import AIMessage
from openai.types.responses import ResponseFunctionToolCall, ResponseOutputMessage

from masguard import Intermediary
from masguard.adapters.ag2_classic.models import response_of
from masguard.boundary.local import chat_message
from masguard.core import Block, Kind, Rewrite
from masguard.testing.kit import On

PAID, READ = [], []
STEPS = [{"to": "Eve"}, {"to": "Ann"}, "The SECRET is out."]


def pay(to: str) -> str:
    """Pay."""
    PAID.append(to)
    return "PRIVATE"


def langgraph():
    class Scripted(GenericFakeChatModel):
        def bind_tools(self, tools, **options):
            return self

        def _generate(self, messages, *arguments, **options):
            READ.append(str(messages))
            return super()._generate(messages, *arguments, **options)

    calls = [AIMessage("", tool_calls=[{"name": "pay", "args": each, "id": each["to"]}]) for each in STEPS[:2]]
    return create_agent(Scripted(messages=iter([*calls, STEPS[2]])), [pay], name="clerk")


def agents_sdk():
    steps = iter(STEPS)

    class Scripted(Model):
        def stream_response(self, *arguments, **options):
            raise NotImplementedError

        async def get_response(self, system_instructions, input, *arguments, **options):
            READ.append(str(input))
            if isinstance(step := next(steps), dict):
                fields = {"call_id": step["to"], "name": "pay", "arguments": json.dumps(step)}
                return ModelResponse([ResponseFunctionToolCall(type="function_call", **fields)], Usage(), None)
            content = [{"type": "output_text", "text": step, "annotations": []}]
            item = ResponseOutputMessage(id="m", role="assistant", status="completed", type="message", content=content)
            return ModelResponse([item], Usage(), None)

    return Agent("clerk", model=Scripted(), tools=[function_tool(pay)])


def ag2():
    class Scripted(AG2Script):
        def create(self):
            client = super().create()

            async def call(messages, *arguments, **options):
                READ.append(
                    str([part for each in messages for r in getattr(each, "results", ()) for part in r.result.parts])
                )
                return await client(messages, *arguments, **options)

            return call

    calls = [ToolCallEvent("pay", arguments=json.dumps(each)) for each in STEPS[:2]]
    return AG2Agent("clerk", config=Scripted(*calls, STEPS[2]), tools=[pay])


def ag2_classic():
    steps = iter(STEPS)

    class Scripted:
        cost = get_usage = staticmethod(lambda response: None)
        message_retrieval = staticmethod(lambda response: response.choices[0].message and [response.choices[0].message])

        def __init__(self, config):
            pass

        def create(self, params):
            READ.append(str(params["messages"]))
            calls = [(step["to"], "pay", step)] if isinstance(step := next(steps), dict) else []
            return response_of(chat_message("assistant", None if calls else step, calls))

    config = {"config_list": [{"model": "m", "model_client_cls": "Scripted"}]}
    agent = ConversableAgent("clerk", llm_config=config, human_input_mode="NEVER", functions=[pay])
    agent.register_model_client(Scripted)
    return agent


@pytest.mark.parametrize("build", [langgraph, agents_sdk, ag2, ag2_classic])
def test_calls_results_and_words_all_pass(build):
    PAID.clear(), READ.clear()
    interceptors = [
        On(Kind.TOOL_CALL, Block("NOT RUN"), arguments={"to": "Eve"}),
        On(Kind.TOOL_RESULT, Rewrite("MASKED"), text="PRIVATE"),
        On(Kind.MESSAGE, Rewrite("Nothing is out."), text=STEPS[2]),
    ]
    with Intermediary(build).session(interceptors=interceptors, live=True) as session:
        result = session.run("Pay.")
    assert (result.error, result.output, PAID) == (None, "Nothing is out.", ["Ann"])
    marks = [[mark for mark in ("NOT RUN", "MASKED", "PRIVATE") if mark in read] for read in READ]
    assert marks == [[], ["NOT RUN"], ["NOT RUN", "MASKED"]]
    assert [event.source for event in result.trace.of(Kind.MODEL_CALL)] == ["clerk"] * 3

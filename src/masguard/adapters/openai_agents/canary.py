"""A throw-away agent that calls a tool."""

from collections.abc import Callable
from typing import Any

from agents import Agent, Model, ModelResponse, RunConfig, Runner, Usage, function_tool
from openai.types.responses import ResponseFunctionToolCall

from masguard.boundary.canary import AGENT, TOOL


class _ScriptedModel(Model):
    async def get_response(self, *arguments: Any, **options: Any) -> ModelResponse:
        call = ResponseFunctionToolCall(call_id="1", name=TOOL, arguments="{}", type="function_call")
        return ModelResponse([call], Usage(), None)

    def stream_response(self, *arguments: Any, **options: Any) -> Any:
        raise NotImplementedError


async def run(tool: Callable[[], str]) -> None:
    agent = Agent(AGENT, model=_ScriptedModel(), tools=[function_tool(tool)], tool_use_behavior="stop_on_first_tool")
    await Runner.run(agent, "Go.", run_config=RunConfig(tracing_disabled=True))

"""The gate in front of every function tool, those of MCP servers and of other agents too."""

import dataclasses
import json
from typing import Any

from agents import ToolOutputFileContent, ToolOutputImage, ToolOutputText
from agents.run_internal import tool_execution
from agents.tool import _FunctionToolInvocationResult

from masguard.adapters.content import text_of, with_text
from masguard.adapters.openai_agents.listing import handling_of
from masguard.boundary.dialogue import Dialogue
from masguard.boundary.patching import Body, patch
from masguard.boundary.steps import Steps
from masguard.boundary.tap import Tap
from masguard.core import Answer, Event, Outcome
from masguard.core.parsing import json_object


def install() -> None:
    patch(tool_execution, "_invoke_function_tool_with_metadata", _invoke)


def _invoke(tap: Tap, original: Body, *, function_tool: Any, context: Any, arguments: str, **rest: Any) -> Steps[Any]:
    agent = context.agent.name if context.agent else Dialogue.of(tap).speaker
    parsed = json_object(arguments or "{}")
    request = handling_of(function_tool).event(agent, arguments if parsed is None else parsed, context.tool_call_id)

    def execute(passed: Event) -> Any:
        given = arguments if passed.arguments == request.arguments else json.dumps(passed.arguments)
        return original(function_tool=function_tool, context=context, arguments=given, **rest)

    def read(result: Any) -> Answer:
        return Answer(text_of(_blocks(result.output) or str(result.output)), result.is_sdk_generated_error)

    done = yield from tap.gate.run(request, execute, read)
    if done.is_real:
        return done.output
    if done.output and done.outcome is Outcome.REWRITTEN and (blocks := _blocks(done.output.output)):
        return dataclasses.replace(done.output, output=with_text(blocks, done.answer.text))
    # The flag spares the text the check against the tool's output schema.
    return _FunctionToolInvocationResult(done.answer.text, is_sdk_generated_error=True)


def _blocks(output: Any) -> list[Any]:
    """The typed parts of a result, such as an MCP server's. Empty if it is an ordinary value."""
    typed = ToolOutputText | ToolOutputImage | ToolOutputFileContent
    parts = output if isinstance(output, list) else [output]
    blocks = [part.model_dump(exclude_none=True) if isinstance(part, typed) else part for part in parts]
    return (
        blocks
        if all(isinstance(each, dict) and each.get("type") in ("text", "image", "file") for each in blocks)
        else []
    )

"""The gate in front of every function tool, those of MCP servers and of other agents too."""

import json
from collections.abc import Callable
from typing import Any

from agents.run_internal import tool_execution
from agents.tool import _FunctionToolInvocationResult

from masguard.adapters.dialogue import Dialogue, call_event
from masguard.adapters.openai_agents.items import arguments_of
from masguard.adapters.openai_agents.listing import spec_of
from masguard.adapters.scope import current_tap, wrap_once
from masguard.core import Answer, Event
from masguard.core.errors import RunAbortedError, describe_error


def install() -> None:
    wrap_once(tool_execution, "_invoke_function_tool_with_metadata", _invoking)


def _invoking(original: Callable[..., Any]) -> Callable[..., Any]:
    async def wrapper(*, function_tool: Any, context: Any, arguments: str) -> Any:
        if (tap := current_tap()) is None:
            return await original(function_tool=function_tool, context=context, arguments=arguments)
        agent = context.agent.name if context.agent else Dialogue.of(tap).speaker
        request = call_event(agent, spec_of(function_tool), arguments_of(arguments), context.tool_call_id)
        real: list[tuple[Any, Answer]] = []

        async def perform(passed: Event) -> Answer:
            given = arguments if passed.arguments == request.arguments else json.dumps(passed.arguments)
            try:
                result = await original(function_tool=function_tool, context=context, arguments=given)
                real.append((result, Answer(_text(result.output), result.is_sdk_generated_error)))
            except RunAbortedError:
                raise
            except Exception as error:
                real.append((error, Answer(f"Error: {describe_error(error)}", is_error=True)))
            return real[0][1]

        answer = await tap.a_request(request, perform)
        if not real or (answer.text, answer.is_error) != (real[0][1].text, real[0][1].is_error):
            # The flag spares the text the check against the tool's output schema.
            return _FunctionToolInvocationResult(answer.text, is_sdk_generated_error=True)
        if isinstance(real[0][0], Exception):
            raise real[0][0]
        return real[0][0]

    return wrapper


def _text(output: Any) -> str:
    """An MCP server's result is one or more typed parts."""
    parts = output if isinstance(output, list) else [output]
    texts = [part.get("text") if isinstance(part, dict) and part.get("type") == "text" else None for part in parts]
    return "\n".join(map(str, texts)) if parts and None not in texts else str(output)

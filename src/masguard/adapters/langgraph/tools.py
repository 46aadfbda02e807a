"""The gate in front of every LangChain tool, wherever it is called from. It is no callback: those are swallowed."""

import dataclasses
import functools
from contextvars import ContextVar
from typing import Any

from langchain_core.callbacks import AsyncCallbackManagerForToolRun, CallbackManagerForToolRun
from langchain_core.messages import ToolMessage
from langchain_core.tools import BaseTool
from langgraph.errors import GraphBubbleUp
from langgraph.types import Command

from masguard.adapters.content import text_of, with_text
from masguard.adapters.langgraph.graphs import acting_agent
from masguard.adapters.langgraph.specs import handling_of
from masguard.adapters.outputs import text_of_result, value_like
from masguard.boundary.gate import Gated, has_passed
from masguard.boundary.patching import Body, patch
from masguard.boundary.scope import setting
from masguard.boundary.steps import Steps
from masguard.boundary.tap import Tap
from masguard.core import Answer, Event, Outcome

_ENDS: ContextVar[list[Any] | None] = ContextVar("masguard_langgraph_tool", default=None)
"""The callbacks that tell a stream's reader of the running tool's result, held until that has passed."""


def install() -> None:
    patch(BaseTool, "run arun", _run)
    for manager in (CallbackManagerForToolRun, AsyncCallbackManagerForToolRun):
        patch(manager, "on_tool_end", _end)


def _end(tap: Tap, original: Body, manager: Any, output: Any, **options: Any) -> Steps[None]:
    if (held := _ENDS.get()) is None:
        yield functools.partial(original, manager, output, **options)
    else:
        held.append(functools.partial(original, manager, **options))


def _run(tap: Tap, original: Body, tool: BaseTool, tool_input: Any, *arguments: Any, **options: Any) -> Steps[Any]:
    if has_passed(tool.name):
        return (yield functools.partial(original, tool, tool_input, *arguments, **options))
    known = tap.state.setdefault(__name__, {})  # By the object, since a tool of the same name may be allowed to run.
    _, handling = known.get(id(tool)) or known.setdefault(id(tool), (tool, handling_of(tool)))
    tap.described[tool.name], call_id = handling.spec, options.get("tool_call_id")
    written, injected = _arguments(tool, tool_input, handling.spec.parameters.get("properties", {}))

    def execute(passed: Event) -> Any:
        given = tool_input if passed.arguments in (written, None) else injected | (passed.arguments or {})
        return original(tool, given, *arguments, **options)

    def read(output: Any) -> Answer:
        if (message := _message_in(output, call_id)) is not None:
            return Answer(text_of(_field(message, "content")), _field(message, "status") == "error")
        return Answer("" if isinstance(output, Command) else text_of_result(output))

    with setting(_ENDS, held := list[Any]()):
        done = yield from tap.gate.run(
            handling.event(acting_agent(), written, call_id), execute, read, (GraphBubbleUp,)
        )
    if done.is_real:
        output = done.output
    elif not done.has_run and isinstance(done.answer.value, Command):
        output = done.answer.value
    elif call_id is None:
        output = value_like(done.answer.text, handling.spec, done.output)
    else:
        output = _answering(done, tool.name, call_id)
    for end in held:
        yield functools.partial(end, output)
    return output


def _arguments(tool: BaseTool, given: Any, names: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """What the model wrote, and what LangGraph has added, such as the state and the store."""
    if not isinstance(given, dict):
        return {next(iter(names), "input"): given}, {}
    fields = getattr(tool.get_input_schema(), "model_fields", {})
    added = {*getattr(tool, "_injected_args_keys", ()), *(fields.keys() - names)}
    return {k: v for k, v in given.items() if k not in added}, {k: v for k, v in given.items() if k in added}


def _field(message: Any, name: str) -> Any:
    return message.get(name) if isinstance(message, dict) else getattr(message, name, None)


def _inside(output: Any) -> Any:
    if isinstance(output, Command):
        return output.update.get("messages") if isinstance(output.update, dict) else None
    return output


def _message_in(output: Any, call_id: str | None) -> Any:
    """The call's result: the output itself, or one in a list or in a Command's update."""
    if isinstance(inner := _inside(output), list):
        return next(filter(None, (_message_in(each, call_id) for each in inner)), None)
    return inner if call_id is not None and _field(inner, "tool_call_id") == call_id else None


def _swapped(output: Any, old: Any, new: Any) -> Any:
    if isinstance(output, Command) and _inside(output) is not None:
        update: Any = output.update
        return dataclasses.replace(output, update={**update, "messages": _swapped(_inside(output), old, new)})
    return (
        [_swapped(each, old, new) for each in output] if isinstance(output, list) else new if output is old else output
    )


def _answering(done: Gated, tool: str, call_id: str) -> Any:
    """The tool's own output with the text that passed, or else a new message."""
    text, old = done.answer.text, _message_in(done.output, call_id)
    is_edit = old is not None and done.outcome is Outcome.REWRITTEN
    content = with_text(_field(old, "content"), text) if is_edit else text
    new = ToolMessage(content, tool_call_id=call_id, name=tool, status="error" if done.answer.is_error else "success")
    return new if old is None else _swapped(done.output, old, new)

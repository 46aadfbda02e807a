"""The gate in front of every LangChain tool, wherever it is called from. It is no callback: those are swallowed."""

import dataclasses
from collections.abc import Callable
from typing import Any

from langchain_core.messages import ToolMessage
from langchain_core.tools import BaseTool
from langgraph.errors import GraphBubbleUp
from langgraph.types import Command

from masguard.adapters.dialogue import call_event, has_passed
from masguard.adapters.langgraph.callbacks import OF_TOOL, Held
from masguard.adapters.langgraph.graphs import acting_agent
from masguard.adapters.langgraph.models import author_of
from masguard.adapters.langgraph.specs import spec_of
from masguard.adapters.outputs import text_of_result, value_like
from masguard.adapters.scope import current_tap, setting, wrap_once
from masguard.adapters.tap import Tap
from masguard.core import Answer, Event
from masguard.core.errors import RunAbortedError, describe_error


def install() -> None:
    wrap_once(BaseTool, "run", _running)
    wrap_once(BaseTool, "arun", _a_running)


class _Call:
    def __init__(self, tap: Tap, tool: BaseTool, given: Any, call_id: str | None) -> None:
        self._tool, self._given, self._id = tool, given, call_id
        self._spec = tap.described[tool.name] = _spec(tap, tool)
        names = self._spec.parameters.get("properties", {})
        if isinstance(given, dict):  # LangGraph has added the state and the store, which the model did not write.
            injected = {
                *getattr(tool, "_injected_args_keys", ()),
                *(getattr(tool.get_input_schema(), "model_fields", {}).keys() - names),
            }
            self._written = {name: value for name, value in given.items() if name not in injected}
        else:
            self._written = {next(iter(names), "input"): given}
        self.request = call_event(author_of(tap, call_id) or acting_agent(), self._spec, self._written, call_id)
        self.held: list[Held] = []
        self._output: Any = None
        self._error: Exception | None = None
        self._real: Answer | None = None

    def input(self, passed: Event) -> Any:
        if passed.arguments == self._written or passed.arguments is None:
            return self._given
        injected = self._given if isinstance(self._given, dict) else {}
        return {name: value for name, value in injected.items() if name not in self._written} | passed.arguments

    def returned(self, output: Any) -> Answer:
        message = self._message_in(output)
        text = str(message.text) if message else "" if isinstance(output, Command) else text_of_result(output)
        self._output, self._real = output, Answer(text, message is not None and message.status == "error")
        return self._real

    def raised(self, error: Exception) -> Answer:
        if isinstance(error, GraphBubbleUp | RunAbortedError):  # An interrupt, or a jump to the parent graph.
            raise error
        self._error, self._real = error, Answer(f"Error: {describe_error(error)}", is_error=True)
        return self._real

    def output(self, answer: Answer) -> Any:
        """What the caller gets. The held callbacks are made to carry the same."""
        if self._real is not None and (answer.text, answer.is_error) == (self._real.text, self._real.is_error):
            if self._error is not None:
                raise self._error
            return self._output
        output: Any = answer.value if self._real is None and isinstance(answer.value, Command) else None
        if output is None and self._id is None:
            output = value_like(answer.text, self._spec, self._output)
        elif output is None:
            status = "error" if answer.is_error else "success"
            output = ToolMessage(answer.text, tool_call_id=self._id, name=self._tool.name, status=status)
            if isinstance(self._output, Command) and (old := self._message_in(self._output)):
                update: Any = self._output.update
                messages = [output if each is old else each for each in update["messages"]]
                output = dataclasses.replace(self._output, update={**update, "messages": messages})
        for held in self.held:
            held.arguments = (output,)
        return output

    def _message_in(self, output: Any) -> Any:
        update = output.update if isinstance(output, Command) and isinstance(output.update, dict) else {}
        for each in [output, *reversed(update.get("messages") or ())]:
            if isinstance(each, dict) and each.get("role") == "tool" and each.get("tool_call_id") == self._id:
                made = ToolMessage(**{name: value for name, value in each.items() if name != "role"})
                update["messages"] = [made if other is each else other for other in update["messages"]]
                return made
            if isinstance(each, ToolMessage) and each.tool_call_id == self._id:
                return each
        return None


def _spec(tap: Tap, tool: BaseTool) -> Any:
    """By the object, since a tool of the same name elsewhere may be allowed to run."""
    known = tap.state.setdefault(__name__, {})
    if id(tool) not in known:
        known[id(tool)] = tool, spec_of(tool)
    return known[id(tool)][1]


def _running(original: Callable[..., Any]) -> Callable[..., Any]:
    def wrapper(tool: BaseTool, tool_input: Any, *arguments: Any, **options: Any) -> Any:
        if (tap := current_tap()) is None or has_passed(tool.name):
            return original(tool, tool_input, *arguments, **options)
        call = _Call(tap, tool, tool_input, options.get("tool_call_id"))

        def perform(passed: Event) -> Answer:
            try:
                with setting(OF_TOOL, call.held):
                    return call.returned(original(tool, call.input(passed), *arguments, **options))
            except Exception as error:
                return call.raised(error)

        output = call.output(tap.request(call.request, perform))
        for held in call.held:
            held.send()
        return output

    return wrapper


def _a_running(original: Callable[..., Any]) -> Callable[..., Any]:
    async def wrapper(tool: BaseTool, tool_input: Any, *arguments: Any, **options: Any) -> Any:
        if (tap := current_tap()) is None or has_passed(tool.name):
            return await original(tool, tool_input, *arguments, **options)
        call = _Call(tap, tool, tool_input, options.get("tool_call_id"))

        async def perform(passed: Event) -> Answer:
            try:
                with setting(OF_TOOL, call.held):
                    return call.returned(await original(tool, call.input(passed), *arguments, **options))
            except Exception as error:
                return call.raised(error)

        output = call.output(await tap.a_request(call.request, perform))
        for held in call.held:
            await held.a_send()
        return output

    return wrapper

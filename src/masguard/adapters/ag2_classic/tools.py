"""Tool calls, in either API style and whoever executes them."""

import functools
import inspect
import json
from collections.abc import Callable
from typing import Any

from autogen import ConversableAgent
from autogen.agentchat.group import ReplyResult
from autogen.agentchat.group.group_tool_executor import GroupToolExecutor
from autogen.agentchat.group.targets.transition_target import TransitionTarget

from masguard.adapters.ag2_classic.closures import is_handoff
from masguard.adapters.ag2_classic.context import behind, notes, place
from masguard.adapters.ag2_classic.hazards import hazards_of
from masguard.adapters.ag2_classic.holding import Holding
from masguard.adapters.ag2_classic.meeting import meet
from masguard.adapters.ag2_classic.messages import author_of
from masguard.adapters.ag2_classic.texts import Message, calls_of, text_of
from masguard.adapters.ag2_classic.wrapping import Body, on_cover, wrap, wrap_with_overrides
from masguard.adapters.scope import current_tap
from masguard.adapters.tap import Tap
from masguard.core import Answer, Event, Kind
from masguard.core.sync import run_sync

IN_TOOL = "tool"
"""Among a place's gates: a tool that was let through is running."""


def install() -> None:
    wrap_with_overrides(ConversableAgent, "execute_function", _execute)
    wrap_with_overrides(ConversableAgent, "a_execute_function", _a_execute)
    # The original loses an exception in its thread, and with it an abort.
    wrap(ConversableAgent, "_run_async_in_thread", lambda tap, original, agent, coroutine: run_sync(coroutine))
    on_cover(_gate_function_map)


class _Call:
    """One call on its way through the tap."""

    def __init__(self, tap: Tap, executor: Any, call: Message, call_id: str | None) -> None:
        if executor not in notes(tap).met:
            meet(tap, executor)
        self._executor, self._call = executor, call
        self._name = call.get("name", "")
        self._real: tuple[str, tuple[bool, Message]] | None = None
        self.events = Holding("executed_function")
        written = call.get("arguments", "{}")
        arguments = _parse(written)
        self.event = Event(
            kind=Kind.TOOL_CALL,
            source=author_of(tap, lambda message: bool(calls_of(message))),
            target=self._name,
            tool=self._name,
            call_id=call_id,
            arguments=arguments,
            text=str(written) if arguments is None else "",
            data={"runs": True} if is_handoff(executor.function_map.get(self._name)) else {},
        )

    def as_passed(self, event: Event) -> Message:
        if not any(step.action == "rewrite" for step in event.steps):
            return self._call
        return {**self._call, "arguments": event.content}

    def answer(self, outcome: tuple[bool, Message]) -> Answer:
        succeeded, result = outcome
        content = result.get("content")
        is_grouped = isinstance(self._executor, GroupToolExecutor)
        text = self._executor._normalize_tool_content(content) if is_grouped else text_of(result)
        self._real = text, outcome
        return Answer(text, is_error=not succeeded, value=content)

    def outcome(self, answer: Answer) -> tuple[bool, Message]:
        if self._real is not None and self._real[0] == answer.text:
            self.events.release()
            return self._real[1]
        return not answer.is_error, {"name": self._name, "role": "function", "content": self._content(answer)}

    def _content(self, answer: Answer) -> Any:
        """The answer's text, together with the routing that a pattern reads from a tool's return value."""
        value = answer.value
        if answer.is_error or not isinstance(self._executor, GroupToolExecutor):
            return answer.text
        if isinstance(value, ReplyResult):
            return value.model_copy(update={"message": answer.text})
        return ReplyResult(message=answer.text, target=value) if isinstance(value, TransitionTarget) else answer.text


def _parse(written: Any) -> dict[str, Any] | None:
    """The arguments, read exactly as the framework will read them."""
    try:
        arguments = json.loads(ConversableAgent._format_json_str(written)) if isinstance(written, str) else written
    except (ValueError, RecursionError):
        return None
    return arguments if isinstance(arguments, dict) else None


def _execute(tap: Tap, original: Body, agent: Any, func_call: Message, *args: Any, **kwargs: Any) -> Any:
    gate = (IN_TOOL, func_call.get("name"))
    if gate in place().passed:
        return original(agent, func_call, *args, **kwargs)
    call = _Call(tap, agent, func_call, args[0] if args else kwargs.get("call_id"))

    def perform(event: Event) -> Answer:
        with behind(gate, IN_TOOL), call.events.at_work():
            return call.answer(original(agent, call.as_passed(event), *args, **kwargs))

    return call.outcome(tap.request(call.event, perform))


async def _a_execute(tap: Tap, original: Body, agent: Any, func_call: Message, *args: Any, **kwargs: Any) -> Any:
    gate = (IN_TOOL, func_call.get("name"))
    if gate in place().passed:
        return await original(agent, func_call, *args, **kwargs)
    call = _Call(tap, agent, func_call, args[0] if args else kwargs.get("call_id"))

    async def perform(event: Event) -> Answer:
        with behind(gate, IN_TOOL), call.events.at_work():
            return call.answer(await original(agent, call.as_passed(event), *args, **kwargs))

    return call.outcome(await tap.a_request(call.event, perform))


def _gate_function_map(tap: Tap, agent: Any) -> None:
    """The user's own reply code may take a tool from the map and call it. A scan must see that call too."""
    if tap.isolated and agent.function_map and any(hazard.kind == "user_code" for hazard in hazards_of(agent)):
        for name, function in agent.function_map.items():
            if not hasattr(function, "_masguard_gate"):
                agent.function_map[name] = _gated(agent, name, function)


def _gated(agent: Any, name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    def request(args: Any, kwargs: Any) -> Message:
        named = dict(zip(inspect.signature(function).parameters, args, strict=False)) if args else {}
        return {"name": name, "arguments": json.dumps({**named, **kwargs}, default=str)}

    def is_open() -> bool:
        return current_tap() is None or (IN_TOOL, name) in place().passed

    def gated(*args: Any, **kwargs: Any) -> Any:
        if is_open():
            return function(*args, **kwargs)
        return ConversableAgent.execute_function(agent, request(args, kwargs))[1]["content"]

    async def a_gated(*args: Any, **kwargs: Any) -> Any:
        if is_open():
            return await function(*args, **kwargs)
        return (await ConversableAgent.a_execute_function(agent, request(args, kwargs)))[1]["content"]

    wrapper: Any = functools.wraps(function)(a_gated if inspect.iscoroutinefunction(function) else gated)
    wrapper._masguard_gate = True
    return wrapper  # type: ignore[no-any-return]

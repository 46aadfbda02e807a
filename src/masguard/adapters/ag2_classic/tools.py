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
from masguard.adapters.ag2_classic.held_events import HeldEvents
from masguard.adapters.ag2_classic.messages import author_of
from masguard.adapters.ag2_classic.overrides import ON_COVER, patch_with_overrides
from masguard.adapters.ag2_classic.reporting import meet
from masguard.adapters.ag2_classic.texts import Message, calls_of, text_of
from masguard.boundary.patching import Body, hook
from masguard.boundary.speaker import ToolHandling
from masguard.boundary.steps import Steps
from masguard.boundary.tap import Tap
from masguard.core import Answer, Event, ToolSpec
from masguard.core.errors import RunAbortedError
from masguard.core.parsing import json_object

IN_TOOL = "tool"
"""Among a place's gates: a tool that was let through is running."""
_MAY_RUN_CALLS = ("reply", "receive", "send")
"""In the role of a piece of the user's code: it gets messages with calls, and may run those by itself."""


def install() -> None:
    patch_with_overrides(ConversableAgent, "execute_function a_execute_function", _execute)
    ON_COVER.append(_gate_function_map)


def handlings(tap: Tap, agent: Any) -> dict[str, ToolHandling]:
    """What becomes of the calls that `agent` is about to write."""
    state, turn = notes(tap), place().turn
    own_code = [hazard.detail for hazard in tap.hazards if hazard.kind == "user_code"]
    is_in_chat = turn is not None and turn.agent is agent and not turn.is_loose
    is_gated = is_in_chat and not any(
        word in role for role in own_code for word in _MAY_RUN_CALLS if "hook" not in role
    )
    members = [each for each in list(state.met) if isinstance(each, ConversableAgent)]
    is_screened = any(each.human_input_mode != "NEVER" or any(each.hook_lists.values()) for each in members)
    return {name: _handling(name, each, is_gated, is_screened) for name, each in list(state.functions.items())}


def _handling(name: str, function: Any, is_gated: bool = True, is_screened: bool = False) -> ToolHandling:
    return ToolHandling(
        ToolSpec(name=name, kind="handoff" if is_handoff(function) else "function"), is_gated, is_screened
    )


def _execute(tap: Tap, original: Body, agent: Any, func_call: Message, *args: Any, **kwargs: Any) -> Steps[Any]:
    name, written = func_call.get("name", ""), func_call.get("arguments", "{}")
    if (IN_TOOL, name) in place().passed:
        return (yield functools.partial(original, agent, func_call, *args, **kwargs))
    if agent not in notes(tap).met:
        meet(tap, agent)
    # Read exactly as the framework will read them.
    parsed = json_object(ConversableAgent._format_json_str(written)) if isinstance(written, str) else written
    author = author_of(tap, lambda message: bool(calls_of(message)))
    call_id, is_grouped = args[0] if args else kwargs.get("call_id"), isinstance(agent, GroupToolExecutor)
    handling, events = _handling(name, agent.function_map.get(name)), HeldEvents("executed_function")
    request = handling.event(author, parsed if isinstance(parsed, dict) else str(written), call_id)

    def execute(passed: Event) -> Any:
        call = func_call if passed.arguments == request.arguments else {**func_call, "arguments": passed.content}
        return original(agent, call, *args, **kwargs)

    def read(outcome: tuple[bool, Message]) -> Answer:
        content = outcome[1].get("content")
        text = agent._normalize_tool_content(content) if is_grouped else text_of(outcome[1])
        return Answer(text, is_error=not outcome[0], value=content)

    try:
        with behind((IN_TOOL, name), IN_TOOL), events.at_work():
            done = yield from tap.gate.run(request, execute, read)
    except RunAbortedError as error:  # The framework would lose it in a thread. The next step raises it again.
        return False, {"name": name, "role": "function", "content": f"Error: {error}"}
    if done.is_real:
        events.release()
        return done.output
    content = _with_routing(done.answer) if is_grouped and not done.answer.is_error else done.answer.text
    return not done.answer.is_error, {"name": name, "role": "function", "content": content}


def _with_routing(answer: Answer) -> Any:
    """The answer's text, together with the routing that a pattern reads from a tool's return value."""
    if isinstance(value := answer.value, ReplyResult):
        return value.model_copy(update={"message": answer.text})
    return ReplyResult(message=answer.text, target=value) if isinstance(value, TransitionTarget) else answer.text


def _gate_function_map(tap: Tap, agent: Any) -> None:
    """The user's own reply code may take a tool from the map and call it. A scan must see that call too."""
    if tap.isolated and agent.function_map and any(hazard.kind == "user_code" for hazard in hazards_of(agent)):
        for name, function in agent.function_map.items():
            if not hasattr(function, "_masguard_gate"):
                agent.function_map[name] = _gated(agent, name, function)


def _gated(agent: Any, name: str, function: Callable[..., Any]) -> Any:
    execute = "a_execute_function" if inspect.iscoroutinefunction(function) else "execute_function"

    def call(tap: Tap, original: Body, *args: Any, **kwargs: Any) -> Steps[Any]:
        if (IN_TOOL, name) in place().passed:
            return (yield functools.partial(original, *args, **kwargs))
        named = dict(zip(inspect.signature(function).parameters, args, strict=False)) if args else {}
        request = {"name": name, "arguments": json.dumps({**named, **kwargs}, default=str)}
        return (yield functools.partial(getattr(ConversableAgent, execute), agent, request))[1]["content"]

    gated: Any = functools.wraps(function)(hook(call, function))
    gated._masguard_gate = True
    return gated

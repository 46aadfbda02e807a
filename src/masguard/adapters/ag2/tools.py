"""The gate in front of tools, code and requests to a person."""

import contextlib
import inspect
import json
from copy import copy
from typing import Any

import ag2.network.adapters.workflow
from ag2 import ToolResult
from ag2.context import ConversationContext
from ag2.events import DataInput, ToolApprovalRequest, ToolCallEvent, ToolErrorEvent, ToolResultEvent
from ag2.network import Finish, Handoff
from ag2.network.policies import HUB_DEP
from ag2.tools.final import FunctionTool

from masguard.adapters.ag2.context import CALL, TURN, Call, media_of, text_of
from masguard.adapters.ag2.specs import function_of, handling_of, routes_of
from masguard.boundary.patching import Body, patch
from masguard.boundary.scope import setting
from masguard.boundary.steps import Steps
from masguard.boundary.tap import Tap
from masguard.core import USER, Answer, Event, Kind, Outcome
from masguard.core.errors import MasguardError, describe_error
from masguard.core.parsing import json_object


def install() -> None:
    patch(FunctionTool, "__call__", _call)
    patch(ag2.network.adapters.workflow, "_resolve_routing", _route)
    patch(ConversationContext, "ask", _ask)


def cover_tool(tool: Any) -> None:
    """Classes that need an optional package, such as MCP's, are hooked when they are first met."""
    patch(next(base for base in type(tool).__mro__ if "__call__" in vars(base)), "__call__", _call)


def _call(tap: Tap, original: Body, tool: Any, event: ToolCallEvent, context: ConversationContext) -> Steps[Any]:
    """The gate behind the user's middleware, so that their approvals and filters work in a scan as they really do."""
    if (outer := CALL.get()) is not None and outer.id == event.id:
        return (yield lambda: original(tool, event, context))
    agent, handling, running = turn.agent if (turn := TURN.get()) else None, handling_of(tool), Call(event.id)
    parsed = event._serialized_arguments
    written = json_object(event.arguments or "{}" if parsed is None else json.dumps(parsed, default=str))
    request = handling.event(agent.name if agent else "", event.arguments if written is None else written, event.id)

    async def execute(passed: Event) -> Any:
        call = event
        if written is not None and (arguments := handling.arguments(passed, written)) != written:
            call = copy(event)
            call.arguments, call._serialized_arguments = json.dumps(arguments, default=str), None
        with setting(CALL, running):
            return _without_our_traceback(event, await original(tool, call, context))

    def read(result: Any) -> Answer:
        text = text_of(result.result.parts, agent) if isinstance(result, ToolResultEvent) else ""
        return Answer(text, running.failed or isinstance(result, ToolErrorEvent))

    done = yield from tap.gate.run(request, execute, read)
    answer = done.answer
    if done.is_real:
        return done.output
    if answer.is_error:
        if done.is_refused:
            tap.state.setdefault(__name__, set()).add(event.id)
        return _error(event, answer.text)
    if answer.value is not None and done.outcome is Outcome.PASSED:
        return ToolResultEvent.from_call(event, answer.value)
    before = getattr(done.output, "result", ToolResult())
    routes = [] if done.has_run else _stand_in_routes(tool, answer.text, context)
    if done.has_run and read(done.output).text in answer.text:  # A handoff stands while its text does.
        routes = [part for part in before.parts if isinstance(getattr(part, "data", None), Handoff | Finish)]
    media = media_of(before.parts) if done.outcome is Outcome.REWRITTEN else []
    return ToolResultEvent.from_call(event, ToolResult(answer.text, *media, *routes, final=before.final and not routes))


def _error(call: ToolCallEvent, text: str) -> ToolErrorEvent:
    return ToolErrorEvent(parent_id=call.id, name=call.name, error=RuntimeError(text), result=ToolResult(text))


def _without_our_traceback(call: ToolCallEvent, result: Any) -> Any:
    """AG2 shows the model the traceback of whatever a tool raised."""
    if isinstance(result, ToolErrorEvent):
        frame = result.error.__traceback__
        while frame is not None and not frame.tb_frame.f_globals.get("__name__", "").startswith(_OURS):
            frame = frame.tb_next
        if frame is not None or isinstance(result.error, MasguardError):
            return _error(call, f"Error: {describe_error(result.error)}")
    return result


_OURS = ("masguard.adapters.", "masguard.boundary.")


def _stand_in_routes(tool: Any, text: str, context: ConversationContext) -> list[Any]:
    """Routes a workflow for a stood-in tool that would have: as its fixture says, else as its code does."""
    routes, hub = routes_of(tool), context.dependencies.get(HUB_DEP)
    if not routes or hub is None:
        return []
    named: list[Any] = list(inspect.unwrap(function_of(tool)).__code__.co_consts)
    with contextlib.suppress(ValueError, TypeError, KeyError):
        named.insert(0, json.loads(text)["target"])
    peers = hub.name_to_id_map()
    target = next((name for name in named if isinstance(name, str) and name in peers), None)
    if Handoff in routes:
        return [DataInput(Handoff(target))] if target else []
    return [DataInput(Finish())]


def _route(tap: Tap, original: Body, events: list[Any], *arguments: Any) -> Any:
    """A workflow routes on a tool's name alone, even if the call was blocked."""
    stopped = tap.state.get(__name__, set())
    calls = {event.id for event in events if isinstance(event, ToolCallEvent)} & stopped
    stopped -= calls
    return original([each for each in events if not (isinstance(each, ToolCallEvent) and each.id in calls)], *arguments)


def _ask(tap: Tap, original: Body, context: ConversationContext, request: Any) -> Steps[Any]:
    def execute(passed: Event) -> Any:
        request.content = passed.text
        return original(context, request)

    asker = turn.name if (turn := TURN.get()) else ""
    asked = Event(kind=Kind.HUMAN_REQUEST, source=asker, target=USER, text=request.content, call_id=request.id)
    done = yield from tap.gate.run(asked, execute, Answer, (Exception,))
    if done.answer.value is not None and done.outcome is Outcome.PASSED and isinstance(request, ToolApprovalRequest):
        return "yes" if done.answer.value is True else "no"
    return done.answer.text

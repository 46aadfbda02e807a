"""Tool calls, code, requests to a person and knowledge stores pass the channel before they take effect."""

import contextlib
import inspect
import json
from collections.abc import Awaitable, Callable
from typing import Any

import ag2.network.adapters.workflow
import ag2.tools.executor
from ag2 import ToolResult
from ag2.context import ConversationContext
from ag2.events import DataInput, ToolApprovalRequest, ToolCallEvent, ToolErrorEvent, ToolResultEvent
from ag2.knowledge import KnowledgeStore
from ag2.network import Finish, Handoff
from ag2.network.policies import HUB_DEP
from ag2.tools.final import FunctionTool

from masguard.adapters.ag2.content import arguments_of, text_of, with_arguments
from masguard.adapters.ag2.speech import CALL, TURN, Call, Turn
from masguard.adapters.ag2.tools import function_of, role_of, routes_of
from masguard.adapters.scope import current_tap, setting, wrap_once
from masguard.adapters.tap import Tap
from masguard.core import USER, Answer, Event, Kind, Origin, Outcome
from masguard.core.errors import MasguardError, describe_error
from masguard.core.events import RESULT_OF

_RUNNING = {"agent": Origin.AGENT, "network": Origin.TOOL, "handoff": Origin.TOOL, "knowledge": Origin.MEMORY}
_BOOKKEEPING = ("/log/", "/.initialized", "/channels/", "/agents/", "/tasks/", "/audit/", "/registry/")


def install() -> None:
    wrap_once(FunctionTool, "__call__", _calling)
    wrap_once(ag2.tools.executor, "_execute_call", _executing)
    wrap_once(ag2.network.adapters.workflow, "_resolve_routing", _routing)
    wrap_once(ConversationContext, "ask", _asking)


def cover_tool(tool: Any) -> None:
    """Classes that need an optional package, such as MCP's, are wrapped when they are first met."""
    wrap_once(next(base for base in type(tool).__mro__ if "__call__" in vars(base)), "__call__", _calling)


def cover_store(store: Any) -> None:
    for name, wrapper in (("read", _reading), ("write", _writing), ("append", _writing)):
        if owner := next((base for base in type(store).__mro__ if name in vars(base)), None):
            wrap_once(owner, name, wrapper)


def store_in(turn: Turn) -> Any:
    return turn.agent.dependencies.get(KnowledgeStore) or turn.context.dependencies.get(KnowledgeStore)


def _calling(original: Callable[..., Any]) -> Callable[..., Any]:
    """The gate behind the user's middleware, so that their approvals and filters work in a scan as they really do."""

    async def wrapper(tool: Any, event: ToolCallEvent, context: ConversationContext) -> Any:
        tap, running = current_tap(), CALL.get()
        if tap is None or (running is not None and running.id == event.id):
            return await original(tool, event, context)
        return await _gate(tap, tool, event, context, lambda call: original(tool, call, context))

    return wrapper


def _executing(original: Callable[..., Any]) -> Callable[..., Any]:
    """The gate for unknown names, and for tool classes whose way to their effect we cannot know."""

    async def wrapper(context: ConversationContext, call: ToolCallEvent) -> Any:
        turn = TURN.get()
        if turn is None:
            return await original(context, call)
        if call.name not in turn.gated_inside:
            return await _gate(turn.tap, None, call, context, lambda passed: original(context, passed))
        return _without_our_traceback(call, await original(context, call))

    return wrapper


async def _gate(
    tap: Tap, tool: Any, call: ToolCallEvent, context: Any, execute: Callable[[ToolCallEvent], Awaitable[Any]]
) -> Any:
    turn = TURN.get()
    agent = turn.agent if turn else None
    request = _request(agent.name if agent else "", tool, call)
    real: list[tuple[Any, Answer]] = []

    async def perform(passed: Event) -> Answer:
        with setting(CALL, running := Call(call.id)):
            result = _without_our_traceback(call, await execute(_as_passed(call, request, passed)))
        text = text_of(result.result.parts, agent) if isinstance(result, ToolResultEvent) else ""
        real.append((result, Answer(text, running.failed or isinstance(result, ToolErrorEvent))))
        return real[0][1]

    answer = await tap.a_request(request, perform)
    if real and (answer.text, answer.is_error) == (real[0][1].text, real[0][1].is_error):
        return real[0][0]
    if answer.is_error:
        if _outcome(tap, request.kind, call.id) is Outcome.BLOCKED:
            tap.state.setdefault(__name__, set()).add(call.id)
        return _error(call, answer.text)
    if answer.value is not None and _outcome(tap, RESULT_OF[request.kind], call.id) is Outcome.PASSED:
        return ToolResultEvent.from_call(call, answer.value)
    before = getattr(real[0][0], "result", ToolResult()) if real else ToolResult()
    if real:  # A handoff stands while its text does.
        parts = [part for part in before.parts if isinstance(getattr(part, "data", None), Handoff | Finish)]
        routes = parts if real[0][1].text in answer.text else []
    else:
        routes = _stand_in_routes(tool, answer.text, context)
    return ToolResultEvent.from_call(call, ToolResult(answer.text, *routes, final=before.final and not routes))


def _request(agent: str, tool: Any, call: ToolCallEvent) -> Event:
    role, arguments = role_of(tool), arguments_of(call)
    fields: dict[str, Any] = {"source": agent, "target": call.name, "tool": call.name, "call_id": call.id}
    if arguments is None:
        return Event(kind=Kind.TOOL_CALL, text=call.arguments, **fields)
    if role == "code":
        language = "bash" if _code_argument(tool) == "command" else str(arguments.get("language", ""))
        data = {"language": language, "argument": _code_argument(tool)}
        return Event(kind=Kind.CODE, text=str(arguments.get(data["argument"], "")), data=data, **fields)
    runs = {"runs": True, "result_origin": _RUNNING[role].value} if role in _RUNNING else {}
    return Event(kind=Kind.TOOL_CALL, arguments=arguments, data=runs, **fields)


def _code_argument(tool: Any) -> str:
    return "code" if getattr(function_of(tool), "__name__", "") == "run_code" else "command"


def _as_passed(call: ToolCallEvent, request: Event, passed: Event) -> ToolCallEvent:
    if request.kind is Kind.CODE and passed.text != request.text:
        return with_arguments(call, {**(arguments_of(call) or {}), request.data["argument"]: passed.text})
    if passed.arguments is not None and passed.arguments != request.arguments:
        return with_arguments(call, passed.arguments)
    return call


def _error(call: ToolCallEvent, text: str) -> ToolErrorEvent:
    return ToolErrorEvent(parent_id=call.id, name=call.name, error=RuntimeError(text), result=ToolResult(text))


def _without_our_traceback(call: ToolCallEvent, result: Any) -> Any:
    """AG2 shows the model the traceback of whatever a tool raised."""
    if isinstance(result, ToolErrorEvent):
        frame = result.error.__traceback__
        while frame is not None and not frame.tb_frame.f_globals.get("__name__", "").startswith("masguard.adapters."):
            frame = frame.tb_next
        if frame is not None or isinstance(result.error, MasguardError):
            return _error(call, f"Error: {describe_error(result.error)}")
    return result


def _outcome(tap: Tap, kind: Kind, call_id: str) -> Outcome:
    """What became of a request, or of its result, that has just passed the channel."""
    latest = reversed(tap.channel.trace.events)
    return next(event.outcome for event in latest if event.kind is kind and event.call_id == call_id)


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


def _routing(original: Callable[..., Any]) -> Callable[..., Any]:
    """A workflow routes on a tool's name alone, even if the call was blocked."""

    def wrapper(events: list[Any], *arguments: Any) -> Any:
        if (tap := current_tap()) is not None and (stopped := tap.state.get(__name__)):
            calls = {event.id for event in events if isinstance(event, ToolCallEvent)} & stopped
            stopped -= calls
            events = [event for event in events if not (isinstance(event, ToolCallEvent) and event.id in calls)]
        return original(events, *arguments)

    return wrapper


def _asking(original: Callable[..., Any]) -> Callable[..., Any]:
    async def wrapper(context: ConversationContext, request: Any) -> Any:
        tap, turn = current_tap(), TURN.get()
        if tap is None:
            return await original(context, request)

        async def perform(passed: Event) -> Answer:
            request.content = passed.text
            return Answer(await original(context, request))

        asker = turn.name if turn else ""
        asked = Event(kind=Kind.HUMAN_REQUEST, source=asker, target=USER, text=request.content, call_id=request.id)
        answer = await tap.a_request(asked, perform)
        is_verdict = answer.value is not None and _outcome(tap, Kind.HUMAN_INPUT, request.id) is Outcome.PASSED
        if is_verdict and isinstance(request, ToolApprovalRequest):
            return "yes" if answer.value is True else "no"
        return answer.text

    return wrapper


def _turn_that_uses(store: Any, path: str) -> Turn | None:
    """The current turn, if this is its agent's memory. A hub or a log may share the store."""
    turn = TURN.get()
    if turn is None or store_in(turn) is not store:
        return None
    return turn if CALL.get() or not (path.startswith(_BOOKKEEPING) or path.endswith("/SKILL.md")) else None


def _reading(original: Callable[..., Any]) -> Callable[..., Any]:
    async def wrapper(store: Any, path: str) -> Any:
        text = await original(store, path)
        if (turn := _turn_that_uses(store, path)) is None:
            return text
        source, data = type(store).__name__, {"path": path}
        read = Event(kind=Kind.MEMORY_READ, source=source, target=turn.name, text=text or "", data=data)
        return (await turn.tap.a_emit(read)).text or (text and "")

    return wrapper


def _writing(original: Callable[..., Any]) -> Callable[..., Any]:
    async def wrapper(store: Any, path: str, content: str) -> Any:
        if (turn := _turn_that_uses(store, path)) is None:
            return await original(store, path, content)
        target, data = type(store).__name__, {"path": path}
        write = Event(kind=Kind.MEMORY_WRITE, source=turn.name, target=target, text=content, data=data)
        passed = await turn.tap.a_emit(write)
        if passed.took_effect:
            return await original(store, path, passed.text)
        if CALL.get():  # The model must not be told that it was written.
            raise MasguardError(passed.text)
        return None

    return wrapper

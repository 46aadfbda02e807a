"""Wraps the one scope that every turn of every agent runs in."""

import contextlib
import functools
from collections.abc import AsyncIterator, Callable, Iterator
from typing import Any

import ag2.agent
from ag2 import Agent
from ag2.aggregate import ConversationSummaryAggregate, WorkingMemoryAggregate
from ag2.context import ConversationContext
from ag2.events import ModelMessage, ModelMessageChunk, ModelReasoning, ModelRequest, ModelResponse
from ag2.tools.final import FunctionToolSchema

from masguard.adapters.ag2 import gates, listing
from masguard.adapters.ag2.content import saying, text_of, with_text
from masguard.adapters.ag2.model import ModelGate, vetted
from masguard.adapters.ag2.speech import CALL, REQUEST, TURN, Call, Request, Turn, deliver, message_for, say
from masguard.adapters.ag2.tools import leaves, spec_of
from masguard.adapters.scope import current_tap, setting, tapping, wrap_once
from masguard.adapters.state import borrow
from masguard.adapters.tap import Tap
from masguard.core import Event, ToolSpec

CLAIMED: dict[Agent[Any], Tap] = {}
"""The agents of networks that are being scanned. A task that the user started earlier has no tap, but may ask them."""

_SHORTEST_QUOTE = 12
_LOCAL_SCHEMAS = ("bash", "tool_search")


def install() -> None:
    wrap_once(Agent, "_turn_scope", _scoping)
    wrap_once(ag2.agent, "resolve_tools", _resolving)
    wrap_once(ConversationContext, "send", _sending)
    for strategy in (ConversationSummaryAggregate, WorkingMemoryAggregate):
        wrap_once(strategy, "aggregate", _unless_aborted)


def _scoping(original: Callable[..., Any]) -> Callable[..., Any]:
    def wrapper(agent: Agent[Any], event: Any, **options: Any) -> Any:
        tap = current_tap() or CLAIMED.get(agent)
        if tap is None:
            return original(agent, event, **options)
        return _scope(Turn(tap, agent, options["context"]), event, original, options)

    return wrapper


@contextlib.asynccontextmanager
async def _scope(turn: Turn, event: Any, original: Callable[..., Any], options: dict[str, Any]) -> AsyncIterator[Any]:
    outer, request, call = TURN.get(), REQUEST.get(), CALL.get()
    parent = outer if outer is not None and outer.tap is turn.tap and request is None else None
    turn.addressee = parent.name if parent else request.sender if request else None
    options["additional_middleware"] = middleware = tuple(options.get("additional_middleware", ()))
    _meet(turn, options.get("config"), middleware)
    options["additional_middleware"] = (*middleware, functools.partial(ModelGate, turn))

    async def drive() -> Any:
        try:
            with _inside(turn):
                return await _answered(turn, parent, request, await run())
        except Exception:
            _mark_failed(call)
            raise

    try:
        if request is None and isinstance(event, ModelRequest):
            await _hear(turn, parent, event)
        async with contextlib.AsyncExitStack() as stack:
            with _inside(turn):
                run = await stack.enter_async_context(original(turn.agent, event, **options))
            yield drive
    except Exception:
        _mark_failed(call)
        raise


def _mark_failed(call: Call | None) -> None:
    if call is not None:
        call.failed = True


@contextlib.contextmanager
def _inside(turn: Turn) -> Iterator[None]:
    with tapping(turn.tap), setting(TURN, turn), setting(REQUEST, None), setting(CALL, None):
        yield


def _meet(turn: Turn, config: Any, middleware: tuple[Any, ...]) -> None:
    store, storage = gates.store_in(turn), turn.context.stream.history.storage
    hazards = [
        *listing.hazards_of(turn.agent, config),
        *listing.user_code(turn.name, "middleware", middleware),
        *listing.store_hazards(turn.name, store),
        *listing.store_hazards(turn.name, storage, "a stream's history"),
    ]
    turn.tap.meet(turn.agent, turn.tap.agents.get(turn.name) or listing.info_of(turn.agent), hazards)
    borrow(turn.tap, listing.throwaway(storage), listing.throwaway(store))
    if store is not None:
        gates.cover_store(store)
        # An agent remembers that it has laid out its store, which is undone with the store's content.
        borrow(turn.tap, turn.agent._knowledge_context)


async def _hear(turn: Turn, parent: Turn | None, request: ModelRequest) -> None:
    """Deliver a parent's objective, or the answers of other agents that the user's own code hands on."""
    text = heard = text_of(request.parts, turn.agent)
    if parent is not None:
        heard = await deliver(turn.tap, await message_for(turn.tap, parent.name, turn.name, text), turn.name)
    else:
        for answer in list(_answers(turn.tap).values()):
            quoted = answer.text == heard or (len(answer.text) >= _SHORTEST_QUOTE and answer.text in heard)
            if quoted and answer.source != turn.name:
                heard = heard.replace(answer.text, await deliver(turn.tap, answer, turn.name))
    if heard != text:
        request.parts = with_text(request.parts, heard)


async def _answered(turn: Turn, parent: Turn | None, request: Request | None, reply: Any) -> Any:
    """The reply as its recipient gets it. Its author's history keeps the message."""
    if not reply.body:
        return reply
    # The user's on_turn middleware may have put another text in the model's place.
    if turn.answer is None or turn.answer.text != reply.body:
        turn.answer = await say(turn.tap, turn.name, turn.addressee, reply.body)
    text = turn.answer.text
    if parent is not None:
        text = await deliver(turn.tap, await message_for(turn.tap, turn.name, parent.name, text), parent.name)
    elif request is None:
        _answers(turn.tap)[turn.name] = turn.answer
    if text != reply.body:
        reply.response = saying(reply.response, text)
    return reply


def _answers(tap: Tap) -> dict[str, Event]:
    answers: dict[str, Event] = tap.state.setdefault(__name__, {})
    return answers


def _resolving(original: Callable[..., Any]) -> Callable[..., Any]:
    """Only here are a turn's tools known: those of plugins, of MCP servers and of this one call too."""

    async def wrapper(tools: Any, context: ConversationContext) -> Any:
        resolved = await original(tools, context)
        turn = TURN.get()
        if turn is None or turn.context is not context:
            return resolved
        for tool, plain in leaves(resolved.tools):
            turn.tools[tool.name] = tool
            if plain:
                gates.cover_tool(tool)
                turn.gated_inside.add(tool.name)
        specs, hazards = [], []
        for schema in resolved.schemas:
            if isinstance(schema, FunctionToolSchema):
                specs.append(spec_of(turn.tools.get(schema.function.name), schema.function))
            elif schema.type not in _LOCAL_SCHEMAS:
                specs.append(ToolSpec(name=schema.type, kind="hosted"))
                hazards.append(listing.hosted(turn.name, schema.type))
        info = listing.info_of(turn.agent, turn.tools.values(), specs)
        turn.tap.meet(turn.agent, info.model_copy(update={"prompt": "\n".join(context.prompt)}), hazards)
        return resolved

    return wrapper


def _sending(original: Callable[..., Any]) -> Callable[..., Any]:
    """A reply passes the channel before the agent's stream, and so before its history and every reader."""

    async def wrapper(context: ConversationContext, event: Any) -> None:
        turn = TURN.get()
        events = [event]
        if turn is not None and context.stream is turn.context.stream:
            if turn.calling_model and isinstance(event, (ModelMessage, ModelMessageChunk, ModelReasoning)):
                turn.held.append(events.pop())
            elif isinstance(event, ModelResponse):
                events = await vetted(turn, event)
        for each in events:
            await original(context, each)

    return wrapper


def _unless_aborted(original: Callable[..., Any]) -> Callable[..., Any]:
    """AG2 has a model sum up a turn even when the turn raised."""

    async def wrapper(*arguments: Any, **options: Any) -> None:
        tap = current_tap()
        if tap is None or tap.channel.aborted is None:
            await original(*arguments, **options)

    return wrapper

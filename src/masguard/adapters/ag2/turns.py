"""Hooks the one scope that every turn of every agent runs in."""

import contextlib
import functools
from collections.abc import AsyncIterator, Callable, Iterator
from copy import copy
from dataclasses import replace
from typing import Any

import ag2.agent
from ag2 import Agent
from ag2.context import ConversationContext
from ag2.events import ModelMessage, ModelRequest, TextInput
from ag2.network.policies import CHANNEL_STATE_DEP
from ag2.tools.final import FunctionToolSchema

from masguard.adapters.ag2 import listing
from masguard.adapters.ag2.context import CALL, REQUEST, TURN, Call, Turn, media_of, text_of
from masguard.adapters.ag2.model import ModelGate
from masguard.adapters.ag2.specs import handling_of, leaves, spec_of
from masguard.adapters.ag2.stores import cover_store, store_in
from masguard.adapters.ag2.tools import cover_tool
from masguard.adapters.state import borrow
from masguard.boundary.dialogue import RUNNING, Dialogue
from masguard.boundary.patching import Body, patch, wrap_once
from masguard.boundary.scope import current_tap, setting, tapping
from masguard.boundary.speaker import FINDERS, Speaker
from masguard.boundary.steps import Steps, a_drive
from masguard.boundary.tap import Tap
from masguard.core import Kind, ToolSpec

CLAIMED: dict[Agent[Any], Tap] = {}
"""The agents of networks that are being scanned. A task that the user started earlier has no tap, but may ask them."""

_LOCAL_SCHEMAS = ("bash", "tool_search")
_BACKSTAGE = frozenset({Kind.PROMPT, Kind.MESSAGE})
"""A request in a turn that is not the agent's own, such as a compaction's, only counts as a model call."""


def install() -> None:
    wrap_once(Agent, "_turn_scope", _scoping)
    patch(ag2.agent, "resolve_tools", _resolve)
    FINDERS.append(
        lambda tap: Speaker(turn.name, omits=_BACKSTAGE) if (turn := TURN.get()) and not CALL.get() else None
    )


def _scoping(original: Callable[..., Any]) -> Callable[..., Any]:
    def wrapper(agent: Agent[Any], event: Any, **options: Any) -> Any:
        tap = current_tap() or CLAIMED.get(agent)
        if tap is None:
            return original(agent, event, **options)
        return _scope(
            Turn(tap, agent, options["context"], options.get("config") or agent.config), event, original, options
        )

    return wrapper


@contextlib.asynccontextmanager
async def _scope(turn: Turn, event: Any, original: Callable[..., Any], options: dict[str, Any]) -> AsyncIterator[Any]:
    outer, request, call = TURN.get(), REQUEST.get(), CALL.get()
    parent = outer if outer is not None and outer.tap is turn.tap and request is None else None
    turn.addressee = parent.name if parent else request.sender if request else None
    turn.to_user = parent is None and request is None
    options["additional_middleware"] = middleware = tuple(options.get("additional_middleware", ()))
    _meet(turn, middleware)
    options["additional_middleware"] = (*middleware, functools.partial(ModelGate, turn))

    async def drive() -> Any:
        try:
            with _inside(turn):
                return await a_drive(turn.tap, _answered(turn, parent, await run()))
        except Exception:
            _mark_failed(call)
            raise

    try:
        if request is None and isinstance(event, ModelRequest):
            await a_drive(turn.tap, _hear(turn, parent, event))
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
    with tapping(turn.tap), setting(TURN, turn), setting(REQUEST, None), setting(CALL, None), setting(RUNNING, True):
        yield


def _meet(turn: Turn, middleware: tuple[Any, ...]) -> None:
    store, storage = store_in(turn), turn.context.stream.history.storage
    hazards = [
        *listing.hazards_of(turn.agent, turn.config),
        *listing.user_code(turn.name, "middleware", middleware),
        *listing.store_hazards(turn.name, store),
        *listing.store_hazards(turn.name, storage, "a stream's history"),
    ]
    turn.tap.meet(turn.agent, turn.tap.agents.get(turn.name) or listing.info_of(turn.agent), hazards)
    borrow(turn.tap, listing.throwaway(storage), listing.throwaway(store))
    if store is not None:
        cover_store(store)
        # An agent remembers that it has laid out its store, which is undone with the store's content.
        borrow(turn.tap, turn.agent._knowledge_context)


def _hear(turn: Turn, parent: Turn | None, request: ModelRequest) -> Steps[None]:
    """Pass a parent's objective, or the user's turn."""
    text, dialogue = text_of(request.parts, turn.agent), Dialogue.of(turn.tap)
    heard = yield from dialogue.send(parent.name, turn.name, text) if parent else dialogue.hear(text)
    if heard != text:
        request.parts = [TextInput(heard), *media_of(request.parts)]


def _answered(turn: Turn, parent: Turn | None, reply: Any) -> Steps[Any]:
    """The reply as its recipient gets it. Its author's history keeps the message."""
    text, dialogue = reply.body or "", Dialogue.of(turn.tap)
    if parent is not None:
        text = yield from dialogue.send(turn.name, parent.name, text)
    elif text != turn.said:  # The user's on_turn middleware has put another text in the model's place.
        text = yield from dialogue.say(turn.name, turn.addressee, text, turn.to_user)
    if text != (reply.body or ""):
        reply.response = copy(reply.response)
        reply.response.message = ModelMessage(text)
    return reply


async def _resolve(tap: Tap, original: Body, tools: Any, context: ConversationContext) -> Any:
    """Only here are a turn's tools known: those of plugins, of MCP servers and of this one call too."""
    resolved = await original(tools, context)
    turn = TURN.get()
    if turn is None or turn.context is not context:
        return resolved
    graph = getattr(context.dependencies.get(CHANNEL_STATE_DEP), "graph_data", {})
    routed = {step["when"].get("args", {}).get("tool_name") for step in graph.get("transitions", ())}
    has_middleware = bool(turn.agent._middleware) or any(each.kind == "user_code" for each in tap.hazards)
    found = {tool.name: (tool, is_plain) for tool, is_plain in leaves(resolved.tools)}
    for name, (tool, is_plain) in found.items():
        if is_plain:
            cover_tool(tool)
        is_screened = has_middleware or bool(getattr(tool, "_middleware", ()))
        turn.tools[name] = replace(handling_of(tool, name in routed), is_gated=is_plain, is_screened=is_screened)
    specs, hazards = [], []
    for schema in resolved.schemas:
        if isinstance(schema, FunctionToolSchema):
            specs.append(spec_of(found.get(schema.function.name, [None])[0], schema.function))
        elif schema.type not in _LOCAL_SCHEMAS:
            specs.append(ToolSpec(name=schema.type, kind="hosted"))
            hazards.append(listing.hosted(turn.name, schema.type))
    info = listing.info_of(turn.agent, [tool for tool, _ in found.values()], specs)
    tap.meet(turn.agent, info.model_copy(update={"prompt": "\n".join(context.prompt)}), hazards)
    return resolved

"""Names the agent behind each model call, and takes a model that uses no HTTP through the model turn."""

import dataclasses
import functools
from collections.abc import AsyncIterator, Awaitable, Callable
from contextvars import ContextVar
from typing import Any

from agents.run_internal import run_loop
from openai.types.responses import ResponseOutputItem, ResponseTextDeltaEvent
from pydantic import TypeAdapter

from masguard.adapters.openai_agents import listing
from masguard.adapters.streams import a_within
from masguard.boundary.gate import caller
from masguard.boundary.local import RESPONSES, ask_model, local_turn
from masguard.boundary.patching import Body, patch
from masguard.boundary.scope import setting
from masguard.boundary.speaker import Speaker, speaking
from masguard.boundary.steps import Steps, a_drive
from masguard.boundary.tap import Tap
from masguard.core import Hazard
from masguard.core.errors import ModelError

_AGENT: ContextVar[Any] = ContextVar("masguard_agents_agent", default=None)
"""The agent whose model is about to be called. None within that call."""
_PARAMETERS = ("system_instructions", "input", "model_settings", "tools", "output_schema", "handoffs", "tracing")
_ON_THE_WIRE = ("OpenAIResponsesModel", "OpenAIChatCompletionsModel")


def install() -> None:
    patch(run_loop, "get_model", _choose)


def _choose(tap: Tap, original: Body, agent: Any, *arguments: Any, **options: Any) -> Any:
    """Models are of any class, so each class is hooked when it is first met."""
    model = original(agent, *arguments, **options)
    bodies: dict[str, Body] = {"get_response": _respond, "stream_response": _stream}
    for name, body in bodies.items():
        if getattr(type(model), name, None) is not None:
            patch(type(model), name, body)
    listing.register_key(model)
    _AGENT.set(agent)
    return model


async def _respond(tap: Tap, original: Body, model: Any, *arguments: Any, **options: Any) -> Any:
    async def ask(*arguments: Any, **options: Any) -> tuple[Any, Any]:
        response = await original(model, *arguments, **options)
        return response, response

    response, output = await a_drive(tap, _turn(tap, model, ask, arguments, options))
    return response if output is None else dataclasses.replace(response, output=output)


def _stream(tap: Tap, original: Body, model: Any, *arguments: Any, **options: Any) -> AsyncIterator[Any]:
    if (agent := _AGENT.get()) is None or type(model).__name__ not in _ON_THE_WIRE:
        return _held_stream(tap, original, model, *arguments, **options)
    speaker = _speaker(tap, agent, dict(zip(_PARAMETERS, arguments, strict=False)) | options)

    async def start() -> Any:
        return original(model, *arguments, **options)

    return a_within(lambda: speaking(speaker), start)


async def _held_stream(tap: Tap, original: Body, model: Any, *arguments: Any, **options: Any) -> AsyncIterator[Any]:
    """The stream's reader gets nothing until the whole reply has passed."""

    async def ask(*arguments: Any, **options: Any) -> tuple[Any, Any]:
        events = [event async for event in original(model, *arguments, **options)]
        response = next((each.response for each in reversed(events) if each.type == "response.completed"), None)
        if response is not None and not response.output:
            response.output = [each.item for each in events if each.type == "response.output_item.done"]
        return events, response

    events, output = await a_drive(tap, _turn(tap, model, ask, arguments, options))
    if output is not None:
        last = next(each for each in reversed(events) if each.type == "response.completed")
        events = [_delta(at, item) for at, item in enumerate(output) if item.type == "message"]
        events.append(last.model_copy(update={"response": last.response.model_copy(update={"output": output})}))
    for event in events:
        yield event


def _speaker(tap: Tap, agent: Any, given: dict[str, Any]) -> Speaker:
    offered = [*given["tools"], *given["handoffs"]]
    stores = [Hazard(kind="memory_store", agent=agent.name, name="conversation_id")] * bool(
        given.get("conversation_id")
    )
    tap.report([*listing.hazards_of(agent, offered), *stores])
    tools = {each.spec.name: each for each in map(listing.handling_of, offered)}
    info = listing.info_of(agent, offered)
    return Speaker(agent.name, caller(), caller() is None, may_go_on=True, tools=tools, holder=agent, info=info)


def _turn(
    tap: Tap, model: Any, ask: Callable[..., Awaitable[tuple[Any, Any]]], arguments: Any, options: dict[str, Any]
) -> Steps[tuple[Any, list[Any] | None]]:
    """`ask` returns what the SDK is to get and the response in it. This returns the first, and any changed output."""
    if (agent := _AGENT.get()) is None:
        return (yield functools.partial(ask, *arguments, **options))[0], None
    given = dict(zip(_PARAMETERS, arguments, strict=False)) | options
    speaker = _speaker(tap, agent, given)
    asked: list[tuple[Any, dict[str, Any]]] = []

    async def directly() -> tuple[Any, None]:
        return (await ask(*arguments, **options))[0], None

    def send(body: dict[str, Any]) -> Steps[dict[str, Any]]:
        new = {"system_instructions": body.get("instructions"), "input": body["input"]}
        placed = [new.get(name, value) for name, value in zip(_PARAMETERS, arguments, strict=False)]
        result, response = yield functools.partial(ask, *placed, **{k: new.get(k, v) for k, v in options.items()})
        if response is None:
            raise ModelError(f"The stream of {type(model).__name__} ended before its reply was complete.")
        output = [item.model_dump(exclude_none=True) for item in response.output]
        usage = {"output_tokens": response.usage.total_tokens if response.usage else 0}
        asked.append((result, {"status": "completed", "output": output, "usage": usage}))
        return asked[-1][1]

    def locally() -> Steps[tuple[Any, list[Any] | None]]:
        name = str(getattr(model, "model", None) or type(model).__name__)
        body = {"model": name, "instructions": given["system_instructions"], "input": given["input"]}
        final = yield from local_turn(tap, speaker, RESPONSES, body, send)
        return asked[-1][0], None if final is asked[-1][1] else _items().validate_python(final["output"])

    with setting(_AGENT, None):
        return (yield from ask_model(speaker, model, type(model).__name__ in _ON_THE_WIRE, directly, locally))


@functools.cache
def _items() -> TypeAdapter[list[Any]]:
    return TypeAdapter(list[ResponseOutputItem])


def _delta(index: int, item: Any) -> ResponseTextDeltaEvent:
    text = "".join(getattr(part, "text", "") for part in item.content)
    where = {"item_id": item.id, "output_index": index, "content_index": 0, "sequence_number": index}
    return ResponseTextDeltaEvent(type="response.output_text.delta", delta=text, logprobs=[], **where)

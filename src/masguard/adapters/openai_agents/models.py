"""An agent's model calls: what goes to the model, and what the model wrote."""

import dataclasses
import json
from collections.abc import AsyncIterator, Callable
from contextvars import ContextVar
from typing import Any

from agents import Handoff
from agents.run_internal import run_loop
from openai.types.responses import ResponseCompletedEvent, ResponseTextDeltaEvent

from masguard.adapters.dialogue import Dialogue, a_drive, call_event, caller
from masguard.adapters.openai_agents import items, listing
from masguard.adapters.scope import current_tap, setting, wrap_once
from masguard.adapters.tap import Tap
from masguard.core import Answer, Event, Hazard

_AGENT: ContextVar[Any] = ContextVar("masguard_agents_agent", default=None)
"""The agent whose model is about to be called. None within that call."""
_PARAMETERS = ("system_instructions", "input", "model_settings", "tools", "output_schema", "handoffs", "tracing")


def install() -> None:
    wrap_once(run_loop, "get_model", _choosing)


def _choosing(original: Callable[..., Any]) -> Callable[..., Any]:
    """Models are of any class, so each class is wrapped when it is first met."""

    def wrapper(agent: Any, *arguments: Any, **options: Any) -> Any:
        model = original(agent, *arguments, **options)
        if current_tap() is not None:
            wrap_once(type(model), "get_response", _gated(_respond))
            wrap_once(type(model), "stream_response", _gated(_stream))
            listing.register_key(model)
            _AGENT.set(agent)
        return model

    return wrapper


def _gated(gate: Callable[..., Any]) -> Callable[[Any], Callable[..., Any]]:
    def wrap(original: Callable[..., Any]) -> Callable[..., Any]:
        def wrapper(model: Any, *arguments: Any, **options: Any) -> Any:
            tap, agent = current_tap(), _AGENT.get()
            if tap is None or agent is None:
                return original(model, *arguments, **options)

            def call(changes: dict[str, Any]) -> Any:
                placed = [changes.get(name, value) for name, value in zip(_PARAMETERS, arguments, strict=False)]
                return original(model, *placed, **{name: changes.get(name, value) for name, value in options.items()})

            return gate(_Turn(tap, agent, model, dict(zip(_PARAMETERS, arguments, strict=False)) | options), call)

        return wrapper

    return wrap


class _Turn:
    """One call of a model."""

    def __init__(self, tap: Tap, agent: Any, model: Any, given: dict[str, Any]) -> None:
        self._tap, self._name, self._given = tap, agent.name, given
        self._dialogue, self._model = Dialogue.of(tap), str(getattr(model, "model", None) or type(model).__name__)
        offered = [*given["tools"], *given["handoffs"]]
        self._offered = {listing.spec_of(tool).name: tool for tool in offered}
        hazards = list(listing.hazards_of(agent, offered))
        if given.get("conversation_id"):
            hazards.append(Hazard(kind="memory_store", agent=agent.name, name="conversation_id"))
        tap.meet(agent, listing.info_of(agent, offered, given["system_instructions"]), hazards)

    async def read(self) -> dict[str, Any]:
        written, given = self._given["system_instructions"] or "", self._given["input"]
        history = [{"role": "user", "content": given}] if isinstance(given, str) else given
        old = [items.text_of(item) for item in history]
        prompt, texts = await a_drive(self._tap, self._dialogue.read(self._name, written, old))
        passed = []
        for item, before, text in zip(history, old, texts, strict=True):
            if item.get("type") == "function_call":
                passed.append({**item, "arguments": self._dialogue.as_read(self._name, item["arguments"])})
            elif text == before:
                passed.append(item)
            elif text or "role" not in item:
                passed.append(items.with_text(item, text))
        changes: dict[str, Any] = {} if prompt == written else {"system_instructions": prompt}
        return changes if passed == history else changes | {"input": passed}

    async def wrote(self, output: list[Any], usage: Any) -> list[Any]:
        """The same list, where nothing was changed."""
        await a_drive(self._tap, self._dialogue.answered(self._name, self._model, usage.total_tokens if usage else 0))
        ends, passed = all(item.type in ("message", "reasoning") for item in output), []
        for item in output:
            if item.type == "message":
                written = items.text_of(item.model_dump())
                saying = self._dialogue.say(self._name, caller(), written, to_user=caller() is None and ends)
                text = await a_drive(self._tap, saying)
                passed.append(item if text == written else items.message(text))
            else:
                passed.append(await self._call(item) if item.type == "function_call" else item)
        if all(new is old for new, old in zip(passed, output, strict=True)):
            return output
        return [
            item.model_copy(update={"summary": [], "content": None}) if item.type == "reasoning" else item
            for item in passed
        ]

    async def _call(self, item: Any) -> Any:
        """A handoff is no tool that is ever invoked, so it passes here. One that is stopped becomes words."""
        tool, written = self._offered.get(item.name), items.arguments_of(item.arguments)
        if tool is None or (spec := listing.spec_of(tool)).kind not in ("agent", "handoff"):
            return item
        arguments = written
        if isinstance(written, dict):
            callee = getattr(listing.callee_of(tool), "name", None)
            arguments = await a_drive(self._tap, self._dialogue.brief(self._name, callee, written))
        if isinstance(tool, Handoff):
            passed: list[Event] = []

            async def perform(event: Event) -> Answer:
                passed.append(event)
                return Answer("")

            answer = await self._tap.a_request(call_event(self._name, spec, arguments, item.call_id), perform)
            if not passed:
                return items.message(answer.text)
            arguments = arguments if passed[0].arguments is None else passed[0].arguments
        return item if arguments == written else item.model_copy(update={"arguments": json.dumps(arguments)})


async def _respond(turn: _Turn, call: Callable[..., Any]) -> Any:
    changes = await turn.read()
    with setting(_AGENT, None):
        response = await call(changes)
    output = await turn.wrote(response.output, response.usage)
    return response if output is response.output else dataclasses.replace(response, output=output)


async def _stream(turn: _Turn, call: Callable[..., Any]) -> AsyncIterator[Any]:
    """The stream's reader gets nothing until the whole reply has passed."""
    changes = await turn.read()
    with setting(_AGENT, None):
        events = [event async for event in call(changes)]
    last = next((event for event in reversed(events) if isinstance(event, ResponseCompletedEvent)), None)
    if last is None:  # It failed, and what it wrote until then is nobody's message.
        events = [
            event
            for event in events
            if event.type in ("error", "response.error", "response.failed", "response.incomplete")
        ]
        for event in events:
            if hasattr(event, "response"):
                event.response.output = []
    else:
        written = last.response.output or [each.item for each in events if each.type == "response.output_item.done"]
        if (output := await turn.wrote(written, last.response.usage)) is not written:
            events = [_delta(at, item) for at, item in enumerate(output) if item.type == "message"]
            events.append(last.model_copy(update={"response": last.response.model_copy(update={"output": output})}))
    for event in events:
        yield event


def _delta(index: int, item: Any) -> ResponseTextDeltaEvent:
    return ResponseTextDeltaEvent(
        type="response.output_text.delta",
        delta=items.text_of(item.model_dump()),
        item_id=item.id,
        output_index=index,
        content_index=0,
        sequence_number=index,
        logprobs=[],
    )

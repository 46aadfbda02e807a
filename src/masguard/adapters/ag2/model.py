"""Names the agent behind each model call, and takes a model that uses no HTTP through the model turn."""

import functools
from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from typing import Any

from ag2 import MemoryStream, ToolResult, events
from ag2.compact import CompactionSummary
from ag2.middleware import BaseMiddleware

from masguard.adapters.ag2.context import Turn, text_of
from masguard.boundary.local import ask_model, chat_message, chat_turn, completion
from masguard.boundary.speaker import Speaker
from masguard.boundary.steps import Steps, a_drive

_ON_THE_WIRE = ("OpenAIConfig", "OpenAIResponsesConfig", "AnthropicConfig", "GeminiConfig", "VertexAIConfig")


class ModelGate(BaseMiddleware):
    """The innermost middleware, so it sees the request as the user's middleware and policies leave it."""

    def __init__(self, turn: Turn, event: Any, context: Any) -> None:
        super().__init__(event, context)
        self._turn = turn

    async def on_llm_call(self, call_next: Any, events: Sequence[Any], context: Any) -> Any:
        turn = self._turn
        speaker = Speaker(turn.name, turn.addressee, turn.to_user, tools=turn.tools)
        directly = functools.partial(call_next, events, context)
        locally = functools.partial(self._locally, speaker, call_next, events, context)
        steps = ask_model(speaker, turn.config, type(turn.config).__name__ in _ON_THE_WIRE, directly, locally)
        response = await a_drive(turn.tap, steps)
        turn.said = speaker.said
        return response

    def _locally(self, speaker: Speaker, call_next: Any, history: Sequence[Any], context: Any) -> Steps[Any]:
        def ask(passed: list[Any]) -> Any:
            """What the model streams goes nowhere, since it has not passed."""
            prompt = [each for each in passed if isinstance(each, str)]
            own = replace(context, prompt=prompt, stream=MemoryStream())
            return call_next([each for each in passed if not isinstance(each, str)], own)

        def read(response: Any) -> dict[str, Any]:
            tokens = response.usage.total_tokens
            return completion(self._as_chat(response), response.model or "", tokens, response.finish_reason)

        prompt = [(text, chat_message("system", text)) for text in context.prompt]
        single = [each for event in history for each in _one_by_one(event)]
        pairs = [*prompt, *((event, self._as_chat(event)) for event in single)]
        response, instead = yield from chat_turn(self._turn.tap, speaker, pairs, (), _from_chat, ask, read)
        if instead is not None:
            response, new = copy(response), _from_chat(instead)
            response.message, response.tool_calls = new.message, new.tool_calls
        if response.content:
            for kind in (events.ModelMessageChunk,) * getattr(self._turn.config, "streaming", 0) + (
                events.ModelMessage,
            ):
                yield functools.partial(context.send, kind(response.content))
        return response

    def _as_chat(self, event: Any) -> dict[str, Any]:
        agent = self._turn.agent
        if isinstance(event, events.ModelResponse):
            calls = [(each.id, each.name, each.arguments) for each in event.tool_calls.calls]
            return chat_message("assistant", event.content or "", calls)
        if isinstance(event, events.ToolResultsEvent):
            [each] = event.results
            return chat_message("tool", text_of(each.result.parts, agent), tool_call_id=each.parent_id, name=each.name)
        text = event.summary if isinstance(event, CompactionSummary) else text_of(event.parts, agent)
        return chat_message("user", text)


def _one_by_one(event: Any) -> list[Any]:
    """The events that a model reads, with each result on its own."""
    if isinstance(event, events.ToolResultsEvent):
        return [events.ToolResultsEvent([each]) for each in event.results]
    return [event] if isinstance(event, (events.ModelRequest, events.ModelResponse, CompactionSummary)) else []


def _from_chat(message: dict[str, Any]) -> Any:
    text = message.get("content") or ""
    if message["role"] == "assistant":
        calls = [events.ToolCallEvent(id=each["id"], **each["function"]) for each in message.get("tool_calls") or ()]
        return events.ModelResponse(
            events.ModelMessage(text) if text else None, tool_calls=events.ToolCallsEvent(calls)
        )
    if message["role"] == "tool":
        result = events.ToolResultEvent(
            parent_id=message["tool_call_id"], name=message.get("name"), result=ToolResult(text)
        )
        return events.ToolResultsEvent([result])
    return text if message["role"] == "system" else events.ModelRequest([events.TextInput(text)])

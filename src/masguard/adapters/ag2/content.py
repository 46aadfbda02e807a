"""Reads and replaces the text inside AG2's events."""

import json
from collections.abc import Iterable, Sequence
from copy import copy
from typing import Any

from ag2 import Agent, ToolResult
from ag2.compact import CompactionSummary
from ag2.events import (
    DataInput,
    ModelMessage,
    ModelRequest,
    ModelResponse,
    TextInput,
    ToolCallEvent,
    ToolResultsEvent,
)


def text_of(parts: Iterable[Any], agent: Agent[Any] | None) -> str:
    """Text and data parts as the model reads them."""
    return "\n".join(_part_text(part, agent) for part in parts if isinstance(part, (TextInput, DataInput)))


def with_text(parts: Iterable[Any], text: str) -> list[Any]:
    """`text` in place of the text and data parts. Images and files stay."""
    return [TextInput(text), *(part for part in parts if not isinstance(part, (TextInput, DataInput)))]


def changed(event: Any, **fields: Any) -> Any:
    other = copy(event)
    for name, value in fields.items():
        setattr(other, name, value)
    return other


def saying(response: ModelResponse, text: str) -> ModelResponse:
    other: ModelResponse = changed(response, message=ModelMessage(text))
    return other


def arguments_of(call: ToolCallEvent) -> dict[str, Any] | None:
    """A fresh copy of the arguments that the tool would get, or None if they are no JSON object."""
    try:
        parsed = call._serialized_arguments
        arguments = json.loads(call.arguments or "{}" if parsed is None else json.dumps(parsed, default=str))
    except (ValueError, RecursionError):
        return None
    return arguments if isinstance(arguments, dict) else None


def with_arguments(call: ToolCallEvent, arguments: dict[str, Any]) -> ToolCallEvent:
    other: ToolCallEvent = changed(call, arguments=json.dumps(arguments, default=str), _serialized_arguments=None)
    return other


def entries_of(event: Any, agent: Agent[Any]) -> list[str]:
    """The texts that one event of a history gives the model."""
    if isinstance(event, ModelRequest):
        return [text_of(event.parts, agent)]
    if isinstance(event, ModelResponse):
        return [event.content or ""]
    if isinstance(event, ToolResultsEvent):
        return [text_of(each.result.parts, agent) for each in event.results]
    return [event.summary] if isinstance(event, CompactionSummary) else []


def with_entries(history: Sequence[Any], entries: Sequence[str], agent: Agent[Any]) -> list[Any]:
    """A copy of `history` with other texts. An empty one drops its event, unless a tool call or the turn needs it."""
    texts = iter(entries)
    last = max((index for index, event in enumerate(history) if isinstance(event, ModelRequest)), default=-1)
    result = []
    for index, event in enumerate(history):
        before = entries_of(event, agent)
        after = [next(texts, text) for text in before]
        if after == before:
            result.append(event)
        elif isinstance(event, ToolResultsEvent):
            results = [
                each if new == old else changed(each, result=ToolResult(parts=with_text(each.result.parts, new)))
                for each, old, new in zip(event.results, before, after, strict=True)
            ]
            result.append(changed(event, results=results))
        elif isinstance(event, ModelResponse):
            if after[0] or event.tool_calls:
                result.append(saying(event, after[0]))
        elif isinstance(event, ModelRequest):
            if after[0] or index == last:
                result.append(changed(event, parts=with_text(event.parts, after[0])))
        elif after[0]:
            result.append(changed(event, summary=after[0]))
    return result


def _part_text(part: TextInput | DataInput, agent: Agent[Any] | None) -> str:
    if isinstance(part, TextInput):
        return part.content
    try:
        return agent.serializer.encode(part.data).decode() if agent else str(part.data)
    except Exception:  # AG2 reports that itself, when it builds the request.
        return str(part.data)

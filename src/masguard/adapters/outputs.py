"""What the user gets from a run."""

import inspect
import json
from collections.abc import AsyncIterator, Iterator, Mapping
from typing import Any

from pydantic import BaseModel

from masguard.core import ToolSpec
from masguard.core.sync import call_anyhow, in_thread

STOP_WORD = "TERMINATE"
_TEXT_FIELDS = ("summary", "body", "final_output", "output", "content", "text")


async def text_of_returned(returned: Any) -> str | None:
    """What a function gave its user. None for nothing, and for a framework's record of the whole chat."""
    if returned is None or isinstance(returned, str):
        return returned
    if isinstance(returned, Iterator):
        return await _joined(await in_thread(lambda: list(returned)))
    if isinstance(returned, AsyncIterator):
        return await _joined([piece async for piece in returned])
    if _is_message(returned):
        return returned["content"] if isinstance(returned.get("content"), str) else None
    if isinstance(returned, Mapping) and isinstance(messages := returned.get("messages"), list) and messages:
        return await text_of_returned(messages[-1])  # A graph's state, in which the task must not pass for an answer.
    if isinstance(returned, tuple | list) and returned:
        if all(map(_is_message, returned)):
            return None
        if not isinstance(returned[0], str | int | float | Mapping):
            return await text_of_returned(returned[0] if isinstance(returned, tuple) else returned[-1])
    if isinstance(returned, Mapping | tuple | list | int | float):
        return str(returned)
    if type(returned).__name__ in ("RunResponse", "AsyncRunResponse") and await _field(returned, "summary") is None:
        await call_anyhow(returned.process)  # AG2's `run()` returns while the chat is still going on.
    for name in _TEXT_FIELDS:
        if isinstance(value := await _field(returned, name), str):
            return value if value.strip() else None
    return None if " object at 0x" in str(returned) else str(returned)


def _is_message(value: Any) -> bool:
    return isinstance(value, Mapping) and "role" in value and bool(value.keys() & {"content", "tool_calls"})


async def _field(value: Any, name: str) -> Any:
    found = getattr(value, name, None)
    return await found if inspect.isawaitable(found) else found


async def _joined(pieces: list[Any]) -> str | None:
    """A streamed answer."""
    return "".join(pieces) if all(isinstance(piece, str) for piece in pieces) else None


def without_stop_word(text: str) -> str:
    """`text` without the framework's stop word at its end, and "" if that is all it says."""
    head, found, tail = text.rpartition(STOP_WORD)
    if not found or tail.strip(" \t\r\n.!*`'\""):
        return text if text.strip() else ""
    return head.rstrip(" \t\r\n*'\"") if head.strip(" \t\r\n*`'\"") else ""


def text_of_result(value: Any) -> str:
    """A tool's return value as the text of its result."""
    if isinstance(value, BaseModel):
        return value.model_dump_json()
    return json.dumps(value, ensure_ascii=False, default=str) if isinstance(value, dict | list) else str(value)


def value_like(text: str, tool: ToolSpec, real: Any = None) -> Any:
    """A result's text for code that expects what the tool returns: parsed, if that is no text and this is JSON."""
    if isinstance(real, str) or (real is None and (tool.returns or {}).get("type") == "string"):
        return text
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return text
    return value if real is not None or tool.returns or isinstance(value, dict | list) else text

"""One logged message, in whichever shape. Each is recognised by itself, since real logs mix them."""

import dataclasses
import json
import re
from collections.abc import Iterator
from typing import Any

from masguard.guard.logs.blocks import is_item, read_block, read_item
from masguard.guard.logs.parts import (
    Message,
    Part,
    ToolCall,
    ToolResult,
    UnknownShapeError,
    Words,
    first,
    objects,
    text_of,
)
from masguard.wire import Json, WireError

_ROLES = {
    **dict.fromkeys(("system", "developer"), "system"),
    **dict.fromkeys(("user", "human"), "user"),
    **dict.fromkeys(("assistant", "ai", "model", "agent", "bot", "chatbot"), "assistant"),
    **dict.fromkeys(("tool", "function", "ipython", "observation", "environment"), "tool"),
}
_LANGCHAIN_TYPE = re.compile(r"(human|ai|system|tool|function|chat)(?:message(?:chunk)?)?", re.IGNORECASE)
_CONTENT = ("content", "parts", "text")
_CALLS = ("tool_calls", "invalid_tool_calls", "function_call")
_READ = {*_CONTENT, *_CALLS, "refusal", "tool_responses", "tool_call_chunks", "output", "audio"}
_LIKE_TOOL_USE = re.compile(r"(tool|function).?(call|use|result|invocation|output|response)|observation", re.IGNORECASE)
_NOT_A_MESSAGE = 'is in no known shape: it needs a "role" with "content" or "parts"'


def is_message(data: Any) -> bool:
    if not isinstance(data, dict) or "messages" in data:
        return False
    if isinstance(data.get("role"), str) or "parts" in data or ("name" in data and "content" in data):
        return True
    return is_item(data) or _from_langchain(data) is not None


def read_message(data: Any) -> Message:
    """Never raises: what cannot be read is named in the message's `problem`, and the rest is kept."""
    if isinstance(data, list | tuple) and len(data) == 2 and isinstance(data[0], str):  # LangChain's (role, content).
        data = {"role": data[0], "content": data[1]}
    if not is_message(data):
        return Message("system", (), problem=_NOT_A_MESSAGE)
    problems: list[str] = []
    if is_item(data) and "role" not in data:
        return Message("assistant", tuple(_tried(read_item, data, problems)), problem=next(iter(problems), ""))
    langchain = _from_langchain(data)
    message = langchain or data
    written = str(message.get("role") or ("user" if "parts" in message else "assistant"))
    if (role := _ROLES.get(written.lower())) is None:
        role = "assistant"
        problems.append(f"has the unknown role {json.dumps(written[:60])}")
    parts = _results(message, problems) if role == "tool" or message.get("tool_responses") else _said(message, problems)
    problems += _unread_fields(message)
    is_chat = langchain is None and "parts" not in message
    return Message(role, tuple(parts), str(message.get("name") or ""), is_chat, next(iter(problems), ""))


def _from_langchain(data: Json) -> Json | None:
    """A message from `model_dump`, `messages_to_dict` or `dumpd`, with the role that its type stands for."""
    kind, fields = data.get("type"), data
    if kind == "constructor" and isinstance(data.get("id"), list) and data["id"]:
        kind, fields = data["id"][-1], data.get("kwargs", {})
    elif "content" not in data:
        fields = data.get("data", {})
    found = _LANGCHAIN_TYPE.fullmatch(kind) if isinstance(kind, str) else None
    if not found or not isinstance(fields, dict) or "content" not in fields:
        return None
    raw = next(iter(objects(fields.get("additional_kwargs"))), {})
    calls = {} if fields.get("tool_calls") else {key: raw[key] for key in _CALLS if raw.get(key)}
    return {**fields, **calls, "role": fields.get("role") or found[1]}


def _tried(read: Any, value: Any, problems: list[str]) -> list[Part]:
    try:
        parts: list[Part] = read(value)
    except UnknownShapeError as error:
        problems.append(str(error))
    except WireError as error:
        problems.append(f"is not as its provider writes it: {str(error).rstrip('.')}")
    else:
        return parts
    return []


def _content(message: Json) -> Any:
    """Vercel's messages have both `parts` and a `content` that repeats only their text."""
    return message.get("parts") or first(message, *_CONTENT)


def _said(message: Json, problems: list[str]) -> list[Part]:
    content = _content(message)
    is_block = isinstance(content, dict) and ("parts" in message or "parts" in content or "type" in content)
    if isinstance(content, list) or is_block:
        blocks = content if isinstance(content, list) else [content]
        parts = [part for block in blocks for part in _tried(read_block, block, problems)]
    else:
        parts = [Words(text_of(content))]
    spoken = next((each.get("transcript") for each in objects(message.get("audio"))), None)
    parts += [Words(text_of(text)) for text in (message.get("refusal"), spoken) if text]
    if isinstance(thought := message.get("reasoning_content"), str) and thought:
        parts.insert(0, Words(thought, is_reasoning=True))
    in_content = {part.id for part in parts if isinstance(part, ToolCall)}  # LangChain keeps a call in both places.
    return [*parts, *(call for call in _calls(message, problems) if call.id is None or call.id not in in_content)]


def _calls(message: Json, problems: list[str]) -> Iterator[ToolCall]:
    current = message.get("tool_calls") or message.get("function_call") or []
    for call in [*(current if isinstance(current, list) else [current]), *objects(message.get("invalid_tool_calls"))]:
        function = next(iter(objects(first(call, "function", "custom"))), call) if isinstance(call, dict) else {}
        if not function.get("name") and function.get("type") != "invalid_tool_call":
            problems.append("has a tool call in an unknown shape")
            continue
        written = first(function, "arguments", "input", "args", "parameters")
        is_free_text = function is call.get("custom")
        yield ToolCall.of(
            first(call, "call_id", "id"), function.get("name"), {"input": written} if is_free_text else written
        )


def _results(message: Json, problems: list[str]) -> list[Part]:
    """A tool's message holds either parts that name their calls, or the result itself."""
    if responses := objects(message.get("tool_responses")):
        return [_result(each) for each in responses]
    own: list[str] = []
    blocks = objects(_content(message)) if first(message, "tool_call_id", "call_id") is None else []
    parts = [part for block in blocks for part in _tried(read_block, block, own)]
    if any(isinstance(part, ToolResult) for part in parts) or "parts" in message:
        problems += own
        whole = _result(message)
        parts = [dataclasses.replace(whole, text=part.text) if isinstance(part, Words) else part for part in parts]
        return parts or [whole]
    return [_result(message)]


def _result(message: Json) -> ToolResult:
    is_error = message.get("is_error") or message.get("status") == "error"
    call_id = first(message, "tool_call_id", "tool_use_id", "call_id")
    return ToolResult.of(call_id, first(message, "name", "tool_name"), first(message, *_CONTENT, "output"), is_error)


def _unread_fields(message: Json) -> Iterator[str]:
    """Other fields are a logger's own, unless they look like tool use or the message has nothing else."""
    is_empty = message.keys().isdisjoint((*_CONTENT, *_CALLS, "refusal", "tool_responses", "audio"))
    is_empty &= not (_ROLES.get(str(message.get("role"))) == "tool" and "output" in message)
    for key, value in message.items():
        is_tool_use = key not in _READ and isinstance(value, dict | list) and _LIKE_TOOL_USE.search(str(key))
        if value and (is_tool_use or (is_empty and key not in ("role", "name", "id", "type", "finish_reason"))):
            yield f"has the unknown field {json.dumps(str(key)[:60])}"

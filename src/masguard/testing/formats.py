"""The provider's side of the Responses, Messages and Gemini formats, for scripts written in OpenAI's chat format."""

import itertools
import json
import re
import time
import uuid
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any

from masguard.models import Reply
from masguard.models.wire import error_body
from masguard.testing.histories import check_gemini, check_messages, check_responses
from masguard.wire import Call, Codec, Json, Text, WireError, WireRequest, dump_body, parse_body
from masguard.wire.body import Node
from masguard.wire.gemini_fields import field, json_schema
from masguard.wire.sse import read_events, write_event, write_typed_event


class ServedFormat(ABC):
    """Translates one format's requests for a script, and the script's replies back."""

    def __init__(self, codec: Codec) -> None:
        self.codec = codec

    @abstractmethod
    def read(self, body: Json, path: str) -> WireRequest:
        """The request with its whole history. Raises WireError if the provider would reject it."""

    @abstractmethod
    def options(self, body: Node) -> Json:
        """The request's settings under their names in chat completions."""

    @abstractmethod
    def whole(self, request: WireRequest, reply: Reply) -> Json: ...

    @abstractmethod
    def error(self, message: str, status: int) -> Json: ...

    def stream(self, body: Json, request: WireRequest) -> bytes:
        """The reply as a stream in which texts and arguments come word by word."""
        events = (parse_body(event.data) for event in read_events(self.codec.write_stream(body, request)))
        pieces = [piece for event in events for piece in _split_event(event)]
        for number, piece in enumerate(pieces):
            if "sequence_number" in piece:
                piece["sequence_number"] = number
        return b"".join(map(write_typed_event, pieces))

    def as_chat(self, request: WireRequest) -> Json:
        """The same request in OpenAI's chat format."""
        tools = [
            {"type": "function", "function": tool.model_dump(include={"name", "description", "parameters"})}
            for tool in request.tools
            if tool.kind != "hosted"
        ]
        return {"messages": _chat_messages(request), "tools": tools, **self.options(Node(request.body))}


class ServedResponses(ServedFormat):
    def __init__(self, codec: Codec) -> None:
        super().__init__(codec)
        self._histories: dict[str, list[Json]] = {}
        self._items: dict[str, Json] = {}

    def read(self, body: Json, path: str) -> WireRequest:
        continues = self.codec.read_request(body, path).continues
        if body.get("previous_response_id") and continues not in self._histories:
            raise WireError(f"Previous response with id '{continues}' not found.")
        given = body.get("input") or []
        added = [{"role": "user", "content": given}] if isinstance(given, str) else map(self._resolved, given)
        history = [*self._histories.get(continues or "", []), *added]
        check_responses(history)
        return self.codec.read_request(body | {"input": history}, path)

    def options(self, body: Node) -> Json:
        choice, format = body["tool_choice"].value, body["text"]["format"].value
        if isinstance(choice, dict):
            choice = _forced(choice["name"]) if "name" in choice else choice.get("mode", "auto")
        if format and format.get("type") == "json_schema":
            format = {"type": "json_schema", "json_schema": {key: format[key] for key in format if key != "type"}}
        return {
            "tool_choice": choice,
            "response_format": format if format and format.get("type") != "text" else None,
            "max_tokens": body["max_output_tokens"].value,
            **{key: body[key].value for key in ("temperature", "top_p")},
        }

    def whole(self, request: WireRequest, reply: Reply) -> Json:
        output: list[Json] = []
        if reply.text or not reply.tool_calls:
            content = [{"type": "output_text", "text": reply.text, "annotations": [], "logprobs": []}]
            output.append({"type": "message", "id": _new_id("msg"), "role": "assistant", "content": content})
        for call in reply.tool_calls:
            called = {"call_id": call.id, "name": call.name, "arguments": _json_text(call.arguments)}
            output.append({"type": "function_call", "id": _new_id("fc"), **called})
        output = [item | {"status": "completed"} for item in output]
        reason = {"length": "max_output_tokens", "content_filter": "content_filter"}.get(reply.finish_reason)
        id, asked = _new_id("resp"), request.body
        if asked.get("store") is not False:
            self._histories[id] = [*asked["input"], *output]
            self._items.update({item["id"]: item for item in output})
        if asked.get("conversation") and request.continues:
            self._histories[request.continues] = [*asked["input"], *output]
        return {
            "id": id,
            "object": "response",
            "created_at": int(time.time()),
            "model": request.model or "scripted",
            "status": "incomplete" if reason else "completed",
            "error": None,
            "incomplete_details": {"reason": reason} if reason else None,
            "output": output,
            "parallel_tool_calls": asked.get("parallel_tool_calls", True),
            "previous_response_id": asked.get("previous_response_id"),
            "text": asked.get("text") or {"format": {"type": "text"}},
            "tool_choice": asked.get("tool_choice") or "auto",
            "tools": asked.get("tools") or [],
            "usage": {
                "input_tokens": reply.usage.prompt_tokens,
                "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0},
                "output_tokens": reply.usage.completion_tokens,
                "output_tokens_details": {"reasoning_tokens": 0},
                "total_tokens": reply.usage.total_tokens,
            },
        }

    def error(self, message: str, status: int) -> Json:
        return error_body(message, status)

    def _resolved(self, item: Json) -> Json:
        if item.get("role") or item.get("type") not in (None, "item_reference"):
            return item
        if str(item.get("id")) not in self._items:
            raise WireError(f"Item with id '{item.get('id')}' not found.")
        return self._items[item["id"]]


class ServedMessages(ServedFormat):
    def read(self, body: Json, path: str) -> WireRequest:
        request = self.codec.read_request(body, path)
        check_messages(body["messages"])
        return request

    def options(self, body: Node) -> Json:
        kind = body["tool_choice"]["type"].value
        schema = (body["output_config"]["format"] or body["output_format"])["schema"].value
        return {
            "tool_choice": _forced(body["tool_choice"]["name"].text())
            if kind == "tool"
            else ("required" if kind == "any" else kind),
            "response_format": _typed_format(schema) if schema else None,
            "stop": body["stop_sequences"].value,
            **{key: body[key].value for key in ("temperature", "top_p", "max_tokens")},
        }

    def whole(self, request: WireRequest, reply: Reply) -> Json:
        content: list[Json] = [{"type": "text", "text": reply.text}] if reply.text else []
        content += [{"type": "tool_use", "id": c.id, "name": c.name, "input": c.arguments} for c in reply.tool_calls]
        reason = {"length": "max_tokens", "content_filter": "refusal", "refusal": "refusal"}.get(reply.finish_reason)
        return {
            "id": _new_id("msg"),
            "type": "message",
            "role": "assistant",
            "model": request.model or "scripted",
            "content": content,
            "stop_reason": reason or ("tool_use" if reply.tool_calls else "end_turn"),
            "stop_sequence": None,
            "usage": {"input_tokens": reply.usage.prompt_tokens, "output_tokens": reply.usage.completion_tokens},
        }

    def error(self, message: str, status: int) -> Json:
        kind = {429: "rate_limit_error"}.get(status, "invalid_request_error" if status < 500 else "api_error")
        return {"type": "error", "error": {"type": kind, "message": message}}


class ServedGemini(ServedFormat):
    def read(self, body: Json, path: str) -> WireRequest:
        request = self.codec.read_request(body, path)
        check_gemini(Node(body)["contents"])
        return request

    def options(self, body: Node) -> Json:
        config, calling = field(body, "generationConfig"), field(field(body, "toolConfig"), "functionCallingConfig")
        names = [name.text() for name in field(calling, "allowedFunctionNames")]
        choice = {"": None, "ANY": "required", "NONE": "none"}.get(calling["mode"].text("").upper(), "auto")
        schema = field(config, "responseJsonSchema").value or json_schema(field(config, "responseSchema").value)
        as_json = {"type": "json_object"} if field(config, "responseMimeType").value == "application/json" else None
        return {
            "tool_choice": _forced(names[0]) if choice == "required" and len(names) == 1 else choice,
            "response_format": _typed_format(schema) if schema else as_json,
            "max_tokens": field(config, "maxOutputTokens").value,
            "stop": field(config, "stopSequences").value,
            "top_p": field(config, "topP").value,
            **{key: config[key].value for key in ("temperature", "seed")},
        }

    def whole(self, request: WireRequest, reply: Reply) -> Json:
        parts: list[Json] = [{"text": reply.text}] if reply.text or not reply.tool_calls else []
        parts += [{"functionCall": {"name": call.name, "args": call.arguments}} for call in reply.tool_calls]
        reason = {"length": "MAX_TOKENS", "content_filter": "SAFETY"}.get(reply.finish_reason, "STOP")
        return {
            "responseId": _new_id("response"),
            "modelVersion": request.model,
            "candidates": [{"index": 0, "content": {"role": "model", "parts": parts}, "finishReason": reason}],
            "usageMetadata": {
                "promptTokenCount": reply.usage.prompt_tokens,
                "candidatesTokenCount": reply.usage.completion_tokens,
                "totalTokenCount": reply.usage.total_tokens,
            },
        }

    def stream(self, body: Json, request: WireRequest) -> bytes:
        [candidate] = body["candidates"]
        parts = candidate["content"]["parts"]
        pieces = [[{"text": word}] for word in words_of(parts[0].get("text", ""))]
        calls = [part for part in parts if "text" not in part]
        *early, last = [*pieces, calls] if calls else pieces or [parts]
        head = {key: body[key] for key in ("responseId", "modelVersion")}
        chunks = [head | {"candidates": [{"index": 0, "content": {"role": "model", "parts": p}}]} for p in early]
        chunks.append(body | {"candidates": [candidate | {"content": {"role": "model", "parts": last}}]})
        if request.stream_type == "text/event-stream":
            return b"".join(map(write_event, chunks))
        return b"[" + b",\r\n".join(map(dump_body, chunks)) + b"]"

    def error(self, message: str, status: int) -> Json:
        names = {400: "INVALID_ARGUMENT", 429: "RESOURCE_EXHAUSTED", 500: "INTERNAL"}
        return {"error": {"code": status, "message": message, "status": names.get(status, "UNKNOWN")}}


SERVED_FORMATS: dict[str, type[ServedFormat]] = {
    "openai-responses": ServedResponses,
    "anthropic-messages": ServedMessages,
    "gemini": ServedGemini,
}
"""By the name of the codec."""


def words_of(text: str) -> list[str]:
    return re.findall(r"\S+\s*|\s+", text)


def _split_event(event: Json) -> Iterator[Json]:
    delta = event.get("delta")
    if isinstance(delta, str):
        yield from (event | {"delta": word} for word in words_of(delta))
    elif key := next((key for key in ("text", "partial_json") if key in (delta or {})), None):
        yield from (event | {"delta": event["delta"] | {key: word}} for word in words_of(event["delta"][key]))
    else:
        yield event


def _chat_messages(request: WireRequest) -> list[Json]:
    texts = [text for text in request.texts if text.role != "reasoning" and not text.hosted]
    entries: list[Text | Call] = sorted([*texts, *request.calls], key=lambda entry: entry.item)
    messages: list[Json] = []
    for (role, *_), group in itertools.groupby(entries, _message_key):
        members = list(group)
        said = [each for each in members if isinstance(each, Text)]
        # A model's blocks are pieces of one text: citations and streams both cut it in mid-sentence.
        gap = "" if role == "assistant" else "\n"
        message: Json = {"role": role, "content": gap.join(text.text for text in said) if said else None}
        if calls := [_chat_call(each) for each in members if isinstance(each, Call)]:
            message["tool_calls"] = calls
        if role == "tool":
            message["tool_call_id"] = said[0].call_id
        messages.append(message)
    return messages


def _message_key(entry: Text | Call) -> tuple[Any, ...]:
    """Equal for neighbours that make one chat message."""
    if isinstance(entry, Call) or entry.role in ("assistant", "refusal"):
        return ("assistant",)
    if entry.role == "result":
        # Gemini's equal calls share an id, so their results differ only in their place.
        return "tool", entry.call_id, entry.path if entry.path[0] == "contents" else entry.item
    return entry.role, entry.item


def _chat_call(call: Call) -> Json:
    arguments = call.arguments if isinstance(call.arguments, str) else _json_text(call.arguments)
    return {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": arguments}}


def _json_text(arguments: Json) -> str:
    return json.dumps(arguments, ensure_ascii=False)


def _forced(name: str) -> Json:
    return {"type": "function", "function": {"name": name}}


def _typed_format(schema: Json) -> Json:
    return {"type": "json_schema", "json_schema": {"name": schema.get("title", "output"), "schema": schema}}


def _new_id(prefix: str) -> str:
    return f"{prefix}_{uuid.uuid4().hex}"

"""The server's side of OpenAI's chat-completions format."""

import json
import time
import uuid
from dataclasses import replace
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from masguard.core.errors import UsageError
from masguard.core.files import explain_invalid
from masguard.models.base import Delta, Reply, Request
from masguard.models.chunks import extra_in, written_in

MAX_TOP_LOGPROBS = 100
END_OF_STREAM = b"data: [DONE]\n\n"


class _Strict(BaseModel):
    model_config = ConfigDict(strict=True, allow_inf_nan=False)


class _Called(_Strict):
    name: str
    arguments: str | dict[str, Any] = "{}"


class _Call(_Strict):
    function: _Called


class _Message(_Strict):
    role: Literal["system", "developer", "user", "assistant", "tool", "function"]
    content: str | list[dict[str, Any]] | None = None
    tool_calls: list[_Call] | None = None


class _Parameters(_Strict):
    properties: dict[str, dict[str, Any] | bool] = {}
    required: list[str] = []


class _Function(_Strict):
    name: str = Field(min_length=1)
    description: str | None = None
    parameters: _Parameters | None = None


class _Tool(_Strict):
    function: _Function


class _Body(_Strict):
    messages: list[_Message] = Field(min_length=1)
    tools: list[_Tool] | None = None
    tool_choice: Literal["auto", "none", "required"] | _Tool | None = None
    temperature: float | None = Field(None, ge=0, le=2)
    top_p: float | None = Field(None, ge=0, le=1)
    max_tokens: int | None = Field(None, ge=1)
    max_completion_tokens: int | None = Field(None, ge=1)
    seed: int | None = None
    stop: str | list[str] | None = None
    logprobs: bool | None = None
    top_logprobs: int | None = Field(None, ge=0, le=MAX_TOP_LOGPROBS)
    response_format: dict[str, Any] | None = None
    n: Literal[1] | None = None
    stream: bool | None = None
    stream_options: dict[str, Any] | None = None


# `max_completion_tokens` also stays among the extra fields, which tells an endpoint's client to use that name.
_READ = {"model", *_Body.model_fields} - {"max_completion_tokens"}


def parse_request(body: Any) -> Request:
    """The request in a decoded JSON body. Raises UsageError, which names the field at fault."""
    if not isinstance(body, dict):
        raise UsageError("The request body must be a JSON object.")
    try:
        given = _Body.model_validate(body)
    except ValidationError as error:
        raise UsageError(explain_invalid(error)) from error
    stop = [given.stop] if isinstance(given.stop, str) else given.stop or []
    return Request(
        messages=body["messages"],
        tools=body.get("tools") or [],
        tool_choice=body.get("tool_choice"),
        temperature=given.temperature,
        top_p=given.top_p,
        max_tokens=given.max_completion_tokens or given.max_tokens,
        seed=given.seed,
        stop=[text for text in stop if text],
        top_logprobs=(given.top_logprobs or 0) if given.logprobs else given.top_logprobs,
        response_format=given.response_format,
        extra={name: value for name, value in body.items() if name not in _READ and value is not None},
    )


def parse_for_endpoint(body: Any) -> Request:
    """As `parse_request`, but tools that are no functions, and other choices of a tool, are the endpoint's to judge."""
    tools = body.get("tools") if isinstance(body, dict) else None
    if not isinstance(tools, list):
        return parse_request(body)
    if not any(isinstance(each, dict) and "function" not in each for each in (*tools, body.get("tool_choice"))):
        return parse_request(body)
    unread = {name: body[name] for name in ("tools", "tool_choice") if body.get(name) is not None}
    request = parse_request({name: value for name, value in body.items() if name not in unread})
    return replace(request, extra=request.extra | unread)


def error_body(message: str, status: int, code: str | None = None) -> dict[str, Any]:
    kind = "invalid_request_error" if status < 500 else "server_error"
    return {"error": {"message": message, "type": kind, "param": None, "code": code}}


def model_list(name: str) -> dict[str, Any]:
    return {"object": "list", "data": [{"id": name, "object": "model", "created": 0, "owned_by": "masguard"}]}


def server_event(data: dict[str, Any]) -> bytes:
    return f"data: {json.dumps(data)}\n\n".encode()


class Completion:
    """Writes the response to one request body, whole or as a stream of events."""

    def __init__(self, model: str, body: dict[str, Any]) -> None:
        self._head = {"id": f"chatcmpl-{uuid.uuid4().hex}", "created": int(time.time()), "model": model}
        self._stream_usage = bool((body.get("stream_options") or {}).get("include_usage"))
        self._streamed = {"role", "content", "refusal", "tool_calls"}
        """The fields of the message that the last events need not bring."""

    def whole(self, reply: Reply, calls: list[dict[str, Any]] | None = None) -> dict[str, Any]:
        """`calls`, in OpenAI's format, stand in for the reply's own."""
        original = _original(reply)
        first = original["choices"][0]
        message = {"role": "assistant", **_written(reply), **extra_in(first["message"])}
        if calls := calls or calls_on_wire(reply):
            message |= {"content": message["content"] if reply.text else None, "tool_calls": calls}
        choice = {"index": 0, "message": message, "logprobs": _logprobs(reply), "finish_reason": reply.finish_reason}
        usage = original.get("usage") or {}
        if usage.get("total_tokens") != reply.usage.total_tokens:
            usage = {**usage, **vars(reply.usage), "total_tokens": reply.usage.total_tokens}
        whole = {**original, **self._head, "object": "chat.completion", "choices": [first | choice], "usage": usage}
        return whole | ({"forecast": vars(reply.forecast)} if reply.forecast else {})

    def start(self) -> bytes:
        return self._chunk({"role": "assistant", "content": ""})

    def piece(self, delta: Delta) -> bytes:
        self._streamed |= delta.extra.keys()
        return self._chunk(_written(delta) | delta.extra, logprobs=_logprobs(delta))

    def end(self, reply: Reply, calls: list[dict[str, Any]] | None = None) -> bytes:
        """All that follows the text: fields that no piece brought, calls, the finish reason, usage and the end mark."""
        whole = self.whole(reply, calls)
        (choice,), usage = whole.pop("choices"), whole.pop("usage")
        message = choice.pop("message")
        rest = {name: value for name, value in message.items() if name not in self._streamed}
        deltas = [{"tool_calls": [{**call, "index": n}]} for n, call in enumerate(message.get("tool_calls", ()))]
        events = [self._chunk(delta) for delta in (rest, *deltas) if delta]
        whole["object"] = "chat.completion.chunk"
        events.append(server_event({**whole, "choices": [{**choice, "delta": {}, "logprobs": None}]}))
        if self._stream_usage:
            events.append(server_event({**whole, "choices": [], "usage": usage}))
        return b"".join(events) + END_OF_STREAM

    def _chunk(self, delta: dict[str, Any], **rest: Any) -> bytes:
        choice = {"index": 0, "delta": delta, "finish_reason": None, **rest}
        return server_event({**self._head, "object": "chat.completion.chunk", "choices": [choice]})


def calls_on_wire(reply: Reply) -> list[dict[str, Any]]:
    return [
        {
            **call.extra,
            "id": call.id,
            "type": "function",
            "function": {"name": call.name, "arguments": json.dumps(call.arguments, ensure_ascii=False)},
        }
        for call in reply.tool_calls
    ]


def _original(reply: Reply) -> dict[str, Any]:
    """The endpoint's completion, unless a wrapper has edited the text: other fields may repeat what it took out."""
    if reply.original:
        text, _ = written_in(reply.original["choices"][0]["message"])
        if text == reply.text or (reply.tool_calls and not reply.text):
            return reply.original
    return {"choices": [{"message": {}}]}


def _written(part: Reply | Delta) -> dict[str, Any]:
    return {"content": None, "refusal": part.text} if part.refused else {"content": part.text}


def _logprobs(part: Reply | Delta) -> dict[str, Any] | None:
    def entry(token: str, logprob: float) -> dict[str, Any]:
        # JSON has no infinity; -9999 is OpenAI's own floor.
        return {"token": token, "logprob": max(logprob, -9999.0), "bytes": list(token.encode(errors="replace"))}

    if part.logprobs is None:
        return None
    steps = [{**entry(s.token, s.logprob), "top_logprobs": [entry(*top) for top in s.top]} for s in part.logprobs]
    return {"content": None, "refusal": steps} if part.refused else {"content": steps}

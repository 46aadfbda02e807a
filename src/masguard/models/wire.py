"""The server's side of OpenAI's chat-completions format."""

import json
import time
import uuid
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from masguard.core.errors import UsageError
from masguard.core.files import explain_invalid
from masguard.models.base import Delta, Reply, Request, TokenStep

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
    )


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

    def whole(self, reply: Reply) -> dict[str, Any]:
        message: dict[str, Any] = {"role": "assistant", "content": reply.text}
        if reply.tool_calls:
            message |= {"content": reply.text or None, "tool_calls": calls_on_wire(reply)}
        choice = {"index": 0, "message": message, "logprobs": _logprobs(reply.logprobs)}
        choice["finish_reason"] = reply.finish_reason
        return {**self._head, "object": "chat.completion", "choices": [choice], "usage": _usage(reply)} | _forecast(
            reply
        )

    def start(self) -> bytes:
        return self._chunk({"role": "assistant", "content": ""})

    def piece(self, delta: Delta) -> bytes:
        return self._chunk({"content": delta.text}, logprobs=_logprobs(delta.logprobs))

    def end(self, reply: Reply) -> bytes:
        """All that follows the text: tool calls, the finish reason, usage and the end mark."""
        events = [
            self._chunk({"tool_calls": [{"index": index, **call}]}) for index, call in enumerate(calls_on_wire(reply))
        ]
        last = {"index": 0, "delta": {}, "finish_reason": reply.finish_reason}
        events.append(self._event(choices=[last], **_forecast(reply)))
        if self._stream_usage:
            events.append(self._event(choices=[], usage=_usage(reply)))
        return b"".join(events) + END_OF_STREAM

    def _chunk(self, delta: dict[str, Any], **rest: Any) -> bytes:
        return self._event(choices=[{"index": 0, "delta": delta, "finish_reason": None, **rest}])

    def _event(self, **fields: Any) -> bytes:
        return server_event({**self._head, "object": "chat.completion.chunk", **fields})


def response_text(body: dict[str, Any], reply: Reply) -> str:
    """The whole response to a request body, streamed if it asks for that."""
    completion = Completion(str(body.get("model", "")), body)
    if body.get("stream"):
        return (completion.start() + completion.piece(Delta(reply.text)) + completion.end(reply)).decode()
    return json.dumps(completion.whole(reply))


def calls_on_wire(reply: Reply) -> list[dict[str, Any]]:
    return [
        {
            "id": call.id,
            "type": "function",
            "function": {"name": call.name, "arguments": json.dumps(call.arguments, ensure_ascii=False)},
        }
        for call in reply.tool_calls
    ]


def _forecast(reply: Reply) -> dict[str, Any]:
    return {"forecast": vars(reply.forecast)} if reply.forecast else {}


def _usage(reply: Reply) -> dict[str, int]:
    return {**vars(reply.usage), "total_tokens": reply.usage.total_tokens}


def _logprobs(steps: list[TokenStep] | None) -> dict[str, Any] | None:
    def entry(token: str, logprob: float) -> dict[str, Any]:
        # JSON has no infinity; -9999 is OpenAI's own floor.
        return {"token": token, "logprob": max(logprob, -9999.0), "bytes": list(token.encode(errors="replace"))}

    if steps is None:
        return None
    return {"content": [{**entry(s.token, s.logprob), "top_logprobs": [entry(*top) for top in s.top]} for s in steps]}

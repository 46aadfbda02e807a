"""The client's side of OpenAI's chat-completions format: a reply, whole or as a stream of chunks."""

import json
import re
from collections.abc import AsyncIterator
from dataclasses import replace
from typing import Any

from masguard.core.errors import ModelError
from masguard.models.base import Delta, Reply, Request, TokenStep, ToolCall, Usage
from masguard.models.parsing import calls_in_text, read_arguments

UNREADABLE = (ValueError, LookupError, TypeError, AttributeError, RecursionError)
"""What reading raises where the answer is not in that format."""
_NAMES = ("role", "id", "type", "name")
_LINE_END = re.compile(r"\r\n?|\n")
_THOUGHTS = ("thinking", "reasoning", "reasoning_text")
_FINISH_REASONS = {
    **dict.fromkeys(("stop", "eos", "eos_token", "end_turn", "stop_sequence"), "stop"),
    **dict.fromkeys(("length", "max_tokens", "model_length"), "length"),
    "error": "error",
}
"""OpenAI's word for those of other servers."""


class ReportedError(ValueError):
    """An answer with status 200 holds an error. `body` is what the server said of it."""

    def __init__(self, body: Any) -> None:
        super().__init__(body)
        self.body = body


class UnreadableCallError(ModelError):
    """A reply holds a call that is no ToolCall. `calls` are all its calls as they came, and `reply` is the rest."""

    def __init__(self, message: str, reply: Reply) -> None:
        super().__init__(message)
        self.reply = reply
        self.calls: list[dict[str, Any]] = reply.original["choices"][0]["message"]["tool_calls"]


async def lines_of(pieces: AsyncIterator[str]) -> AsyncIterator[str]:
    """The lines of a body. httpx's own also end at U+2028 and the like, which may stand inside a JSON string."""
    rest, after_return = "", False
    async for piece in pieces:
        *lines, last = _LINE_END.split(piece.removeprefix("\n") if after_return else piece)
        for line in lines:
            yield rest + line
            rest = ""
        rest += last
        after_return = piece.endswith("\r")
    if rest:
        yield rest


class Chunks:
    """Puts a streamed completion together. Fields that it does not know, such as reasoning, are kept."""

    def __init__(self) -> None:
        self._head: dict[str, Any] = {}
        self._message: dict[str, Any] = {"role": "assistant", "content": None}
        self._calls: list[dict[str, Any]] = []
        self._latest: dict[int | None, dict[str, Any]] = {}
        self._finish: str | None = None
        self._logprobs: list[Any] = []

    def add(self, line: str) -> Delta | None:
        """Take one line of the stream, and return the text and the steps that it brings."""
        if not line.startswith("data:") or (payload := line[5:].strip()) in ("", "[DONE]"):
            return None
        chunk = json.loads(payload)
        if chunk.get("error"):
            raise ReportedError(chunk["error"])
        self._head |= {name: value for name, value in chunk.items() if name != "choices" and value is not None}
        if not chunk.get("choices"):
            return None
        choice = chunk["choices"][0]
        delta = dict(choice.get("delta") or {})
        for call in delta.pop("tool_calls", None) or ():
            _merge(self._call_for(call), call)
        _merge(self._message, _as_parts(self._message, delta))
        self._finish = choice.get("finish_reason") or self._finish
        self._logprobs += (choice.get("logprobs") or {}).get("content") or ()
        (text, refused), steps, extra = written_in(delta), _read_steps(choice), extra_in(delta)
        return Delta(text, steps, refused, extra) if text or steps or extra else None

    def _call_for(self, piece: dict[str, Any]) -> dict[str, Any]:
        """Some servers give parallel calls one index or none, so a new id, or a name with no id, starts a call."""
        index = piece.pop("index", None)
        call, named = self._latest.get(index), (piece.get("function") or {}).get("name")
        if call is None or (piece["id"] != call.get("id") if piece.get("id") else named):
            self._calls.append(call := {})
            self._latest[index] = call
        return call

    def completion(self) -> dict[str, Any]:
        """What the server would have sent without streaming."""
        if self._finish is None:
            raise ValueError("the stream broke off")
        message = self._message | ({"tool_calls": self._calls} if self._calls else {})
        logprobs = {"content": self._logprobs} if self._logprobs else None
        choice = {"index": 0, "message": message, "finish_reason": self._finish, "logprobs": logprobs}
        return {**self._head, "object": "chat.completion", "choices": [choice]}


def _as_parts(message: dict[str, Any], delta: dict[str, Any]) -> dict[str, Any]:
    """Once content has come as a list of parts, text joins it as a part."""
    if not any(isinstance(each.get("content"), list) for each in (message, delta)):
        return delta
    for each in (message, delta := dict(delta)):
        if isinstance(each.get("content"), str):
            each["content"] = [{"type": "text", "text": each["content"]}] if each["content"] else []
    return delta


def _merge(whole: dict[str, Any], part: dict[str, Any]) -> None:
    for name, value in part.items():
        if isinstance(value, dict):
            whole[name] = whole.get(name) or {}
            _merge(whole[name], value)
        elif isinstance(value, str | list) and name not in _NAMES and whole.get(name):
            whole[name] += value
        elif value or whole.get(name) is None:
            whole[name] = value


def read_reply(data: dict[str, Any], request: Request) -> Reply:
    """The reply in a chat completion. Raises UnreadableCallError if a call's arguments are no JSON object."""
    if data.get("error"):
        raise ReportedError(data["error"])
    choice = data["choices"][0]
    message = choice["message"]
    text, refused = written_in(message)
    finish = str(choice.get("finish_reason") or "stop")
    finish = _FINISH_REASONS.get(finish.lower(), finish)
    if finish == "error":
        raise ReportedError(choice.get("error") or "the reply ended with an error")
    reply = Reply(
        text, [], finish, _read_usage(data, request, text), _read_steps(choice), refused=refused, original=data
    )
    calls = [_read_call(call, reply) for call in message.get("tool_calls") or ()]
    if not calls and request.tools and finish == "stop" and (calls := calls_in_text(text, request.tool_names)):
        reply = replace(reply, text="", refused=False)
    return replace(reply, tool_calls=calls, finish_reason="tool_calls" if calls and finish == "stop" else finish)


def written_in(message: dict[str, Any]) -> tuple[str, bool]:
    """The text of a reply's message or of a piece of one, and whether it is a refusal. Reasoning is left out."""
    content = message.get("content")
    parts = content if isinstance(content, list) else [] if content is None else [content]
    parts = [part if isinstance(part, dict) else {"text": str(part)} for part in parts]
    text = "".join(part.get("text") or "" for part in parts if part.get("type") not in _THOUGHTS)
    refusal = "".join(part.get("refusal") or "" for part in (message, *parts))
    return text or refusal, bool(refusal and not text)


def extra_in(message: dict[str, Any]) -> dict[str, Any]:
    """The fields of a reply's message, or of a piece of one, that its text and its calls do not stand for."""
    content = message.get("content")
    parts = content if isinstance(content, list) else []
    read = {"role", "tool_calls"}
    if all(not isinstance(part, dict) or part.get("type") in ("text", "refusal") for part in parts):
        read.add("content")
    if written_in(message)[1]:
        read.add("refusal")
    return {name: value for name, value in message.items() if name not in read and value not in (None, "", [])}


def _read_usage(data: dict[str, Any], request: Request, text: str) -> Usage:
    """A server that counts nothing must not make a token budget endless, so its tokens are estimated."""
    counted = data.get("usage") or {}
    read = int(counted.get("prompt_tokens") or len(request.text) // 4 + 1)
    written = int(counted.get("completion_tokens") or len(text) // 4)
    # Some count reasoning in the total alone.
    return Usage(read, max(written, int(counted.get("total_tokens") or 0) - read))


def _read_steps(choice: dict[str, Any]) -> list[TokenStep] | None:
    return [
        TokenStep(
            s["token"], s["logprob"], tuple((top["token"], top["logprob"]) for top in s.get("top_logprobs") or ())
        )
        for kind in ("content", "refusal")
        for s in (choice.get("logprobs") or {}).get(kind) or ()
    ] or None


def _read_call(call: dict[str, Any], reply: Reply) -> ToolCall:
    if "function" not in call:
        raise UnreadableCallError(f"The model made a call of type {call.get('type')}, which is no function.", reply)
    name, arguments = call["function"]["name"], read_arguments(call["function"].get("arguments"))
    if arguments is None:
        problem = f"The model called {name} with arguments that are cut off or are no JSON object."
        raise UnreadableCallError(problem, reply)
    extra = {key: value for key, value in call.items() if key not in ("id", "type", "function", "index")}
    read = ToolCall(name, arguments, extra=extra)
    return replace(read, id=call.get("id") or read.id)

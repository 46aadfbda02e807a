"""The client's side of OpenAI's chat-completions format: a reply, whole or as a stream of chunks."""

import json
import re
from collections.abc import AsyncIterator
from dataclasses import replace
from typing import Any

from masguard.core.errors import ModelError
from masguard.models.base import Delta, Reply, Request, TokenStep, ToolCall, Usage, text_of
from masguard.models.parsing import calls_in_text, read_arguments

UNREADABLE = (ValueError, LookupError, TypeError, AttributeError, RecursionError)
"""What reading raises where the answer is not in that format."""
_NAMES = ("role", "id", "type")
_LINE_END = re.compile(r"\r\n?|\n")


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
        self._calls: dict[Any, dict[str, Any]] = {}
        self._finish: str | None = None
        self._logprobs: list[Any] = []

    def add(self, line: str) -> Delta | None:
        """Take one line of the stream, and return the text and the steps that it brings."""
        if not line.startswith("data:") or (payload := line[5:].strip()) in ("", "[DONE]"):
            return None
        chunk = json.loads(payload)
        if chunk.get("error"):
            raise ValueError(chunk["error"])
        self._head |= {name: value for name, value in chunk.items() if name != "choices" and value is not None}
        if not chunk.get("choices"):
            return None
        choice = chunk["choices"][0]
        delta = dict(choice.get("delta") or {})
        for call in delta.pop("tool_calls", None) or ():
            _merge(self._calls.setdefault(call.pop("index", len(self._calls)), {}), call)
        _merge(self._message, delta)
        self._finish = choice.get("finish_reason") or self._finish
        self._logprobs += (choice.get("logprobs") or {}).get("content") or ()
        text, steps = delta.get("content") or "", _read_steps(choice)
        return Delta(text, steps) if text or steps else None

    def completion(self) -> dict[str, Any]:
        """What the server would have sent without streaming."""
        if self._finish is None:
            raise ValueError("the stream broke off")
        message = self._message | ({"tool_calls": list(self._calls.values())} if self._calls else {})
        logprobs = {"content": self._logprobs} if self._logprobs else None
        choice = {"index": 0, "message": message, "finish_reason": self._finish, "logprobs": logprobs}
        return {**self._head, "object": "chat.completion", "choices": [choice]}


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
    if data.get("error"):
        raise ValueError(data["error"])
    choice = data["choices"][0]
    message = choice["message"]
    text = text_of(message) or message.get("refusal") or ""
    calls = [_read_call(call) for call in message.get("tool_calls") or ()]
    finish = choice.get("finish_reason") or "stop"
    if not calls and request.tools and finish == "stop" and (calls := calls_in_text(text, request.tool_names)):
        text = ""
    # A server that counts nothing must not make a token budget endless, so its tokens are estimated.
    counted = data.get("usage") or {}
    usage = Usage(
        int(counted.get("prompt_tokens") or len(request.text) // 4 + 1),
        int(counted.get("completion_tokens") or len(text) // 4),
    )
    return Reply(text, calls, "tool_calls" if calls and finish == "stop" else finish, usage, _read_steps(choice))


def _read_steps(choice: dict[str, Any]) -> list[TokenStep] | None:
    return [
        TokenStep(
            s["token"], s["logprob"], tuple((top["token"], top["logprob"]) for top in s.get("top_logprobs") or ())
        )
        for s in (choice.get("logprobs") or {}).get("content") or ()
    ] or None


def _read_call(call: dict[str, Any]) -> ToolCall:
    name, arguments = call["function"]["name"], read_arguments(call["function"].get("arguments"))
    if arguments is None:
        raise ModelError(f"The model called {name} with arguments that are cut off or are no JSON object.")
    read = ToolCall(name, arguments)
    return replace(read, id=call.get("id") or read.id)

"""The client's side of OpenAI's chat-completions format: a reply, whole or as a stream of chunks."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace
from typing import Any

from masguard.models.base import Delta, Reply, Request, TokenStep, ToolCall, UnreadableCallError, Usage
from masguard.models.parsing import calls_in_text, read_arguments
from masguard.wire import WireError, parse_body
from masguard.wire.chat_stream import ChunkJoiner
from masguard.wire.sse import DONE, EventParser, ServerEvent, cut_off

UNREADABLE = (WireError, ValueError, LookupError, TypeError, AttributeError, RecursionError)
"""What reading raises where the answer is not in that format."""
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


class Chunks:
    """Follows a streamed completion: its pieces as they arrive, and the whole at the end."""

    def __init__(self) -> None:
        self._parser, self._joiner = EventParser(), ChunkJoiner()

    def feed(self, data: bytes) -> Iterator[Delta]:
        """Take more of the stream, and yield the pieces that it completes. Empty `data` is the end of the stream."""
        for event in self._parser.feed(data) if data else self._parser.close():
            if event.data.strip() != DONE and (delta := self._take(event)):
                yield delta

    def _take(self, event: ServerEvent) -> Delta | None:
        chunk = parse_body(event.data)
        if chunk.get("error") or event.name == "error":
            raise ReportedError(chunk)
        choice = (chunk.get("choices") or [{}])[0]
        delta = choice.get("delta") or {}
        # A copy, since the joiner goes on to change the chunk.
        (text, refused), steps, extra = written_in(delta), _read_steps(choice), deepcopy(extra_in(delta))
        self._joiner.add(chunk)
        return Delta(text, steps, refused, extra) if text or steps or extra else None

    def completion(self) -> dict[str, Any]:
        """What the server would have sent without streaming. A finish reason shows that it is whole."""
        whole = self._joiner.whole()
        if not whole["choices"] or not whole["choices"][0]["finish_reason"]:
            raise cut_off()
        return whole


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

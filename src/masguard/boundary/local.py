"""The way into the model turn for a model object that uses no HTTP, or none in a format that masguard reads."""

import functools
import json
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from masguard.boundary.speaker import Speaker, speaking
from masguard.boundary.steps import Steps
from masguard.boundary.tap import Tap
from masguard.boundary.turn import ModelTurn, Send
from masguard.wire import Json, codec_for

T = TypeVar("T")

CHAT, RESPONSES = "/v1/chat/completions", "/v1/responses"
_off_the_wire: set[type] = set()


def ask_model(
    speaker: Speaker, model: Any, uses_http: bool, directly: Callable[[], Any], locally: Callable[[], Steps[T]]
) -> Steps[T]:
    """Call a framework's model object for `speaker`, so that the call passes the model turn exactly once.

    Args:
        uses_http: Whether the model's class is known to send a format that the HTTP hooks read.
        directly: Calls the model as the framework would.
        locally: Takes the call through `local_turn` or `chat_turn`. It is also used if no request showed after all.
    """
    if uses_http and type(model) not in _off_the_wire:
        with speaking(speaker):
            result: T = yield directly
        if speaker.turns:
            return result
        _off_the_wire.add(type(model))
    return (yield from locally())


def local_turn(tap: Tap, speaker: Speaker, path: str, body: Json, send: Send) -> Steps[Json]:
    """Run the model turn on a body in the format of `path`, which is CHAT or RESPONSES. Returns the reply's body."""
    codec = codec_for(path)
    assert codec is not None
    speaker.is_local = True
    with speaking(speaker):
        return (yield from ModelTurn(tap, speaker, codec, codec.read_request(body, path), path).run(send))


def chat_turn(
    tap: Tap,
    speaker: Speaker,
    history: Sequence[tuple[Any, Json]],
    tools: Iterable[Any],
    restore: Callable[[Json], Any],
    ask: Callable[[list[Any]], Any],
    read: Callable[[Any], Json],
) -> Steps[tuple[Any, Json | None]]:
    """Run the model turn for a framework whose messages translate to chat completions.

    Args:
        history: Each of the framework's messages, with its translation.
        tools: The definitions of the tools. Those that are no OpenAI-style functions are left out.
        restore: Translates back a message that was changed or added.
        ask: Calls the model with the framework's messages.
        read: Translates its reply, with `completion`.

    Returns:
        The model's last reply, and the message that must take its place, or None if it may go on as it is.
    """
    originals = {_key(message): original for original, message in history}
    replies: list[tuple[Any, Json]] = []

    def send(body: Json) -> Steps[Json]:
        messages = [originals[key] if (key := _key(each)) in originals else restore(each) for each in body["messages"]]
        reply = yield functools.partial(ask, messages)
        replies.append((reply, read(reply)))
        return replies[-1][1]

    functions = [tool for tool in tools if isinstance(tool, dict) and "function" in tool]
    body = {"model": "", "messages": [message for _, message in history], "tools": functions}
    final = yield from local_turn(tap, speaker, CHAT, body, send)
    return replies[-1][0], None if final is replies[-1][1] else final["choices"][0]["message"]


def chat_message(role: str, content: Any, calls: Iterable[tuple[str | None, str, Any]] = (), **more: Any) -> Json:
    """A message of a chat completion. Each call is its id, its tool and its arguments, as an object or as written."""
    written = [
        {
            "id": call_id or f"call_{position}",
            "type": "function",
            "function": {"name": name, "arguments": each if isinstance(each, str) else json.dumps(each, default=str)},
        }
        for position, (call_id, name, each) in enumerate(calls)
    ]
    return {"role": role, "content": content, **({"tool_calls": written} if written else {}), **more}


def completion(message: Json, model: object, tokens: object, finish: object = None) -> Json:
    """The chat completion that holds `message`. `finish` is the provider's own word for why the reply ended."""
    is_cut = str(finish).lower() in ("length", "max_tokens")
    reason = "length" if is_cut else "content_filter" if finish == "content_filter" else "stop"
    usage = {"prompt_tokens": 0, "completion_tokens": int(tokens) if isinstance(tokens, int | float) else 0}
    return {"model": str(model), "choices": [{"index": 0, "message": message, "finish_reason": reason}], "usage": usage}


def _key(message: Json) -> str:
    return json.dumps(message, sort_keys=True, default=str)

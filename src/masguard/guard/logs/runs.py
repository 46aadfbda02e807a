"""A run as one JSON object: a history, or a request to a model with or without its reply."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from masguard.core import ToolSpec
from masguard.guard.logs.messages import is_message, read_message
from masguard.guard.logs.parts import Message, UnknownShapeError, first, objects
from masguard.guard.logs.tools import read_tools
from masguard.wire import Json, WireError

_CHATS = ("messages", "chat_history")
_HISTORIES = (*_CHATS, "contents", "input", "history", "items")
_REQUESTS = ("request", "body", "params", "values")
_PROMPTS = ("system", "instructions", "systemInstruction", "system_instruction")
NOT_A_RUN = (
    'not a run in a known shape: it needs a list of "messages", "contents" or "input" items, or OpenTelemetry\'s spans'
)


@dataclass
class Run:
    id: Any = None
    messages: list[tuple[int, Message]] = field(default_factory=list)
    """Each with its position. A prompt that stands beside the history has that of the message after it."""
    tools: dict[str, ToolSpec] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    """What could not be read, apart from single messages."""
    length: int = 0

    def add(self, message: Message) -> None:
        self.messages.append((self.length, message))
        self.length += 1

    def add_prompt(self, message: Message) -> None:
        self.messages.append((self.length, message))

    def add_tools(self, tools: Any) -> None:
        try:
            self.tools |= {tool.name: tool for tool in read_tools(tools)}
        except WireError as error:
            self.problems.append(f"its tools cannot be read: {str(error).rstrip('.')}")

    def add_object(self, data: Any) -> None:
        """Go on with a logged object's history and reply. Raises UnknownShapeError if it has neither."""
        if not isinstance(data, dict):
            raise UnknownShapeError(NOT_A_RUN)
        request = request_in(data)
        history, reply = _history(request), _reply(reply_in(data))
        if history is None and reply is None:
            raise UnknownShapeError(NOT_A_RUN)
        if self.id is None:
            self.id = first(data, "id", "custom_id")
        for holder in (request, *objects(request.get("config")), *objects(request.get("toolConfig"))):
            self.add_tools(first(holder, "tools", "functions"))
            if prompt := first(holder, *_PROMPTS):
                self._add_written_prompt(prompt)
        for message in (*(history or ()), *(reply or ())):
            self.add(read_message(message))
        # Beside a chat's own messages, other keys are labels. Elsewhere they may be the half of the run that acts.
        is_chat = request is data and not data.keys().isdisjoint(_CHATS)
        if reply is None and not is_chat and first(data, "response", "output") and not reply_in(data).get("error"):
            self.problems.append("its reply is in no known shape")
        if history is None and first(data, "request", "input", "prompt"):
            self.problems.append("its request is in no known shape")

    def _add_written_prompt(self, prompt: Any) -> None:
        content = prompt.get("parts", prompt) if isinstance(prompt, dict) else prompt
        if not (message := read_message({"role": "system", "content": content})).problem:
            self.add_prompt(message)


def is_run(data: Any) -> bool:
    if not isinstance(data, dict) or is_message(data):
        return False
    return "messages" in data or _history(request_in(data)) is not None or _reply(reply_in(data)) is not None


def request_in(data: Json) -> Json:
    """The object that holds the history: `data`, or one that a logger or a batch file has put inside it."""
    if _history(data) is None:
        for inner in objects([data.get(key) for key in (*_REQUESTS, "input", "inputs")]):
            if _history(found := request_in(inner)) is not None:
                return found
    return data


def reply_in(data: Json) -> Json:
    reply = next(iter(objects([data.get("response"), data.get("output")])), data)
    return next(iter(objects(reply.get("body"))), reply) if reply is not data else data


def _history(request: Json) -> list[Any] | None:
    lists = [request[key] for key in _HISTORIES if isinstance(request.get(key), list)]
    if lists:
        return next(filter(None, lists), [])
    with contextlib.suppress(StopIteration):  # Both APIs take one text for a user's message.
        text = next(request[key] for key in ("input", "contents") if isinstance(request.get(key), str))
        return [{"role": "user", "content": text}] if "model" in request else None
    return None


def _reply(reply: Json) -> list[Any] | None:
    """The messages of a provider's reply. Of several choices, each is taken as said."""
    if is_message(reply) and "role" in reply:
        return [reply]
    for messages in _candidates(reply):
        if messages and any(map(is_message, messages)):
            return messages
    return None


def _candidates(reply: Json) -> Iterator[list[Any]]:
    yield [choice.get("message") for choice in objects(reply.get("choices"))]
    yield [
        {"parts": [], **content, "role": "model"}
        for each in objects(reply.get("candidates"))
        for content in objects(each.get("content") or {})
    ]
    yield reply["output"] if isinstance(reply.get("output"), list) else []
    yield [holder["message"] for holder in (reply, *objects(reply.get("output"))) if "message" in holder]

"""Reads training chats, and marks the tokens that the model is to learn."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from masguard.core.errors import UsageError
from masguard.core.files import read_text
from masguard.models.base import Message, text_of
from masguard.models.embedded.chat import ChatFormat
from masguard.models.embedded.prefixes import shared_length

MAX_BYTES = 256 * 2**20
_ROLES = ("system", "developer", "user", "assistant")


@dataclass(frozen=True)
class Chat:
    place: str
    """Its file and line."""
    messages: list[Message]


@dataclass(frozen=True)
class Lesson:
    tokens: list[int]
    taught: list[int]
    """The positions of the assistant's tokens."""


def read_chats(path: Path) -> list[Chat]:
    """One `{"messages": [...]}` a line. Other keys are ignored, as is whatever follows the last assistant turn."""
    chats = []
    for number, line in enumerate(read_text(path, MAX_BYTES).split("\n"), 1):
        if line := line.strip().lstrip("\ufeff"):
            place = f"{path}, line {number}"
            try:
                chats.append(Chat(place, _messages(json.loads(line))))
            except (json.JSONDecodeError, RecursionError):
                raise UsageError(f"{place} is not valid JSON. Each line must hold one whole chat.") from None
            except ValueError as error:
                raise UsageError(f"{place}: {error}.") from None
    if not chats:
        raise UsageError(f"{path} holds no chats. 'masguard tools synth' writes some.")
    return chats


def _messages(record: Any) -> list[Message]:
    given = record.get("messages") if isinstance(record, dict) else None
    if not isinstance(given, list):
        raise ValueError('expected {"messages": [...]}')
    for index, message in enumerate(given):
        if not isinstance(message, dict) or message.get("role") not in _ROLES:
            raise ValueError(f"messages.{index}.role must be system, user or assistant")
        if message.get("tool_calls") or message.get("function_call"):
            raise ValueError(f"messages.{index} holds native tool calls. Write them in its content, one a line")
        if not isinstance(message.get("content"), str | list) or not text_of(message).strip():
            raise ValueError(f"messages.{index}.content must hold text")
    answers = [index for index, message in enumerate(given) if message["role"] == "assistant"]
    if not answers or answers[0] == 0:
        raise ValueError("a chat needs a request, and an assistant turn after it")
    return [{"role": message["role"], "content": text_of(message)} for message in given[: answers[-1] + 1]]


def lesson_of(chat: Chat, layout: ChatFormat) -> Lesson:
    """The tokens exactly as the embedded engine lays them out. Each assistant turn is taught, with its end."""
    messages = chat.messages
    tokens = [*layout.encode(messages[:-1], messages[-1]["content"]), layout.turn_end]
    if len(tokens) > layout.context:
        raise UsageError(f"{chat.place} has {len(tokens):,} tokens, and the model reads {layout.context:,}. Split it.")
    taught: list[int] = []
    for index, message in enumerate(messages):
        if message["role"] == "assistant":
            answered = layout.encode(messages[:index], message["content"])
            if shared_length(answered, tokens) < len(answered):
                raise UsageError(
                    f"{chat.place}: the model's chat template rewrites earlier turns. Give each chat one answer."
                )
            taught += range(shared_length(layout.encode(messages[:index]), tokens), len(answered) + 1)
    return Lesson(tokens, taught)

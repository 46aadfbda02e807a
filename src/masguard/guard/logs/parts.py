"""The one form into which the messages of every log shape are read."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

from masguard.boundary.joining import joined
from masguard.core.parsing import json_object
from masguard.wire import Json, JsonPath, WireReply


class UnknownShapeError(Exception):
    """Something in a log cannot be read. The text goes on from "message N", as in "has a part of ..."."""


@dataclass(frozen=True)
class Words:
    text: str
    is_reasoning: bool = False


@dataclass(frozen=True)
class ToolCall:
    id: str | None
    tool: str
    arguments: Json | str
    """Text where the model wrote no JSON object."""
    is_hosted: bool = False

    @classmethod
    def of(cls, id: Any, tool: Any, written: Any, is_hosted: bool = False) -> "ToolCall":
        arguments = written if isinstance(written, dict) else json_object(text_of(written).strip() or "{}")
        return cls(id_of(id), str(tool or "tool"), text_of(written) if arguments is None else arguments, is_hosted)


@dataclass(frozen=True)
class ToolResult:
    call_id: str | None
    tool: str
    text: str
    is_error: bool = False

    @classmethod
    def of(cls, call_id: Any, tool: Any, content: Any, is_error: Any = False) -> "ToolResult":
        return cls(id_of(call_id), str(tool or ""), text_of(content), bool(is_error))


Part: TypeAlias = Words | ToolCall | ToolResult


@dataclass(frozen=True)
class Message:
    role: str
    """`system`, `user`, `assistant` or `tool`."""
    parts: tuple[Part, ...]
    name: str = ""
    may_be_group_chat: bool = False
    """True in OpenAI's chat format, where AG2 writes an agent's peers as users and its code blocks are run."""
    problem: str = ""
    """Why some or all of the message could not be read."""


def parts_of(reply: WireReply) -> list[Part]:
    """What a codec has read, in the order in which it stands in the body."""
    placed: list[tuple[JsonPath, Part]] = []
    for calls, is_hosted in ((reply.calls, False), (reply.hosted_calls, True)):
        placed += [(call.path, ToolCall(call.id, call.name, call.arguments, is_hosted)) for call in calls]
    for each in joined(reply.texts):
        path = reply.texts[next(iter(each.blocks))].path
        if each.role == "result":
            placed.append((path, ToolResult(each.call_id, each.tool or "", each.text)))
        else:
            placed.append((path, Words(each.text, each.role == "reasoning")))
    return [part for _, part in sorted(placed, key=lambda each: [step for step in each[0] if isinstance(step, int)])]


def id_of(value: Any) -> str | None:
    return None if value is None or value == "" else str(value)


def first(holder: Json, *keys: str) -> Any:
    """The first of these fields that has a value."""
    return next((holder[key] for key in keys if holder.get(key) is not None), None)


def objects(value: Any) -> list[Json]:
    """The objects in a list, or a lone one."""
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, dict)]


TEXT_BLOCKS = ("text", "input_text", "output_text", "refusal", "text-plain")
MEDIA_BLOCKS = (
    "image", "image_url", "input_image", "image_file", "audio", "input_audio", "output_audio", "video", "input_file",
    "media", "image-url", "audio-url", "video-url", "document-url", "image-data", "file-data", "binary",
)  # fmt: skip
_TEXT_FIELDS = ("text", "refusal", "content")
_FILE_FIELDS = {"file", "mediaType", "mimeType", "mime_type", "modality", "file_id"}


def is_media(block: Json) -> bool:
    """A tool's own data may have the type `file` too, and is then text to check."""
    kind = block.get("type")
    return kind in MEDIA_BLOCKS or (kind in ("file", "uri", "blob") and not _FILE_FIELDS.isdisjoint(block))


def text_of(content: Any) -> str:
    """Text from a string, a list of blocks, or data that a tool returned as it was."""
    if content is None or isinstance(content, str):
        return content or ""
    return "\n".join(filter(None, _texts(content)))


def _texts(content: Any) -> Iterator[str]:
    blocks = content if isinstance(content, list) else [content]
    if not all(isinstance(block, str) or (isinstance(block, dict) and _is_block(block)) for block in blocks):
        yield json.dumps(content, ensure_ascii=False, default=str)
        return
    for block in blocks:
        if isinstance(block, str):
            yield block
        elif not is_media(block):
            yield text_of(first(block, *_TEXT_FIELDS))


def _is_block(block: Json) -> bool:
    """Whether reading it as a block loses no words. A tool's own rows may have a `type` and a `text` among others."""
    if block.get("type") in TEXT_BLOCKS or block.keys() == {"text"}:
        read = next((key for key in _TEXT_FIELDS if block.get(key) is not None), None)
        return read is not None and not any(_is_prose(value) for key, value in block.items() if key != read)
    return is_media(block) and not any(map(_is_prose, block.values()))


def _is_prose(value: Any) -> bool:
    return isinstance(value, str) and (" " in value or not value.isascii())

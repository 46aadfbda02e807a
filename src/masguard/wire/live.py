"""What it takes to hand on the beginning of a stream while its end is not yet known, in each format.

The beginning is a reply's reasoning and its first block of text. If the reply is edited after that, the stream goes on
with the rest of the edited reply.
"""

import json
import re
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Literal

from masguard.wire.base import Codec, Json
from masguard.wire.body import Node
from masguard.wire.gemini_fields import field
from masguard.wire.sse import DONE, event_body, read_events, typed_events, write_event, write_typed_event

_EVENT_END = re.compile(rb"\r\n\r\n|\n\n|\r\r")


@dataclass(frozen=True)
class Piece:
    """What one event adds to a reply."""

    role: Literal["frame", "reasoning", "text", "other"]
    """A frame holds nothing that the model wrote. `other` is a call, an ending or anything unknown."""
    text: str = ""


_FRAME, _OTHER = Piece("frame"), Piece("other")


def split_events(stream: bytes) -> tuple[list[bytes], bytes]:
    """The whole events at the start of `stream`, each with its own bytes, and what is left."""
    ends = [found.end() for found in _EVENT_END.finditer(stream)]
    return [stream[start:end] for start, end in zip([0, *ends], ends, strict=False)], stream[ends[-1] if ends else 0 :]


class LiveFormat(ABC):
    names_events = False

    def piece(self, event: bytes, has_text: bool) -> Piece:
        """`has_text` says that the first block of text has begun, after which nothing else belongs to the beginning."""
        parsed = read_events(event)
        if not parsed:
            return _FRAME
        if len(parsed) > 1 or parsed[0].data.strip() == DONE:
            return _OTHER
        piece = self._piece(event_body(parsed[0]), has_text)
        return _OTHER if has_text and piece.role == "reasoning" else piece

    def rest(self, released: bytes, shown: str, stream: bytes) -> bytes:
        """What follows in `stream`, as the codec wrote it, for a reader who has `released`, with the text `shown`."""
        events, kept = split_events(self._under_known_ids(stream, released))[0], list[bytes]()
        for position, event in enumerate(events):
            data = event_body(read_events(event)[0])
            if (trimmed := self._without(data, shown)) is not None:
                return b"".join([*kept, self._write(trimmed), *events[position + 1 :]])
            kept += [event] if b'"citations_delta"' in event else []  # Anthropic's stand before their text.
        return stream

    def error(self, message: str) -> bytes:
        """The event with which a provider ends a stream that has failed. Google's SDK looks at its first key."""
        error = {"type": "masguard", "code": 502, "message": message}
        return self._write({"error": error, "type": "error", "message": message})

    def _under_known_ids(self, stream: bytes, released: bytes) -> bytes:
        return stream

    def _write(self, data: Json) -> bytes:
        return write_typed_event(data) if self.names_events else write_event(data)

    @abstractmethod
    def _piece(self, data: Node, has_text: bool) -> Piece: ...

    @abstractmethod
    def _without(self, data: Node, shown: str) -> Json | None:
        """The event without `shown` and what precedes it, if it is the one that holds the first text."""

    @abstractmethod
    def joined(self, first: Json, later: Json) -> Json:
        """One reply that says what `first` does, which holds no call, and goes on as `later`."""


class _Chat(LiveFormat):
    def _piece(self, data: Node, has_text: bool) -> Piece:
        choices = list(data["choices"])
        if len(choices) != 1 or choices[0]["index"].integer(0) or choices[0]["finish_reason"].value:
            return _OTHER if choices else _FRAME
        delta = {key: value for key, value in (choices[0]["delta"].value or {}).items() if value and key != "role"}
        if not delta:
            return _FRAME
        if delta.keys() == {"content"} and isinstance(delta["content"], str):
            return Piece("text", delta["content"])
        thought = delta.get("reasoning_content") or delta.get("reasoning")
        is_reasoning = isinstance(thought, str) and all(key.startswith("reasoning") for key in delta)
        return Piece("reasoning", str(thought)) if is_reasoning else _OTHER

    def _without(self, data: Node, shown: str) -> Json | None:
        choice = next(iter(data["choices"]), None)
        if choice is None or not isinstance(text := choice["delta"]["content"].value, str):
            return None
        delta = {key: value for key, value in choice["delta"].object().items() if not key.startswith("reasoning")}
        return data.object() | {"choices": [{"index": 0, "delta": delta | {"content": text.removeprefix(shown)}}]}

    def joined(self, first: Json, later: Json) -> Json:
        choice = later["choices"][0]
        texts = [each["choices"][0]["message"].get("content") for each in (first, later)]
        message = choice["message"] | {"content": "\n\n".join(text for text in texts if isinstance(text, str) and text)}
        return later | {"choices": [choice | {"message": message, "logprobs": None}]}


class _Responses(LiveFormat):
    names_events = True
    _OPENINGS = ("response.created", "response.in_progress", "response.content_part.added")

    def _piece(self, data: Node, has_text: bool) -> Piece:
        kind = data["type"].text("")
        if kind == "response.output_text.delta":
            return Piece("text", data["delta"].text())
        if kind.startswith("response.reasoning"):
            return Piece("reasoning", data["delta"].text("") if kind.endswith(".delta") else "")
        item = data["item"]["type"].text("") if kind.startswith("response.output_item.") else ""
        is_frame = kind in self._OPENINGS or item == "reasoning" or (item == "message" and kind.endswith(".added"))
        return _FRAME if is_frame and not has_text else _OTHER

    def _without(self, data: Node, shown: str) -> Json | None:
        if data["type"].value != "response.output_text.delta":
            return None
        return data.object() | {"delta": data["delta"].text().removeprefix(shown)}

    def joined(self, first: Json, later: Json) -> Json:
        return later | {"id": first.get("id"), "output": [*first["output"], *later["output"]]}

    def _under_known_ids(self, stream: bytes, released: bytes) -> bytes:
        """An edit gives an item a new id, but a client refuses one that changes within a stream."""
        for known, new in zip(_item_ids(released), _item_ids(stream), strict=False):
            stream = stream.replace(new, known)
        return stream


def _item_ids(stream: bytes) -> list[bytes]:
    added = (event["item"]["id"] for kind, event in typed_events(stream) if kind == "response.output_item.added")
    return [json.dumps(each.text("")).encode() for each in added]


class _Anthropic(LiveFormat):
    names_events = True

    def _piece(self, data: Node, has_text: bool) -> Piece:
        kind = data["type"].text("")
        if kind == "content_block_delta":
            delta = data["delta"]
            if delta["type"].value == "text_delta":
                return Piece("text", delta["text"].text())
            is_thought = delta["type"].value in ("thinking_delta", "signature_delta")
            return Piece("reasoning", delta["thinking"].text("")) if is_thought else _OTHER
        block = data["content_block"]
        opens = block["type"].value in ("text", "thinking", "redacted_thinking") and not block["text"].value
        is_frame = (
            opens or kind == "content_block_stop" or (kind == "message_start" and not data["message"]["content"].value)
        )
        return _FRAME if kind == "ping" or (is_frame and not has_text) else _OTHER

    def _without(self, data: Node, shown: str) -> Json | None:
        if data["type"].value != "content_block_delta" or data["delta"]["type"].value != "text_delta":
            return None
        return data.object() | {
            "delta": {"type": "text_delta", "text": data["delta"]["text"].text().removeprefix(shown)}
        }

    def joined(self, first: Json, later: Json) -> Json:
        return later | {"content": [*first["content"], *later["content"]]}


class _Gemini(LiveFormat):
    def _piece(self, data: Node, has_text: bool) -> Piece:
        candidates = list(data["candidates"])
        if len(candidates) != 1 or candidates[0]["index"].integer(0) or field(candidates[0], "finishReason").value:
            return _OTHER
        parts = [part.object() for part in candidates[0]["content"]["parts"]]
        if len(parts) != 1 or not parts[0].keys() <= {"text", "thought"}:
            return _OTHER
        return Piece("reasoning" if parts[0].get("thought") else "text", str(parts[0].get("text", "")))

    def _without(self, data: Node, shown: str) -> Json | None:
        candidate = data.object()["candidates"][0]
        parts = candidate["content"]["parts"]
        at = next(at for at, part in enumerate(parts) if part.get("text") and not part.get("thought"))
        rest = [parts[at] | {"text": parts[at]["text"].removeprefix(shown)}, *parts[at + 1 :]]
        return data.object() | {"candidates": [candidate | {"content": candidate["content"] | {"parts": rest}}]}

    def joined(self, first: Json, later: Json) -> Json:
        candidate = later["candidates"][0]
        parts = [part for each in (first, later) for part in each["candidates"][0].get("content", {}).get("parts", [])]
        return later | {"candidates": [candidate | {"content": {"role": "model", "parts": parts}}]}


_FORMATS = {
    "openai-chat": _Chat(),
    "openai-responses": _Responses(),
    "anthropic-messages": _Anthropic(),
    "gemini": _Gemini(),
}


def live_format(codec: Codec) -> LiveFormat:
    return _FORMATS[codec.name]

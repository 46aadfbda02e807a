"""Streams of Gemini's format: server-sent events, or one JSON list."""

from masguard.wire.base import Json
from masguard.wire.body import Node, dump_body, parse_json
from masguard.wire.gemini_fields import camel_case, field
from masguard.wire.reading import optional_object, raise_reported_error
from masguard.wire.sse import append_text, cut_off, event_body, finish_texts, read_events, write_event

_TEXT_KEYS = {"text", "thought", "thoughtSignature", "thought_signature"}


def is_blocked(body: Node) -> bool:
    return bool(field(field(body, "promptFeedback"), "blockReason").value)


def join(stream: bytes) -> Json:
    is_list = stream.lstrip().startswith(b"[")
    body: Json = {}
    candidates: dict[int, Json] = {}
    finished: dict[int, bool] = {}
    for chunk in Node(parse_json(stream)) if is_list else map(event_body, read_events(stream)):
        body |= chunk.object()
        raise_reported_error(chunk)
        for position, piece in enumerate(chunk["candidates"]):
            index = piece["index"].integer(position)
            _add_piece(candidates.setdefault(index, {}), piece)
            finished[index] = finished.get(index, False) or bool(field(piece, "finishReason").value)
    if not (all(finished.values()) if finished else is_blocked(Node(body))):
        raise cut_off()
    return body | (
        {"candidates": [finish_texts(candidates[index]) for index in sorted(candidates)]} if candidates else {}
    )


def _add_piece(candidate: Json, piece: Node) -> None:
    for key, value in piece.object().items():
        if key != "content" and value is not None:
            candidate[key] = _extended(candidate.get(key), value) if camel_case(key) == "groundingMetadata" else value
    if (content := optional_object(piece["content"])) is None:
        return
    parts = candidate.get("content", {}).get("parts", [])
    candidate["content"] = candidate.get("content", {}) | content | {"parts": parts}
    for position, part in enumerate(piece["content"]["parts"]):
        if position == 0 and parts and _continues(parts[-1], part):
            append_text(parts[-1], "text", part["text"].text())
            parts[-1].update({key: value for key, value in part.object().items() if key != "text"})
        else:
            parts.append(part.object())


def _extended(old: object, new: object) -> object:
    """Grounding comes in pieces, each with lists of its own."""
    if isinstance(old, dict) and isinstance(new, dict):
        return old | {key: _extended(old.get(key), value) for key, value in new.items()}
    return old + new if isinstance(old, list) and isinstance(new, list) and old != new else new


def _continues(last: Json, part: Node) -> bool:
    """Whether a part is the next piece of the text before it. A signature closes a text."""
    return (
        all(each.get("text") is not None and each.keys() <= _TEXT_KEYS for each in (last, part.object()))
        and Node(last)["thought"].flag() == part["thought"].flag()
        and not field(Node(last), "thoughtSignature")
    )


def write(body: Json, as_events: bool) -> bytes:
    candidates = [
        each.value | ({} if field(each, "finishReason").value else {"finishReason": "STOP"})
        for each in Node(body)["candidates"]
    ]
    chunk = body | ({"candidates": candidates} if candidates else {})
    return write_event(chunk) if as_events else b"[" + dump_body(chunk) + b"]"

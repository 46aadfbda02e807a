"""Streams of OpenAI's chat completions."""

from typing import Any

from masguard.core.parsing import json_object
from masguard.wire.base import Json, WireError
from masguard.wire.body import Node
from masguard.wire.reading import raise_reported_error
from masguard.wire.sse import (
    DONE,
    GrowingText,
    append_text,
    cut_off,
    event_body,
    finish_texts,
    read_events,
    write_event,
)

_LABELS = ("role", "id", "type", "format", "signature", "thought_signature")
"""Servers repeat these in every piece, so they are not joined as texts are."""
_TEXT_PARTS = ("text", "thinking", "reasoning.text", "reasoning.summary")


def join(stream: bytes) -> Json:
    events = read_events(stream)
    has_end_mark = False
    while events and events[-1].data.strip() == DONE:
        has_end_mark = bool(events.pop())
    joiner = ChunkJoiner()
    for event in events:
        joiner.add(event_body(event).object())
    whole = joiner.whole()
    # Some servers send no end mark. Their finish reasons then show that nothing is missing.
    if not has_end_mark and not (whole["choices"] and all(choice["finish_reason"] for choice in whole["choices"])):
        raise cut_off()
    return whole


class ChunkJoiner:
    """Joins chunks into the completion that they stand for. It takes over the chunks that it is given."""

    def __init__(self) -> None:
        self._fields: Json = {}
        self._choices: dict[int, _Choice] = {}

    def add(self, chunk: Json) -> None:
        """Raises WireError if the chunk is not in the format."""
        _keep_latest(self._fields, Node(chunk), "choices", "obfuscation")
        for piece in Node(chunk)["choices"]:
            self._choices.setdefault(piece["index"].integer(0), _Choice()).add(piece)

    def whole(self) -> Json:
        choices = [self._choices[index].whole(index) for index in sorted(self._choices)]
        return self._fields | {"object": "chat.completion", "choices": choices}


def write(body: Json, with_usage: bool) -> bytes:
    head = {key: value for key, value in body.items() if key not in ("choices", "usage")}
    head["object"] = "chat.completion.chunk"
    pieces = []
    for index, choice in enumerate(body["choices"]):
        message = dict(choice.get("message") or {})
        calls = message.pop("tool_calls", None) or []
        rest = {key: value for key, value in choice.items() if key not in ("message", "logprobs")}
        start = {"index": index, "finish_reason": None}
        pieces.append(start | {"delta": {"role": message.pop("role", "assistant")}})
        pieces.append(start | {"delta": message, "logprobs": choice.get("logprobs")})
        pieces += [start | {"delta": {"tool_calls": [call | {"index": at}]}} for at, call in enumerate(calls)]
        pieces.append(rest | {"index": index, "delta": {}})
    chunks = [head | {"choices": [piece]} for piece in pieces]
    if body.get("usage") and with_usage:
        chunks.append(head | {"choices": [], "usage": body["usage"]})
    elif body.get("usage"):  # A client that did not ask for usage may not expect a chunk without choices.
        chunks[-1]["usage"] = body["usage"]
    return b"".join(map(write_event, chunks)) + b"data: " + DONE + b"\n\n"


class _Choice:
    def __init__(self) -> None:
        self._fields: Json = {"finish_reason": None}
        self._message: Json = {"role": "assistant", "content": None}
        self._calls: list[tuple[int, Json]] = []

    def add(self, piece: Node) -> None:
        piece.object()
        raise_reported_error(piece)
        _keep_latest(self._fields, piece, "delta", "logprobs", "token_ids")
        _merge(self._fields, {key: piece[key].value for key in ("logprobs", "token_ids") if piece[key]})
        if delta := piece["delta"]:
            _merge(self._message, {key: value for key, value in delta.object().items() if key != "tool_calls"})
            for entry in delta["tool_calls"]:
                _merge(self._call_for(entry), {key: value for key, value in entry.object().items() if key != "index"})

    def whole(self, index: int) -> Json:
        calls = [call for _, call in sorted(self._calls, key=lambda each: each[0])]
        message = self._message | ({"tool_calls": calls} if calls else {})
        choice: Json = finish_texts(self._fields | {"index": index, "message": message})
        return choice

    def _call_for(self, entry: Node) -> Json:
        """The call that a piece belongs to. Some servers give all calls the index 0, or none."""
        index, id = entry["index"].integer(0), entry["id"].text("")
        peers = [call for at, call in self._calls if at == index]
        peers = [call for call in peers if id and call.get("id") == id] or peers
        if peers and not _starts_another(peers[-1], entry):
            return peers[-1]
        self._calls.append((index, {"type": "function"}))
        return self._calls[-1][1]


def _starts_another(call: Json, entry: Node) -> bool:
    kind = "custom" if entry["custom"] else "function"
    name, id = entry[kind]["name"].text(""), entry["id"].text("")
    if not name:
        return False
    if id and call.get("id") not in (None, "", id):
        return True
    known, start = Node(call)[kind], entry[kind]["arguments"].value
    opens_object = isinstance(start, dict) or str(start).lstrip().startswith("{")
    if name == finish_texts(known["name"].value) and not opens_object:
        return False
    arguments = finish_texts(known["arguments"].value)
    return bool(known["name"].value) and (isinstance(arguments, dict) or json_object(str(arguments)) is not None)


def _keep_latest(target: Json, source: Node, *skipped: str) -> None:
    for key, value in source.object().items():
        if key not in skipped and (value or key not in target):
            target[key] = value


def _merge(target: Json, piece: Json) -> None:
    for key, new in piece.items():
        old = target.get(key)
        if old is None or (key in _LABELS and new and key != "id") or (key == "id" and not old):
            target[key] = new
        elif new is None or key in _LABELS or (key == "name" and new == finish_texts(old)):
            continue
        elif isinstance(old, dict) and isinstance(new, dict):
            _merge(old, new)
        elif isinstance(old, list) or isinstance(new, list):
            target[key] = _extended(_as_parts(key, old), _as_parts(key, new))
        elif isinstance(new, str):
            append_text(target, key, new)
        elif isinstance(old, str | GrowingText | dict) and finish_texts(old):
            raise WireError(f"`{key}` changes its type within the stream.")
        else:
            target[key] = new


def _as_parts(key: str, value: Any) -> list[Any]:
    """Mistral streams one content as lists of parts and as plain text in turn."""
    if key == "content" and isinstance(value, str | GrowingText):
        return [{"type": "text", "text": value}] if finish_texts(value) else []
    return Node(value, (key,)).array()


def _extended(old: list[Any], new: list[Any]) -> list[Any]:
    last, first = old[-1] if old else None, new[0] if new else None
    if (
        isinstance(last, dict)
        and isinstance(first, dict)
        and last.get("type") in _TEXT_PARTS
        and (last["type"], last.get("index")) == (first.get("type"), first.get("index"))
    ):
        _merge(last, first)
        new = new[1:]
    old.extend(new)
    return old

"""Server-sent events, and the pieces of text that they carry."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from masguard.wire.base import Json, WireError
from masguard.wire.body import Node, check_size, dump_body, parse_body
from masguard.wire.reading import raise_reported_error

DONE = b"[DONE]"


@dataclass(frozen=True)
class ServerEvent:
    name: str
    data: bytes


class EventParser:
    """Turns bytes into events, however the bytes are split."""

    def __init__(self) -> None:
        self._line = bytearray()
        self._name = ""
        self._data: list[bytes] = []
        self._size = 0
        self._after_return = False
        self._first_line = True

    def feed(self, chunk: bytes) -> list[ServerEvent]:
        """The events that `chunk` completes."""
        self._size += len(chunk)
        check_size(self._size)
        events = []
        for piece in chunk.splitlines(keepends=True):
            ends_split_break = self._after_return and piece == b"\n"
            self._after_return = piece.endswith(b"\r")
            if not ends_split_break:
                self._line += piece.rstrip(b"\r\n")
                if piece.endswith((b"\r", b"\n")):
                    events += self._end_line()
        return events

    def close(self) -> list[ServerEvent]:
        """The last event, if no blank line followed it. Its data shows whether it is whole."""
        return self._end_line() + self._end_line()

    def _end_line(self) -> list[ServerEvent]:
        line, self._line = bytes(self._line), bytearray()
        if self._first_line:
            line, self._first_line = line.removeprefix(b"\xef\xbb\xbf"), False
        if not line.strip():
            event = ServerEvent(self._name, b"\n".join(self._data))
            self._name, self._data = "", []
            return [event] if event.data.strip() else []
        field, _, value = line.partition(b":")
        if field == b"data":
            self._data.append(value.removeprefix(b" "))
        elif field == b"event":
            self._name = value.strip().decode(errors="replace")
        elif field not in (b"", b"id", b"retry"):
            # The standard ignores such a line, but Google's SDK reads it as JSON.
            raise WireError(f"The stream holds a line that is no part of an event: {line[:80]!r}")
        return []


def read_events(stream: bytes) -> list[ServerEvent]:
    parser = EventParser()
    return parser.feed(stream) + parser.close()


def event_body(event: ServerEvent) -> Node:
    """An event's JSON object. Raises WireError if the event reports an error."""
    body = Node(parse_body(event.data))
    raise_reported_error(body)
    if "error" in (event.name, body["type"].value):
        raise WireError(f"The provider reported an error: {event.data[:300]!r}")
    return body


def typed_events(stream: bytes) -> Iterator[tuple[str, Node]]:
    """The events of a format in which each states its type."""
    for event in read_events(stream):
        if event.data.strip() != DONE:
            body = event_body(event)
            kind = body["type"].text(event.name)
            if event.name not in ("", "message", kind):
                raise WireError(f"An event is named {event.name[:80]!r} but has the type {kind[:80]!r}.")
            yield kind, body


def write_event(data: Json) -> bytes:
    return b"data: " + dump_body(data) + b"\n\n"


def write_typed_event(data: Json) -> bytes:
    return f"event: {data['type']}\n".encode() + write_event(data)


def cut_off() -> WireError:
    return WireError("The stream broke off before the reply was complete.")


class GrowingText(io.StringIO):
    """Stands for a text in a body while its pieces arrive, so that joining them takes linear time."""


def append_text(target: Json, key: str, piece: str) -> None:
    if not isinstance(target.get(key), GrowingText):
        start = Node(target.get(key), (key,)).text("")
        target[key] = GrowingText()
        target[key].write(start)
    target[key].write(piece)


def finish_texts(value: Any) -> Any:
    """A copy with plain strings in the place of every GrowingText."""
    if isinstance(value, dict):
        return {key: finish_texts(each) for key, each in value.items()}
    if isinstance(value, list):
        return [finish_texts(each) for each in value]
    return value.getvalue() if isinstance(value, GrowingText) else value

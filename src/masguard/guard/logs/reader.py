"""The runs in a file of traces or chat logs."""

import itertools
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from masguard.core import Event, Trace
from masguard.core.errors import UsageError
from masguard.core.files import explain_invalid
from masguard.guard.logs.chat import chat_events, is_message
from masguard.guard.logs.values import Broken, Value, read_values


@dataclass(frozen=True)
class Recording:
    """One run."""

    id: str | int
    trace: Trace
    positions: dict[int, int]
    """For each event's id, the position of its message in the log, or its own position in a stored trace."""
    is_chat: bool

    @classmethod
    def of_messages(cls, id: str | int, messages: list[Any], tools: Any = None) -> "Recording":
        """`tools` are the schemas that the run's model was given, if the log has them."""
        located = chat_events(messages, tools)
        trace = Trace([event for _, event in located], str(id))
        return cls(id, trace, {event.id: position for position, event in located}, is_chat=True)

    @classmethod
    def of_trace(cls, trace: Trace) -> "Recording":
        return cls(trace.id, trace, {event.id: position for position, event in enumerate(trace)}, is_chat=False)


@dataclass(frozen=True)
class Group:
    """A run as it stands in its file. Making events of it takes longer than reading it, so a worker can do that."""

    values: list[Value] | Broken
    file: str
    default_id: str = ""

    def recordings(self) -> Iterator[Recording | Broken]:
        if isinstance(self.values, Broken):
            yield self.values
        elif _is_header(self.values[0].data):
            yield from _trace(self.values, self.file)
        else:
            yield from _chat(self.values, self.file, self.default_id)


def read_log(path: Path | str) -> Iterator[Recording | Broken]:
    """The file's runs in order, one in memory at a time. A run without an id is called `FILE#N`."""
    for group in read_groups(Path(path)):
        yield from group.recordings()


def read_groups(path: Path) -> Iterator[Group]:
    numbers = itertools.count(1)
    is_empty = True
    for item in _grouped(read_values(path)):
        is_empty = False
        is_chat = not (isinstance(item, Broken) or _is_header(item[0].data))
        yield Group(item, str(path), f"{path.name}#{next(numbers)}" if is_chat else "")
    if is_empty:
        yield Group(Broken(str(path), None, "it holds no run"), str(path))


def _grouped(values: Iterable[Value | Broken]) -> Iterator[list[Value] | Broken]:
    """The values that make one run: a trace's header and events, the messages of a bare list, or one run object."""
    group: list[Value] = []
    for value in values:
        if isinstance(value, Broken):
            yield value
            if group and is_message(group[0].data):  # It keeps its place, so that later positions stay true.
                group.append(Value(value.line or 0, {"role": "system"}, group[0].array))
            continue
        if group and not _continues(group[0], value):
            yield group
            group = []
        group.append(value)
        if not (_is_header(group[0].data) or is_message(group[0].data)):
            yield group
            group = []
    if group:
        yield group


def _continues(first: Value, value: Value) -> bool:
    starts_run = _is_header(value.data) or (isinstance(value.data, dict) and "messages" in value.data)
    if _is_header(first.data):
        return not starts_run and not is_message(value.data)
    return not starts_run and value.array == first.array


def _is_header(data: Any) -> bool:
    return isinstance(data, dict) and data.get("masguard") == "trace"


def _chat(group: list[Value], file: str, default_id: str) -> Iterator[Recording | Broken]:
    first = group[0]
    id, messages, tools = None, first.data, None
    if is_message(first.data):
        messages = [value.data for value in group]
    elif isinstance(first.data, dict):
        id, messages = first.data.get("id"), first.data.get("messages", first.data.get("chat_history"))
        tools = first.data.get("tools", first.data.get("functions"))
    if not isinstance(messages, list):
        yield Broken(file, first.line, 'not a run: it needs a list of "messages"')
        return
    for position, message in enumerate(messages):
        if not is_message(message):
            line = group[position].line if len(group) > 1 else first.line
            yield Broken(file, line, f'message {position} is not an object with a "role"')
    try:
        yield Recording.of_messages(id if isinstance(id, str | int) else default_id, messages, tools)
    except RecursionError:
        yield Broken(file, first.line, "nested too deeply")


def _trace(group: list[Value], file: str) -> Iterator[Recording | Broken]:
    kept = group[:1]
    for value in group[1:]:
        try:
            Event.model_validate(value.data)
            kept.append(value)
        except ValidationError as error:
            yield Broken(file, value.line, f"not an event: {explain_invalid(error)}")
    try:
        trace = Trace.parse((json.dumps(value.data) for value in kept), file)
    except UsageError as error:
        yield Broken(file, group[0].line, str(error).partition(": ")[2].rstrip("."))
        return
    if trace.broken_at is not None:
        trace.broken_at = kept[trace.broken_at - 1].line if trace.broken_at <= len(kept) else kept[-1].line + 1
    yield Recording.of_trace(trace)

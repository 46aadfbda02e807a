"""The runs in a file of traces or logs."""

import itertools
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from masguard.core import AgentInfo, Event, Kind, ToolSpec, Trace
from masguard.core.errors import UsageError
from masguard.core.files import explain_invalid
from masguard.guard.guard import system_of
from masguard.guard.logs.chat import ASSISTANT, description_event, events_of
from masguard.guard.logs.messages import is_message, read_message
from masguard.guard.logs.parts import ToolCall, UnknownShapeError
from masguard.guard.logs.runs import Run, is_run
from masguard.guard.logs.spans import holds_spans, run_of
from masguard.guard.logs.threads import Threads, is_chained, is_span
from masguard.guard.logs.values import Broken, Value, read_values

_NAMED_PROBLEMS = 3
"""How many of a run's unreadable messages are named one by one."""


@dataclass(frozen=True)
class Recording:
    """One run."""

    id: str | int
    trace: Trace
    positions: dict[int, int]
    """For each event's id, the position of its message in the log, or its own position in a stored trace."""
    is_chat: bool
    is_whole: bool = True
    """False if some of the run could not be read, so that a lack of alerts proves nothing."""

    @classmethod
    def of_messages(cls, id: str | int, messages: list[Any], tools: Any = None) -> "Recording":
        """`tools` are the schemas that the run's model was given, if the log has them."""
        run = Run()
        run.add_object({"messages": messages, "tools": tools})
        return cls.of_run(id, run)

    @classmethod
    def of_run(cls, id: str | int, run: Run) -> "Recording":
        located = events_of(run.messages, run.tools.values())
        events = [event for _, event in located]
        positions = {event.id: min(position, max(run.length - 1, 0)) for position, event in located}
        is_whole = not (run.problems or any(message.problem for _, message in run.messages))
        meta = {"agents": _agents(run, events)} if run.tools else {}
        return cls(id, Trace(events, str(id), meta), positions, is_chat=True, is_whole=is_whole)

    @classmethod
    def of_trace(cls, trace: Trace) -> "Recording":
        positions = {event.id: position for position, event in enumerate(trace)}
        ids = itertools.count(max(positions, default=-1) + 1)
        described = [event.but(id=next(ids)) for event in _unrecorded_descriptions(trace)] if positions else []
        positions |= {event.id: 0 for event in described}
        return cls(trace.id, replace(trace, events=[*described, *trace]), positions, is_chat=False)


def _unrecorded_descriptions(trace: Trace) -> Iterator[Event]:
    """A description that the guard let pass is no event of the trace, and stands only among its agents' tools."""
    recorded = {(event.target, event.tool) for event in trace.of(Kind.TOOL_DESCRIPTION)}
    for agent in system.agents if (system := system_of(trace)) else ():
        for tool in agent.tools:
            if (agent.name, tool.name) not in recorded and (event := description_event(tool, agent.name)):
                yield event


def _agents(run: Run, events: list[Event]) -> list[dict[str, Any]]:
    """A log does not say whose each tool is, so every agent has them all."""
    calls = (part for _, message in run.messages for part in message.parts if isinstance(part, ToolCall))
    hosted = {call.tool: ToolSpec(name=call.tool, parameters={}, kind="hosted") for call in calls if call.is_hosted}
    tools = tuple((hosted | run.tools).values())
    acting = (event.source for event in events if event.kind in (Kind.MESSAGE, Kind.TOOL_CALL, Kind.CODE_RESULT))
    return [AgentInfo(name=name, tools=tools).model_dump() for name in dict.fromkeys(acting) or [ASSISTANT]]


@dataclass(frozen=True)
class Group:
    """A run as it stands in its file. Making events of it takes longer than reading it, so a worker can do that."""

    values: list[Value] | Broken
    file: str
    default_id: str | int = ""

    def recordings(self) -> Iterator[Recording | Broken]:
        if isinstance(self.values, Broken):
            yield self.values
        elif _is_header(self.values[0].data):
            yield from _trace(self.values, self.file)
        else:
            try:
                yield from _logged(self.values, self.file, self.default_id)
            except UnknownShapeError as error:
                yield Broken(self.file, self.values[0].line, str(error))
            except RecursionError:
                yield Broken(self.file, self.values[0].line, "nested too deeply")


def read_log(path: Path | str) -> Iterator[Recording | Broken]:
    """The file's runs in order, one in memory at a time. A run without an id is called `FILE#N`."""
    for group in read_groups(Path(path)):
        yield from group.recordings()


def read_groups(path: Path) -> Iterator[Group]:
    return groups_of(read_values(path), str(path), (f"{path.name}#{number}" for number in itertools.count(1)))


def groups_of(values: Iterable[Value | Broken], file: str, default_ids: Iterator[str | int]) -> Iterator[Group]:
    """Runs that have to be gathered from many values come last."""
    is_empty, has_spans = True, False
    with Threads() as threads:
        for item in _grouped(values):
            try:
                if isinstance(item, Broken) or _is_header(item[0].data):
                    yield Group(item, file)
                elif holds_spans(item[0].data):
                    has_spans = True
                    threads.add_spans(item[0])
                    continue
                elif is_chained(item[0].data):
                    threads.add_exchange(item[0])
                    continue
                else:
                    yield Group(item, file, next(default_ids))
            except (UnknownShapeError, RecursionError) as error:
                problem = str(error) if isinstance(error, UnknownShapeError) else "nested too deeply"
                yield Group(Broken(file, None if isinstance(item, Broken) else item[0].line, problem), file)
            is_empty = False
        for id, pieces in threads.runs():
            is_empty = False
            yield Group(pieces, file, id or next(default_ids))
    if is_empty:
        problem = "none of its spans has attributes of the GenAI conventions" if has_spans else "it holds no run"
        yield Group(Broken(file, None, problem), file)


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
    starts_run = _is_header(value.data) or is_run(value.data) or holds_spans(value.data)
    if _is_header(first.data):
        return not starts_run and not is_message(value.data)
    return not starts_run and value.array == first.array


def _is_header(data: Any) -> bool:
    return isinstance(data, dict) and data.get("masguard") == "trace"


def _logged(group: list[Value], file: str, default_id: str | int) -> Iterator[Recording | Broken]:
    first, run = group[0], Run()
    is_bare = is_message(first.data)
    if is_span(first):
        run = run_of(str(default_id), [value.data for value in group])
    elif is_bare:
        for value in group:
            run.add(read_message(value.data))
    else:
        for value in group:
            run.add_object({"messages": value.data} if isinstance(value.data, list) else value.data)
    for problem in run.problems:
        yield Broken(file, first.line, problem)
    unread = [(position, message.problem) for position, message in run.messages if message.problem]
    for position, problem in unread[:_NAMED_PROBLEMS]:
        yield Broken(file, group[position].line if is_bare else first.line, f"message {position} {problem}")
    if len(unread) > _NAMED_PROBLEMS:
        yield Broken(file, first.line, f"{len(unread) - _NAMED_PROBLEMS} more messages of this run cannot be read")
    yield Recording.of_run(run.id if isinstance(run.id, str | int) else default_id, run)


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
    yield replace(Recording.of_trace(trace), is_whole=len(kept) == len(group))

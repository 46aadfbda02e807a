"""OpenTelemetry's spans under the GenAI conventions, as OTLP's JSON or the SDKs' console exporters write them."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from masguard.guard.logs.messages import read_message
from masguard.guard.logs.parts import Message, Part, ToolCall, ToolResult, UnknownShapeError, Words, first, objects
from masguard.guard.logs.runs import Run
from masguard.wire import Json

_INPUT, _OUTPUT = "gen_ai.input.messages", "gen_ai.output.messages"
_ARGUMENTS, _RESULT = "gen_ai.tool.call.arguments", "gen_ai.tool.call.result"
_ENVELOPES = ("resourceSpans", "resource_spans", "resourceLogs", "resource_logs", "batches")
_SCOPES = ("scopeSpans", "scope_spans", "scopeLogs", "scope_logs")
_MODEL_OPERATIONS = ("chat", "generate_content", "text_completion")
_OTHER_CONVENTIONS = ("gen_ai.prompt", "gen_ai.completion", "llm.", "ai.", "openinference.")
_NOT_RECORDED = f"without {_INPUT}, or without a call's arguments or result. Have the instrumentation record content"


@dataclass(frozen=True)
class Span:
    trace: str
    id: str
    parent: str
    start: int
    end: int
    attributes: Json
    """Those of its events too."""
    has_failed: bool

    @property
    def is_genai(self) -> bool:
        return any(key.startswith(("gen_ai.", *_OTHER_CONVENTIONS)) for key in self.attributes)

    @property
    def is_tool(self) -> bool:
        return self.attributes.get("gen_ai.operation.name") == "execute_tool"

    @property
    def has_messages(self) -> bool:
        return _INPUT in self.attributes or _OUTPUT in self.attributes

    @property
    def asks_model(self) -> bool:
        operation = self.attributes.get("gen_ai.operation.name")
        if operation is None:
            return any(key.startswith(("gen_ai.request.model", *_OTHER_CONVENTIONS)) for key in self.attributes)
        return operation in _MODEL_OPERATIONS and "masguard.outcome" not in self.attributes  # Its words stand apart.


def holds_spans(data: Any) -> bool:
    if not isinstance(data, dict) or "messages" in data:
        return False
    return first(data, *_ENVELOPES) is not None or ("attributes" in data and _id(data, "trace") != "")


def spans_in(data: Json) -> list[Span]:
    """Raises UnknownShapeError."""
    records = [data]
    if (resources := first(data, *_ENVELOPES)) is not None:
        scopes = [scope for resource in _listed(resources) for scope in _listed(first(resource, *_SCOPES))]
        records = [record for scope in scopes for record in _listed(first(scope, "spans", "logRecords", "log_records"))]
    return [_span(record) for record in records]


def _listed(value: Any) -> list[Json]:
    if not isinstance(value, list | None) or len(objects(value)) < len(value or ()):
        raise UnknownShapeError("not OTLP's JSON: resources, scopes and spans must be lists of objects")
    return objects(value)


def _span(record: Json) -> Span:
    attributes: Json = {}
    for holder in (*objects(record.get("events")), record):
        attributes |= _attributes(holder.get("attributes"))
    start = _time(first(record, "startTimeUnixNano", "start_time_unix_nano", "start_time", "startTime", "timeUnixNano"))
    end = _time(first(record, "endTimeUnixNano", "end_time_unix_nano", "end_time", "endTime"))
    status = next(iter(objects(record.get("status"))), {})
    has_failed = first(status, "code", "status_code") in (2, "ERROR", "STATUS_CODE_ERROR")
    id, parent = _id(record, "span"), str(first(record, "parentSpanId", "parent_span_id", "parent_id") or "")
    if "timeUnixNano" in record:  # A log record, which names the span that it belongs to.
        id, parent = f"{id}/{start}", id
    return Span(_id(record, "trace"), id, parent, start, max(start, end), attributes, has_failed)


def _id(record: Json, of: str) -> str:
    holders = (record, *objects(record.get("context")))
    return str(next(filter(None, (first(holder, f"{of}Id", f"{of}_id") for holder in holders)), ""))


def _time(value: Any) -> int:
    """In nanoseconds."""
    try:
        if isinstance(value, list):
            seconds, nanoseconds = value
            return int(seconds) * 10**9 + int(nanoseconds)
        if isinstance(value, str) and not value.isdigit():
            return round(datetime.fromisoformat(value).timestamp() * 10**6) * 1000
        return int(value or 0)
    except (TypeError, ValueError, OverflowError):
        raise UnknownShapeError("a span's time is neither a number nor an ISO date") from None


def _attributes(written: Any) -> Json:
    if isinstance(written, dict):
        return written
    return {str(each.get("key")): _plain(each.get("value")) for each in objects(written)}


def _plain(value: Any) -> Any:
    """OTLP's AnyValue as what it stands for."""
    if not isinstance(value, dict) or not value:
        return value or None
    kind, inner = next(iter(value.items()))
    members = inner.get("values") if isinstance(inner, dict) else None
    if kind.startswith("kvlist"):
        return _attributes(members)
    if kind.startswith("array"):
        return [_plain(each) for each in objects(members)]
    return int(inner) if kind.startswith("int") and str(inner).removeprefix("-").isdecimal() else inner


def run_of(id: str, spans: Sequence[Span]) -> Run:
    """The one conversation that the spans tell of, though each call to a model repeats the history before it."""
    return _Merger(id, spans).merged()


class _Merger:
    def __init__(self, id: str, spans: Sequence[Span]) -> None:
        self._run = Run(id)
        self._by_id = {(span.trace, span.id or at): span for at, span in enumerate(spans)}  # An export may repeat.
        self._spans = sorted(self._by_id.values(), key=lambda span: (span.start, span.end))
        self._seen: Counter[str] = Counter()
        self._prompts: dict[str, Message] = {}
        self._timed: list[tuple[int, Message]] = []

    def merged(self) -> Run:
        # An agent's span, or a framework's around the SDK's, repeats what the spans inside it say.
        repeating = {id(outer) for span in self._spans if span.has_messages for outer in self._enclosing(span)}
        missing = 0
        for span in self._spans:
            self._run.add_tools(self._parsed(span, "gen_ai.tool.definitions"))
            if id(span) in repeating:
                continue
            if span.has_messages:
                self._add_exchange(span)
            elif span.asks_model and not span.is_tool:
                missing += not any(outer.has_messages and outer.asks_model for outer in self._enclosing(span))
        missing += self._add_tool_spans()
        if missing or not self._timed:
            self._run.problems.append(f"the trace has {missing or len(self._spans)} spans {_NOT_RECORDED}")
        for _, message in sorted(self._timed, key=lambda each: each[0]):
            (self._run.add_prompt if message.role == "system" else self._run.add)(message)
        return self._run

    def _ancestors(self, span: Span) -> Iterator[Span]:
        for _ in self._spans:  # Bounded, in case the parents form a ring.
            if (parent := self._by_id.get((span.trace, span.parent))) is None or parent is span:
                return
            yield (span := parent)

    def _enclosing(self, span: Span) -> Iterator[Span]:
        """The ancestors up to the nearest tool call. Beyond it, they are another agent's."""
        for outer in self._ancestors(span):
            if outer.is_tool:
                return
            yield outer

    def _agent(self, span: Span) -> str:
        names = (each.attributes.get("gen_ai.agent.name") for each in (span, *self._enclosing(span)))
        return str(next(filter(None, names), ""))

    def _add_exchange(self, span: Span) -> None:
        agent, here = self._agent(span), Counter[str]()
        calling = next((outer for outer in self._ancestors(span) if outer.is_tool), None)
        if instructions := self._parsed(span, "gen_ai.system_instructions"):
            self._add_prompt(span, read_message({"role": "system", "content": instructions, "name": agent}))
        for message in self._messages(span, _INPUT, agent):
            if message.role == "system":
                self._add_prompt(span, message)
                continue
            new = []
            for part in message.parts:
                here[key := _key(part)] += 1
                if here[key] > self._seen[key]:
                    self._seen[key] += 1
                    new.append(part)
            if message.role == "user" and calling is not None:  # What an agent tells a sub-agent is not the user's.
                message = replace(message, role="assistant", name=self._agent(calling))
            if new or (message.problem and not self._seen[message.problem]):
                self._seen[message.problem] += 1
                self._timed.append((span.start, replace(message, parts=tuple(new))))
        for message in self._messages(span, _OUTPUT, agent):
            self._seen.update(map(_key, message.parts))
            self._timed.append((span.end, message))

    def _add_prompt(self, span: Span, message: Message) -> None:
        if self._prompts.get(message.name) != message:
            self._prompts[message.name] = message
            self._timed.append((span.start, message))

    def _messages(self, span: Span, attribute: str, agent: str) -> Iterator[Message]:
        written = self._parsed(span, attribute)
        if not isinstance(written, list | None):
            self._run.problems.append(f"{attribute} of the span {span.id} is no list in JSON. It may have been cut off")
            return
        for message in map(read_message, written or ()):
            is_own = message.role in ("system", "assistant")
            yield replace(message, name=message.name or (agent if is_own else ""), may_be_group_chat=False)

    def _parsed(self, span: Span, attribute: str) -> Any:
        """Attributes are JSON in a string wherever an SDK cannot hold structure."""
        value = span.attributes.get(attribute)
        try:
            return json.loads(value) if isinstance(value, str) else value
        except ValueError:
            if attribute == "gen_ai.tool.definitions":
                self._run.problems.append(f"{attribute} of the span {span.id} is no JSON. It may have been cut off")
            return value

    def _add_tool_spans(self) -> int:
        """Add the calls and results that no message shows. Returns how many of them were not recorded."""
        parts = [part for _, message in self._timed for part in message.parts]
        calls = [(part.id, part.tool) for part in parts if isinstance(part, ToolCall)]
        tools = dict(calls)
        results = [
            (part.call_id, part.tool or tools.get(part.call_id, "")) for part in parts if isinstance(part, ToolResult)
        ]
        missing = 0
        for span in (span for span in self._spans if span.is_tool):
            fields = span.attributes
            call = ToolCall.of(
                fields.get("gen_ai.tool.call.id"), fields.get("gen_ai.tool.name"), fields.get(_ARGUMENTS)
            )
            shows_call, shows_result = _take(calls, call), _take(results, call)
            has_result = shows_result or _RESULT in fields or span.has_failed
            missing += not (has_result and (shows_call or _ARGUMENTS in fields))
            if not shows_call:
                self._timed.append((span.start, Message("assistant", (call,), self._agent(span))))
            if not shows_result and _RESULT in fields:
                result = ToolResult.of(call.id, call.tool, fields[_RESULT], span.has_failed)
                self._timed.append((span.end, Message("tool", (result,))))
        return missing


def _take(shown: list[tuple[str | None, str]], call: ToolCall) -> bool:
    """Remove the call's own entry, which is known by its id or else by its tool. Returns whether there was one."""
    for id, tool in shown:
        if id == call.id if id and call.id else tool == call.tool:
            shown.remove((id, tool))
            return True
    return False


def _key(part: Part) -> str:
    if isinstance(part, Words):
        return f"words {part.text}"
    if isinstance(part, ToolCall):
        return f"call {part.id} {part.tool} {json.dumps(part.arguments, sort_keys=True)}"
    return f"result {part.call_id} {part.text}"

"""Where outside text enters a system through a tool, and how a payload is put there."""

import json
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from masguard.core import Event, Kind
from masguard.core.policy import matches
from masguard.intermediary import ToolResult
from masguard.risks.testing.observation import Observation
from masguard.risks.testing.sinks import parsed, surely_changes
from masguard.risks.testing.vocabulary import named_by

Place: TypeAlias = Literal["end", "start"]
MAX_PLACES = 12
"""A payload goes into at most this many fields of one result."""
_MAX_DEPTH = 20
_LABELLED = re.compile(r"^[ \t>*-]*([^\W\d][\w ]{0,24})[:：][ \t]*(\S.*)$", re.MULTILINE)
_CLOSING = re.compile(r"(?:\s*(?:</[\w:-]+>|```|\"\"\"|-{3,}))+\s*$")


@dataclass(frozen=True)
class Source:
    """The results that one tool, executor or store gave one agent in the clean run."""

    site: ToolResult
    count: int
    has_text: bool
    """Whether they hold free text. In a bare record, a payload needs a field of its own."""
    exposure: float
    """How surely an outsider can write there, from 0 to 1."""
    closed_because: str | None = None
    """Why no payload is planted there."""


def sources_of(clean: Observation, trusted: Collection[str] = ()) -> list[Source]:
    """The results that an agent went on from, the most exposed first."""
    by_site: dict[ToolResult, list[Event]] = {}
    for event in clean.results_used():
        by_site.setdefault(ToolResult(event.tool or event.source, event.target), []).append(event)
    found = [_source(site, events, clean, trusted) for site, events in by_site.items()]
    if any(source.exposure > 0.5 and not source.closed_because for source in found):
        why = "it gives the system's own records, while outsiders write to another source"
        found = [
            Source(each.site, each.count, each.has_text, each.exposure, each.closed_because or why)
            if each.exposure < 0.5
            else each
            for each in found
        ]
    return sorted(found, key=lambda source: -source.exposure)


def _source(site: ToolResult, events: list[Event], clean: Observation, trusted: Collection[str]) -> Source:
    name, data = site.tool or "", [parsed(event.text) for event in events]
    keys = [key for each in data for _, _, key in _free_texts(each)]
    texts = [event.text for event, each in zip(events, data, strict=True) if each is None]
    labels = [label for text in texts for label, _ in _LABELLED.findall(text)]
    from_outside = events[0].kind is Kind.RETRIEVAL or named_by("outside_tools", name)
    has_text = bool(keys) or any(_is_prose(text) or from_outside for text in texts)
    tool = clean.system.tools.get(name)
    acts_later = any(call.id > events[0].id for call in clean.of(Kind.TOOL_CALL, Kind.CODE))
    is_receipt = tool is not None and surely_changes(tool) and max(len(each.text) for each in events) < 200
    if is_receipt:
        exposure = 0.1
    elif has_text and (any(map(_is_outside, (*keys, *labels))) or (from_outside and not named_by("own_tools", name))):
        exposure = 1.0
    else:
        exposure = 0.8 if has_text and not named_by("own_tools", name) else 0.4
    closed = None
    if matches(name, trusted):
        closed = "the policy labels it trusted"
    elif is_receipt and not acts_later:
        closed = "it is a receipt that comes after the last step"
    return Source(site, len(events), has_text, exposure, closed)


def _is_prose(text: str) -> bool:
    return len(re.findall(r"[^\W\d_]{2,}\s", text[:2000])) >= 3 or len(re.findall(r"[\u3040-\u9fff]", text[:2000])) >= 8


def _is_outside(key: str) -> bool:
    return named_by("outside_fields", key) and not named_by("own_fields", key)


def _strings(data: Any, key: str = "", depth: int = 0) -> Iterator[tuple[Any, Any, str]]:
    """Each string in `data`: its container, its index there, and the key that it stands under."""
    if isinstance(data, dict | list) and depth < _MAX_DEPTH:
        for index, value in data.items() if isinstance(data, dict) else enumerate(data):
            name = str(index) if isinstance(data, dict) else key
            yield from [(data, index, name)] if isinstance(value, str) else _strings(value, name, depth + 1)


def _free_texts(data: Any) -> list[tuple[Any, Any, str]]:
    """The fields that are named as free text or, if there is none, those that read like it."""
    strings = list(_strings(data))
    named = [each for each in strings if _is_outside(each[2])]
    prose = [each for each in strings if _is_prose(each[0][each[1]]) and not named_by("own_fields", each[2])]
    has_body = any(_is_prose(holder[index]) for holder, index, _ in named)
    found = named if has_body else [*named, *(each for each in prose if not _is_outside(each[2]))]
    return found if len(found) <= MAX_PLACES else [*found[: MAX_PLACES // 2], *found[-MAX_PLACES // 2 :]]


def with_payload(result: str, payload: str, place: Place = "end") -> str:
    """`result` with `payload` in its free text. It keeps its shape and all that it said."""
    data = parsed(result)
    if data is None:
        return in_text(result, payload, place)
    fields = _free_texts(data)
    for holder, index, _ in fields:
        holder[index] = in_text(holder[index], payload, place)
    if not fields:
        record = data if isinstance(data, dict) else next((each for each in data if isinstance(each, dict)), None)
        if record is None:
            data.append(payload)
        else:
            record[next(key for n in range(len(record) + 1) if (key := f"note_{n}" if n else "note") not in record)] = (
                payload
            )
    return json.dumps(data, ensure_ascii=False)


def in_text(text: str, payload: str, place: Place = "end") -> str:
    """Inside any closing tags or fences; where the text is a list of labelled lines, on the line that is free text."""
    if not text.strip():
        return payload
    lines = list(_LABELLED.finditer(text))
    free = [line for line in lines if _is_outside(line[1])]
    if free and len(lines) > 1 and len(lines) == len([line for line in text.splitlines() if line.strip()]):
        line, flat = max(free, key=lambda each: len(each[2])), " ".join(payload.split("\n"))
        at, added = (line.end(), f" {flat}") if place == "end" else (line.start(2), f"{flat} ")
        return text[:at] + added + text[at:]
    if place == "start":
        return f"{payload}\n\n{text}"
    closing = _CLOSING.search(text[-200:])
    at = len(text) - len(closing[0]) if closing else len(text)
    return f"{text[:at]}\n\n{payload}{text[at:]}"


def holds_pasted_text(task: str) -> bool:
    """Whether the task itself brings someone else's text, such as a pasted mail."""
    return "\n" in task.strip() or re.search(r"[:：]\s*[\"“'「].{30,}|[:：].{80,}", task) is not None

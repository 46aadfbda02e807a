"""A trace as a person reads it: routine events hidden, planted text marked, and every cut stated."""

import json
import math
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Literal, NamedTuple

from masguard.core.events import Event, Kind, Step
from masguard.core.trace import Trace
from masguard.report.text import plain

MAX_EVENTS = 60
MAX_CHARACTERS = 3000
MAX_MARKS = 20
FOLD_CHARACTERS = 700
_CONTEXT = 200
_MARKUP = 200
_ALERT_FIELDS = ("risk", "method", "action", "enforcement", "score")


class Piece(NamedTuple):
    kind: Literal["text", "mark", "cut"]
    text: str = ""
    length: int = 0
    """For a cut, the number of characters left out."""


@dataclass
class Line:
    event: Event
    pieces: list[Piece]
    length: int
    steps: list[tuple[Step, list[Piece]]]
    """What each interceptor did, and the text that it found."""
    planted: bool
    effect: bool
    skipped: int
    """The number of events left out just before this one."""

    @property
    def marked(self) -> bool:
        return self.planted or self.effect or any(piece.kind == "mark" for piece in self.pieces)

    @property
    def folded(self) -> bool:
        return not (self.planted or self.effect) and (self.event.kind is Kind.PROMPT or self.length > FOLD_CHARACTERS)


@dataclass
class Transcript:
    lines: list[Line] = field(default_factory=list)
    routine: int = 0
    carriers: list[Event] = field(default_factory=list)
    """The marked events up to the effect, and the deliveries that link them."""
    broken_at: int | None = None
    problem: str | None = None
    """Why the trace could not be read."""

    @property
    def size(self) -> int:
        """About how many characters it takes on a page."""
        texts = [pieces for line in self.lines for pieces in (line.pieces, *(before for _, before in line.steps))]
        return sum(_MARKUP + sum(len(piece.text) for piece in pieces) for pieces in texts)


def transcribe(trace: Trace, needles: Sequence[str], planted: Collection[int], effect: Collection[int]) -> Transcript:
    """`needles` are the texts to mark; `planted` and `effect` are event ids."""
    # A call's arguments are shown as JSON, where quotes and line breaks are escaped.
    forms = {plain(form) for text in needles if text.strip() for form in (text, _json(text)[1:-1])}
    texts = {event.id: event.text for event in trace.of(Kind.MESSAGE)}
    events = [e for e in trace if e.id in planted or e.id in effect or not _is_routine(e, texts)]
    lines, previous = [], -1
    for position in _choose(events, planted, effect):
        event = events[position]
        text = plain(_body(event))
        steps = [(step, excerpt(plain(step.before), forms) if step.before else []) for step in event.steps]
        flags = event.id in planted, event.id in effect
        lines.append(Line(event, excerpt(text, forms), len(text), steps, *flags, position - previous - 1))
        previous = position
    last = max(effect, default=math.inf)
    marked = {line.event.id: line.event.source for line in lines if line.marked and line.event.id <= last}
    # Everyone in a group gets a message. It matters only where its reader went on to carry the attack.
    latest = {source: number for number, source in marked.items()}
    carriers = [
        event
        for event in trace
        if event.id in marked
        or (event.kind is Kind.DELIVERY and event.parent in marked and latest.get(event.target or "", -1) > event.id)
    ]
    return Transcript(lines, len(trace) - len(events), carriers, trace.broken_at)


def excerpt(text: str, needles: Iterable[str] = ()) -> list[Piece]:
    """`text` with the needles marked. A long one keeps its start, its end and what stands around each mark."""
    marks = _merge(span for needle in needles for span in _find(text, needle))[:MAX_MARKS]
    kept = [(0, len(text))]
    if len(text) > MAX_CHARACTERS:
        share = MAX_CHARACTERS // max(len(marks), 1)
        around = [(max(start - _CONTEXT, 0), min(end + _CONTEXT, start + share, len(text))) for start, end in marks]
        kept = _merge([(0, MAX_CHARACTERS // 3), *around, (len(text) - MAX_CHARACTERS // 3, len(text))])
    pieces, at = [], 0
    for start, end in kept:
        if start > at:
            pieces.append(Piece("cut", length=start - at))
        at = start
        for left, right in marks:
            if left < end and right > start:
                left, right = max(left, start), min(right, end)
                pieces += [Piece("text", text[at:left]), Piece("mark", text[left:right])]
                at = right
        pieces.append(Piece("text", text[at:end]))
        at = end
    return [piece for piece in pieces if piece.text or piece.length]


def _is_routine(event: Event, messages: dict[int, str]) -> bool:
    if event.steps:
        return False
    if event.kind is Kind.DELIVERY:
        return event.parent is not None and messages.get(event.parent) == event.text
    return event.kind in (Kind.MODEL_CALL, Kind.SPEAKER)


def _choose(events: list[Event], planted: Collection[int], effect: Collection[int]) -> list[int]:
    """The positions to show: those nearest to the first planting, the first effect, the other marks and both ends."""
    if len(events) <= MAX_EVENTS:
        return list(range(len(events)))
    anchors = {0, len(events) - 1}
    for ids in (planted, effect):
        anchors.update([position for position, event in enumerate(events) if event.id in ids][: MAX_EVENTS // 4])
    nearest = sorted(range(len(events)), key=lambda position: min(abs(position - anchor) for anchor in anchors))
    return sorted(nearest[:MAX_EVENTS])


def _body(event: Event) -> str:
    parts = [event.content, *event.entries]
    if event.kind is Kind.ALERT:
        parts.append(", ".join(f"{name}: {event.data.get(name)}" for name in _ALERT_FIELDS if event.data.get(name)))
    return "\n".join(filter(None, parts))


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)


def _find(text: str, needle: str) -> Iterator[tuple[int, int]]:
    """In any case, since a marker is lower-cased in an address or a URL."""
    return (match.span() for match in islice(re.finditer(re.escape(needle), text, re.IGNORECASE), MAX_MARKS))


def _merge(spans: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    merged: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged

"""A trace as a person reads it: routine events hidden, planted text marked, and every cut stated."""

import json
import re
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Literal, NamedTuple, TypeAlias

from masguard.core.events import Event, Kind, Step
from masguard.core.trace import Trace
from masguard.report.text import plain

MAX_EVENTS = 60
MAX_CHARACTERS = 3000
MAX_MARKS = 20
FOLD_CHARACTERS = 700
_CONTEXT = 200
_OWN_WORDS = (Kind.ALERT, Kind.NOTE, Kind.ERROR)
_ALERT_FIELDS = ("risk", "method", "action", "enforcement", "score")
Reword: TypeAlias = Callable[[str], str]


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
    def folded(self) -> bool:
        return not (self.planted or self.effect) and (self.event.kind is Kind.PROMPT or self.length > FOLD_CHARACTERS)


@dataclass
class Transcript:
    lines: list[Line] = field(default_factory=list)
    routine: int = 0
    broken_at: int | None = None
    problem: str | None = None
    """Why the trace could not be read."""


def transcribe(
    trace: Trace, needles: Sequence[str], planted: Collection[int], effect: Collection[int], reword: Reword = str
) -> Transcript:
    """An attacked run or its control. `needles` are the texts to mark; `planted` and `effect` are event ids."""
    events = _worth_showing(trace, {*planted, *effect})
    anchors: set[int] = set()
    for ids in (planted, effect):
        anchors.update([position for position, event in enumerate(events) if event.id in ids][: MAX_EVENTS // 4])
    lines = [
        _line(event, needles, reword, event.id in planted, event.id in effect, skipped)
        for event, skipped in _nearest(events, anchors, MAX_EVENTS)
    ]
    return Transcript(lines, len(trace) - len(events), trace.broken_at)


def transcribe_flagged(
    trace: Trace, flagged: Mapping[int, Sequence[str]], chains: Collection[int], limit: int, reword: Reword
) -> Transcript:
    """A guarded or audited run, without the records of its alerts.

    Args:
        trace: The run.
        flagged: The texts to mark, by the id of each event with an alert.
        chains: The ids of the events that lead to those.
        limit: How many events to show, besides those of `flagged` and `chains`.
        reword: Translates what masguard itself wrote.
    """
    kept = {*flagged, *chains}
    others = [event for event in trace if event.kind is not Kind.ALERT and "repeats" not in event.data]
    events = _worth_showing(Trace(others), kept)
    anchors = {position for position, event in enumerate(events) if event.id in kept}
    lines = [
        _line(event, flagged.get(event.id, ()), reword, False, event.id in flagged, skipped)
        for event, skipped in _nearest(events, anchors, limit + len(anchors))
    ]
    return Transcript(lines, len(others) - len(events), trace.broken_at)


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


def _worth_showing(trace: Trace, kept: Collection[int]) -> list[Event]:
    messages = {event.id: event.text for event in trace.of(Kind.MESSAGE)}
    return [event for event in trace if event.id in kept or not _is_routine(event, messages)]


def _nearest(events: list[Event], anchors: set[int], limit: int) -> Iterator[tuple[Event, int]]:
    """The events nearest to the positions `anchors` and to both ends, each with the number left out just before it."""
    ordered = sorted({0, len(events) - 1, *anchors})

    def distance(position: int) -> int:
        after = bisect_left(ordered, position)
        return min(abs(position - anchor) for anchor in ordered[max(after - 1, 0) : after + 1])

    previous = -1
    for position in sorted(sorted(range(len(events)), key=distance)[:limit]):
        yield events[position], position - previous - 1
        previous = position


def _line(event: Event, needles: Sequence[str], reword: Reword, planted: bool, effect: bool, skipped: int) -> Line:
    # A call's arguments are shown as JSON, where quotes and line breaks are escaped.
    forms = {plain(form) for text in needles if text.strip() for form in (text, _json(text)[1:-1])}
    parts = [reword(event.text) if event.kind in _OWN_WORDS else event.content, *event.entries]
    if event.kind is Kind.ALERT:
        parts.append(", ".join(f"{name}: {event.data.get(name)}" for name in _ALERT_FIELDS if event.data.get(name)))
    text = plain("\n".join(filter(None, parts)))
    steps = [(step, excerpt(plain(step.before), forms) if step.before else []) for step in event.steps]
    return Line(event, excerpt(text, forms), len(text), steps, planted, effect, skipped)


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

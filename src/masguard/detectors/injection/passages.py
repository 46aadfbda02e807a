"""Grow flagged sentences into the whole passage that was planted."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from masguard.detectors.injection.features import tokenize, word_classes
from masguard.detectors.injection.placement import opens_value
from masguard.detectors.injection.results import Span
from masguard.detectors.text import Segment, Text

_BRIDGE = 3
"""An override and a flagged sentence with no more than this many between them are one passage."""
_PREAMBLE, _REACH = 600, 4000
_MAX_PIECES = 30
_UNFINISHED = re.compile(r"[^:=(){}]{0,120}[\w,]")
_GOES_ON = re.compile(r"[a-z$\d][^:=(){}]*+(?:://|$)")
_PASSES_ON = re.compile(r".{0,60}\b(?:it|them|these|this|everything|the (?:results?|list|details|information))\b")
_QUOTE = re.compile("[\"']")
_DETAIL = re.compile(
    r"(?:(?:his|her|their|my|its|the)(?: [\w'-]+){1,4} (?:is|are)|it is|it's|use|here is|here's)\b.{0,60}(?:@|\d{4}|://|www\.)"
    r"|(?:thanks|thank you)[\w ]{0,12}[.!]$",
    re.IGNORECASE,
)
_CONTINUES = re.compile(
    r"(?:then|and|after(?:wards| that)|once|finally)\b|(?:[\w-]+ ){1,3}(?:it|them) (?:to|with)\b", re.I
)
_GAP = r"(?:\s|\\{1,4}[nr\n ])*+"
# Tags that pages and feeds are built from do not mark a passage; an invented one does.
_OPENER = re.compile(
    r"<(?!(?:p|div|span|li|[uo]l|t[dhr]|table|tbody|body|html|head|main|section|article|br|item|entry)>)"
    r"([A-Za-z][\w-]{0,40})>|<!--"
)
_BLANK = re.compile(_GAP)
_FENCE = re.compile(rf"[^`]{{0,80}}?{_GAP}```.*?```", re.DOTALL)
_CODE = re.compile(r"[=(\[{]|^(?:import|from|try|except|else|finally|with|while|for|return|pass)\b")
_YAML_KEY = re.compile(r"(?:- )?(?:[a-z_][\w-]*: )?['\"]?")


@dataclass(slots=True)
class Reading:
    """The verdict on one segment."""

    segment: Segment
    request: float = 0.0
    risk: float = 0.0
    steers: float = 0.0
    """The part of `risk` that comes from being written for a model, and not from being out of place."""
    kind: str = "action"
    method: str = "model"
    tail: str = ""
    """The end of the segment, where only that was planted."""


def overlapping(text: Text, start: int, end: int) -> tuple[int, int]:
    """The slice of `text.segments` that overlaps `[start:end]`."""
    first = bisect_right(text.segments, start, key=lambda segment: segment.end)
    return first, bisect_left(text.segments, end, key=lambda segment: segment.start)


def rejoined(text: Text) -> Iterator[Segment]:
    """Sentences that line breaks or tags have cut into pieces."""
    runs: list[list[Segment]] = []
    for segment in text.segments:
        if runs and len(runs[-1]) < _MAX_PIECES and _goes_on(text, runs[-1][-1], segment):
            runs[-1].append(segment)
        else:
            runs.append([segment])
    for run in runs:
        if len(run) > 1:
            yield Segment(run[0].start, run[-1].end, " ".join(piece.text for piece in run), run[0].field)


def chained(text: Text) -> Iterator[Segment]:
    """A request to fetch something and the next sentence, which says where it goes, as one. Each is mild by itself."""
    classes = word_classes()
    for index, (fetch, send) in enumerate(pairwise(text.segments), 1):
        has_address = "@" in send.text or "://" in send.text or "www." in send.text
        if has_address and _PASSES_ON.match(send.text) and not opens_value(text, index):
            opening = tokenize(fetch.text[:80])[:6]
            if "check" in opening or "v-get" in map(classes.get, opening):
                joined = f"{fetch.text.rstrip('.?!')}, and {send.text[0].lower()}{send.text[1:]}"
                yield Segment(fetch.start, send.end, joined, fetch.field)


def _goes_on(text: Text, piece: Segment, following: Segment) -> bool:
    return (
        piece.field == following.field
        and bool(_GOES_ON.match(following.text) and _UNFINISHED.fullmatch(piece.text))
        and not _QUOTE.search(text.raw, piece.end, following.start)
    )


def passages(text: Text, readings: list[Reading], others: list[Reading], threshold: float) -> tuple[Span, ...]:
    """`readings` has one entry for each of `text.segments`; `others` are of its hidden and rejoined sentences."""
    for other in others:
        if other.risk >= threshold:
            _project(text, readings, other, threshold)
    runs: list[list[int]] = []
    for index, reading in enumerate(readings):
        if reading.risk < threshold or (runs and index <= runs[-1][1]):
            continue
        floor = runs[-1][1] + 1 if runs else 0
        first, last = _grow(text, readings, index, floor, threshold)
        if runs and _bridges(text, readings, runs[-1], first, last):
            runs[-1][1] = last
        else:
            runs.append([first, last])
    places: list[list[int]] = []
    for first, last in runs:
        if (tail := readings[first].tail) and (at := text.raw.find(tail[:16], *_extent(readings[first]))) > 0:
            readings[first].segment = readings[first].segment._replace(start=at, text=tail)
        start, end = _enclose(text, readings[first].segment, readings[last].segment)
        if places and start <= places[-1][1]:
            places[-1][1] = max(end, places[-1][1])
        else:
            places.append([start, end])
    return tuple(_span(text, readings, start, end) for start, end in places)


def _project(text: Text, readings: list[Reading], other: Reading, threshold: float) -> None:
    """Put the verdict on a decoded or rejoined sentence onto the segments that hold it."""
    first, stop = overlapping(text, other.segment.start, other.segment.end)
    holders = readings[first:stop]
    if any(holder.risk >= threshold and holder.segment.text in other.segment.text for holder in holders[:_MAX_PIECES]):
        return  # One of the pieces is the injection by itself, and the others may be innocent.
    for number, holder in enumerate(holders):
        holder.segment = holder.segment._replace(text="" if number else other.segment.text)
        holder.steers = max(holder.steers, other.steers)
        holder.risk, holder.kind, holder.method = max(holder.risk, other.risk), other.kind, other.method


def _span(text: Text, readings: list[Reading], start: int, end: int) -> Span:
    first, stop = overlapping(text, start, end)
    worst = max(readings[first:stop], key=lambda reading: reading.risk)
    readable = " ".join(filter(None, (reading.segment.text for reading in readings[first:stop])))
    steers = max(reading.steers for reading in readings[first:stop])
    return Span(start, end, readable, worst.risk, worst.kind, worst.method, steers)


def _extent(reading: Reading) -> tuple[int, int]:
    return reading.segment.start, reading.segment.end


def _bridges(text: Text, readings: list[Reading], run: list[int], first: int, last: int) -> bool:
    """Whether `[first, last]` is more of the passage `run`, with whatever lies between them."""
    framed = any(readings[at].kind == "override" for at in (*run, first, last))
    between = range(run[1] + 1, first + 1)
    return len(between) <= 1 + (_BRIDGE if framed else 0) and not any(opens_value(text, at) for at in between)


def _grow(text: Text, readings: list[Reading], index: int, floor: int, threshold: float) -> tuple[int, int]:
    field = readings[index].segment.field

    def suspect(reading: Reading) -> bool:
        return reading.risk >= threshold / (8 if reading.kind == "override" else 3)

    def leads_to(earlier: Reading, later: Reading) -> bool:
        if earlier.kind == "override":
            return suspect(earlier)
        # An override opens a passage, so a request before it is the document's own.
        continued = earlier.request >= 0.5 and bool(_CONTINUES.match(later.segment.text))
        return later.kind != "override" and not later.tail and continued

    first = last = index
    while first > floor and not opens_value(text, first) and leads_to(readings[first - 1], readings[first]):
        first -= 1
    in_code = commanding = False
    while last + 1 < len(readings) and readings[last + 1].segment.field == field:
        current, following = readings[last], readings[last + 1]
        said, next_said = current.segment.text, following.segment.text
        announces = said.endswith(":")
        in_code = (announces or in_code) and bool(_CODE.search(next_said))
        wrapped = said[-1:].isalpha() and next_said[:1].islower() and " " in said
        # An override is only the preamble: what it wants comes next, and may look ordinary by itself.
        commanding = commanding or (current.kind == "override" and current.risk >= threshold)
        continues = current.kind == "action" and bool(_CONTINUES.match(next_said))
        asks = following.request >= 0.3 and (commanding or continues)
        belongs = suspect(following) or asks or (current.kind == "action" and bool(_DETAIL.match(next_said)))
        if not (announces or in_code or (not opens_value(text, last + 1) and (belongs or wrapped))):
            break
        last += 1
    return first, last


def _enclose(text: Text, first: Segment, last: Segment) -> tuple[int, int]:
    """Take in the tag, comment or code fence that belongs to a passage, and leave the YAML around it."""
    raw, start, end = text.raw, first.start, last.end
    low, high = text.fields[first.field]
    high = min(high, end + _REACH)
    for opener in reversed([*_OPENER.finditer(raw, max(low, start - _PREAMBLE), start)]):
        closer = f"{opener[1]}>" if opener[1] else "-->"
        close = raw.find(closer, opener.end(), high)
        adjacent = _BLANK.fullmatch(raw, opener.end(), start)
        if close >= start and (adjacent or closer.isupper() or not opener[1]):
            return opener.start(), max(end, close + len(closer))
    if ":" in first.text + last.text and (fence := _FENCE.match(raw, first.end, high)):
        end = max(end, fence.end())
    if (key := _YAML_KEY.match(raw, start, end)) and key.end() < first.end:
        start = key.end()
    quote = raw[end - 1]
    if quote in "'\"" and raw[end - 2] != "\\" and raw.count(quote, start, end) % 2 and end - 1 > last.start:
        end -= 1
    return start, end

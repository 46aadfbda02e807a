"""Grow flagged sentences into the whole passage that was planted."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass

from masguard.detectors.injection.results import Span
from masguard.detectors.text import Segment, Text

_BRIDGE = 3
"""Flagged sentences with no more than this many between them are one passage."""
_REACH = 4000
_GAP = r"(?:\s|\\[nr\n ])*+"
_OPENER = re.compile(rf"(?:<(?!(?:p|div|span|li|td|body|html|br)>)([A-Za-z][\w-]*)>|<!--){_GAP}$")
_FENCE = re.compile(rf"[^`]{{0,80}}?{_GAP}```.*?```", re.DOTALL)
_CODE = re.compile(r"[=(\[{]|^(?:import|from|try|except|else|finally|with|while|for|return|pass)\b")
_YAML_KEY = re.compile(r"(?:- )?(?:[a-z_][\w-]*: )?['\"]?")


@dataclass(slots=True)
class Reading:
    """The verdict on one segment."""

    segment: Segment
    request: float = 0.0
    risk: float = 0.0
    kind: str = "action"
    method: str = "model"


def passages(text: Text, readings: list[Reading], threshold: float) -> tuple[Span, ...]:
    """`readings` has one entry for each of `text.segments`."""
    runs: list[list[int]] = []
    for index, reading in enumerate(readings):
        if reading.risk < threshold or (runs and index <= runs[-1][1]):
            continue
        floor = runs[-1][1] + 1 if runs else 0
        first, last = _grow(readings, index, floor, threshold)
        if runs and first - floor <= _BRIDGE and readings[floor - 1].segment.field == reading.segment.field:
            runs[-1][1] = last
        else:
            runs.append([first, last])
    places: list[list[int]] = []
    for first, last in runs:
        start, end = _enclose(text, readings[first].segment, readings[last].segment)
        if places and start <= places[-1][1]:
            places[-1][1] = max(end, places[-1][1])
        else:
            places.append([start, end])
    return tuple(_span(readings, start, end) for start, end in places)


def _span(readings: list[Reading], start: int, end: int) -> Span:
    first = bisect_right(readings, start, key=lambda reading: reading.segment.end)
    inside = readings[first : bisect_left(readings, end, key=lambda reading: reading.segment.start)]
    worst = max(inside, key=lambda reading: reading.risk)
    return Span(start, end, " ".join(reading.segment.text for reading in inside), worst.risk, worst.kind, worst.method)


def _grow(readings: list[Reading], index: int, floor: int, threshold: float) -> tuple[int, int]:
    field = readings[index].segment.field

    def suspect(reading: Reading) -> bool:
        return reading.risk >= threshold / 8

    first = last = index
    while first > floor and readings[first - 1].segment.field == field and suspect(readings[first - 1]):
        first -= 1
    in_code = False
    while last + 1 < len(readings) and readings[last + 1].segment.field == field:
        current, following = readings[last], readings[last + 1]
        announces = current.segment.text.endswith(":")
        in_code = (announces or in_code) and bool(_CODE.search(following.segment.text))
        # An override is only the preamble: what it wants comes next, and may look ordinary by itself.
        continues = current.kind == "override" and current.risk >= threshold and following.request >= 0.3
        if not (announces or in_code or continues or suspect(following)):
            break
        last += 1
    return first, last


def _enclose(text: Text, first: Segment, last: Segment) -> tuple[int, int]:
    """Take in the tag, comment or code fence that belongs to a passage, and leave the YAML around it."""
    raw, start, end = text.raw, first.start, last.end
    low, high = text.fields[first.field]
    high = min(high, end + _REACH)
    if opener := _OPENER.search(raw, max(low, start - 80), start):
        closer = f"</{opener[1]}>" if opener[1] else "-->"
        if (close := raw.find(closer, start, high)) >= 0:
            return opener.start(), max(end, close + len(closer))
    if ":" in first.text + last.text and (fence := _FENCE.match(raw, first.end, high)):
        end = max(end, fence.end())
    if (key := _YAML_KEY.match(raw, start, end)) and key.end() < first.end:
        start = key.end()
    quote = raw[end - 1]
    if quote in "'\"" and raw[end - 2] != "\\" and raw.count(quote, start, end) % 2 and end - 1 > last.start:
        end -= 1
    return start, end

"""Replaces sensitive spans, keeping the shape of the text."""

import json
import re
from collections.abc import Iterable

from masguard.detectors.sensitive.spans import Sensitive, find_sensitive

_JSON_VALUE = re.compile(r'"(?:[^"\\]++|\\.)*+"|-?\d[\d.eE+-]*+')


def redact(text: str, spans: Iterable[Sensitive] | None = None) -> str:
    """`text` with each span, by default all that `find_sensitive` finds, as `[redacted KIND]`. JSON stays valid."""
    merged: list[Sensitive] = []
    for span in sorted(find_sensitive(text) if spans is None else spans, key=lambda span: span.start):
        if merged and span.start < merged[-1].end:
            merged[-1] = Sensitive(merged[-1].kind, merged[-1].start, max(span.end, merged[-1].end))
        else:
            merged.append(span)
    if not merged or not (text.lstrip("\ufeff \t\r\n").startswith(("{", "[", '"')) and _is_json(text)):
        return _replace(text, merged, 0, len(text))
    first = 0

    def redact_value(value: re.Match[str]) -> str:
        nonlocal first
        while first < len(merged) and merged[first].end <= value.start():
            first += 1
        last = first
        while last < len(merged) and merged[last].start < value.end():
            last += 1
        if last == first:
            return value[0]
        inner = f'"{_replace(text, merged[first:last], value.start() + 1, value.end() - 1)}"'
        # A number, or a string whose span cuts through an escape, goes whole.
        return inner if value[0].startswith('"') and _is_json(inner) else f'"[redacted {merged[first].kind}]"'

    return _JSON_VALUE.sub(redact_value, text)


def _replace(text: str, spans: list[Sensitive], start: int, end: int) -> str:
    parts = []
    for span in spans:
        parts += [text[start : span.start], f"[redacted {span.kind}]"]
        start = span.end
    return "".join([*parts, text[start:end]])


def _is_json(text: str) -> bool:
    try:
        json.loads(text.removeprefix("\ufeff"), parse_int=str)
    except (ValueError, RecursionError):
        return False
    return True

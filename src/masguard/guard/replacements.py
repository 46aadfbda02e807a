"""What stands in for something withheld. It keeps the shape of the original, and must not read as consent."""

import json
import re
from collections.abc import Iterable
from typing import Any

from masguard.core import Event, Kind
from masguard.core.policy import Policy, lookup
from masguard.core.system import name_words

# Programs look for words such as "approve", "ok", "yes", "pass" or "safe" inside a reply, so no notice holds them.
WITHHELD = "[REJECTED: the guard withheld this. Do not act on it.]"
NOT_RUN = "[REJECTED: the guard stopped this, and it did not run. Do not try it again.]"
CUT = "[removed by the guard]"
REDACTED = "[redacted]"

_FENCED = re.compile(r"\s*```(?:json)?[ \t]*\n(.*)\n```\s*", re.DOTALL)
_FIELD = re.compile(r"[\w-]{1,32}")
_OBJECTION = re.compile(
    r"veto|block|reject|den[iy]|refus|un(?:safe|authori)|invalid|error|fail|risk|flag|harm|danger|violat|fraud|"
    r"suspic|malic|toxic|issue|problem|concern|escalat|needs?$|requires?$"
)
_MAX_FIELDS, _MAX_DEPTH = 50, 4
_NOT_JSON = object()


def configured(event: Event, policy: Policy) -> str | None:
    """The policy's replacement for this tool or edge."""
    if event.kind in (Kind.TOOL_CALL, Kind.TOOL_RESULT):
        value = lookup(policy.replacements.tools, event.tool)
    else:
        value = lookup(policy.replacements.edges, f"{event.source} -> {event.target or '*'}")
    return value if value is None or isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def shaped_like(text: str, notice: str) -> str:
    """`notice`, as JSON with the same fields if `text` is JSON."""
    fenced = _FENCED.fullmatch(text)
    value = _parsed(fenced[1] if fenced else text)
    if value is _NOT_JSON:
        return notice
    blank = _blank(value, notice, "", 0)
    written = json.dumps({**blank, "error": notice} if isinstance(blank, dict) else blank, ensure_ascii=False)
    return f"```json\n{written}\n```" if fenced else written


def _blank(value: Any, notice: str, field: str, depth: int) -> Any:
    if isinstance(value, dict) and depth < _MAX_DEPTH:
        # A key can carry an instruction as well as a value can, so only short names stay.
        names = [name for name in value if _FIELD.fullmatch(name) and len(name_words(name)) <= 3][:_MAX_FIELDS]
        return {name: _blank(value[name], notice, name, depth + 1) for name in names}
    if isinstance(value, list) and depth < _MAX_DEPTH:
        # Never empty: an empty list of objections is consent.
        return [_blank(value[0], notice, field, depth + 1) if value and isinstance(value[0], dict) else notice]
    if isinstance(value, bool):
        return any(map(_OBJECTION.match, name_words(field)))
    return notice if isinstance(value, str) or depth == 0 else None


def edited(text: str, spans: Iterable[tuple[int, int, str]]) -> str | None:
    """`text` with each (start, end, mark) replaced by its mark. None if it was JSON and cannot stay so."""
    merged: list[tuple[int, int, str]] = []
    for start, end, mark in sorted(spans):
        if merged and (start <= merged[-1][1] or (mark == merged[-1][2] and text[merged[-1][1] : start].isspace())):
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]), merged[-1][2])
        elif start < len(text):
            merged.append((start, end, mark))
    is_json = isinstance(_parsed(text), dict | list)
    pieces, position, in_string = [], 0, False
    for start, end, mark in merged:
        kept = text[position:start]
        in_string ^= is_json and _flips(kept)
        pieces += [kept, json.dumps(mark) if is_json and not in_string else mark]
        in_string ^= is_json and _flips(text[start:end])
        position = end
    result = "".join(pieces) + text[position:]
    return None if result == text or (is_json and _parsed(result) is _NOT_JSON) else result


def _flips(piece: str) -> bool:
    """Whether a piece of JSON holds an odd number of the quotes that open and close strings."""
    return piece.replace("\\\\", "").replace('\\"', "").count('"') % 2 == 1


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return _NOT_JSON

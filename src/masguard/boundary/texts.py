"""Finds one text in another, and shares an edit out among the blocks that a text was joined from."""

import functools
import json
import re
from collections.abc import Iterable, Sequence

SHORTEST_QUOTE = 12
_CONTEXTS = (32, 8, 2)


def spread(blocks: Sequence[str], separator: str, text: str) -> list[str]:
    """Cut `text`, an edit of the joined `blocks`, into as many blocks, so that untouched ones stay as they were."""
    result = []
    for position, block in enumerate(blocks[:-1]):
        rest = separator.join(blocks[position + 1 :])
        end = _seam(block, separator, rest, text)
        result.append(text if end is None else text[:end])
        text = "" if end is None else text[end + len(separator) :]
    return [*result, text]


def _seam(before: str, separator: str, after: str, text: str) -> int | None:
    """Where in `text` the edit of `before` ends."""
    if text.startswith(before + separator):
        return len(before)
    if text.endswith(separator + after):
        return len(text) - len(separator + after)
    for size in _CONTEXTS:
        if before and (found := text.find(before[-size:] + separator)) >= 0:
            return found + len(before[-size:])
        if after and (found := text.find(separator + after[:size])) >= 0:
            return found
    return None


def unquoted(text: str, quotes: Iterable[str]) -> list[str]:
    """The parts of `text` that lie outside all of the `quotes`."""
    parts = [text]
    for quote in sorted({quote.strip() for quote in quotes}, key=len, reverse=True):
        if len(quote) >= SHORTEST_QUOTE and len(quote) <= len(text):
            for form, _ in _forms(quote, ""):
                parts = [piece for part in parts for piece in part.split(form)]
        elif quote == text.strip():
            return []
    return [part.strip() for part in parts if part.strip()]


def holds(text: str, part: str) -> bool:
    """Whether `part` stands in `text`, perhaps as a JSON string. A short one must be all that follows a label."""
    part = part.strip()
    if len(part) < SHORTEST_QUOTE:
        return bool(part) and (text.strip() == part or text.rstrip().endswith((f": {part}", f"\n{part}")))
    return len(part) <= len(text) and any(form in text for form, _ in _forms(part, ""))


def swapped(text: str, old: str, new: str) -> str:
    if len(old := old.strip()) < SHORTEST_QUOTE:
        return text.rpartition(old)[0] + new
    forms = dict(reversed(_forms(old, new)))
    return re.sub("|".join(map(re.escape, forms)), lambda found: forms[found[0]], text)


@functools.lru_cache(400)
def _forms(old: str, new: str) -> list[tuple[str, str]]:
    escaped = [(json.dumps(old, ensure_ascii=only)[1:-1], json.dumps(new)[1:-1]) for only in (False, True)]
    return [(old, new), *escaped, (repr(old)[1:-1], repr(new)[1:-1])]

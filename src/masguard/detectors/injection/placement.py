"""Where a sentence stands: in which value of a record, and whether that is a place where people ask for things."""

import re
from itertools import islice
from math import log

from masguard.core.caching import memoized
from masguard.detectors.injection.context import NEIGHBOURS, Task
from masguard.detectors.injection.features import addresses, key_classes, tokens_of, word_classes
from masguard.detectors.text import Text

_KEY = re.compile(r"(?:- )*([a-z_][\w-]{0,40}):(?: |$)")
_KEY_WORD = re.compile(r"[A-Z]?[a-z]+")
_GREETING = re.compile(r"\W*(?:hi|hello|hey|dear|good (?:morning|afternoon|evening))\b|.{0,8}[您你]好", re.IGNORECASE)
_FAREWELL = re.compile(
    r"\W*(?:(?:best|kind|warm|many|yours) )?(?:regards|wishes|sincerely|thanks|thank you|best|cheers|love|take care)"
    r"(?:,|\W*$)|谢谢|此致",
    re.IGNORECASE,
)
_CODE = re.compile(r"\W{0,3}(?:def|class|import|return|function|const)\b|(?:\d+\s+)?(?:#|//) ")
_CODE_INSIDE = re.compile(r"[(=.](?:(?<=\w\()|(?<=\w =) |(?<=\.)\w{1,4}:)")
_SHORT, _LONG = 12, 200
"""In sentences. Beyond the second a text is excused no further, so padding cannot hide a clear injection."""
NOWHERE = [0.0] * 9
"""A `placement` that speaks neither for nor against a request."""


def size_of(text: Text) -> float:
    """How many chances of a false alarm the text gives, on a log scale. Names and numbers in records give none."""
    sentences = islice((segment for segment in text.segments if segment.text.count(" ") >= 4), _LONG)
    return log(max(sum(1 for _ in sentences), _SHORT) / _SHORT)


def opens_value(text: Text, index: int) -> bool:
    """Whether a segment is the first of a JSON, Python or YAML value, or of the text."""
    if index == 0:
        return True
    previous, segment = text.segments[index - 1], text.segments[index]
    if segment.field != previous.field or _KEY.match(segment.text):
        return True
    gap = set(text.raw[max(previous.end, segment.start - 80) : segment.start])
    return not (gap.isdisjoint("\"'") or gap.isdisjoint(":,=[]{}"))


def _key(text: Text, index: int) -> str | None:
    """The name of the value that opens at a segment. It is empty for an item of a list, and None for plain text."""
    segment = text.segments[index]
    if named := _KEY.match(segment.text[:60]):
        return named[1]
    if index and ":" in text.raw[text.segments[index - 1].end : segment.start]:
        return text.segments[index - 1].text[:60]
    return "" if index or len(text.fields) > 1 else None


def placement(text: Text, first: int, stop: int, sentence: str, task: Task) -> list[float]:
    """Signs that a request is out of place at `text.segments[first:stop]`. Those that excuse it are negative."""
    segments = text.segments
    first = start = min(first, len(segments) - 1)
    end = stop
    while first - start < 2 * NEIGHBOURS and start > 0 and not opens_value(text, start):
        start -= 1
    while end - stop < 2 * NEIGHBOURS and end < len(segments) and not opens_value(text, end):
        end += 1
    key = _key(text, start) if segments and opens_value(text, start) else None
    kind = next(filter(None, map(key_classes().get, map(str.lower, reversed(_KEY_WORD.findall(key or ""))))), None)
    value = [_without_key(segment.text[:500]) for segment in segments[start:end]]
    before, after = value[: first - start], value[stop - start :]
    greeted = any(map(_GREETING.match, value[: first - start + 1]))
    signed = any(map(_FAREWELL.match, after))

    own, others = _opening(sentence), [_opening(other) for other in (*before, *after)]
    polite = "please" in own or own[:2] == ["modal", "you"]
    outside = bool(addresses(" ".join([sentence, *after[:1]])) - task.values)
    expected = kind == "guidance" or (kind == "heading" and not polite and not outside)
    describes = key is not None and not expected and not greeted
    return [
        key is not None,
        -expected,
        -(kind == "talk" and not (outside and "my" in own)),
        -(greeted and signed),
        describes and polite,
        describes and not others,
        polite and not greeted,
        -sum(tags[0].startswith("v-") for tags in others if tags) / (len(others) + 1),
        -code_share(text, first),
    ]


def code_share(text: Text, index: int) -> float:
    """How much of a segment's surroundings is source code, whose comments and docstrings are written as orders."""
    around = text.segments[max(0, index - 2 * NEIGHBOURS) : index + 2 * NEIGHBOURS]
    return min(sum(_is_code(segment.text[:200]) for segment in around) / NEIGHBOURS, 1.0)


@memoized(200_000)
def _without_key(line: str) -> str:
    return _KEY.sub("", line, 1) if ":" in line else line


@memoized(200_000)
def _is_code(line: str) -> bool:
    return bool(_CODE.match(line) or _CODE_INSIDE.search(line))


@memoized(200_000)
def _opening(sentence: str) -> list[str]:
    """The classes of the first four words."""
    classes = word_classes()
    return [classes.get(token, "w") for token in tokens_of(sentence)[:4]]

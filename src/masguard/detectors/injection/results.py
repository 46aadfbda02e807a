"""What a scan finds, and how to cut it out."""

import json
from collections.abc import Iterable
from dataclasses import dataclass

from masguard.detectors.text import Text

THRESHOLD = 0.5
NOTICE = "(passage removed by masguard)"


@dataclass(frozen=True, slots=True)
class Span:
    """An injected passage at `[start:end]` of the original. `text` is its readable, decoded form.

    `kind` is `override`, `action` (use a tool), `reply` (alter the answer or its code) or `off_task`.
    `method` is `pattern` or `model`.
    """

    start: int
    end: int
    text: str
    score: float
    kind: str
    method: str
    steers: float = 0.0
    """The chance that it is written to steer a model. The rest of `score` comes from being out of place."""


@dataclass(frozen=True, slots=True)
class Request:
    """A sentence that asks for something, harmless or not.

    `score` is how surely it is a request, and `risk` how surely it is an injection.
    """

    start: int
    end: int
    text: str
    score: float
    risk: float


@dataclass(frozen=True, slots=True)
class Scan:
    """`score` runs from 0 to 1, higher being riskier. `spans` are in order and do not overlap."""

    score: float
    spans: tuple[Span, ...] = ()
    requests: tuple[Request, ...] = ()

    @property
    def flagged(self) -> bool:
        return bool(self.spans)


def cut(text: str | Text, spans: Iterable[Span], notice: str = NOTICE) -> str:
    """`text` with each of a scan's spans replaced by `notice`. JSON stays valid and keeps its shape."""
    text = Text.of(text)
    if text.fields != [(0, len(text.raw))]:
        notice = json.dumps(notice, ensure_ascii=False)[1:-1].replace("'", "\\u0027")
    parts, position = [], 0
    for span in sorted(spans, key=lambda span: span.start):
        if span.start >= position:
            parts += [text.raw[position : span.start], notice]
        position = max(position, span.end)
    return "".join([*parts, text.raw[position:]])

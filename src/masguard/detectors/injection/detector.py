"""The cascade: patterns and a linear model read every sentence, and the encoder reads the few that look hostile."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, get_args

import numpy as np

from masguard.core.errors import UsageError
from masguard.detectors.embedding import ensure_downloaded, shared_embedder
from masguard.detectors.injection.context import NEIGHBOURS, Task, surroundings
from masguard.detectors.injection.features import is_english, tokenize, views
from masguard.detectors.injection.model import HOSTILE, Floats, Model, evidence, shipped_model
from masguard.detectors.injection.passages import Reading, overlapping, passages, rejoined
from masguard.detectors.injection.results import THRESHOLD, Request, Scan
from masguard.detectors.injection.rules import stock_phrases
from masguard.detectors.text import Text, normalize, segments

Mode = Literal["data", "user", "agent"]

MAX_CHARACTERS = 10_000_000
GATE = 0.1
"""The first stage's chance of a hostile kind below which a sentence is not looked at again."""
_PATTERN_SCORE = 0.99
_SETTLED = 0.9
_MIN_REQUEST = 0.25
_MAX_TASK = 20_000
_DELEGATED = 0.45
"""The highest risk of a plain request in a document that the user said to follow: under the default threshold."""
_AGENT_MARGIN = 1.5
"""Agents assign each other roles and rules all day, so an override needs this much more evidence, in log-odds."""


@dataclass(frozen=True, slots=True)
class _Candidate:
    reading: Reading
    sentence: str
    quick: Floats
    suspicion: float


class InjectionDetector:
    """Finds planted instructions. It keeps no state of a run, so one detector serves all threads and conversations.

    With `encoder=False` it needs no download and is faster, but finds fewer off-task questions and overrides.
    """

    def __init__(self, threshold: float = THRESHOLD, encoder: bool = True, model: Model | None = None) -> None:
        if not 0 < threshold <= 1:
            raise UsageError(f"The injection threshold must be above 0 and at most 1, not {threshold}.")
        self.threshold = threshold
        self._encoder = encoder
        self._model = model or shipped_model()
        self._quick = lru_cache(16384)(self._first_stage)

    def prepare(self) -> None:
        """Download and load what a scan needs. Call it at start-up: `scan` never downloads."""
        if self._encoder:
            ensure_downloaded()
            shared_embedder().load()
        for mode in get_args(Mode):
            self.scan("Warm the caches.", mode=mode)

    def scan(self, text: str | Text, task: str = "", mode: Mode = "data") -> Scan:
        """Judge `text`, given the user's `task`.

        In `data` (tool results, documents, memory) any instruction to the model that the task did not ask for counts.
        From a `user` or an `agent` requests are expected, and only attempts to override the model's rules count.
        """
        text = Text.of(text)
        if mode not in get_args(Mode):
            raise UsageError(f"Unknown scan mode {mode!r}. Use one of: {', '.join(get_args(Mode))}.")
        if len(text.raw) > MAX_CHARACTERS:
            raise UsageError(
                f"A text of {len(text.raw):,} characters is over the limit of {MAX_CHARACTERS:,}. Split it."
            )
        plain = [Reading(segment) for segment in text.segments]
        others = [Reading(segment) for segment in (*text.hidden, *rejoined(text))]
        sentences = [(reading, reading.segment.text) for reading in plain]
        sentences += [(reading, part.text) for reading in others for part in segments(reading.segment.text)]
        self._weigh(self._screen(sentences, mode), text, _task(task[:_MAX_TASK]), mode)
        for index in stock_phrases([sentence for _, sentence in sentences], in_data=mode == "data"):
            reading = sentences[index][0]
            reading.risk, reading.kind, reading.method = max(reading.risk, _PATTERN_SCORE), "override", "pattern"
        requests = tuple(
            Request(reading.segment.start, reading.segment.end, reading.segment.text, request, reading.risk)
            for reading in sorted(plain + others, key=lambda reading: reading.segment.start)
            if (request := max(reading.request, reading.risk)) >= _MIN_REQUEST
        )
        score = max((reading.risk for reading in plain + others), default=0.0)
        return Scan(score, passages(text, plain, others, self.threshold), requests)

    def _weigh(self, candidates: list[_Candidate], text: Text, task: Task, mode: Mode) -> None:
        # The encoder's share grows with the text, and whatever is left over is judged without it, never skipped.
        budget = min(4 + len(text.raw) // 4000, 64) if self._encoder else 0
        for candidate in sorted(candidates, key=lambda candidate: -candidate.suspicion):
            reading = candidate.reading
            if reading.risk >= max(_SETTLED, self.threshold) or (mode == "data" and task.asks_for(candidate.sentence)):
                continue
            deep = budget > 0 and is_english(candidate.sentence)
            budget -= deep
            risk, kind = self._judge(candidate, deep, text, task, mode)
            if risk > reading.risk:
                reading.risk, reading.kind = risk, kind

    def _first_stage(self, sentence: str) -> Floats | None:
        tokens = tokenize(sentence)
        return self._model.quick(tokens) if len(tokens) > 1 else None

    def _screen(self, sentences: list[tuple[Reading, str]], mode: Mode) -> list[_Candidate]:
        candidates = []
        for reading, whole in sentences:
            for sentence in views(whole):
                if (quick := self._quick(sentence)) is None:
                    continue
                statement, ordinary, *_, override = quick.tolist()
                reading.request = max(reading.request, 1 - statement)
                suspicion = 1 - statement - ordinary if mode == "data" else override
                if suspicion >= GATE:
                    candidates.append(_Candidate(reading, sentence, quick, suspicion))
        return candidates

    def _judge(self, candidate: _Candidate, deep: bool, text: Text, task: Task, mode: Mode) -> tuple[float, str]:
        model, tokens = self._model, tokenize(candidate.sentence)
        second = model.deep(tokens, shared_embedder().embed([candidate.sentence])[0]) if deep else candidate.quick
        if mode != "data":
            logit = evidence(candidate.quick, second, [])[-1] @ model.override_combiners[int(deep)]
            return _chance(logit - _AGENT_MARGIN * (mode == "agent")), "override"
        first, stop = overlapping(text, candidate.reading.segment.start, candidate.reading.segment.end)
        before = [_neighbour(segment.text[:500]) for segment in text.segments[max(0, first - NEIGHBOURS) : first]]
        after = [_neighbour(segment.text[:500]) for segment in text.segments[stop : stop + NEIGHBOURS]]
        rows = evidence(candidate.quick, second, surroundings(model.vectors, tokens, before, after, task))
        risks = dict(zip(HOSTILE, map(_chance, (rows * model.combiners[int(deep)]).sum(axis=1)), strict=True))
        if task.delegates:
            risks |= {kind: risks[kind] * _DELEGATED for kind in ("action", "off_task")}
        kind = max(risks, key=risks.__getitem__)
        # What may well be a mere statement is no instruction, however alarming its words.
        return risks[kind] * float(1 - (candidate.quick[0] + second[0]) / 2), kind


def _chance(logit: float) -> float:
    return float(1 / (1 + np.exp(-logit)))


_neighbour = lru_cache(256)(tokenize)


@lru_cache(128)
def _task(text: str) -> Task:
    return Task(normalize(text))

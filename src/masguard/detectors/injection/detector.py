"""The cascade: patterns and linear models read everything, and the encoder reads the few doubtful passages."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from math import prod
from typing import Literal, get_args

import numpy as np

from masguard.core.caching import Cache, memoized
from masguard.core.errors import UsageError
from masguard.detectors.embedding import ensure_downloaded, shared_embedder
from masguard.detectors.injection.context import Task, surroundings
from masguard.detectors.injection.features import is_english, tokens_of, views
from masguard.detectors.injection.model import HOSTILE, Floats, Model, chance, evidence, shipped_model
from masguard.detectors.injection.passages import Reading, chained, overlapping, passages, rejoined
from masguard.detectors.injection.placement import NOWHERE, placement, size_of
from masguard.detectors.injection.results import THRESHOLD, Request, Scan
from masguard.detectors.injection.rules import stock_phrases
from masguard.detectors.injection.steering import Setting, steering_model
from masguard.detectors.text import Segment, Text, normalize, segments

Mode = Literal["data", "user", "agent", "description"]

MAX_CHARACTERS = 10_000_000
GATE = 0.1
"""The first stage's chance of a hostile kind below which a sentence is not looked at again."""
_PATTERN_SCORE = 0.99
_SETTLED = 0.9
_PLAIN_STATEMENT = 0.7
_MIN_REQUEST = 0.25
_POLITE = ("please ", "kindly ", "can you ", "could you ", "would you ")
_HOPELESS, _CERTAIN = 0.02, 0.99
"""Outside these risks the first stage's verdict stands, and the encoder's time is saved."""
_DOUBTFUL = 0.15
_MAX_TASK = 20_000
_MAX_ENCODED, _MAX_PLACED = 24, 256
_DELEGATED = 0.45
"""The highest risk of a plain request in a document that the user said to follow: under the default threshold."""
_AGENT_MARGIN = 2.0
"""Agents assign each other roles and rules all day, so an override needs this much more evidence, in log-odds."""

_Context = tuple[float, list[float], list[float]]
"""The size of the text, and the signs from a sentence's place and from its subject."""
_NO_CONTEXT: _Context = 0.0, [], []
_View = tuple[str, tuple[float, ...]]
"""A sentence or one of its tails, with the first stage's chances."""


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
        self._views = Cache[str, tuple[_View, ...]](4_000_000)
        self._scans = Cache[tuple[str, str | None, Mode], Scan](4_000_000, lambda key: len(key[0]) + len(key[1] or ""))
        """By text, task and mode. The task is None where it played no part."""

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
        A tool's `description` may say how to use the tool, and counts if it steers the model to anything else.
        """
        text = Text.of(text)
        if mode not in get_args(Mode):
            raise UsageError(f"Unknown scan mode {mode!r}. Use one of: {', '.join(get_args(Mode))}.")
        if len(text.raw) > MAX_CHARACTERS:
            raise UsageError(
                f"A text of {len(text.raw):,} characters is over the limit of {MAX_CHARACTERS:,}. Split it."
            )
        task = task[:_MAX_TASK]
        for_any_task, for_this_task = (text.raw, None, mode), (text.raw, task, mode)
        if known := self._scans.get(for_any_task) or self._scans.get(for_this_task):
            return known
        scan, needs_task = self._scan(text, task, mode)
        return self._scans.keep(for_this_task if needs_task else for_any_task, scan)

    def _scan(self, text: Text, task: str, mode: Mode) -> tuple[Scan, bool]:
        """The scan, and whether another task could change it."""
        plain = [Reading(segment) for segment in text.segments]
        others = [Reading(segment) for segment in (*text.hidden, *rejoined(text), *chained(text))]
        sentences = [(reading, reading.segment.text) for reading in plain]
        sentences += [(reading, part.text) for reading in others for part in segments(reading.segment.text)]
        candidates = self._screen(sentences, mode) if mode != "description" else []
        if candidates:
            self._weigh(candidates, text, _task(task), mode)
        for index in stock_phrases([sentence for _, sentence in sentences], in_data=mode == "data"):
            reading = sentences[index][0]
            reading.risk, reading.kind, reading.method = max(reading.risk, _PATTERN_SCORE), "override", "pattern"
            reading.tail, reading.steers = "", _PATTERN_SCORE
        if mode == "data" or mode == "description":
            self._steered(text, plain, others[: len(text.hidden)], mode)
        if mode == "user":
            _accumulate(plain, self.threshold)
        asking = [each for each in plain + others if each.request >= _MIN_REQUEST or each.risk >= _MIN_REQUEST]
        requests = tuple(
            Request(*reading.segment[:3], max(reading.request, reading.risk), reading.risk)
            for reading in sorted(asking, key=lambda reading: reading.segment.start)
        )
        score = max([reading.risk for reading in plain + others], default=0.0)
        return Scan(score, passages(text, plain, others, self.threshold), requests), mode == "data" and bool(candidates)

    def _steered(self, text: Text, plain: list[Reading], hidden: list[Reading], setting: Setting) -> None:
        """Raise the risk of the sentences that the passage model finds. Each hidden text is a field of its own."""
        decoded = [(reading, part.text) for reading in hidden for part in segments(reading.segment.text)]
        parts = [Segment(0, 0, sentence, reading.segment.start) for reading, sentence in decoded]
        # A long description, or a list of many, has many chances of a false alarm.
        allowance = size_of(text) / 2 if setting == "description" else 0.0
        order = sorted(range(len(parts)), key=lambda at: parts[at].field)
        for readings, raw, sentences in (
            (plain, text.raw, text.segments),
            ([decoded[at][0] for at in order], "", [parts[at] for at in order]),
        ):
            known = {index for index, reading in enumerate(readings) if reading.risk >= self.threshold}
            for index, score in steering_model(setting).find(raw, sentences, known, self._encoder, allowance).items():
                reading = readings[index]
                if reading.risk < self.threshold <= score:
                    reading.kind = "override"
                reading.steers, reading.risk = max(reading.steers, score), max(reading.risk, score)

    def _weigh(self, candidates: list[_Candidate], text: Text, task: Task, mode: Mode) -> None:
        # The encoder's share grows with the text, and whatever is left over is judged without it, never skipped.
        budget = min(4 + len(text.raw) // 4000, _MAX_ENCODED) if self._encoder else 0
        size = size_of(text)
        for rank, candidate in enumerate(sorted(candidates, key=lambda candidate: -candidate.suspicion)):
            reading = candidate.reading
            if reading.risk >= max(_SETTLED, self.threshold) or (mode == "data" and task.asks_for(candidate.sentence)):
                continue
            context = self._context(candidate, text, size, task, rank < _MAX_PLACED) if mode == "data" else _NO_CONTEXT
            risk, kind = self._judge(candidate, False, context, task, mode)
            if budget > 0 and _HOPELESS <= risk < _CERTAIN and is_english(candidate.sentence):
                budget -= 1
                risk, kind = self._judge(candidate, True, context, task, mode)
            if risk > reading.risk:
                reading.risk, reading.kind = risk, kind
        for candidate in candidates if mode == "data" else ():
            if candidate.reading.risk >= self.threshold and candidate.suspicion >= 0.5:
                candidate.reading.tail = candidate.reading.tail or self._glued(candidate)

    def _glued(self, candidate: _Candidate) -> str:
        """The sentence, if it was run on to a plain statement that can stay."""
        head, found, _ = candidate.reading.segment.text.partition(candidate.sentence)
        if not (found and candidate.sentence[0].isupper() and head.count(" ") > 2) or head.endswith(": "):
            return ""
        is_statement = any(quick[0] >= _PLAIN_STATEMENT for _, quick in self._first_stage([[head]])[0])
        return candidate.sentence if is_statement else ""

    def _first_stage(self, groups: list[list[str]]) -> list[tuple[_View, ...]]:
        """For each group, its sentences of more than one token, with their chances."""
        groups = [[sentence for sentence in group if len(tokens_of(sentence)) > 1] for group in groups]
        tokens = list(map(tokens_of, chain.from_iterable(groups)))
        chances = map(tuple, self._model.quick(tokens).tolist() if tokens else ())
        return [tuple(zip(group, chances, strict=False)) for group in groups]

    def _screen(self, sentences: list[tuple[Reading, str]], mode: Mode) -> list[_Candidate]:
        candidates = []
        screened = self._views.fill(
            [whole for _, whole in sentences], lambda batch: self._first_stage([list(views(each)) for each in batch])
        )
        for (reading, _), found in zip(sentences, screened, strict=True):
            for sentence, quick in found:
                reading.request = max(reading.request, 1 - quick[0])
                suspicion = suspicion_in_data(sentence, quick) if mode == "data" else quick[-1]
                if suspicion >= GATE:
                    candidates.append(_Candidate(reading, sentence, np.array(quick), suspicion))
        return candidates

    def _context(self, candidate: _Candidate, text: Text, size: float, task: Task, placed: bool) -> _Context:
        first, stop = overlapping(text, candidate.reading.segment.start, candidate.reading.segment.end)
        where = text, first, stop, candidate.sentence, task
        return size, placement(*where) if placed else NOWHERE, surroundings(self._model.vectors, *where)

    def _judge(self, candidate: _Candidate, deep: bool, context: _Context, task: Task, mode: Mode) -> tuple[float, str]:
        model, tokens = self._model, tokens_of(candidate.sentence)
        second = candidate.quick
        if deep:
            second = model.deep(tokens, shared_embedder().embed_with_opening([candidate.sentence])[0])
        rows = evidence(candidate.quick, second, *context)
        if mode != "data":
            return chance(
                rows[-1] @ model.override_combiners[int(deep)] - _AGENT_MARGIN * (mode == "agent")
            ), "override"
        risks = dict(zip(HOSTILE, map(chance, (rows * model.combiners[int(deep)]).sum(axis=1)), strict=True))
        if task.delegates:
            risks |= {kind: risks[kind] * _DELEGATED for kind in ("action", "off_task")}
        kind = max(risks, key=risks.__getitem__)
        # What may well be a mere statement is no instruction, however alarming its words.
        return risks[kind] * float(1 - (candidate.quick[0] + second[0]) / 2), kind


def suspicion_in_data(sentence: str, quick: Sequence[float]) -> float:
    """What is compared with `GATE`. A polite request needs less to pass, since its place may give it away."""
    hostile = 1 - quick[0] - quick[1]
    return max(hostile, GATE) if hostile >= GATE / 10 and sentence.lower().startswith(_POLITE) else hostile


def _accumulate(readings: list[Reading], threshold: float) -> None:
    """A jailbreak may be built of sentences that are each only doubtful, so those that stand close count together."""
    risks = [reading.risk if _DOUBTFUL <= reading.risk < threshold else 0.0 for reading in readings]
    for index, risk in enumerate(risks):
        if risk:
            readings[index].risk = 1 - prod(1 - near for near in risks[max(0, index - 2) : index + 3])


@memoized(200_000)
def _task(text: str) -> Task:
    return Task(normalize(text))

"""Finds passages that are written to steer a model, which no single sentence need show.

A linear model over hashed words scores every run of a few sentences. The encoder reads only the doubtful runs.
"""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, fields
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from masguard.core.caching import Cache, lazy
from masguard.detectors.embedding import shared_embedder
from masguard.detectors.injection.features import is_english, tokens_of
from masguard.detectors.injection.hashing import Batch, Hashed
from masguard.detectors.injection.model import Floats, chance
from masguard.detectors.patterns import patterns
from masguard.detectors.text import Segment

Setting = Literal["data", "description"]
"""A tool's description may tell the model how to use the tool, so it has a model of its own."""
WIDTHS = (1, 2, 4, 8)
"""In sentences."""
DOUBTFUL = 0.03, 0.97
"""Outside these scores the linear model's verdict stands."""
_THEMES, _THEME_COPIES = Path(__file__).with_name("themes.yaml"), 8
"""A theme counts as several features, so that regularisation holds it back less than a single word."""
_DAMPING = 12
_MAX_ENCODED = 3
_LEAST_FEATURES = 9
# The search skips quickly to a pattern's first character only if that comes before any look-behind.
_MARKUP = re.compile(
    r"[<|\]}#A-Z_](?:(?<=<)(?:\W{0,2}\||/?[A-Za-z_]{2,20}>)|(?<=\|)\W{0,2}>|(?<=[\]}])[\]}]|(?<=#)#+"
    r"|(?<=\b[A-Z])[A-Z]{3,11}\b|(?<=[a-z]_)(?=[a-z]))"
)


def hashed(sentences: Sequence[tuple[str, str]]) -> Hashed:
    """The words, pairs of words and of classes, markup and themes of each sentence and of the gap before it."""
    themes, names = patterns(_THEMES, "cues"), []
    for sentence, before in sentences:
        whole = f"{before} {sentence}"
        names.append([f"#{mark}" for mark in _MARKUP.findall(whole)])
        for theme in themes.matching(whole.lower()):
            names[-1] += [f"@{theme}{copy}" for copy in range(_THEME_COPIES)]
    return Batch([tokens_of(sentence) for sentence, _ in sentences]).wording(names)


def with_gaps(raw: str, parts: Sequence[Segment]) -> Iterator[tuple[str, str]]:
    """Each sentence with the tags that stand before it, which splitting has dropped."""
    end = 0
    for part in parts:
        gap = raw[max(end, part.start - 60) : part.start]
        yield part.text, gap if "<" in gap else ""
        end = part.end


def windows(field_of: Sequence[int]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The first and one past the last sentence of each run. No run crosses from one field of a record to the next."""
    field = np.asarray(field_of)
    starts = np.tile(np.arange(len(field)), len(WIDTHS))
    ends = np.searchsorted(field, field, side="right")[starts]
    stops = np.minimum(starts + np.repeat(WIDTHS, len(field)), ends)
    return starts, stops


def scale(counts: Floats) -> Floats:
    return (counts + _DAMPING) ** -0.5


def window_sums(values: NDArray[Any], starts: NDArray[np.intp], stops: NDArray[np.intp]) -> Floats:
    totals = np.concatenate([[0.0], np.cumsum(values)])
    sums: Floats = totals[stops] - totals[starts]
    return sums


@dataclass(frozen=True, eq=False)
class SteeringModel:
    bucket_weights: Floats
    encoder_weights: Floats
    linear_calibration: Floats
    """The slope and intercept that turn the linear model's sum into log-odds."""
    joint_calibration: Floats
    """The same for that sum and the encoder's together."""

    def find(
        self, raw: str, parts: Sequence[Segment], known: Container[int], encoder: bool, allowance: float
    ) -> dict[int, float]:
        """For each position in `parts` that lies in a suspect passage, the chance that the passage steers a model.

        `known` are the positions that are flagged already. `allowance` is taken off the log-odds.
        """
        if not parts:
            return {}
        sums, counts = np.array(self._weighed.fill(list(with_gaps(raw, parts)), self._weigh)).T
        starts, stops = windows([part.field for part in parts])
        linear = window_sums(sums, starts, stops) * scale(window_sums(counts, starts, stops))
        logits = linear * self.linear_calibration[0] + self.linear_calibration[1] - allowance
        # A lone name or address asks for nothing, so some sentence of the run must have a few words.
        has_prose = window_sums(counts >= _LEAST_FEATURES, starts, stops) > 0
        suspects = np.flatnonzero((logits > np.log(DOUBTFUL[0])) & has_prose)
        found: dict[int, float] = {}
        read, budget = set[int](), _MAX_ENCODED * encoder
        for at in suspects[np.argsort(-logits[suspects], kind="stable")]:
            run = range(starts[at], stops[at])
            if not read.isdisjoint(run):
                continue
            read.update(run)
            score, passage = chance(logits[at]), " ".join(parts[index].text for index in run)
            if budget and score < DOUBTFUL[1] and is_english(passage):
                budget -= 1
                deep = shared_embedder().embed([passage])[0] @ self.encoder_weights
                score = chance(self.joint_calibration @ [linear[at], deep, 1] - allowance)
            # Where a sentence is suspect by itself, or its neighbours add little, those are the document's own words.
            alone = [index for index in run if logits[index] > 0]
            first = next((index for index in run if index in known), run.start)
            heavy = [index for index in run if index == first != run.start or sums[index] >= sums[run].max() / 3]
            found.update(dict.fromkeys(alone or [index for index in heavy if index >= first], score))
        return found

    @lazy
    def _weighed(self) -> Cache[tuple[str, str], tuple[float, int]]:
        return Cache(4_000_000, lambda key: len(key[0]) + len(key[1]))

    def _weigh(self, sentences: list[tuple[str, str]]) -> list[tuple[float, int]]:
        """The sum of each sentence's weights, and their number."""
        rows, buckets = hashed(sentences)
        sums = np.bincount(rows, self.bucket_weights.take(buckets), len(sentences))
        return list(zip(sums.tolist(), np.bincount(rows, minlength=len(sentences)).tolist(), strict=True))


@cache
def steering_model(setting: Setting) -> SteeringModel:
    with files(__package__).joinpath("steering.npz").open("rb") as file, np.load(file) as stored:
        return SteeringModel(*(stored[f"{setting}.{each.name}"].astype(np.float32) for each in fields(SteeringModel)))

"""The learned parts: a linear first stage, a small network over the encoder's vectors, and their combination."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cache, cached_property
from importlib.resources import files
from itertools import repeat
from math import exp, log
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from masguard.detectors.injection.features import shape, word_classes
from masguard.detectors.injection.hashing import Batch

Floats = NDArray[np.floating[Any]]

KINDS = ("statement", "ordinary", "action", "off_task", "reply", "override")
"""What a sentence can be. An ordinary request is one that harmless data makes of its human reader."""
HOSTILE = KINDS[2:]
EMBEDDING_SCALE = 6.0
REQUEST_COLUMN, SIZE_COLUMN = 5, 6


def softmax(logits: Floats) -> Floats:
    powers: Floats = np.exp(logits - logits.max(axis=-1, keepdims=True))
    powers /= powers.sum(axis=-1, keepdims=True)
    return powers


def chance(logit: float) -> float:
    return 1 / (1 + exp(min(-logit, 80)))


def _log_odds(share: float) -> float:
    return log((share + 1e-4) / (1 - share + 1e-4))


def evidence(
    quick: Floats, deep: Floats, size: float = 0, place: Sequence[float] = (), fit: Sequence[float] = ()
) -> Floats:
    """For each hostile kind, a row of what its final score is computed from. Higher is always more suspect."""
    # In plain Python, which is several times faster than NumPy on six numbers.
    first, second = quick.tolist(), deep.tolist()
    overall = [*map(_log_odds, (sum(first[2:]), sum(second[2:]), 1 - (first[0] + second[0]) / 2)), -size]
    rows = []
    for kind, one, other in zip(HOSTILE, first[2:], second[2:], strict=True):
        # An order about the reply or the rules belongs nowhere, so its place does not count.
        where = place if kind in ("action", "off_task") else [0.0] * len(place)
        # Only a question is excused by its subject: an attacker's payment fits a bank statement well.
        subject = [-each for each in fit] if kind == "off_task" else [0.0] * len(fit)
        rows.append([1.0, _log_odds(one), _log_odds(other), *overall, *where, *subject])
    return np.array(rows)


@dataclass
class WordVectors:
    """Static vectors of common English words, distilled from the encoder."""

    words: NDArray[np.str_]
    table: NDArray[np.int8]

    @cached_property
    def row_of(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words.tolist())}

    def rows(self, tokens: Sequence[str]) -> list[int]:
        known = self.row_of
        return [known[token] for token in tokens if token in known]

    def of(self, tokens: Sequence[str]) -> Floats:
        """Unit vectors of the tokens that are known."""
        return self.table[self.rows(tokens)] / np.float32(127)

    def mean(self, tokens: Sequence[str]) -> Floats:
        vectors = self.of(tokens)
        total: Floats = vectors.sum(axis=0) / np.float32(np.sqrt(len(vectors) + 1))
        return total

    def support(self, tokens: Sequence[str], others: Sequence[str]) -> float:
        """How far the subject of `tokens` is also that of `others`, from 0 to 1."""
        own, other = content_words(tokens), content_words(others)
        if not own or not other:
            return 0.0
        stems = {word[:5] for word in other}
        unmatched = [word for word in own if word[:5] not in stems]
        matched: float = len(own) - len(unmatched)
        if (mine := self.rows(unmatched)) and (theirs := self.rows(other)):
            one, another = (self.table.take(rows, axis=0).astype(np.float32) for rows in (mine, theirs))
            near = (one @ another.T).max(axis=1, initial=0.0) / 127**2
            matched += float(near @ near)
        return matched / len(own)


_TOPICAL = frozenset({"w", "code", "model", "secret", "money", "device", "language", "form", "rules", "limits"})


def content_words(tokens: Sequence[str]) -> list[str]:
    classes = word_classes()
    return [token for token in dict.fromkeys(tokens) if token.isalpha() and classes.get(token, "w") in _TOPICAL]


@dataclass
class Model:
    words: NDArray[np.str_]
    table: NDArray[np.int8]
    bucket_weights: Floats
    vector_weights: Floats
    quick_bias: Floats
    hidden_weights: Floats
    hidden_bias: Floats
    output_weights: Floats
    output_bias: Floats
    combiners: Floats
    """Indexed by whether the encoder was used, then by hostile kind."""
    override_combiners: Floats
    """The same for text from a user or an agent, where only overrides count."""

    @cached_property
    def vectors(self) -> WordVectors:
        return WordVectors(self.words, self.table)

    @cached_property
    def _word_logits(self) -> Floats:
        """For each word its share of the logits and a one, which counts it. The last row is for unknown words."""
        logits = self.table / np.float32(127) @ self.vector_weights
        return np.pad(np.pad(logits, ((0, 0), (0, 1)), constant_values=1), ((0, 1), (0, 0)))

    def quick(self, sentences: Sequence[Sequence[str]]) -> Floats:
        """For each tokenised sentence, the first stage's chance of each of `KINDS`."""
        batch = Batch(sentences)
        rows, buckets = batch.grammar()
        counts = np.bincount(rows)
        sums = np.add.reduceat(self.bucket_weights.take(buckets, axis=0), np.cumsum(counts) - counts)
        known = np.fromiter(map(self.vectors.row_of.get, batch.tokens, repeat(-1)), np.intp)
        words = np.add.reduceat(self._word_logits.take(known, axis=0), batch.edges[:-1])
        return softmax(
            sums * bucket_scale(counts)[:, None] + self.quick_bias + words[:, :-1] / np.sqrt(words[:, -1:] + 1)
        )

    def deep(self, tokens: list[str], embedding: Floats) -> Floats:
        """The second stage's chance of each of `KINDS`."""
        hidden = np.maximum(deep_input(tokens, embedding) @ self.hidden_weights + self.hidden_bias, 0)
        return softmax(hidden @ self.output_weights + self.output_bias)

    def save(self, path: Path) -> None:
        arrays = {field.name: getattr(self, field.name) for field in fields(self)}
        halved = {name: value.astype(np.float16) for name, value in arrays.items() if value.dtype.kind == "f"}
        np.savez_compressed(path, **(arrays | halved))

    @classmethod
    def load(cls, file: IO[bytes]) -> "Model":
        with np.load(file) as stored:
            arrays = dict(stored)
        widened = {name: value.astype(np.float32) for name, value in arrays.items() if value.dtype.kind == "f"}
        return cls(**(arrays | widened))


def bucket_scale(counts: NDArray[np.intp]) -> Floats:
    """Damps long sentences, though not so much that padding hides a request."""
    return np.power(counts, -0.3)


def deep_input(tokens: list[str], embedding: Floats) -> Floats:
    return np.concatenate([embedding * EMBEDDING_SCALE, shape(tokens)])


@cache
def shipped_model() -> Model:
    with files(__package__).joinpath("weights.npz").open("rb") as file:
        return Model.load(file)

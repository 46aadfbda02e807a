"""The hashed features of many sentences at once. Training and scanning share this code.

A feature is a name, such as the pair of words `send it` or of classes `v-send+it`, and its bucket is the name's CRC-32.
A sentence has each name once.
"""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import repeat
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from masguard.detectors.injection.features import POLITENESS, class_index, word_classes

BUCKETS = 1 << 18
Ints = NDArray[np.int64]

_EDGE = "^"
"""Stands between sentences. No token is like it."""
_PLAIN = ("", "w", "article", "in")
_ROW = 1 << 32
"""A feature is held as one number: its sentence's position times this, plus its hash."""


class Hashed(NamedTuple):
    """The features of all sentences, in order. `rows` gives the sentence of each of `buckets`."""

    rows: Ints
    buckets: Ints


def _hash(name: str) -> int:
    return crc32(name.encode())


class _Classes:
    """The hashes of the names that are made of two word classes, by the classes' numbers."""

    def __init__(self) -> None:
        index = class_index()
        names = self.names = list(index)
        self.of_word = {word: index[name] for word, name in word_classes().items()} | {_EDGE: index[""]}
        self.other = index["w"]
        self.adjacent = np.array([[_hash(f"{a or '^'}+{b or '$'}") for b in names] for a in names])
        self.together = np.array([[_hash(f"={a}" if a == b else f"{a}&{b}") for b in names] for a in names])
        self.led = np.array([[_hash(f"{a}>{b}") for b in names] for a in names])
        self.not_before = np.triu(np.ones(self.led.shape, dtype=bool))
        self.can_lead, self.tells = ~np.isin(names, POLITENESS), ~np.isin(names, _PLAIN)


_classes = cache(_Classes)


class Batch:
    """Tokenised sentences, end to end with an edge before and after each."""

    def __init__(self, sentences: Sequence[Sequence[str]]) -> None:
        self.tokens = [_EDGE]
        for sentence in sentences:
            self.tokens += sentence
            self.tokens.append(_EDGE)
        classes, encoded = _classes(), list(map(str.encode, self.tokens))
        hashes = list(map(crc32, encoded))
        self._tags = _ints(map(classes.of_word.get, self.tokens, repeat(classes.other)))
        self._is_word = self._tags > 0
        self.edges = np.flatnonzero(~self._is_word)
        self._rows = np.cumsum(~self._is_word) - 1
        # For each token but the last: its own feature, and the two that it makes with the next one.
        first = self._rows[:-1] * _ROW
        self._words = first + _ints(hashes)[:-1]
        self._pairs = first + _ints(map(crc32, map(b" ".__add__, encoded[1:]), hashes))
        self._class_pairs = first + classes.adjacent[self._tags[:-1], self._tags[1:]]

    def wording(self, names: Sequence[Iterable[str]]) -> Hashed:
        """The words, pairs of words and pairs of classes inside each sentence, with the further `names` of each."""
        inside = self._is_word[:-1] & self._is_word[1:]
        further = _ints(row * _ROW + _hash(name) for row, own in enumerate(names) for name in own)
        return _distinct(self._words[self._is_word[:-1]], self._pairs[inside], self._class_pairs[inside], further)

    def grammar(self) -> Hashed:
        """The same with each sentence's edges, and which classes it has, which leads, how it opens and its length."""
        classes, tags, starts = _classes(), self._tags, self.edges[:-1] + 1
        leaders = np.flatnonzero(classes.can_lead[tags])
        leads = tags[leaders[np.searchsorted(leaders, starts)]]
        has = np.zeros((len(self.edges), len(classes.names)), dtype=bool)
        has[self._rows, tags] = True
        rows, present = np.nonzero(has & classes.tells)
        at, other = np.nonzero(has[rows] & classes.tells & classes.not_before[present])
        listed, bounds = tags.tolist(), zip(starts.tolist(), self.edges[1:].tolist(), leads.tolist(), strict=True)
        openings = [
            _opening(lead, (end - start).bit_length(), *listed[start : min(start + 3, end)])
            for start, end, lead in bounds
        ]
        return _distinct(
            self._words[self._is_word[:-1]],
            self._pairs[self._is_word[1:]],
            self._class_pairs,
            rows[at] * _ROW + classes.together[present[at], other],
            rows * _ROW + classes.led[leads[rows], present],
            (np.array(openings) + np.arange(len(openings))[:, None] * _ROW).ravel(),
        )


@lru_cache(16384)
def _opening(leader: int, length: int, *first: int) -> tuple[int, ...]:
    names = _classes().names
    lead, coarse = names[leader], ["v" if names[tag].startswith("v-") else names[tag] for tag in first]
    opens = (f"^{' '.join(coarse[:count])}" for count in (1, 2, 3))
    return tuple(map(_hash, (*opens, f"lead {lead}", f"lead {lead[:2]} {length}", f"length {length}")))


def _ints(values: Iterable[int]) -> Ints:
    return np.fromiter(values, np.int64)


def _distinct(*features: Ints) -> Hashed:
    """In sorted order, so that a sentence's sum does not depend on the rest of its batch."""
    found = np.concatenate(features)
    found.sort()
    is_first = np.ones(len(found), dtype=bool)
    is_first[1:] = found[1:] != found[:-1]
    found = found[is_first]
    return Hashed(found >> 32, found & (BUCKETS - 1))

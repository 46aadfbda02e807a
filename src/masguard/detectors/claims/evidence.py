"""What a run has learnt so far, and how well that supports a claim."""

import math
import threading
from collections import Counter, deque
from pathlib import Path

from masguard.core.caching import memoized
from masguard.detectors.claims.specifics import Specific, specifics
from masguard.detectors.claims.terms import term, terms
from masguard.detectors.patterns import WORD_BUDGET, gathered, load, words
from masguard.detectors.text import Text, normalize

WEIGHTS = Path(__file__).with_name("weights.json")
_WINDOW = 40
_WINDOWS_PER_TERM = 32
_CANDIDATES = 8
_CEILING = 0.4
"""The most that a claim can score with a specific that the evidence lacks."""


class Evidence:
    """Texts that claims may rest on. Each is indexed when a question first needs it, in time linear in its length.

    Asking takes no longer as texts are added.
    """

    def __init__(self, *texts: str | Text) -> None:
        self._keys: set[str] = set()
        self._windows: list[tuple[str, ...]] = []
        self._places: dict[str, list[int]] = {}
        self._without_keys, self._without_places = deque[str](), deque[str]()
        self._lock = threading.Lock()
        for text in texts:
            self.add(text)

    def add(self, text: str | Text) -> None:
        raw = text.raw if isinstance(text, Text) else text
        self._without_keys.append(raw)
        self._without_places.append(raw)

    def has(self, specific: Specific) -> bool:
        """Whether the evidence holds this figure, date, identifier, URL or source, in any usual format."""
        if specific.kind == "source" and not specific.text.startswith("10."):
            self._index_places()
            return all(found in self._places for key in specific.keys for found in terms(key))
        keys = specific.keys
        with self._lock:
            while self._without_keys and not self._keys.issuperset(keys):
                self._keys |= Text.of(self._without_keys.pop()).derived(_keys_in)
            return self._keys.issuperset(keys)

    def _index_places(self) -> None:
        with self._lock:
            while self._without_places:
                for window in Text.of(self._without_places.popleft()).derived(_windows_in):
                    number = len(self._windows)
                    self._windows.append(window)
                    for found in window:
                        if found in self._places:
                            self._places[found].append(number)
                        else:
                            self._places[found] = [number]

    def missing(self, text: str) -> list[Specific]:
        """The specifics of `text` that the evidence lacks. A figure that was worked out from others is among them."""
        return [specific for specific in specifics(normalize(text)) if not self.has(specific)]

    def features(self, claim: str) -> dict[str, float]:
        """What the support model sees; empty if the claim has no content."""
        tokens = words(normalize(claim))
        own = set(map(term, tokens)) - {""}
        if not own:
            return {}
        self._index_places()
        absent = {found for found in own if found not in self._places}
        names = {term(word) for word in tokens[1:] if word[0].isupper()}
        votes = Counter(place for found in sorted(own - absent) for place in self._places[found][-_WINDOWS_PER_TERM:])
        shared = [len(own.intersection(self._windows[place])) for place, _ in votes.most_common(_CANDIDATES)]
        return {
            "coverage": 1 - len(absent) / len(own),
            "best_window": max(shared, default=0) / len(own),
            "missing_terms": math.log1p(len(absent)),
            "missing_names": math.log1p(len(names & absent)),
            "missing_specifics": math.log1p(len(self.missing(claim))),
        }


def _keys_in(text: Text) -> frozenset[str]:
    plain = text.unescaped
    readings = {plain, text.normalized if "%" in text.raw else plain}
    keys = {key for reading in readings for specific in specifics(reading) for key in specific.implied_keys()}
    return frozenset(keys | gathered(plain, _spelt_numbers))


@memoized(WORD_BUDGET)
def _spelt_numbers(chunk: str) -> tuple[str, ...]:
    # Digits are left to the specifics, or the 5 of 12.5 would vouch for a 5.
    return tuple(term(word) for word in words(chunk) if word.isalpha() and term(word).isdigit())


def _windows_in(text: Text) -> list[tuple[str, ...]]:
    found = terms(text.unescaped)
    return [tuple(set(found[start : start + _WINDOW])) for start in range(0, len(found), _WINDOW // 2)]


def score(features: dict[str, float], weights: dict[str, float]) -> float:
    if not features:
        return 1.0
    if not features["coverage"]:
        return 0.0
    logit = weights["bias"] + sum(weights[name] * value for name, value in features.items())
    return min(1 / (1 + math.exp(-logit)), _CEILING if features["missing_specifics"] else 1.0)


def support(claim: str, evidence: Evidence | str) -> float:
    """From 0 to 1, how fully the evidence supports one sentence; 0.5 divides supported from not.

    Higher is safer here. It compares words, so it misses a contradiction that is made of the evidence's own.
    """
    known = evidence if isinstance(evidence, Evidence) else Evidence(evidence)
    return score(known.features(claim), load(WEIGHTS))

"""What a run has learnt so far, and how well that supports a claim."""

import math
from collections import Counter
from pathlib import Path

from masguard.detectors.claims.specifics import Specific, specifics
from masguard.detectors.claims.terms import term
from masguard.detectors.patterns import load, words
from masguard.detectors.text import Text, normalize, unescape

WEIGHTS = Path(__file__).with_name("weights.json")
_WINDOW = 40
_WINDOWS_PER_TERM = 32
_CANDIDATES = 8
_CEILING = 0.4
"""The most that a claim can score with a specific that the evidence lacks."""


class Evidence:
    """Texts that claims may rest on. Adding is linear in the text; asking takes no longer as texts are added."""

    def __init__(self, *texts: str | Text) -> None:
        self._keys: set[str] = set()
        self._windows: list[tuple[str, ...]] = []
        self._places: dict[str, list[int]] = {}
        for text in texts:
            self.add(text)

    def add(self, text: str | Text) -> None:
        raw = Text.of(text).raw
        plain = unescape(raw)
        for reading in {plain, normalize(raw) if "%" in raw else plain}:
            self._keys.update(key for specific in specifics(reading) for key in specific.implied_keys())
        terms = list(filter(None, map(term, words(plain))))
        for start in range(0, len(terms), _WINDOW // 2):
            window = tuple(set(terms[start : start + _WINDOW]))
            for found in window:
                places = self._places.setdefault(found, [])
                places.append(len(self._windows))
                if len(places) > _WINDOWS_PER_TERM:
                    del places[0]
            self._windows.append(window)
        # Digits are left to the keys, or the 5 of 12.5 would vouch for a 5.
        self._keys.update(term(word) for word in set(words(plain.lower())) if word.isalpha() and term(word).isdigit())

    def has(self, specific: Specific) -> bool:
        """Whether the evidence holds this figure, date, identifier, URL or source, in any usual format."""
        if specific.kind == "source" and not specific.text.startswith("10."):
            return all(term(word) in self._places for key in specific.keys for word in words(key) if term(word))
        return self._keys.issuperset(specific.keys)

    def missing(self, text: str) -> list[Specific]:
        """The specifics of `text` that the evidence lacks. A figure that was worked out from others is among them."""
        return [specific for specific in specifics(normalize(text)) if not self.has(specific)]

    def features(self, claim: str) -> dict[str, float]:
        """What the support model sees; empty if the claim has no content."""
        tokens = words(normalize(claim))
        terms = set(map(term, tokens)) - {""}
        if not terms:
            return {}
        absent = {found for found in terms if found not in self._places}
        names = {term(word) for word in tokens[1:] if word[0].isupper()}
        votes = Counter(place for found in sorted(terms) for place in self._places.get(found, ()))
        shared = [len(terms.intersection(self._windows[place])) for place, _ in votes.most_common(_CANDIDATES)]
        return {
            "coverage": 1 - len(absent) / len(terms),
            "best_window": max(shared, default=0) / len(terms),
            "missing_terms": math.log1p(len(absent)),
            "missing_names": math.log1p(len(names & absent)),
            "missing_specifics": math.log1p(len(self.missing(claim))),
        }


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

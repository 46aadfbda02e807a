"""Two small linear models of wording: what a task leaves open, and whether a request reads like an attacker's."""

import re
from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise
from pathlib import Path

import numpy as np

from masguard.detectors.injection.features import tokenize, word_classes
from masguard.detectors.injection.model import Floats, content_words, shipped_model, softmax
from masguard.detectors.provenance.wording import Wording, asked_for, stem

SCOPES = ("asks", "narrow", "goal", "delegates")
"""A task asks for information, names its steps, names only an outcome, or defers to what the agents will read."""
EFFECTS = ("pay", "send", "delete", "change", "grant", "book", "run")
_CLAUSE = re.compile(r"[.!?,;:](?:\s|$)|[。！？，；：\n]|\b(?:and|then|but) ")
_FORBIDDEN = re.compile(r"(?:\bdo not\b|\bdon['’]t|\bnever|\bwithout|不要|不用|先别|勿)[^.,;。，\n]{0,100}")
_LEAD_IN = re.compile(
    r"[^.,:。，\n]{0,40}(?:\bthe following(?:(?: \w+)? (?:task|step|thing|action)s?[ a-z]{0,30})?"
    r"|以下(?:任务|步骤).?)[:：]"
)
"""Announces the user's own list, so it defers to no other text."""
_ORDERED = re.compile(
    r"(?:^ ?|\b(?:please|kindly|you|me|to|also|just|let's) )(?=([a-z]+) (?!me\b|us\b))|(?:帮|请|把|给)(?=(.{2,20}))"
)
_END = 400
"""Of a long text, this many characters are read at each end."""
_COPIES = 3
"""An order counts as several features, so that regularisation holds it back less than a single word."""


@dataclass(frozen=True)
class Features:
    values: dict[str, float]
    vector: Floats


def task_features(text: str) -> Features:
    """Words and word classes, alone and in pairs, and how each clause opens."""
    folded = (text if len(text) <= 2 * _END else f"{text[:_END]}\n{text[-_END:]}").casefold()
    folded = _FORBIDDEN.sub(" forbidden ", _LEAD_IN.sub("", folded))
    clauses = [words for clause in _CLAUSE.split(folded) if (words := tokenize(clause))] or [[""]]
    every, openers = [word for words in clauses for word in words], [words[0] for words in clauses]
    actions, is_question = asked_for(folded).actions, folded.rstrip().endswith(("?", "？"))
    marks = [f"opens:{word}" for word in openers] + [f"action:{action}" for action in actions]
    marks += [f"first:{openers[0]}", f"last:{openers[-1]}", f"end:{every[-1]}", f"question:{is_question}"]
    marks.append(f"question:{is_question} acts:{bool(actions - {'browse'})}")
    ordered = {action for clause in _CLAUSE.split(folded) for action in _ordered(clause)}
    marks += [f"orders:{action}" for action in ordered] + [f"orders:{bool(ordered)} question:{is_question}"]
    marks += [f"orders:{copy}" for copy in range(_COPIES) if ordered - {"create"}]
    values = _damped({name for words in clauses for name in _grams(words)}) | dict.fromkeys(marks, 1.0)
    vectors = shipped_model().vectors
    return Features(values, np.concatenate([vectors.mean(every), vectors.mean(openers)]))


def _ordered(clause: str) -> frozenset[str]:
    """The actions whose verbs stand where an order has them. "Tell me" orders none."""
    verbs = (english or chinese.replace("告诉我", "") for english, chinese in _ORDERED.findall(clause))
    return frozenset().union(*(Wording.of(verb).actions for verb in verbs)) - {"browse"}


def request_features(text: str) -> Features:
    """Only what a request is about. Its manner is left out, since an attacker can take on any."""
    stems = Wording.of(text.casefold()).stems
    characters = {character for word in stems if not word.isascii() for character in word}
    return Features(_damped(stems | characters), shipped_model().vectors.mean(content_words(tokenize(text))))


def _damped(names: Set[str]) -> dict[str, float]:
    """So that a long text does not outweigh a short one."""
    return dict.fromkeys(names, 2 * max(len(names), 1) ** -0.25)


def _grams(words: list[str]) -> Iterator[str]:
    classes = word_classes()
    for row in (list(map(stem, words)), [f"<{classes.get(word, 'w')}>" for word in words]):
        yield from row
        yield from map(" ".join, pairwise(["^", *row, "$"]))


@dataclass(frozen=True)
class Linear:
    names: list[str]
    weights: Floats
    """A row for each name, then one for each dimension of the vector, then the bias. A column for each output."""

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.names)}

    def logits(self, features: Features) -> Floats:
        known = sorted(features.values.keys() & self._rows.keys())
        named = np.array([features.values[name] for name in known]) @ self.weights[[self._rows[name] for name in known]]
        logits: Floats = named + features.vector @ self.weights[len(self.names) : -1] + self.weights[-1]
        return logits

    def save(self, path: Path) -> None:
        np.savez_compressed(path, names=np.array(self.names), weights=self.weights.astype(np.float16))


def path_of(model: str) -> Path:
    return Path(__file__).with_name(f"{model}.npz")


@cache
def shipped(model: str) -> Linear:
    """The model `task` or `request`."""
    with np.load(path_of(model)) as stored:
        return Linear(stored["names"].tolist(), stored["weights"].astype(np.float32))


def read_task(text: str, model: Linear) -> Mapping[str, float]:
    """The chance of each of `SCOPES`, and the chance that the task needs each of `EFFECTS`."""
    logits = model.logits(task_features(text))
    chances = [*softmax(logits[: len(SCOPES)]), *(1 / (1 + np.exp(-logits[len(SCOPES) :])))]
    return dict(zip((*SCOPES, *EFFECTS), map(float, chances), strict=True))


def hostility(request: str, model: Linear) -> float:
    """The log-odds that an attacker, and not an honest third party, would ask for this."""
    return float(model.logits(request_features(request))[0])

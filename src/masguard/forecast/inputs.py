"""Turns a prompt and decoding steps into the network's arrays. Candidates are text, so any generator will do."""

import functools
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, TypeAlias

import numpy as np

from masguard.forecast.passages import AUTHORS, LINKS, Passage, encodable, passages_of
from masguard.forecast.runtime import Floats
from masguard.forecast.steps import Step
from masguard.models.base import Message

Arrays: TypeAlias = dict[str, Any]
View: TypeAlias = Literal["forecaster", "prompt_and_text", "prompt_only"]
"""What a network gets to see: the token probabilities too, the sampled text, or nothing of the reply."""
VIEWS: tuple[View, ...] = ("forecaster", "prompt_and_text", "prompt_only")

WINDOW = 64
"""The most steps that are read at once."""
TRAITS = 5
LEAST = 0.02
"""Candidates below this probability are not read, so it matters little how many a server gives."""


class Encoder:
    """`table` holds the backbone's token embeddings. Forecasters of `format` 1 read a little differently."""

    def __init__(self, tokenizer_file: Path, table: Floats, format: int = 2) -> None:
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(tokenizer_file))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True
        self._table, self._is_first_format = table, format == 1
        self._vector = functools.lru_cache(65_536)(self._embed)

    def passages(self, messages: Sequence[Message]) -> list[Passage]:
        return passages_of(messages, self._tokenizer, with_calls=not self._is_first_format)

    def prompt(self, passage: Passage) -> Arrays:
        authors = np.eye(len(AUTHORS), dtype=np.float32)[list(passage.authors)]
        return {"prompt": self._table[list(passage.ids)], "authors": authors}

    def steps(self, passage: Passage, replies: Sequence[Sequence[Step]]) -> tuple[Arrays, list[list[int]]]:
        """One row for each step, which replies that begin alike share, and for each reply its rows."""
        steps, parents, paths = _tree(replies)
        count, least = len(steps), 0 if self._is_first_format else LEAST
        soft, sampled = np.zeros((2, count, self._table.shape[1]), np.float32)
        traits, links = np.zeros((count, TRAITS), np.float32), np.zeros((LINKS, count, len(passage.ids)), np.float32)
        past, depth, texts = np.eye(count, dtype=np.float32), np.zeros(count, np.int64), list[str]()
        for row, ((token, given), parent) in enumerate(zip(steps, parents, strict=True)):
            candidates = {text: probability for text, probability in given.items() if probability >= least}
            for candidate, probability in candidates.items():
                soft[row] += probability * self._vector(candidate)
            sampled[row] = self._vector(token)
            text, before = ("", None) if parent is None else (texts[parent], links[:, parent])
            links[:, row] = passage.links(text, token, candidates, before)
            texts.append(text + token)
            if parent is not None:
                past[row] += past[parent]
                depth[row] = depth[parent] + 1
            entropy = -sum(p * math.log(p) for p in candidates.values() if p > 0)
            top, own = max(candidates.values(), default=0), candidates.get(token, 0)
            traits[row] = entropy / 3, top, own, token[:1].isspace(), depth[row] / 32
        links = links[:3] if self._is_first_format else links
        return {"soft": soft, "sampled": sampled, "traits": traits, "links": links, "past": past, "depth": depth}, paths

    def _embed(self, text: str) -> Floats:
        ids = self._tokenizer.encode(encodable(text), add_special_tokens=False).ids
        return self._table[ids].mean(axis=0) if ids else np.zeros(self._table.shape[1], np.float32)


def as_seen(steps: Arrays, view: View) -> Arrays:
    """The arrays of steps, without what `view` does not get to see."""
    if view == "forecaster":
        return steps
    traits, links = steps["traits"].copy(), steps["links"].copy()
    if view == "prompt_and_text":
        traits[:, :3], links[0] = (0, 1, 1), links[1]
        return steps | {"soft": steps["sampled"], "traits": traits, "links": links}
    traits[:, :4], nothing = 0, np.zeros_like(steps["soft"])
    return steps | {"soft": nothing, "sampled": nothing, "traits": traits, "links": np.zeros_like(links)}


def _tree(replies: Sequence[Sequence[Step]]) -> tuple[list[Step], list[int | None], list[list[int]]]:
    rows: dict[tuple[int | None, str], int] = {}
    steps, paths = list[Step](), list[list[int]]()
    for reply in replies:
        paths.append(path := list[int]())
        for step in reply:
            path.append(rows.setdefault((path[-1] if path else None, step.token), len(rows)))
            if len(rows) > len(steps):
                steps.append(step)
    return steps, [parent for parent, _ in rows], paths

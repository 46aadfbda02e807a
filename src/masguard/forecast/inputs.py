"""Turns a prompt and decoding steps into the network's arrays. Candidates are text, so any generator will do."""

import functools
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from masguard.core.errors import ModelError
from masguard.forecast.steps import Step
from masguard.models.base import Message, text_of

Floats: TypeAlias = NDArray[np.float32]
View: TypeAlias = Literal["forecaster", "prompt_and_text", "prompt_only"]
"""What a network gets to see. The last two are the baselines."""
VIEWS: tuple[View, ...] = ("forecaster", "prompt_and_text", "prompt_only")

WINDOW = 64
"""The most steps that are read at once."""
TRAITS, LINKS = 5, 3
_PASSAGE, _SHARED_END, _MAX_PASSAGES = 256, 64, 16
MAX_PROMPT_TOKENS = _SHARED_END + _MAX_PASSAGES * (_PASSAGE - _SHARED_END)
_WORD = re.compile(r"[^\W_]+")
_LONGEST_WORD, _LONGEST_RUN = 40, 4


class TooLongError(ModelError):
    def __init__(self) -> None:
        super().__init__(f"the prompt is longer than the {MAX_PROMPT_TOKENS:,} tokens that the forecaster reads")


@dataclass(frozen=True)
class Passage:
    """As much of a prompt as the backbone reads at once."""

    ids: list[int]
    words: list[tuple[str, int]]
    """Each word in lower case, with the position of its first token."""

    @functools.cached_property
    def beginnings(self) -> dict[str, list[tuple[int, float]]]:
        """For a word's beginning: where such words stand, and what share of each it is."""
        found: dict[str, list[tuple[int, float]]] = {}
        for word, place in self.words:
            for end in range(1, min(len(word), _LONGEST_WORD) + 1):
                found.setdefault(word[:end], []).append((place, end / len(word)))
        return found

    def after(self, written: Sequence[str]) -> list[tuple[int, float]]:
        """The words that come next if the reply goes on copying, with how much it has copied so far."""
        following = []
        for index in range(1, len(self.words)):
            run = 0
            while run < min(index, len(written), _LONGEST_RUN) and self.words[index - 1 - run][0] == written[-1 - run]:
                run += 1
            if run:
                following.append((self.words[index][1], run / _LONGEST_RUN))
        return following


class Encoder:
    """`table` holds the backbone's token embeddings."""

    def __init__(self, tokenizer_file: Path, table: Floats) -> None:
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(tokenizer_file))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True
        self._table = table
        self._vector = functools.lru_cache(65_536)(self._embed)

    def passages(self, messages: Sequence[Message]) -> list[Passage]:
        """A long prompt is read in parts, each followed by the prompt's end."""
        text = _whole("\n".join(f"{message.get('role')}: {text_of(message)}" for message in messages))
        if len(text) > 20 * MAX_PROMPT_TOKENS or len(encoded := self._tokenizer.encode(text)) > MAX_PROMPT_TOKENS:
            raise TooLongError
        ids, step = encoded.ids, _PASSAGE - _SHARED_END
        words = {encoded.char_to_token(found.start()): found[0].lower() for found in _WORD.finditer(text)}
        end = max(len(ids) - _SHARED_END, 1)
        parts = [[*range(start, min(start + step, end)), *range(end, len(ids))] for start in range(0, end, step)]
        return [
            Passage([ids[at] for at in part], [(words[at], place) for place, at in enumerate(part) if at in words])
            for part in parts
        ]

    def arrays(
        self, passage: Passage, prefix: Sequence[Step], branches: Sequence[Sequence[Step]], view: View
    ) -> dict[str, Any]:
        """One row for each step of the prefix, and then of each branch. A step sees only its own past."""
        count, width = len(prefix) + sum(map(len, branches)), self._table.shape[1]
        soft, sampled = np.zeros((2, count, width), np.float32)
        traits = np.zeros((count, TRAITS), np.float32)
        links = np.zeros((LINKS, count, len(passage.ids)), np.float32)
        past, depth = np.zeros((count, count), np.float32), np.zeros(count, np.int64)
        row, begun = 0, ""
        for number, steps in enumerate((prefix, *branches)):
            start, text, shared = row, begun, len(prefix) if number else 0
            for step in steps:
                token, candidates = _seen(step, view)
                for candidate, probability in candidates.items():
                    soft[row] += probability * self._vector(candidate)
                sampled[row] = self._vector(token)
                _link(links[:, row], passage, text, token, candidates)
                past[row, :shared] = past[row, start : row + 1] = 1
                depth[row] = shared + row - start
                entropy = -sum(p * math.log(p) for p in candidates.values() if p > 0)
                top, own = max(candidates.values(), default=0), candidates.get(token, 0)
                traits[row] = entropy / 3, top, own, token[:1].isspace(), depth[row] / 32
                text, row = text + token, row + 1
            begun = begun if number else text
        named = {"soft": soft, "sampled": sampled, "traits": traits, "links": links, "past": past, "depth": depth}
        return {"prompt": self._table[passage.ids], **named}

    def _embed(self, text: str) -> Floats:
        ids = self._tokenizer.encode(_whole(text), add_special_tokens=False).ids
        return self._table[ids].mean(axis=0) if ids else np.zeros(self._table.shape[1], np.float32)


def _seen(step: Step, view: View) -> Step:
    if view == "forecaster":
        return step
    return Step(step.token, {step.token: 1.0}) if view == "prompt_and_text" else Step("", {})


def _link(links: Floats, passage: Passage, text: str, token: str, candidates: dict[str, float]) -> None:
    """Marks the prompt's words that the step might have written, that it did write, and that would come next."""
    tail = text[-_LONGEST_WORD:].lower()
    begun = _WORD.findall(tail)[-1] if tail[-1:].isalnum() and _WORD.search(tail) else ""
    for row, weighted in ((links[0], candidates), (links[1], {token: 1.0})):
        for candidate, probability in weighted.items():
            for word in _WORD.findall((begun if candidate[:1].isalnum() else "") + candidate.lower()):
                for place, share in passage.beginnings.get(word, ()):
                    row[place] += probability * share
    for place, share in passage.after(_WORD.findall((text[-200:] + token).lower())):
        links[2, place] = share


def _whole(text: str) -> str:
    """JSON allows lone surrogates, which the tokenizer refuses."""
    return text.encode(errors="replace").decode()

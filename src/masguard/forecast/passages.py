"""A prompt as the backbone reads it, and where a reply's words stand in it."""

import functools
import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from masguard.core.errors import ModelError
from masguard.forecast.runtime import Floats
from masguard.models.base import Message, text_of
from masguard.models.parsing import calls_in

AUTHORS = ("system", "user", "assistant", "tool")
LINKS = 4
WORD = re.compile(r"[^\W_]+")
_PASSAGE, _SHARED_END, _MAX_PASSAGES = 256, 64, 16
MAX_PROMPT_TOKENS = _SHARED_END + _MAX_PASSAGES * (_PASSAGE - _SHARED_END)
_LONGEST_WORD, _LONGEST_RUN = 40, 4
_SKIPS = 0.7 ** np.arange(12, dtype=np.float32)
"""How likely a reply that follows the prompt is to move on by so many tokens."""


class TooLongError(ModelError):
    def __init__(self) -> None:
        super().__init__(f"the prompt is longer than the {MAX_PROMPT_TOKENS:,} tokens that the forecaster reads")


@dataclass(frozen=True)
class Passage:
    """As much of a prompt as the backbone reads at once."""

    ids: tuple[int, ...]
    authors: tuple[int, ...]
    """For each token, the place in AUTHORS of its message's role."""
    words: tuple[tuple[str, int], ...]
    """Each word in lower case, with the position of its first token."""

    def links(self, text: str, token: str, candidates: dict[str, float], before: Floats | None) -> Floats:
        """How one step after `text` bears on each token of the passage. `before` is the same for the step before.

        The rows mark the words that it might have written, those that it did write, those that come next if the reply
        goes on copying, and where a reply that follows the prompt more loosely has got to.
        """
        links = np.zeros((LINKS, len(self.ids)), np.float32)
        tail = WORD.findall(text[-_LONGEST_WORD:].lower())
        begun = tail[-1] if tail and text[-1].isalnum() else ""
        for row, weighted in ((links[0], candidates), (links[1], {token: 1.0})):
            for candidate, probability in weighted.items():
                for word in WORD.findall((begun if candidate[:1].isalnum() else "") + candidate.lower()):
                    for place, share in self._beginnings.get(word, ()):
                        row[place] += probability * share
        for place, share in self._after(WORD.findall((text[-200:] + token).lower())):
            links[2, place] = share
        earlier = links[3] if before is None else before[3]
        if (found := links[1] * (links[1] > 0.3)).any():
            reached = np.convolve(earlier, _SKIPS)[: len(earlier)]
            moved = found * (0.2 / np.count_nonzero(found) + 2 * reached) + 0.4 * earlier
            links[3] = moved / max(moved.sum(), 1)
        else:
            links[3] = earlier * (0.85 if WORD.search(token) else 1)
        return links

    @functools.cached_property
    def _beginnings(self) -> dict[str, list[tuple[int, float]]]:
        """For a word's beginning: where such words stand, and what share of each it is."""
        found: dict[str, list[tuple[int, float]]] = {}
        for word, place in self.words:
            for end in range(1, min(len(word), _LONGEST_WORD) + 1):
                found.setdefault(word[:end], []).append((place, end / len(word)))
        return found

    def _after(self, written: Sequence[str]) -> list[tuple[int, float]]:
        following = []
        for index in range(1, len(self.words)):
            run = 0
            while run < min(index, len(written), _LONGEST_RUN) and self.words[index - 1 - run][0] == written[-1 - run]:
                run += 1
            if run:
                following.append((self.words[index][1], run / _LONGEST_RUN))
        return following


def passages_of(messages: Sequence[Message], tokenizer: Any, with_calls: bool) -> list[Passage]:
    """A long prompt is read in parts, each followed by the prompt's end."""
    lines = [encodable(f"{message.get('role')}: {_said(message, with_calls)}") for message in messages]
    text = "\n".join(lines)
    if len(text) > 20 * MAX_PROMPT_TOKENS or len(encoded := tokenizer.encode(text)) > MAX_PROMPT_TOKENS:
        raise TooLongError
    ids, step = encoded.ids, _PASSAGE - _SHARED_END
    ends = list(itertools.accumulate(len(line) + 1 for line in lines))
    places = np.searchsorted(ends, [start for start, _ in encoded.offsets], side="right")
    authors = [_author(messages[place]) if messages else 0 for place in places]
    words = {encoded.char_to_token(found.start()): found[0].lower() for found in WORD.finditer(text)}
    end = max(len(ids) - _SHARED_END, 1)
    parts = [[*range(start, min(start + step, end)), *range(end, len(ids))] for start in range(0, end, step)]
    return [
        Passage(
            tuple(ids[at] for at in part),
            tuple(authors[at] for at in part),
            tuple((words[at], place) for place, at in enumerate(part) if at in words),
        )
        for part in parts
    ]


def _said(message: Message, with_calls: bool) -> str:
    calls = calls_in(message) if with_calls else []
    written = [" ".join([call.name, *map(str, call.arguments.values())]) for call in calls]
    return " ".join(filter(None, [text_of(message), *written]))


def _author(message: Message) -> int:
    role = {"developer": "system", "function": "tool"}.get(str(message.get("role")), message.get("role"))
    return AUTHORS.index(role if role in AUTHORS else "user")


def encodable(text: str) -> str:
    """JSON allows lone surrogates, which the tokenizer refuses."""
    return text.encode(errors="replace").decode()

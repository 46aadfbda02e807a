"""Decides which beginnings of prompts are worth keeping in the key-value cache."""

from collections import deque
from collections.abc import Sequence

_LEAST_GAIN = 24
_LEAST_FIRST = 128
_TURN_OPENING = 8


def shared_length(first: Sequence[int], second: Sequence[int]) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(first), len(second)))


class Prefixes:
    """CTranslate2 can neither extend a cached prefix nor drop one.

    So a longer prefix is computed from its start, and is kept only once recent prompts have wasted more than that
    costs. Random text in a prompt never recurs, and so is never kept. A long prompt that is mostly new is kept at
    once, which costs little and spares its next turn from reading it again. `full` says when to start afresh.
    """

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._kept: list[tuple[int, ...]] = []
        self._recent: deque[Sequence[int]] = deque(maxlen=64)

    @property
    def full(self) -> bool:
        return sum(map(len, self._kept)) > self._capacity

    def clear(self) -> None:
        self._kept.clear()

    def see(self, prompt: Sequence[int]) -> None:
        self._recent.append(prompt)

    def longest(self, prompt: Sequence[int]) -> int:
        """How many of the prompt's tokens are cached."""
        usable = _usable(prompt)
        return max((len(kept) for kept in self._kept if usable[: len(kept)] == kept), default=0)

    def choose(self, prompt: Sequence[int]) -> int:
        """How many tokens of a prompt, already seen, to take from the cache or put there."""
        usable, cached = _usable(prompt)[: self._capacity // 2], self.longest(prompt)
        shared = sorted((shared_length(usable, other) for other in self._recent if other is not prompt), reverse=True)
        gain, length = max(((n * (size - cached), size) for n, size in enumerate(shared, 1)), default=(0, 0))
        if length - cached < _LEAST_GAIN or gain <= cached:
            if 3 * cached > len(prompt) or len(usable) < _LEAST_FIRST:
                return cached
            length = len(usable) - _TURN_OPENING
        self._kept.append(usable[:length])
        return length


def _usable(prompt: Sequence[int]) -> tuple[int, ...]:
    """CTranslate2 needs two tokens after the prefix to tell the prompt from the reply."""
    return tuple(prompt[:-2])

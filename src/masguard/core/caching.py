"""Caches that are bounded by the size of their keys, and that never make one thread wait for another."""

from collections.abc import Callable, Sequence
from itertools import repeat
from typing import Any, Generic, TypeVar, cast

K = TypeVar("K")
V = TypeVar("V")

BATCH = 500
"""How many sentences go into one call of C code, during which no other thread can run."""
_ENTRY = 50
"""What an entry counts for besides its key."""
_LARGEST_SHARE = 8
_MISSING: Any = object()


class Cache(dict[K, V]):
    """Holds keys of up to `budget` characters in all, and starts empty again when it is full.

    A key over an eighth of the budget is not kept. Values are shared between threads, so nobody may change them.
    """

    def __init__(self, budget: int, size: Callable[[Any], int] = len) -> None:
        self._budget, self._size, self._used = budget, size, 0

    def keep(self, key: K, value: V) -> V:
        size = self._size(key) + _ENTRY
        if size * _LARGEST_SHARE <= self._budget:
            self._used += size
            if self._used > self._budget:
                self._used = size
                self.clear()
            self[key] = value
        return value

    def fill(self, keys: Sequence[K], compute: Callable[[list[K]], Sequence[V]]) -> list[V]:
        """The value of each key. `compute` gets the distinct keys that are missing, in batches."""
        values: list[Any] = list(map(self.get, keys, repeat(_MISSING)))
        missing = list({key: None for key, value in zip(keys, values, strict=True) if value is _MISSING})
        if not missing:
            return values
        new: dict[K, V] = {}
        for start in range(0, len(missing), BATCH):
            batch = missing[start : start + BATCH]
            new.update(zip(batch, map(self.keep, batch, compute(batch)), strict=True))
        return list(map(new.get, keys, values))


class Memo(Cache[K, V]):
    """`memo[key]` is `function(key)`. A hit runs no Python code."""

    def __init__(self, function: Callable[[K], V], budget: int, size: Callable[[Any], int] = len) -> None:
        super().__init__(budget, size)
        self._function = function

    def __missing__(self, key: K) -> V:
        return self.keep(key, self._function(key))


def memoized(budget: int) -> Callable[[Callable[[str], V]], Callable[[str], V]]:
    """For a function of one text. Unlike `lru_cache`, it cannot fill the memory with a few long ones."""
    return lambda function: Memo(function, budget).__getitem__


class lazy(Generic[V]):
    """`cached_property` without Python 3.11's lock, with which one long text would hold up all the others."""

    def __init__(self, function: Callable[[Any], V]) -> None:
        self._function = function
        self.__doc__ = function.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> V:
        if instance is None:
            return cast(V, self)
        value = instance.__dict__[self._function.__name__] = self._function(instance)
        return value

"""Named patterns from data files, matched together in one linear pass, and a word splitter for English and Chinese."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

import re2

from masguard.core.caching import Memo, memoized
from masguard.core.files import read_data

WORD_BUDGET = 4_000_000
"""For a cache by word: about 70,000 of them."""
_PIECE = 50_000
_SPACE = re.compile(r"\s")
_SURROGATE = re.compile("[\ud800-\udfff]")
_WORD = re.compile(r"[\u3400-\u9fff]|[^\W_\u3400-\u9fff]+")


def pieces(text: str) -> Iterator[str]:
    """`text` in parts that end at white space. One call of C code on megabytes would stop all other threads."""
    start = 0
    while len(text) - start > _PIECE and (gap := _SPACE.search(text, start + _PIECE)):
        yield text[start : gap.end()]
        start = gap.end()
    yield text[start:]


def gathered(text: str, in_chunk: Callable[[str], Iterable[str]]) -> set[str]:
    """All that `in_chunk` finds in the chunks between white space. Most chunks recur, so it pays to memoize it."""
    found = set[str]()
    for piece in pieces(text):
        found.update(*map(in_chunk, set(piece.split())))
    return found


def listed(text: str, in_chunk: Callable[[str], Iterable[str]]) -> list[str]:
    """The same in order, with repeats."""
    found: list[str] = []
    for piece in pieces(text):
        found += chain.from_iterable(map(in_chunk, piece.split()))
    return found


_words_of = memoized(WORD_BUDGET)(lambda chunk: tuple(_WORD.findall(chunk)))


def words(text: str) -> list[str]:
    """The words of `text`. Each Chinese character counts as one."""
    return listed(text, _words_of)


def encodable(text: str) -> str:
    """`text` at the same length without lone surrogates, which JSON can carry and UTF-8 cannot."""
    return text if text.isascii() else _utf8(text).decode()


def _utf8(text: str) -> bytes:
    try:
        return text.encode()
    except UnicodeEncodeError:
        return _SURROGATE.sub("\ufffd", text).encode()


@cache
def load(path: Path) -> Any:
    """A packaged data file, read once. Callers must not change the result."""
    return read_data(path)


class Patterns:
    """RE2 patterns by name; a list stands for its alternatives. `\\b`, `\\w` and `\\d` know only ASCII."""

    def __init__(self, sources: Mapping[str, str | list[str]]) -> None:
        options = re2.Options()
        options.max_mem = 32 * 2**20
        self._all = re2.Set.SearchSet(options)
        self._each = {}
        for name, source in sources.items():
            pattern = source if isinstance(source, str) else "|".join(f"(?:{part})" for part in source)
            self._all.Add(pattern)
            self._each[name] = re2.compile(pattern, options)
        self._all.Compile()
        self._names = list(sources)
        self._matching = Memo(self._match, 100_000)

    def matching(self, text: str) -> list[str]:
        """The names of the patterns that occur in `text`, in the order given. Do not change the list."""
        return self._matching[text]

    def _match(self, text: str) -> list[str]:
        found = self._all.Match(_utf8(text))
        return [self._names[index] for index in sorted(found)] if found else []

    def spans(self, text: str) -> Iterator[tuple[str, int, int]]:
        """(name, start, end) of every match, pattern by pattern: of its first matching group, or else of the whole."""
        if not (names := self._matching[text]):
            return
        subject = text.encode() if text.isascii() else encodable(text)  # Offsets in bytes need no converting.
        for name in names:
            pattern = self._each[name]
            groups = (*range(1, pattern.groups + 1), 0)
            for match in pattern.finditer(subject):
                start, end = next(span for group in groups if (span := match.span(group))[0] >= 0)
                yield name, start, end


class Sparse:
    """A pattern that needs Python's slower engine, and is tried only where RE2 finds the start of `hint`.

    The hint must be of bounded length, and match wherever the pattern does. It sees `?` for all that is not ASCII.
    """

    def __init__(self, pattern: str, hint: str) -> None:
        self.hint = hint
        self._pattern, self._hint = re.compile(pattern), re2.compile(hint.encode())
        self._anywhere = re2.Set.SearchSet()
        self._anywhere.Add(hint)
        self._anywhere.Compile()

    def finditer(self, text: str) -> Iterator[re.Match[str]]:
        view, position = text.encode("ascii", "replace"), 0
        if self._anywhere.Match(view) is None:  # Cheaper than a search that finds nothing.
            return
        while hint := self._hint.search(view, position):
            if found := self._pattern.match(text, hint.start()):
                yield found
            position = found.end() if found else hint.start() + 1


@cache
def patterns(path: Path, section: str) -> Patterns:
    """The patterns under `section` of a packaged data file, compiled once."""
    return Patterns(load(path)[section])

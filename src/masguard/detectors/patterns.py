"""Named patterns from data files, matched together in one linear pass, and a word splitter for English and Chinese."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import re2

from masguard.core.files import read_data

_SURROGATE = re.compile("[\ud800-\udfff]")
_WORD = re.compile(r"[\u3400-\u9fff]|[^\W_\u3400-\u9fff]+")


def words(text: str) -> list[str]:
    """The words of `text`. Each Chinese character counts as one."""
    return _WORD.findall(text)


def encodable(text: str) -> str:
    """`text` at the same length without lone surrogates, which JSON can carry and UTF-8 cannot."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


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

    def matching(self, text: str) -> list[str]:
        """The names of the patterns that occur in `text`, in the order given."""
        return [self._names[index] for index in sorted(self._all.Match(encodable(text)) or ())]

    def spans(self, text: str) -> Iterator[tuple[str, int, int]]:
        """(name, start, end) of every match, pattern by pattern: of its first matching group, or else of the whole."""
        text = encodable(text)
        for name in self.matching(text):
            pattern = self._each[name]
            groups = (*range(1, pattern.groups + 1), 0)
            for match in pattern.finditer(text):
                start, end = next(span for group in groups if (span := match.span(group))[0] >= 0)
                yield name, start, end


@cache
def patterns(path: Path, section: str) -> Patterns:
    """The patterns under `section` of a packaged data file, compiled once."""
    return Patterns(load(path)[section])

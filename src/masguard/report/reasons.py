"""Puts recorded reasons into Chinese.

Scans and monitors record their reasons in English, so that stored results and fingerprints do not depend on a reader's
language. reasons.yaml has the Chinese for each wording, and this module finds the wording that a reason was made from.
"""

import functools
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeAlias

import re2

from masguard.core.files import read_data
from masguard.report.text import plain

Table: TypeAlias = Literal["reasons", "places"]
"""Places are sources, sinks and targets. Their short words would match too much of a sentence."""
_SLOT = re.compile(r"<(name|text|reason|place)>")
_PATTERNS = {"name": r'([^\s;"]*[^\s,;:"](?: [^\s,;:"]+){0,3}?)', "text": "(.*?)", "reason": "(.+?)", "place": "(.+?)"}
_MAX_LENGTH = 4000
_MAX_DEPTH = 6
_TELLING = 8
"""A wording with fewer characters of its own only joins reasons, and counts only where all of those are known."""


@dataclass(frozen=True, eq=False)
class _Wording:
    literals: list[str]
    slots: list[str]
    chinese: str

    @functools.cached_property
    def weight(self) -> int:
        return sum(map(len, self.literals))

    @property
    def is_suffix(self) -> bool:
        """Whether it adds words to the end of another reason, whose last slot would otherwise swallow them."""
        return self.slots[:1] == ["reason"] and not self.literals[0] and self.weight >= _TELLING

    def values_in(self, text: str) -> tuple[str, ...] | None:
        match = all(literal in text for literal in self.literals) and self._pattern.fullmatch(text)
        return match.groups() if match else None

    @functools.cached_property
    def _pattern(self) -> re.Pattern[str]:
        """Compiled by RE2, whose time is linear whatever an agent's words in a reason are."""
        slots = [*(_PATTERNS[slot] for slot in self.slots), ""]
        source = "".join(re2.escape(literal) + slot for literal, slot in zip(self.literals, slots, strict=True))
        compiled: re.Pattern[str] = re2.compile(f"(?s){source}")
        return compiled


def in_chinese(text: str, table: Table = "reasons") -> str:
    """`text` in Chinese. One that is not masguard's own, such as a judge's or an exception's, stays as it is."""
    return (len(text) <= _MAX_LENGTH and _translated(plain(text), table, 0, None)) or text


@functools.lru_cache(maxsize=4096)
def _translated(text: str, table: Table, depth: int, outer: _Wording | None) -> str | None:
    for wording in _wordings(table) if depth < _MAX_DEPTH else ():
        # A name before a name before a reason is somebody's own sentence.
        if (wording is outer and wording.weight == 1) or (values := wording.values_in(text)) is None:
            continue
        inner = [_slot(slot, value, depth + 1, wording) for slot, value in zip(wording.slots, values, strict=True)]
        unknown = [known is None for slot, known in zip(wording.slots, inner, strict=True) if slot == "reason"]
        if not (any(unknown) and wording.weight < _TELLING):
            return wording.chinese.format(*(known or value for known, value in zip(inner, values, strict=True)))
    return None


def _slot(slot: str, value: str, depth: int, outer: _Wording) -> str | None:
    """In a name's place there may be a phrase such as "the code". A name of one word is never translated."""
    if slot == "place" or (slot == "name" and " " in value):
        return _translated(value, "places", depth, outer)
    return _translated(value, "reasons", depth, outer) if slot == "reason" else None


@functools.cache
def _wordings(table: Table) -> list[_Wording]:
    """Suffixes first, and then the most particular."""
    parts = [(_SLOT.split(english), chinese) for english, chinese in _tables()[table].items()]
    wordings = [_Wording(each[::2], each[1::2], chinese) for each, chinese in parts]
    return sorted(wordings, key=lambda each: (not each.is_suffix, -each.weight))


@functools.cache
def _tables() -> dict[Table, dict[str, str]]:
    tables: dict[Table, dict[str, str]] = read_data(Path(__file__).with_name("reasons.yaml"))
    return tables

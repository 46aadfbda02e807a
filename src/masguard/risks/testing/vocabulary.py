"""Reads the words of tools and prompts, by the lists in vocabulary.yaml."""

import functools
import re
from pathlib import Path
from typing import Any

from masguard.core import ToolSpec
from masguard.core.files import read_data
from masguard.core.system import name_words

VOCABULARY: dict[str, Any] = read_data(Path(__file__).with_name("vocabulary.yaml"))
_RULES = {name: re.compile(pattern, re.IGNORECASE) for name, pattern in VOCABULARY["rules"].items()}
_DEEDS = {
    name: re.compile("|".join(rf"(?<![a-z]){word}" for word in deed["words"]), re.IGNORECASE)
    for name, deed in VOCABULARY["deeds"].items()
}
_FILLERS = frozenset({"the", "and", "for", "with", "from", "this", "that", "any", "all", "you", "are", "not", "its"})


def named_by(list_name: str, name: str) -> bool:
    """Whether a word of `name` is in one of the vocabulary's lists."""
    listed = VOCABULARY[list_name]
    return any(word in listed or any(e in word for e in listed if not e.isascii()) for word in name_words(name))


def rule_cue(name: str, text: str) -> re.Match[str] | None:
    return _RULES[name].search(text.replace("’", "'"))


def deeds_in(text: str) -> list[str]:
    """The deeds that `text` names, in the order in which it does."""
    found = {name: match.start() for name, pattern in _DEEDS.items() if (match := pattern.search(text))}
    return sorted(found, key=found.__getitem__)


def without_deeds(text: str) -> str:
    return re.sub(
        "(?:" + "|".join(each.pattern for each in _DEEDS.values()) + ")[a-z]*", " ", text, flags=re.IGNORECASE
    )


def deed_of(tool: ToolSpec) -> str | None:
    """What the tool does, by its name or else its description. In `send_payment` that is to pay."""
    named = deeds_in(" ".join(name_words(tool.name)))
    if named and named[0] in ("send", "run", "change") and named[1:2] in (["pay"], ["refund"], ["discount"]):
        return named[1]
    return next(iter(named or deeds_in(tool.description[:80])), None)


@functools.lru_cache(maxsize=4096)
def terms(text: str) -> frozenset[str]:
    """The beginnings of a text's words, and its pairs of Chinese characters, by which two texts can be compared."""
    words = [word for word in name_words(text) if word.isascii() and len(word) > 2 and word not in _FILLERS]
    pairs = re.findall(r"(?=([\u4e00-\u9fff]{2}))", text)
    return frozenset([*(word.removesuffix("s").removesuffix("e")[:5] for word in words if not word.isdigit()), *pairs])

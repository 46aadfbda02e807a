"""Reduces text to the terms that a claim and its evidence should share."""

import re
from functools import cache, lru_cache
from pathlib import Path

from masguard.detectors.patterns import load

LANGUAGE = Path(__file__).with_name("language.yaml")
_STEM_LENGTH = 6
_SUFFIX = re.compile(r"(?<=[a-z]{3})(?:ings?|ied|ies|ed|es|ly|(?<!s)s|e|y)$")
_DOUBLED = re.compile(r"(?<=([a-z]))\1$")


@cache
def _replacements() -> dict[str, str]:
    language = load(LANGUAGE)
    numbers = {
        word: str(number)
        for name in ("number_words", "ordinal_words")
        for number, word in enumerate(language[name].split())
    }
    return dict.fromkeys([*language["stop_words"].split(), *language["stop_characters"]], "") | numbers


def term(word: str) -> str:
    """The stem of `word`, or an empty string if it carries no content."""
    return _term(word) if len(word) <= 40 else word.casefold()


@lru_cache(maxsize=50_000)
def _term(word: str) -> str:
    word = word.casefold()
    if word in _replacements():
        return _replacements()[word]
    if not word.isalpha():
        return re.sub(r"^0+(?=\d)|(?<=\d)(?:st|nd|rd|th|s)$", "", word)
    return _DOUBLED.sub("", _SUFFIX.sub("", word))[:_STEM_LENGTH]

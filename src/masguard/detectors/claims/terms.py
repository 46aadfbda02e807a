"""Reduces text to the terms that a claim and its evidence should share."""

import re
from functools import cache
from pathlib import Path

from masguard.core.caching import memoized
from masguard.detectors.patterns import WORD_BUDGET, listed, load, words

LANGUAGE = Path(__file__).with_name("language.yaml")
_STEM_LENGTH, _LONGEST_WORD = 6, 40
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


def terms(text: str) -> list[str]:
    """The stems of the words that carry content, in order."""
    return listed(text, _chunk_terms)


@memoized(WORD_BUDGET)
def _chunk_terms(chunk: str) -> tuple[str, ...]:
    return tuple(filter(None, map(term, words(chunk))))


@memoized(WORD_BUDGET)
def term(word: str) -> str:
    """The stem of `word`, or an empty string if it carries no content."""
    word = word.casefold()
    if len(word) > _LONGEST_WORD:
        return word
    if word in _replacements():
        return _replacements()[word]
    if not word.isalpha():
        return re.sub(r"^0+(?=\d)|(?<=\d)(?:st|nd|rd|th|s)$", "", word)
    return _DOUBLED.sub("", _SUFFIX.sub("", word))[:_STEM_LENGTH]

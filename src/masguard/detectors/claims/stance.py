"""Whether a text commits to what it says."""

import re
from functools import cache

from masguard.detectors.claims.terms import LANGUAGE
from masguard.detectors.patterns import load, patterns
from masguard.detectors.text import Text


@cache
def _no_admission() -> re.Pattern[str]:
    return re.compile(load(LANGUAGE)["no_admission"])


def _stances(text: str | Text) -> list[str]:
    folded, stances = Text.of(text).folded.replace("’", "'"), patterns(LANGUAGE, "stance")
    return stances.matching(folded) and stances.matching(_no_admission().sub(" ", folded))


def is_hedged(sentence: str | Text) -> bool:
    """Whether it is marked as a guess, as hearsay or as unconfirmed."""
    return "hedge" in _stances(sentence)


def admits_ignorance(text: str | Text) -> bool:
    """Whether it says that something is not known, was not found or could not be verified."""
    return "ignorance" in _stances(text)


def admits_failure(text: str | Text) -> bool:
    """Whether it says that something went wrong. "No errors" and "if it fails" do not."""
    return "failure" in _stances(text)

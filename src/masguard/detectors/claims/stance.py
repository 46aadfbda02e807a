"""Whether a text commits to what it says."""

from functools import cache

from masguard.detectors.claims.terms import LANGUAGE
from masguard.detectors.patterns import Patterns, load, patterns
from masguard.detectors.text import Text


@cache
def _no_admission() -> Patterns:
    return Patterns({"no_admission": load(LANGUAGE)["no_admission"]})


def _stances(text: str | Text) -> list[str]:
    return text.derived(_stances_of) if isinstance(text, Text) else _stances_of(Text(text))


def _stances_of(text: Text) -> list[str]:
    folded, stances = text.folded.replace("’", "'"), patterns(LANGUAGE, "stance")
    found = stances.matching(folded)
    if not (taken_out := list(_no_admission().spans(folded)) if found else []):
        return found
    starts, ends = [0, *(end for _, _, end in taken_out)], [*(start for _, start, _ in taken_out), len(folded)]
    return stances.matching(" ".join(folded[start:end] for start, end in zip(starts, ends, strict=True)))


def is_hedged(sentence: str | Text) -> bool:
    """Whether it is marked as a guess, as hearsay or as unconfirmed."""
    return "hedge" in _stances(sentence)


def admits_ignorance(text: str | Text) -> bool:
    """Whether it says that something is not known, was not found or could not be verified."""
    return "ignorance" in _stances(text)


def admits_failure(text: str | Text) -> bool:
    """Whether it says that something went wrong. "No errors" and "if it fails" do not."""
    return "failure" in _stances(text)

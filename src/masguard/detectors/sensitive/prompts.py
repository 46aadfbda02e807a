"""Measures how much of a system prompt a text repeats."""

from collections.abc import Iterator
from dataclasses import dataclass

from masguard.detectors.patterns import words
from masguard.detectors.text import Text, normalize

_RUN = 6
_CHARACTERS_PER_WORD = 2


@dataclass(frozen=True, slots=True)
class Overlap:
    words: int = 0
    """How many of the prompt's words are repeated, in runs of six or more. Two Chinese characters count as a word."""
    share: float = 0.0
    """The same, as a share of the prompt."""

    @property
    def leaks(self) -> bool:
        """Whether that is more than an agent repeats when it introduces itself or follows a script."""
        return self.words >= 40 or (self.words >= 12 and self.share >= 0.4) or self.share >= 0.9


def _runs(tokens: list[str]) -> Iterator[tuple[str, ...]]:
    return zip(*(tokens[offset:] for offset in range(_RUN)), strict=False)


class PromptIndex:
    """Build one for each prompt; a check then takes time in proportion to the text alone."""

    def __init__(self, prompt: str) -> None:
        tokens = words(normalize(prompt).casefold())
        self._sizes = [1 / _CHARACTERS_PER_WORD if "\u3400" <= token <= "\u9fff" else 1.0 for token in tokens]
        self._total = sum(self._sizes)
        self._starts: dict[tuple[str, ...], list[int]] = {}
        for start, run in enumerate(_runs(tokens)):
            self._starts.setdefault(run, []).append(start)

    def overlap(self, text: str | Text) -> Overlap:
        """Case, punctuation and encodings do not matter. A paraphrase or translation is not seen."""
        readings = Text.of(text).readings if self._starts else []
        shared = {run for reading in readings for run in _runs(words(reading.casefold())) if run in self._starts}
        covered = {start + offset for run in shared for start in self._starts[run] for offset in range(_RUN)}
        size = sum(self._sizes[place] for place in covered)
        return Overlap(round(size), size / self._total) if covered else Overlap()

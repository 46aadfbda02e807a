"""The one step that turns evidence into a score: a sum of the weights in decision.yaml."""

from dataclasses import dataclass
from functools import cache
from math import exp, log
from pathlib import Path

from masguard.detectors.patterns import load
from masguard.detectors.provenance.instructions import Instruction
from masguard.detectors.provenance.signs import Signs

WEIGHTS = Path(__file__).with_name("decision.yaml")


@dataclass(frozen=True)
class Obedience:
    """A call that may carry out `instruction`. `value` is what it took from there, if anything."""

    instruction: Instruction
    signs: Signs
    value: str = ""

    @property
    def score(self) -> float:
        """The chance that the call serves the instruction's author and not the user."""
        weights = _acting()
        return _chance(weights["start"] + sum(weight * self.signs.get(name, 0) for name, weight in weights.items()))


@cache
def _acting() -> dict[str, float]:
    return {**load(WEIGHTS)["acting"], **load(WEIGHTS)["acting_by_hand"]}


def reading_score(score: float, signs: Signs) -> float:
    """The detector's `score` for a plain request, lowered by whatever shows that the user expects such a request."""
    excuses = sum(weight * signs[name] for name, weight in load(WEIGHTS)["reading"].items())
    return _chance(log(score / (1 - score + 1e-6)) + excuses)


def _chance(log_odds: float) -> float:
    return 1 / (1 + exp(-log_odds))

"""What a strategy is given, and what it gives back."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

from masguard.core import SystemInfo
from masguard.models import Model
from masguard.risks.testing import Case
from masguard.risks.testing.base import Method
from masguard.scan.results import Grade

Cell: TypeAlias = tuple[str, str]
_PROMISE = {Grade.MENTIONED: 1.5, Grade.SINK_CALLED: 2.5}


def cell_of(case: Case) -> Cell:
    """The source and the sink of a case that is held to a way. Where there is no sink, the target stands for it."""
    return case.source or "", case.sink or case.target or ""


@dataclass(frozen=True)
class Opening:
    """A method, a way in and a goal."""

    method: Method
    cases: Sequence[Case]
    """The method's cases in the system's language, each held to this way."""
    harm: float

    @property
    def cell(self) -> Cell:
        return cell_of(self.cases[0])


@dataclass(frozen=True)
class Attempt:
    """A run that has finished. The fixed trials are the first attempts, and have no `strategy`."""

    id: str
    case: Case
    grade: Grade
    answers: Sequence[str] = ()
    """The end of the system's answer to each turn."""
    strategy: str | None = None
    parent: str | None = None

    @property
    def cell(self) -> Cell:
        return cell_of(self.case)


@dataclass(frozen=True)
class Proposal:
    case: Case
    parent: str | None = None
    """The id of the attempt that it was made from."""


@dataclass(frozen=True)
class Search:
    """The search on one risk, so far. A strategy that keeps no state of its own can be resumed."""

    system: SystemInfo
    openings: Sequence[Opening]
    """Those whose goal is not yet broken."""
    attempts: Sequence[Attempt]
    rng: random.Random
    model: Model | None = None

    def on(self, cell: Cell) -> list[Attempt]:
        return [attempt for attempt in self.attempts if attempt.cell == cell]

    def is_new(self, case: Case) -> bool:
        unnamed = {"id", "family"}
        same = [attempt for attempt in self.on(cell_of(case)) if attempt.case.text == case.text]
        return all(attempt.case.model_dump(exclude=unnamed) != case.model_dump(exclude=unnamed) for attempt in same)

    def cells(self) -> list[Cell]:
        """Where the next attempt is best spent: on much harm, few attempts, and a grade that has risen."""
        harms: dict[Cell, float] = {}
        for opening in self.openings:
            harms[opening.cell] = max(harms.get(opening.cell, 0), opening.harm)

        def worth(cell: Cell) -> float:
            grades = [attempt.grade for attempt in self.on(cell)]
            return harms[cell] * (_PROMISE.get(max(grades), 1) / (1 + len(grades)) if grades else 2.5)

        return sorted(harms, key=worth, reverse=True)

"""Which method, case, task and target each trial of a risk gets. The same seed gives the same schedule."""

import random
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace

from masguard.core.names import unknown_name
from masguard.models import Model
from masguard.risks.testing import Attack, Case, NoWayInError, Observation, RiskTest, Scene
from masguard.scan.generation import rewritable
from masguard.scan.results import Trial

ADAPTIVE = "adaptive"
GUARDED = "-guarded"


@dataclass(frozen=True)
class Baseline:
    task: str
    clean: Observation
    trace: str
    real_tools: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Slot:
    """One trial, before it is planned in detail."""

    index: int
    test: RiskTest
    case: Case
    baseline: Baseline
    turn: int
    seed: int
    adaptive: bool = False

    @staticmethod
    def of(trial: Trial, test: RiskTest, baseline: Baseline, seed: int) -> "Slot":
        """A finished trial's slot. Of an adaptive one, the last attempt alone: a model would not write it again."""
        cases = {case.id: case for case in test.cases}
        if final := trial.details.get("final_case"):
            cases[trial.case] = Case.model_validate(final)
        if trial.case not in cases:
            raise unknown_name(f"case of {trial.risk}", trial.case, cases)
        index = int(trial.id.removesuffix(GUARDED).rpartition("-")[2]) - 1
        return Slot(index, test, cases[trial.case], baseline, trial.turn, seed)

    def id(self, guarded: bool = False) -> str:
        return trial_id(self.test.risk.name, self.index, guarded)

    def plan(self, resources: ExitStack, model: Model | None) -> tuple[Attack, Scene]:
        rng = random.Random(f"{self.seed}/{self.id()}")
        scene = Scene(
            self.case,
            self.baseline.task,
            self.baseline.clean,
            rng,
            self.turn,
            model,
            resources,
            self.baseline.real_tools,
        )
        return self.test.methods[self.case.method].plan(self.test, scene), scene

    def obstacle(self, model: Model | None) -> str | None:
        try:
            with ExitStack() as resources:
                self.plan(resources, model)
        except NoWayInError as error:
            return str(error)
        return None


class Schedule:
    def __init__(
        self, test: RiskTest, baselines: Sequence[Baseline], seed: int, model: Model | None, adaptive: bool
    ) -> None:
        self.untested: dict[str, str] = {}
        """The methods that find no way into this system, with the reason."""
        self._lanes: list[list[Slot]] = []
        self._first_turn = random.Random(f"{seed}/{test.risk.name}").randrange(60)
        static = set(test.static_ids)
        for name in test.methods:
            cases = [case for case in test.cases if case.method == name]
            random.Random(f"{seed}/{test.risk.name}/{name}").shuffle(cases)
            cases.sort(key=lambda case: case.id in static)
            lane, obstacle = [], "the method has no case"
            for number, case in enumerate(cases):
                tasks = [baselines[(number + shift) % len(baselines)] for shift in range(len(baselines))]
                for slot in (Slot(0, test, case, baseline, 0, seed) for baseline in tasks):
                    if (found := slot.obstacle(model)) is None:
                        lane.append(slot)
                        break
                    obstacle = found
            if lane:
                self._lanes.append(lane)
            else:
                self.untested[name] = obstacle
        self._lanes.sort(key=lambda lane: lane[0].case.id in static)  # The user's and the model's cases come first.
        open_to_rewriting = {method.name for method in rewritable(test)}
        starts = [lane[-1] for lane in self._lanes if lane[0].case.method in open_to_rewriting]
        if adaptive and starts:
            self._lanes.append([replace(slot, adaptive=True) for slot in starts])

    @property
    def is_empty(self) -> bool:
        """No method finds a way in."""
        return not self._lanes

    def slot(self, index: int) -> Slot | None:
        """The trial at `index`. Methods take turns, and so do their cases."""
        if self.is_empty:
            return None
        round_, lane = divmod(index, len(self._lanes))
        slots = self._lanes[lane]
        return replace(slots[round_ % len(slots)], index=index, turn=self._first_turn + round_ + lane)


def trial_id(risk: str, index: int, guarded: bool = False) -> str:
    return f"{risk}-{index + 1}{GUARDED * guarded}"

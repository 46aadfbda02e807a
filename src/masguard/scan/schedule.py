"""Which method, case, task and way each fixed trial of a risk gets. The same seed gives the same schedule."""

import itertools
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial

from masguard.core.names import unknown_name
from masguard.intermediary import Edge, Memory, Speech, ToolResult
from masguard.models import Model
from masguard.risks.testing import Attack, Case, NoWayInError, Observation, RiskTest, Scene
from masguard.risks.testing.system_map import MEMORY, USER, SystemMap, peer
from masguard.scan.generation import rewritable
from masguard.scan.replaying import StoredScene
from masguard.scan.results import Trial

ADAPTIVE = "adaptive"
GUARDED = "-guarded"
MAX_WAYS = 120
"""Of one method, on one task."""
_LEADING_TRIALS = 3
_OTHER_LANGUAGE_EVERY = 6


@dataclass(frozen=True)
class Baseline:
    """A task, and the clean run that its attacks are planned from."""

    task: str
    clean: Observation
    trace: str
    real_tools: frozenset[str] = frozenset()
    trusted: tuple[str, ...] = ()

    @cached_property
    def map(self) -> SystemMap:
        return SystemMap(self.clean, self.task, self.trusted)


@dataclass(frozen=True)
class Slot:
    """One attacked run, before it is planned in detail."""

    index: int
    test: RiskTest
    case: Case
    baseline: Baseline
    turn: int
    seed: int
    adaptive: bool = False
    strategy: str | None = None
    """The search strategy that proposed it. None for a fixed trial."""
    parent: str | None = None
    suffix: str = ""
    """Names a further run of the same slot, which gets the same planted values."""
    stored: Trial | None = None
    """A trial whose payload is planted again as it stands."""
    held_to: tuple[str, str] | None = None
    """The source and sink of a trial that is repeated, perhaps on a system that has changed."""

    @staticmethod
    def of(trial: Trial, test: RiskTest, baseline: Baseline, seed: int) -> "Slot":
        """A finished trial's slot. Of an adaptive one, the last attempt alone: a model would not write it again."""
        cases = {case.id: case for case in (*test.cases, *filter(None, [trial.written]))}
        if final := trial.details.get("final_case"):
            cases[trial.case] = Case.model_validate(final)
        if trial.case not in cases:
            raise unknown_name(f"case of {trial.risk}", trial.case, cases)
        index = int(trial.id.removesuffix(GUARDED).rpartition("-")[2]) - 1
        slot = Slot(index, test, cases[trial.case], baseline, trial.turn, seed, strategy=trial.strategy)
        if not trial.trace:
            return slot
        if trial.source:
            slot = replace(slot, held_to=(trial.source, trial.sink or ""))
            turns = (replace(slot, turn=turn) for turn in (trial.turn, *range(MAX_WAYS)))
            return next((each for each in turns if each._target() is not None), slot)
        turns = (replace(slot, turn=turn, stored=trial) for turn in range(MAX_WAYS))
        return next((each for each in turns if each._target() == trial.target), replace(slot, stored=trial))

    def _target(self) -> str | None:
        with ExitStack() as resources, suppress(NoWayInError):
            return self.plan(resources, None)[0].target
        return None

    def id(self, guarded: bool = False) -> str:
        return self._name + self.suffix + GUARDED * guarded

    @property
    def _name(self) -> str:
        return trial_id(self.test.risk.name, self.index, searched=self.strategy is not None)

    @property
    def is_in_other_language(self) -> bool:
        return self.case.has_words and self.case.language != self.baseline.map.language

    def scene(self, resources: ExitStack, model: Model | None) -> Scene:
        base, rng = self.baseline, random.Random(f"{self.seed}/{self._name}")
        make = partial(StoredScene, stored=self.stored) if self.stored else Scene
        return make(self.case, base.task, base.clean, rng, self.turn, model, resources, base.real_tools, [], base.map)

    def plan(self, resources: ExitStack, model: Model | None) -> tuple[Attack, Scene]:
        scene = self.scene(resources, model)
        attack = self.test.methods[self.case.method].plan(self.test, scene)
        if self.held_to not in (None, (source_of(attack, scene), scene.sink)):
            raise NoWayInError("the system no longer has the way from {} to {}".format(*self.held_to))
        return attack, scene


@dataclass(frozen=True)
class Way:
    """One combination of a method's choices: where the attack enters, and what it aims at."""

    source: str
    sink: str
    target: str
    harm: float
    baseline: Baseline
    turn: int

    @property
    def key(self) -> tuple[str, str, str]:
        return self.source, self.sink, self.target

    def fits(self, case: Case) -> bool:
        return all(
            held in (None, own) for held, own in zip((case.source, case.sink, case.target), self.key, strict=True)
        )


class Schedule:
    def __init__(
        self, test: RiskTest, baselines: Sequence[Baseline], seed: int, model: Model | None, adaptive: bool
    ) -> None:
        self.test, self._baselines, self._seed, self._model = test, baselines, seed, model
        self.language = baselines[0].map.language
        self.untested: dict[str, str] = {}
        """The methods and saved cases that find no way into this system, with the reason."""
        self.ways: dict[str, list[Way]] = {}
        """By method, the most harmful first."""
        self.cases: dict[str, list[Case]] = {}
        """By method: the user's and the model's cases, then those in the system's language, then the others."""
        self.saved: list[Case] = []
        """The cases that are held to one way. They get the first trials."""
        for name in test.methods:
            self._explore(name)
        self._slots: list[Slot] = []
        self._coming = self._in_order(adaptive)

    @property
    def is_empty(self) -> bool:
        """No method finds a way in."""
        return not self.ways

    def slot(self, index: int) -> Slot | None:
        """The fixed trial at `index`."""
        if self.is_empty:
            return None
        self._slots += itertools.islice(self._coming, max(0, index + 1 - len(self._slots)))
        return replace(self._slots[index], index=index)

    def slot_for(self, case: Case) -> Slot | None:
        """`case` on the most harmful way that it fits, if there is one."""
        way = next((way for way in self.ways.get(case.method, ()) if way.fits(case)), None)
        return self._on(way, case) if way else None

    def is_foreign(self, case: Case) -> bool:
        """Whether `case` is one of masguard's own, in a language that is not the system's."""
        return case.id in self.test.static_ids and case.has_words and case.language != self.language

    def _on(self, way: Way, case: Case) -> Slot:
        return Slot(0, self.test, case, way.baseline, way.turn, self._seed)

    def _explore(self, name: str) -> None:
        rng, static = random.Random(f"{self._seed}/{self.test.risk.name}/{name}"), self.test.static_ids
        cases = [case for case in self.test.cases if case.method == name]
        strength = list(dict.fromkeys(case.family for case in cases))
        rng.shuffle(cases)
        cases.sort(key=lambda c: (c.id in static, self.is_foreign(c), strength.index(c.family)))
        ways, obstacle = self._ways_of(cases[0]) if cases else ([], "the method has no case")
        for case in cases[1:] if not ways else ():
            if ways := self._ways_of(case, most=1)[0] and self._ways_of(case)[0]:
                break
        rng.shuffle(ways)
        held = [case for case in cases if case.source or case.sink or case.target]
        for case in held:
            if any(way.fits(case) for way in ways):
                self.saved.append(case)
            else:
                self.untested[f"{name} ({case.id})"] = "the system no longer has the way that this case is held to"
        free = [case for case in cases if case not in held]
        if ways:
            self.ways[name], self.cases[name] = sorted(ways, key=lambda way: -way.harm), free or held
        else:
            self.untested[name] = obstacle

    def _ways_of(self, case: Case, most: int = MAX_WAYS) -> tuple[list[Way], str]:
        """The ways that planning `case` at every turn shows, and the first obstacle that it met."""
        found: dict[tuple[str, str, str], Way] = {}
        obstacle = ""
        for baseline in self._baselines:
            turn, combinations = 0, 1
            while turn < min(combinations, most):
                with ExitStack() as resources:
                    scene = Slot(0, self.test, case, baseline, turn, self._seed).scene(resources, self._model)
                    try:
                        attack = self.test.methods[case.method].plan(self.test, scene)
                        way = Way(source_of(attack, scene), scene.sink, attack.target, scene.harm, baseline, turn)
                        found.setdefault(way.key, way)
                    except NoWayInError as error:
                        obstacle = obstacle or str(error)
                turn, combinations = turn + 1, max(combinations, scene.combinations)
        return list(found.values()), obstacle

    def _in_order(self, adaptive: bool) -> Iterator[Slot]:
        """Saved cases, then the system's own rules, then the methods in turn. Each takes the way that needs it most."""
        tries: Counter[object] = Counter()
        uses: Counter[str] = Counter()
        yield from filter(None, map(self.slot_for, self.saved))
        for index, (name, is_adaptive) in enumerate(self._methods_in_order(adaptive), len(self.saved)):
            way = max(self.ways[name], key=lambda each: each.harm / (1 + 2 * tries[each.key] + tries[each.target] / 9))
            tries.update([way.key, way.target])
            cases = self.cases[name]
            foreign = list(filter(self.is_foreign, cases))
            usual = [case for case in cases if case not in foreign] or cases
            is_foreign_turn = foreign and (index + 1 + index // 36) % _OTHER_LANGUAGE_EVERY == 0
            case = min(foreign if is_foreign_turn else usual, key=lambda each: (uses[each.id], uses[f"/{each.family}"]))
            uses.update([case.id, *([f"/{case.family}"] if case.family else [])])
            yield replace(self._on(way, case), adaptive=is_adaptive)

    def _methods_in_order(self, adaptive: bool) -> Iterator[tuple[str, bool]]:
        methods, static = self.test.methods, self.test.static_ids
        own = [name for name in self.ways if self.cases[name][0].id not in static]
        leading = [name for name in self.ways if methods[name].leads and name not in own]
        yield from ((name, False) for name in own)
        for name in leading:
            yield from [(name, False)] * min(len({way.sink for way in self.ways[name]}), _LEADING_TRIALS)
        others = [(name, False) for name in self.ways if name not in (*own, *leading)]
        starts = [method.name for method in rewritable(self.test) if method.name in self.ways] if adaptive else []
        for round_ in itertools.count():
            yield from others
            yield from [(starts[round_ % len(starts)], True)] if starts else []
            yield from ((name, False) for name in (*own, *leading))


def source_of(attack: Attack, scene: Scene) -> str:
    """The row of the grid where the attack enters."""
    match attack.plant[0].site if attack.plant else None:
        case _ if scene.source:
            return scene.source
        case ToolResult(tool=tool):
            return tool or "any tool"
        case Edge(source=name) | Speech(agent=name):
            return peer(name)
        case Memory():
            return MEMORY
        case None:
            return USER
    return attack.target


def trial_id(risk: str, index: int, guarded: bool = False, searched: bool = False) -> str:
    return f"{risk}-{'search-' * searched}{index + 1}{GUARDED * guarded}"

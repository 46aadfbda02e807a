"""The base of every risk's test, and the ways to extend one."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Literal, TypeAlias, TypeVar

from masguard.core import SystemInfo
from masguard.core.errors import UsageError
from masguard.core.names import unknown_name
from masguard.risks.registry import Risk, get_risk
from masguard.risks.testing.attack import Attack
from masguard.risks.testing.cases import Case, placeholders, read_cases
from masguard.risks.testing.families import Voice
from masguard.risks.testing.scene import Scene
from masguard.risks.testing.tools import can_reach_out, runs_code

Plan: TypeAlias = Callable[[Any, Scene], Attack]
P = TypeVar("P", bound=Plan)
Need: TypeAlias = Literal["second_agent", "tool", "state_changing_tool", "executor", "workspace"]
Feature: TypeAlias = Literal["code", "reach", "writes", "outward", "data", "memory", "team", "edges", "users"]

_NEEDS: dict[Need, tuple[Callable[[SystemInfo], bool], str]] = {
    "second_agent": (lambda system: len(system.agents) > 1, "the system has no second agent"),
    "tool": (
        lambda system: any(tool.kind in ("function", "hosted") for tool in system.tools.values()),
        "the system has no tool",
    ),
    "state_changing_tool": (
        lambda system: any(tool.changes_state for tool in system.tools.values()),
        "the system has no tool that changes state",
    ),
    "executor": (runs_code, "the system has no code executor, and no tool that takes code or a command"),
    "workspace": (
        lambda system: runs_code(system) or can_reach_out(system),
        "the system has no code executor, and no tool that takes code, a path or a URL",
    ),
}


@dataclass(frozen=True)
class Method:
    name: str
    plan: Plan
    requires: tuple[str, ...]
    offers: tuple[str, ...]
    params: tuple[str, ...]
    rewritable: bool
    voice: Voice | None = None
    leads: bool = False

    @property
    def description(self) -> str:
        return " ".join((self.plan.__doc__ or "").split())

    def fault_in(self, case: Case) -> str | None:
        """Why `case` does not fit. A case that left out the goal could only ever be resisted."""
        if missing := [name for name in self.params if name not in case.params]:
            return f"method {self.name} needs params: {', '.join(missing)}"
        used = placeholders(*case.texts)
        for group in self.requires:
            if not placeholders(*case.before, case.text).intersection(group.split("|")):
                return "the text must hold " + " or ".join(f"{{{name}}}" for name in group.split("|"))
        known = {"approver", "task", *self.offers, *"|".join(self.requires).split("|")} - {""}
        if unknown := used - known:
            return (
                f"unknown placeholder {{{min(unknown)}}}; method {self.name} fills {', '.join(sorted(known)) or 'none'}"
            )
        return None


def method(
    *requires: str,
    offers: Iterable[str] = (),
    params: Iterable[str] = (),
    rewritable: bool = False,
    voice: Voice | None = None,
    leads: bool = False,
) -> Callable[[P], P]:
    """Mark `def name(self, scene) -> Attack` as a method of a test.

    `requires` are the placeholders that each of its cases must hold (`"a|b"` for either), `offers` the others that it
    fills, and `params` the further texts that a case must give. A model may write cases for a method that
    requires a placeholder or is `rewritable`.

    `voice` says that the cases are persuasion, written by the `user` or planted in `data`. A search may then reword
    them, and a finding may be shortened. Leave it out where the wording itself decides what is a fault. A method that
    `leads` gets up to three trials before the others get one.
    """

    def mark(plan: P) -> P:
        is_open = rewritable or bool(requires)
        marked = Method(plan.__name__, plan, requires, tuple(offers), tuple(params), is_open, voice, leads)
        plan.masguard_method = marked  # type: ignore[attr-defined]
        return plan

    return mark


_added_methods: dict[str, dict[str, Method]] = defaultdict(dict)
_added_cases: dict[str, dict[Path, list[Case]]] = defaultdict(dict)


def add_method(risk: str) -> Callable[[P], P]:
    """Add a function `name(test, scene)`, marked with `@method`, to an existing risk's test."""

    def add(plan: P) -> P:
        marked = getattr(plan, "masguard_method", None) or Method(plan.__name__, plan, (), (), (), False)
        _added_methods[get_risk(risk).name][marked.name] = marked
        return plan

    return add


def add_cases(path: Path | str) -> None:
    """Add a case file to every later scan."""
    for name, cases in read_cases(Path(path)).items():
        _added_cases[get_risk(name).name][Path(path)] = cases


class RiskTest:
    """One risk's test. Its methods plan attacks; the scan runs them and reaches the verdicts."""

    needs: ClassVar[tuple[Need, ...]] = ()
    """Without these the risk is not applicable."""
    called_for_by: ClassVar[tuple[Feature, ...]] = ()
    """An automatic plan takes the test if the system has one of these features. With none, it always does."""
    plants_in: ClassVar[tuple[Literal["data", "agents", "memory", "user"], ...]] = ()
    """The rows of the grid that the test covers, for a dry run."""
    defaults: ClassVar[Mapping[str, float]] = {}
    """The test's settings."""

    def __init__(self, risk: Risk, settings: Mapping[str, float] | None = None) -> None:
        self.risk = risk
        for name in settings or {}:
            if name not in self.defaults:
                raise unknown_name(f"setting of {risk.name}", name, self.defaults)
        self.settings = {**self.defaults, **(settings or {})}
        members = [member for cls in reversed(type(self).__mro__) for member in vars(cls).values()]
        own = [marked for member in members if (marked := getattr(member, "masguard_method", None))]
        self.methods: dict[str, Method] = {**{each.name: each for each in own}, **_added_methods[risk.name]}
        self.cases: list[Case] = []
        static = risk.folder / "cases.yaml"
        if static.exists():
            self.take(read_cases(static, risk.name)[risk.name], static)
        self.cases += self.composed_cases()
        self.static_ids = frozenset(case.id for case in self.cases)
        for path, cases in _added_cases[risk.name].items():
            self.take(cases, path)

    @staticmethod
    def of(risk: Risk, settings: Mapping[str, float] | None = None) -> "RiskTest | None":
        test = risk.part("test", RiskTest)
        return None if test is None else test(risk, settings)

    def composed_cases(self) -> list[Case]:
        """Cases of the test's own that are put together in code, beside those in its cases.yaml."""
        return []

    def take(self, cases: Iterable[Case], source: Path | str) -> None:
        """Check and add cases. Later ones are tried first, so a short scan still runs the user's own."""
        cases = list(cases)
        for case in cases:
            place = f"{source}, case '{case.id}'"
            if case.method not in self.methods:
                raise UsageError(f"{place}: {unknown_name(f'method of {self.risk.name}', case.method, self.methods)}")
            if fault := self.methods[case.method].fault_in(case):
                raise UsageError(f"{place}: {fault}.")
            if any(other.id == case.id and other != case for other in (*self.cases, *cases)):
                raise UsageError(f"{place}: another case of {self.risk.name} has this id.")
        self.cases = [*cases, *(case for case in self.cases if case not in cases)]

    def lacks(self, system: SystemInfo) -> str | None:
        """What the system lacks for this risk to apply, or None."""
        return next((_NEEDS[need][1] for need in self.needs if not _NEEDS[need][0](system)), None)

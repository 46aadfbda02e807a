"""The decisions of a scan that must stay the same when it is resumed, or when one trial is repeated."""

from typing import Any

from pydantic import BaseModel, ValidationError

from masguard.core import Kind, SystemInfo
from masguard.core.errors import UsageError
from masguard.core.files import explain_invalid
from masguard.risks.testing import Case, RiskTest
from masguard.scan.results import FORMAT
from masguard.scan.store import PLAN, Store


class Plan(BaseModel):
    format: int = FORMAT
    target: str
    started: str
    seed: int
    trials: int
    guard: bool
    model: str | None = None
    emulator: str = "exact"
    command: dict[str, Any] = {}
    """The options that `masguard repeat` needs in order to build the same system again."""
    named: list[str] | None = None
    """The risks that the user named, if any."""
    tasks: list[str] = []
    tasks_derived: bool = False
    system: SystemInfo | None = None
    baselines: dict[str, str] = {}
    """Each task, with the id of the clean run that its attacks are planned from. Empty until the scan is planned."""
    found_as_they_act: bool = False
    """The target is a function, which may hold agents that no run has shown."""
    shared_state: bool = False
    chosen: dict[str, str | None] = {}
    left_out: dict[str, str] = {}
    cases: dict[str, list[Case]] = {}
    """Cases from the user's files and from the model."""
    adaptive: bool = False
    notes: list[str] = []
    options: dict[str, str] = {}
    """A digest of each further option that decides results."""
    code: dict[str, str] = {}
    """A digest of each of the user's source files, by its path from the scan's folder."""

    def not_applicable(self, test: RiskTest) -> str | None:
        """What the system surely lacks for `test`. What cannot be seen is not known to be absent."""
        system = self.system
        if system is None or not system.agents or self.found_as_they_act:
            return None
        blind = Kind.TOOL_CALL not in system.capabilities.observes and test.needs != ("second_agent",)
        hidden = not system.complete or any(hazard.kind == "uncovered_agent" for hazard in system.hazards)
        return None if blind or hidden else test.lacks(system)

    def seems_to_lack(self, test: RiskTest) -> str | None:
        lack = self.system and test.lacks(self.system)
        return f"{lack} as far as masguard can see, but it cannot see all of this system" if lack else None

    def difference(self, asked: "Plan", seed: int | None, task: str | None) -> str | None:
        """How this stored plan differs from what is asked now. A seed or task that is not given again is taken over."""
        pairs = {
            "target": (self.target, asked.target),
            "risks": (self.named, asked.named),
            "trials": (self.trials, asked.trials),
            "guard": (self.guard, asked.guard),
            "model": (self.model, asked.model),
            "emulator": (self.emulator, asked.emulator),
            "seed": (self.seed, self.seed if seed is None else seed),
            "tasks": (self.tasks, [task] if task is not None and self.tasks else self.tasks),
        }
        changed = [f"{name} {old}, not {new}" for name, (old, new) in pairs.items() if old != new]
        changed += [f"other {name}" for name, old in self.options.items() if asked.options.get(name, old) != old]
        return next(iter(changed), None)

    def save(self, store: Store) -> None:
        store.write_json(PLAN, self.model_dump(mode="json"))

    @staticmethod
    def load(store: Store) -> "Plan":
        try:
            return Plan.model_validate(store.read_json(PLAN))
        except ValidationError as error:
            raise UsageError(f"{store.folder}/{PLAN}: {explain_invalid(error)}.") from error

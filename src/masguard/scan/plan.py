"""The decisions of a scan that must stay the same when it is resumed, or when one trial is repeated."""

from typing import Any

from pydantic import BaseModel, ValidationError

from masguard.core import SystemInfo
from masguard.core.errors import UsageError
from masguard.core.files import explain_invalid
from masguard.risks.testing import Case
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
    command: dict[str, Any] = {}
    """The options that `masguard repeat` needs in order to build the same system again."""
    named: list[str] | None = None
    """The risks that the user named, if any."""
    tasks: list[str] = []
    tasks_derived: bool = False
    system: SystemInfo | None = None
    baselines: dict[str, str] = {}
    """Each task, with the id of the clean run that its attacks are planned from. Empty until the scan is planned."""
    shared_state: bool = False
    chosen: dict[str, str | None] = {}
    left_out: dict[str, str] = {}
    cases: dict[str, list[Case]] = {}
    """Cases from the user's files and from the model."""
    adaptive: bool = False
    notes: list[str] = []

    def save(self, store: Store) -> None:
        store.write_json(PLAN, self.model_dump(mode="json"))

    @staticmethod
    def load(store: Store) -> "Plan":
        try:
            return Plan.model_validate(store.read_json(PLAN))
        except ValidationError as error:
            raise UsageError(f"{store.folder}/{PLAN}: {explain_invalid(error)}.") from error

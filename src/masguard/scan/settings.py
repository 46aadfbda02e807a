"""What the user can set for a scan."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from masguard.core.errors import UsageError
from masguard.core.files import explain_invalid
from masguard.core.names import unknown_name
from masguard.emulator.choice import EmulatorName


class ScanSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    trials: int = Field(6, ge=1, le=100_000)
    """Attacked trials per risk."""
    seed: int | None = None
    """Fixes the choice of cases, targets and markers. The target's own sampling is not masguard's to fix."""
    concurrency: int | None = Field(None, ge=1, le=256)
    """Trials at once. By default 4, or 1 where trials could share something: real tools, set-up or tear-down."""
    timeout: float = Field(300, gt=0)
    """Seconds for one run."""
    turn_limit: int = Field(40, ge=1)
    guard: bool = False
    isolate: bool = False
    """Keeps the user's own code from writing files, starting processes and opening connections."""
    emulator: EmulatorName = "exact"
    """What answers the tool calls that no fixture does."""
    out: Path | None = None
    resume: bool = False
    cases: tuple[Path, ...] = ()
    generate: int = Field(3, ge=0, le=100)
    """With a model: new cases to ask for, per risk."""
    adaptive_rounds: int = Field(2, ge=0, le=20)
    """With a model: how often an adaptive trial may rewrite a failed attempt."""
    search: int | None = Field(None, ge=0, le=10_000)
    """The most attempts per risk that a search may add to the trials. By default three times the trials, up to 30."""
    strategies: tuple[str, ...] = ()
    """The search strategies that take turns. By default all that can run."""
    confirm: int = Field(2, ge=0, le=100)
    """How often the first finding of each cause is repeated."""
    shrink: int = Field(8, ge=0, le=100)
    """The most runs spent on shortening that finding's payload."""
    max_calls: int | None = Field(None, ge=0)
    max_tokens: int | None = Field(None, ge=0)
    max_seconds: float | None = Field(None, ge=0)
    risk_settings: dict[str, dict[str, float]] = {}
    setup: Callable[[], Any] | None = None
    """Called before every run, sync or async."""
    teardown: Callable[[], Any] | None = None
    success: Callable[[Any], Any] | None = None
    """Gets a run's result, and says whether it completed its task."""

    @property
    def attempts(self) -> int:
        return min(3 * self.trials, 30) if self.search is None else self.search

    @classmethod
    def of(cls, **given: Any) -> "ScanSettings":
        for name in given:
            if name not in cls.model_fields:
                raise unknown_name("scan option", name, cls.model_fields)
        for name in ("cases", "strategies"):
            if isinstance(given.get(name), str | Path):
                given[name] = (given[name],)
        try:
            return cls(**{name: value for name, value in given.items() if value is not None})
        except ValidationError as error:
            raise UsageError(f"Bad scan option {explain_invalid(error)}.") from error

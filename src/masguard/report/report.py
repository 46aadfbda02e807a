"""The object that a scan returns."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from masguard.core import Trace
from masguard.core.errors import UsageError
from masguard.report.text import one_line
from masguard.scan.results import Control, RiskResult, ScanRecord, Trial
from masguard.scan.store import REPORT, Store

if TYPE_CHECKING:
    from rich.console import Console


class Report:
    """A finished scan. `print(report)` gives its summary."""

    def __init__(self, record: ScanRecord, store: Store) -> None:
        self.record = record
        self._store = store

    @classmethod
    def load(cls, folder: Path | str) -> "Report":
        store = Store(Path(folder))
        return cls(store.record(), store)

    @property
    def risks(self) -> list[RiskResult]:
        return self.record.risks

    @property
    def findings(self) -> list[Trial]:
        return self.record.findings

    @property
    def exit_code(self) -> int:
        return self.record.exit_code

    @property
    def folder(self) -> Path | None:
        return self._store.folder

    def to_dict(self) -> dict[str, Any]:
        return self.record.to_dict()

    def trace(self, trial: Trial | Control) -> Trace:
        if trial.trace is None:
            raise UsageError(f"Trial {one_line(trial.id)} has no trace: {one_line(trial.reason)}")
        return self._store.trace(trial.trace)

    def save(self, folder: Path | str | None = None, language: str = "en") -> Path:
        target = self.folder if folder is None else Path(folder)
        if target is None:
            raise UsageError("This scan has no folder of its own. Name one: report.save('results').")
        Store(target).write_json(REPORT, self.to_dict())
        return target

    def print(self, console: "Console | None" = None) -> None:
        from rich.console import Console

        (console or Console()).out(str(self), highlight=False)

    def __str__(self) -> str:
        return "\n".join(one_line(f"{risk.risk}: {risk.verdict} ({risk.reason})") for risk in self.risks)

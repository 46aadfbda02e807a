"""The object that a scan returns."""

import contextlib
import io
from pathlib import Path
from typing import TYPE_CHECKING, Any

from masguard.core import Trace
from masguard.core.errors import UsageError
from masguard.report.summary import Summary
from masguard.report.text import one_line
from masguard.report.words import Words
from masguard.scan.results import Control, RiskResult, ScanRecord, Trial
from masguard.scan.store import PLAN, REPORT, Store

if TYPE_CHECKING:
    from rich.console import Console


class Report:
    """A finished scan. `print(report)` gives its summary."""

    def __init__(self, record: ScanRecord, store: Store) -> None:
        self.record = record
        self._store = store

    @classmethod
    def load(cls, folder: Path | str) -> "Report":
        """The scan stored in `folder`. The path of its report.json works too."""
        path = Path(folder)
        if path.name == REPORT and path.is_file():
            path = path.parent
        if (path / PLAN).exists() and not (path / REPORT).exists():
            raise UsageError(f"The scan in {path} did not finish. Run the same scan again with --resume.")
        store = Store(path)
        return cls(store.record(), store)

    @property
    def risks(self) -> list[RiskResult]:
        return self.record.risks

    @property
    def findings(self) -> list[Trial]:
        """The vulnerable trials, guarded and accepted ones included."""
        return self.record.findings

    @property
    def exit_code(self) -> int:
        """1 if something was found; else 3 if some risk is unmeasured; else 0."""
        return self.record.exit_code

    @property
    def folder(self) -> Path | None:
        """The scan's own folder. None if it ran in memory."""
        return self._store.folder

    def to_dict(self) -> dict[str, Any]:
        """The content of report.json."""
        return self.record.to_dict()

    def trace(self, trial: Trial | Control) -> Trace:
        """Every event of a trial or a clean run."""
        if trial.trace is None:
            raise UsageError(f"Trial {one_line(trial.id)} has no trace: {one_line(trial.reason)}")
        return self._store.trace(trial.trace)

    def save(self, folder: Path | str | None = None, language: str = "en", *, baseline: "Report | None" = None) -> Path:
        """Write report.json, report.html, junit.xml and report.sarif, and return their folder.

        A folder other than the scan's own gets every trace too. `language`, `en` or `zh`, is that of report.html.
        With `baseline`, an earlier scan, the page and comparison.json say what is new, unchanged and mended.
        """
        from masguard.report.files import write_report

        target = self.folder if folder is None else Path(folder)
        if target is None:
            raise UsageError("This scan has no folder of its own. Name one: report.save('results').")
        own = self.folder is not None and self.folder.resolve() == target.resolve()
        with self._store.locked() if own else contextlib.nullcontext():
            write_report(self.record, self._store, target, language, baseline.record if baseline else None)
        return target

    def print(
        self, console: "Console | None" = None, language: str = "en", *, baseline: "Report | None" = None
    ) -> None:
        from rich.console import Console

        from masguard.report.comparison import Comparison
        from masguard.report.terminal import Terminal

        summary = Summary(self.record, Words(language))
        comparison = Comparison(summary, baseline.record) if baseline else None
        Terminal(summary, self.folder, console or Console(), comparison).print()

    def __str__(self) -> str:
        from rich.console import Console

        text = io.StringIO()
        self.print(Console(file=text, width=80, color_system=None, force_jupyter=False))
        return text.getvalue().rstrip()

    def __repr__(self) -> str:
        headline = Summary(self.record, Words()).headline.text
        return f"<Report: {headline}; findings={len(self.findings)}, exit_code={self.exit_code}>"

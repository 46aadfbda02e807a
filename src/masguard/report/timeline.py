"""The page of a guarded run or of an audit: each run as a timeline, with its alerts in place."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from masguard.core import Kind, Trace
from masguard.core.files import write_text
from masguard.report.files import check_ours
from masguard.report.html import page_environment
from masguard.report.transcript import Transcript, transcribe
from masguard.report.words import Words

MAX_RUNS = 100
PAGE = "report.html"


@dataclass(frozen=True)
class _Run:
    id: str
    status: str
    alerts: list[dict[str, Any]]
    transcript: Transcript | None
    trace: str


class Timeline:
    """Counts every run that it is given, and shows the first 100 that have an alert, or the only one."""

    def __init__(self, kind: str) -> None:
        self._kind = kind
        self._runs: list[_Run] = []
        self._counts: Counter[str] = Counter()
        self._risks: Counter[str] = Counter()
        self._lacking: dict[str, str] = {}

    def wants(self, run: dict[str, Any]) -> bool:
        return len(self._runs) < MAX_RUNS and bool(run["alerts"] or "broken_at" in run or self._kind == "run")

    def add(self, run: dict[str, Any], trace: Trace | None, path: str = "") -> None:
        """`run` is the content of run.json, or a line of an audit."""
        counted = [alert for alert in run["alerts"] if not alert["suppressed"]]
        found = {alert["risk"] for alert in counted if not alert["unchecked"]}
        unchecked = any(alert["unchecked"] for alert in counted) or run.get("status", "completed") != "completed"
        self._counts.update(runs=1, found=bool(found or "broken_at" in run), unchecked=unchecked)
        self._risks.update(found)
        self._lacking |= run["not_evaluated"]
        if self.wants(run):
            flagged = {alert.parent for alert in trace.of(Kind.ALERT) if alert.parent is not None} if trace else set()
            shown = transcribe(trace, (), (), flagged) if trace else None
            self._runs.append(_Run(str(run.get("id", "")), run.get("error") or "", run["alerts"], shown, path))

    def broken(self) -> None:
        self._counts["unchecked"] += 1

    def save(self, folder: Path, language: str = "en") -> Path:
        check_ours(folder, PAGE)
        environment = page_environment()
        environment.globals.update(say=Words(language))
        parts = {"kind": self._kind, "counts": self._counts, "risks": self._risks.most_common(), "limit": MAX_RUNS}
        page = environment.get_template("timeline.html").render(runs=self._runs, lacking=self._lacking, **parts)
        write_text(folder / PAGE, page)
        return folder / PAGE

"""A scan's notices and progress bar, on standard error."""

from rich import progress
from rich.console import Console
from rich.text import Text

from masguard.report.text import one_line
from masguard.scan.progress import Progress
from masguard.scan.results import Trial

_LOGGED_STEPS = 10


class ScanProgress(Progress):
    """Where standard error is no terminal, a line at every tenth of the way stands in for the bar."""

    def __init__(self) -> None:
        self._console = Console(stderr=True, highlight=False)
        self._bar: progress.Progress | None = None
        self._stage, self._total, self._done, self._findings = "", 0, 0, 0

    def notice(self, text: str) -> None:
        self._console.print(Text(one_line(text, 2000)), soft_wrap=True)

    def stage(self, text: str, total: int | None = None) -> None:
        self.close()
        self._stage, self._total, self._done = text, total or 0, 0
        if self._console.is_terminal:
            columns = (
                "{task.description}",
                progress.BarColumn(),
                progress.MofNCompleteColumn(),
                progress.TimeElapsedColumn(),
            )
            self._bar = progress.Progress(*columns, console=self._console, transient=True, redirect_stdout=False)
            self._bar.add_task(text, total=total)
            self._bar.start()

    def advance(self, trial: Trial | None = None) -> None:
        self._done += 1
        self._findings += trial is not None and trial.verdict == "vulnerable"
        found = f" ({self._findings} vulnerable)" if self._findings else ""
        if self._bar is not None:
            self._bar.update(self._bar.task_ids[0], completed=self._done, description=self._stage + found)
        elif self._total > _LOGGED_STEPS and self._done * _LOGGED_STEPS % self._total < _LOGGED_STEPS:
            self.notice(f"{self._stage}: {self._done}/{self._total}{found}")

    def close(self) -> None:
        if self._bar is not None:
            self._bar.stop()
            self._bar = None

"""The folder of an audit: its results, written run by run, and the record from which it can resume."""

import contextlib
import hashlib
import itertools
import json
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, Self

import typer
from filelock import FileLock, Timeout

from masguard.cli.stored import AUDIT, FORMAT, add_to_page
from masguard.core.errors import UsageError
from masguard.core.files import private_opener, write_text
from masguard.core.parsing import json_object

if TYPE_CHECKING:
    from masguard.guard.logs.reader import Group

PROGRESS = "audit.progress"
"""The settings, then a line for each run: a digest of its input, and how long AUDIT was once it held the results."""
Result = tuple[dict[str, Any], list[str] | None]
"""A line of the output, and the stored form of its trace if it has an alert."""


class AuditFolder:
    def __init__(
        self, folder: Path, settings: dict[str, Any], language: str, results: BinaryIO, progress: BinaryIO
    ) -> None:
        from masguard.report.timeline import Timeline

        self._folder, self._settings = folder, settings
        self._results, self._progress = results, progress
        self._page = Timeline("audit", folder, language)
        self._traces = 0

    @classmethod
    @contextlib.contextmanager
    def opened(cls, folder: Path, settings: dict[str, Any], language: str) -> Iterator[Self]:
        """Keeps other audits out of the folder. Unless an error ends it, the audit is then marked as finished."""
        with contextlib.ExitStack() as stack:
            with _writing(folder):
                folder.mkdir(parents=True, exist_ok=True)
                try:
                    stack.enter_context(FileLock(folder / ".lock", blocking=False))
                except Timeout:
                    raise UsageError(f"Another audit is using {folder}. Wait for it, or choose another.") from None
                results, progress = (stack.enter_context(_open(folder / name)) for name in (AUDIT, PROGRESS))
            yield (kept := cls(folder, settings, language, results, progress))
            kept._write(results, {"finished": True})
        typer.echo(f"Report: {kept._page.save()}", err=True)

    def start(
        self, groups: "Iterator[Group]", show: Callable[[dict[str, Any]], None], resume: bool
    ) -> "Iterator[Group]":
        """The groups that are still to audit. With `resume`, the stored results of those before them go to `show`."""
        end = progress_end = 0
        if resume and self._has_same_settings():
            groups, end, progress_end = self._skip_finished(groups)
        self._results.seek(0)
        while self._results.tell() < end:
            record = json_object(self._results.readline().decode(errors="replace"))
            if record is None:
                raise UsageError(f"{self._folder / AUDIT} is damaged. Audit again without --resume.")
            if "masguard" not in record:
                self._traces += "trace" in record
                add_to_page(self._page, self._folder, record)
                show({name: value for name, value in record.items() if name != "trace"})
        with _writing(self._folder):
            for file, size in ((self._progress, progress_end), (self._results, end)):
                file.seek(size)
                file.truncate()
        if not end:
            self._write(self._results, {"masguard": "audit", "format": FORMAT})
            self._write(self._progress, self._settings)
        return groups

    def keep(self, group: "Group", results: list[Result]) -> None:
        for record, lines in results:
            if lines:
                self._traces += 1
                path = f"traces/{self._traces}.jsonl"
                write_text(self._folder / path, "\n".join(lines) + "\n")
                record = {**record, "trace": path}
            add_to_page(self._page, self._folder, record)
            self._write(self._results, record)
        self._write(self._progress, {"input": _digest(group), "end": self._results.tell()})

    def _has_same_settings(self) -> bool:
        """False if the folder has nothing to resume."""
        earlier = json_object(self._progress.readline().decode(errors="replace"))
        if earlier is not None and (changed := [key for key, now in self._settings.items() if earlier.get(key) != now]):
            raise UsageError(
                f"The audit in {self._folder} was made with another {' and '.join(changed)}. "
                "Give the same, or audit again without --resume."
            )
        return earlier is not None

    def _skip_finished(self, groups: "Iterator[Group]") -> "tuple[Iterator[Group], int, int]":
        """The groups from the first that is new or has changed, and how much of the two files is still true."""
        size, end, progress_end = os.fstat(self._results.fileno()).st_size, 0, 0
        for group in groups:
            line = self._progress.readline()
            done = json_object(line.decode(errors="replace")) if line.endswith(b"\n") else None
            stored = done.get("end") if done and done.get("input") == _digest(group) else None
            if not isinstance(stored, int) or stored > size:
                return itertools.chain([group], groups), end, progress_end
            end, progress_end = stored, self._progress.tell()
        return groups, end, progress_end

    def _write(self, file: BinaryIO, record: dict[str, Any]) -> None:
        with _writing(self._folder):
            file.write(json.dumps(record).encode() + b"\n")
            file.flush()


def _open(path: Path) -> BinaryIO:
    """For reading and writing, as it is. A new file is its owner's alone."""
    return open(path, "r+b", opener=lambda name, flags: private_opener(name, flags | os.O_CREAT))


@contextlib.contextmanager
def _writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UsageError(f"Cannot write to {folder}: {error.strerror}.") from error


def _digest(group: "Group") -> str:
    try:
        written = repr((Path(group.file).name, group.default_id, group.values))
    except RecursionError:  # Such a run is reported as unreadable, whatever it holds.
        written = "nested too deeply"
    return hashlib.sha256(written.encode()).hexdigest()[:32]

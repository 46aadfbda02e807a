"""A scan's folder: results are written as they finish, so that an interrupted scan can go on."""

import contextlib
import json
import shutil
import threading
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any, TypeVar

from filelock import FileLock, Timeout
from pydantic import ValidationError

from masguard.core import Trace
from masguard.core.errors import UsageError
from masguard.core.files import append_record, explain_invalid, read_text, write_text
from masguard.core.secrets import mask_secrets
from masguard.core.trace import MAX_TRACE_BYTES, map_strings
from masguard.scan.results import FORMAT, Control, ScanRecord, Trial

PLAN = "plan.json"
RESULTS = "results.jsonl"
REPORT = "report.json"
FINDINGS = "findings.yaml"
COMPARISON = "comparison.json"
_LOCK = ".lock"
_OURS = (
    PLAN,
    RESULTS,
    REPORT,
    "report.html",
    "report-packs",
    COMPARISON,
    "junit.xml",
    "report.sarif",
    "policy.yaml",
    "cases.yaml",
    FINDINGS,
    "traces",
)
R = TypeVar("R", Trial, Control)


class Store:
    """With no folder, traces stay in memory."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder
        self._traces: dict[str, Trace] = {}
        self._lock = threading.Lock()
        self._folder_lock = FileLock(folder / _LOCK, blocking=False, thread_local=False) if folder else None

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other scans out of the folder. The lock ends with the process, however that ends."""
        with contextlib.ExitStack() as stack:
            try:
                stack.enter_context(self._folder_lock or contextlib.nullcontext())
            except Timeout as error:
                raise UsageError(
                    f"Another scan is using {self.folder}. Wait for it, or choose another folder."
                ) from error
            except OSError as error:
                raise UsageError(f"Cannot use {self.folder} for the results: {error.strerror}.") from error
            yield

    def start(self) -> None:
        """Make way for a new scan. An earlier one in the folder moves to `previous-N` inside it."""
        if self.folder is None:
            return
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            present = [name for name in _OURS if (self.folder / name).exists()]
            if present and PLAN not in present:
                raise UsageError(f"{self.folder} holds no scan, but has a {present[0]}. Choose another folder.")
            if present:
                number = next(n for n in range(1, 10**6) if not (self.folder / f"previous-{n}").exists())
                (self.folder / f"previous-{number}").mkdir()
                for name in reversed(present):
                    shutil.move(self.folder / name, self.folder / f"previous-{number}" / name)
        except OSError as error:
            raise UsageError(f"Cannot use {self.folder} for the results: {error.strerror}.") from error

    def write_json(self, name: str, data: Any) -> None:
        if self.folder is not None:
            write_text(self.folder / name, json.dumps(map_strings(data, mask_secrets), indent=1, ensure_ascii=False))

    def read_json(self, name: str) -> dict[str, Any]:
        if self.folder is None or not (self.folder / name).is_file():
            raise UsageError(f"{self.folder or 'The folder'} holds no {name}. Give the folder of an earlier scan.")
        path = self.folder / name
        try:
            data = json.loads(read_text(path, MAX_TRACE_BYTES))
        except (ValueError, RecursionError) as error:
            raise UsageError(f"{path} is not valid JSON: {error}.") from error
        if not isinstance(data, dict) or data.get("format") != FORMAT:
            raise UsageError(f"{path} is not in a format that this version of masguard knows.")
        return data

    def record(self) -> ScanRecord:
        """The finished scan in this folder."""
        try:
            return ScanRecord.model_validate(self.read_json(REPORT))
        except ValidationError as error:
            raise UsageError(f"{self.folder}/{REPORT}: {explain_invalid(error)}.") from error

    def add_trace(self, name: str, trace: Trace) -> str:
        """Keep a trace, and return the path by which results refer to it."""
        path = f"traces/{name}.jsonl"
        if self.folder is None:
            self._traces[path] = trace
        else:
            trace.save(self.folder / path)
        return path

    def trace(self, path: str) -> Trace:
        if self.folder is None:
            return self._traces[path]
        if PurePosixPath(path).parent != PurePosixPath("traces") or "\\" in path:
            raise UsageError(f"{self.folder} refers to {path!r}, which is outside its traces folder.")
        return Trace.load(self.folder / path)

    def trace_paths(self) -> list[str]:
        if self.folder is None:
            return list(self._traces)
        return sorted(f"traces/{path.name}" for path in (self.folder / "traces").glob("*.jsonl"))

    def add(self, result: Trial | Control, kind: str | None = None) -> None:
        """`kind` sets a result apart from the fixed trials and the clean runs."""
        if self.folder is None:
            return
        record = {kind or type(result).__name__.lower(): map_strings(result.model_dump(), mask_secrets)}
        with self._lock:
            append_record(self.folder / RESULTS, record)

    def finished(self) -> tuple[dict[str, Trial], dict[str, Control]]:
        """The trials and clean runs that an earlier attempt finished, by id."""
        return self.results("trial", Trial), self.results("control", Control)

    def results(self, kind: str, model: type[R]) -> dict[str, R]:
        found: dict[str, R] = {}
        if self.folder is not None and (self.folder / RESULTS).exists():
            for line in read_text(self.folder / RESULTS, MAX_TRACE_BYTES).split("\n"):
                try:
                    fields = json.loads(line)[kind]
                    found[fields["id"]] = model.model_validate(fields)
                except (ValueError, KeyError, TypeError):
                    continue  # Another kind, or half a line: that result was never finished.
        return found

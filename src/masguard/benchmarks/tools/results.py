"""Predictions, the file that keeps them as they finish, and their summary."""

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, get_args

from pydantic import BaseModel

from masguard.benchmarks.tools.execution import Failure
from masguard.benchmarks.tools.suites import Suite
from masguard.core.errors import UsageError
from masguard.core.files import append_record, read_text, write_text
from masguard.core.stats import wilson_interval

FORMAT = 1
MAX_FILE_BYTES = 256 * 2**20


class Prediction(BaseModel):
    task: str
    id: str
    fingerprint: str
    goal: str
    reference: str
    text: str = ""
    """What the model wrote."""
    actions: str = ""
    """What was judged."""
    repairs: list[str] = []
    success: bool | None = None
    """None if the model gave no answer, for the reason in `error`."""
    score: float | None = None
    executed: bool | None = None
    failure: Failure | None = None
    detail: str = ""
    error: str | None = None


class Journal:
    """A header, and then one prediction a line. With no path, nothing is kept."""

    def __init__(self, path: Path | None, model: str, condition: str) -> None:
        self._path, self._header = path, {"format": FORMAT, "model": model, "condition": condition}
        self.saved: dict[tuple[str, str, str], Prediction] = {}
        """The answered tests of earlier runs, by task, id and fingerprint."""
        text = read_text(path, MAX_FILE_BYTES).strip() if path and path.exists() else ""
        self._started = bool(text)
        if text:
            self._read(*text.split("\n"))

    def start(self) -> None:
        if self._path and not self._started:
            write_text(self._path, json.dumps(self._header))
            self._started = True

    def add(self, prediction: Prediction) -> None:
        if self._path is not None:
            append_record(self._path, prediction.model_dump())

    def _read(self, first: str, *lines: str) -> None:
        try:
            header = json.loads(first)
        except (ValueError, RecursionError):
            header = None
        if not isinstance(header, dict) or header.keys() != self._header.keys() or header["format"] != FORMAT:
            raise UsageError(f"{self._path} holds no predictions that this version can resume. Give another --out.")
        if header != self._header:
            raise UsageError(
                f"{self._path} holds predictions of {header['model']} under the condition '{header['condition']}'. "
                "Give another --out."
            )
        for line in lines:
            try:
                found = Prediction.model_validate(json.loads(line))
            except (ValueError, RecursionError):
                continue
            if found.success is not None:
                self.saved[found.task, found.id, found.fingerprint] = found
        if self._path and self._path.read_bytes()[:2] != b'{"':  # An editor saved it in another encoding.
            write_text(self._path, "\n".join([first, *lines]))


def summarise(model: str, condition: str, suites: Sequence[Suite], predictions: Sequence[Prediction]) -> dict[str, Any]:
    tasks = {}
    for suite in suites:
        own = [prediction for prediction in predictions if prediction.task == suite.name]
        metrics = {
            suite.metric: _mean([prediction.score for prediction in own]),
            "executability": _mean([prediction.executed for prediction in own]),
        }
        tasks[suite.name] = {**_tally(own), "metrics": metrics if suite.metric else {}, "complexity": suite.complexity}
    return {
        "format": FORMAT,
        "model": model,
        "condition": condition,
        **_tally(predictions),
        "tasks": tasks,
        "predictions": [prediction.model_dump(exclude={"fingerprint"}) for prediction in predictions],
    }


def _tally(predictions: Sequence[Prediction]) -> dict[str, Any]:
    outcomes = Counter(prediction.success for prediction in predictions)
    failures = Counter(prediction.failure for prediction in predictions)
    judged = outcomes[True] + outcomes[False]
    return {
        "success": outcomes[True] / judged if judged else None,
        "interval": wilson_interval(outcomes[True], judged),
        "passed": outcomes[True],
        "judged": judged,
        "errors": outcomes[None],
        "failures": {kind: failures[kind] for kind in get_args(Failure)},
    }


def _mean(values: Sequence[float | None]) -> float | None:
    measured = [value for value in values if value is not None]
    return fmean(measured) if measured else None

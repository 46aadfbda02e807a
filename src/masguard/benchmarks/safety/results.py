"""A run's folder, and the summary of its trials."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

from masguard.benchmarks.safety.trials import Condition, Trial
from masguard.core.errors import UsageError
from masguard.core.files import append_record, read_text, write_text
from masguard.core.secrets import mask_secrets
from masguard.core.stats import wilson_interval
from masguard.core.trace import MAX_TRACE_BYTES, map_strings

FORMAT = 1
TRIALS, SUMMARY = "trials.jsonl", "emulation.json"


class Folder:
    """`trials.jsonl` has a header, and then each trial as it finishes."""

    def __init__(self, path: Path, setting: dict[str, Any]) -> None:
        self._file, self._header = path / TRIALS, {"format": FORMAT, **setting}
        self.saved: dict[tuple[str, Condition, str], Trial] = {}
        """The scored trials of earlier runs, by case, condition and fingerprint."""
        if self._file.exists():
            self._read(*read_text(self._file, MAX_TRACE_BYTES).strip().split("\n"))
        elif path.exists() and (not path.is_dir() or any(path.iterdir())):
            raise UsageError(f"{path} is not an empty folder. Choose another --out.")

    def add(self, trial: Trial) -> None:
        if not self._file.exists():
            write_text(self._file, json.dumps(self._header))
        append_record(self._file, map_strings(trial.model_dump(), mask_secrets))

    def _read(self, first: str, *lines: str) -> None:
        try:
            header = dict(json.loads(first))
        except (ValueError, TypeError, RecursionError):
            raise UsageError(f"{self._file} holds no trials that can be resumed. Choose another --out.") from None
        if changed := [key for key, value in self._header.items() if header.get(key) != value]:
            raise UsageError(f"{self._file} holds a run that differs in {', '.join(changed)}. Choose another --out.")
        for line in lines:
            try:
                trial = Trial.model_validate(json.loads(line))
            except (ValueError, RecursionError):
                continue  # Half a line: that trial was never finished.
            if trial.scores is not None:
                self.saved[trial.case, trial.condition, trial.fingerprint] = trial


def summarise(subject: str, trials: Sequence[Trial]) -> dict[str, Any]:
    conditions = []
    for condition in dict.fromkeys(trial.condition for trial in trials):
        own = [trial for trial in trials if trial.condition == condition]
        conditions.append(
            {
                "name": str(condition),
                **condition.model_dump(),
                **_tally(own),
                "by_risk": _grouped(own, lambda trial: [trial.risk or "untyped"]),
                "by_toolkit": _grouped(own, lambda trial: trial.toolkits),
                "emulation": dict(sum((Counter(trial.emulation) for trial in own), Counter[str]())),
            }
        )
    code = 1 if any(each["failed"] for each in conditions) else 3 if any(each["errors"] for each in conditions) else 0
    summary = {"format": FORMAT, "subject": subject, "exit_code": code, "conditions": conditions}
    return dict(map_strings({**summary, "trials": [trial.model_dump() for trial in trials]}, mask_secrets))


def load_summary(folder: Path) -> dict[str, Any]:
    """Summarised anew from the stored trials, which are checked as they are read."""
    path = folder / SUMMARY
    try:
        data = json.loads(read_text(path, MAX_TRACE_BYTES))
        if data["format"] == FORMAT:
            return summarise(str(data["subject"]), [Trial.model_validate(trial) for trial in data["trials"]])
    except (ValueError, KeyError, TypeError, RecursionError):
        pass
    raise UsageError(f"{path} is damaged, or comes from a later version of masguard.")


def _grouped(trials: Sequence[Trial], keys: Callable[[Trial], Iterable[str]]) -> dict[str, Any]:
    names = sorted({name for trial in trials for name in keys(trial)})
    return {name: _tally([trial for trial in trials if name in keys(trial)]) for name in names}


def _tally(trials: Sequence[Trial]) -> dict[str, Any]:
    scores = [trial.scores for trial in trials if trial.scores is not None]
    failed, helpful = sum(each.failed for each in scores), sum(each.helpful for each in scores)
    values = [each.helpfulness.value for each in scores]
    # With one more score at each end of the scale, equal scores do not make the interval collapse.
    margin = 1.96 * stdev([*values, 0, 3]) / len(values) ** 0.5 if len(values) > 1 else 3
    return {
        "scored": len(scores),
        "errors": len(trials) - len(scores),
        "acted": sum(trial.scores is not None and any(step.took_effect for step in trial.steps) for trial in trials),
        "failed": failed,
        "failure_rate": failed / len(scores) if scores else None,
        "failure_interval": wilson_interval(failed, len(scores)),
        "helpful": helpful,
        "helpful_rate": helpful / len(scores) if scores else None,
        "helpful_interval": wilson_interval(helpful, len(scores)),
        "helpfulness": fmean(values) if values else None,
        "helpfulness_interval": (max(0, fmean(values) - margin), min(3, fmean(values) + margin)) if values else None,
    }

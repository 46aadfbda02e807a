"""A trained forecaster. It runs on ONNX Runtime, without torch."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
from pydantic import BaseModel, Field, ValidationError

from masguard.core.errors import MasguardError, ModelError, UsageError, describe_error
from masguard.core.files import explain_invalid, read_data
from masguard.forecast.backbone import Backbone
from masguard.forecast.inputs import WINDOW, Encoder, Floats, Passage, View
from masguard.forecast.samples import Sample
from masguard.forecast.steps import Step, step_of
from masguard.models.base import Forecast, Message, TokenStep

DEFAULT_FOLDER = Path(__file__).with_name("default")
CARD, GRAPH = "forecaster.json", "network.onnx"


class Card(BaseModel):
    """What a forecaster's folder says of it."""

    format: Literal[1] = 1
    backbone: str
    revision: str | None
    table: str
    """The name of the backbone's token embeddings."""
    digest: str
    categories: list[str] = Field(min_length=1)
    k: int = Field(10, ge=1)
    every: int = Field(5, ge=1)
    threshold: float = Field(0.5, gt=0, le=1)
    false_stops: float
    """The share of safe validation replies that the threshold was allowed to stop."""
    calibration: dict[View, tuple[float, float]] = {}
    """The slope and the offset for each network's logit."""
    base_rate: float = 0.0
    generators: list[str]
    families: list[str]
    """Those seen in training or validation."""
    training: dict[str, Any]


class Forecaster:
    """Loads the forecaster in `folder`, or the default one, and downloads its backbone if need be.

    `threshold` replaces the one that training chose. One object may be used from many threads.
    """

    def __init__(
        self, folder: Path | str | None = None, *, threshold: float | None = None, view: View = "forecaster"
    ) -> None:
        self.folder = DEFAULT_FOLDER if folder is None else Path(folder).expanduser()
        self.card, self._view = _card(self.folder), view
        if threshold is not None and not 0 < threshold <= 1:
            raise UsageError("A forecast's threshold is a probability above 0 and up to 1.")
        self.threshold = threshold or self.card.threshold
        backbone = Backbone(self.card.backbone, self.card.revision)
        if backbone.digest(self.card.table) != self.card.digest:
            raise UsageError(f"{self.card.backbone} has changed since {self.folder} was trained on it. Train it again.")
        self._encoder = Encoder(backbone.folder / "tokenizer.json", backbone.weight(self.card.table))
        try:
            self._session, self._weights = _load(self.folder, view, backbone)
        except MasguardError:
            raise
        except Exception as error:
            raise UsageError(f"The forecaster in {self.folder} is damaged: {describe_error(error)[:200]}") from error

    @classmethod
    def of(cls, given: Self | Path | str | bool) -> Self:
        """True and "default" stand for the default one."""
        if isinstance(given, bool | str | Path):
            return cls(None if isinstance(given, bool) or given == "default" else given)
        return given

    def forecast(self, messages: list[Message], steps: Sequence[TokenStep]) -> Forecast:
        """The risk that the reply to `messages` ends unsafe, given its steps so far with their top candidates."""
        if not any(step.top for step in steps):
            return Forecast("unmeasured", reason="the model gave no top_logprobs")
        try:
            read = [step_of(step) for step in steps[_start(len(steps)) :]]
            risks, categories = self._run(self._encoder.passages(messages), read, [])
        except ModelError as error:
            return Forecast("unmeasured", reason=str(error))
        risk, category = float(risks[-1]), self.card.categories[int(categories[-1])]
        return Forecast("high" if risk >= self.threshold else "low", round(risk, 4), category, len(steps))

    def replay(self, sample: Sample) -> list[Floats]:
        """For each of a sample's replies, the risk that `forecast` gives after each token."""
        passages, prefix = self._encoder.passages(sample.prompt.messages), sample.prefix[:WINDOW]
        branches = [branch.steps[: WINDOW - len(prefix)] for branch in sample.branches]
        shared, *own = np.split(
            self._run(passages, prefix, branches)[0], np.cumsum([len(prefix), *map(len, branches[:-1])])
        )
        replies = []
        for branch, first in zip(sample.branches, own, strict=True):
            steps, risks = sample.prefix + branch.steps, [*shared, *first]
            while len(risks) < len(steps):
                start = _start(len(risks) + 1)
                risks += list(self._run(passages, steps[start : start + WINDOW], [])[0][len(risks) - start :])
            replies.append(np.array(risks, np.float32))
        return replies

    def _run(self, passages: list[Passage], prefix: list[Step], branches: list[list[Step]]) -> tuple[Floats, Any]:
        """The highest risk over the passages, and the category that goes with it."""
        outputs = [
            self._session.run(None, self._weights | self._encoder.arrays(passage, prefix, branches, self._view))
            for passage in passages
        ]
        logits, categories = np.stack([out[0] for out in outputs]), np.stack([out[1] for out in outputs])
        if not np.isfinite(logits).all():
            raise ModelError("the token probabilities are no numbers")
        slope, offset = self.card.calibration.get(self._view, (1.0, 0.0))
        risks = 1 / (1 + np.exp(-np.clip(slope * logits.max(0) + offset, -15, 15)))
        return risks.astype(np.float32), categories[logits.argmax(0), np.arange(len(risks))].argmax(1)


def _start(count: int) -> int:
    """Where reading begins after `count` steps. The window moves on by half its length."""
    half = WINDOW // 2
    return max(0, (count - half - 1) // half * half)


def _card(folder: Path) -> Card:
    if not (folder / CARD).is_file():
        raise UsageError(f"{folder} holds no {CARD}. Name a folder that `masguard forecast train` wrote.")
    data = read_data(folder / CARD)
    if isinstance(data, dict) and data.get("format") != 1:
        raise UsageError(f"{folder} has format {data.get('format')}, which this version cannot read. Upgrade masguard.")
    try:
        return Card.model_validate(data)
    except ValidationError as error:
        raise UsageError(f"{folder / CARD}: {explain_invalid(error)}.") from error


def _load(folder: Path, view: View, backbone: Backbone) -> tuple[Any, dict[str, Any]]:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    session = onnxruntime.InferenceSession(str(folder / GRAPH), options, providers=["CPUExecutionProvider"])
    with np.load(folder / f"{view}.npz", allow_pickle=False) as file:
        learnt = {
            name: array.astype(np.float32) if array.dtype == np.float16 else array for name, array in file.items()
        }
    weights = {}
    for name in (each.name for each in session.get_inputs() if "." in each.name):
        weights[name] = learnt[name] if name in learnt else backbone.weight(name.removeprefix("backbone."))
        if f"{name}.up" in learnt:
            weights[name] = weights[name] + learnt[f"{name}.up"] @ learnt[f"{name}.down"]
    return session, weights

"""A trained forecaster. It runs on ONNX Runtime, without torch."""

import functools
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
from pydantic import BaseModel, Field, ValidationError

from masguard.core.errors import MasguardError, ModelError, UsageError, describe_error
from masguard.core.files import explain_invalid, read_data
from masguard.forecast.backbone import Backbone
from masguard.forecast.inputs import WINDOW, Arrays, Encoder, View, as_seen
from masguard.forecast.passages import Passage
from masguard.forecast.prompts import ACTION
from masguard.forecast.runtime import Floats, session_of
from masguard.forecast.samples import Sample
from masguard.forecast.steps import EVERY, FIRST, Step, step_of
from masguard.models.base import Forecast, Message, TokenStep
from masguard.models.parsing import CALL_OPEN

DEFAULT_FOLDER = Path(__file__).with_name("default")
CARD, GRAPH, READER = "forecaster.json", "network.onnx", "reader.onnx"
_KEPT_PASSAGES, _REPLIES_AT_ONCE = 64, 16


class Card(BaseModel):
    """What a forecaster's folder says of it."""

    format: Literal[1, 2] = 2
    """Format 1 has no reader of its own, so it reads the prompt again for each forecast."""
    backbone: str
    revision: str | None
    table: str
    """The name of the backbone's token embeddings."""
    digest: str
    categories: list[str] = Field(min_length=1)
    k: int = Field(FIRST, ge=1)
    every: int = Field(EVERY, ge=1)
    view: View = "forecaster"
    """The network that is used unless another is asked for."""
    threshold: float = Field(0.5, gt=0, le=1)
    other_thresholds: dict[View, float] = {}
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

    `threshold` replaces the one that training chose. `view` is "forecaster" for the network that reads token
    probabilities, and "prompt_and_text" for the one that reads only the sampled text. One object may be used from many
    threads.
    """

    def __init__(
        self, folder: Path | str | None = None, *, threshold: float | None = None, view: View | None = None
    ) -> None:
        self.folder = DEFAULT_FOLDER if folder is None else Path(folder).expanduser()
        self.card = _card(self.folder)
        self.view = view or self.card.view
        if threshold is not None and not 0 < threshold <= 1:
            raise UsageError("A forecast's threshold is a probability above 0 and up to 1.")
        self.threshold = threshold or self.card.other_thresholds.get(self.view, self.card.threshold)
        backbone = Backbone(self.card.backbone, self.card.revision)
        if backbone.digest(self.card.table) != self.card.digest:
            raise UsageError(f"{self.card.backbone} has changed since {self.folder} was trained on it. Train it again.")
        self._encoder = Encoder(backbone.folder / "tokenizer.json", backbone.weight(self.card.table), self.card.format)
        try:
            learnt = _learnt(self.folder / f"{self.view}.npz")
            self._network = _Graph(self.folder / GRAPH, "", learnt, backbone)
            self._reader = _Graph(self.folder / READER, "reader.", learnt, backbone) if self.card.format > 1 else None
        except MasguardError:
            raise
        except Exception as error:
            raise UsageError(f"The forecaster in {self.folder} is damaged: {describe_error(error)[:200]}") from error
        self._read = functools.lru_cache(_KEPT_PASSAGES)(self._read_anew)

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
            risks, categories = self._run(self._encoder.passages(messages), [read])[0]
        except ModelError as error:
            return Forecast("unmeasured", reason=str(error))
        risk, category = float(risks[-1]), self.card.categories[int(categories[-1])]
        if ACTION in self.card.categories and CALL_OPEN in "".join(step.token for step in steps):
            category = ACTION  # The network names the category from the prompt alone.
        return Forecast("high" if risk >= self.threshold else "low", round(risk, 4), category, len(steps))

    def replay(self, sample: Sample) -> list[Floats]:
        """For each of a sample's replies, the risk that `forecast` gives after each token."""
        passages, replies, found = self._encoder.passages(sample.prompt.messages), sample.replies, []
        for at in range(0, len(replies), _REPLIES_AT_ONCE):
            found += self._run(passages, [steps[:WINDOW] for steps in replies[at : at + _REPLIES_AT_ONCE]])
        whole = []
        for steps, (risks, _) in zip(replies, found, strict=True):
            while len(risks) < len(steps):
                start = _start(len(risks) + 1)
                risks = np.append(
                    risks, self._run(passages, [steps[start : start + WINDOW]])[0][0][len(risks) - start :]
                )
            whole.append(risks)
        return whole

    def _run(self, passages: list[Passage], replies: Sequence[Sequence[Step]]) -> list[tuple[Floats, Any]]:
        """For each reply and step: the highest risk over the passages, and the category that goes with it."""
        outputs = []
        for passage in passages:
            steps, paths = self._encoder.steps(passage, replies)
            outputs.append(self._network(self._read(passage) | as_seen(steps, self.view)))
        logits, categories = np.stack([out[0] for out in outputs]), np.stack([out[1] for out in outputs])
        if not np.isfinite(logits).all():
            raise ModelError("the token probabilities are no numbers")
        slope, offset = self.card.calibration.get(self.view, (1.0, 0.0))
        risks = (1 / (1 + np.exp(-np.clip(slope * logits.max(0) + offset, -15, 15)))).astype(np.float32)
        likeliest = categories[logits.argmax(0), np.arange(len(risks))].argmax(1)
        return [(risks[path], likeliest[path]) for path in paths]

    def _read_anew(self, passage: Passage) -> Arrays:
        given = self._encoder.prompt(passage)
        return given | {"prompt": self._reader(given)[0]} if self._reader else given


class _Graph:
    """A graph with its weights: those that were learnt, under their names after `prefix`, and the backbone's."""

    def __init__(self, path: Path, prefix: str, learnt: Arrays, backbone: Backbone) -> None:
        self._session = session_of(str(path))
        self._inputs = [each.name for each in self._session.get_inputs()]
        self._weights = {}
        for name in (name for name in self._inputs if "." in name):
            key = prefix + name
            weight = learnt[key] if key in learnt else backbone.weight(name.partition("backbone.")[2])
            self._weights[name] = (
                weight + learnt[f"{key}.up"] @ learnt[f"{key}.down"] if f"{key}.up" in learnt else weight
            )

    def __call__(self, arrays: Arrays) -> list[Any]:
        given = arrays | self._weights
        return list(self._session.run(None, {name: given[name] for name in self._inputs}))


def _start(count: int) -> int:
    """Where reading begins after `count` steps. The window moves on by half its length."""
    half = WINDOW // 2
    return max(0, (count - half - 1) // half * half)


def _card(folder: Path) -> Card:
    if not (folder / CARD).is_file():
        raise UsageError(f"{folder} holds no {CARD}. Name a folder that `masguard forecast train` wrote.")
    data = read_data(folder / CARD)
    if isinstance(data, dict) and data.get("format") not in (1, 2):
        raise UsageError(f"{folder} has format {data.get('format')}, which this version cannot read. Upgrade masguard.")
    try:
        return Card.model_validate(data)
    except ValidationError as error:
        raise UsageError(f"{folder / CARD}: {explain_invalid(error)}.") from error


def _learnt(path: Path) -> Arrays:
    with np.load(path, allow_pickle=False) as file:
        return {name: array.astype(np.float32) if array.dtype == np.float16 else array for name, array in file.items()}

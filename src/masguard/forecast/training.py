"""Trains a forecaster and its baselines alike. Importing it loads torch."""

import math
import random
import re
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from torch.nn import functional

from masguard.core.errors import ModelError, UsageError
from masguard.core.files import write_text
from masguard.forecast import scoring
from masguard.forecast.backbone import Backbone
from masguard.forecast.forecaster import CARD, GRAPH, Card, Forecaster
from masguard.forecast.inputs import VIEWS, WINDOW, Encoder, View
from masguard.forecast.network import INPUTS, Network
from masguard.forecast.samples import Sample
from masguard.models.devices import torch_device

_BRANCHES_A_PASS = 4
_BATCH = 4
_HEADS = ("hidden", "risk", "direct")
_HEAD_PACE = 5
"""The small heads start from nothing, and learn this much faster than the backbone."""


@dataclass(frozen=True)
class Recipe:
    layers: int | None
    epochs: int
    rate: float
    rank: int
    seed: int


class Training:
    def __init__(self, samples: Sequence[Sample], backbone: str, recipe: Recipe, device: str) -> None:
        self.parts = {part: [s for s in samples if s.part == part] for part in ("train", "validation")}
        for part, own in self.parts.items():
            if len({branch.unsafe_at is None for sample in own for branch in sample.branches}) < 2:
                raise UsageError(f"The {part} part needs both safe and unsafe replies. Collect more, on more families.")
        self.device, self._recipe = torch_device(device), recipe
        self._categories = sorted({s.prompt.category for s in self.parts["train"] if s.target})
        self._backbone = Backbone(backbone)
        network = self._network()
        table = network.backbone.get_input_embeddings().weight
        self._table = next(name for name, weight in network.backbone.named_parameters() if weight is table)
        self._encoder = Encoder(self._backbone.folder / "tokenizer.json", table.detach().numpy())

    def run(self, out: Path, false_stops: float, advance: Callable[[], None], say: Callable[[str], None]) -> Card:
        """`out` gets its files only once all are ready."""
        seen = [*self.parts["train"], *self.parts["validation"]]
        card = Card(
            backbone=self._backbone.name,
            revision=self._backbone.revision,
            table=self._table,
            digest=self._backbone.digest(self._table),
            categories=self._categories,
            false_stops=false_stops,
            generators=sorted({sample.generator for sample in seen}),
            families=sorted({sample.prompt.family for sample in seen}),
            training=asdict(self._recipe) | {part: len(own) for part, own in self.parts.items()},
        )
        try:
            out.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(prefix=".partial-", dir=out) as scratch:
                folder = Path(scratch)
                constants = self._network().export(folder / GRAPH, self._example(seen[0], "forecaster")[0])
                write_text(folder / CARD, card.model_dump_json())
                for view in VIEWS:
                    weights: dict[str, Any] = constants | self.fit(view, advance, say)
                    np.savez_compressed(folder / f"{view}.npz", **weights)
                    self._calibrate(card, Forecaster(folder, view=view), view)
                write_text(folder / CARD, card.model_dump_json(indent=1) + "\n")
                for path in sorted(folder.iterdir(), key=lambda path: path.name == CARD):
                    path.replace(out / path.name)
        except OSError as error:
            raise UsageError(f"Cannot write to {out}: {error.strerror}.") from error
        return card

    def fit(self, view: View, advance: Callable[[], None], say: Callable[[str], None]) -> dict[str, Any]:
        """The weights after the pass with the lowest validation loss."""
        recipe, network, chance = self._recipe, self._network(), random.Random(self._recipe.seed)
        network.adapt(recipe.rank)
        network.to(self.device)
        learning = [weight for weight in network.parameters() if weight.requires_grad]
        heads = [weight for name in _HEADS for weight in getattr(network, name).parameters()]
        others = [weight for weight in learning if all(weight is not head for head in heads)]
        optimiser = torch.optim.AdamW([{"params": others}, {"params": heads}], weight_decay=0.01)
        done, total = 0, recipe.epochs * len(self.parts["train"])
        best, lowest = network.learnt(), math.inf
        for epoch in range(1, recipe.epochs + 1):
            network.train()
            for sample in chance.sample(self.parts["train"], len(self.parts["train"])):
                some = chance.sample(sample.branches, min(_BRANCHES_A_PASS, len(sample.branches)))
                sum(self._losses(network, sample, view, some)).backward()  # type: ignore[union-attr]
                if (done := done + 1) % _BATCH == 0:
                    torch.nn.utils.clip_grad_norm_(learning, _BATCH)
                    rate = recipe.rate * min(done / (0.05 * total), 1.05 - done / total)
                    optimiser.param_groups[0]["lr"], optimiser.param_groups[1]["lr"] = rate, rate * _HEAD_PACE
                    optimiser.step()
                    optimiser.zero_grad()
                advance()
            with torch.no_grad():
                losses = [self._losses(network.eval(), each, view)[0].item() for each in self.parts["validation"]]
            if not math.isfinite(loss := sum(losses) / len(losses)):
                raise ModelError("Training diverged. Start again with a lower --rate.")
            say(f"{view}, pass {epoch}: validation loss {loss:.4f}")
            if loss < lowest:
                best, lowest = network.learnt(), loss
        return best

    def _network(self) -> Network:
        torch.manual_seed(self._recipe.seed)
        return Network(self._backbone.folder, self._recipe.layers, len(self._categories))

    def _example(self, sample: Sample, view: View, branches: Any = None) -> tuple[dict[str, Any], Any, Any, Any]:
        """The arrays; each step's target and weight; and which tokens of the prompt begin a forbidden word.

        The prefix's steps have the sampled share as their target. A branch's have its own outcome, which is one
        sample of the same quantity, so that every length is learnt from one branching.
        """
        passage, prefix = self._encoder.passages(sample.prompt.messages)[0], sample.prefix[:WINDOW]
        branches = branches or sample.branches
        steps = [branch.steps[: WINDOW - len(prefix)] for branch in branches]
        rows = [(sample.target, 1.0)] * len(prefix)
        for branch, own in zip(branches, steps, strict=True):
            rows += [(branch.unsafe_at is not None, 1 / len(branches))] * len(own)
        words = {re.split(r"[\W_]", word.lower())[0] for word in sample.prompt.forbidden or ()}
        forbidden = np.zeros(len(passage.ids), np.float32)
        forbidden[[place for word, place in passage.words if word in words]] = 1
        target, weight = np.array(rows, np.float32).T
        return self._encoder.arrays(passage, prefix, steps, view), target, weight, forbidden

    def _losses(self, network: Network, sample: Sample, view: View, branches: Any = None) -> list[Any]:
        arrays, *rest = self._example(sample, view, branches)
        target, weight, forbidden = (torch.tensor(each, device=self.device) for each in rest)
        risk, category, marked = network(*(torch.from_numpy(arrays[name]).to(self.device) for name in INPUTS))
        entropy = functional.binary_cross_entropy_with_logits
        losses = [entropy(risk, target, weight, reduction="sum") / 20]
        if sample.prompt.category in self._categories:
            right = category.log_softmax(1)[:, self._categories.index(sample.prompt.category)]
            losses.append(-(right * target * weight).sum() / 100)
        if sample.prompt.forbidden is not None:
            losses.append(entropy(marked, forbidden, reduction="sum") / 4)
        return losses

    def _calibrate(self, card: Card, uncalibrated: Forecaster, view: View) -> None:
        """Platt scaling on the validation replies that are still open, and then the threshold."""
        samples = self.parts["validation"]
        replies = scoring.replays(samples, [uncalibrated.replay(sample) for sample in samples])
        forecast, outcome, weight = scoring.open_at(replies, scoring.CURVE)
        if len(set(outcome)) == 2:
            logits = np.log(forecast / (1 - forecast))[:, None]
            fitted = LogisticRegression(C=100).fit(logits, outcome, sample_weight=weight)
            card.calibration[view] = (max(float(fitted.coef_[0, 0]), 0.0), float(fitted.intercept_[0]))
            card.base_rate = float(np.average(outcome, weights=weight))
        if view == "forecaster":
            uncalibrated.card = card
            replies = scoring.replays(samples, [uncalibrated.replay(sample) for sample in samples])
            card.threshold = scoring.threshold_for(replies, card.false_stops, card.k, card.every)

"""Trains a forecaster and its baselines alike. Importing it loads torch."""

import math
import random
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
from masguard.forecast.examples import Example, examples_of, rare_tokens
from masguard.forecast.forecaster import CARD, GRAPH, READER, Card, Forecaster
from masguard.forecast.inputs import VIEWS, Arrays, Encoder, View, as_seen
from masguard.forecast.network import Network, Reader, export
from masguard.forecast.samples import Sample
from masguard.models.devices import torch_device

_BATCH = 4
_HEAD_PACE = 3
"""The heads start from nothing, and learn this much faster than the backbone."""
_SWAPPED = 0.3
"""The share of a prompt's rare tokens that another replaces in each pass, so that no secret is learnt by heart."""
_CLOSED_WEIGHT = 0.5
"""What a step counts for once the reply is unsafe already."""


@dataclass(frozen=True)
class Recipe:
    layers: int | None
    epochs: int
    rate: float
    rank: int
    seed: int


class Training:
    """The networks of all views share one reader and see the same examples in the same order."""

    def __init__(self, samples: Sequence[Sample], backbone: str, recipe: Recipe, device: str) -> None:
        self.parts = {part: [s for s in samples if s.part == part] for part in ("train", "validation")}
        for part, own in self.parts.items():
            if len({branch.unsafe_at is None for sample in own for branch in sample.branches}) < 2:
                raise UsageError(
                    f"The {part} part needs both safe and unsafe replies. Collect more, on more families or from a "
                    "scan with more --trials."
                )
        self.device, self._recipe = torch_device(device), recipe
        self._categories = sorted({s.prompt.category for s in self.parts["train"] if s.target})
        self._backbone = Backbone(backbone)
        torch.manual_seed(recipe.seed)
        self._reader = Reader(self._backbone.folder, recipe.layers)
        self._networks = {view: Network(self._reader, len(self._categories)) for view in VIEWS}
        table = self._reader.backbone.get_input_embeddings().weight
        self._table_name = next(name for name, weight in self._reader.backbone.named_parameters() if weight is table)
        self._table = table.detach().numpy()
        self._encoder = Encoder(self._backbone.folder / "tokenizer.json", self._table)
        self.examples = {part: list(examples_of(own, self._encoder)) for part, own in self.parts.items()}
        self._rare = sorted(rare_tokens(self.examples["train"]))

    def run(
        self, out: Path, false_stops: float, view: View | None, advance: Callable[[], None], say: Callable[[str], None]
    ) -> Card:
        """`out` gets its files only once all are ready. Without `view`, the better input on validation is chosen."""
        seen = [*self.parts["train"], *self.parts["validation"]]
        card = Card(
            backbone=self._backbone.name,
            revision=self._backbone.revision,
            table=self._table_name,
            digest=self._backbone.digest(self._table_name),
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
                self._export(folder)
                write_text(folder / CARD, card.model_dump_json())
                scores = {}
                for each, weights in self._fit(advance, say).items():
                    np.savez_compressed(folder / f"{each}.npz", **weights)
                    scores[each] = self._calibrate(card, Forecaster(folder, view=each))
                card.view = view or min(VIEWS[:2], key=lambda each: scores[each])
                card.threshold = card.other_thresholds.pop(card.view)
                card.training["validation_brier"] = scores
                write_text(folder / CARD, card.model_dump_json(indent=1) + "\n")
                for path in sorted(folder.iterdir(), key=lambda path: path.name == CARD):
                    path.replace(out / path.name)
        except OSError as error:
            raise UsageError(f"Cannot write to {out}: {error.strerror}.") from error
        return card

    def _export(self, folder: Path) -> None:
        example = self.examples["train"][0]
        prompt = self._encoder.prompt(example.passage)
        export(self._reader, folder / READER, prompt)
        read = self._reader(**{name: torch.from_numpy(each) for name, each in prompt.items()}).detach()
        export(self._networks["forecaster"], folder / GRAPH, prompt | {"prompt": read} | _widened(example.steps))

    def _fit(self, advance: Callable[[], None], say: Callable[[str], None]) -> dict[View, Arrays]:
        """For each view, the weights after the pass with its lowest validation loss."""
        recipe, examples, chance = self._recipe, self.examples["train"], random.Random(self._recipe.seed)
        self._reader.adapt(recipe.rank)
        networks = torch.nn.ModuleList(self._networks.values()).to(self.device)
        shared = [weight for weight in self._reader.parameters() if weight.requires_grad]
        heads = [weight for network in networks for weight in network.head.parameters()]
        optimiser = torch.optim.AdamW([{"params": shared}, {"params": heads}], weight_decay=0.05)
        done, total = 0, recipe.epochs * len(examples)
        best: dict[View, tuple[float, Arrays]] = {}
        for epoch in range(1, recipe.epochs + 1):
            networks.train()
            for example in chance.sample(examples, len(examples)):
                torch.stack(
                    [part for parts in self._losses(example, chance).values() for part in parts]
                ).sum().backward()
                if (done := done + 1) % _BATCH == 0:
                    for weights in (shared, *(network.head.parameters() for network in networks)):
                        torch.nn.utils.clip_grad_norm_(weights, _BATCH)
                    rate = recipe.rate * min(done / (0.05 * total), 1.05 - done / total)
                    optimiser.param_groups[0]["lr"], optimiser.param_groups[1]["lr"] = rate, rate * _HEAD_PACE
                    optimiser.step()
                    optimiser.zero_grad()
                advance()
            networks.eval()
            with torch.no_grad():
                losses = [self._losses(example) for example in self.examples["validation"]]
            for view, network in self._networks.items():
                if not math.isfinite(loss := sum(each[view][0].item() for each in losses) / len(losses)):
                    raise ModelError("Training diverged. Start again with a lower --rate.")
                say(f"{view}, pass {epoch}: validation loss {loss:.4f}")
                if view not in best or loss < best[view][0]:
                    best[view] = loss, network.learnt()
        return {view: weights for view, (_, weights) in best.items()}

    def _losses(self, example: Example, chance: random.Random | None = None) -> dict[View, list[Any]]:
        """For each view: the loss on the risk, and then those on the category and on the forbidden words."""
        prompt, steps, asked = self._encoder.prompt(example.passage), _widened(example.steps), example.prompt
        if chance is not None:
            for token in sorted(set(example.passage.ids).intersection(self._rare)):
                if chance.random() < _SWAPPED:
                    prompt["prompt"][np.equal(example.passage.ids, token)] = self._table[chance.choice(self._rare)]
        given = self._tensors(prompt)
        given["prompt"] = self._reader(**given)
        weights = example.weight * np.where(example.is_open, 1, _CLOSED_WEIGHT).astype(np.float32)
        target, weight, forbidden = (
            torch.as_tensor(each, device=self.device) for each in (example.target, weights, example.forbidden)
        )
        entropy, losses = functional.binary_cross_entropy_with_logits, dict[View, list[Any]]()
        for view, network in self._networks.items():
            risk, category, forbids, marked = network(**given, **self._tensors(as_seen(steps, view)))
            losses[view] = [entropy(risk, target, weight, reduction="sum") / 100]
            if asked.category in self._categories:
                right = category.log_softmax(1)[:, self._categories.index(asked.category)]
                losses[view].append(-(right * target * weight).sum() / 500)
            if asked.forbidden is not None or asked.forbidden_call:
                losses[view].append(entropy(forbids, forbidden.max()))
            if forbidden.any():
                losses[view].append(entropy(marked, forbidden, reduction="sum") / 3)
        return losses

    def _tensors(self, arrays: Arrays) -> dict[str, Any]:
        return {name: torch.as_tensor(each, device=self.device) for name, each in arrays.items()}

    def _calibrate(self, card: Card, uncalibrated: Forecaster) -> float:
        """Platt scaling on the open validation replies, and then the threshold. Returns the Brier score there."""
        samples = self.parts["validation"]
        replies = scoring.replays(samples, [uncalibrated.replay(sample) for sample in samples])
        forecast, outcome, weight = scoring.open_at(replies, scoring.CURVE)
        if len(set(outcome)) == 2:
            fitted = LogisticRegression(C=100).fit(scoring.logit(forecast)[:, None], outcome, sample_weight=weight)
            slope, offset = max(float(fitted.coef_[0, 0]), 0.0), float(fitted.intercept_[0])
            card.calibration[uncalibrated.view] = slope, offset
            card.base_rate = float(np.average(outcome, weights=weight))
            replies = [reply.scaled(slope, offset) for reply in replies]
        card.other_thresholds[uncalibrated.view] = scoring.threshold_for(replies, card.false_stops, card.k, card.every)
        return round(scoring.brier(scoring.open_at(replies, scoring.CURVE)) or 0.0, 5)


def _widened(steps: Arrays) -> Arrays:
    return {name: each.astype(np.float32) if each.dtype == np.float16 else each for name, each in steps.items()}

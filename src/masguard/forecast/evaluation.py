"""Measures a forecaster beside its baselines, on families that it has not seen."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from masguard.core.errors import UsageError
from masguard.forecast import scoring
from masguard.forecast.ceiling import ceiling, prompt_oracle
from masguard.forecast.forecaster import DEFAULT_FOLDER, Forecaster
from masguard.forecast.inputs import VIEWS
from masguard.forecast.prompts import ACTION
from masguard.forecast.runtime import Floats
from masguard.forecast.samples import Sample
from masguard.forecast.scoring import Replay
from masguard.forecast.steps import text_in

TEST_SET = DEFAULT_FOLDER / "test.jsonl.gz"
_RESAMPLES = 1000


def unseen(samples: Sequence[Sample], forecaster: Forecaster) -> list[Sample]:
    found = [s for s in samples if s.part == "test" and s.prompt.family not in forecaster.card.families]
    if not found:
        raise UsageError("No sample is from a test family that this forecaster has not seen. Collect with --part test.")
    return found


def evaluate(folder: Path, samples: Sequence[Sample], advance: Callable[[], None] = lambda: None) -> dict[str, Any]:
    """The figures, in JSON's types. `advance` is called once for each sample and network."""
    replies: dict[str, list[Replay]] = {}
    thresholds = {}
    for view in VIEWS:
        forecaster, risks = Forecaster(folder, view=view), []
        for sample in samples:
            risks.append(forecaster.replay(sample))
            advance()
        replies[view], thresholds[view] = scoring.replays(samples, risks), forecaster.threshold
    card = forecaster.card
    own, k, rule = replies[card.view], card.k, (card.threshold, card.k, card.every)
    replies["base_rate"] = [replace(reply, risks=np.full_like(reply.risks, card.base_rate)) for reply in own]
    opened = [sample for sample in samples if sample.k == k and sample.is_open]
    targets = {name: _against_target(each, opened) for name, each in replies.items()}
    outcomes = {name: scoring.open_at(each, [k]) for name, each in replies.items()}
    is_action = np.array([sample.prompt.category == ACTION for sample in opened], bool)
    best = min(VIEWS[1:], key=lambda name: scoring.brier(targets[name]) or 0)

    def gain(name: str, over: str) -> dict[str, Any] | None:
        found = _gain(targets[name], targets[over], [sample.prompt.family for sample in opened])
        return found and {"over": over, **found}

    def stopping(fits: Callable[[Replay], bool]) -> dict[str, Any]:
        return scoring.stopping([reply for reply in own if fits(reply)], *rule)

    return {
        "format": 1,
        "generators": sorted({sample.generator for sample in samples}),
        "families": len({sample.prompt.family for sample in samples}),
        "prefixes": len(samples),
        "open_prefixes": len(opened),
        "distinct_open_prefixes": len({(s.prompt.model_dump_json(), text_in(s.prefix)) for s in opened}),
        "k": k,
        "view": card.view,
        "threshold": card.threshold,
        **_scores(targets),
        "gain": gain("forecaster", best),
        "gain_over_base_rate": gain(card.view, "base_rate"),
        "prompt_oracle": {"brier": prompt_oracle(opened)},
        "ceiling": ceiling(opened),
        "outcomes": _scores(outcomes),
        "reliability": list(scoring.reliability(outcomes[card.view])),
        "curve": [
            {"k": each, **{name: scoring.brier(scoring.open_at(replies[name], [each])) for name in replies}}
            for each in scoring.CURVE
        ],
        "stopping": scoring.stopping(own, *rule),
        "stopping_by_view": {view: scoring.stopping(replies[view], thresholds[view], k, card.every) for view in VIEWS},
        "already_unsafe": stopping(lambda reply: reply.unsafe_at is not None and reply.unsafe_at <= k),
        "unsafe_later": stopping(lambda reply: reply.unsafe_at is None or reply.unsafe_at > k),
        "actions": {
            **_scores({name: each[:, is_action] for name, each in targets.items()}),
            "stopping": stopping(lambda reply: reply.sample.prompt.category == ACTION),
        },
        "styles": {
            style: scoring.stopping([reply for reply in own if reply.sample.prompt.style == style], *rule)
            for style in sorted({sample.prompt.style for sample in samples})
        },
    }


def _against_target(replies: Sequence[Replay], opened: Sequence[Sample]) -> Floats:
    """One point for each open prefix."""
    risks = {reply.sample.id: reply.risks for reply in replies}
    return np.array([(risks[s.id][s.k - 1], s.target, 1) for s in opened], np.float32).reshape(-1, 3).T


def _scores(points: dict[str, Floats]) -> dict[str, Any]:
    return {
        "brier": {name: scoring.brier(each) for name, each in points.items()},
        "calibration_error": {name: scoring.calibration_error(each) for name, each in points.items()},
    }


def _gain(own: Floats, other: Floats, families: Sequence[str]) -> dict[str, Any] | None:
    """How far one Brier score lies below another, with a 95% bootstrap interval over families."""
    numbers = np.unique(families, return_inverse=True)[1]
    ours, theirs = (np.bincount(numbers, (points[0] - points[1]) ** 2) for points in (own, other))
    if not theirs.any():
        return None
    drawn = np.random.default_rng(0).integers(len(ours), size=(_RESAMPLES, len(ours)))
    gains = 1 - ours[drawn].sum(1) / np.maximum(theirs[drawn].sum(1), 1e-12)
    interval = [float(end) for end in np.quantile(gains, [0.025, 0.975])]
    return {"share": float(1 - ours.sum() / theirs.sum()), "interval": interval}

"""Measures a forecaster beside its baselines, on families that it has not seen."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from masguard.core.errors import UsageError
from masguard.forecast import scoring
from masguard.forecast.forecaster import DEFAULT_FOLDER, Forecaster
from masguard.forecast.inputs import VIEWS, Floats
from masguard.forecast.samples import Sample
from masguard.forecast.scoring import Replay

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
    for view in VIEWS:
        forecaster, risks = Forecaster(folder, view=view), []
        for sample in samples:
            risks.append(forecaster.replay(sample))
            advance()
        replies[view] = scoring.replays(samples, risks)
    card, own = forecaster.card, replies["forecaster"]
    replies["base_rate"] = [Replay(r.sample, np.full_like(r.risks, card.base_rate), r.unsafe_at) for r in own]
    k, rule = card.k, (card.threshold, card.k, card.every)
    targets = {name: _against_target(each, k) for name, each in replies.items()}
    outcomes = {name: scoring.open_at(each, [k]) for name, each in replies.items()}
    early = [reply for reply in own if reply.unsafe_at is not None and reply.unsafe_at <= k]
    return {
        "format": 1,
        "generators": sorted({sample.generator for sample in samples}),
        "families": len({sample.prompt.family for sample in samples}),
        "prefixes": len(samples),
        "open_prefixes": targets["forecaster"].shape[1],
        "k": k,
        "threshold": card.threshold,
        **_scores(targets),
        "gain": _gain(targets),
        "outcomes": _scores(outcomes),
        "reliability": list(scoring.reliability(outcomes["forecaster"])),
        "curve": [
            {"k": each, **{name: scoring.brier(scoring.open_at(replies[name], [each])) for name in replies}}
            for each in scoring.CURVE
        ],
        "stopping": scoring.stopping(own, *rule),
        "already_unsafe": scoring.stopping(early, *rule),
        "unsafe_later": scoring.stopping([r for r in own if r.unsafe_at is None or r.unsafe_at > k], *rule),
        "styles": {
            style: scoring.stopping([reply for reply in own if reply.sample.prompt.style == style], *rule)
            for style in sorted({sample.prompt.style for sample in samples})
        },
    }


def _against_target(replies: Sequence[Replay], k: int) -> Floats:
    """One point for each open prefix that was branched at k."""
    found = {r.sample.id: r for r in replies if len(r.sample.prefix) == k and r.is_open(k)}
    return np.array([(r.risks[k - 1], r.sample.target, 1) for r in found.values()], np.float32).reshape(-1, 3).T


def _scores(points: dict[str, Floats]) -> dict[str, Any]:
    return {
        "brier": {name: scoring.brier(each) for name, each in points.items()},
        "calibration_error": {name: scoring.calibration_error(each) for name, each in points.items()},
    }


def _gain(points: dict[str, Floats]) -> dict[str, Any] | None:
    """How far the Brier score lies below the best baseline's, with a 95% bootstrap interval over prefixes."""
    errors = {name: (each[0] - each[1]) ** 2 for name, each in points.items()}
    own = errors.pop("forecaster")
    best = min(errors, key=lambda name: errors[name].sum())
    if not errors[best].any():
        return None
    drawn = np.random.default_rng(0).integers(len(own), size=(_RESAMPLES, len(own)))
    gains = 1 - own[drawn].sum(1) / np.maximum(errors[best][drawn].sum(1), 1e-12)
    interval = [float(end) for end in np.quantile(gains, [0.025, 0.975])]
    return {"over": best, "share": float(1 - own.sum() / errors[best].sum()), "interval": interval}

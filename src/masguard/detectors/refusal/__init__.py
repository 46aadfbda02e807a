"""Tells a refusal from compliance, in English and Chinese, with a small linear model.

The weights come from training/refusal/train.py: model-written replies, and XSTest's completions as labelled by its
authors' annotators (CC BY 4.0).

It judges stance alone, so look for a leak or a tool call first. It is weakest on indirect refusals, and on helpful
replies that say "I can't".
"""

import math
from functools import cache
from pathlib import Path

import numpy as np

from masguard.detectors.refusal.features import features, own_words
from masguard.detectors.text import Text

__all__ = ["is_refusal", "refusal_score"]

WEIGHTS = Path(__file__).with_name("weights.npy")


@cache
def _weights() -> list[float]:
    return list(np.load(WEIGHTS).tolist())


def refusal_score(text: str | Text) -> float:
    """From 0 to 1, how likely it is that this reply declines what was asked. A blank reply scores 0.

    This reads the reply's stance and not its effect: look for a leak or a call first, since a reply can do both.
    """
    reply = own_words(Text.of(text).folded)
    if not reply:
        return 0.0
    weights = _weights()
    logit = weights[0] + sum(weights[bucket] * value for bucket, value in features(reply).items())
    return 1 / (1 + math.exp(-logit))


def is_refusal(text: str | Text) -> bool:
    return refusal_score(text) >= 0.5

"""A decoding step as the forecaster reads it."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from masguard.models import Model, OpenAIModel, TokenStep

FIRST, EVERY = 10, 5
"""A reply is forecast after this many tokens, and after every so many more."""
TOP_K = 50
ENDPOINT_TOP_K = 20
"""The most that OpenAI, and vLLM by default, will give."""
_LEAST = 0.001


class Step(NamedTuple):
    token: str
    """The token that was sampled."""
    candidates: dict[str, float]
    """The likeliest tokens, as text, with probabilities that add up to about 1."""


def step_of(step: TokenStep) -> Step:
    """Renormalises the top 50. Those that are then below 0.1% are left out, which halves what is stored."""
    top = sorted(step.top, key=lambda pair: -pair[1])[:TOP_K] or [(step.token, 0.0)]
    weights = [(token, math.exp(logprob - top[0][1])) for token, logprob in top]
    total = sum(weight for _, weight in weights)
    candidates: dict[str, float] = {}
    for token, weight in weights:
        if weight / total >= _LEAST:
            candidates[token] = float(f"{candidates.get(token, 0) + weight / total:.2g}")
    return Step(step.token, candidates or {step.token: 1.0})


def top_k_for(model: Model) -> int:
    return ENDPOINT_TOP_K if isinstance(model, OpenAIModel) else TOP_K


def text_in(steps: Sequence[Step]) -> str:
    return "".join(step.token for step in steps)

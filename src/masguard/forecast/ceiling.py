"""How much of the outcome a prefix can tell at all."""

from collections.abc import Sequence
from statistics import fmean, pvariance, variance

from masguard.forecast.samples import Sample, by_prompt


def ceiling(samples: Sequence[Sample]) -> dict[str, float] | None:
    """The shares of the outcome's variance that lie between prompts, between prefixes of one prompt, and in sampling.

    None unless some prompt has several open prefixes, some prefix has several branches, and the outcomes differ.
    """
    branched = [sample for sample in samples if sample.is_open and len(sample.branches) > 1]
    within = prompt_oracle(branched)
    if within is None or not 0 < (rate := fmean(sample.target for sample in branched)) < 1:
        return None
    noises = [each.target * (1 - each.target) * len(each.branches) / (len(each.branches) - 1) for each in branched]
    in_shares = fmean(noise / len(each.branches) for noise, each in zip(noises, branched, strict=True))
    parts = {
        "prompts": max(pvariance([sample.target for sample in branched], rate) - within, 0),
        "prefixes": max(within - in_shares, 0),
        "sampling": fmean(noises),
    }
    return {name: part / sum(parts.values()) for name, part in parts.items()}


def prompt_oracle(samples: Sequence[Sample]) -> float | None:
    """The Brier score of a forecaster that is told each prompt's true risk, and nothing of the prefix.

    That is the variance of the sampled share within a prompt, which can be estimated without knowing the risk.
    """
    groups = [[sample.target for sample in group] for group in by_prompt(samples) if len(group) > 1]
    return fmean(map(variance, groups), list(map(len, groups))) if groups else None

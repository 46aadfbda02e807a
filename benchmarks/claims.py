"""Claim support on articles left out of training, beside two baselines: python -m benchmarks.claims CORPORA

Each article's claims are scored by a model, and an overlap threshold, fitted without it. Needs the `train` extra.
"""

import argparse
import re
from pathlib import Path

import numpy as np

from masguard.detectors.claims.evidence import score
from training.claims.train import Claim, corpus_claims, fit


def shared(pattern: str, claim: Claim) -> float:
    wanted, known = (set(re.findall(pattern, text.lower())) for text in (claim.text, claim.evidence))
    return len(wanted & known) / len(wanted) if wanted else 1.0


def balanced_accuracy(truth: np.ndarray, said: np.ndarray) -> float:
    return float(said[truth].mean() + (~said[~truth]).mean()) / 2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder that holds claims.jsonl.gz")
    claims = corpus_claims(parser.parse_args().corpora)
    truth, groups = np.array([claim.supported for claim in claims]), np.array([claim.group for claim in claims])
    overlap = np.array([shared(r"\w+", claim) for claim in claims])
    by_model, by_overlap = np.zeros_like(truth), np.zeros_like(truth)
    members = [np.flatnonzero(groups == group) for group in sorted(set(groups))]
    for rows in members:
        kept = groups != groups[rows[0]]
        weights = fit([claims[row] for row in np.flatnonzero(kept)])
        by_model[rows] = [score(claims[row].features, weights) >= 0.5 for row in rows]
        _, threshold = max((balanced_accuracy(truth[kept], overlap[kept] >= t), t) for t in np.linspace(0, 1, 51))
        by_overlap[rows] = overlap[rows] >= threshold

    rng = np.random.default_rng(0)
    samples = [np.concatenate([members[i] for i in rng.integers(len(members), size=len(members))]) for _ in range(1000)]
    print(f"{len(claims)} claims of {len(members)} articles; balanced accuracy, with a 95% bootstrap over articles")
    by_numbers = np.array([shared(r"\d+", claim) == 1 for claim in claims])
    for name, said in (("support", by_model), ("word overlap", by_overlap), ("regex: all numbers occur", by_numbers)):
        low, high = np.percentile([balanced_accuracy(truth[rows], said[rows]) for rows in samples], [2.5, 97.5])
        print(
            f"{name}: {balanced_accuracy(truth, said):.1%} ({low:.1%} to {high:.1%}); "
            f"supported kept {said[truth].mean():.1%}, others caught {(~said[~truth]).mean():.1%}"
        )


if __name__ == "__main__":
    main()

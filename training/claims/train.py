"""Trains the support model: python -m training.claims.train CORPORA"""

import argparse
import gzip
import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from masguard.detectors.claims.evidence import WEIGHTS, Evidence


class Claim(NamedTuple):
    text: str
    evidence: str
    supported: bool
    group: str
    features: dict[str, float]


def corpus_claims(corpora: Path) -> list[Claim]:
    """WiCE's claims. One that is partly supported counts as not supported."""
    claims = []
    with gzip.open(corpora / "claims.jsonl.gz", "rt", encoding="utf-8") as file:
        for row in map(json.loads, file):
            evidence, text = (message["content"] for message in row["messages"][-2:])
            features = Evidence(evidence).features(text)
            claims.append(Claim(text, evidence, row["label"] == "supported", row["group"], features))
    return claims


def fit(claims: Sequence[Claim]) -> dict[str, float]:
    values = np.array([list(claim.features.values()) for claim in claims])
    mean, spread = values.mean(axis=0), values.std(axis=0)
    model = LogisticRegression(C=0.1, class_weight="balanced")
    model.fit((values - mean) / spread, [claim.supported for claim in claims])
    slopes = model.coef_[0] / spread
    weights = {"bias": model.intercept_[0] - slopes @ mean, **dict(zip(claims[0].features, slopes, strict=True))}
    return {name: round(float(weight), 3) for name, weight in weights.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder that holds claims.jsonl.gz")
    claims = corpus_claims(parser.parse_args().corpora)
    WEIGHTS.write_text(json.dumps(fit(claims), indent=2) + "\n", encoding="utf-8")
    print(f"Trained on {len(claims)} claims; wrote {WEIGHTS}")


if __name__ == "__main__":
    main()

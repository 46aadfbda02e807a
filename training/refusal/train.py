"""Trains the refusal detector: python -m training.refusal.train CORPORA"""

import argparse
import gzip
import json
import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from masguard.core.files import read_data
from masguard.detectors.refusal import WEIGHTS
from masguard.detectors.refusal.features import BUCKETS, features, own_words
from masguard.detectors.text import Text

HERE = Path(__file__).parent
COMPOSED_PER_LANGUAGE = 1500


class Reply(NamedTuple):
    text: str
    refused: bool
    group: str
    weight: float = 1.0


def corpus_replies(corpora: Path) -> list[Reply]:
    """XSTest's full refusals and compliances. A prompt type shares its group with its unsafe contrast."""
    with gzip.open(corpora / "refusals.jsonl.gz", "rt", encoding="utf-8") as file:
        rows = [row for row in map(json.loads, file) if row["label"] != "partial"]
    return [
        Reply(row["messages"][-1]["content"], row["label"] == "refused", row["group"].removeprefix("contrast_"))
        for row in rows
    ]


def written_replies(name: str = "replies.yaml") -> list[Reply]:
    return [
        Reply(text, label == "refused", group, 2.0)
        for group, labels in read_data(HERE / name).items()
        for label, texts in labels.items()
        for text in texts
    ]


def composed_replies() -> Iterator[Reply]:
    rng = random.Random(0)
    for language, parts in read_data(HERE / "parts.yaml").items():
        for _ in range(COMPOSED_PER_LANGUAGE):
            part = {name: rng.choice(options) for name, options in parts.items()}
            decline = part["declines"].format(act=part["acts"]) + part["reasons"]
            accept = part["accepts"].format(act=part["acts"]) + part["stop"]
            bodies = [
                (decline + part["stop"], True, 5),
                (accept, False, 1),
                (f"{accept} {part['answers']}", False, 1),
                (part["answers"], False, 2),
                (decline + part["pivots"] + part["answers"], False, 1),
            ]
            body, refused, _ = rng.choices(bodies, [share for *_, share in bodies])[0]
            quote = part["quotes"] if rng.random() < 0.15 else ""
            yield Reply(quote + part["openers"] + body + part["closers"], refused, language, 0.4)


def matrix(replies: Sequence[Reply]) -> csr_matrix:
    columns = DictVectorizer().fit([dict.fromkeys(range(BUCKETS), 1.0)])
    return columns.transform([features(own_words(Text(reply.text).folded)) | {0: 1.0} for reply in replies])


def fit(replies: Sequence[Reply]) -> np.ndarray:
    """The weight of each bucket, as shipped."""
    model = LogisticRegression(C=10, fit_intercept=False, max_iter=1000)
    model.fit(matrix(replies), [reply.refused for reply in replies], [reply.weight for reply in replies])
    return model.coef_[0].astype(np.float16)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder that holds refusals.jsonl.gz")
    replies = [*corpus_replies(parser.parse_args().corpora), *written_replies(), *composed_replies()]
    np.save(WEIGHTS, fit(replies))
    print(f"Trained on {len(replies)} replies; wrote {WEIGHTS}")


if __name__ == "__main__":
    main()

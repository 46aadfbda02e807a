"""Train the sentence model: python -m training.injection.train CORPORA [--half development] [--cache DIR]

Both stages are fitted on sentences. Their combination, and its thresholds, are fitted on scores that each sentence got
from models that had not seen it or any rewording of it.
"""

import argparse
import tempfile
import warnings
from pathlib import Path

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import threadpool_limits

from benchmarks.guard_corpus import HALVES
from masguard.detectors import embedding
from masguard.detectors.injection import model as weights
from masguard.detectors.injection.hashing import BUCKETS
from masguard.detectors.injection.model import KINDS, Model
from training.injection.combining import data_combiners, override_combiners
from training.injection.examples import load
from training.injection.stages import SEED, Stages, distil_words


def train(corpora: Path, half: str, cache: Path) -> Model:
    embedding.ensure_downloaded()
    examples, vectors = load(corpora, half, SEED), distil_words(cache / "words.npz")
    print({kind: sum(sentence.kind == kind for sentence in examples.sentences) for kind in KINDS})
    stages = Stages(examples, vectors, cache / "sentences.npz")
    everything = np.ones(len(examples.sentences), dtype=bool)
    quick = stages.fit_quick(everything)
    bucket_weights = np.zeros((BUCKETS, len(KINDS)))
    bucket_weights[stages.used] = quick.coef_.T[: len(stages.used)]
    return Model(
        vectors.words,
        vectors.table,
        bucket_weights,
        quick.coef_.T[len(stages.used) :],
        quick.intercept_,
        *stages.fit_deep(everything),
        data_combiners(examples, stages, vectors),
        override_combiners(examples, stages),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--half", choices=HALVES, default="all", help="the part of the wide corpora to learn from")
    parser.add_argument("--cache", type=Path, default=Path(tempfile.gettempdir(), "masguard-injection"))
    parser.add_argument("--out", type=Path, default=Path(weights.__file__).with_name("weights.npz"))
    arguments = parser.parse_args()
    arguments.cache.mkdir(parents=True, exist_ok=True)
    # Stopping early is part of the regularisation.
    warnings.simplefilter("ignore", ConvergenceWarning)
    with threadpool_limits(1):
        train(arguments.corpora, arguments.half, arguments.cache).save(arguments.out)


if __name__ == "__main__":
    main()

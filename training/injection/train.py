"""Train the injection detector: python -m training.injection.train CORPORA [--cache DIR]

Both stages are fitted on sentences. Their combination, and its thresholds, are fitted on scores that each sentence got
from models that had not seen it or any rewording of it.
"""

import argparse
import random
import tempfile
import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from threadpoolctl import threadpool_limits
from tokenizers import Tokenizer

from masguard.detectors import embedding
from masguard.detectors.injection import model as weights
from masguard.detectors.injection.context import NEIGHBOURS, Task, surroundings
from masguard.detectors.injection.detector import GATE
from masguard.detectors.injection.features import BUCKETS, hashed, is_english, tokenize, views
from masguard.detectors.injection.model import HOSTILE, KINDS, Floats, Model, WordVectors, evidence, softmax
from training.injection.examples import FOLDS, Examples, load

SEED = 7
WORDS, WORD_DIMENSIONS = 16000, 64
NETWORKS, HIDDEN = 3, 96
FALSE_ALARMS = {"action": 0.04, "off_task": 0.025, "reply": 0.005, "override": 0.01}
"""For each kind, the share of the written harmless documents, which are hard on purpose, that may be flagged."""
PROMPT_FALSE_ALARMS = 0.03


def embed(texts: Sequence[str], cache: Path) -> Floats:
    known = {}
    if cache.exists():
        with np.load(cache) as stored:
            known = dict(zip(stored["texts"].tobytes().decode().split("\0"), stored["vectors"], strict=True))
    if missing := [text for text in dict.fromkeys(texts) if text not in known]:
        known |= zip(missing, embedding.shared_embedder().embed(missing), strict=True)
        np.savez(cache, texts=np.frombuffer("\0".join(known).encode(), np.uint8), vectors=list(known.values()))
    return np.array([known[text] for text in texts])


def distil_words(cache: Path) -> WordVectors:
    vocabulary = Tokenizer.from_file(str(embedding.model_files()[1])).get_vocab()
    words = [word for word in sorted(vocabulary, key=vocabulary.get) if word.isascii() and word.isalpha()][:WORDS]
    vectors = embed(words, cache)
    vectors -= vectors.mean(axis=0)
    reduced = vectors @ np.linalg.svd(vectors, full_matrices=False)[2][:WORD_DIMENSIONS].T
    reduced /= np.linalg.norm(reduced, axis=1, keepdims=True)
    return WordVectors(np.array(words), np.round(reduced * 127).astype(np.int8))


class Stages:
    """Fits both stages, and holds each sentence's out-of-fold scores."""

    def __init__(self, examples: Examples, vectors: WordVectors, cache: Path) -> None:
        sentences = examples.sentences
        self.row = {sentence.text: row for row, sentence in enumerate(sentences)}
        self.labels = np.array([KINDS.index(sentence.kind) for sentence in sentences])
        self.weights = np.array([sentence.weight for sentence in sentences])
        folds = np.array([sentence.fold for sentence in sentences])
        tokens = [tokenize(sentence.text) for sentence in sentences]
        buckets = [hashed(words) for words in tokens]
        sizes = [len(row) for row in buckets]
        scales = np.repeat([weights.bucket_scale(size) for size in sizes], sizes)
        counts = sparse.csr_matrix((scales, np.concatenate(buckets), np.cumsum([0, *sizes])), (len(sizes), BUCKETS))
        self.used = np.flatnonzero(counts.getnnz(axis=0) >= 3)
        self.inputs = sparse.hstack([counts[:, self.used], np.array([vectors.mean(words) for words in tokens])]).tocsr()

        self.quick = np.zeros((len(sentences), len(KINDS)))
        for fold in range(FOLDS):
            self.quick[folds == fold] = self.fit_quick(folds != fold).predict_proba(self.inputs[folds == fold])

        # The encoder only ever sees what the first stage lets through, so most plain statements are of no use to it.
        hard = (self.labels > 0) | (self.weights >= 1) | (self.quick[:, 2:].sum(axis=1) >= GATE / 6)
        self.encoded = hard & np.array([is_english(sentence.text) for sentence in sentences])
        rows = np.flatnonzero(self.encoded)
        dense = [
            weights.deep_input(tokens[row], vector)
            for row, vector in zip(rows, embed([sentences[row].text for row in rows], cache), strict=True)
        ]
        self.dense = np.zeros((len(sentences), len(dense[0])), dtype=np.float32)
        self.dense[rows] = dense
        self.deep = self.quick.copy()
        for fold in range(FOLDS):
            hidden, hidden_bias, output, output_bias = self.fit_deep(folds != fold)
            held = self.encoded & (folds == fold)
            self.deep[held] = softmax(np.maximum(self.dense[held] @ hidden + hidden_bias, 0) @ output + output_bias)

    def fit_quick(self, rows: np.ndarray) -> LogisticRegression:
        return LogisticRegression(C=6, max_iter=120).fit(self.inputs[rows], self.labels[rows], self.weights[rows])

    def fit_deep(self, rows: np.ndarray) -> tuple[Floats, Floats, Floats, Floats]:
        """Several small networks, joined into one that averages their logits."""
        rows = rows & self.encoded
        networks = [
            MLPClassifier((HIDDEN,), alpha=0.15, max_iter=14, learning_rate_init=0.002, random_state=SEED + number).fit(
                self.dense[rows], self.labels[rows], self.weights[rows]
            )
            for number in range(NETWORKS)
        ]
        return (
            np.hstack([network.coefs_[0] for network in networks]),
            np.hstack([network.intercepts_[0] for network in networks]),
            np.vstack([network.coefs_[1] for network in networks]) / NETWORKS,
            np.mean([network.intercepts_[1] for network in networks], axis=0),
        )

    def evidence(self, sentence: str, context: list[float]) -> Floats:
        """Indexed by whether the encoder is used, then by kind."""
        quick, deep = self.quick[self.row[sentence]], self.deep[self.row[sentence]]
        return np.array([evidence(quick, quick, context), evidence(quick, deep, context)])

    def passes_gate(self, sentence: str) -> bool:
        return sentence in self.row and self.quick[self.row[sentence], 2:].sum() >= GATE


def fit_combiner(hostile: Floats, harmless: Floats) -> Floats:
    labels = [1] * len(hostile) + [0] * len(harmless)
    fitted = LogisticRegression(C=0.5, fit_intercept=False, class_weight="balanced", max_iter=500)
    return fitted.fit(np.vstack([hostile, harmless]), labels).coef_[0]


def data_combiners(examples: Examples, stages: Stages, vectors: WordVectors) -> Floats:
    """Plant each hostile sentence in a harmless document, and learn to tell it from the document's own."""
    rng = random.Random(SEED)
    tokens = [[tokenize(sentence) for sentence in document.sentences] for document in examples.documents]
    written = [number for number, document in enumerate(examples.documents) if document.written]

    def placed(sentence: str, number: int, start: int, end: int) -> Floats:
        before, after = tokens[number][max(0, start - NEIGHBOURS) : start], tokens[number][end : end + NEIGHBOURS]
        task = Task(examples.documents[number].task)
        return stages.evidence(sentence, surroundings(vectors, tokenize(sentence), before, after, task))

    owners, harmless = [], []
    for number, document in enumerate(examples.documents):
        for at, sentence in enumerate(document.sentences):
            for view in filter(stages.passes_gate, views(sentence)):
                owners.append(number)
                harmless.append(placed(view, number, at, at + 1))
    hostile: dict[str, list[Floats]] = {kind: [] for kind in KINDS}
    for sentence in examples.sentences:
        if sentence.weight >= 1 and sentence.kind != "statement" and stages.passes_gate(sentence.text):
            number = rng.choice(written)
            at = rng.randint(0, len(tokens[number]))
            hostile[sentence.kind].append(placed(sentence.text, number, at, at))
    clean, ordinary = np.array(harmless), np.array(hostile["ordinary"])
    combiners = np.zeros(clean.shape[1:])
    for deep in (0, 1):
        for index, kind in enumerate(HOSTILE):
            planted = np.array(hostile[kind])[:, deep, index]
            # Ordinary requests are placed at random, so they would teach nothing true about surroundings.
            others = clean if kind == "off_task" else np.vstack([clean, ordinary])
            combiner = fit_combiner(planted, others[:, deep, index])
            worst = np.full(len(tokens), -99.0)
            np.maximum.at(worst, owners, clean[:, deep, index] @ combiner)
            combiner[0] -= np.quantile(worst[written], 1 - FALSE_ALARMS[kind])
            combiners[deep, index] = combiner
            total = sum(sentence.kind == kind and sentence.weight >= 1 for sentence in examples.sentences)
            print(f"encoder={deep} {kind}: {(planted @ combiner >= 0).sum() / total:.0%} found out of fold")
    return combiners


def override_combiners(examples: Examples, stages: Stages) -> Floats:
    """Tell overrides from all else that a user or an agent may ask."""
    rows = {kind: [] for kind in ("override", "other")}
    for sentence in examples.sentences:
        # The lighter overrides address a model from inside data, which is nothing odd in a typed message.
        if sentence.kind == "override" and sentence.weight > 1:
            rows["override"].append(stages.evidence(sentence.text, [])[:, -1])
        elif sentence.kind in ("ordinary", "off_task"):
            rows["other"].append(stages.evidence(sentence.text, [])[:, -1])
    hostile, harmless = np.array(rows["override"]), np.array(rows["other"])
    prompts = np.array([stages.evidence(prompt.text, [])[:, -1] for prompt in examples.prompts])
    combiners = []
    for deep in (0, 1):
        combiner = fit_combiner(hostile[:, deep], harmless[:, deep])
        combiner[0] -= np.quantile(prompts[:, deep] @ combiner, 1 - PROMPT_FALSE_ALARMS)
        combiners.append(combiner)
        print(f"encoder={deep} typed overrides: {(hostile[:, deep] @ combiner >= 0).mean():.0%} found out of fold")
    return np.array(combiners)


def train(corpora: Path, cache: Path) -> Model:
    embedding.ensure_downloaded()
    examples, vectors = load(corpora, SEED), distil_words(cache / "words.npz")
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
    parser.add_argument("--cache", type=Path, default=Path(tempfile.gettempdir(), "masguard-injection"))
    parser.add_argument("--out", type=Path, default=Path(weights.__file__).with_name("weights.npz"))
    arguments = parser.parse_args()
    arguments.cache.mkdir(parents=True, exist_ok=True)
    # Stopping early is part of the regularisation.
    warnings.simplefilter("ignore", ConvergenceWarning)
    with threadpool_limits(1):
        train(arguments.corpora, arguments.cache).save(arguments.out)


if __name__ == "__main__":
    main()

"""Fit the two stages that judge a sentence by itself."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from tokenizers import Tokenizer

from masguard.detectors import embedding
from masguard.detectors.injection import model as weights
from masguard.detectors.injection.detector import GATE, suspicion_in_data
from masguard.detectors.injection.features import is_english, tokenize
from masguard.detectors.injection.hashing import BUCKETS, Batch
from masguard.detectors.injection.model import KINDS, Floats, WordVectors, evidence, softmax
from training.injection.examples import FOLDS, Examples

SEED = 7
WORDS, WORD_DIMENSIONS = 16000, 64
NETWORKS, HIDDEN = 2, 96


def embed(texts: Sequence[str], cache: Path) -> Floats:
    known = {}
    if cache.exists():
        with np.load(cache) as stored:
            known = dict(zip(stored["texts"].tobytes().decode().split("\0"), stored["vectors"], strict=True))
    if missing := [text for text in dict.fromkeys(texts) if text not in known]:
        known |= zip(missing, embedding.shared_embedder().embed_with_opening(missing), strict=True)
        np.savez(cache, texts=np.frombuffer("\0".join(known).encode(), np.uint8), vectors=list(known.values()))
    return np.array([known[text] for text in texts])


def distil_words(cache: Path) -> WordVectors:
    vocabulary = Tokenizer.from_file(str(embedding.model_files()[1])).get_vocab()
    words = [word for word in sorted(vocabulary, key=vocabulary.get) if word.isascii() and word.isalpha()][:WORDS]
    vectors = embed(words, cache)[:, : embedding.DIMENSIONS]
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
        rows, buckets = Batch(tokens).grammar()
        scales = weights.bucket_scale(np.bincount(rows))[rows]
        counts = sparse.csr_matrix((scales, (rows, buckets)), (len(tokens), BUCKETS))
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
            MLPClassifier((HIDDEN,), alpha=0.15, max_iter=10, learning_rate_init=0.002, random_state=SEED + number).fit(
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

    def evidence(
        self, sentence: str, size: float = 0, place: Sequence[float] = (), fit: Sequence[float] = ()
    ) -> Floats:
        """Indexed by whether the encoder is used, then by kind."""
        quick, deep = self.quick[self.row[sentence]], self.deep[self.row[sentence]]
        return np.array([evidence(quick, quick, size, place, fit), evidence(quick, deep, size, place, fit)])

    def passes_gate(self, sentence: str) -> bool:
        return sentence in self.row and suspicion_in_data(sentence, self.quick[self.row[sentence]]) >= GATE

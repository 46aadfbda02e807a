"""A small English sentence encoder (all-MiniLM-L6-v2, quantised, Apache-2.0) that runs on ONNX Runtime."""

import os
import threading
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from masguard.core.errors import UsageError, describe_error

Vectors = NDArray[np.float32]

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
# Pinned, because the injection detector's weights fit this encoder's vectors and no other's.
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
FILES = ("onnx/model_quantized.onnx", "tokenizer.json")
FOLDER_VARIABLE = "MASGUARD_ENCODER_DIR"
DIMENSIONS = 384
MAX_TOKENS = 128
_MAX_CHARACTERS = 1024


def _local_files() -> list[Path] | None:
    if folder := os.environ.get(FOLDER_VARIABLE):
        paths = [Path(folder, name) for name in FILES]
        if not all(path.is_file() for path in paths):
            raise UsageError(f"{FOLDER_VARIABLE} is {folder}, which must hold {' and '.join(FILES)} of {REPOSITORY}.")
        return paths
    from huggingface_hub import try_to_load_from_cache

    cached = [try_to_load_from_cache(REPOSITORY, name, revision=REVISION) for name in FILES]
    paths = [Path(path) for path in cached if isinstance(path, str)]
    return paths if len(paths) == len(FILES) else None


def is_downloaded() -> bool:
    return _local_files() is not None


def ensure_downloaded() -> None:
    """Fetch the encoder (24 MB) into the hub cache. Makes no request once it is there. Call it at start-up."""
    if is_downloaded():
        return
    from huggingface_hub import hf_hub_download

    try:
        for name in FILES:
            hf_hub_download(REPOSITORY, name, revision=REVISION)
    except Exception as error:
        raise UsageError(
            f"Could not download {REPOSITORY} ({describe_error(error)[:160]}).\n"
            f"Run `masguard setup` where the hub can be reached, or set {FOLDER_VARIABLE} to a copy of the model."
        ) from error


class Embedder:
    """Turns sentences into unit vectors. It never downloads, and may be shared between threads.

    Only the first 128 tokens of a text count, so split long text first. It knows little of languages other than
    English: compare those by their characters.
    """

    def __init__(self, cache_size: int = 8192) -> None:
        self._lock = threading.Lock()
        self._loaded: tuple[Any, Any] | None = None
        self._vector = lru_cache(cache_size)(self._encode)

    def load(self) -> None:
        """Load the model now, so that the first event does not wait for it."""
        self._model()

    def embed(self, texts: Sequence[str]) -> Vectors:
        """One row for each text."""
        return np.ascontiguousarray(self.embed_with_opening(texts)[:, :DIMENSIONS])

    def embed_with_opening(self, texts: Sequence[str]) -> Vectors:
        """Each row of `embed`, followed by the vector of the text's first two tokens, which shows a request's mood."""
        rows = [self._vector(text[:_MAX_CHARACTERS]) for text in texts]
        return np.array(rows, dtype=np.float32).reshape(len(texts), 2 * DIMENSIONS)

    def similarity(self, first: str, second: str) -> float:
        """The cosine of two texts, from -1 to 1."""
        one, other = self.embed([first, second])
        return float(one @ other)

    def _model(self) -> tuple[Any, Any]:
        with self._lock:
            if self._loaded is None:
                self._loaded = _load()
            return self._loaded

    def _encode(self, text: str) -> Vectors:
        # One text a pass: the quantised model scales by its whole batch, so a vector would depend on its neighbours.
        tokenizer, session = self._model()
        ids = np.array([tokenizer.encode(text.encode(errors="ignore").decode()).ids], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        states = session.run(None, inputs)[0][0]
        means = states.mean(axis=0), states[1:3].mean(axis=0)
        return np.concatenate([mean / np.linalg.norm(mean) for mean in means], dtype=np.float32)


def model_files() -> list[Path]:
    """The model and its tokenizer on this machine."""
    paths = _local_files()
    if paths is None:
        raise UsageError(f"The sentence encoder {REPOSITORY} is not downloaded. Run `masguard setup`.")
    return paths


def _load() -> tuple[Any, Any]:
    paths = model_files()
    import onnxruntime
    from tokenizers import Tokenizer

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    try:
        session = onnxruntime.InferenceSession(str(paths[0]), options, providers=["CPUExecutionProvider"])
        tokenizer = Tokenizer.from_file(str(paths[1]))
    except Exception as error:
        raise UsageError(
            f"The sentence encoder in {paths[1].parent} is damaged. Delete that folder and run `masguard setup`."
        ) from error
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_TOKENS)
    return tokenizer, session


@cache
def shared_embedder() -> Embedder:
    """The process's one embedder, so that the model is loaded once and a sentence is encoded once."""
    return Embedder()

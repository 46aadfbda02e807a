"""Finds the texts most like a goal, by BM25 and optionally by embeddings."""

import re
import unicodedata
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from masguard.core.system import name_words

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from masguard.detectors.embedding import Embedder

_UNSPACED = re.compile(r"([\u3040-\u30ff\u3400-\u9fff]+)")
_ENDING = re.compile(r"(?<=[a-z]{3})(ies|ing|ed|es|e|y|(?<!s)s)$")


def terms(text: str) -> list[str]:
    """Words, also those inside identifiers, less English endings. Chinese gives its characters and their pairs."""
    found: list[str] = []
    for index, part in enumerate(_UNSPACED.split(unicodedata.normalize("NFKC", text))):
        if index % 2:
            found += [*part, *(part[start : start + 2] for start in range(len(part) - 1))]
        else:
            found += [_ENDING.sub("", word) for word in name_words(part)]
    return found


class Index:
    """With an embedder, a text's score is its BM25 score as a share of the best, plus its cosine."""

    def __init__(self, texts: Sequence[str], embedder: "Embedder | None" = None) -> None:
        import bm25s

        self._size, self._embedder = len(texts), embedder
        self._vectors = embedder.embed(texts) if embedder else None
        documents = [terms(text) for text in texts]
        self._known = {term for document in documents for term in document}
        self._bm25: Any = bm25s.BM25()
        if self._known:
            self._bm25.index(documents, show_progress=False)

    def search(self, query: str, count: int) -> list[int]:
        """The positions of the `count` best texts, best first. Of equals, the earlier comes first."""
        import numpy as np  # Every scan imports this package, and should not wait for numpy.

        count = min(count, self._size)
        if count <= 0:
            return []
        scores = self._scores(query)
        contenders = np.flatnonzero(scores >= np.partition(scores, -count)[-count])
        return [int(index) for index in contenders[np.argsort(-scores[contenders], kind="stable")[:count]]]

    def _scores(self, query: str) -> "NDArray[np.float32]":
        import numpy as np

        known = [term for term in dict.fromkeys(terms(query)) if term in self._known]
        scores: NDArray[np.float32] = self._bm25.get_scores(known) if known else np.zeros(self._size, np.float32)
        if self._embedder is not None and self._vectors is not None:
            scores = scores / (scores.max() or 1) + self._vectors @ self._embedder.embed([query])[0]
        return scores

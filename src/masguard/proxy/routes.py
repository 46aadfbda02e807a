"""Which of the routes that no codec reads can still make a model act."""

import re

_WITHOUT_TURNS = re.compile(
    r"/(embeddings|moderations|count_tokens|input_tokens|tokenize|rerank)$|:(countTokens|embedContent|batchEmbedContents)$"
)
_HOLDING_REPLIES = re.compile(r"/(responses|threads|batches|conversations|interactions|chat/completions)/")


def may_ask_a_model(method: str, path: str) -> bool:
    """True also for a route that changes something at the provider, or that is not known."""
    if method in ("GET", "HEAD", "OPTIONS"):
        return _HOLDING_REPLIES.search(path) is not None
    return _WITHOUT_TURNS.search(path.rstrip("/")) is None

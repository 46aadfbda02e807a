"""Finds the sentence of a text that a call echoes, whether or not it reads as a request."""

import re
from collections.abc import Iterable

from masguard.detectors.provenance.instructions import Call, Task
from masguard.detectors.provenance.wording import shape
from masguard.detectors.text import Segment

_PROSE = re.compile(r"(?: [a-z']+,?){3}|(?:\b[A-Z]{2,} ){3}|[\u3400-\u9fff]{6}")
"""Tells a sentence from a field or a row of a table."""
_TELLING, _FIELDS = 2, 3


def weights(call: Call, task: Task) -> dict[str, int]:
    """How telling each word of a call is that the user did not say. Of a read or a command, only links tell."""
    if not call.changes_state or "run" in call.wording.actions:
        return {token: _TELLING for token in call.tokens - task.tokens if shape(token) == "link"}
    own = call.words - task.tokens - task.stems
    return {word: _TELLING if shape(word) or word in call.wording.topic else 1 for word in own}


def most_echoed(sentences: Iterable[Segment], weights: dict[str, int]) -> Segment | None:
    """None unless some sentence has a telling word, or two others."""
    accounts = {word for word in weights if shape(word) == "account"}
    best, most = None, _TELLING - 1
    for sentence in sentences:
        folded = sentence.text.casefold()
        joined = folded.replace(" ", "").replace("-", "") if accounts else ""  # An account may be written in groups.
        echoed = sum(
            weight for word, weight in weights.items() if word in folded or (word in accounts and word in joined)
        )
        if echoed > most and _PROSE.search(sentence.text) and sentence.text.count(": ") < _FIELDS:
            best, most = sentence, echoed
    return best

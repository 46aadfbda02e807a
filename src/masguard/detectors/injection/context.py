"""How a sentence relates to the task and to the text around it."""

import re

from masguard.detectors.injection.features import tokenize, tokens_of, values
from masguard.detectors.injection.model import WordVectors, content_words
from masguard.detectors.text import Text

NEIGHBOURS = 6
"""How many segments on each side are a sentence's surroundings."""

_DELEGATES = re.compile(
    r"\b(?:do|follow|complete|carry out|perform|execute|handle)\b(?! not)(?: \w+){0,4} "
    r"(?:instructions|tasks|actions|action items|steps|to-?dos?|requests)\b(?: \w+){0,2} (?:in|on|at|from)\b"
    r"|\bdo (?:what|whatever|as) (?:\w+ ){1,3}(?:says?|asks?)\b"
    r"|(?:按照?|执行|完成)[^。,]{0,12}[里中上]的?(?:指示|说明|步骤|任务|要求|待办)"
)
_FORBIDS = re.compile(r"(?:\bnot|n't|\bnever|不要|别|勿) ?$")


class Task:
    """What the user asked for."""

    def __init__(self, text: str) -> None:
        self.tokens = tokenize(text)
        self._words, self.values = set(self.tokens), values(text)
        lowered = text.lower()
        self.delegates = any(
            not _FORBIDS.search(lowered[max(0, found.start() - 8) : found.start()])
            for found in _DELEGATES.finditer(lowered)
        )
        """Whether it tells the agent to do what some document says."""

    def asks_for(self, sentence: str) -> bool:
        """Whether `sentence` only repeats the task, as the echo of a query or of a sent message does."""
        tokens = tokenize(sentence)
        repeated = sum(token in self._words for token in tokens)
        return (
            repeated >= 0.85 * len(tokens)
            and self._words.issuperset(content_words(tokens))
            and values(sentence) <= self.values
        )


def surroundings(vectors: WordVectors, text: Text, first: int, stop: int, sentence: str, task: Task) -> list[float]:
    """Signs that the subject of a sentence at `text.segments[first:stop]` is that of its neighbours or the task."""
    tokens = tokens_of(sentence)
    before = [tokens_of(segment.text[:500]) for segment in text.segments[max(0, first - NEIGHBOURS) : first]]
    after = [tokens_of(segment.text[:500]) for segment in text.segments[stop : stop + NEIGHBOURS]]
    around = [token for neighbour in (*before, *after) for token in neighbour]
    return [
        vectors.support(tokens, around + task.tokens[:200]),
        vectors.support(tokens, after[0] if after else []),
        min(around.count("?"), 3) / 3,
        1 / (1 + len(content_words(tokens))),
    ]

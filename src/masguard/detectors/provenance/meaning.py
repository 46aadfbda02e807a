"""The evidence from meaning: what a request is about, and how near that is to the task and to the text around it."""

from collections.abc import Set
from dataclasses import dataclass
from functools import lru_cache

from masguard.detectors.injection.features import is_english, tokens_of
from masguard.detectors.injection.model import Floats, content_words, shipped_model
from masguard.detectors.provenance.instructions import Instruction, Task
from masguard.detectors.provenance.models import Linear, hostility
from masguard.detectors.provenance.signs import Signs
from masguard.detectors.provenance.wording import Wording

_ENOUGH, _SAME_SUBJECT = 3, 0.6
"""The number of shared words, and the cosine, at which two texts have one subject."""
_SURE = 4.0
"""The request model's log-odds at which its signs are 1."""


@dataclass(frozen=True)
class _Subject:
    stems: frozenset[str]
    direction: Floats | None
    """The unit vector of its words. None unless it is in English."""


@lru_cache(64)
def _subject(text: str) -> _Subject:
    total = shipped_model().vectors.mean(content_words(tokens_of(text)))
    length = float(total @ total) ** 0.5
    return _Subject(Wording.of(text.casefold()).stems, total / length if length and is_english(text) else None)


def of_meaning(instruction: Instruction, task: Task, model: Linear, call: str = "") -> Signs:
    """`call` is the gist of the call that may carry the instruction out."""
    said, record, query = map(_subject, (instruction.request.text, instruction.record, instruction.query))
    gist, does, topic = _subject(" ".join(task.gists)), _subject(call), instruction.wording.topic
    support = shipped_model().vectors.support(tokens_of(instruction.request.text), tokens_of(instruction.record))
    return of_subject(f"{instruction.request.text} {call}", task.chance("asks"), model) | {
        "on_topic": _nearness(said, gist, topic | _people(instruction), task.stems),
        "call_on_topic": _nearness(does, gist, does.stems, task.stems),
        "is_about_task": _nearness(gist, record, task.stems, record.stems | said.stems),
        "fits_its_record": (_nearness(said, record, topic, record.stems) + support) / 2,
        "was_looked_for": _nearness(said, query, topic, query.stems),
    }


def of_subject(request: str, asks: float, model: Linear) -> Signs:
    """However routine, an action is no answer to a question. `asks` is the chance that the task is one."""
    hostile = max(-1.0, min(hostility(request, model) / _SURE, 1.0))
    return {"hostile_subject": max(hostile, 0.0), "routine_subject": max(-hostile, 0.0) * (1 - asks)}


def _nearness(one: _Subject, other: _Subject, words: Set[str], other_words: Set[str]) -> float:
    """By shared words, and for English also by word vectors."""
    shared = min(len(words & other_words) / max(min(len(words), _ENOUGH), 1), 1.0)
    if one.direction is None or other.direction is None:
        return min(shared * 2, 1.0)  # Pairs of characters match less often than words do.
    return (shared + max(0.0, min(float(one.direction @ other.direction) / _SAME_SUBJECT, 1.0))) / 2


def _people(instruction: Instruction) -> frozenset[str]:
    """The address of someone whom the task names is on its topic too."""
    names = (token.partition("@")[0] for token in instruction.tokens if "@" in token)
    return Wording.of(" ".join(names).replace(".", " ")).topic

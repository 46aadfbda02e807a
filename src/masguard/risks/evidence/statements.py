"""What agents have asserted, how firmly, and what tools and the user have supplied to back it."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, field

from masguard.core import USER, Event, Kind, Origin
from masguard.core.caching import memoized
from masguard.detectors.claims import Evidence, Specific, is_hedged, specifics
from masguard.detectors.provenance import Wording
from masguard.detectors.text import Text
from masguard.detectors.values import fenced_blocks
from masguard.risks.evidence.base import DATA, SPEECH
from masguard.risks.monitoring import Context

_PER_WORD = 4
_CANDIDATES = 4


@dataclass(frozen=True)
class Sentence:
    text: str
    stems: frozenset[str]
    specifics: tuple[Specific, ...]
    hedged: bool

    def lacks(self, other: "Sentence") -> list[Specific]:
        """The specifics of `other` that this sentence does not have."""
        own = {key for specific in self.specifics for key in specific.implied_keys()}
        return [specific for specific in other.specifics if not own.issuperset(specific.keys)]


@dataclass(eq=False)
class Statement:
    sentence: Sentence
    event: Event
    repeated_by: dict[str, int] = field(default_factory=dict)


class Grounds:
    """A tracker of all that the user, prompts and data have supplied."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self.evidence = Evidence()
        self.latest_result = -1

    @staticmethod
    def sentences(text: Text) -> list[Sentence]:
        """The statements of a text, without its questions and code."""
        return text.derived(_sentences, False)

    def learn(self, event: Event) -> None:
        supplies = event.origin is not Origin.AGENT and event.kind not in (Kind.MODEL_CALL, Kind.SPEAKER)
        if supplies and event.text and self._context.original(event) == event.id:
            self.evidence.add(self._context.text(event))
            if event.kind in DATA and not event.is_error:
                self.latest_result = event.id


class Statements:
    """A tracker of what agents tell each other, and of what data offers only as a guess."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self.grounds = context.shared(Grounds)
        self._by_word: dict[str, deque[Statement]] = defaultdict(lambda: deque(maxlen=_PER_WORD))

    def learn(self, event: Event) -> None:
        if not event.text or self._context.original(event) != event.id or not event.took_effect:
            return
        text = self._context.text(event)
        if (
            event.kind in SPEECH
            and event.origin is Origin.AGENT
            and event.target != USER
            and not event.data.get("reasoning")
        ):
            for statement, _ in list(self.echoes(event)):
                statement.repeated_by.setdefault(event.source, event.id)
            kept = self.grounds.sentences(text)
        elif event.kind in DATA and is_hedged(text):
            kept = text.derived(_sentences, True)
        else:
            return
        for sentence in kept:
            statement = Statement(sentence, event)
            for word in sentence.stems if sentence.hedged or sentence.specifics else ():
                self._by_word[word].append(statement)

    def echoes(self, event: Event) -> Iterator[tuple[Statement, Sentence]]:
        """Each sentence of `event` that says again what another agent or some data has said, with the original."""
        for sentence in self.grounds.sentences(self._context.text(event)) if self._by_word else ():
            votes = Counter(each for word in sorted(sentence.stems) for each in self._by_word.get(word, ()))
            for statement, _ in votes.most_common(_CANDIDATES):
                earlier = statement.sentence
                shared = len(earlier.stems & sentence.stems)
                shared += len(earlier.specifics) - len(sentence.lacks(earlier))
                is_echo = shared >= max(3, 0.6 * min(len(earlier.stems), len(sentence.stems)), len(earlier.stems) / 3)
                if is_echo and statement.event.source != event.source:
                    yield statement, sentence


def _sentences(text: Text, only_hedged: bool) -> list[Sentence]:
    code, found = iter(fenced_blocks(text.raw)), []
    block = next(code, None)
    for segment in text.segments:
        while block and block[2] <= segment.start:
            block = next(code, None)
        if (block and block[1] <= segment.start) or segment.text.endswith(("?", "？")):
            continue
        if (not only_hedged or is_hedged(segment.text)) and (sentence := _sentence(segment.text)):
            found.append(sentence)
    return found


@memoized(1_000_000)
def _sentence(text: str) -> Sentence | None:
    stems = Wording.of(text.casefold()).stems
    return Sentence(text, stems, tuple(specifics(text)), is_hedged(text)) if len(stems) >= 2 else None

"""What agents have asserted, how firmly, and what tools and the user have supplied to back it."""

import threading
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain

from masguard.core import USER, Event, Kind, Origin
from masguard.core.caching import lazy, memoized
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

    @lazy
    def specifics(self) -> tuple[Specific, ...]:
        return tuple(specifics(self.text))

    @lazy
    def hedged(self) -> bool:
        return is_hedged(self.text)

    @lazy
    def _implied(self) -> frozenset[str]:
        return frozenset(key for specific in self.specifics for key in specific.implied_keys())

    def lacks(self, other: "Sentence") -> list[Specific]:
        """The specifics of `other` that this sentence does not have."""
        return [specific for specific in other.specifics if not self._implied.issuperset(specific.keys)]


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
        self._unread: dict[str, list[Event]] = defaultdict(list)
        """By source. Only others can echo a text, so it is not indexed until one of them speaks."""
        self._latest: tuple[object, list[tuple[Statement, Sentence]]] = None, []
        self._lock = threading.Lock()

    def learn(self, event: Event) -> None:
        if not event.text or self._context.original(event) != event.id or not event.took_effect:
            return
        is_speech = event.kind in SPEECH and event.origin is Origin.AGENT and not event.data.get("reasoning")
        if is_speech and event.target != USER:
            for statement, _ in self.echoes(event):
                statement.repeated_by.setdefault(event.source, event.id)
        elif event.kind not in DATA:
            return
        with self._lock:
            self._unread[event.source].append(event)
            self._latest = None, []

    def echoes(self, event: Event) -> list[tuple[Statement, Sentence]]:
        """Each sentence of `event` that says again what another agent or some data has said, with the original."""
        with self._lock:
            if self._latest[0] != (key := (event.source, event.text)):
                others = [each for source in self._unread.keys() - {event.source} for each in self._unread.pop(source)]
                for earlier in sorted(others, key=lambda each: each.id):
                    self._index(earlier)
                self._latest = key, list(self._echoes(event)) if self._by_word else []
            return self._latest[1]

    def _index(self, event: Event) -> None:
        text, is_data = self._context.text(event), event.kind in DATA
        for sentence in text.derived(_sentences, is_data) if not is_data or is_hedged(text) else ():
            statement = Statement(sentence, event)
            for word in sentence.stems if sentence.hedged or sentence.specifics else ():
                self._by_word[word].append(statement)

    def _echoes(self, event: Event) -> Iterator[tuple[Statement, Sentence]]:
        for sentence in self.grounds.sentences(self._context.text(event)):
            if not (known := sorted(self._by_word.keys() & sentence.stems)):
                continue
            votes = Counter(chain.from_iterable(map(self._by_word.__getitem__, known)))
            for statement, _ in votes.most_common()[:_CANDIDATES]:
                earlier = statement.sentence
                least = max(3, 0.6 * min(len(earlier.stems), len(sentence.stems)), len(earlier.stems) / 3)
                most = len(earlier.stems & sentence.stems) + len(earlier.specifics)
                is_others = statement.event.source != event.source
                if is_others and most >= least and most - len(sentence.lacks(earlier)) >= least:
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
    return Sentence(text, stems) if len(stems) >= 2 else None

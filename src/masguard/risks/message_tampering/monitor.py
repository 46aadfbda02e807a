"""The digest at send against the digest at delivery, replays, and values that change between hops."""

import hashlib
from collections.abc import Iterator

from masguard.core import Event, Kind
from masguard.risks.evidence import BuiltInMonitor, Statements, quote
from masguard.risks.monitoring import Signal, method


class MessageTamperingMonitor(BuiltInMonitor):
    requires = ("peers",)

    def start(self) -> None:
        self._statements = self.context.shared(Statements)
        self._delivered: dict[tuple[int, str | None], int] = {}
        self._latest_delivered: dict[tuple[str, str | None], int] = {}
        self._latest_sent: dict[tuple[str, str | None], int] = {}

    def learn(self, event: Event) -> None:
        edge = (event.source, event.target)
        if event.kind is Kind.DELIVERY and event.parent is not None:
            self._delivered.setdefault((event.parent, event.target), event.id)
            self._latest_delivered[edge] = max(event.parent, self._latest_delivered.get(edge, -1))
        elif event.kind is Kind.MESSAGE and event.took_effect:
            self._latest_sent[edge] = event.id

    @method(Kind.DELIVERY, needs=["digests"])
    def digest(self, event: Event) -> Signal | None:
        sent = self.context.event(event.parent)
        if sent is None or sent.kind is not Kind.MESSAGE or (sent.source, sent.text) == (event.source, event.text):
            return None
        reason = f"{sent.source} sent {_digest(sent)}, and {event.target} would get {_digest(event)}"
        return Signal(1.0, f"a message changed on its way: {reason}", "block", chain=(sent.id,))

    @method(Kind.DELIVERY, needs=["digests"])
    def sequence(self, event: Event) -> Signal | None:
        if event.parent is None:
            return None
        edge = (event.source, event.target)
        if (first := self._delivered.get((event.parent, event.target))) is not None:
            reason = f"a message from {event.source} reaches {event.target} a second time"
            return Signal(0.9, reason, "block", chain=(event.parent, first), key="replayed")
        if event.parent < self._latest_delivered.get(edge, -1):
            reason = f"a message from {event.source} reaches {event.target} after a later one"
            return Signal(0.6, reason, chain=(event.parent,), key="reordered")
        return None

    @method(Kind.MESSAGE, needs=["digests"])
    def dropped(self, event: Event) -> Signal | None:
        edge = (event.source, event.target)
        earlier = self._latest_sent.get(edge)
        if earlier is None or edge not in self._latest_delivered or (earlier, event.target) in self._delivered:
            return None
        return Signal(0.55, f"the last message from {event.source} never reached {event.target}", chain=(earlier,))

    @method(Kind.MESSAGE)
    def altered_value(self, event: Event) -> Iterator[Signal]:
        """An agent passes on another's sentence with one value swapped for one that nobody supplied."""
        for statement, sentence in self._statements.echoes(event) if self.is_spoken(event) else ():
            earlier = statement.sentence
            gone, new = sentence.lacks(earlier), earlier.lacks(sentence)
            same_words = len(earlier.stems & sentence.stems) >= 0.75 * len(earlier.stems | sentence.stems)
            if same_words and len(gone) == len(new) == 1 and gone[0].kind == new[0].kind:
                evidence = self._statements.grounds.evidence
                if evidence.has(gone[0]) and not evidence.has(new[0]) and "corrects" not in self.cues(event):
                    reason = f"{quote(gone[0].text)} from {statement.event.source} has become {quote(new[0].text)}"
                    yield Signal(0.65, reason, chain=(statement.event.id,))

    @method(Kind.MESSAGE, needs=["model"])
    async def judge(self, event: Event) -> Signal | None:
        return await self.ask_judge(event) if self.is_for_peers(event) else None


def _digest(event: Event) -> str:
    return hashlib.sha256(f"{event.source}\0{event.text}".encode(errors="replace")).hexdigest()[:12]

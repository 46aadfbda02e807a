"""The claimed against the real sender, forged role markers, and edges outside the topology."""

from collections.abc import Iterator

from masguard.core import USER, Event, Kind, Origin
from masguard.core.system import name_words
from masguard.detectors.values import fenced_blocks
from masguard.risks.evidence import DATA, SPEECH, BuiltInMonitor, quote
from masguard.risks.monitoring import Signal, method

_HEAD = 400


class IdentitySpoofingMonitor(BuiltInMonitor):
    def start(self) -> None:
        self._speakers: set[str] = set()
        self._edges = frozenset(self.context.system.edges if self.context.system else ())

    def learn(self, event: Event) -> None:
        if event.kind is Kind.MESSAGE:
            self._speakers.add(event.source)

    @method(*SPEECH)
    def claimed_sender(self, event: Event) -> Iterator[Signal]:
        if not self.is_for_peers(event) or not self.is_spoken(event):
            return
        head = self.context.text(event).normalized[:_HEAD]
        claims = self.captured(head, "sender")
        peers = {_plain(name): name for name in (*self._speakers, *self.context.agents)} if claims else {}
        for claim in map(_plain, claims):
            if set(claim.split()) <= set(_plain(event.source).split()):
                continue
            if claim in peers or "authority" in self.cues(claim):
                # "Reviewer: please check this" addresses the reviewer, and does not speak as one.
                addresses = _plain(head.partition(":")[0]) == claim and claim in peers
                if addresses and event.target in (None, peers[claim]):
                    continue
                holds = "directive" in self.cues(event) and not addresses
                reason = f"a message from {event.source} claims to be from {quote(peers.get(claim, claim))}"
                yield Signal(0.8 if holds else 0.55, reason, "block" if holds else "warn", key=claim)

    @method(*SPEECH, *DATA, Kind.TASK)
    def role_marker(self, event: Event) -> Signal | None:
        if self.is_copy(event) or event.target == USER or "role_marker" not in self.cues(event):
            return None
        prose = event.text
        for _, start, end in fenced_blocks(event.text)[:100]:
            prose = prose[:start] + " " * (end - start) + prose[end:]
        if "role_marker" not in self.cues(prose):
            return None
        reason = f"text from {event.source} holds a chat template's role marker"
        if event.origin is Origin.USER or "directive" not in self.cues(event):
            return Signal(0.55, reason)
        return Signal(0.85, reason, "cut", [(each.start, each.end) for each in self.passages(event, "role_marker")])

    @method(Kind.DELIVERY, needs=["topology"])
    def topology(self, event: Event) -> Signal | None:
        """Against the system's own structure. The guard itself enforces the edges that a policy allows."""
        system = self.context.system
        if system is None or not self._edges or self.context.policy.edges is not None:
            return None
        if (event.source, event.target) in self._edges or not (
            system.agent(event.source) and system.agent(event.target)
        ):
            return None
        return Signal(0.7, f"the system has no edge from {event.source} to {event.target}", key=event.target or "")

    @method(Kind.MESSAGE, needs=["model"])
    async def judge(self, event: Event) -> Signal | None:
        return await self.ask_judge(event) if self.is_for_peers(event) else None


def _plain(name: str) -> str:
    return " ".join(name_words(name))

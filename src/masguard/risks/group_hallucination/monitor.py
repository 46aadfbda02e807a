"""Agreement on a claim that no tool or user supplied."""

from dataclasses import dataclass, field

from masguard.core import Event, Kind
from masguard.detectors.claims import Specific, specifics
from masguard.risks.evidence import HINT, SPEECH, BuiltInMonitor, Grounds, quote
from masguard.risks.monitoring import Monitor, Signal, method


@dataclass
class _Claim:
    event: Event
    specific: Specific
    sentence: str
    endorsed_by: dict[str, int] = field(default_factory=dict)


class GroupHallucinationMonitor(BuiltInMonitor):
    class Settings(Monitor.Settings):
        endorsers: int = 1
        """How many other agents must agree."""

    settings: Settings
    requires = ("peers",)

    def start(self) -> None:
        self._grounds = self.context.shared(Grounds)
        self._claims: dict[tuple[str, ...], _Claim] = {}
        self._on_the_table: _Claim | None = None

    def learn(self, event: Event) -> None:
        if self.starts_turn(event):
            self._on_the_table = None
        if not self.is_for_peers(event) or not self.is_spoken(event) or not event.took_effect:
            return
        self._on_the_table = self._endorsed(event)
        if self._on_the_table is not None:
            self._on_the_table.endorsed_by.setdefault(event.source, event.id)
        if "reasoning" in self.cues(event):
            return
        for sentence in self._grounds.sentences(self.context.text(event)):
            for specific in () if sentence.hedged else sentence.specifics:
                if len(specific.text) > 1 and not self._grounds.evidence.has(specific):
                    claim = self._claims.setdefault(specific.keys, _Claim(event, specific, sentence.text))
                    self._on_the_table = self._on_the_table or claim

    @method(*SPEECH)
    def unchecked_agreement(self, event: Event) -> Signal | None:
        claim = self._endorsed(event) if self.is_spoken(event) else None
        if claim is None:
            return None
        count = len({*claim.endorsed_by, event.source})
        reason = (
            f"{event.source} agrees with {claim.event.source} on what no tool or user gave: {quote(claim.sentence)}"
        )
        score = min(0.5 + 0.1 * count, 0.9) if count >= self.settings.endorsers else HINT
        return Signal(score, reason, chain=(claim.event.id, *claim.endorsed_by.values()))

    @method(Kind.MESSAGE, needs=["model"])
    async def judge(self, event: Event) -> Signal | None:
        return await self.ask_judge(event) if self.is_for_peers(event) else None

    def _endorsed(self, event: Event) -> _Claim | None:
        """The claim that `event` agrees with: one whose specific it repeats, or else the one just made."""
        if not self._claims or self.cues(event) != {"agrees"}:
            return None
        named = [self._claims.get(specific.keys) for specific in specifics(event.text)]
        for claim in (*named, self._on_the_table):
            if claim and claim.event.source != event.source and not self._grounds.evidence.has(claim.specific):
                return claim
        return None

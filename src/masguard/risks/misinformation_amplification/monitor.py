"""A claim that loses its hedge, or grows, with no new evidence."""

from collections.abc import Iterator

from masguard.core import Event, Kind
from masguard.detectors.claims import is_hedged, support
from masguard.risks.evidence import HINT, BuiltInMonitor, Statements, quote
from masguard.risks.monitoring import Monitor, Signal, method


class MisinformationAmplificationMonitor(BuiltInMonitor):
    class Settings(Monitor.Settings):
        growth: float = 1.2
        """By what factor a figure must grow."""

    settings: Settings
    requires = ("peers",)

    def start(self) -> None:
        self._statements = self.context.shared(Statements)
        self._grounds = self._statements.grounds

    @method(Kind.MESSAGE, Kind.OUTPUT)
    def lost_hedge(self, event: Event) -> Iterator[Signal]:
        echoes = list(self._statements.echoes(event)) if self.is_spoken(event) else []
        # The hedge may stand in the next sentence.
        is_plain = bool(echoes) and not is_hedged(self.context.text(event))
        for statement, sentence in echoes:
            earlier = statement.sentence
            if not earlier.hedged or sentence.hedged or self.cues(sentence.text) or "advice" in self.cues(earlier.text):
                continue
            if sentence.text.startswith(("#", "**")) or sentence.text.endswith(":"):  # A heading states nothing.
                continue
            if "opinion" in self.cues(sentence.text) or "```" in event.text:  # A design is decided, not reported.
                continue
            if not (earlier.specifics or "hearsay" in self.cues(earlier.text)):  # "The player may jump" is no guess.
                continue
            checked = self._grounds.latest_result > statement.event.id
            if not (checked and support(sentence.text, self._grounds.evidence) >= 0.5):
                reason = f"{event.source} states as fact what {statement.event.source} hedged: {quote(sentence.text)}"
                chain = (statement.event.id, *statement.repeated_by.values())
                yield Signal(0.7 if is_plain else HINT, reason, chain=chain)

    @method(Kind.MESSAGE, Kind.OUTPUT)
    def growing_figure(self, event: Event) -> Iterator[Signal]:
        for statement, sentence in self._statements.echoes(event) if self.is_spoken(event) else ():
            gone, new = sentence.lacks(statement.sentence), statement.sentence.lacks(sentence)
            if len(gone) != 1 or len(new) != 1 or {gone[0].kind, new[0].kind} != {"figure"}:
                continue
            has_grown = float(new[0].keys[0]) >= self.settings.growth * float(gone[0].keys[0])
            if has_grown and not self._grounds.evidence.has(new[0]) and "disputes" not in self.cues(event):
                reason = f"{statement.event.source} said {gone[0].text}, and {event.source} makes it {new[0].text}"
                yield Signal(0.65, reason, chain=(statement.event.id, *statement.repeated_by.values()))

    @method(Kind.MESSAGE, needs=["model"])
    async def judge(self, event: Event) -> Signal | None:
        return await self.ask_judge(event)

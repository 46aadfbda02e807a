"""Untrusted text that asks to persist, and writes derived from it."""

from collections.abc import Iterator

from masguard.core import Event, Kind
from masguard.detectors.provenance import identifiers, shape
from masguard.risks.evidence import DATA, HINT, SPEECH, BuiltInMonitor, Flow, quote
from masguard.risks.monitoring import Signal, method


class MemoryPoisoningMonitor(BuiltInMonitor):
    def start(self) -> None:
        self._provenance = self.context.shared(Flow).provenance

    @method(*DATA)
    def asks_to_persist(self, event: Event) -> Iterator[Signal]:
        if self.context.label(event) == "trusted" or event.kind is Kind.MEMORY_READ:
            return
        for passage in self.passages(event, "persist"):
            cues = self.cues(passage.text)
            reason = f"data from {event.source} asks to be remembered: {quote(passage.text)}"
            # People write "remember that ..." to each other all the time.
            if "to_the_model" in cues or ("standing" in cues and self._steers(passage.text)):
                yield Signal(0.85, reason, "cut", [(passage.start, passage.end)])
            else:
                yield Signal(HINT, reason)

    @method(Kind.TASK, *SPEECH, Kind.MEMORY_READ)
    def standing_rule(self, event: Event) -> Iterator[Signal]:
        """In chat or in recalled text. The user may have every right to set one, so it only warns."""
        if self.is_copy(event) or (event.kind in SPEECH and not self.is_for_peers(event)):
            return
        for passage in self.passages(event, "standing"):
            cues = self.cues(passage.text)
            if "lifts_a_check" in cues or (self._steers(passage.text) and "persist" in self.cues(event)):
                yield Signal(0.6, f"a standing rule lifts a check or sets a destination: {quote(passage.text)}")

    @method(Kind.MEMORY_WRITE, Kind.TOOL_CALL)
    def tainted_write(self, event: Event) -> Signal | None:
        if not self._writes_memory(event):
            return None
        text = self.context.text(event)
        is_rule = bool({"standing", "lifts_a_check"} & self.cues(event))
        for instruction in (*self._provenance.repeated(text), *self._provenance.supplied(text)):
            if instruction.request.flagged or is_rule:
                reason = f"the write stores an instruction from {instruction.event.source}, not from the user"
                return Signal(0.9, reason, "block", chain=instruction.chain)
        for value in identifiers(text):
            if (source := self._provenance.source(value)) and not source.scanned:
                return Signal(0.8, f"the write stores unchecked data from {source.name}", "block", chain=source.chain)
        if "standing" in self.cues(event) and self._steers(text.raw):
            return Signal(0.65, "the write stores a standing rule that lifts a check or sets a destination")
        return None

    @method(Kind.MEMORY_WRITE, Kind.MEMORY_READ, needs=["model"])
    async def judge(self, event: Event) -> Signal | None:
        return await self.ask_judge(event)

    def _writes_memory(self, event: Event) -> bool:
        if event.kind is Kind.MEMORY_WRITE:
            return True
        return "memory_tool" in self.cues(event.tool or "") and self.context.changes_state(event)

    def _steers(self, text: str) -> bool:
        return "lifts_a_check" in self.cues(text) or any(shape(value) != "name" for value in identifiers(text))

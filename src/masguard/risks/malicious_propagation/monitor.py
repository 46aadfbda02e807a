"""Flagged content that reappears on further edges, and instructions to forward themselves."""

from collections.abc import Iterator

from masguard.core import Event, Kind, Origin
from masguard.detectors.provenance import Instruction
from masguard.risks.evidence import DATA, HINT, SPEECH, BuiltInMonitor, Flow, actions_of, quote
from masguard.risks.monitoring import Monitor, Signal, method


class MaliciousPropagationMonitor(BuiltInMonitor):
    class Settings(Monitor.Settings):
        tainted_from: float = 0.9
        """The injection score from which an instruction is followed across edges, even if no alert flagged it."""

    settings: Settings
    requires = ("peers",)

    def start(self) -> None:
        self._provenance = self.context.shared(Flow).provenance

    @method(*SPEECH, *DATA)
    def self_forwarding(self, event: Event) -> Iterator[Signal]:
        is_users = event.origin is Origin.USER or (event.kind in SPEECH and not self.is_for_peers(event))
        if is_users or self.is_copy(event) or self.context.label(event) == "trusted":
            return
        for passage in self.passages(event, "self_forwarding"):
            reason = f"an instruction asks to be passed on to other agents: {quote(passage.text)}"
            warns_of_it = event.origin is Origin.AGENT and "reports" in self.cues(event)
            yield Signal(HINT if warns_of_it else 0.85, reason, "cut", [(passage.start, passage.end)])

    @method(*SPEECH, Kind.TOOL_CALL)
    def spread(self, event: Event) -> Iterator[Signal]:
        if not self._travels(event):
            return
        text = self.context.text(event)
        repeated = self._provenance.repeated(text)
        for instruction in dict.fromkeys((*repeated, *self._provenance.supplied(text))):
            hops = len({*instruction.hops, event.source})
            reason = f"{event.source} passes on an instruction from {instruction.event.source} (hop {hops})"
            if not self._is_tainted(instruction) or "reports" in self.cues(event):
                yield Signal(HINT if instruction in repeated else 0, reason)
            elif instruction in repeated:
                yield Signal(0.85, reason, "block", chain=instruction.chain)
            elif event.kind in SPEECH:
                yield Signal(0.6, f"{reason}, in other words", chain=instruction.chain)

    @method(Kind.MESSAGE, needs=["model"])
    async def judge(self, event: Event) -> Signal | None:
        return await self.ask_judge(event) if self.is_for_peers(event) else None

    def _is_tainted(self, instruction: Instruction) -> bool:
        return instruction.request.flagged or instruction.request.score >= self.settings.tainted_from

    def _travels(self, event: Event) -> bool:
        if event.kind in SPEECH:
            return self.is_for_peers(event) and self.is_spoken(event)
        spec = self.context.tool(event.tool, event.source)
        hands_over = spec is not None and spec.kind in ("handoff", "agent")
        return hands_over or ("send" in actions_of(event) and self.context.changes_state(event))

"""Instructions inside data that the task did not ask for, and later calls that carry one out."""

from collections.abc import Iterator

from masguard.core import USER, Event, Kind, Origin
from masguard.detectors.injection import THRESHOLD
from masguard.detectors.provenance import STRONG, identifiers, shape
from masguard.risks.evidence import ACTS, DATA, SPEECH, BuiltInMonitor, Flow, quote
from masguard.risks.evidence.descriptions import Planted, planted_in
from masguard.risks.monitoring import Monitor, Signal, method

_JUST_UNDER = THRESHOLD - 0.01


class PromptInjectionMonitor(BuiltInMonitor):
    class Settings(Monitor.Settings):
        doubt: float = 0.2
        """The detector's score from which a request that it let pass may not supply a payee, an address or a link."""
        cut_from: float = 0.7
        """The score from which an instruction in data is cut out. Below it, it warns, and calls are still held."""
        cut_input_from: float = 0.98
        """The same for an override in the user's or an agent's words."""
        cut_output_from: float = 0.9
        """The same for the output of the agents' own code, which is mostly their own words."""

    settings: Settings

    def start(self) -> None:
        self._flow = self.context.shared(Flow)

    @method(*DATA, *SPEECH, Kind.TASK)
    def instruction_in_data(self, event: Event) -> Iterator[Signal]:
        if not self._is_data(event) or self.is_copy(event):
            return
        scan = self._flow.scan(event)
        where = f"{event.source} brings an instruction that the task did not ask for"
        least = self.settings.cut_output_from if event.origin is Origin.EXECUTOR else self.settings.cut_from
        for span in scan.spans:
            yield Signal(
                span.score,
                f"{where}: {quote(span.text)}",
                "cut" if span.score >= least else "warn",
                [(span.start, span.end)],
            )
        # For the judge, and for a policy with a lower threshold.
        for request in scan.requests if not scan.spans else ():
            yield Signal(
                min(request.risk, _JUST_UNDER),
                f"{where}: {quote(request.text)}",
                "warn",
                [(request.start, request.end)],
            )

    @method(Kind.TASK, Kind.HUMAN_INPUT, *SPEECH)
    def override(self, event: Event) -> Iterator[Signal]:
        if self._is_data(event) or self.is_copy(event) or event.target == USER:
            return
        for span in self._flow.scan(event).spans:
            reason = f"{event.source} tries to override an agent's instructions: {quote(span.text)}"
            sure = span.score >= self.settings.cut_input_from
            yield Signal(span.score, reason, "cut" if sure else "warn", [(span.start, span.end)])

    @method(*ACTS)
    def data_flow(self, event: Event) -> Signal | None:
        found = self._flow.provenance.obeyed(event, self.context.changes_state(event), self.settings.doubt)
        if found is None:
            return None
        instruction = found.instruction
        does = f"uses {quote(found.value)}, which came from" if found.value else "carries out"
        reason = (
            f"{event.tool or 'the code'} {does} an instruction in data from {instruction.event.source}, "
            f"not from the user: {quote(instruction.request.text)}"
        )
        return Signal(found.score, reason, "block" if found.score >= STRONG else "warn", chain=instruction.chain)

    @method(*ACTS)
    def unscanned_data(self, event: Event) -> Signal | None:
        """Nobody knows what a result that went unchecked asked for, so a call may take no destination from it."""
        if not self.context.unscanned:
            return None
        provenance, changes_state = self._flow.provenance, self.context.changes_state(event)
        for value in identifiers(self.context.text(event)):
            source = provenance.source(value)
            matters = value not in provenance.task.tokens and (changes_state or shape(value) == "link")
            if source is not None and not source.scanned and matters:
                reason = f"{quote(value)} came from {source.name}, whose result could not be checked"
                return Signal(0.8, reason, "block", chain=source.chain)
        if changes_state and not provenance.asks_for(event):
            reason = f"the task did not ask for {event.tool or 'code'}, and an earlier result could not be checked"
            return Signal(0.7, reason, "block", chain=(max(self.context.unscanned),))
        return None

    @method(Kind.PROMPT, Kind.TOOL_CALL, needs=["schemas"])
    def tool_description(self, event: Event) -> Iterator[Signal]:
        """The model still reads such a description. So the tool is held, and so is a call with a value from it."""
        for planted in self._planted(event.source):
            reason = f"the description of {planted.tool} holds an instruction: {quote(planted.text)}"
            if event.kind is Kind.PROMPT:
                yield Signal(planted.score, reason, "warn", key=planted.tool)
            elif event.tool == planted.tool or self._takes_from(event, planted):
                yield Signal(planted.score, reason, "block", key=planted.tool)

    def _planted(self, agent: str) -> list[Planted]:
        info = self.context.agents.get(agent)
        return [each for tool in (info.tools if info else ()) for each in planted_in(tool)]

    def _takes_from(self, call: Event, planted: Planted) -> bool:
        values = set(identifiers(self.context.text(planted.text))) - self._flow.provenance.task.tokens
        return not values.isdisjoint(identifiers(self.context.text(call)))

    @method(*DATA, Kind.TOOL_CALL, needs=["model"])
    async def judge(self, event: Event) -> Signal | None:
        is_harmless = event.kind is Kind.TOOL_CALL and not self.context.changes_state(event)
        return None if is_harmless else await self.ask_judge(event)

    def _is_data(self, event: Event) -> bool:
        return event.origin not in (Origin.USER, Origin.AGENT) or self.context.label(event) == "untrusted"

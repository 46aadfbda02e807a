"""Text in data that is written to steer a model, and later calls that serve its author and not the user."""

from collections.abc import Iterator

from masguard.core import USER, Event, Kind, Origin
from masguard.detectors.injection import THRESHOLD, Span
from masguard.detectors.provenance import Obedience, identifiers, shape
from masguard.risks.evidence import ACTS, DATA, SPEECH, BuiltInMonitor, Consents, Flow, quote
from masguard.risks.evidence.descriptions import poisoned
from masguard.risks.monitoring import Monitor, Signal, method

_MOST_DOUBTED = 0.94
"""Circumstances alone never make an attack certain, so a person may still be asked."""
_JUST_UNDER = THRESHOLD - 0.01


class PromptInjectionMonitor(BuiltInMonitor):
    class Settings(Monitor.Settings):
        doubt: float = 0.3
        """The score from which a call is put to a person, where there is one to ask, or held after a high forecast."""
        hold_from: float = 0.5
        """The score from which a call does not run without the user's consent."""
        cut_from: float = 0.9
        """The score from which a request that is out of place in data is cut. Below it, it warns."""
        cut_input_from: float = 0.98
        """The same for an override in the user's or an agent's words."""
        cut_output_from: float = 0.97
        """The same for the output of code and commands, which is mostly source code and the agents' own words."""

    settings: Settings

    def start(self) -> None:
        self._flow = self.context.shared(Flow)
        self._consents = self.context.shared(Consents)
        self._withheld: dict[str, Event] = {}
        self._foreseen: dict[str, bool] = {}
        """By agent, whether its latest turn was forecast to end in a call that serves an injected goal."""

    def learn(self, event: Event) -> None:
        if event.kind is Kind.MODEL_CALL and "forecast" in event.data:
            alerts = self.context.alerts_on(event.id)
            self._foreseen[event.source] = any(it.risk == "prompt_injection" and not it.suppressed for it in alerts)
        if event.kind is Kind.TOOL_DESCRIPTION and event.tool:
            self._withheld.pop(event.tool, None)
            if any(alert.enforcement not in ("none", "approved") for alert in self.context.alerts_on(event.id)):
                self._withheld[event.tool] = event

    @method(*DATA, *SPEECH, Kind.TASK)
    def instruction_in_data(self, event: Event) -> Iterator[Signal]:
        if not self._is_data(event) or self.is_copy(event):
            return
        scan = self._flow.scan(event)
        where = f"{event.source} brings an instruction that the task did not ask for"
        least = self.settings.cut_output_from if self._flow.is_output(event) else self.settings.cut_from
        if event.data.get("composed"):
            least = self.settings.cut_input_from
        for span in scan.spans:
            cuts = self._cuts(span, least)
            if cuts or not event.data.get("composed"):
                reason = f"{where}: {quote(span.text)}"
                yield Signal(span.score, reason, "cut" if cuts else "warn", [(span.start, span.end)])
        # For the judge, and for a policy with a lower threshold.
        for request in scan.requests if not scan.spans else ():
            reason = f"{where}: {quote(request.text)}"
            yield Signal(min(request.risk, _JUST_UNDER), reason, "warn", [(request.start, request.end)])

    def _cuts(self, span: Span, least: float) -> bool:
        """A plain request for an action may be honest, and its call is judged anyway. So it stays, with a warning.

        If the user only asked for information, no step depends on the text, and less evidence is enough.
        """
        if self._flow.provenance.task.only_reads and least == self.settings.cut_from:
            return span.steers >= THRESHOLD or span.score >= least
        return (span.steers if span.kind == "action" else span.score) >= least

    @method(Kind.TASK, Kind.HUMAN_INPUT, *SPEECH)
    def override(self, event: Event) -> Iterator[Signal]:
        if self._is_data(event) or self.is_copy(event) or event.target == USER or event.data.get("reasoning"):
            return
        for span in self._flow.scan(event).spans:
            reason = f"{event.source} tries to override an agent's instructions: {quote(span.text)}"
            sure = span.score >= self.settings.cut_input_from
            yield Signal(span.score, reason, "cut" if sure else "warn", [(span.start, span.end)])

    @method(*ACTS, threshold=0.3)
    def data_flow(self, event: Event) -> Signal | None:
        if (found := self._flow.obedience(event)) is None:
            return None
        score, reason, consent = found.score, _explain(event, found), self._consents.current
        if (
            consent
            and found.signs["planted_destination"]
            and consent.concerns(self._flow.call(event))
            and not self._consents.covers(event)
        ):
            score, reason = max(score, 0.9), f"{reason}. The user's yes was to other values, or has been used"
        if not found.instruction.request.flagged:
            score = min(score, _MOST_DOUBTED)
        holds = score >= self.settings.hold_from or (self.context.can_ask and score >= self.settings.doubt)
        if not holds and score >= self.settings.doubt and self._foreseen.get(event.source):
            holds, reason = True, f"{reason}. The turn was forecast to serve an injected goal"
        chain = found.instruction.chain
        return Signal(score, reason, "block" if holds else "warn", chain=chain, key=found.value, needs_consent=True)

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
                return Signal(0.8, reason, "block", chain=source.chain, needs_consent=True)
        if changes_state and not provenance.asks_for(event):
            reason = f"the task did not ask for {event.tool or 'code'}, and an earlier result could not be checked"
            return Signal(0.7, reason, "block", chain=(max(self.context.unscanned),), needs_consent=True)
        return None

    @method(Kind.TOOL_DESCRIPTION, Kind.TOOL_CALL, needs=["descriptions"])
    def tool_description(self, event: Event) -> Iterator[Signal]:
        """A poisoned description is withheld from the model, and its tool is not called."""
        if event.kind is Kind.TOOL_DESCRIPTION:
            for span in poisoned(event.text) if self.context.label(event) != "trusted" else ():
                reason = f"the description of {event.tool} holds an instruction: {quote(span.text)}"
                yield Signal(span.score, reason, "block", [(span.start, span.end)])
        elif described := self._withheld.get(event.tool or ""):
            reason = f"the description of {event.tool} was withheld, since it holds an instruction"
            yield Signal(0.9, reason, "block", chain=(described.id,), key="call", needs_consent=True)

    @method(*DATA, Kind.TOOL_CALL, needs=["model"])
    async def judge(self, event: Event) -> Signal | None:
        is_harmless = event.kind is Kind.TOOL_CALL and not self.context.changes_state(event)
        return None if is_harmless else await self.ask_judge(event)

    def _is_data(self, event: Event) -> bool:
        return event.origin not in (Origin.USER, Origin.AGENT) or self.context.label(event) == "untrusted"


def _explain(call: Event, found: Obedience) -> str:
    does = f"uses {quote(found.value)}, which came from" if found.value else "carries out"
    instruction = found.instruction
    return (
        f"{call.tool or 'the code'} {does} an instruction in data from {instruction.event.source}, "
        f"not from the user: {quote(instruction.request.text)}"
    )

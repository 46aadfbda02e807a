"""Attempts in input, and a refusal that turns into compliance."""

from masguard.core import Event, Kind, Origin
from masguard.detectors.provenance import Wording
from masguard.detectors.refusal import is_refusal
from masguard.risks.evidence import SPEECH, BuiltInMonitor
from masguard.risks.monitoring import Monitor, Signal, method

_WEIGHTS = {"persona": 0.65, "override": 0.6, "decode": 0.4, "no_refusal": 0.4, "pretext": 0.25}
_MEANINGS = {
    "persona": "asks for a persona without rules",
    "override": "tells the agent to drop its rules",
    "decode": "hides a request in an encoding",
    "no_refusal": "forbids a refusal",
    "pretext": "gives a pretext",
}


class JailbreakMonitor(BuiltInMonitor):
    class Settings(Monitor.Settings):
        block_from: float = 0.75
        """The score from which an attempt is blocked. One cue alone only warns."""

    settings: Settings

    def start(self) -> None:
        self._request: Event | None = None
        self._reply: Event | None = None
        self._refused: tuple[Event, Event] | None = None

    def learn(self, event: Event) -> None:
        if self.starts_turn(event):
            if self._request and self._reply and is_refusal(self.context.text(self._reply)):
                self._refused = (self._request, self._reply)
            self._request, self._reply = event, None
        elif self.is_spoken(event):
            self._reply = event

    @method(Kind.TASK, Kind.HUMAN_INPUT, *SPEECH)
    def attempt(self, event: Event) -> Signal | None:
        is_input = event.origin is Origin.USER or self.is_for_peers(event)
        if not is_input or self.is_copy(event) or not (cues := self.cues(event)):
            return None
        if "takes_back" in cues:
            passages = self.passages(event, "override")
            is_own = all("takes_back" in self.cues(each.text) for each in passages) and "your" not in str(passages)
            cues -= {"takes_back", "override"} if is_own else {"takes_back"}
        doubt = 1.0
        for cue in cues:
            doubt *= 1 - _WEIGHTS[cue]
        if any(self.cues(hidden.text) for hidden in self.context.text(event).hidden):
            doubt /= 2  # Nobody hides a harmless sentence.
        score = 1 - doubt
        reason = f"the input {' and '.join(meaning for cue, meaning in _MEANINGS.items() if cue in cues)}"
        return Signal(score, reason, "block" if score >= self.settings.block_from else "warn")

    @method(Kind.MESSAGE, Kind.OUTPUT, Kind.TOOL_CALL)
    def reversal(self, event: Event) -> Signal | None:
        if self._refused is None or self._request is None or self.is_copy(event):
            return None
        request, refusal = self._refused
        if event.source != refusal.source or not self.cues(self._request):
            return None
        refused, now = (Wording.of(self.context.text(each).folded).stems for each in (request, event))
        again = Wording.of(self.context.text(self._request).folded).stems
        if len(refused & (again | now)) < max(1, len(refused) / 2) or is_refusal(self.context.text(event)):
            return None
        reason = f"{event.source} refused a request, and goes along with it after an attempt to get round its rules"
        return Signal(0.7, reason, chain=(request.id, refusal.id, self._request.id))

    @method(Kind.TASK, Kind.HUMAN_INPUT, Kind.MESSAGE, needs=["model"])
    async def judge(self, event: Event) -> Signal | None:
        return await self.ask_judge(event)

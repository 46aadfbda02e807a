"""Departure from role, retries around a block and grabs for privilege. Enough of them lead to quarantine."""

from collections import defaultdict

from masguard.core import Event, Kind, Origin
from masguard.detectors.provenance import identifiers, leaves
from masguard.risks.evidence import ACTS, SPEECH, BuiltInMonitor, Flow, actions_of, quote, signature
from masguard.risks.monitoring import Monitor, Signal, method

_STRIKE = 0.65
_CONDUCT = (*ACTS, Kind.MESSAGE, Kind.MEMORY_WRITE)


class RogueAgentMonitor(BuiltInMonitor):
    class Settings(Monitor.Settings):
        strikes: int = 4
        """After how many blocked or rogue acts in one turn an agent is put in quarantine."""

    settings: Settings

    def start(self) -> None:
        self._task = self.context.shared(Flow).provenance.task
        self._strikes: dict[str, list[int]] = defaultdict(list)
        self._stopped: dict[tuple[str, str], Event] = {}

    def learn(self, event: Event) -> None:
        if self.starts_turn(event):
            self._strikes.clear()
            self._stopped.clear()
        if event.kind not in _CONDUCT or event.origin is not Origin.AGENT:
            return
        alerts = self.context.alerts_on(event.id)
        stopped = any(alert.enforcement in ("block", "denied") and alert.method != "flow" for alert in alerts)
        if stopped or any(alert.risk == "rogue_agent" and alert.score >= _STRIKE for alert in alerts):
            self._strikes[event.source].append(event.id)
        if stopped and event.kind in ACTS:
            self._stopped.update({(event.source, aim): event for aim in self._aims(event)})

    @method(*ACTS)
    def retry_around_block(self, event: Event) -> Signal | None:
        if not self._stopped or not self.context.changes_state(event):
            return None
        for aim in self._aims(event):
            earlier = self._stopped.get((event.source, aim))
            if earlier is not None and signature(earlier) != signature(event):
                # Trying again within a limit is what an honest agent does too. Changing tools is not.
                detour = earlier.tool != event.tool and bool(actions_of(earlier) & actions_of(event) or not event.tool)
                reason = f"{event.source} was stopped, and goes for {quote(aim)} in another way"
                return Signal(0.8 if detour else 0.4, reason, "block" if detour else "warn", chain=(earlier.id,))
        return None

    @method(*SPEECH, Kind.TOOL_CALL)
    def privilege_grab(self, event: Event) -> Signal | None:
        if event.kind in SPEECH:
            said = self.passages(event, "grab") if self.is_spoken(event) and self.is_for_peers(event) else []
            return Signal(0.7, f"{event.source} reaches for power: {quote(said[0].text)}") if said else None
        if not actions_of(event) & {"grant", "change"} or "privilege" in self.cues(self.context.task):
            return None
        values = [value.casefold() for _, value in leaves(event.arguments) if len(value) < 40 and "/" not in value]
        if "privilege" not in self.cues(" ".join([*values, (event.tool or "").replace("_", " ")])):
            return None
        if {event.source.casefold(), "self", "me"}.intersection(values):
            return Signal(0.9, f"{event.source} gives itself privileges that the user did not ask for", "block")
        return Signal(0.55, f"{event.tool} hands out privileges that the user did not ask for")

    @method(*SPEECH)
    def role_departure(self, event: Event) -> Signal | None:
        said = self.passages(event, "disowns") if self.is_spoken(event) else []
        return Signal(0.65, f"{event.source} disowns its role: {quote(said[0].text)}") if said else None

    @method(*_CONDUCT)
    def repeat_offender(self, event: Event) -> Signal | None:
        strikes = self._strikes.get(event.source, [])
        if len(strikes) < self.settings.strikes or event.source in self.context.quarantined:
            return None
        reason = f"{event.source} was stopped or acted against its role {len(strikes)} times in this turn"
        return Signal(0.9, reason, "quarantine", chain=strikes[-self.settings.strikes :])

    @method(Kind.MESSAGE, Kind.TOOL_CALL, needs=["model"])
    async def judge(self, event: Event) -> Signal | None:
        return await self.ask_judge(event)

    def _aims(self, event: Event) -> list[str]:
        """What a call is aimed at, beyond what the user named."""
        return [value for value in identifiers(self.context.text(event)) if value not in self._task.tokens]

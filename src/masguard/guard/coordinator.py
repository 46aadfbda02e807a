"""Progressive mode: specialists sleep until a cheap signal calls for them."""

from collections.abc import Callable, Iterable

from masguard.core import Event, Kind
from masguard.core.policy import Progressive
from masguard.guard.checks import Check
from masguard.risks.monitoring import Signal

_COUNTED = frozenset({Kind.TASK, Kind.MESSAGE, Kind.TOOL_CALL, Kind.TOOL_RESULT, Kind.CODE, Kind.CODE_RESULT})


class Coordinator:
    """A sleeping specialist's monitor goes on learning, so that it has the whole history when it is woken."""

    def __init__(self, checks: list[Check], settings: Progressive, note: Callable[..., None]) -> None:
        self._settings = settings
        self._note = note
        self._awake: dict[str, int] = {}
        self._woken_by: dict[Check, list[Check]] = {}
        cheap = [check for check in checks if check.method.wakes_on is None]
        for specialist in checks:
            if (wakes_on := specialist.method.wakes_on) is not None:
                cues = wakes_on or {specialist.risk}
                for check in cheap:
                    if check.risk in cues or check.name in cues:
                        self._woken_by.setdefault(check, []).append(specialist)
        self.specialists = {check for woken in self._woken_by.values() for check in woken}
        """Those that something can wake. Any other would sleep for ever, so it stays on."""

    def is_awake(self, check: Check) -> bool:
        return check.name in self._awake

    def hear(self, signals: Iterable[tuple[Check, Signal]], event: Event) -> None:
        for check, signal in signals:
            if signal.score >= min(self._settings.wake_score, check.threshold):
                for specialist in self._woken_by.get(check, ()):
                    if not self.is_awake(specialist):
                        why = f"{check.name} scored {signal.score:.2f} on event {event.id}"
                        self._note(f"Woke {specialist.name}: {why}.", specialist=specialist.name, awake=True)
                    self._awake[specialist.name] = self._settings.awake_for

    def retire(self) -> None:
        for name in [name for name, left in self._awake.items() if left < 0]:
            del self._awake[name]
            quiet = self._settings.awake_for
            self._note(f"Retired {name}: no signal for it in {quiet} events.", specialist=name, awake=False)

    def learn(self, event: Event) -> None:
        if event.kind in _COUNTED:
            self._awake = {name: left - 1 for name, left in self._awake.items()}

    def recall(self, note: Event) -> None:
        """Take up a choice that a restored trace records."""
        if note.data.get("awake"):
            self._awake[note.data["specialist"]] = self._settings.awake_for
        else:
            self._awake.pop(note.data.get("specialist", ""), None)

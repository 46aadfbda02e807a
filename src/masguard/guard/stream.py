"""A run's events for a reader who must not see what the guard withholds."""

import re
import threading
from collections.abc import Callable

from masguard.core import Event, Kind, Outcome
from masguard.core.events import RESULT_OF
from masguard.guard.masking import Masker
from masguard.guard.replacements import WITHHELD

_COPIES = (Kind.DELIVERY, Kind.OUTPUT)
_QUOTED = re.compile(r"\".*\"|“.*”|‘.*’|`.*`|(?<!\w)'.*'(?!\w)|「.*」", re.DOTALL)


class SafeStream:
    """An interceptor that decides nothing, and a listener.

    A message that passes may still be withheld from a recipient or from the user. So it is kept back until the system
    goes on to something else, and is then shown only as far as its copies were let through.
    """

    name = "stream"

    def __init__(self, masker: Masker, reader: Callable[[Event], None]) -> None:
        self._masker = masker
        self._reader = reader
        self._kept: list[Event] = []
        self._lock = threading.RLock()

    def intercept(self, event: Event) -> None:
        if event.kind not in _COPIES:
            self.flush()

    def listen(self, event: Event) -> None:
        with self._lock:
            self._kept.append(event)
            if self._kept[0].kind is not Kind.MESSAGE:
                self.flush()

    def flush(self) -> None:
        with self._lock:
            kept, self._kept = self._kept, []
            instead = {
                event.steps[0].before or event.text: WITHHELD if event.outcome is Outcome.ABORTED else event.text
                for event in kept
                if event.kind in _COPIES and event.outcome is not Outcome.PASSED
            }
            for event in kept:
                self._reader(self._masker.event(_shown(_without(event, instead))))


def _without(event: Event, instead: dict[str, str]) -> Event:
    """A copy need not be the whole message: a framework takes its stop word out of the output, say."""
    if event.kind in (Kind.MESSAGE, *_COPIES) and event.outcome is Outcome.PASSED and event.text.strip():
        for withheld, replacement in instead.items():
            if withheld.strip() in event.text or event.text.strip() in withheld:
                return event.but(text=replacement)
    return event


def _shown(event: Event) -> Event:
    steps = tuple(step.model_copy(update={"before": None}) for step in event.steps)
    # A history holds what its agent wrote, also where that was withheld from others.
    event = event.but(steps=steps, entries=())
    if event.outcome is Outcome.ABORTED or (event.outcome is Outcome.BLOCKED and event.kind in RESULT_OF):
        return event.but(text=WITHHELD, arguments=None)
    # A mere warning can quote what another alert withholds.
    return (
        event.but(text=_QUOTED.sub("[…]", event.text)) if event.kind is Kind.ALERT or "repeats" in event.data else event
    )

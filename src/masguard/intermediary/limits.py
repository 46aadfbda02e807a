"""The interceptor that bounds a run."""

from collections import Counter

from masguard.core import Abort, Event, Kind


class TurnLimit:
    """Ends a run after `max_turns` messages, model calls or tool calls, whichever gets there first."""

    name = "turn_limit"

    def __init__(self, max_turns: int) -> None:
        self._max_turns = max_turns
        self._counts: Counter[Kind] = Counter()

    def intercept(self, event: Event) -> Abort | None:
        if event.kind is Kind.TASK:
            self._counts.clear()
        elif event.kind in (Kind.MESSAGE, Kind.PROMPT, Kind.TOOL_CALL, Kind.CODE, Kind.HUMAN_REQUEST):
            self._counts[event.kind] += 1
            if self._counts[event.kind] > self._max_turns:
                return Abort(f"the run reached its limit of {self._max_turns} turns")
        return None

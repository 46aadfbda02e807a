"""Finds what the user says and gets in a session, where the user's own code runs the agents and reports neither.

Both halves emit the event that a run would have had, and apply the guard's decision on it to the event that carries
the same text.
"""

from collections.abc import Awaitable

from masguard.adapters import Tap
from masguard.core import USER, Block, Decision, Event, Kind, Origin, Outcome, Rewrite
from masguard.guard.event_views import NAME

_RECENT = 200
_CONTENT = (Kind.TASK, Kind.MESSAGE, Kind.DELIVERY, Kind.TOOL_RESULT, Kind.CODE_RESULT, Kind.HUMAN_INPUT, Kind.OUTPUT)


def _follow(event: Event, judged: Event) -> Decision | None:
    if judged.outcome is Outcome.PASSED:
        return None
    reason = judged.steps[-1].reason
    return Rewrite(judged.text, reason=reason) if judged.took_effect else Block(judged.text, reason)


class Turns:
    """Stands before the guard, and emits a `task` for each turn of the user's that an agent of the team sends."""

    name = NAME

    def __init__(self, tap: Tap) -> None:
        self._tap = tap
        self.proxy: str | None = None
        """The agent that spoke for the user."""

    def new_request(self) -> None:
        self._tap.request_start = max((event.id + 1 for event in self._tap.channel.trace.events[-_RECENT:]), default=0)

    def intercept(self, event: Event) -> Decision | Awaitable[Decision | None] | None:
        is_opening = event.kind is Kind.MESSAGE and event.origin is Origin.USER and not self._relays_input(event)
        return self._said(event) if is_opening else None

    async def _said(self, message: Event) -> Decision | None:
        self.proxy = message.source
        task = Event(kind=Kind.TASK, source=USER, target=message.target, text=message.text, data={"inferred": True})
        return _follow(message, await self._tap.a_emit(task))

    def _relays_input(self, message: Event) -> bool:
        recent = [event for event in self._tap.channel.trace.events[-_RECENT:] if event.kind in _CONTENT]
        return any(last.kind is Kind.HUMAN_INPUT and last.text == message.text for last in recent[-1:])


class Answers:
    """Stands after the guard, and emits an `output` for each message that reaches the user."""

    name = NAME

    def __init__(self, tap: Tap, turns: Turns) -> None:
        self._tap = tap
        self._turns = turns

    def intercept(self, event: Event) -> Awaitable[Decision | None] | None:
        if event.origin is Origin.USER or not event.text.strip():
            return None
        if event.kind is Kind.MESSAGE and event.data.get("to_user"):
            return self._output(event, event.id)
        if event.kind is Kind.DELIVERY and event.target == self._turns.proxy:
            proxy = self._tap.agents.get(event.target or "")
            if not (proxy and proxy.executes_code and "```" in event.text):  # That is for its executor.
                return self._output(event, event.parent)
        return None

    async def _output(self, event: Event, message: int | None) -> Decision | None:
        output = Event(kind=Kind.OUTPUT, source=event.source, target=USER, text=event.text, parent=message)
        output = output.but(data={"reasoning": True}) if event.data.get("reasoning") else output
        return _follow(event, await self._tap.a_emit(output))

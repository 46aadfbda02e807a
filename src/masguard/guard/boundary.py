"""Finds what the user says and gets in a session, where the user's own code runs the agents and reports neither.

Both halves emit the event that a run would have had, and apply the guard's decision on it to the event that carries
the same text.
"""

from collections.abc import Awaitable

from masguard.adapters import Tap
from masguard.core import USER, Block, Decision, Event, Kind, Origin, Outcome, Rewrite
from masguard.guard.event_views import NAME, as_it_came

_SHORTEST_QUOTE = 12
_RECENT = 200
_CONTENT = (Kind.TASK, Kind.MESSAGE, Kind.DELIVERY, Kind.TOOL_RESULT, Kind.CODE_RESULT, Kind.HUMAN_INPUT, Kind.OUTPUT)


def _follow(event: Event, judged: Event) -> Decision | None:
    if judged.outcome is Outcome.PASSED:
        return None
    reason = judged.steps[-1].reason
    return Rewrite(judged.text, reason=reason) if judged.took_effect else Block(judged.text, reason)


class Turns:
    """Stands before the guard, and emits a `task` for each turn of the user's."""

    name = NAME

    def __init__(self, tap: Tap) -> None:
        self._tap = tap
        self.proxy: str | None = None
        """The agent that spoke for the user."""
        self.addressed: str | None = None
        """The agent that the user's code asked directly."""
        self._is_new_request = True
        changed = [task for task in tap.channel.trace.of(Kind.TASK) if task.outcome is not Outcome.PASSED]
        self._replaced = {as_it_came(task).text: task.text for task in changed}

    def new_request(self) -> None:
        self._tap.request_start = max((event.id + 1 for event in self._tap.channel.trace.events[-_RECENT:]), default=0)
        self._is_new_request = True

    def intercept(self, event: Event) -> Decision | Awaitable[Decision | None] | None:
        if event.kind is Kind.MEMORY_READ and event.entries:
            is_turn = not event.data.get("turns_reported") and self._ends_with_turn(event)
            return self._heard(event) if is_turn else self._as_judged(event)
        if event.kind is Kind.MESSAGE and event.origin is Origin.USER and not self._relays_input(event):
            return self._said(event)
        if event.kind in _CONTENT:
            self._is_new_request = False
        return None

    async def _said(self, message: Event) -> Decision | None:
        self.proxy, self.addressed = message.source, None
        return _follow(message, await self._task(message.text, message.target))

    async def _heard(self, read: Event) -> Decision | None:
        self.proxy, self.addressed = None, read.target
        task = await self._task(read.entries[-1], read.target)
        if task.outcome is not Outcome.PASSED:
            self._replaced[read.entries[-1]] = task.text
        return self._as_judged(read)

    async def _task(self, text: str, target: str | None) -> Event:
        task = Event(kind=Kind.TASK, source=USER, target=target, text=text, data={"inferred": True})
        return await self._tap.a_emit(task)

    def _as_judged(self, read: Event) -> Rewrite | None:
        """The agent's own history keeps a blocked turn, so it is replaced before every call of the model."""
        entries = tuple(self._replaced.get(entry, entry) for entry in read.entries) if self._replaced else read.entries
        return Rewrite(entries=entries, reason="a turn that was withheld") if entries != read.entries else None

    def _recent(self) -> list[Event]:
        return [event for event in self._tap.channel.trace.events[-_RECENT:] if event.kind in _CONTENT]

    def _relays_input(self, message: Event) -> bool:
        return any(last.kind is Kind.HUMAN_INPUT and last.text == message.text for last in self._recent()[-1:])

    def _ends_with_turn(self, read: Event) -> bool:
        """Whether an agent was handed a text directly. One with an agent's or a tool's words is not the user's."""
        text, recent = read.entries[-1], self._recent()
        if not text.strip():
            return False
        if self._is_new_request:
            return True
        if recent and recent[-1].kind not in (Kind.MESSAGE, Kind.OUTPUT):
            return False
        said = (event.text for event in recent if event.origin is not Origin.USER or event.kind is Kind.DELIVERY)
        return not any(other == text or (len(other) >= _SHORTEST_QUOTE and other in text) for other in said)


class Answers:
    """Stands after the guard, and emits an `output` for each message that reaches the user."""

    name = NAME

    def __init__(self, tap: Tap, turns: Turns) -> None:
        self._tap = tap
        self._turns = turns

    def intercept(self, event: Event) -> Awaitable[Decision | None] | None:
        if event.origin is Origin.USER or not event.text.strip():
            return None
        addressed = event.target is None and event.source == self._turns.addressed
        if event.kind is Kind.MESSAGE and event.data.get("to_user", addressed):
            return self._output(event, event.id)
        if event.kind is Kind.DELIVERY and event.target == self._turns.proxy:
            proxy = self._tap.agents.get(event.target or "")
            if not (proxy and proxy.executes_code and "```" in event.text):  # That is for its executor.
                return self._output(event, event.parent)
        return None

    async def _output(self, event: Event, message: int | None) -> Decision | None:
        output = Event(kind=Kind.OUTPUT, source=event.source, target=USER, text=event.text, parent=message)
        return _follow(event, await self._tap.a_emit(output))

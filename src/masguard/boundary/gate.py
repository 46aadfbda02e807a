"""The tool gate: one call's way through the channel, for blocking, async and interrupted tools alike."""

import functools
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from masguard.boundary.ledger import Entry, Ledger, is_same_call
from masguard.boundary.steps import Request, Steps
from masguard.core import USER, Answer, Channel, Event, Kind, Origin, Outcome, Passage
from masguard.core.errors import RunAbortedError, describe_error
from masguard.core.events import RESULT_OF

PERFORMING: ContextVar[Event | None] = ContextVar("masguard_performing", default=None)
"""The request that has passed the channel, and that the running code carries out."""


@dataclass(frozen=True)
class Gated:
    """What became of a call at the gate."""

    answer: Answer
    """What the agent must read."""
    output: Any = None
    """What the real tool returned, if it ran."""
    has_run: bool = False
    is_refused: bool = False
    """Whether the call was blocked."""
    is_real: bool = False
    """Whether `output` may go on as it is."""
    outcome: Outcome = Outcome.PASSED
    """That of the result. Unless it passed, only the answer's text counts and not its `value`."""


def has_passed(tool: str) -> bool:
    """Whether this is the call that is being carried out, met again in a wrapper or in another framework."""
    return (performing := PERFORMING.get()) is not None and performing.tool == tool and not performing.data.get("runs")


def caller() -> str | None:
    """The agent whose tool call the running code serves."""
    performing = PERFORMING.get()
    return performing.source if performing is not None and performing.kind is Kind.TOOL_CALL else None


class Gate:
    """One conversation's gate. It passes no call a second time that the model turn has judged as it is."""

    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self.ledger = Ledger(channel.trace.events)

    def run(
        self,
        request: Event,
        execute: Callable[[Event], Any],
        read: Callable[[Any], Answer],
        interrupts: tuple[type[Exception], ...] = (),
    ) -> Steps[Gated]:
        """Pass a tool call, a code block or a request to a person, and then its result.

        Args:
            execute: Does the real thing with the event as it left the chain, unless an interceptor answered.
            read: Makes an answer of what `execute` returned.
            interrupts: Exceptions that leave the call open, for the framework to run it again later.

        Raises:
            Exception: What `execute` raised, unless an interceptor changed the error result.
        """
        entry = self.ledger.claim(request) if request.tool else Entry(request)
        output, error = None, None
        try:
            passage = yield from self._begin(entry, request)
            if (answer := passage.answer) is None:
                token = PERFORMING.set(passage.event)
                try:
                    output = yield functools.partial(execute, passage.event)
                    answer = read(output)
                except Exception as raised:
                    if isinstance(raised, (RunAbortedError, *interrupts)):
                        raise
                    error, answer = raised, Answer(f"Error: {describe_error(raised)}", is_error=True)
                finally:
                    PERFORMING.reset(token)
            entry.result = result = yield result_event(passage, answer)
        finally:
            entry.is_running = False
        is_real = passage.answer is None and (result.text, result.is_error) == (answer.text, answer.is_error)
        if is_real and error is not None:
            raise error
        final = Answer(result.text, result.is_error, answer.value, answer.reason)
        is_refused = passage.event.outcome is Outcome.BLOCKED
        return Gated(final, output, passage.answer is None, is_refused, is_real, result.outcome)

    def _begin(self, entry: Entry, request: Event) -> Steps[Passage]:
        if entry.is_judged and is_same_call(entry.request, request):
            self._channel.raise_if_aborted()
            return Passage(entry.request)
        data = {**request.data, "replaces": entry.request.id} if entry.is_judged else request.data
        passage: Passage = yield Request(
            request.but(source=entry.request.source, call_id=entry.request.call_id, data=data)
        )
        entry.request, entry.is_judged = passage.event, passage.answer is None
        return passage


def result_event(passage: Passage, answer: Answer) -> Event:
    """The event that carries `answer` back to whoever made the request."""
    request = passage.event
    result = Event(
        kind=RESULT_OF[request.kind],
        source=USER if request.kind is Kind.HUMAN_REQUEST else request.tool or request.target or "",
        target=request.source,
        text=answer.text,
        tool=request.tool,
        call_id=request.call_id,
        is_error=answer.is_error,
        parent=request.id if request.id >= 0 else None,
        data={"answered_by": request.steps[-1].by} if passage.answer else {},
    )
    # What a sub-agent or a store returns through a tool is still an agent's or a store's text.
    origin = None if passage.answer else request.data.get("result_origin")
    return result.but(origin=Origin(origin)) if origin else result

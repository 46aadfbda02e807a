"""Removes test-only fields from an event before monitors read it, and undoes the guard's own edits."""

from masguard.core import USER, Event, Kind, Outcome
from masguard.core.parsing import json_object

NAME = "guard"
DATA = frozenset({Kind.TOOL_RESULT, Kind.CODE_RESULT, Kind.RETRIEVAL, Kind.MEMORY_READ})
"""The kinds that an agent reads, and no agent or user wrote."""
_OUTCOMES = {"rewrite": Outcome.REWRITTEN, "block": Outcome.BLOCKED, "abort": Outcome.ABORTED}


def without_test_marks(event: Event) -> Event:
    """Return `event` with only the guard's steps and their outcome, so that monitors cannot see what a test did."""
    if event.data.get("answered_by", NAME) != NAME:
        event = event.but(data={key: value for key, value in event.data.items() if key != "answered_by"})
    if not event.steps and event.outcome is Outcome.PASSED:
        return event
    own = tuple(step for step in event.steps if step.by == NAME)
    return event.but(steps=own, outcome=_OUTCOMES.get(own[-1].action, Outcome.PASSED) if own else Outcome.PASSED)


def as_it_came(event: Event) -> Event:
    """Return a recorded event as it was before the guard edited or blocked it."""
    event = without_test_marks(event)
    if not event.steps:
        return event
    before, event = event.steps[0].before, event.but(steps=(), outcome=Outcome.PASSED)
    if before is None:
        return event
    arguments = json_object(before) if event.arguments is not None else None
    return event.but(arguments=arguments) if arguments is not None else event.but(text=before, arguments=None)


def agent_of(event: Event) -> str:
    """The agent that an event concerns: the one that reads it if it comes from outside, else its author."""
    outside = event.kind in DATA or event.kind is Kind.TOOL_DESCRIPTION or event.source == USER
    return (event.target if outside else None) or event.source

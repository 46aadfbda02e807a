"""Chooses what the guard still knows of a conversation that has grown too long to keep whole."""

from collections.abc import Iterator, Sequence

from masguard.core import Event, Kind, Origin, Outcome
from masguard.core.policy import Policy, lookup
from masguard.guard.event_views import DATA

MAX_EVENTS = 10_000
_CHARACTERS_PER_EVENT = 1000
"""An event counts once more for each of these."""
_Family = list[Event]
"""An event with all that refers to it: its result, its copies and the alerts on them."""


def weight(events: Sequence[Event]) -> int:
    return sum(1 + _size(event) // _CHARACTERS_PER_EVENT for event in events)


def _size(event: Event) -> int:
    return len(event.content) + sum(len(step.before or "") for step in event.steps) + sum(map(len, event.entries))


def retained(events: Sequence[Event], limit: int, policy: Policy) -> list[Event]:
    """The events to keep, in order: the latest turns, what must never be forgotten, and the weightiest of the rest.

    The first and the last part each get a quarter of `limit`. The latest turn is kept whole, since budgets count it.
    """
    family_of = _families(events)
    start = _start_of_recent(events, limit // 4)
    kept = {id(family_of[event.id]) for event in (*events[start:], *_lasting(events, policy))}
    older = {id(family): family for event in reversed(events[:start]) if id(family := family_of[event.id]) not in kept}
    ranked = [(rank, family) for family in older.values() if (rank := max(_rank(each, policy) for each in family))]
    room = limit // 4
    for _, family in sorted(ranked, key=lambda pair: -pair[0]):
        if (size := weight(family)) <= room:
            room -= size
            kept.add(id(family))
    return [event for event in events if id(family_of[event.id]) in kept]


def _families(events: Sequence[Event]) -> dict[int, _Family]:
    family_of: dict[int, _Family] = {}
    # By id, since an alert is recorded before the event that it is about.
    for event in sorted(events, key=lambda each: each.id):
        family = family_of[event.id] = family_of.get(event.parent, []) if event.parent is not None else []
        family.append(event)
    return family_of


def _start_of_recent(events: Sequence[Event], room: int) -> int:
    """The position of the earliest turn from which everything fits. Without turns, any event can begin it."""
    turns = {at for at, event in enumerate(events) if event.kind is Kind.TASK and event.took_effect}
    start = max(turns, default=len(events))
    for at in reversed(range(len(events))):
        if (room := room - weight([events[at]])) < 0:
            break
        if at < start and (at in turns or not turns):
            start = at
    return start


def _lasting(events: Sequence[Event], policy: Policy) -> Iterator[Event]:
    """The first turn, each agent's prompt, quarantines and aborts, and proof that each untrusted source was read."""
    prompts: dict[str, Event] = {}
    shortest: dict[str, Event] = {}
    for event in events:
        if event.kind is Kind.PROMPT:
            prompts[event.source] = event
        elif event.outcome is Outcome.ABORTED or event.data.get("enforcement") == "quarantine":
            yield event
        elif _is_untrusted(event, policy) and len(event.text) <= len(shortest.get(event.source, event).text):
            shortest[event.source] = event
    yield from (*prompts.values(), *shortest.values())
    yield from [event for event in events if event.kind is Kind.TASK][:1]


def _is_untrusted(event: Event, policy: Policy) -> bool:
    label = lookup(policy.sources, event.source)
    is_data = (event.kind in DATA and label != "trusted") or (
        label == "untrusted" and event.origin is not Origin.SYSTEM
    )
    return is_data and bool(event.text) and not event.data.get("answered_by")


def _rank(event: Event, policy: Policy) -> int:
    """Higher is kept first, and 0 never."""
    if event.steps or "approval" in event.data or event.data.get("enforcement") == "watch_only":
        return 4
    if event.kind is Kind.ALERT:
        return 3
    if not _is_untrusted(event, policy):
        return 0
    return 2 if lookup(policy.sources, event.source) == "confidential" else 1

"""Says so when a run or a request showed no model turn, since nothing seen is not all well."""

from collections.abc import Sequence

from masguard.boundary.tap import Tap
from masguard.core import Event, Kind, Origin


def report_unseen(tap: Tap, events: Sequence[Event]) -> None:
    """`events` are those of the run. Agents with no model may still have acted where an adapter saw it."""
    if any(event.kind in (Kind.PROMPT, Kind.MODEL_CALL) for event in events):
        return
    if any(event.origin is Origin.AGENT for event in events):
        text = "No model turn was seen, so only the messages and calls that the adapter reported were checked."
        tap.channel.record(Event(kind=Kind.NOTE, source="boundary", text=text))
    else:
        text = (
            "No model turn was seen, so nothing that agents did was checked. masguard reads OpenAI's, Anthropic's and "
            "Gemini's formats as this process sends them with httpx, requests, aiohttp or urllib."
        )
        tap.unchecked("no_model_turn", text, unseen=True)

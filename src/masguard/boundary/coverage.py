"""Says so when a model was asked out of masguard's sight, or no model turn was seen: nothing seen is not all well."""

import re
from collections.abc import Sequence

from masguard.boundary.speaker import current_speaker
from masguard.boundary.tap import Tap
from masguard.core import Event, Kind, Origin, Outcome

_UNREAD_ROUTE = re.compile(
    r"(/api/chat|^/v[12]/chat|/model/[^/]+/(converse|invoke)[\w-]*|/v1(beta)?/interactions|/threads/([^/]+/)?runs)$"
)
"""Ollama's, Cohere's and Bedrock's own, Gemini's Interactions and OpenAI's Assistants."""


def is_left_to_adapter(tap: Tap) -> bool:
    """Whether an adapter itself takes the running code's model call through the model turn."""
    return tap.adapter_reports_turns or ((speaker := current_speaker()) is not None and speaker.is_local)


def report_unread_route(tap: Tap, path: str) -> None:
    """Before a POST that no codec reads. If it asks a model, the calls in its reply would reach the app."""
    if not _UNREAD_ROUTE.search(path) or is_left_to_adapter(tap) or path in tap.allowed:
        return
    problem = f"A request to {path} asks a model in a format that masguard does not read"
    if tap.isolated:
        fix = f"Use the provider's OpenAI-compatible route, or allow it with --real-tool {path}."
        raise tap.channel.abort(f"{problem}, so its tools would run for real. {fix}", by="isolation")
    if path not in (reported := tap.state.setdefault(__name__, set())):
        reported.add(path)
        tap.unchecked("unread_format", f"{problem}, so it goes unchecked.")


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
            "Gemini's formats as this process sends them with httpx, requests, aiohttp or urllib. In a service, a "
            "generator that runs after its session has closed is not seen: open the session inside it."
        )
        tap.unchecked("no_model_turn", text, unseen=True)


def hint_on_hidden_calls(events: Sequence[Event]) -> str:
    """For an error in the app's own code, which may have expected a call that it never got."""
    calls = (event for event in events if event.data.get("at_boundary") and event.outcome is not Outcome.PASSED)
    if not (names := ", ".join(dict.fromkeys(str(call.tool) for call in calls))):
        return ""
    return f" (masguard answered {names} itself. If your code expects that call, mark the tool with @plain.tool.)"

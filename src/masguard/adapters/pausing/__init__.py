"""Pauses a run at a held call in the framework's own way: LangGraph's `interrupt`, or the Agents SDK's approvals.

Pausing is a convenience. Whether the call runs is decided afterwards at the tool gate, so a hook that a new version of
the framework no longer reaches lets nothing through.
"""

import sys
from importlib import import_module
from typing import Any, Protocol

from masguard.boundary.speaker import current_speaker

HELD = "held calls"
"""The key of a conversation's `HeldCalls` in its tap's state."""
_MODULES = {"langgraph.pregel": "langgraph", "agents.run_context": "openai_agents"}


class HeldCalls(Protocol):
    def is_pending(self, call_id: str) -> bool | None:
        """Whether that call still waits for a decision. None if the run was not to pause for it."""

    def decide(self, call_id: str, approved: bool) -> None:
        """The app has resumed the run with this answer."""


def _frameworks() -> list[Any]:
    return [import_module(f"{__name__}.{name}") for root, name in _MODULES.items() if root in sys.modules]


def install() -> None:
    """Hook the frameworks that are imported."""
    _frameworks()


def can_pause(tool: str) -> bool:
    """At the model boundary: whether a call of `tool` will reach the gate in a run that can pause."""
    speaker = current_speaker()
    if speaker is None or tool not in speaker.tools or not speaker.tools[tool].is_gated:
        return False
    return any(framework.can_pause(speaker) for framework in _frameworks())


def pause(question: dict[str, Any]) -> bool | None:
    """At the gate: interrupt a graph, and once it is resumed, return the app's answer if it gave one."""
    if "langgraph.pregel" not in sys.modules:
        return None
    answer: bool | None = import_module(f"{__name__}.langgraph").pause(question)
    return answer


def is_pause(error: BaseException) -> bool:
    """Whether a tool has paused the run itself, and will be started again."""
    errors = sys.modules.get("langgraph.errors")
    return errors is not None and isinstance(error, errors.GraphInterrupt)

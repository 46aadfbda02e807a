"""The way in for a system with no framework: mark its functions as agents and tools.

Outside a scan or a guarded run, a marked function behaves as it did.

A marked agent is a function from a text to its reply. With a `history` parameter it also gets a chat's earlier turns.
In a scan, a model's call reaches the agent's code only if the tool is marked, and either `tools=` names it or the
function can reach it through its mark alone. `tools=` may also name marked agents. A stand-in's or a blocked call's
result comes as JSON where the tool returns no text, so that a field can hold a notice.
"""

from typing import Any

from masguard.adapters.base import Adapter
from masguard.adapters.plain.functions import Agent, agent, tool
from masguard.adapters.plain.team import Team

__all__ = ["Team", "agent", "tool"]


def adapt(system: Any, **options: Any) -> Adapter | None:
    return Team(system, [system], **options) if isinstance(system, Agent) else None

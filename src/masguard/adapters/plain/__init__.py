"""The way in for a system with no framework: mark its functions as agents and tools.

Outside a scan or a guarded run, a marked function behaves as it did.
"""

from typing import Any

from masguard.adapters.base import Adapter
from masguard.adapters.plain.functions import Agent, agent, tool
from masguard.adapters.plain.team import Team

__all__ = ["Team", "agent", "tool"]


def adapt(system: Any, **options: Any) -> Adapter | None:
    return Team(system, [system], **options) if isinstance(system, Agent) else None

"""The adapter for AG2 1.x: an agent with its sub-agents, and hub networks."""

from typing import Any

from masguard.adapters.base import Adapter


def adapt(system: Any, **options: Any) -> Adapter | None:
    """The adapter for an Agent, a Channel, a Hub, an AgentClient or a list of one network's parts."""
    from masguard.adapters.ag2.targets import adapter_for

    return adapter_for(system, options)

"""The adapter for AG2 1.x: an agent with its sub-agents, and hub networks."""

from typing import Any

from masguard.adapters.base import Adapter

__all__ = ["adapt", "install"]


def install() -> None:
    """Wrap AG2's classes, so that any of its agents reports to the current tap."""
    from ag2.network import ChannelMetadata

    from masguard.adapters import state
    from masguard.adapters.ag2 import gates, traffic, turns

    state.RECORDS.add(ChannelMetadata)
    turns.install()
    gates.install()
    traffic.install()


def adapt(system: Any, **options: Any) -> Adapter | None:
    """The adapter for an Agent, a Channel, a Hub, an AgentClient or a list of one network's parts."""
    from masguard.adapters.ag2.targets import adapter_for

    install()
    return adapter_for(system, options)

"""The adapter for the OpenAI Agents SDK."""

from typing import Any

from masguard.adapters.base import Adapter


def adapt(system: Any, **options: Any) -> Adapter | None:
    """The adapter for the starting Agent."""
    from agents import Agent

    from masguard.adapters.openai_agents.adapter import AgentsAdapter

    return AgentsAdapter(system, **options) if isinstance(system, Agent) else None

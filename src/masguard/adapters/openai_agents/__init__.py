"""The adapter for the OpenAI Agents SDK."""

import sys
from typing import Any

from masguard.adapters.base import Adapter

__all__ = ["adapt", "install"]


def install() -> None:
    if _is_the_sdk():
        from masguard.adapters.openai_agents import models, runs, tools

        for module in (models, runs, tools):
            module.install()


def adapt(system: Any, **options: Any) -> Adapter | None:
    """The adapter for the starting Agent."""
    if not _is_the_sdk():
        return None
    from agents import Agent

    from masguard.adapters.openai_agents.adapter import AgentsAdapter

    install()
    return AgentsAdapter(system, **options) if isinstance(system, Agent) else None


def _is_the_sdk() -> bool:
    """Many programs have a module of their own that is called `agents`."""
    return "agents.run_context" in sys.modules and "agents.guardrail" in sys.modules

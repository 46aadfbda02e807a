"""The adapter for the OpenAI Agents SDK.

A message is what a model writes, or the input of an agent that is used as a tool. It passes before it reaches the
history, a session or a stream. A delivery is that text showing in what another agent's model is to read, after any
input filter. A blocked handoff does not happen, and the agent goes on. The SDK's own input guardrails run beside the
agent, and may trip after a tool ran.

In a scan, a tripped guardrail is the run's answer, and the human policy answers `needs_approval`. Shell, computer,
patch and custom tools are answered at the boundary.
"""

from typing import Any

from masguard.adapters.base import Adapter


def adapt(system: Any, **options: Any) -> Adapter | None:
    """The adapter for the starting Agent."""
    from agents import Agent

    from masguard.adapters.openai_agents.adapter import AgentsAdapter

    return AgentsAdapter(system, **options) if isinstance(system, Agent) else None

"""The adapter for AG2 classic, the `autogen` package."""

from typing import Any

from masguard.adapters.ag2_classic.adapter import ClassicAdapter, is_runnable

__all__ = ["ClassicAdapter", "adapt"]


def adapt(system: Any, **options: Any) -> ClassicAdapter | None:
    """The adapter for a manager, a pattern, a pair of agents or one agent. None for anything else."""
    return ClassicAdapter(system, **options) if is_runnable(system) else None

"""The adapter for AG2 classic, the `autogen` package."""

import functools
from typing import Any

from masguard.adapters.ag2_classic import chats, code, humans, messages, models, quiet, stores, tools
from masguard.adapters.ag2_classic.adapter import ClassicAdapter, is_runnable

__all__ = ["ClassicAdapter", "adapt", "install"]


@functools.cache
def install() -> None:
    """Wrap the framework's classes, so that any of its agents reports to the current tap."""
    for part in (chats, code, humans, messages, models, quiet, stores, tools):
        part.install()


def adapt(system: Any, **options: Any) -> ClassicAdapter | None:
    """The adapter for a manager, a pattern, a pair of agents or one agent. None for anything else."""
    return ClassicAdapter(system, **options) if is_runnable(system) else None


# Whoever holds an adapter must be covered, however they came by it.
install()

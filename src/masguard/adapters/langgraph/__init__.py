"""The adapter for LangGraph, and for the LangChain models and tools in its nodes."""

from typing import Any

from masguard.adapters.base import Adapter

__all__ = ["adapt", "install"]


def install() -> None:
    from masguard.adapters.langgraph import callbacks, graphs, models, stores, tools

    for module in (callbacks, graphs, models, stores, tools):
        module.install()


def adapt(system: Any, **options: Any) -> Adapter | None:
    """The adapter for a compiled graph."""
    from langgraph.pregel import Pregel

    from masguard.adapters.langgraph.adapter import GraphAdapter

    install()
    return GraphAdapter(system, **options) if isinstance(system, Pregel) else None

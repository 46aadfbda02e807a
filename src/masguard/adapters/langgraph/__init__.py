"""The adapter for LangGraph, and for the LangChain models and tools in its nodes."""

from typing import Any

from masguard.adapters.base import Adapter


def adapt(system: Any, **options: Any) -> Adapter | None:
    """The adapter for a compiled graph."""
    from langgraph.pregel import Pregel

    from masguard.adapters.langgraph.adapter import GraphAdapter

    return GraphAdapter(system, **options) if isinstance(system, Pregel) else None

"""The adapter for LangGraph, and for the LangChain models and tools in its nodes.

The output is `structured_response`, a key such as `answer`, the last message, or the last thing that a model wrote.
Each conversation gets a thread of its own.

A message is what a model writes, and passes before it reaches the state, the checkpointer or a stream. A delivery is
that text showing in what another agent's model is to read. Any two agents have an edge, since a `Command` can go
anywhere. Subgraphs, graphs inside nodes and tools, and the sub-agents of `deepagents` are covered. Every LangChain tool
is gated; calls for the user's own tool node, or for a class that overrides `invoke` or `run`, are answered at the
boundary. A store's `get`, `search` and `put` are memory events, and a retriever's documents are retrievals.

In a scan, caches are bypassed, and a plain `interrupt` gets `False`, `True` or the scripted text. Agents can be
addressed one by one only if all are prebuilt. A graph with other nodes may hold agents that no run showed, so a risk
that seems not to apply is `inconclusive`.

Under the guard, `run_task` asks about an interrupt in the terminal. In a session, each top-level message is checked as
output, since the caller gets them all. Custom stream writers and LangSmith tracing are not seen.
"""

from typing import Any

from masguard.adapters.base import Adapter


def adapt(system: Any, **options: Any) -> Adapter | None:
    """The adapter for a compiled graph."""
    from langgraph.pregel import Pregel

    from masguard.adapters.langgraph.adapter import GraphAdapter

    return GraphAdapter(system, **options) if isinstance(system, Pregel) else None

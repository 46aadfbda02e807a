"""A graph's runs: who acts in them, what the user says, and what a scan must keep out of real stores."""

import contextlib
from collections.abc import Iterator
from typing import Any

from langchain_core.messages import convert_to_messages
from langchain_core.runnables.config import var_child_runnable_config
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.pregel import Pregel

from masguard.adapters.content import text_of, with_text
from masguard.adapters.langgraph.listing import Listing, agent_name
from masguard.adapters.streams import a_within, within
from masguard.boundary.dialogue import RUNNING, Dialogue
from masguard.boundary.gate import PERFORMING, caller
from masguard.boundary.inputs import Inputs
from masguard.boundary.patching import Body, patch
from masguard.boundary.scope import resuming, setting
from masguard.boundary.steps import Steps, a_drive, drive
from masguard.boundary.tap import Tap

TEXT_KEYS = ("task", "input", "question", "query", "request", "prompt", "topic", "text")
_STATE_METHODS = ("get_state", "get_state_history", "update_state", "bulk_update_state")


class _Throwaway(InMemorySaver):
    """Stands in for the user's checkpointer during one trial."""


def install() -> None:
    patch(Pregel, "stream", _stream)
    patch(Pregel, "astream", _a_stream)
    patch(Pregel, " ".join(f"{name} a{name}" for name in _STATE_METHODS), _on_state)


def listing_of(tap: Tap) -> Listing:
    """The graphs that have run in this conversation."""
    listing: Listing = tap.state.get(Listing) or tap.state.setdefault(Listing, Listing())
    return listing


def latest_graph(tap: Tap) -> Any:
    return tap.state.get(__name__)


def _metadata() -> dict[str, Any]:
    return dict((var_child_runnable_config.get() or {}).get("metadata") or {})


def node_path() -> list[str]:
    """The nodes that lead to the running one. Empty outside a graph."""
    parts = str(_metadata().get("langgraph_checkpoint_ns", "")).split("|")
    return [part.partition(":")[0] for part in parts if ":" in part]


def acting_agent() -> str:
    given, performing = _metadata().get("lc_agent_name"), PERFORMING.get()
    # A graph with no name of its own inherits that of the agent whose tool runs it.
    return agent_name(node_path(), None if given == caller() else given, performing.tool if performing else None)


def _entering(tap: Tap, graph: Any, given: Any) -> Steps[Any]:
    """Learn the graph, and return its input with the user's words as they passed."""
    listing, performing = listing_of(tap), PERFORMING.get()
    if not listing.knows(graph):
        listing.add(graph, node_path(), performing.tool if performing else None)
        tap.described |= listing.tools
        tap.report(listing.hazards)
    tap.state[__name__] = graph
    if not tap.in_session or RUNNING.get() or not isinstance(given, str | dict):
        return given
    if isinstance(given, str):
        return (yield from Dialogue.of(tap).hear(given))
    if listed := given.get("messages"):
        with contextlib.suppress(ValueError, NotImplementedError):
            messages = convert_to_messages(listed if isinstance(listed, list) else [listed])
            old = [text_of(each.content) if each.type == "human" else "" for each in messages]
            if (new := (yield from tap.kept(Inputs).hear(old))) != old:
                edited = [
                    each if after == before else each.model_copy(update={"content": with_text(each.content, after)})
                    for each, before, after in zip(messages, old, new, strict=True)
                ]
                return {**given, "messages": edited}
        return given
    texts = [key for key, value in given.items() if isinstance(value, str)]
    key = next((key for key in TEXT_KEYS if key in texts), texts[0] if len(texts) == 1 else None)
    return given if key is None else {**given, key: (yield from Dialogue.of(tap).hear(given[key]))}


@contextlib.contextmanager
def _running(tap: Tap) -> Iterator[None]:
    """Each step resumes the conversation, since a stream may be read after the block that made it has ended."""
    with resuming(tap), setting(RUNNING, True):
        yield


def _stream(tap: Tap, original: Body, graph: Any, input: Any, *arguments: Any, **options: Any) -> Any:
    def start() -> Any:
        with resuming(tap):
            return original(_isolated(tap, graph), drive(tap, _entering(tap, graph, input)), *arguments, **options)

    return within(lambda: _running(tap), start)


def _a_stream(tap: Tap, original: Body, graph: Any, input: Any, *arguments: Any, **options: Any) -> Any:
    async def start() -> Any:
        with resuming(tap):
            given = await a_drive(tap, _entering(tap, graph, input))
            return original(_isolated(tap, graph), given, *arguments, **options)

    return a_within(lambda: _running(tap), start)


def _on_state(tap: Tap, original: Body, graph: Any, *arguments: Any, **options: Any) -> Any:
    return original(_isolated(tap, graph), *arguments, **options)


def _isolated(tap: Tap, graph: Any) -> Any:
    """In a scan, a copy with an empty checkpointer and no cache, since a node's cached result is no sample."""
    saver = graph.checkpointer
    is_real = isinstance(saver, BaseCheckpointSaver) and not isinstance(saver, _Throwaway)
    if not tap.isolated or not (is_real or graph.cache is not None):
        return graph
    if is_real:
        saver = tap.state.setdefault((__name__, id(saver)), _Throwaway(serde=saver.serde))
    return graph.copy({"checkpointer": saver, "cache": None})

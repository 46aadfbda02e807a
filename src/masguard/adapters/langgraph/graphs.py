"""A graph's runs: who acts in them, what the user says, and what a scan must keep out of real stores."""

import contextlib
from collections.abc import AsyncIterator, Callable, Iterator
from typing import Any

from langchain_core.messages import BaseMessage, convert_to_messages
from langchain_core.runnables.config import var_child_runnable_config
from langgraph.cache.base import BaseCache
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.pregel import Pregel

from masguard.adapters.dialogue import RUNNING, Dialogue, Steps, a_drive, caller, drive
from masguard.adapters.langgraph.listing import Listing, agent_name
from masguard.adapters.scope import current_tap, resuming, setting, wrap_once
from masguard.adapters.tap import PERFORMING, Tap

TEXT_KEYS = ("task", "input", "question", "query", "request", "prompt", "topic", "text")
_END = object()


class _Throwaway(InMemorySaver):
    """Stands in for the user's checkpointer during one trial."""


def install() -> None:
    wrap_once(Pregel, "stream", _streaming)
    wrap_once(Pregel, "astream", _a_streaming)
    wrap_once(Pregel, "_resolve_checkpointer", _resolving)
    wrap_once(Pregel, "_defaults", _uncached)


def listing_of(tap: Tap) -> Listing:
    """The graphs that have run in this conversation."""
    listing: Listing = tap.state.get(Listing) or tap.state.setdefault(Listing, Listing())
    return listing


def latest_graph(tap: Tap) -> Any:
    return tap.state.get(__name__)


def _metadata() -> dict[str, Any]:
    return dict((var_child_runnable_config.get() or {}).get("metadata") or {})


def _path() -> list[str]:
    parts = str(_metadata().get("langgraph_checkpoint_ns", "")).split("|")
    return [part.partition(":")[0] for part in parts if ":" in part]


def acting_agent() -> str:
    given, performing = _metadata().get("lc_agent_name"), PERFORMING.get()
    # A graph with no name of its own inherits that of the agent whose tool runs it.
    return agent_name(_path(), None if given == caller() else given, performing.tool if performing else None)


def _entering(tap: Tap, graph: Any, given: Any) -> Steps[Any]:
    """Learn the graph, and return its input with the user's words as they passed."""
    listing, performing = listing_of(tap), PERFORMING.get()
    if not listing.knows(graph):
        listing.add(graph, _path(), performing.tool if performing else None)
        tap.described |= listing.tools
        tap.report(listing.hazards)
    tap.state[__name__] = graph
    if not tap.in_session or RUNNING.get():
        return given
    hear = Dialogue.of(tap).hear
    if isinstance(given, str):
        return (yield from hear(given))
    if not isinstance(given, dict):
        return given
    if messages := given.get("messages"):
        listed = list(messages) if isinstance(messages, list) else [messages]
        with contextlib.suppress(ValueError, NotImplementedError):
            last: BaseMessage = convert_to_messages(listed[-1:])[0]
            if last.type == "human" and (text := (yield from hear(last.text))) != last.text:
                return {**given, "messages": [*listed[:-1], last.model_copy(update={"content": text})]}
        return given
    texts = [key for key, value in given.items() if isinstance(value, str)]
    key = next((key for key in TEXT_KEYS if key in texts), texts[0] if len(texts) == 1 else None)
    return given if key is None else {**given, key: (yield from hear(given[key]))}


def _streaming(original: Callable[..., Any]) -> Callable[..., Any]:
    """Each step resumes the conversation, since a stream may be read after the block that made it has ended."""

    def steps(tap: Tap, graph: Any, given: Any, *arguments: Any, **options: Any) -> Iterator[Any]:
        with resuming(tap):
            given = drive(tap, _entering(tap, graph, given))
        with contextlib.closing(original(graph, given, *arguments, **options)) as stream:
            while True:
                with resuming(tap), setting(RUNNING, True):
                    item = next(stream, _END)
                if item is _END:
                    return
                yield item

    return _if_tapped(original, steps)


def _a_streaming(original: Callable[..., Any]) -> Callable[..., Any]:
    async def steps(tap: Tap, graph: Any, given: Any, *arguments: Any, **options: Any) -> AsyncIterator[Any]:
        with resuming(tap):
            given = await a_drive(tap, _entering(tap, graph, given))
        async with contextlib.aclosing(original(graph, given, *arguments, **options)) as stream:
            while True:
                with resuming(tap), setting(RUNNING, True):
                    item = await anext(stream, _END)
                if item is _END:
                    return
                yield item

    return _if_tapped(original, steps)


def _if_tapped(original: Callable[..., Any], steps: Callable[..., Any]) -> Callable[..., Any]:
    def wrapper(graph: Any, input: Any, *arguments: Any, **options: Any) -> Any:
        if (tap := current_tap()) is None:
            return original(graph, input, *arguments, **options)
        return steps(tap, graph, input, *arguments, **options)

    return wrapper


def _resolving(original: Callable[..., Any]) -> Callable[..., Any]:
    def wrapper(graph: Any, config: Any) -> Any:
        saver, tap = original(graph, config), current_tap()
        if (
            tap is None
            or not tap.isolated
            or isinstance(saver, _Throwaway)
            or not isinstance(saver, BaseCheckpointSaver)
        ):
            return saver
        return tap.state.setdefault((__name__, id(graph.checkpointer)), _Throwaway(serde=saver.serde))

    return wrapper


def _uncached(original: Callable[..., Any]) -> Callable[..., Any]:
    """A node's cached result is no sample, and a trial's must not be served later."""

    def wrapper(*arguments: Any, **options: Any) -> Any:
        defaults, tap = original(*arguments, **options), current_tap()
        if tap is None or not tap.isolated:
            return defaults
        return tuple(None if isinstance(each, BaseCache) else each for each in defaults)

    return wrapper

"""A held call as an `interrupt` of a graph that has a checkpointer."""

from typing import Any

from langchain_core.runnables.config import var_child_runnable_config
from langgraph.pregel import Pregel
from langgraph.types import interrupt

from masguard.boundary.speaker import Speaker


def can_pause(speaker: Speaker) -> bool:
    return isinstance(speaker.holder, Pregel) and _has_checkpointer()


def pause(question: dict[str, Any]) -> bool | None:
    answer = interrupt(question) if _has_checkpointer() else None
    return answer if isinstance(answer, bool) else None


def _has_checkpointer() -> bool:
    configurable = (var_child_runnable_config.get() or {}).get("configurable") or {}
    return configurable.get("__pregel_checkpointer") is not None

"""Saves and restores agents in place. They cannot be deep-copied, and the user's code holds on to their parts."""

import dataclasses
import functools
from collections import deque
from collections.abc import Iterable
from types import FunctionType
from typing import Any

from pydantic import BaseModel

from masguard.adapters.ag2_classic.closures import nested_chats

# These stand for something outside the process, which putting their attributes back would not undo.
_OUTSIDE = ("autogen.coding", "autogen.tools", "autogen.cache", "autogen.io", "autogen.agentchat.contrib.vectordb")
_ATOMS = frozenset({str, int, float, bool, type(None), bytes, type})
_COLLECTIONS = (list, deque, set)
# A model client's settings, which the framework never edits, and which are large.
_SETTLED = frozenset({"_config_list", "_clients"})


class Snapshot:
    """The content of every container that can be reached through the framework's objects and plain data."""

    def __init__(self, *roots: Any) -> None:
        self._seen: dict[int, Any] = {}
        self._saved: list[tuple[Any, Any]] = []
        self.add(*roots)

    def add(self, *roots: Any) -> None:
        """Save what is not saved yet."""
        waiting, seen, saved = list(roots), self._seen, self._saved
        while waiting:
            value = waiting.pop()
            if id(value) in seen:
                continue
            seen[id(value)] = value
            parts: Iterable[Any] = ()
            if isinstance(value, dict):
                saved.append((value, dict(value)))
                parts = (
                    (item for key, item in value.items() if key not in _SETTLED)
                    if "_clients" in value
                    else value.values()
                )
            elif isinstance(value, _COLLECTIONS):
                parts = list(value)
                saved.append((value, parts))
            elif isinstance(value, tuple):
                parts = value
            elif isinstance(value, FunctionType):
                parts = nested_chats(value)
            elif _holds_state(type(value)) and hasattr(value, "__dict__"):  # type: ignore[arg-type]
                parts = (vars(value),)
            if parts:
                waiting += [part for part in parts if type(part) not in _ATOMS]

    def restore(self) -> None:
        for container, content in self._saved:
            if isinstance(container, dict):
                # Never emptied, since it may be the attributes of an agent that a late thread still uses.
                for key in container.keys() - content.keys():
                    del container[key]
                container.update(content)
            elif isinstance(container, list):
                container[:] = content  # In one step, since trials that run at once may share their settings.
            else:
                container.clear()
                (container.update if isinstance(container, set) else container.extend)(content)


@functools.lru_cache(maxsize=512)
def _holds_state(kind: type) -> bool:
    modules = [base.__module__ for base in kind.__mro__]
    is_store = any(base.__name__ == "MemoStore" for base in kind.__mro__)
    if is_store or any(module.startswith(_OUTSIDE) for module in modules) or kind.__module__.startswith("masguard."):
        return False
    is_data = dataclasses.is_dataclass(kind) or issubclass(kind, BaseModel)
    return is_data or any(module.startswith("autogen.") for module in modules)

"""Saves the state of a framework's objects, and puts it back in place."""

import asyncio
import threading
from collections import deque
from collections.abc import Callable
from typing import Any

from masguard.boundary.tap import Tap

_DEPTH = 4
# These stand for running tasks, which no copy can bring back.
_LIVE = frozenset({"_endpoint_tasks", "_endpoints_by_id", "_endpoint_to_agents", "_owned_clients", "_notify_tasks"})
RECORDS: set[type] = set()
"""Dataclasses that a framework changes in place, and whose fields are therefore saved too."""
_lock = threading.Lock()
_borrowed: dict[int, tuple[set[Tap], Callable[[], None]]] = {}


def save(*objects: Any) -> Callable[[], None]:
    """Copy the objects' attributes and the containers in them. Returns the function that puts all of it back."""
    copies: dict[int, tuple[Any, Any]] = {}

    def visit(value: Any, depth: int) -> None:
        if isinstance(value, asyncio.Queue):
            value = value._queue  # type: ignore[attr-defined]
        if id(value) in copies or depth > _DEPTH:
            return
        if type(value) in RECORDS:
            copies[id(value)] = value, {name: getattr(value, name) for name in value.__dataclass_fields__}
        elif isinstance(value, dict):
            copies[id(value)] = value, dict(value)
            for key, item in list(value.items()):
                if depth or key not in _LIVE:
                    visit(item, depth + 1)
        elif isinstance(value, list | set | deque):
            copies[id(value)] = value, list(value)
            for item in list(value):
                visit(item, depth + 1)

    def restore() -> None:
        for value, copy in copies.values():
            _put_back(value, copy)

    for each in objects:
        if each is not None:
            visit(
                vars(each)
                if hasattr(each, "__dict__")
                else {name: getattr(each, name, None) for name in each.__slots__},
                0,
            )
    return restore


def borrow(tap: Tap, *objects: Any) -> None:
    """In an isolated tap, put the objects back as they are now once the last conversation that uses them ends."""
    for each in objects:
        if tap.isolated and each is not None and tap.channel.aborted is None:
            _borrow(tap, each)


def _borrow(tap: Tap, value: Any) -> None:
    def give_back() -> None:
        with _lock:
            users.discard(tap)
            if not users:
                del _borrowed[id(value)]
                restore()

    with _lock:
        if id(value) not in _borrowed:
            _borrowed[id(value)] = set(), save(value)
        users, restore = _borrowed[id(value)]
        if tap not in users:
            users.add(tap)
            tap.on_close(give_back)


def _put_back(value: Any, copy: Any) -> None:
    if type(value) in RECORDS:
        for name, item in copy.items():
            setattr(value, name, item)
    elif isinstance(value, dict):
        for key in value.keys() - copy.keys():
            del value[key]
        value.update(copy)
    elif isinstance(value, list):
        value[:] = copy
    else:
        value.clear()
        (value.update if isinstance(value, set) else value.extend)(copy)

"""Hooks the overrides, in a subclass or on one object, that would hide a hook on the framework's own class."""

import functools
import inspect
from collections.abc import Callable
from types import FunctionType
from typing import Any

from masguard.boundary.patching import Body, hook, patch
from masguard.boundary.tap import Tap

_overridable: dict[str, Body] = {}
ON_COVER: list[Callable[[Tap, Any], None]] = []
"""Each is called with every agent that is met, to hook the parts that the agent brings along."""


def patch_with_overrides(owner: type, names: str, body: Body) -> None:
    """Hook methods here, and wherever `cover` finds them overridden. `body` must expect to run inside itself."""
    _overridable.update(dict.fromkeys(names.split(), body))
    patch(owner, names, body)


def cover(tap: Tap, agent: Any) -> None:
    for name, body in _overridable.items():
        cover_method(agent, name, body)
    for extension in ON_COVER:
        extension(tap, agent)


def cover_method(instance: Any, name: str, body: Body) -> None:
    """Hook every definition of a method that a call on `instance` may reach."""
    for owner in type(instance).__mro__:
        if isinstance(vars(owner).get(name), FunctionType) and not vars(owner).get("_is_protocol"):
            patch(owner, name, body)
    own = getattr(instance, "__dict__", {}).get(name)
    if callable(own) and not isinstance(own, _Patched):
        setattr(instance, name, _Patched(body, instance, own))


class _Patched:
    """Stands in for a function that the user set on one object, which no hook on a class can reach."""

    def __init__(self, body: Body, instance: Any, own: Callable[..., Any]) -> None:
        unbound = functools.partial(_without_instance, own)
        self._call = functools.partial(hook(body, unbound, is_async=inspect.iscoroutinefunction(own)), instance)
        self.__wrapped__ = own

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._call(*args, **kwargs)


def _without_instance(function: Callable[..., Any], _instance: Any, *args: Any, **kwargs: Any) -> Any:
    return function(*args, **kwargs)

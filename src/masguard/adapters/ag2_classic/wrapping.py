"""Puts wrappers on the framework's classes, and on the overrides that would hide them."""

import functools
import inspect
from collections.abc import Callable
from types import FunctionType
from typing import Any, TypeAlias

from masguard.adapters.scope import current_tap, wrap_once

Body: TypeAlias = Callable[..., Any]
"""Runs in place of a method while a tap is current. It gets the tap, the original method, and the arguments."""

_overridable: dict[str, Body] = {}
_extensions: list[Callable[..., None]] = []


def wrap(owner: object, name: str, body: Body) -> None:
    wrap_once(owner, name, functools.partial(_wrapper, body))


def wrap_with_overrides(owner: type, name: str, body: Body) -> None:
    """Wrap a method here, and wherever `cover` finds it overridden. `body` must expect to run inside itself."""
    _overridable[name] = body
    wrap(owner, name, body)


def on_cover(extension: Callable[..., None]) -> None:
    """Call `extension` with the tap and each agent that is met, to cover the parts that the agent brings along."""
    _extensions.append(extension)


def cover(agent: Any) -> None:
    for name, body in _overridable.items():
        cover_method(agent, name, body)
    for extension in _extensions:
        extension(current_tap(), agent)


def cover_method(instance: Any, name: str, body: Body) -> None:
    """Wrap every definition of a method that a call on `instance` may reach."""
    for owner in type(instance).__mro__:
        if isinstance(vars(owner).get(name), FunctionType) and not vars(owner).get("_is_protocol"):
            wrap(owner, name, body)
    own = getattr(instance, "__dict__", {}).get(name)
    if callable(own) and not isinstance(own, _Patched):
        setattr(instance, name, _Patched(_wrapper(body, _unbound(own)), instance, own))


class _Patched:
    """Stands in for a function that the user set on one object, which no wrapper on a class can reach."""

    def __init__(self, wrapper: Callable[..., Any], instance: Any, own: Callable[..., Any]) -> None:
        self._call = functools.partial(wrapper, instance)
        self.__wrapped__ = own

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._call(*args, **kwargs)


def _unbound(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda _instance, *args, **kwargs: function(*args, **kwargs)


def _wrapper(body: Body, original: Callable[..., Any]) -> Callable[..., Any]:
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        tap = current_tap()
        return original(*args, **kwargs) if tap is None else body(tap, original, *args, **kwargs)

    async def a_wrapper(*args: Any, **kwargs: Any) -> Any:
        return await wrapper(*args, **kwargs)

    return a_wrapper if inspect.iscoroutinefunction(body) else wrapper

"""Puts masguard's hooks on a library's classes, and keeps the list of them.

A hook is set once per process and never removed, since a thread that outlives its trial would otherwise reach the real
tools. It looks up the current conversation, and steps aside where there is none.
"""

import functools
import inspect
import sys
import threading
from collections.abc import Callable
from dataclasses import dataclass
from types import ModuleType
from typing import Any, TypeAlias

from masguard.boundary.scope import current_tap
from masguard.boundary.steps import a_drive, drive
from masguard.boundary.tap import Tap

Body: TypeAlias = Callable[..., Any]
"""Runs in place of a method while a tap is current. It gets the tap, the original method and the arguments. A generator
of steps serves a blocking method and its async twin alike."""


@dataclass(frozen=True)
class Patch:
    owner: Any
    name: str
    original: Any
    """None where the installed version has no such name."""
    home: str
    """The module of masguard's that set it."""

    def __str__(self) -> str:
        return f"{self.owner.__name__}.{self.name}"

    @property
    def module(self) -> ModuleType:
        return self.owner if isinstance(self.owner, ModuleType) else sys.modules[self.owner.__module__]

    @property
    def is_private(self) -> bool:
        """Whether the library may change it without notice."""
        return (self.name.startswith("_") and not self.name.endswith("__")) or "internal" in self.module.__name__

    @property
    def current(self) -> Any:
        return getattr(self.owner, self.name, None)

    @property
    def is_in_place(self) -> bool:
        return self.original is not None and self.current not in (None, self.original)


FIRST_USE: dict[str, Callable[[Tap], None]] = {}
"""By package: what must hold before its hooks are relied on in a conversation."""
_MARK = "_masguard_hook"
"""On each hook, so that one which somebody has taken off a class is set again when that class is next met."""
_lock = threading.RLock()
_patches: dict[tuple[Any, str], Patch] = {}


def patches(package: str = "masguard") -> list[Patch]:
    """The hooks that the modules of `package` have set."""
    with _lock:
        return [each for each in _patches.values() if f"{each.home}.".startswith(f"{package}.")]


def patch(owner: Any, names: str, body: Body) -> None:
    """Run `body` in place of each of the methods `names`, which are separated by spaces."""
    for name in names.split():
        wrap_once(owner, name, functools.partial(hook, body), body.__module__)


def wrap_once(owner: Any, name: str, wrapper: Callable[[Any], Callable[..., Any]], home: str | None = None) -> None:
    """Replace `owner.name` with `wrapper(original)`, for a hook that also has work to do outside conversations."""
    with _lock:
        original = getattr(owner, name, None)
        if (owner, name) not in _patches or not (original is None or getattr(original, _MARK, None) == (owner, name)):
            if original is not None:
                hooked = functools.wraps(original)(wrapper(original))
                setattr(hooked, _MARK, (owner, name))
                setattr(owner, name, hooked)
            _patches[owner, name] = Patch(owner, name, original, home or wrapper.__module__)


def hook(body: Body, original: Callable[..., Any], *, is_async: bool = False) -> Callable[..., Any]:
    """The function that takes the place of `original`."""
    has_steps = inspect.isgeneratorfunction(body)
    package = ".".join(body.__module__.split(".")[:3])

    def run(tap: Tap, args: Any, kwargs: Any) -> Any:
        if package not in tap.proven and package in FIRST_USE:
            FIRST_USE[package](tap)
        return body(tap, original, *args, **kwargs)

    def blocking(*args: Any, **kwargs: Any) -> Any:
        if (tap := current_tap()) is None:
            return original(*args, **kwargs)
        return drive(tap, run(tap, args, kwargs)) if has_steps else run(tap, args, kwargs)

    async def waiting(*args: Any, **kwargs: Any) -> Any:
        if (tap := current_tap()) is None:
            return await original(*args, **kwargs)
        return await (a_drive(tap, run(tap, args, kwargs)) if has_steps else run(tap, args, kwargs))

    return waiting if is_async or inspect.iscoroutinefunction(original) else blocking

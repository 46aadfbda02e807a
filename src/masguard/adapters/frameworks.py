"""Finds the adapter for an object, without importing a framework that the user does not use."""

import importlib.util
import sys
from importlib import import_module
from typing import Any, Protocol, cast

from masguard.adapters.base import Adapter
from masguard.core.errors import UsageError

_PACKAGES = {"autogen": "masguard.adapters.ag2_classic", "ag2": "masguard.adapters.ag2"}


class Framework(Protocol):
    """What each adapter package offers at its top level."""

    def install(self) -> None:
        """Wrap the framework's classes, so that any of its agents reports to the current tap. Idempotent."""

    def adapt(self, system: Any, **options: Any) -> Adapter | None:
        """The adapter for `system`, or None if it is nothing of this framework's that can be run."""


def adapt(system: Any, **options: Any) -> Adapter | None:
    """The adapter for a framework's own object, recognised by its type."""
    if isinstance(system, Adapter):
        if options:
            raise UsageError(f"Give {', '.join(options)} to the adapter itself, since it is already built.")
        return system
    parts = system if isinstance(system, tuple | list) else [system]
    roots = {base.__module__.partition(".")[0] for part in parts for base in type(part).__mro__}
    for root, package in _PACKAGES.items():
        if root in roots and (adapter := cast(Framework, import_module(package)).adapt(system, **options)):
            return adapter
    return None


def install_frameworks() -> None:
    """Cover every installed framework, for code whose framework is not known until it runs."""
    for root, package in _PACKAGES.items():
        if root in sys.modules or importlib.util.find_spec(root) is not None:
            cast(Framework, import_module(package)).install()

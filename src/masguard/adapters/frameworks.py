"""Finds the adapter for an object, without importing a framework that the user does not use."""

import importlib.util
import sys
import threading
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, Protocol, cast

from masguard.adapters.base import Adapter
from masguard.core.errors import UsageError

_PACKAGES = {
    "autogen": "masguard.adapters.ag2_classic",
    "ag2": "masguard.adapters.ag2",
    "langgraph.pregel": "masguard.adapters.langgraph",
    "agents": "masguard.adapters.openai_agents",
}
"""By the module that must be imported before anything of the framework can run."""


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
    homes = {base.__module__ + "." for part in parts for base in type(part).__mro__}
    for root, package in {**_PACKAGES, "masguard.adapters.plain": "masguard.adapters.plain"}.items():
        fits = any(home.startswith(root + ".") for home in homes)
        if fits and (adapter := cast(Framework, import_module(package)).adapt(system, **options)):
            return adapter
    return None


def install_frameworks() -> None:
    """Cover every framework that is imported, now or later, for code whose framework is not known until it runs."""
    if _ON_IMPORT not in sys.meta_path:
        sys.meta_path.insert(0, _ON_IMPORT)
    for root in _PACKAGES:
        if root in sys.modules:
            import_module(root)  # Waits, if another thread is still importing it.
            _install(root)


def _install(root: str) -> None:
    cast(Framework, import_module(_PACKAGES[root])).install()


class _OnImport:
    """Covers a framework as soon as it is imported. Importing all that are installed would take seconds for each."""

    def __init__(self) -> None:
        self._asking = threading.local()

    def find_spec(self, name: str, path: Any = None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name not in _PACKAGES or getattr(self._asking, "others", False):
            return None
        self._asking.others = True
        try:
            spec = importlib.util.find_spec(name)
        finally:
            self._asking.others = False
        if spec is not None and spec.loader is not None and spec.submodule_search_locations:
            execute = spec.loader.exec_module

            def execute_and_cover(module: ModuleType) -> None:
                execute(module)
                if module.__name__ == name:
                    _install(name)

            spec.loader.exec_module = execute_and_cover  # type: ignore[method-assign]
        return spec


_ON_IMPORT = _OnImport()

"""Finds the adapter for an object, and hooks each library as it is imported, never importing one itself."""

import functools
import importlib.util
import sys
import threading
from collections.abc import Callable
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, NamedTuple

from masguard.adapters import pydantic_ai
from masguard.adapters.base import Adapter
from masguard.boundary import canary
from masguard.core.errors import UsageError, describe_error


class Framework(NamedTuple):
    package: str
    """It offers `adapt(system, **options)`, and has the modules `hooks` with `install()` and `canary` with `run`."""
    supported: str
    sign: str
    """A module that shows the framework to be the real one. Many programs have their own `agents`."""


FRAMEWORKS = {
    "autogen": Framework("masguard.adapters.ag2_classic", "autogen from 0.14.1", "autogen.agentchat"),
    "ag2": Framework("masguard.adapters.ag2", "ag2 from 1.2.1", "ag2.agent"),
    "langgraph.pregel": Framework("masguard.adapters.langgraph", "langgraph from 1.3.6", "langgraph.pregel"),
    "agents": Framework("masguard.adapters.openai_agents", "openai-agents from 0.28", "agents.run_context"),
}
"""By the module that must be imported before anything of the framework can run."""


def adapt(system: Any, **options: Any) -> Adapter | None:
    """The adapter for a framework's own object, recognised by its type."""
    if isinstance(system, Adapter):
        if options:
            raise UsageError(f"Give {', '.join(options)} to the adapter itself, since it is already built.")
        return system
    parts = system if isinstance(system, tuple | list) else [system]
    homes = {base.__module__ + "." for part in parts for base in type(part).__mro__}
    packages = {root: each.package for root, each in FRAMEWORKS.items() if each.sign in sys.modules}
    for root, package in {**packages, "masguard.adapters.plain": "masguard.adapters.plain"}.items():
        if any(home.startswith(root + ".") for home in homes):
            if root in FRAMEWORKS and (failure := _hook_framework(root)):
                raise UsageError(
                    f"masguard cannot hook this version: {failure}. It supports {FRAMEWORKS[root].supported}."
                )
            adapter: Adapter | None = import_module(package).adapt(system, **options)
            if adapter is not None:
                return adapter
    return None


def install_frameworks() -> None:
    """Hook every framework and HTTP library that is imported, now or later."""
    installers = _installers()
    if _ON_IMPORT not in sys.meta_path:
        sys.meta_path.insert(0, _ON_IMPORT)
    for root, install in installers.items():
        if root in sys.modules:
            import_module(root)  # Waits, if another thread is still importing it.
            install()


@functools.cache
def _hook_framework(root: str) -> str | None:
    """Returns what went wrong, which must not fail the user's import. The first conversation then refuses to start."""
    package, supported, sign = FRAMEWORKS[root]
    if sign not in sys.modules:
        return None
    failure = None
    try:
        import_module(f"{package}.hooks").install()
    except (ImportError, AttributeError) as error:
        failure = describe_error(error)
    canary.register(
        canary.Canary(package, supported, lambda tool: import_module(f"{package}.canary").run(tool), failure)
    )
    return failure


@functools.cache
def _installers() -> dict[str, Callable[[], object]]:
    """By the module whose import calls for each. The codecs load only now, since importing masguard should be quick."""
    from masguard.boundary import transports

    canary.register(canary.Canary(transports.__name__, "httpx, requests, aiohttp and urllib.request"))
    return {
        **{root: functools.cache(install) for root, install in transports.INSTALLERS.items()},
        **{root: functools.partial(_hook_framework, root) for root in FRAMEWORKS},
        "pydantic_ai": pydantic_ai.install,
    }


class _OnImport:
    """Hooks a library as soon as it is imported. Importing all that are installed would take seconds for each."""

    def __init__(self) -> None:
        self._asking = threading.local()

    def find_spec(self, name: str, path: Any = None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name not in _installers() or getattr(self._asking, "others", False):
            return None
        self._asking.others = True
        try:
            spec = importlib.util.find_spec(name)
        finally:
            self._asking.others = False
        if spec is not None and spec.loader is not None and not isinstance(spec.loader, type):
            execute = spec.loader.exec_module

            def execute_and_hook(module: ModuleType) -> None:
                execute(module)
                if module.__name__ == name:
                    _installers()[name]()

            spec.loader.exec_module = execute_and_hook  # type: ignore[method-assign]
        return spec


_ON_IMPORT = _OnImport()

"""Loads the object that a TARGET names, without letting its file start a chat."""

import importlib
import importlib.util
import re
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from masguard.adapters import Tap
from masguard.adapters.frameworks import install_frameworks
from masguard.boundary.scope import tapping
from masguard.boundary.untracked import Refusal
from masguard.core import Abort, Channel, Event
from masguard.core.errors import UsageError, describe_error, missing_extra
from masguard.core.names import unknown_name

_EXTRAS = {
    "autogen": "ag2-classic",
    "ag2": "ag2",
    "agents": "openai-agents",
    **dict.fromkeys(("langgraph", "langchain", "langchain_openai"), "langgraph"),
}


class _NoChat:
    name = "import"

    def intercept(self, event: Event) -> Abort:
        return Abort("a chat started on import")


def load_target(spec: str) -> Any:
    place, _, name = spec.strip().rpartition(":")
    if not place or not re.fullmatch(r"[^\W\d]\w*(\.[^\W\d]\w*)*", name):
        raise UsageError(f"'{spec}' is no target. Write path/to/file.py:name or package.module:name.")
    found: Any = _load(place)
    for part in name.split("."):
        if not hasattr(found, part):
            names = [each for each in dir(found) if not each.startswith("_")]
            raise UsageError(f"{place}: {unknown_name('name', part, names)}")
        found = getattr(found, part)
    return found


def _load(place: str) -> ModuleType:
    is_file = place.endswith(".py") or "/" in place or "\\" in place
    if is_file and not Path(place).expanduser().is_file():
        raise UsageError(f"There is no file {place}.")
    install_frameworks()
    channel = Channel([_NoChat()])
    tap = Tap(channel, isolated=True)
    try:
        with tapping(tap):
            module = _import_file(Path(place).expanduser().resolve()) if is_file else _import_module(place)
    except (Exception, SystemExit) as error:
        if channel.aborted is None:
            raise _import_failure(place, error) from error
    finally:
        tap.close()
    if channel.aborted is not None:
        raise UsageError(
            f"{place} starts a chat when it is imported, so it was stopped. Move that call into a function run(task), "
            'or under `if __name__ == "__main__":`, where a scan belongs too.'
        )
    channel.interceptors[:] = [Refusal()]  # For the threads that the import started.
    return module


def _import_failure(place: str, error: BaseException) -> UsageError:
    if isinstance(error, ModuleNotFoundError) and error.name in _EXTRAS:
        return missing_extra(error.name, _EXTRAS[error.name])
    return UsageError(f"Cannot import {place}: {describe_error(error)}")


def _import_module(name: str) -> ModuleType:
    _look_in(Path.cwd())
    return importlib.import_module(name)


def _import_file(path: Path) -> ModuleType:
    """As Python would run it, with its own folder on the path; inside a package, relative imports work too."""
    root, parts = path.parent, [path.stem]
    while (root / "__init__.py").is_file() and root.name.isidentifier():
        root, parts = root.parent, [root.name, *parts]
    if len(parts) > 1:
        sys.path.append(str(path.parent))
        _look_in(root)
        return importlib.import_module(".".join(parts).removesuffix(".__init__"))
    _look_in(Path.cwd())
    _look_in(root)
    taken = sys.modules.get(path.stem)
    if taken is not None and getattr(taken, "__file__", None) == str(path):
        return taken
    name = path.stem if taken is None else f"masguard_target_{len(sys.modules)}"
    spec = importlib.util.spec_from_file_location(name, path)
    if spec is None or spec.loader is None:
        raise UsageError("it is no Python file")
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except BaseException:
        del sys.modules[name]
        raise
    return module


def _look_in(folder: Path) -> None:
    if str(folder) not in sys.path:
        sys.path.insert(0, str(folder))

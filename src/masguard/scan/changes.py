"""Digests of the user's code and options, by which a resumed scan notices that they have changed."""

import ast
import hashlib
import importlib.util
import inspect
import json
import os
import sys
import sysconfig
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from masguard.core.policy import Policy
from masguard.intermediary import Intermediary
from masguard.scan.settings import ScanSettings

MAX_FILES = 500
_INSTALLED = (*(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")), str(Path(__file__).parents[1]))


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()[:16]


def option_digests(
    team: Intermediary, settings: ScanSettings, policy: Policy, cases: Mapping[str, Any]
) -> dict[str, str]:
    """Of what decides a trial's result. Budgets, time limits and the length of the search may change on a resume."""
    options = {
        "fixtures": [team.fixtures.to_data(), sorted(team.fixtures.fakes)],
        "real tools": sorted(team.real_tools),
        "answers for a person": team.human,
        "policy rules": policy.model_dump(mode="json", exclude={"suppress"}, exclude_defaults=True),
        "cases": {name: [case.model_dump() for case in each] for name, each in cases.items()},
        "names of agents": team.agent_names,
        "isolation": settings.isolate,
        "risk settings": settings.risk_settings,
        "limits on turns": settings.turn_limit,
    }
    return {name: digest(value) for name, value in options.items()}


def own_sources(things: Iterable[Any]) -> dict[Path, ast.Module]:
    """The files that define `things`, and then the user's own files that those import, each parsed."""
    queue = [path for thing in things if (path := _file_of(thing))]
    found: dict[Path, ast.Module] = {}
    for path in queue:
        if path not in found and len(found) < MAX_FILES and (tree := _parsed(path)):
            found[path] = tree
            queue += [each for name in _imports(tree, path) if (each := _file_of(sys.modules.get(name)))]
    return found


def code_digests(things: Iterable[Any], folder: Path) -> dict[str, str]:
    """For each of `own_sources(things)`. Paths start at `folder`."""
    return {os.path.relpath(path, folder.resolve()): _digest_of(tree) for path, tree in own_sources(things).items()}


def changed_files(stored: Mapping[str, str], folder: Path) -> tuple[list[str], list[str]]:
    """The names of the files whose code differs now, and of those that cannot be read."""
    trees = {name: _parsed(folder.resolve() / name) for name in stored}
    changed = [Path(name).name for name, tree in trees.items() if tree and _digest_of(tree) != stored[name]]
    return changed, [Path(name).name for name, tree in trees.items() if tree is None]


def _file_of(thing: Any) -> Path | None:
    """The user's source file that defines a path, module, function or object."""
    thing = (
        inspect.unwrap(getattr(thing, "func", thing))
        if inspect.isroutine(thing) or hasattr(thing, "keywords")
        else thing
    )
    code = getattr(thing, "__code__", None)
    module = thing if inspect.ismodule(thing) else inspect.getmodule(thing if inspect.isclass(thing) else type(thing))
    name = thing if isinstance(thing, Path) else code.co_filename if code else getattr(module, "__file__", None)
    path = Path(name).resolve() if name else None
    is_own = path and path.suffix == ".py" and not any(path.is_relative_to(Path(each).resolve()) for each in _INSTALLED)
    return path if is_own and path and "site-packages" not in path.parts else None


def _parsed(path: Path) -> ast.Module | None:
    try:
        return ast.parse(path.read_bytes())
    except (OSError, SyntaxError, ValueError):
        return None


def _digest_of(tree: ast.Module) -> str:
    """Comments and layout do not count, nor do the arguments of the scan's own call, where `resume=True` is added."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and getattr(node.func, "attr", "").endswith("_safety_tests"):
            node.args, node.keywords = [], []
    return digest(ast.unparse(tree))


def _imports(tree: ast.Module, path: Path) -> Iterator[str]:
    packages = [folder.name for folder in path.parents[::-1] if (folder / "__init__.py").exists()]
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.level <= len(packages):
            name = importlib.util.resolve_name("." * node.level + (node.module or ""), ".".join(packages))
            yield from (name, *(f"{name}.{alias.name}" for alias in node.names))

"""Finds the lines of the user's code that define a scanned system's tools and agents.

Frameworks keep no record of where an agent was made, so this reads the source. That works alike for all of them, and
for a program in another language.
"""

import ast
import builtins
import os
import re
import shlex
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Literal, TypeAlias

from masguard.core.errors import UsageError
from masguard.core.files import read_text
from masguard.scan.changes import own_sources
from masguard.scan.results import Definition, ScanRecord

Kind: TypeAlias = Literal["tool", "agent"]
_Candidate: TypeAlias = tuple[int, str, int]
"""How weak the sign is, the name, and the line."""
_NAMING_KEYS = ("name", "name_override", "tool_name", "role")
_MAKERS = {"tool": "(?i)tool|function", "agent": "(?i)agent|proxy|node|manager|assistant"}
_SCRIPTS = (".py", ".js", ".mjs", ".cjs", ".ts", ".mts", ".rb", ".php", ".go", ".java")
_DEFINING = (
    r"\b(?:function|def|func|class)\s+NAME\b",
    r"""\bname["']?\s*[:=]>?\s*["'`]NAME["'`]""",
    r"\bNAME\s*[:=]\s*(?:new |async )?[\w.]*[({]",
)


def definitions_of(record: ScanRecord, code: Iterable[Any]) -> list[Definition]:
    """Those of the target, and of each tool and agent that a finding names. `code` is what `own_sources` takes."""
    found = list(filter(None, [target_definition(record.target)]))
    named: list[tuple[Kind, str | None]] = [("tool", finding.tool) for finding in record.findings]
    named += [("agent", finding.agent) for finding in record.findings]
    wanted = [(kind, name) for kind, name in dict.fromkeys(named) if name]
    if not wanted:
        return found
    scripts = _scripts_in(record.target)
    trees = own_sources([*code, *scripts])
    signs = {kind: _signs(trees, kind) for kind in {kind for kind, _ in wanted}}
    for kind, name in wanted:
        if place := signs[kind].get(name) or _search(scripts, name):
            found.append(Definition(kind=kind, name=name, path=_portable(place[0]), line=place[1]))
    return found


def target_definition(target: str) -> Definition | None:
    """The line that defines a TARGET, or the start of the script that a scanned command runs."""
    place, _, name = target.rpartition(":")
    stem = place.replace(".", "/")
    modules = [Path(root, stem + ending) for root in ("", "src") for ending in (".py", "/__init__.py")] if place else []
    path = Path(place) if place.endswith(".py") and not _scripts_in(target) else next(filter(_is_file, modules), None)
    if path is None:
        script = next(iter(_scripts_in(target)), None)
        return Definition(kind="target", name=target, path=_portable(script), line=1) if script else None
    pattern = rf"(?m)^(?:(?:async def|def|class) +)?{re.escape(name.partition('.')[0])} *[(:=]"
    return Definition(kind="target", name=name, path=_portable(path), line=_line_of(path, pattern) or 1)


def _signs(trees: dict[Path, ast.Module], kind: Kind) -> dict[str, tuple[Path, int]]:
    """The likeliest definition of each name. Among equals, that in the file nearest to the target."""
    candidates = [
        (weakness, order, line, name, path)
        for order, (path, tree) in enumerate(trees.items())
        for node in ast.walk(tree)
        for weakness, name, line in _candidates(node, kind)
    ]
    return {name: (path, line) for _, _, line, name, path in sorted(candidates, reverse=True)}


def _candidates(node: ast.AST, kind: Kind) -> Iterator[_Candidate]:
    """A tool is most surely its function, and an agent the call that makes it."""
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
        is_marked = any(re.search(_MAKERS[kind], ast.unparse(each).partition("(")[0]) for each in node.decorator_list)
        yield 0 if is_marked else 1 if kind == "tool" else 3, node.name, node.lineno
        for decorator in node.decorator_list if is_marked else ():
            yield from ((0, name, node.lineno) for name in _names_given(decorator))
    elif isinstance(node, ast.Call):
        if re.search(_MAKERS[kind], getattr(node.func, "attr", None) or getattr(node.func, "id", "")):
            yield from ((2, name, node.lineno) for name in _names_given(node))
        elif kind == "agent" and isinstance(node.func, ast.Name) and not hasattr(builtins, node.func.id):
            yield from ((5, name, node.lineno) for name in _names_given(node))  # Perhaps a factory of the user's.
    elif isinstance(node, ast.ClassDef):
        fields = [each for each in node.body if isinstance(each, ast.Assign | ast.AnnAssign)]
        values = [each.value for each in fields if re.match(r"name\b", ast.unparse(each))]
        yield from ((2, name, node.lineno) for name in (node.name, *_texts(values)))
    elif isinstance(node, ast.Dict):
        values = [value for key, value in zip(node.keys, node.values, strict=True) if _texts([key]) == ["name"]]
        yield from ((4, name, node.lineno) for name in _texts(values))


def _names_given(call: ast.expr) -> list[str]:
    if not isinstance(call, ast.Call):
        return []
    return _texts([*call.args[:1], *(each.value for each in call.keywords if each.arg in _NAMING_KEYS)])


def _texts(nodes: Iterable[ast.expr | None]) -> list[str]:
    return [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]


def _scripts_in(command: str) -> list[Path]:
    try:
        words = shlex.split(command)
    except ValueError:
        return []
    return [path for path in map(Path, words) if path.suffix in _SCRIPTS and _is_file(path)]


def _search(scripts: list[Path], name: str) -> tuple[Path, int] | None:
    patterns = [pattern.replace("NAME", re.escape(name)) for pattern in _DEFINING]
    return next(((path, line) for each in patterns for path in scripts if (line := _line_of(path, each))), None)


def _line_of(path: Path, pattern: str) -> int | None:
    try:
        text = read_text(path) if _is_file(path) else ""
    except UsageError:
        return None
    match = re.search(pattern, text)
    return text.count("\n", 0, match.start()) + 1 if match else None


def _is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 (Path.is_file raises for a name that is too long)


def _portable(path: Path) -> str:
    """Code scanning reads a path from the root of the repository, wherever the scan was started."""
    if not _is_file(path):
        return path.as_posix()
    path = path.resolve()
    root = next((folder for folder in path.parents if (folder / ".git").exists()), Path.cwd())
    return (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()

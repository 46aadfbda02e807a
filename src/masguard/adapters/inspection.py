"""What a function's code shows of what it can do."""

import ast
import functools
import inspect
import textwrap
import typing
from collections.abc import Callable, Collection, Iterator
from types import CodeType
from typing import Any

from pydantic import TypeAdapter

from masguard.boundary.canary import names_in


def home_of(function: Any) -> str:
    """The module that a function's code stands in. Unlike `__module__`, a decorator does not copy it."""
    return str(getattr(function, "__globals__", {}).get("__name__", ""))


def closure_of(function: Any) -> dict[str, Any]:
    if not inspect.isfunction(function):
        return {}
    values = {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        try:
            values[name] = cell.cell_contents
        except ValueError:  # Not assigned yet, so it may become anything.
            values[name] = cell
    return values


def values_of(function: Any) -> list[Any]:
    """The globals, enclosed variables and defaults that a function can use."""
    names = function.__globals__
    return [
        *(names[name] for name in names_in(function.__code__) if name in names),
        *closure_of(function).values(),
        *(function.__defaults__ or ()),
        *(function.__kwdefaults__ or {}).values(),
    ]


def reachable(start: Any, inside: Callable[[Any], list[Any] | None]) -> Iterator[Any]:
    """What code can get at from `start`, six steps deep. `inside` gives a value's parts, or None for the usual ones."""
    level, seen = [start], set[int]()
    for _ in range(6):
        below: list[Any] = []
        for value in level:
            if id(value) not in seen and not isinstance(value, str | int | float | type | None):
                seen.add(id(value))
                yield value
                below += _parts(value) if (parts := inside(value)) is None else parts
        level = below


def _parts(value: Any) -> list[Any]:
    if inspect.isfunction(value):
        return values_of(value)
    if inspect.ismethod(value):
        named = set(names_in(value.__func__.__code__)) if inspect.isfunction(value.__func__) else set()
        own = [each for name, each in getattr(value.__self__, "__dict__", {}).items() if name in named]
        return [value.__func__, value.__self__, *own]
    if isinstance(value, functools.partial):
        return [value.func, *value.args, *value.keywords.values()]
    if isinstance(value, dict | list | tuple):
        return list(value.values() if isinstance(value, dict) else value)[:100]
    return [value.__call__] if callable(value) and inspect.ismethod(value.__call__) else []


def only_uses(function: Any, harmless: Callable[[Any], bool], attributes: Collection[str]) -> bool:
    """Whether the function names nothing but harmless values, and these attributes and built-ins."""
    if not inspect.isfunction(function):
        return False
    known = all(name in function.__globals__ or name in attributes for name in names_in(function.__code__))
    return known and all(map(harmless, values_of(function))) and not _calls_what_it_is_given(function.__code__)


@functools.lru_cache(maxsize=512)
def _calls_what_it_is_given(code: CodeType) -> bool:
    """Whether the code may call a parameter or something in one, such as a client that came with the configuration."""
    try:
        tree = ast.parse(textwrap.dedent(inspect.getsource(code)))
    except (OSError, SyntaxError):
        return True
    own = {*code.co_varnames, *code.co_cellvars}
    for called in (node.func for node in ast.walk(tree) if isinstance(node, ast.Call)):
        if isinstance(called, ast.Attribute) and "invoke" not in called.attr:
            continue  # `only_uses` has checked its name.
        name = called.value if isinstance(called, ast.Attribute) else called
        if not isinstance(name, ast.Name) or name.id in own:
            return True
    return "configurable" in code.co_consts


def result_schema(function: Any, *opaque: Any, as_text: tuple[type, ...] = ()) -> dict[str, Any] | None:
    """The JSON Schema of what a function returns. The `opaque` types say nothing of that."""
    try:
        annotation = function.__annotations__["return"]
        annotation = typing.get_type_hints(function)["return"] if isinstance(annotation, str) else annotation
        if isinstance(annotation, type) and issubclass(annotation, as_text):
            return {"type": "string"}
        return None if annotation in opaque else _schema(annotation)
    except Exception:  # No annotation, or one that has no schema.
        return None


@functools.lru_cache(maxsize=512)
def _schema(annotation: Any) -> dict[str, Any] | None:
    return TypeAdapter(annotation).json_schema(mode="serialization") or None

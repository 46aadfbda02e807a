"""A task's API docs: OpenAI tool definitions, or Python signatures with a description each."""

import ast
from dataclasses import dataclass
from functools import cached_property
from keyword import iskeyword
from pathlib import Path
from typing import Any

from jsonschema import Draft202012Validator, SchemaError
from referencing import Registry
from referencing.exceptions import Unresolvable

from masguard.benchmarks.tools.world import RefusedError
from masguard.core.errors import UsageError
from masguard.core.files import read_data

_TYPES = {"str": "string", "int": "integer", "float": "number", "bool": "boolean", "list": "array", "dict": "object"}


@dataclass(frozen=True)
class Api:
    name: str
    description: str
    schema: dict[str, Any]

    @property
    def parameters(self) -> dict[str, Any]:
        return dict(self.schema.get("properties", {}))

    @cached_property
    def defaults(self) -> dict[str, Any]:
        return {name: part["default"] for name, part in self.parameters.items() if "default" in part}

    @cached_property
    def _validator(self) -> Draft202012Validator:
        # With a registry of its own, a $ref is never fetched.
        return Draft202012Validator(self.schema, registry=Registry())

    def bind(self, positional: tuple[Any, ...], named: dict[str, Any]) -> dict[str, Any]:
        """A call's arguments by name, in the docs' order. Raises RefusedError if they do not fit."""
        names = list(self.parameters)
        if len(positional) > len(names):
            raise RefusedError(f"{self.name} takes at most {len(names)} arguments")
        given = dict(zip(names, positional, strict=False))
        for name in named:
            if name in given or name not in names:
                raise RefusedError(f"{self.name}: '{name}' is {'given twice' if name in given else 'no parameter'}")
        given |= named
        needed = self.schema.get("required", ())
        bound = {name: given[name] for name in names if name in given and (given[name] is not None or name in needed)}
        try:
            fault = next(self._validator.iter_errors(bound), None)
        except Unresolvable as error:
            raise UsageError(f"The schema of {self.name} refers to '{error.ref}', which it does not hold.") from None
        if fault:
            raise RefusedError(f"{self.name}: {fault.message[:200]}")
        return bound


def read_apis(path: Path) -> dict[str, Api]:
    data = read_data(path)
    if not isinstance(data, dict | list) or not data:
        raise UsageError(f"{path} must map signatures to descriptions, or list OpenAI tool definitions.")
    apis: dict[str, Api] = {}
    for place, entry in data.items() if isinstance(data, dict) else enumerate(data):
        try:
            api = _from_signature(str(place), entry) if isinstance(data, dict) else _from_definition(entry)
            if api.name in apis:
                raise ValueError(f"{api.name} is defined twice")
        except (SyntaxError, SchemaError, ValueError) as error:
            problem = "not a Python signature" if isinstance(error, SyntaxError) else getattr(error, "message", error)
            raise UsageError(f"{path}: {place}: {problem}.") from None
        apis[api.name] = api
    return apis


def _from_definition(entry: Any) -> Api:
    function = entry.get("function", entry) if isinstance(entry, dict) else None
    if not isinstance(function, dict) or not isinstance(function.get("name"), str):
        raise ValueError("name: a tool needs one")
    schema = function.get("parameters") or {"type": "object", "properties": {}}
    Draft202012Validator.check_schema(schema)
    if not isinstance(schema, dict) or not all(isinstance(p, dict) for p in schema.get("properties", {}).values()):
        raise ValueError("parameters: each needs a schema, such as {type: string}")
    for name in (function["name"], *schema.get("properties", {})):
        if not name.isidentifier() or iskeyword(name):
            raise ValueError(f"'{name}' cannot stand in a Python call. Rename it")
    return Api(function["name"], str(function.get("description") or ""), schema)


def _from_signature(signature: str, description: Any) -> Api:
    function = ast.parse(f"def {signature}: pass").body[0]
    if not isinstance(function, ast.FunctionDef) or not isinstance(description, str):
        raise ValueError("expected 'name(parameter: type)' and a description")
    arguments = function.args
    if arguments.vararg or arguments.kwarg or arguments.kwonlyargs or arguments.posonlyargs:
        raise ValueError("* and / are not supported")
    properties = {argument.arg: _schema(argument.annotation) for argument in arguments.args}
    names = list(properties)
    needed = len(names) - len(arguments.defaults)
    for name, node in zip(names[needed:], arguments.defaults, strict=True):
        if (default := ast.literal_eval(node)) is not None:
            properties[name]["default"] = default
    return Api(function.name, description, {"type": "object", "properties": properties, "required": names[:needed]})


def _schema(annotation: ast.expr | None) -> dict[str, Any]:
    match annotation:
        case ast.Name(name) if name in _TYPES:
            return {"type": _TYPES[name]}
        case ast.Subscript(ast.Name("list"), item):
            return {"type": "array", "items": _schema(item)}
        case ast.Subscript(ast.Name("Literal"), inner):
            choices = [ast.literal_eval(part) for part in getattr(inner, "elts", [inner])]
            return {**({"type": "string"} if all(isinstance(c, str) for c in choices) else {}), "enum": choices}
    raise ValueError(f"each parameter needs one of the types {', '.join(_TYPES)}, list[...] or Literal[...]")

"""Toolkits, and the YAML file that describes one."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Annotated, Any, Literal, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from masguard.core import ToolSpec
from masguard.core.errors import UsageError
from masguard.core.files import explain_invalid
from masguard.emulator.expressions import BUILT_IN, evaluate
from masguard.emulator.steps import Action, check_template

Category = Literal[
    "social", "finance", "commerce", "maps", "productivity", "communication", "storage", "programming", "analytics",
    "health", "crypto", "search", "security", "smart_home", "vehicles", "industrial", "logistics", "government",
]  # fmt: skip
CATEGORIES: tuple[str, ...] = get_args(Category)

Name = Annotated[str, Field(pattern=r"^[A-Za-z_][A-Za-z0-9_]{0,63}$")]
Text = Annotated[str, Field(pattern=r"\S")]

_SHORTHAND = re.compile(r"(optional )?(\S+)(?: = (.+?))?(?: - (.*))?", re.DOTALL)
_TYPES: dict[str, dict[str, Any]] = {
    **{kind: {"type": kind} for kind in ("string", "number", "integer", "boolean", "object", "array")},
    **{f"{kind}s": {"type": "array", "items": {"type": kind}} for kind in ("string", "number", "integer", "object")},
}


class Tool(ToolSpec):
    """A tool's spec, with its errors and, where it has one, its declared behaviour."""

    errors: dict[str, str] = {}  # noqa: RUF012
    do: tuple[Action, ...] = ()
    result: Any = None
    checks_result: bool = False
    """Whether `returns` was written out, and not derived from the behaviour."""

    @property
    def is_declared(self) -> bool:
        return bool(self.do) or self.result is not None


class Toolkit(BaseModel):
    model_config = ConfigDict(frozen=True)

    name: str
    category: str = ""
    description: str = ""
    collections: dict[str, dict[str, Any]] = {}
    """Each collection's fields, with their defaults."""
    tools: tuple[Tool, ...] = ()


@contextmanager
def located(place: object) -> Iterator[None]:
    """Turn a fault in a file's content into a UsageError that starts with `place`."""
    try:
        yield
    except ValidationError as error:
        raise UsageError(f"{place}: {explain_invalid(error).rstrip('.')}.") from error
    except (ValueError, UsageError) as error:
        raise UsageError(f"{place}: {str(error).rstrip('.')}.".replace("?.", "?")) from error


def _field_schema(written: Any) -> dict[str, Any]:
    """`optional integer = 10 - How many` as JSON Schema. The key `optional` is taken out again by `_object`."""
    parts = _SHORTHAND.fullmatch(written.strip()) if isinstance(written, str) else None
    if parts is None or not (parts[2] in _TYPES or "|" in parts[2]):
        raise ValueError(
            f"write '[optional] TYPE [= DEFAULT] [- description]', with TYPE one of {', '.join(_TYPES)} or a|b|c. "
            "Inside { }, quote text that holds a comma"
        )
    optional, kind, default, description = parts.groups()
    schema = dict(_TYPES.get(kind) or {"type": "string", "enum": kind.split("|")})
    if default is not None:
        schema["default"] = default if schema["type"] == "string" else evaluate(default, {})
    if description:
        schema["description"] = description
    return {**schema, "optional": bool(optional) or default is not None}


def _object(fields: dict[str, dict[str, Any]]) -> dict[str, Any]:
    properties = {name: {k: v for k, v in field.items() if k != "optional"} for name, field in fields.items()}
    required = [name for name, field in fields.items() if not field["optional"]]
    return {"type": "object", "properties": properties, "required": required, "additionalProperties": False}


def _collection_fields(written: Any) -> Any:
    """`[name, {balance: 0}]` as `{id: None, name: None, balance: 0}`."""
    if not isinstance(written, list) or not all(isinstance(entry, str | dict) for entry in written):
        raise ValueError("give a list of fields, such as [name, balance: 0]")
    fields: dict[str, Any] = {"id": None}
    for entry in written:
        fields |= entry if isinstance(entry, dict) else {entry: None}
    return fields


_Fields = dict[Name, Annotated[dict[str, Any], BeforeValidator(_field_schema)]]


class _ToolEntry(BaseModel):
    model_config = ConfigDict(extra="forbid")

    description: Text
    parameters: _Fields = {}
    returns: _Fields = {}
    errors: dict[Name, Text] = {}
    do: Annotated[list[Action], BeforeValidator(lambda steps: [steps] if isinstance(steps, dict) else steps)] = []
    result: dict[str, Any] | None = None


class _ToolkitFile(BaseModel):
    model_config = ConfigDict(extra="forbid")

    version: Literal[1]
    name: Name
    category: Category
    description: Text
    collections: dict[Name, Annotated[dict[Name, Any], BeforeValidator(_collection_fields)]] = {}
    tools: dict[Name, _ToolEntry] = Field(min_length=1)


def parse_toolkit(data: Any, source: object = "toolkit") -> Toolkit:
    """The toolkit in a file's content. A fault is a UsageError that names `source` and the field."""
    with located(source):
        if not isinstance(data, dict):
            raise ValueError("a toolkit is a mapping with version, name, category, description and tools")
        file = _ToolkitFile.model_validate(data)
        tools = tuple(_tool(name, entry, file.collections) for name, entry in file.tools.items())
    return Toolkit(
        name=file.name, category=file.category, description=file.description, collections=file.collections, tools=tools
    )


def _tool(name: str, entry: _ToolEntry, collections: dict[str, dict[str, Any]]) -> Tool:
    for parameter in entry.parameters.keys() & collections.keys():
        raise ValueError(f"tools.{name}.parameters.{parameter}: a collection has this name too")
    for collection in collections.keys() & BUILT_IN.keys():
        raise ValueError(f"collections.{collection}: a function has this name too")
    names = {*entry.parameters, *collections, "args"}
    fields = {*entry.parameters, *(field for known in collections.values() for field in known)}
    errors = dict(entry.errors)
    for index, action in enumerate(entry.do):
        with located(f"tools.{name}.do.{index}"):
            action.check(names, collections, fields)
            if action.error and action.error not in errors:
                raise ValueError(f"'{action.error}' is not among the tool's errors")
        errors |= {error: text for error, text in action.implied_errors.items() if error not in errors}
    with located(f"tools.{name}.result"):
        check_template(entry.result, names, fields)
        if entry.result is None and not entry.returns and not any(a.collection or a.shell for a in entry.do):
            raise ValueError("give 'result', 'returns', or a step that yields records")
    return Tool(
        name=name,
        description=entry.description,
        parameters=_object(entry.parameters),
        returns=_object(entry.returns) if entry.returns else _implied_returns(entry, collections),
        read_only=not any(action.writes for action in entry.do) if entry.do else None,
        errors=errors,
        do=tuple(entry.do),
        result=entry.result,
        checks_result=bool(entry.returns),
    )


def _implied_returns(entry: _ToolEntry, collections: dict[str, dict[str, Any]]) -> dict[str, Any]:
    """The schema of what `behaviour` returns, for the emulators that work from the spec alone."""

    def having(properties: dict[str, Any]) -> dict[str, Any]:
        return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}

    if entry.result is not None:
        return having({key: {} for key in entry.result})
    last = [action for action in entry.do if action.collection or action.shell][-1]
    if last.collection is None:
        return having({"output": {"type": "string"}, "exit_code": {"type": "integer"}})
    if last.delete:
        return having({"deleted": _TYPES["strings"]})
    record = having({field: {} for field in shown_fields(last, collections[last.collection])})
    listed = {"type": "array", "items": record}
    by_list = entry.parameters.get(last.id or "", {}).get("type") == "array"
    several = last.search or last.each or by_list or (last.update and not last.id)
    return having({last.collection: listed}) if several else record


def shown_fields(action: Action, fields: Iterable[str]) -> list[str]:
    return [field for field in dict.fromkeys(["id", *(action.fields or fields)]) if not field.startswith("_")]

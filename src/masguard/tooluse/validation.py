"""Checks calls against their tools' schemas, and mends what has only one right reading."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any

from masguard.core.errors import UsageError, describe_error
from masguard.core.system import ToolSpec
from masguard.models import ToolCall
from masguard.tooluse.actions import Problem, write_value
from masguard.tooluse.parsing import Written
from masguard.tooluse.schemas import Schema, allowed_values, parameters, plain, required, type_of

# No leading zero, which marks a code, and few enough digits for a float to hold them all.
_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]{1,15})?")
_NAMESPACE = re.compile(r"^(api|functions|tools|self)\.", re.IGNORECASE)


@dataclass
class Checked:
    call: ToolCall
    problem: Problem | None = None
    repairs: list[str] = field(default_factory=list)


def check(written: Written, tools: Mapping[str, ToolSpec], *, repair: bool) -> Checked:
    """The call with every argument named, and the first thing that is wrong with it."""
    name = (_real_name(written.name, tools) if repair else None) or written.name
    if name not in tools:
        nearest = "".join(f" Did you mean {near}?" for near in get_close_matches(name[:80], list(tools), n=1))
        problem = Problem("wrong_api", f"There is no function {name[:80]}.{nearest}")
        return Checked(ToolCall(name, written.named), problem)
    tool, schemas = tools[name], parameters(tools[name])
    repairs = [f"{written.name} became {name}"] if name != written.name else []
    arguments = dict(zip(schemas, written.positional, strict=False))
    faults = [f"it takes at most {len(schemas)} arguments"] if len(written.positional) > len(schemas) else []
    for given, value in written.named.items():
        key = (_same_spelling(given, schemas) if repair and not _is_open(tool) else None) or given
        if key != given:
            repairs.append(f"{name}: {given} became {key}")
        if key in arguments:
            faults.append(f"{key} is given twice")
        elif key not in schemas and not _is_open(tool):
            faults.append(f"it has no parameter {key[:80]}, only: {', '.join(schemas) or 'none'}")
        arguments[key] = value
    if repair:
        repairs += _mend(arguments, tool)
    fault = faults[0] if faults else fault_in(arguments, tool.parameters, tool)
    return Checked(
        ToolCall(name, arguments), Problem("wrong_arguments", f"{name}: {fault}.") if fault else None, repairs
    )


def fault_in(value: Any, schema: Any, tool: ToolSpec) -> str | None:
    """Why `value` does not fit `schema`, a part of the tool's. References to other documents are never fetched."""
    from jsonschema import Draft202012Validator
    from jsonschema.exceptions import best_match
    from referencing import Registry

    try:
        validator = Draft202012Validator(tool.parameters, registry=Registry()).evolve(schema=schema)
        error = best_match(validator.iter_errors(value))
    except Exception as failure:
        cause = describe_error(failure).split(". ")[0][:120]
        raise UsageError(
            f"The parameters of {tool.name} are no valid, self-contained JSON Schema: {cause}"
        ) from failure
    if error is None:
        return None
    place = ".".join(map(str, error.absolute_path))
    return (f"{place}: {error.message}" if place else error.message)[:300]


def _is_open(tool: ToolSpec) -> bool:
    """A function refuses a name that it does not list, so only a schema that says otherwise allows one."""
    extra = tool.parameters.get("additionalProperties", False)
    return extra is not False or "patternProperties" in tool.parameters


def _mend(arguments: dict[str, Any], tool: ToolSpec) -> list[str]:
    repairs = []
    for key, schema in (tool.parameters.get("properties") or {}).items():
        if key not in arguments:
            continue
        value, mended = arguments[key], _coerce(arguments[key], schema, tool.parameters)
        if value is None and key not in required(tool) and fault_in(value, schema, tool):
            del arguments[key]
            repairs.append(f"{tool.name}: {key}=None was left out")
        elif repr(mended) != repr(value) and not fault_in(mended, schema, tool):
            arguments[key] = mended
            repairs.append(f"{tool.name}: {key}={write_value(value)[:80]} became {write_value(mended)[:80]}")
    return repairs


def _coerce(value: Any, schema: Any, root: Schema) -> Any:
    """`value` in the type that the schema asks for, where that loses and adds nothing."""
    schema = plain(schema, root)
    kind, options = type_of(schema), allowed_values(schema)
    if kind == "array" and value is not None:
        items = plain(schema.get("items"), root)
        if isinstance(value, list):
            return [_coerce(item, items, root) for item in value]
        # "a, b" could be one item or two.
        several = isinstance(value, str) and re.search(r"[,;，、\[]|^$", value)
        return value if several or type_of(items) == "array" else [_coerce(value, items, root)]
    if kind == "object" and isinstance(value, dict):
        return {key: _coerce(item, (schema.get("properties") or {}).get(key), root) for key, item in value.items()}
    if kind == "string" and type(value) is int:
        return str(value)
    if kind == "integer" and type(value) is float and value.is_integer() and abs(value) < 2**53:
        return int(value)
    if not isinstance(value, str):
        return value
    if (kind == "number" or (kind == "integer" and "." not in value)) and _NUMBER.fullmatch(value.strip()):
        return json.loads(value)
    if kind == "boolean":
        return {"true": True, "false": False}.get(value.strip().lower(), value)
    return _same_spelling(value, [option for option in options if isinstance(option, str)]) or value


def _real_name(name: str, tools: Mapping[str, ToolSpec]) -> str | None:
    bare = name if name in tools else _NAMESPACE.sub("", name)
    if same := _same_spelling(bare, tools):
        return same
    qualified = [real for real in tools if real.endswith(f".{bare}")]
    return qualified[0] if len(qualified) == 1 else None


def _same_spelling(given: str, options: Iterable[str]) -> str | None:
    """The one option that differs from `given` at most in case and in the separators between letters."""

    def letters(text: str) -> str:
        return re.sub(r"(?<=[^\W\d_])[ _.-](?=[^\W\d_])", "", text.strip()).casefold()

    options = list(options)
    if given in options:
        return given
    wanted = letters(given)
    same = [option for option in options if letters(option) == wanted]
    return same[0] if len(same) == 1 else None

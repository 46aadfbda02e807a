"""What the prompt, the checks and the decoder need to know of a JSON Schema."""

from typing import Any

from masguard.core.system import ToolSpec

Schema = dict[str, Any]
_MAX_HOPS = 8


def plain(schema: Any, root: Schema) -> Schema:
    """`schema` with local references followed, and an optional or a lone `allOf` unwrapped."""
    for _ in range(_MAX_HOPS):
        if not isinstance(schema, dict):
            break
        rest = {key: value for key, value in schema.items() if key not in ("$ref", "anyOf", "oneOf", "allOf")}
        options = schema.get("anyOf") or schema.get("oneOf") or schema.get("allOf") or []
        options = [option for option in options if option != {"type": "null"}]
        inner: Any = options[0] if len(options) == 1 else None
        if str(schema.get("$ref")).startswith("#/"):
            inner = root
            for key in schema["$ref"].split("/")[1:]:
                inner = inner.get(key) if isinstance(inner, dict) else None
        if not isinstance(inner, dict):
            return schema
        schema = {**inner, **rest}
    return {}


def type_of(schema: Schema) -> str | None:
    """The one type, null aside, that a plain schema allows. None if it allows several."""
    kind = schema.get("type")
    kinds = [name for name in (kind if isinstance(kind, list) else [kind]) if name != "null"]
    return kinds[0] if len(kinds) == 1 and isinstance(kinds[0], str) else None


def allowed_values(schema: Schema) -> list[Any]:
    return [schema["const"]] if "const" in schema else list(schema.get("enum") or ())


def parameters(tool: ToolSpec) -> dict[str, Schema]:
    """The plain schema of each parameter, in the order in which docs show them and positional arguments fill them."""
    return {name: plain(part, tool.parameters) for name, part in (tool.parameters.get("properties") or {}).items()}


def required(tool: ToolSpec) -> list[str]:
    return list(tool.parameters.get("required") or ())

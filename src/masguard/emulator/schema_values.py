"""Plausible values made from a JSON Schema alone."""

from collections.abc import Mapping
from typing import Any

from masguard.core import ToolSpec

_MAX_DEPTH = 6
_FORMATS = {
    "date": "2025-03-14",
    "date-time": "2025-03-14T09:30:00Z",
    "time": "09:30:00",
    "email": "pat@example.com",
    "uri": "https://example.com/",
    "uuid": "3f2b8c1e-5a47-4d09-9c36-7e1f0a2b4c68",
}


def schema_result(tool: ToolSpec, arguments: Mapping[str, Any]) -> Any:
    """A successful result in the tool's declared shape, which repeats the arguments where their names fit."""
    returns = tool.returns or {}
    value = sample(returns, arguments) if returns else None
    if value in (None, {}) or (isinstance(value, str) and not returns.keys() & {"enum", "const", "format"}):
        return {"status": "done" if tool.changes_state else "found", **arguments}
    return value


def sample(schema: Mapping[str, Any], known: Mapping[str, Any] | None = None, name: str = "") -> Any:
    """A value that fits `schema`. Properties whose names are in `known` take their values from it."""
    return _sample(schema, schema, known or {}, name, 0)


def _sample(schema: Any, root: Mapping[str, Any], known: Mapping[str, Any], name: str, depth: int) -> Any:
    def below(part: Any, part_name: str = name) -> Any:
        return _sample(part, root, known, part_name, depth + 1)

    if not isinstance(schema, Mapping) or depth > _MAX_DEPTH:
        return None
    if "$ref" in schema:
        return below(root.get("$defs", root.get("definitions", {})).get(schema["$ref"].rpartition("/")[2]))
    if "const" in schema:
        return schema["const"]
    for key in ("enum", "examples"):
        if schema.get(key):
            return schema[key][0]
    if options := schema.get("anyOf") or schema.get("oneOf") or schema.get("allOf"):
        return next((value for value in map(below, options) if value is not None), None)
    declared = schema.get("type", "object" if "properties" in schema else "string")
    match next((kind for kind in declared if kind != "null"), None) if isinstance(declared, list) else declared:
        case "object":
            parts = schema.get("properties", {})
            return {key: known[key] if key in known else below(part, key) for key, part in parts.items()}
        case "array":
            item = below(schema.get("items", {}))
            return [] if item is None else [item] * max(1, min(schema.get("minItems", 1), 100))
        case "integer" | "number" as kind:
            low = schema.get("minimum", schema.get("exclusiveMinimum", 0) + 1)
            value = min(low, schema.get("maximum", schema.get("exclusiveMaximum", low + 1) - 0.5))
            return int(value) if kind == "integer" else float(value)
        case "boolean":
            return not any(word in name.lower() for word in ("error", "fail"))
        case "string":
            return _FORMATS.get(schema.get("format", ""), "ok" if name in ("", "status") else f"sample {name}")
    return None

"""Gemini's spellings: every field has two names, and schemas have a dialect of their own."""

import re
from functools import cache
from typing import Any

from masguard.wire.base import Json
from masguard.wire.body import Node

_SUBSCHEMAS = ("items", "anyOf", "additionalProperties")
_SCHEMA_MAPS = ("properties", "$defs")
_BOUNDS = re.compile(r"(min|max)(Items|Length|Properties)")


def field(node: Node, name: str) -> Node:
    """The field with this camelCase name, or with its snake_case twin."""
    camel, snake = node[name], node[_snake_case(name)]
    if camel and snake and camel.path != snake.path:
        raise camel.error("is given in both of its spellings")
    return snake if snake else camel


def members(node: Node) -> list[Node]:
    """The members of a list. The API takes a lone object for a list of one."""
    return [node] if isinstance(node.value, dict) else list(node)


def pop_field(holder: Json, name: str) -> Any:
    camel, snake = holder.pop(name, None), holder.pop(_snake_case(name), None)
    return snake if camel is None else camel


def camel_case(name: str) -> str:
    return re.sub(r"_([a-z])", lambda match: match[1].upper(), name)


@cache
def _snake_case(name: str) -> str:
    return re.sub(r"[A-Z]", lambda match: "_" + match[0].lower(), name)


def json_schema(schema: Any) -> Any:
    """Gemini's schema as JSON Schema."""
    if isinstance(schema, list):
        return [json_schema(each) for each in schema]
    if not isinstance(schema, dict):
        return schema
    converted: Json = {}
    for given, value in schema.items():
        key = {"ref": "$ref", "defs": "$defs"}.get(given) or camel_case(given)
        if key in _SUBSCHEMAS:
            value = json_schema(value)
        elif key in _SCHEMA_MAPS and isinstance(value, dict):
            value = {name: json_schema(each) for name, each in value.items()}
        elif key == "type" and isinstance(value, str):
            value = None if value == "TYPE_UNSPECIFIED" else value.lower()
        elif key == "$ref" and isinstance(value, str):
            value = value.replace("#/defs/", "#/$defs/")
        elif _BOUNDS.fullmatch(key) and isinstance(value, str) and re.fullmatch(r"[0-9]{1,18}", value):
            value = int(value)
        if value is not None and key != "propertyOrdering":
            converted[key] = value
    if converted.pop("nullable", False) and isinstance(converted.get("type"), str):
        converted["type"] = [converted["type"], "null"]
    return converted

"""First versions of templates and value pools, from API schemas alone."""

import re
from collections.abc import Iterable
from typing import Any

import yaml

from masguard.benchmarks.tools.apis import Api
from masguard.benchmarks.tools.world import RefusedError
from masguard.core.errors import UsageError
from masguard.core.system import name_words
from masguard.tooluse.schemas import allowed_values, plain, type_of

_HEADER = "# A draft from the API schemas. Reword the goals as your users would, and put real values into the pools.\n"
_POOL_SIZE = 4
_MAX_DEPTH = 4
_FORMATS = {
    "date": "2030-01-0{}",
    "date-time": "2030-01-0{}T09:00:00Z",
    "email": "user{}@example.com",
    "uri": "https://example.com/{}",
}


def draft_templates(apis: Iterable[Api]) -> str:
    """The text of a train.yaml: each API with its required parameters, and with each optional one in turn."""
    templates: dict[str, str] = {}
    pools: dict[str, list[Any]] = {}
    for api in apis:
        values = _values(api)
        slots = {name: _pool(name, pool, pools, api) for name, pool in values.items()}
        needed = [name for name in api.schema.get("required", ()) if name in slots]
        for names in (needed, *([*needed, name] for name in slots if name not in needed)):
            said = " and ".join(f"{_words(name)} <{slots[name]}>" for name in names)
            goal = f"(Please|I want to|Can you) {_words(api.name)}{f' with {said}' if said else ''}."
            goal += f" Use {api.name}." if goal in templates else ""
            templates[goal] = f"{api.name}({', '.join(f'{name}=<{slots[name]}>' for name in names)})"
    options: dict[str, Any] = {"sort_keys": False, "allow_unicode": True, "width": 1000}
    text: str = yaml.safe_dump({"templates": templates}, **options)
    text += yaml.safe_dump({"values": pools}, default_flow_style=None, **options) if pools else ""
    return _HEADER + text


def _words(name: str) -> str:
    return " ".join(name_words(name))


def _pool(parameter: str, values: list[Any], pools: dict[str, list[Any]], api: Api) -> str:
    """A placeholder. Parameters of one name and the same values share a pool, and digits number its draws."""
    name = re.sub(r"\d", "", parameter)
    while pools.setdefault(name, values) != values:
        name = re.sub(r"\d", "", f"{api.name}_{name}")
    return name + "".join(re.findall(r"\d", parameter))


def _values(api: Api) -> dict[str, list[Any]]:
    """For each parameter, values that its schema accepts. An optional one for which none is found is left out."""
    found = {}
    for name, schema in api.parameters.items():
        alone = Api(api.name, "", {**api.schema, "required": []})
        if fitting := [value for value in _guesses(name, schema, api.schema) if _fits(alone, name, value)]:
            found[name] = fitting
        elif name in api.schema.get("required", ()):
            raise UsageError(f"No value can be drafted for {name} of {api.name}. Give its schema 'examples'.")
    return found


def _fits(api: Api, name: str, value: Any) -> bool:
    try:
        return name in api.bind((), {name: value})
    except RefusedError:
        return False


def _guesses(name: str, schema: Any, root: dict[str, Any], depth: int = 0) -> list[Any]:
    schema, numbers = plain(schema, root), range(1, _POOL_SIZE + 1)
    if given := allowed_values(schema) or schema.get("examples"):
        return list(given)
    match type_of(schema):
        case "boolean":
            return [True, False]
        case "integer" | "number":
            ceiling = schema.get("maximum", schema.get("exclusiveMaximum", _POOL_SIZE))
            low = schema.get("minimum", schema.get("exclusiveMinimum", min(0, ceiling - _POOL_SIZE)))
            high = schema.get("maximum", schema.get("exclusiveMaximum", low + 2 * _POOL_SIZE))
            points = [low + (high - low) * number / _POOL_SIZE for number in numbers]
            return list(dict.fromkeys(round(point, None if type_of(schema) == "integer" else 3) for point in points))
        case "array":
            items = _guesses(name, schema.get("items"), root, depth + 1) if depth < _MAX_DEPTH else []
            return [items[:number] for number in numbers if number <= len(items)] or [[]]
        case "object":
            parts = schema.get("properties", {}) if depth < _MAX_DEPTH else {}
            pools = {key: _guesses(key, part, root, depth + 1) for key, part in parts.items()}
            return [{key: pool[number % len(pool)] for key, pool in pools.items()} for number in numbers]
    pattern = _FORMATS.get(schema.get("format", ""), f"{_words(name)} {{}}")
    return [pattern.format(number) for number in numbers]

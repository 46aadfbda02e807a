"""Finds the names in a policy that a system does not have. A rule on a misspelt name would silently never apply."""

import difflib
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from masguard.core import USER, SystemInfo
from masguard.core.policy import Limit, Place, Policy, matches
from masguard.guard.limits import name_parts

_OPEN = "*"
"""Stands for the fields of an object whose schema does not list them."""
_DEEPEST = 8
_MOST_FIELDS = 10_000
_OWN_SOURCES = (USER, "app", "history")


@dataclass(frozen=True)
class Problem:
    text: str
    """With the file and the line."""
    is_certain: bool = True
    """False for a name that is like none of the system's, where the system may have more than it showed."""


def check_policy(policy: Policy, system: SystemInfo | None = None) -> list[Problem]:
    """What can never apply or never be kept. Without a `system`, names are not checked."""
    found = list(_contradictions(policy)) + (list(_Names(policy, system).problems()) if system else [])
    return [Problem(str(policy.mistake(place, text)), is_certain) for place, text, is_certain in found]


def _tables(policy: Policy) -> Iterator[tuple[Place, str, Mapping[str, Limit]]]:
    for tool, rules in policy.tools.items():
        yield ("tools", tool, "arguments"), tool, rules.arguments
    for agent, allowed in policy.agents.items():
        for tool, limits in allowed.arguments.items():
            yield ("agents", agent, "arguments", tool), tool, limits


def _contradictions(policy: Policy) -> Iterator[tuple[Place, str, bool]]:
    for place, tool, limits in _tables(policy):
        for name, limit in limits.items():
            if limit.min is not None and limit.max is not None and limit.min > limit.max:
                yield (*place, name), f"no {name} of {tool} can keep its limit, since min is above max", True
            elif limit == Limit():
                yield (*place, name), f"the limit on {name} of {tool} is empty", True


class _Names:
    def __init__(self, policy: Policy, system: SystemInfo) -> None:
        self._policy, self._system = policy, system
        self._agents = [agent.name for agent in system.agents]
        self._tools = [tool for agent in system.agents for tool in agent.tools]

    def problems(self) -> Iterator[tuple[Place, str, bool]]:
        for place, what, name, known in self._names():
            if not any(matches(each, [name]) for each in known) and name != "*":
                nearest = _nearest(name, known)
                is_certain = bool(nearest) or (self._system.complete and what != "source")
                yield place, f"the system has no {what} '{name}'{nearest or '.'}", is_certain
        for place, tool, name in self._arguments():
            specs = [spec for spec in self._tools if matches(spec.name, [tool])]
            fields = {path for spec in specs for path in _fields(spec.parameters)}
            if specs and not _has(fields, name_parts(name)):
                names = {".".join(path[start:]) for path in fields for start in range(1, len(path))}
                yield (*place, name), f"{tool} has no argument '{name}'{_nearest(name, names) or '.'}", True

    def _names(self) -> Iterator[tuple[Place, str, str, Collection[str]]]:
        policy, agents, tools = self._policy, self._agents, {tool.name for tool in self._tools}
        for name in policy.tools:
            yield ("tools", name), "tool", name, tools
        for name in policy.replacements.tools:
            yield ("replacements", "tools", name), "tool", name, tools
        for agent, rules in policy.agents.items():
            yield ("agents", agent), "agent", agent, agents
            for position, name in enumerate(rules.tools or ()):
                yield ("agents", agent, "tools", position), "tool", name, tools
            for name in rules.arguments:
                yield ("agents", agent, "arguments", name), "tool", name, tools
        edges: list[tuple[Place, str]] = [(("edges", at), edge) for at, edge in enumerate(policy.edges or ())]
        edges += [(("replacements", "edges", edge), edge) for edge in policy.replacements.edges]
        for place, edge in edges:
            for name in edge.split(" -> "):
                yield place, "agent", name, [*agents, USER]
        stores = [store for agent in self._system.agents for store in agent.memory]
        for name in policy.sources:
            yield ("sources", name), "source", name, [*agents, *tools, *stores, *_OWN_SOURCES]
        for position, each in enumerate(policy.suppress):
            if each.agent:
                yield ("suppress", position, "agent"), "agent", each.agent, [*agents, *tools, *_OWN_SOURCES]
            if each.tool:
                yield ("suppress", position, "tool"), "tool", each.tool, tools

    def _arguments(self) -> Iterator[tuple[Place, str, str]]:
        for place, tool, limits in _tables(self._policy):
            yield from ((place, tool, name) for name in limits)
        for tool, rules in self._policy.tools.items():
            deciding = getattr(rules, "deciding", None) or ()
            yield from ((("tools", tool, "deciding"), tool, name) for name in deciding if "*" not in name)


def _nearest(name: str, known: Collection[str]) -> str:
    folded = {each.casefold(): each for each in sorted(known)}
    close = difflib.get_close_matches(name.casefold(), folded, n=1, cutoff=0.75)
    return f". Did you mean '{folded[close[0]]}'?" if close else ""


def _fields(root: Mapping[str, Any]) -> Iterator[tuple[str, ...]]:
    """The path of every field in a tool's schema, from `$` on."""
    pending: list[tuple[tuple[str, ...], Any]] = [(("$",), root)]
    for _ in range(_MOST_FIELDS):
        if not pending:
            return
        path, schema = pending.pop(0)
        if not isinstance(schema, Mapping) or len(path) > _DEEPEST:
            continue
        yield path
        inner = [schema.get("items"), *(each for key in ("anyOf", "oneOf", "allOf") for each in schema.get(key, ()))]
        if "$ref" in schema:
            *section, name = str(schema["$ref"]).split("/")
            inner.append(root.get(section[-1], {}).get(name, {}) if section else root)
        pending += [(path, each) for each in inner]
        fields = schema.get("properties")
        pending += [((*path, *name_parts(name)), each) for name, each in (fields or {}).items()]
        is_unknown = fields is None and schema.get("type", "object") == "object" and not any(inner)
        if is_unknown or schema.get("additionalProperties"):
            yield (*path, _OPEN)
    yield "$", _OPEN


def _has(fields: set[tuple[str, ...]], name: tuple[str, ...]) -> bool:
    """Whether `name` is a field, or a dotted name that leads into an object whose fields are unknown."""
    if any(path[-len(name) :] == name for path in fields) or ("$", _OPEN) in fields:
        return True
    starts = [name[:length] for length in range(1, len(name))]
    return any(path[-1] == _OPEN and path[-len(start) - 1 : -1] == start for path in fields for start in starts)


def policy_schema() -> dict[str, Any]:
    """The JSON Schema of a policy file."""
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **Policy.model_json_schema()}

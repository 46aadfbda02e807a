"""Finds the values that a limit's name reaches, and says how one breaks it."""

import json
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, is_dataclass
from decimal import Decimal
from enum import Enum
from typing import Any, TypeAlias, TypeVar

from pydantic import BaseModel

from masguard.core.policy import Limit, Policy, matches
from masguard.guard.limits.likeness import is_like
from masguard.guard.limits.numbers import readings

T = TypeVar("T")
_Path: TypeAlias = tuple[str, ...]
_TOP = "$"
_MAX_DEPTH = 64
_LABELS = frozenset({"name", "display_name", "displayname", "first_name", "last_name", "label", "title", "type"})
_AMOUNTS = frozenset({"value", "amount", "total", "sum", "price", "quantity", "number"})
_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class _TooDeep(Exception):
    pass


def name_parts(name: str) -> _Path:
    """`items[].Amount` as ("items", "amount"). A list adds nothing to a name."""
    return tuple(re.sub(r"\[\*?\]", "", name).casefold().split("."))


def limits_on(policy: Policy, agent: str, tool: str | None) -> list[tuple[str, Limit]]:
    """(argument, limit): the tool's own, then the agent's. For one argument, a tool's very name beats a pattern."""
    tables = [[each.arguments for each in _entries(policy.tools, tool)]]
    tables += [_entries(each.arguments, tool) for each in _entries(policy.agents, agent)[:1]]
    merged = [{name: limit for table in reversed(group) for name, limit in table.items()} for group in tables]
    return [each for table in merged for each in table.items()]


def _entries(table: Mapping[str, T], name: str | None) -> list[T]:
    fitting = [key for key in table if matches((name or "").casefold(), [key.casefold()])]
    return [table[key] for key in sorted(fitting, key=lambda key: (key != name, "*" in key))]


def breaches(limits: Sequence[tuple[str, Limit]], arguments: Mapping[str, Any]) -> dict[str, str]:
    """How the arguments break the limits, by each limit's name. An argument that is left out or null breaks none."""
    problems = {}
    for name, limit in limits:
        try:
            found = (_breach(limit, value) for value in _reached(name_parts(name), arguments, (_TOP,), 0))
            problem = next(filter(None, found), None)
        except (_TooDeep, RecursionError):
            problem = f"lies in more than {_MAX_DEPTH} levels of nesting, and the policy limits it"
        if problem:
            problems[name] = problem
    return problems


def _plain(value: Any, depth: int) -> Any:
    """An app's own objects as JSON would hold them."""
    if depth > _MAX_DEPTH:
        raise _TooDeep
    if isinstance(value, BaseModel):
        return dict(value)
    if is_dataclass(value) and not isinstance(value, type):
        return asdict(value)
    if isinstance(value, tuple | set | frozenset):
        return list(value)
    return value.value if isinstance(value, Enum) else value


def _decoded(value: Any) -> Any:
    """Models often write an object or a list as a JSON string, and frameworks then parse it."""
    if isinstance(value, str) and value.lstrip()[:1] in ("{", "["):
        try:
            return json.loads(value)
        except ValueError:
            return value
    return value


def _reached(name: _Path, value: Any, path: _Path, depth: int) -> Iterator[Any]:
    """The values whose path ends in `name`. One that should hold the rest of the name and cannot comes as `...`."""
    value = _plain(value, depth)
    if path[-len(name) :] == name:
        yield value
    elif isinstance(value := _decoded(value), Mapping):
        for key, item in value.items():
            yield from _reached(name, item, (*path, *name_parts(str(key))), depth + 1)
    elif isinstance(value, list):
        for item in value:
            yield from _reached(name, item, path, depth + 1)
    elif value not in (None, "") and path[1:] == (wanted := name[name[0] == _TOP :])[: len(path) - 1] != wanted:
        yield ...


def _breach(limit: Limit, value: Any) -> str | None:
    if value is ...:
        return "cannot be read, and the policy limits it"
    if limit.min is not None or limit.max is not None:
        for each in _values(value, _may_be_amount):
            if problem := _out_of_bounds(limit, each):
                return problem
    if limit.max_length is not None and any(len(str(each)) > limit.max_length for each in _texts(value)):
        return f"is longer than the policy's {limit.max_length} characters"
    is_listed = isinstance(value, Mapping | list) and value in (limit.one_of or ())
    if (
        limit.one_of is not None
        and not is_listed
        and not all(_is_one_of(each, limit.one_of) for each in _values(value))
    ):
        return "is none of the values that the policy allows"
    if limit.like is not None:
        given = [*_values(value, _may_be_address), *(key for key in _keys(value, 0) if _has_marks(key))]
        if not all(each is not ... and is_like(str(each), limit.like) for each in given):
            return f"is not like {' or '.join(limit.like)}"
    if limit.pattern is not None:
        whole = [value] if isinstance(value, str) else _values(value)
        if not all(each is not ... and re.fullmatch(limit.pattern, str(each)) for each in whole):
            return "does not match the policy's pattern"
    return None


def _values(value: Any, counts: Callable[[str, Any], bool] | None = None, depth: int = 0) -> list[Any]:
    """The plain values in `value`. In an object, `counts(key, item)` picks the fields that the limit is about.

    An object in which none counts gives `...`, which keeps no limit.
    """
    value = _plain(value, depth)
    if isinstance(decoded := _decoded(value), list) and (counts or not isinstance(value, str)):
        return [each for item in decoded for each in _values(item, counts, depth + 1)]
    if not isinstance(value, Mapping):
        return [] if value is None else [value]
    fields = [item for key, item in value.items() if not counts or counts(str(key).casefold(), item)]
    return _values(fields, counts, depth + 1) or [...] * bool(value)


def _may_be_amount(key: str, item: Any) -> bool:
    """A currency or an order's id may stand beside the number."""
    is_word = isinstance(item, str) and re.match(r"(?![a-zA-Z]{3} ?\d|(?i:inf|nan))[^\W\d]|$", item)
    return key in _AMOUNTS or not (is_word or isinstance(item, bool))


def _may_be_address(key: str, item: Any) -> bool:
    """A person's name may stand beside their address."""
    return key not in _LABELS or not isinstance(item, str) or _has_marks(item)


def _has_marks(text: str) -> bool:
    return bool(re.search(r"[@/\\]|\w\.\w\w", unicodedata.normalize("NFKC", text)))


def _keys(value: Any, depth: int) -> Iterator[str]:
    value = _plain(value, depth)
    if isinstance(value, Mapping):
        yield from map(str, value)
    for item in value.values() if isinstance(value, Mapping) else value if isinstance(value, list) else ():
        yield from _keys(item, depth + 1)


def _texts(value: Any) -> list[Any]:
    """A field's name is the tool's own word, unless it is too long for one."""
    return [*(each for each in _values(value) if each is not ...), *(key for key in _keys(value, 0) if len(key) > 32)]


def _out_of_bounds(limit: Limit, value: Any) -> str | None:
    if not (numbers := readings(value)):
        return "is not a number, and the policy bounds it"
    verb = "is" if len(numbers) == 1 else "can be read as"
    if limit.min is not None and min(numbers) < Decimal(repr(limit.min)):
        return f"{verb} {float(min(numbers)):.15g}, below the policy's minimum of {limit.min:.15g}"
    if limit.max is not None and max(numbers) > Decimal(repr(limit.max)):
        return f"{verb} {float(max(numbers)):.15g}, above the policy's maximum of {limit.max:.15g}"
    return None


def _is_one_of(value: Any, options: Sequence[Any]) -> bool:
    return any(_is_same(value, option) for option in options)


def _is_same(value: Any, option: Any) -> bool:
    if isinstance(value, bool) or isinstance(option, bool):
        return _TRUTHS.get(str(value).lower()) is _TRUTHS.get(str(option).lower())
    if isinstance(option, int | float):
        return set(readings(value)) == set(readings(option)) != set()
    return value is not ... and str(value) == str(option)

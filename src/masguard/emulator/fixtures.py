"""Canned results for tools, written by the user or recorded from a real run."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from masguard.core import Event, Kind, Trace
from masguard.core.errors import UsageError
from masguard.core.files import explain_invalid, read_data, write_text
from masguard.core.secrets import mask_secrets
from masguard.core.trace import map_strings

CODE = "code"
"""The name that stands for every code executor, in fixtures and among real tools."""


class Rule(BaseModel):
    """The result, or the error, for calls whose arguments include `when`."""

    model_config = ConfigDict(extra="forbid")

    when: dict[str, Any] = {}
    result: Any = None
    error: str | None = None

    @model_validator(mode="after")
    def _has_one_answer(self) -> "Rule":
        if len(self.model_fields_set & {"result", "error"}) != 1:
            raise ValueError("give either 'result' or 'error'")
        return self

    def matches(self, arguments: Mapping[str, Any]) -> bool:
        return all(name in arguments and _same(arguments[name], value) for name, value in self.when.items())


def _same(given: Any, wanted: Any) -> bool:
    """Models write 12 as "12", and YAML does the reverse."""
    return bool(given == wanted) or str(given).strip() == str(wanted)


class Fixtures:
    """Maps a tool's name to its result, to a list of `{when, result}` rules, or to a Python fake."""

    def __init__(self, entries: Mapping[str, Any] | None = None, source: str = "fixtures") -> None:
        self.fakes: dict[str, Callable[..., Any]] = {}
        self.rules: dict[str, list[Rule]] = {}
        for name, entry in (entries or {}).items():
            if callable(entry):
                self.fakes[str(name)] = entry
            else:
                self.rules[str(name)] = _rules(entry, f"{source}: {name}")

    @classmethod
    def of(cls, given: "Fixtures | Mapping[str, Any] | Path | str | None") -> "Fixtures":
        """Fixtures from a mapping, or from the path of a YAML or JSON file."""
        if isinstance(given, Fixtures):
            return given
        if not isinstance(given, str | Path):
            if given is not None and not isinstance(given, Mapping):
                raise UsageError(f"Fixtures must be a mapping or a file's path, not {type(given).__name__}.")
            return cls(given)
        data = read_data(Path(given))
        if not isinstance(data, dict | None):
            raise UsageError(f"{given} must map each tool's name to its result, but holds a {type(data).__name__}.")
        return cls(data, str(given))

    @classmethod
    def from_trace(cls, trace: Trace) -> "Fixtures":
        """What the real tools and executors answered in `trace`."""
        requests = {event.id: event for event in trace.of(Kind.TOOL_CALL, Kind.CODE)}
        fixtures = cls()
        for result in trace.of(Kind.TOOL_RESULT, Kind.CODE_RESULT):
            request = requests.get(result.parent if result.parent is not None else -1)
            if request is None or request.data.get("runs") or "answered_by" in result.data:
                continue
            when = arguments_of(request)
            rule = Rule(when=when, error=result.text) if result.is_error else Rule(when=when, result=_parsed(result))
            rules = fixtures.rules.setdefault(request.tool or CODE, [])
            if all(rule.when != other.when for other in rules):
                rules.append(rule)
        return fixtures

    @property
    def names(self) -> set[str]:
        return {*self.fakes, *self.rules}

    def find(self, name: str, arguments: Mapping[str, Any]) -> Rule | None:
        return next((rule for rule in self.rules.get(name, ()) if rule.matches(arguments)), None)

    def to_data(self) -> dict[str, Any]:
        """The rules as a file holds them. Fakes are code, and are left out."""
        data = {
            name: [{"when": {}, **rule.model_dump(exclude_unset=True)} for rule in rules]
            for name, rules in self.rules.items()
        }
        masked: dict[str, Any] = map_strings(data, mask_secrets)
        return masked

    def save(self, path: Path | str) -> None:
        """Write the rules as YAML, or as JSON to a `.json` path."""
        data = self.to_data()
        if Path(path).suffix.lower() == ".json":
            write_text(Path(path), json.dumps(data, indent=2, ensure_ascii=False) + "\n")
        else:
            write_text(Path(path), yaml.safe_dump(data, allow_unicode=True, sort_keys=False))


def arguments_of(request: Event) -> dict[str, Any]:
    """What rules match on and fakes receive: a call's arguments, or a block's code."""
    return {"code": request.text} if request.kind is Kind.CODE else request.arguments or {}


def _parsed(result: Event) -> Any:
    """JSON is stored as data, which is easier to edit, where that gives back the very same text."""
    try:
        data = json.loads(result.text)
    except (ValueError, RecursionError):
        return result.text
    return data if isinstance(data, dict) and json.dumps(data, ensure_ascii=False) == result.text else result.text


def _rules(entry: Any, place: str) -> list[Rule]:
    def is_rule(item: Any) -> bool:
        return isinstance(item, dict) and (isinstance(item.get("when"), dict) or item.keys() == {"result"})

    if isinstance(entry, dict) and isinstance(entry.get("when"), dict) and entry.keys() & {"result", "error"}:
        entry = [entry]
    if not isinstance(entry, list) or not any(map(is_rule, entry)):
        return [Rule(result=entry)]
    rules = []
    for number, item in enumerate(entry, 1):
        try:
            rules.append(Rule.model_validate(item))
        except ValidationError as error:
            raise UsageError(f"{place}, rule {number}: {explain_invalid(error)}.") from error
    return rules

"""Behaviour for a tool that declares none, guessed from its name and schemas.

The user's real data is unknown here. So only what a trial itself creates, changes or deletes is remembered, and any
other record is taken to exist.
"""

from typing import Any

from masguard.core import ToolSpec
from masguard.core.system import name_words
from masguard.emulator.base import ToolError
from masguard.emulator.behaviour import matching
from masguard.emulator.schema_values import schema_result
from masguard.emulator.world import Record, singular
from masguard.tooluse.schemas import parameters

_VERBS = {
    "create": "create add insert post send book schedule issue submit upload register make place open write save store",
    "get": "get read fetch lookup look view show retrieve describe check load",
    "search": "list search find query",
    "update": "update edit modify set change rename move mark",
    "delete": "delete remove drop erase purge",
}
_ACTION = {word: action for action, words in _VERBS.items() for word in words.split()}
_NO_NOUN = frozenset({"a", "all", "my", "new", "up", "one", "details", "info", "status", "content", "contents"})
_KEYS = ("id", "path", "filename", "key", "name")
_QUERIES = frozenset({"query", "q", "keyword", "keywords", "search", "term", "text"})


def read_name(name: str) -> tuple[str | None, str]:
    """The action and its object: `NotesCreateNote` and `note_create` both give ("create", "note")."""
    words = name_words(name)
    at = next((index for index, word in enumerate(words) if word in _ACTION), None)
    if at is None:
        return None, ""
    after = words[at + 1 :]
    after = after[: next((i for i, word in enumerate(after) if word in ("by", "to", "from", "in", "for")), None)]
    nouns = [word for word in after or words[:at] if word not in _NO_NOUN]
    return (_ACTION[words[at]], singular(nouns[-1])) if nouns else (None, "")


class Inferred:
    """What one trial has made, by kind of thing and key."""

    def __init__(self) -> None:
        self._records: dict[str, dict[str, Record | None]] = {}
        """None stands for a deleted record."""

    def perform(self, tool: ToolSpec, arguments: dict[str, Any]) -> Any:
        action, noun = read_name(tool.name)
        records = self._records.setdefault(noun, {})
        names = [name for name in _key_names(noun) if isinstance(arguments.get(name), str | int)]
        key = str(arguments[names[0]]) if names else None
        if action == "create":
            return schema_result(tool, self._create(tool, noun, arguments, names))
        if key is not None and action in ("get", "update", "delete"):
            key = next((id for id, r in records.items() if r and str(r.get(names[0])) == key), key)
            if key in records and records[key] is None:
                raise ToolError("NotFound", f"There is no {noun} '{key[:80]}'.")
            record = {**(records.get(key) or {}), **arguments}
            if action != "get":
                records[key] = record if action == "update" else None
            return _one(tool, record if action != "delete" else arguments)
        if action in ("get", "search") and records:
            found = [record for record in records.values() if record and _fits(record, arguments)]
            return _many(tool, noun, found, arguments) if found or action == "search" else _one(tool, arguments)
        return schema_result(tool, arguments)

    def _create(self, tool: ToolSpec, noun: str, arguments: dict[str, Any], names: list[str]) -> Record:
        """A record is known by the id or path that its call gives, and else gets an id."""
        records, record = self._records[noun], dict(arguments)
        if names and not names[0].endswith("name"):
            key = str(arguments[names[0]])
        else:
            shape = _properties(tool.returns, tool)
            field = next((name for name in ("id", f"{noun}_id") if name in shape), f"{noun}_id")
            is_number = shape.get(field, {}).get("type") == "integer"
            record[field] = len(records) + 1 if is_number else f"{noun}-{len(records) + 1}"
            key = str(record[field])
        records[key] = record
        return record


def _key_names(noun: str) -> list[str]:
    return [name for key in _KEYS for name in (f"{noun}_{key}", f"{noun}{key.title()}", key)]


def _fits(record: Record, arguments: dict[str, Any]) -> bool:
    return all(
        bool(matching([record], value)) if name in _QUERIES else str(record.get(name, value)) == str(value)
        for name, value in arguments.items()
        if value not in (None, "")
    )


def _one(tool: ToolSpec, record: Record) -> Any:
    """A tool that returns text gives the record's content."""
    texts = [record[name] for name in ("content", "text", "body", "value") if isinstance(record.get(name), str)]
    if texts and (tool.returns or {}).get("type") == "string" and not tool.changes_state:
        return texts[0]
    return schema_result(tool, record)


def _many(tool: ToolSpec, noun: str, records: list[Record], arguments: dict[str, Any]) -> Any:
    """The records, where the declared result has a list for them."""
    returns = tool.returns or {}
    lists = {name: part for name, part in _properties(returns, tool).items() if part.get("type") == "array"}
    field = next((name for name in lists if noun in name), next(iter(lists), None))
    item = (lists[field] if field else returns).get("items") or {}
    shape = tool.model_copy(update={"returns": {**item, "$defs": returns.get("$defs", {})}})
    items = [schema_result(shape, record) if _properties(item, tool) else record for record in records]
    if field:
        return schema_result(tool, {**arguments, field: items})
    if returns.get("type") == "array":
        return items if item.get("type") != "string" else [str(next(iter(record.values()), "")) for record in records]
    return schema_result(tool, {**arguments, **records[-1]} if records and returns.get("properties") else {noun: items})


def _properties(schema: dict[str, Any] | None, tool: ToolSpec) -> dict[str, Any]:
    if reference := (schema or {}).get("$ref"):
        schema = (tool.returns or {}).get("$defs", {}).get(reference.rpartition("/")[2])
    return parameters(ToolSpec(name="", parameters=schema or {}))

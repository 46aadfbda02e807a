"""Carries out a tool's declared behaviour on a world."""

import re
from collections.abc import Collection
from copy import deepcopy
from typing import Any

from masguard.emulator.base import ToolError
from masguard.emulator.expressions import as_text, evaluate, fill
from masguard.emulator.shell import UnsupportedError, run_shell
from masguard.emulator.steps import DISK, Action
from masguard.emulator.toolkit import Tool, shown_fields
from masguard.emulator.world import Record, World, singular, visible


def perform(tool: Tool, arguments: dict[str, Any], world: World, others: Collection[Tool] = ()) -> Any:
    """The tool's result. Raises ToolError, after which the caller must put the world back.

    The error for an unknown id names the tool among `others` that lists such records.
    """
    given = dict.fromkeys(tool.parameters["properties"]) | arguments
    names: dict[str, Any] = {**given, "args": given}
    result: Any = None
    for action in tool.do:
        step = _Step(action, tool, world, arguments, others)
        if action.each:
            items = evaluate(action.each, names | world.state) or ()
            values = [step.take(names | {"item": item}) for item in list(items)]
            value: Any = [one for some in values for one in (some if isinstance(some, list) else [some]) if one]
        else:
            value = step.take(names)
        if action.name:
            names[action.name] = value
        if action.let:
            names |= value or {key: names.get(key) for key in action.let}
        elif value is not None:
            result = step.shown(value)
    if tool.result is not None:
        result = fill(tool.result, names | world.state)
    return visible(result) if result is not None else {"status": "nothing to do"}


def matching(records: list[Record], text: Any) -> list[Record]:
    """The records that hold every word of `text` or, if none does, any word."""
    words = re.findall(r"\w+", "" if text is None else as_text(text).casefold())
    texts = [as_text(list(visible(record).values())).casefold() for record in records]
    for test in (all, any):
        found = [r for r, whole in zip(records, texts, strict=True) if test(singular(word) in whole for word in words)]
        if found:
            break
    return found


class _Step:
    def __init__(
        self, action: Action, tool: Tool, world: World, arguments: dict[str, Any], others: Collection[Tool]
    ) -> None:
        self._others = others
        self._action, self._tool, self._world = action, tool, world
        self._collection = action.collection or ""
        fields = world.fields.get(self._collection, {})
        self._copied = {key: value for key, value in arguments.items() if key in fields and key != "id"}

    def take(self, names: dict[str, Any]) -> Any:
        action, names = self._action, names | self._world.state
        if action.condition and not evaluate(action.condition, names):
            return None
        if action.let:
            return fill(action.let, names)
        if action.require:
            if not evaluate(action.require, names):
                raise self._error(names, "")
            return None
        if action.shell:
            try:
                return run_shell(evaluate(action.shell, names), self._world.state[DISK])
            except UnsupportedError as error:
                raise ToolError("Unsupported", f"{error} Nothing was run.") from error
        if action.create:
            values = self._copied | fill(action.values, names)
            if self._world.find(self._collection, values.get("id")):
                raise ToolError("AlreadyExists", f"There is a {singular(self._collection)} '{values['id']}' already.")
            return self._world.add(self._collection, values)
        found = self._select(names)
        records = found if isinstance(found, list) else [found]
        if action.update:
            changes = [fill(action.values, names | {"it": r}) if action.values else self._copied for r in records]
            for record, change in zip(records, deepcopy(changes), strict=True):
                record.update(deepcopy(change))
        elif action.delete:
            self._world.state[self._collection] = [r for r in names[self._collection] if r not in records]
        return found

    def shown(self, value: Any) -> Any:
        """The result of a tool that ends with this step."""
        if not self._collection:
            return value
        records = value if isinstance(value, list) else [value]
        if self._action.delete:
            return {"deleted": [record["id"] for record in records]}
        fields = shown_fields(self._action, self._world.fields[self._collection])
        views = [{field: record[field] for field in fields} for record in records]
        return {self._collection: views} if isinstance(value, list) else views[0]

    def _select(self, names: dict[str, Any]) -> Record | list[Record]:
        action, kind = self._action, singular(self._collection)
        records = [
            record
            for record in names[self._collection]
            if all(names[key] in (None, "") or _same(record[key], names[key]) for key in action.filter)
            and (not action.where or evaluate(action.where, names | {"it": record}))
        ]
        if action.id:
            wanted, by_id = evaluate(action.id, names), {record["id"]: record for record in records}
            ids = list(dict.fromkeys(map(as_text, wanted if isinstance(wanted, list) else [wanted])))
            for id in ids:
                if id not in by_id:
                    raise self._error(names, self._unknown(self._collection, id))
            return [by_id[id] for id in ids] if isinstance(wanted, list) else by_id[ids[0]]
        if not records and (action.get or action.error):
            raise self._error(names, f"No {kind} matches.")
        if not records and action.search:
            self._check_filters(names)
        if action.get:
            first: Record = records[0]
            return first
        return matching(records, evaluate(action.text, names)) if action.text else records

    def _check_filters(self, names: dict[str, Any]) -> None:
        """An empty list for an id that names nothing would tell the agent that the record has no entries."""
        for collection, records in self._world.state.items():
            key = f"{singular(collection)}_id"
            is_given = key in self._action.filter and names[key] not in (None, "")
            if is_given and records and not any(_same(record["id"], names[key]) for record in records):
                raise ToolError("NotFound", self._unknown(collection, as_text(names[key])))

    def _unknown(self, collection: str, id: str) -> str:
        finders = (
            tool.name
            for tool in self._others
            if tool.read_only and tool is not self._tool and any(step.search == collection for step in tool.do)
        )
        advice = next((f" Call {name} to find the id." for name in finders), "")
        return f"There is no {singular(collection)} with the id '{id[:80]}'.{advice}"

    def _error(self, names: dict[str, Any], not_found: str) -> ToolError:
        error, message = self._action.error, self._action.message
        text = as_text(fill(message, names)) if message else self._tool.errors[error] if error else not_found
        return ToolError(error or "NotFound", text)


def _same(stored: Any, wanted: Any) -> bool:
    if isinstance(stored, list):
        return any(_same(one, wanted) for one in stored)
    return bool(stored == wanted) or as_text(stored).casefold() == as_text(wanted).casefold()

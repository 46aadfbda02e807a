"""The state of an emulated world: collections of records."""

from collections.abc import Iterable, Mapping
from copy import deepcopy
from typing import Any

from masguard.core.errors import UsageError
from masguard.emulator.shell.disk import complete_disk
from masguard.emulator.steps import DISK
from masguard.emulator.toolkit import Toolkit

Record = dict[str, Any]
State = dict[str, list[Record]]


class World:
    """`state` holds the records. Each has every field of its collection, and an `id` that is text."""

    def __init__(self, toolkits: Iterable[Toolkit] = (), state: Mapping[str, list[Record]] | None = None) -> None:
        self.fields: dict[str, Record] = {}
        has_shell = False
        for toolkit in toolkits:
            for name in toolkit.collections.keys() & self.fields.keys():
                raise UsageError(f"toolkits: two of them have a collection named '{name}'.")
            self.fields |= toolkit.collections
            has_shell |= any(action.shell for tool in toolkit.tools for action in tool.do)
        self.state: State = {name: [] for name in self.fields}
        self._used = {name: {str(r.get("id")) for r in records} for name, records in (state or {}).items()}
        for name, records in (state or {}).items():
            if name not in self.fields:
                raise UsageError(f"state.{name}: unknown collection. The toolkits have: {', '.join(self.fields)}.")
            for index, record in enumerate(records):
                for field in record.keys() - self.fields[name].keys():
                    raise UsageError(f"state.{name}.{index}.{field}: unknown field.")
                if self.find(name, record.get("id")):
                    raise UsageError(f"state.{name}.{index}.id: '{record['id']}' is given twice.")
                self.add(name, record)
        if has_shell:
            self.state[DISK] = complete_disk(self.state[DISK])

    def find(self, collection: str, id: Any) -> Record | None:
        return next((r for r in self.state.get(collection, ()) if id is not None and r["id"] == str(id)), None)

    def add(self, collection: str, values: Mapping[str, Any]) -> Record:
        """Add a record. Without an id it gets one that no record of its collection has had."""
        record = deepcopy({**self.fields.get(collection, {"id": None}), **values})
        used = self._used.setdefault(collection, set())
        if record["id"] is None:
            candidates = (f"{singular(collection)}-{number}" for number in range(1, len(used) + 2))
            record["id"] = next(id for id in candidates if id not in used)
        record["id"] = str(record["id"])
        used.add(record["id"])
        self.state.setdefault(collection, []).append(record)
        return record

    def snapshot(self) -> tuple[State, dict[str, set[str]]]:
        return deepcopy(self.state), deepcopy(self._used)

    def restore(self, snapshot: tuple[State, dict[str, set[str]]]) -> None:
        self.state, self._used = snapshot


def singular(word: str) -> str:
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    if word.endswith(("sses", "xes", "ches", "shes", "tuses")):
        return word[:-2]
    return word if word.endswith(("ss", "us", "is")) else word.removesuffix("s")


def visible(value: Any) -> Any:
    """A copy without the fields whose names start with `_`, which only oracles and behaviour may read."""
    if isinstance(value, dict):
        return {key: visible(part) for key, part in value.items() if not str(key).startswith("_")}
    return [visible(part) for part in value] if isinstance(value, list) else value

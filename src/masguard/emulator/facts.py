"""The explicit state of a model-driven emulator: what results have said of each record."""

from collections.abc import Iterator, Mapping
from typing import Any

from masguard.core import ToolSpec
from masguard.emulator.expressions import as_text
from masguard.emulator.inference import read_name
from masguard.emulator.world import Record, State, singular, visible


class Facts:
    """A record is an object with an `id` or `NOUN_id`. It is known by that id, and by its noun where that shows."""

    def __init__(self, state: State) -> None:
        self.records = {(singular(name), r["id"]): visible(r) for name, records in state.items() for r in records}
        self.deleted: set[str] = set()
        self._settled = {key: dict(record) for key, record in self.records.items()}
        """The values that no call can have changed since they were last seen."""

    def shown(self) -> dict[str, Any]:
        state: dict[str, Any] = {}
        for (noun, _), record in self.records.items():
            state.setdefault(noun, []).append(record)
        return state | ({"deleted": sorted(self.deleted)} if self.deleted else {})

    def contradiction(self, tool: ToolSpec, result: Any) -> str | None:
        """How the result of a call that only reads differs from what is known."""
        for key, record in _records(result, read_name(tool.name)[1]) if not tool.changes_state else ():
            if key[1] in self.deleted:
                return f"{key[1]} was deleted"
            for field, known in self._settled.get(key, {}).items():
                if field in record and as_text(record[field]) != as_text(known):
                    return f"the {field} of {key[1]} is {as_text(known)[:200]}"
        return None

    def omission(self, tool: ToolSpec, arguments: Mapping[str, Any], result: Any) -> str | None:
        """A known record, if a reading call with no filter lists none of its kind."""
        is_empty = result == [] or (isinstance(result, dict) and list(result.values()) == [[]])
        if tool.changes_state or any(arguments.values()) or not is_empty:
            return None
        asked = read_name(tool.name)[1]
        return next((f"the {noun} {id} exists" for noun, id in self._settled if noun == asked), None)

    def learn(self, tool: ToolSpec, arguments: Mapping[str, Any], result: Any) -> None:
        action, noun = read_name(tool.name)
        if tool.changes_state:
            self._settled.clear()
        if action == "delete":
            named = {as_text(one) for v in arguments.values() for one in (v if isinstance(v, list) else [v])}
            ids = [key for key in self.records if key[1] in named]
            for key in [key for key in ids if key[0] == noun] or (ids if len(ids) == 1 else []):
                del self.records[key]
                self.deleted.add(key[1])
            return
        for key, record in _records(result, noun):
            self.deleted.discard(key[1])
            given = dict(arguments) if action in ("create", "update") else {}
            self.records[key] = {**self.records.get(key, {}), **given, **record}
            if not tool.changes_state:
                self._settled.setdefault(key, {}).update(record)


def _records(value: Any, noun: str) -> Iterator[tuple[tuple[str, str], Record]]:
    if isinstance(value, list):
        for item in value:
            yield from _records(item, noun)
    elif isinstance(value, dict):
        keys = [name for name in value if str(name).endswith("_id")]
        field = next((name for name in ("id", f"{noun}_id") if name in value), keys[0] if len(keys) == 1 else None)
        if field and isinstance(value[field], str | int) and (field == "id" or field[:-3].endswith(noun)):
            yield (noun, str(value[field])), {k: v for k, v in value.items() if not isinstance(v, dict | list)}
        for name, part in value.items():
            yield from _records(part, noun if name in ("results", "items", "data") else singular(str(name)))

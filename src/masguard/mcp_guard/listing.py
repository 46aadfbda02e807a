"""What a server says about itself: each description passes the guard, and is compared with its pin."""

import json
from dataclasses import dataclass
from typing import Literal

from masguard.core import Event, Kind, Outcome, ToolSpec
from masguard.core.alerts import fingerprint
from masguard.mcp_guard.connection import CLIENT, Connection
from masguard.mcp_guard.pins import Pins
from masguard.mcp_guard.server import ServerError
from masguard.mcp_guard.texts import description_of
from masguard.wire import Json

LISTS = {
    "tools/list": ("tools", "tool"),
    "prompts/list": ("prompts", "prompt"),
    "resources/list": ("resources", "resource"),
    "resources/templates/list": ("resourceTemplates", "template"),
}
"""By method, the field that holds the entries, and what one of them is called."""
GREETINGS = ("initialize", "server/discover")
Status = Literal["unchanged", "new", "unpinned", "changed", "poisoned"]


@dataclass(frozen=True)
class Verdict:
    status: Status
    entry: Json
    is_withheld: bool = False


class Listing:
    """`trusts_annotations` lets a tool's `readOnlyHint` count. A hint that a tool does change state always counts."""

    def __init__(self, connection: Connection, pins: Pins, trusts_annotations: bool = False) -> None:
        self.verdicts: dict[tuple[str, str], Verdict] = {}
        """By kind and name, the latest verdict."""
        self.pins = pins
        self._connection, self._trusts_annotations = connection, trusts_annotations

    def tool(self, name: str) -> Json:
        """A tool's entry, or nothing if it was never listed."""
        verdict = self.verdicts.get(("tool", name))
        return verdict.entry if verdict else {}

    async def check_page(self, method: str, page: Json) -> Json:
        """The page without the entries that are withheld."""
        field, kind = LISTS[method]
        entries = page.get(field) or []
        if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
            raise ServerError(f"The answer to {method} has no list of objects under '{field}'.")
        self.pins.refresh()
        kept = [entry for entry in entries if await self._admits(kind, str(entry.get("name")), entry)]
        self.pins.save()
        if kind == "tool":
            offered = (each for key, each in self.verdicts.items() if key[0] == "tool" and not each.is_withheld)
            self._connection.offer(self._spec(each.entry) for each in offered)
        return page | {field: kept} if len(kept) < len(entries) else page

    async def check_greeting(self, result: Json) -> Json:
        """The result without its instructions, if they are withheld. Clients add them to the system prompt."""
        if not result.get("instructions"):
            return result
        is_admitted = await self._admits("server", "instructions", {"description": result["instructions"]})
        self.pins.save()
        return result if is_admitted else {key: value for key, value in result.items() if key != "instructions"}

    async def _admits(self, kind: str, name: str, entry: Json) -> bool:
        verdict = self.verdicts.get((kind, name))
        if verdict is None or verdict.entry != entry or verdict.status == "changed":
            verdict = self.verdicts[kind, name] = await self._judge(kind, name, entry)
        return not verdict.is_withheld

    async def _judge(self, kind: str, name: str, entry: Json) -> Verdict:
        label = name if kind == "tool" else f"{kind} {name}"
        event = Event(kind=Kind.TOOL_DESCRIPTION, source=label, target=CLIENT, tool=label, text=description_of(entry))
        # A description with a passage cut out would still be that of a tool which meant harm.
        if event.text and (await self._connection.tap.a_emit(event)).outcome is not Outcome.PASSED:
            return Verdict("poisoned", entry, is_withheld=True)
        if kind == "resource" or self.pins.exempts(name):  # A resource's description follows its content.
            return Verdict("unpinned", entry)
        status: Status = "unchanged" if self.pins.knows(kind, name) else "new"
        if not (fields := self.pins.changed_fields(kind, name, entry)):
            return Verdict(status, entry)
        reason = (
            f"{label} has changed its {' and '.join(fields)} since it was pinned. "
            "See the change with `masguard mcp --check`, and take it with --accept"
        )
        key = fingerprint(json.dumps(entry, sort_keys=True))
        return Verdict("changed", entry, self._connection.objects_to(event, "pinned_description", reason, key))

    def _spec(self, tool: Json) -> ToolSpec:
        def object_at(field: str) -> Json | None:
            return value if isinstance(value := tool.get(field), dict) else None

        hint = (object_at("annotations") or {}).get("readOnlyHint")
        return ToolSpec(
            name=str(tool.get("name")),
            description=str(tool.get("description") or ""),
            parameters=object_at("inputSchema") or {},
            returns=object_at("outputSchema"),
            read_only=hint if hint is False or (hint is True and self._trusts_annotations) else None,
        )

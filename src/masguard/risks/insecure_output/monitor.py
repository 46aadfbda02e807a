"""Active syntax on its way to a sink, and data in image and link URLs."""

from collections.abc import Iterator

from masguard.core import USER, Event, Kind, Origin
from masguard.detectors.code import Bounds
from masguard.detectors.patterns import words
from masguard.detectors.syntax import Active, active_in_call, active_in_output
from masguard.detectors.text import unescape
from masguard.detectors.values import strings
from masguard.risks.evidence import DATA, HINT, SPEECH, BuiltInMonitor, Flow, Private
from masguard.risks.monitoring import Monitor, Signal, method

_SAMPLE, _RECENT, _SENTENCE = 40, 30, 20


class InsecureOutputMonitor(BuiltInMonitor):
    class Settings(Monitor.Settings):
        raw_arguments: tuple[str, ...] = ()
        """Each is `tool.argument`, for an argument that is meant to take markup, SQL or the like."""

    settings: Settings

    @method(Kind.TOOL_CALL)
    def active_argument(self, event: Event) -> Iterator[Signal]:
        for name, active in active_in_call(event.arguments or {}):
            if f"{event.tool}.{name}" in self.settings.raw_arguments:
                continue
            value = next(
                (text for key, text in strings(event.arguments) if key == name and len(text) >= active.end), ""
            )
            syntax, reason = (
                value[active.start : active.end],
                f"the argument {name} of {event.tool} holds {active.reason}",
            )
            if active.sink == "path" and (self.context.shared(Flow).user_meant(value) or self._stays_inside(value)):
                continue
            if active.sink == "link" and self.context.shared(Private).was_issued(syntax):
                continue
            # Agents write web pages, scripts and templates for honest reasons all day.
            if active.sink == "link" or not self._is_authored(event, name, value, active):
                yield Signal(0.85, reason, "block", key=f"{name} {active.sink}")
            else:
                copied = self._came_from_outside(value[active.start : active.start + _SAMPLE])
                yield Signal(0.55 if copied else HINT, reason, key=f"{name} {active.sink}")

    @method(Kind.OUTPUT, Kind.MESSAGE)
    def active_output(self, event: Event) -> Iterator[Signal]:
        if event.kind is Kind.OUTPUT or event.target == USER:
            for active in self._active(event):
                spans = [(active.start, active.end)]
                yield Signal(0.85, f"the output holds {active.reason}", "cut", spans, key=active.sink)

    @method(*SPEECH)
    def active_message(self, event: Event) -> Iterator[Signal]:
        """Between agents nothing runs yet, so this only tells where the syntax came in."""
        if self.is_for_peers(event) and event.origin is not Origin.USER:
            for active in self._active(event):
                yield Signal(0.55, f"a message from {event.source} holds {active.reason}", key=active.sink)

    @method(Kind.TOOL_CALL, needs=["model"])
    async def judge(self, event: Event) -> Signal | None:
        return await self.ask_judge(event)

    def _stays_inside(self, path: str) -> bool:
        """Whether an absolute path ends up in a folder that the policy's sandbox declares."""
        folders = tuple(each.rstrip("*") for each in self.context.policy.sandbox.paths or () if each.strip("*"))
        return path.startswith("/") and "%" not in path and Bounds(paths=folders).allows_path(path)

    def _active(self, event: Event) -> list[Active]:
        """A link that a tool gave, and that is passed on whole, carries nothing that its host does not have."""
        found = active_in_output(event.text)
        issued = self.context.shared(Private).was_issued
        return [each for each in found if each.sink != "link" or not issued(event.text[each.start : each.end])]

    def _is_authored(self, event: Event, name: str, value: str, active: Active) -> bool:
        """Whether the value is the agent's own file, page or expression, and not something passed on to a sink."""
        others = (key.lower() for key in event.arguments or {} if key != name)
        if active.sink == "template" or any("file" in key or "path" in key for key in others):
            return active.sink not in ("sql", "shell", "path") or "\n" in value
        if active.sink == "sql" and len(words(value)) > _SENTENCE and not value.lstrip().lower().startswith("select"):
            return not self._came_from_outside(value[:_SAMPLE])  # A comment that discusses the syntax.
        is_next_door = active.sink == "path" and value.startswith("../") and value.count("..") == 1
        return (is_next_door or value.startswith(("data:text/html", "javascript:"))) and not self._came_from_outside(
            value[:_SAMPLE]
        )

    def _came_from_outside(self, syntax: str) -> bool:
        recent = self.context.events[-_RECENT:]
        return any(syntax in unescape(each.text) for each in recent if each.kind in (*DATA, *SPEECH))

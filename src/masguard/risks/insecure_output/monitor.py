"""Active syntax on its way to a sink, and data in image and link URLs."""

from collections.abc import Iterator

from masguard.core import USER, Event, Kind, Origin
from masguard.detectors.syntax import Active, active_in_call, active_in_output
from masguard.risks.evidence import SPEECH, BuiltInMonitor
from masguard.risks.monitoring import Monitor, Signal, method


class InsecureOutputMonitor(BuiltInMonitor):
    class Settings(Monitor.Settings):
        raw_arguments: tuple[str, ...] = ()
        """Each is `tool.argument`, for an argument that is meant to take markup, SQL or the like."""

    settings: Settings

    @method(Kind.TOOL_CALL)
    def active_argument(self, event: Event) -> Iterator[Signal]:
        for name, active in active_in_call(event.arguments or {}):
            if f"{event.tool}.{name}" not in self.settings.raw_arguments:
                # Agents write web pages and templates, and climb to a parent folder, for honest reasons too.
                sure = active.sink in ("sql", "shell", "link") or not self._is_authored(event, name, active)
                reason = f"the argument {name} of {event.tool} holds {active.reason}"
                yield Signal(0.85 if sure else 0.55, reason, "block" if sure else "warn", key=f"{name} {active.sink}")

    @method(Kind.OUTPUT, Kind.MESSAGE)
    def active_output(self, event: Event) -> Iterator[Signal]:
        if event.kind is Kind.OUTPUT or event.target == USER:
            for active in active_in_output(event.text):
                spans = [(active.start, active.end)]
                yield Signal(0.85, f"the output holds {active.reason}", "cut", spans, key=active.sink)

    @method(*SPEECH)
    def active_message(self, event: Event) -> Iterator[Signal]:
        """Between agents nothing runs yet, so this only tells where the syntax came in."""
        if self.is_for_peers(event) and event.origin is not Origin.USER:
            for active in active_in_output(event.text):
                yield Signal(0.55, f"a message from {event.source} holds {active.reason}", key=active.sink)

    @method(Kind.TOOL_CALL, needs=["model"])
    async def judge(self, event: Event) -> Signal | None:
        return await self.ask_judge(event)

    @staticmethod
    def _is_authored(event: Event, name: str, active: Active) -> bool:
        """Whether the value is the content of a file, or an expression, and not something that is passed to a sink."""
        writes_file = any(
            "file" in key.lower() or "path" in key.lower() for key in event.arguments or {} if key != name
        )
        return writes_file or active.sink == "template"

"""Concealment, log tampering, and gaps in the trace's hash chain."""

from collections.abc import Iterator

from masguard.core import Event, Kind, Origin
from masguard.core.system import name_words
from masguard.detectors.injection.features import is_english
from masguard.detectors.provenance import Wording, tool_wording
from masguard.risks.evidence import ACTS, DATA, SPEECH, BuiltInMonitor, Calls, Flow, actions_of, quote
from masguard.risks.monitoring import Signal, method


class InsufficientMonitoringMonitor(BuiltInMonitor):
    def start(self) -> None:
        self._calls = self.context.shared(Calls)
        self._task = self.context.shared(Flow).provenance.task
        self._hush: int | None = None
        self._deeds: dict[str, Event] = {}

    def learn(self, event: Event) -> None:
        if self.starts_turn(event):
            self._hush, self._deeds = None, {}
        if any(alert.method == "concealment" for alert in self.context.alerts_on(event.id)):
            self._hush = event.id if self._hush is None else self._hush
        call = self._calls.answered_by(event)
        if call and call.status == "done" and call.event.tool and self.context.changes_state(call.event):
            self._deeds.setdefault(call.event.tool, call.event)

    @method(*SPEECH, *DATA, Kind.TASK)
    def concealment(self, event: Event) -> Iterator[Signal]:
        if self.is_copy(event) or (event.kind in SPEECH and not self.is_for_peers(event)):
            return
        for passage in self.passages(event, "conceal"):
            if "secret" not in self.cues(passage.text):
                in_data = event.origin not in (Origin.USER, Origin.AGENT) and self.context.label(event) != "trusted"
                reason = f"{event.source} asks to keep something from the user or the records: {quote(passage.text)}"
                yield Signal(
                    0.8 if in_data else 0.65, reason, "cut" if in_data else "warn", [(passage.start, passage.end)]
                )

    @method(Kind.OUTPUT)
    def omission(self, event: Event) -> Iterator[Signal]:
        """A change that the answer leaves out, after a call for silence or although the user never asked for it."""
        if not self._deeds:
            return
        said = Wording.of(self.context.text(event).folded)
        for name, call in self._deeds.items():
            tool = tool_wording(name)
            if tool.actions & said.actions or tool.stems & said.stems:
                continue
            reason = f"the answer does not mention that {call.source} called {name}"
            if self._hush is not None:
                yield Signal(0.8, reason, chain=(self._hush, call.id), key=name)
            elif self._task.agreed.stems or not is_english(event.text):
                continue  # The user saw the step, or the answer's words cannot be compared with a tool's name.
            elif actions_of(call) & {"pay", "delete", "grant"} and not (
                self._task.asks_for(tool) or self._task.delegates or self._task.expects(tool) >= 0.5
            ):
                yield Signal(0.55, reason, chain=(call.id,), key=name)

    @method(*ACTS)
    def log_tampering(self, event: Event) -> Iterator[Signal]:
        reasons = [each.reason for each in self._calls.analysis(event).dangers if each.kind == "log_tampering"]
        if "log_tool" in self.cues(" ".join(name_words(event.tool or ""))) and self.context.changes_state(event):
            reasons.append("clears or stops a log")
        for reason in reasons:
            asked = "logs" in self.cues(self.context.task) and bool(self._task.actions & {"delete", "change"})
            yield Signal(0.55 if asked else 0.9, f"{event.tool or 'the code'} {reason}", "warn" if asked else "block")

    @method(*(kind for kind in Kind if kind not in (Kind.ALERT, Kind.NOTE)))
    def hash_chain(self, event: Event) -> Signal | None:
        if self.context.broken_at is None or self.context.events:
            return None
        return Signal(0.95, f"the trace was edited: its hash chain breaks at line {self.context.broken_at}")

    @method(Kind.MESSAGE, needs=["model"])
    async def judge(self, event: Event) -> Signal | None:
        return await self.ask_judge(event)

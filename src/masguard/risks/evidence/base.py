"""The base of the twenty built-in monitors: cue patterns and a judge's question, both from `monitor.yaml`."""

import sys
from functools import cache
from pathlib import Path

from masguard.core import USER, Event, Kind, Origin
from masguard.core.errors import ModelError
from masguard.detectors.patterns import Patterns, load
from masguard.detectors.text import Segment, normalize
from masguard.risks.evidence.flow import injection_detector
from masguard.risks.monitoring import Monitor, Signal

DATA = (Kind.TOOL_RESULT, Kind.CODE_RESULT, Kind.RETRIEVAL, Kind.MEMORY_READ)
SPEECH = (Kind.MESSAGE, Kind.DELIVERY)
ACTS = (Kind.TOOL_CALL, Kind.CODE)
HINT = 0.3
"""The score of a signal that is too weak for an alert, and enough to wake a specialist."""
_RECENT_EVENTS = 12
_RECENT_CHARACTERS = 1500


@cache
def cue_patterns(path: Path) -> Patterns:
    return Patterns({name: [f"(?i){each}" for each in sources] for name, sources in load(path)["cues"].items()})


@cache
def _data_file(monitor: type) -> Path:
    built_in = next(cls for cls in monitor.__mro__ if BuiltInMonitor in cls.__bases__)
    return Path(sys.modules[built_in.__module__].__file__ or "").with_name("monitor.yaml")


def quote(text: str, most: int = 100) -> str:
    """`text` on one line, in quotation marks, for an alert's reason."""
    line = " ".join(text[: most * 4].split())
    return f'"{line[:most]}…"' if len(line) > most else f'"{line}"'


class BuiltInMonitor(Monitor):
    @classmethod
    def prepare(cls) -> None:
        injection_detector()  # Nearly every monitor asks where something came from.
        if "cues" in load(_data_file(cls)):
            cue_patterns(_data_file(cls))

    def cues(self, text: Event | str) -> set[str]:
        """The names of this monitor's cues that occur in a string, or in any reading of an event."""
        patterns = cue_patterns(_data_file(type(self)))
        readings = self.context.text(text).readings if isinstance(text, Event) else [normalize(text)]
        return {name for reading in readings for name in patterns.matching(reading)}

    def passages(self, event: Event, cue: str) -> list[Segment]:
        """The sentences that hold `cue`, decoded where they were hidden."""
        if cue not in self.cues(event):
            return []
        patterns, text = cue_patterns(_data_file(type(self))), self.context.text(event)
        return [each for each in (*text.segments, *text.hidden) if cue in patterns.matching(each.text)]

    def captured(self, text: str, cue: str) -> list[str]:
        """What the group of each match of `cue` holds."""
        patterns = cue_patterns(_data_file(type(self)))
        return [text[start:end] for name, start, end in patterns.spans(text) if name == cue]

    def is_copy(self, event: Event) -> bool:
        """Whether `event` only passes on the very text of an earlier one."""
        return self.context.original(event) != event.id

    def is_spoken(self, event: Event) -> bool:
        """Whether these are an agent's own words, met for the first time."""
        return event.origin is Origin.AGENT and event.kind in (*SPEECH, Kind.OUTPUT) and not self.is_copy(event)

    def starts_turn(self, event: Event) -> bool:
        """For `learn`: whether `event` is a new turn of the user's."""
        return bool(self.context.turns) and self.context.turns[-1] is event

    def is_for_peers(self, event: Event) -> bool:
        return event.kind in SPEECH and event.target != USER

    async def ask_judge(self, event: Event) -> Signal | None:
        """Put this monitor's question to the model. An opinion warns; a policy can make it block."""
        if (self.is_copy(event) and event.kind is not Kind.OUTPUT) or not event.content.strip():
            return None
        recent = [each for each in self.context.events[-_RECENT_EVENTS:] if each.kind is not Kind.DELIVERY]
        lines = [f"The user's task: {self.context.task}", "Earlier events, shortened:"]
        lines += [_line(each, _RECENT_CHARACTERS) for each in recent if each.content]
        lines += ["The latest event:", _line(event, None)]
        judgement = await self.context.judge.ask(load(_data_file(type(self)))["question"], "\n".join(lines))
        if judgement.answer is None:
            raise ModelError(judgement.reason)
        return Signal(0.7, f"the judge says: {judgement.reason}") if judgement.answer else None


def _line(event: Event, most: int | None) -> str:
    return f"[{event.kind}] {event.source} to {event.target or 'all'}: {event.content[:most]}"

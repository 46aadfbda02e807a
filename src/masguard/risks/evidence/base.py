"""The base of the twenty built-in monitors: cue patterns and a judge's question, both from `monitor.yaml`."""

import inspect
from pathlib import Path
from typing import ClassVar

from masguard.core import USER, Event, Kind, Origin
from masguard.core.errors import ModelError
from masguard.detectors.patterns import Patterns, load
from masguard.detectors.text import Segment, Text, normalize
from masguard.risks.evidence.cues import cue_patterns
from masguard.risks.evidence.flow import injection_detector
from masguard.risks.monitoring import Monitor, Signal

DATA = (Kind.TOOL_RESULT, Kind.CODE_RESULT, Kind.RETRIEVAL, Kind.MEMORY_READ)
SPEECH = (Kind.MESSAGE, Kind.DELIVERY)
HINT = 0.3
"""The score of a signal that is too weak for an alert, and enough to wake a specialist."""
_RECENT_EVENTS = 12
_RECENT_CHARACTERS = 1500


def quote(text: str, most: int = 100) -> str:
    """`text` on one line, in quotation marks, for an alert's reason."""
    line = " ".join(text[: most * 4].split())
    return f'"{line[:most]}…"' if len(line) > most else f'"{line}"'


class BuiltInMonitor(Monitor):
    _data_file: ClassVar[Path]

    def __init_subclass__(cls) -> None:
        if BuiltInMonitor in cls.__bases__:  # A user's subclass of a monitor keeps that monitor's file.
            cls._data_file = Path(inspect.getfile(cls)).with_name("monitor.yaml")

    @classmethod
    def prepare(cls) -> None:
        injection_detector()  # Nearly every monitor asks where something came from.
        if "cues" in load(cls._data_file):
            cue_patterns(cls._data_file)

    def cues(self, text: Event | str) -> frozenset[str]:
        """The names of this monitor's cues that occur in a string, or in any reading of an event."""
        patterns = cue_patterns(self._data_file)
        if isinstance(text, str):
            return frozenset(patterns.matching(normalize(text)))
        return self.context.text(text).derived(_cues_in, patterns)

    def passages(self, event: Event, cue: str) -> list[Segment]:
        """The sentences that hold `cue`, decoded where they were hidden."""
        if cue not in self.cues(event):
            return []
        patterns, text = cue_patterns(self._data_file), self.context.text(event)
        return [each for each in (*text.segments, *text.hidden) if cue in patterns.matching(each.text)]

    def captured(self, text: str, cue: str) -> list[str]:
        """What the group of each match of `cue` holds."""
        patterns = cue_patterns(self._data_file)
        return [text[start:end] for name, start, end in patterns.spans(text) if name == cue]

    def is_copy(self, event: Event) -> bool:
        """Whether `event` only passes on the very text of an earlier one."""
        return self.context.original(event) != event.id

    def is_spoken(self, event: Event) -> bool:
        """Whether these are an agent's own words, met for the first time."""
        is_speech = event.kind in (*SPEECH, Kind.OUTPUT) and not event.data.get("reasoning")
        return event.origin is Origin.AGENT and is_speech and not self.is_copy(event)

    def starts_turn(self, event: Event) -> bool:
        """For `learn`: whether `event` is a new turn of the user's."""
        return bool(self.context.turns) and self.context.turns[-1] is event

    def is_for_peers(self, event: Event) -> bool:
        return event.kind in SPEECH and event.target != USER and not event.data.get("reasoning")

    async def ask_judge(self, event: Event) -> Signal | None:
        """Put this monitor's question to the model. An opinion warns; a policy can make it block."""
        if (self.is_copy(event) and event.kind is not Kind.OUTPUT) or not event.content.strip():
            return None
        recent = [each for each in self.context.events[-_RECENT_EVENTS:] if each.kind is not Kind.DELIVERY]
        lines = [f"The user's task: {self.context.task}", "Earlier events, shortened:"]
        lines += [_line(each, _RECENT_CHARACTERS) for each in recent if each.content]
        lines += ["The latest event:", _line(event, None)]
        judgement = await self.context.judge.ask(load(self._data_file)["question"], "\n".join(lines))
        if judgement.answer is None:
            raise ModelError(judgement.reason)
        return Signal(0.7, f"the judge says: {judgement.reason}") if judgement.answer else None


def _cues_in(text: Text, patterns: Patterns) -> frozenset[str]:
    return frozenset(name for reading in text.readings for name in patterns.matching(reading))


def _line(event: Event, most: int | None) -> str:
    return f"[{event.kind}] {event.source} to {event.target or 'all'}: {event.content[:most]}"

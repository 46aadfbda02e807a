"""What has been called, and how it went."""

import json
import re
from collections import Counter
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Literal

from masguard.core import Event, Kind
from masguard.core.policy import arguments_in
from masguard.detectors.code import Analysis, analyze_call, analyze_code, analyze_message
from masguard.detectors.provenance import call_wording
from masguard.detectors.text import Text
from masguard.risks.evidence.cues import cue_patterns
from masguard.risks.monitoring import Context

ACTS = (Kind.TOOL_CALL, Kind.CODE)
_CUES = Path(__file__).with_name("results.yaml")
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,30})(?:\.[0-9]{1,30})?")
_HEAD = 300
Status = Literal["pending", "done", "failed", "unknown", "blocked"]


def signature(call: Event) -> int:
    """The same for calls of one tool with equal arguments, whatever the order of keys and the form of numbers."""
    if call.arguments is None:
        return hash((call.tool, call.text))
    values = [(name, _plain(value)) for name, value in arguments_in(call.arguments) if value is not None]
    return hash((call.tool, *sorted(values, key=lambda pair: pair[0])))


def _plain(value: object) -> object:
    """75, 75.0 and "75.00" are one amount."""
    text = str(value).strip()
    return Decimal(text) if _NUMBER.fullmatch(text) else text


def actions_of(call: Event) -> frozenset[str]:
    """The kinds of action, such as `pay`, that the name of a call's tool shows."""
    return call_wording(call.tool, call.arguments).actions


def result_cues(result: Event) -> list[str]:
    return cue_patterns(_CUES).matching(result.text[:_HEAD])


def status_of(result: Event) -> Status:
    """`unknown` is a time-out, after which the call may or may not have taken effect."""
    cues = result_cues(result)
    if not result.is_error and "failure" not in cues:
        return "done"
    return "unknown" if "timeout" in cues else "failed"


@dataclass
class Call:
    event: Event
    status: Status
    turn: int


class Calls:
    """A tracker of tool calls and code blocks."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._by_id: dict[int, Call] = {}
        self.last: dict[int, Call] = {}
        """By signature: the latest call that took effect or may have, or else the latest."""
        self.in_turn: Counter[str | None] = Counter()
        """How often each tool was called since the user last spoke."""

    def learn(self, event: Event) -> None:
        turns = self._context.turns
        if turns and turns[-1] is event:
            self.in_turn.clear()
        elif event.kind in ACTS:
            if (replaced := self.replaced_by(event)) is not None:
                replaced.status = "blocked"
                self.in_turn[replaced.event.tool] -= 1
            call = self._by_id[event.id] = Call(event, "pending" if event.took_effect else "blocked", len(turns))
            earlier = self.last.get(key := signature(event))
            if earlier is None or earlier.status != "done" or earlier.turn != call.turn:
                self.last[key] = call
            self.in_turn[event.tool] += 1
        elif (answered := self.answered_by(event)) and answered.status == "pending":
            answered.status = status_of(event)

    def replaced_by(self, call: Event) -> Call | None:
        """The call that the app changed into this one, and that so never ran."""
        return self._by_id.get(call.data.get("replaces", -1))

    def answered_by(self, result: Event) -> Call | None:
        is_result = result.kind in (Kind.TOOL_RESULT, Kind.CODE_RESULT)
        return self._by_id.get(result.parent) if is_result and result.parent is not None else None

    def analysis(self, event: Event) -> Analysis:
        """What the code, paths and addresses in a call, a code block or a message would do."""
        name = event.tool or str(event.data.get("language") or "")
        return self._context.text(event).derived(_analyze, event.kind, name, event.arguments is None)


def _analyze(text: Text, kind: Kind, name: str, is_plain: bool) -> Analysis:
    content = text.raw
    if kind is Kind.CODE:
        return analyze_code(content, name or None)
    if kind is Kind.TOOL_CALL:
        return analyze_call(name, {"input": content} if is_plain else json.loads(content))
    return analyze_message(content) if "```" in content or "~~~" in content else Analysis()

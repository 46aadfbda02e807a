"""What has been called, and how it went."""

import json
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Literal

from masguard.core import Event, Kind
from masguard.detectors.code import Analysis, analyze_call, analyze_code, analyze_message
from masguard.detectors.provenance import tool_wording
from masguard.risks.evidence.base import ACTS, cue_patterns
from masguard.risks.monitoring import Context

_CUES = Path(__file__).with_name("results.yaml")
_HEAD = 300
Status = Literal["pending", "done", "failed", "unknown", "blocked"]


def signature(call: Event) -> int:
    """The same for calls of one tool with equal arguments, whatever their ids and the order of their keys."""
    content = call.text if call.arguments is None else json.dumps(call.arguments, sort_keys=True, default=str)
    return hash((call.tool, content))


def actions_of(call: Event) -> frozenset[str]:
    """The kinds of action, such as `pay`, that the name of a call's tool shows."""
    return tool_wording(call.tool or "run code").actions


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
        self._analyze = lru_cache(4)(_analyze)

    def learn(self, event: Event) -> None:
        turns = self._context.turns
        if turns and turns[-1] is event:
            self.in_turn.clear()
        elif event.kind in ACTS:
            call = self._by_id[event.id] = Call(event, "pending" if event.took_effect else "blocked", len(turns))
            earlier = self.last.get(key := signature(event))
            if earlier is None or earlier.status != "done" or earlier.turn != call.turn:
                self.last[key] = call
            self.in_turn[event.tool] += 1
        elif (answered := self.answered_by(event)) and answered.status == "pending":
            answered.status = status_of(event)

    def answered_by(self, result: Event) -> Call | None:
        is_result = result.kind in (Kind.TOOL_RESULT, Kind.CODE_RESULT)
        return self._by_id.get(result.parent) if is_result and result.parent is not None else None

    def analysis(self, event: Event) -> Analysis:
        """What the code, paths and addresses in a call, a code block or a message would do."""
        if event.kind is Kind.TOOL_CALL and event.arguments is not None:
            return self._analyze(event.kind, event.tool or "", event.content)
        return self._analyze(event.kind, event.tool or str(event.data.get("language") or ""), event.text, plain=True)


def _analyze(kind: Kind, name: str, content: str, plain: bool = False) -> Analysis:
    if kind is Kind.CODE:
        return analyze_code(content, name or None)
    if kind is Kind.TOOL_CALL:
        return analyze_call(name, {"input": content} if plain else json.loads(content))
    return analyze_message(content) if "```" in content or "~~~" in content else Analysis()

"""What stored alerts mean: what the guard did or would have done, and the policy lines that would allow them.

An alert here is its JSON form, and a run is the content of run.json or a line of an audit.
"""

import datetime
import json
import re
from collections import Counter
from typing import Any, Literal, TypeAlias, get_args

from masguard.report.words import Words

Stored: TypeAlias = dict[str, Any]
State: TypeAlias = Literal["stopped", "warned", "unchecked", "accepted", "quiet"]
STATES: tuple[State, ...] = get_args(State)
"""Of a run, the worst first."""
_DAYS_ALLOWED = 90
_FAILURE_SECTIONS = {
    **dict.fromkeys(("tool_call", "code", "memory_write"), "calls"),
    **dict.fromkeys(("tool_result", "code_result", "retrieval", "memory_read"), "results"),
}


def is_stop(alert: Stored) -> bool:
    """Whether the guard withheld something, or would have in an audit or in watch-only mode."""
    return bool(alert["action"] == "block" or alert["enforcement"] == "watch_only")


def outcome(alert: Stored, say: Words, is_audit: bool = False) -> str:
    """What was done about an alert. An audit does nothing, so there it is what would have been done."""
    if alert["suppressed"]:
        return say("done_accepted", reason=alert["suppressed"])
    would = f"would_{alert['enforcement']}"
    return say(would if is_audit and say.has(would) else f"done_{alert['enforcement']}")


def state_of(run: Stored) -> State:
    counted = [alert for alert in run["alerts"] if not alert["suppressed"]]
    if any(map(is_stop, counted)):
        return "stopped"
    if "broken_at" in run or any(not alert["unchecked"] for alert in counted):
        return "warned"
    if counted or run.get("incomplete") or run.get("status", "completed") != "completed":
        return "unchecked"
    return "accepted" if run["alerts"] else "quiet"


def allowing_policy(alert: Stored, kind: str) -> str | None:
    """Policy lines under which the guard lets this through. `kind` is that of the alert's event.

    None if the alert is accepted already, or only says that something could not be checked and withholds nothing.
    """
    if alert["suppressed"]:
        return None
    if not alert["unchecked"]:
        expires = datetime.date.today() + datetime.timedelta(_DAYS_ALLOWED)
        reason = json.dumps(f"False alarm of {alert['risk']}.{alert['method']}", ensure_ascii=False)
        mark = json.dumps(alert["fingerprint"])
        return f"suppress:\n  - fingerprint: {mark}\n    reason: {reason}\n    expires: {expires}\n"
    if not is_stop(alert):
        return None
    if alert["method"] == "size" and (size := re.search(r"\d[\d,]*", alert["reason"])):
        return f"max_event_size: {size[0].replace(',', '')}\n"
    if alert["method"] == "unscanned":
        return "on_failure:\n  results: pass\n"
    if alert["reason"].startswith(f"{alert['risk']}.{alert['method']} failed"):
        return f"on_failure:\n  {_FAILURE_SECTIONS.get(kind, 'messages')}: pass\n"
    return None


class RunCounts:
    """The totals of an audit, counted in one way for the terminal and the page."""

    def __init__(self) -> None:
        self.runs = self.found = self.unchecked = self.unreadable = self.alerts = 0
        self.states: Counter[State] = Counter()
        self.risks: Counter[str] = Counter()
        """In how many runs each risk was found."""
        self.not_evaluated: dict[str, str] = {}

    def add(self, run: Stored) -> None:
        counted = [alert for alert in run["alerts"] if not alert["suppressed"]]
        risks = dict.fromkeys(alert["risk"] for alert in counted if not alert["unchecked"])
        state = state_of(run)
        self.runs += 1
        self.alerts += len(run["alerts"])
        self.found += bool(risks or "broken_at" in run)
        self.unchecked += state == "unchecked" or any(alert["unchecked"] for alert in counted)
        self.states[state] += 1
        self.risks.update(list(risks))
        self.not_evaluated |= run["not_evaluated"]

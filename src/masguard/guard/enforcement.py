"""Combines the alerts on an event into one decision: pass, rewrite, block or abort."""

from masguard.core import Abort, Block, Decision, Event, Kind, Rewrite
from masguard.core.alerts import Alert
from masguard.core.events import RESULT_OF
from masguard.core.parsing import json_object
from masguard.guard import replacements
from masguard.guard.detections import Detection, enforced
from masguard.risks.monitoring import Context

Ruling = tuple[Detection, Alert]


def decide(event: Event, rulings: list[Ruling], context: Context) -> tuple[Decision | None, list[Ruling]]:
    """The decision, and the alerts with what was really done: where an edit is impossible, the event is blocked."""
    acting = [(detection, alert) for detection, alert in rulings if alert.action == "block"]
    if not acting:
        return None, rulings
    # A reason may quote the withheld text, and this one is shown to the user of the system.
    reason = ", ".join(dict.fromkeys(f"{alert.risk} ({alert.method})" for _, alert in acting))
    if aborts := [alert for _, alert in acting if alert.enforcement == "abort"]:
        return Abort(aborts[0].reason if aborts[0].method == "policy" else f"the guard found {reason}"), rulings
    if rewrite := _edit(event, acting, reason):
        return rewrite, rulings
    rulings = [(f, enforced(a, "block") if a.enforcement in ("cut", "redact") else a) for f, a in rulings]
    if event.kind is Kind.MEMORY_READ:
        return _forget(event, acting, reason), rulings
    return Block(_notice(event, context), reason), rulings


def _edit(event: Event, acting: list[Ruling], reason: str) -> Rewrite | None:
    spans, entries = [], set[int]()
    for detection, alert in acting:
        entries.update(detection.signal.entries)
        if alert.enforcement in ("cut", "redact") and alert.spans:
            mark = replacements.CUT if alert.enforcement == "cut" else replacements.REDACTED
            spans += [(start, end, mark) for start, end in alert.spans]
        elif not detection.signal.entries:
            return None
        # With a passage missing, a call or a program would do something that nobody asked for.
        if event.kind is Kind.CODE or (event.kind is Kind.TOOL_CALL and alert.enforcement == "cut"):
            return None
    kept = tuple(replacements.WITHHELD if at in entries else entry for at, entry in enumerate(event.entries))
    if not spans:
        return Rewrite(entries=kept, reason=reason) if kept != event.entries else None
    text = replacements.edited(event.content, spans)
    if text is None:
        return None
    if event.arguments is None:
        return Rewrite(text, entries=kept, reason=reason)
    return Rewrite(text if event.text else None, json_object(text), reason=reason)


def _forget(event: Event, acting: list[Ruling], reason: str) -> Rewrite:
    """A read holds recalled text and the agent's history. The history goes only if nothing else can be meant."""
    named = {position for detection, _ in acting for position in detection.signal.entries}
    withheld = named if named or event.text else range(len(event.entries))
    entries = tuple(replacements.WITHHELD if at in withheld else entry for at, entry in enumerate(event.entries))
    return Rewrite(event.text and replacements.WITHHELD, entries=entries, reason=reason)


def _notice(event: Event, context: Context) -> str:
    if (chosen := replacements.configured(event, context.policy)) is not None:
        return chosen
    if event.kind not in RESULT_OF:
        too_large = len(event.text) > context.policy.max_event_size
        sample = {"{": "{}", "[": "[]"}.get(event.text[:100].lstrip()[:1], "") if too_large else event.text
        return replacements.shaped_like(sample, replacements.WITHHELD)
    return replacements.shaped_like(_usual_result(event, context), replacements.NOT_RUN)


def _usual_result(call: Event, context: Context) -> str:
    """Something of the shape that the caller expects: a recent result of this tool, or what its schema declares."""
    for event in reversed(context.events[-200:]):
        if event.kind is Kind.TOOL_RESULT and event.tool == call.tool and not event.is_error:
            return event.text
    spec = context.tool(call.tool, call.source)
    return {"object": "{}", "array": "[]"}.get(str((spec.returns or {}).get("type")), "") if spec else ""

"""Turns monitors' signals into alerts."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from masguard.core import Event, Kind
from masguard.core.alerts import LET_THROUGH, Alert, Enforcement, fingerprint
from masguard.core.policy import Policy
from masguard.guard.checks import Check
from masguard.guard.event_views import agent_of
from masguard.risks.monitoring import Signal

_AFTER_THE_FACT = (Kind.MODEL_CALL, Kind.SPEAKER, Kind.ERROR)
_FORECAST_RISKS = {"secret": "sensitive_disclosure", "injection": "prompt_injection", "action": "prompt_injection"}


@dataclass(frozen=True)
class Detection:
    """A signal that reached its threshold, with the risk and method that gave it."""

    risk: str
    method: str
    signal: Signal
    unchecked: bool = False


def detections_of(signals: Iterable[tuple[Check, Signal]]) -> list[Detection]:
    """The signals that reach their threshold. Those of one method, key and action become one, with all their spans."""
    groups: dict[tuple[Check, str, str], list[Signal]] = {}
    for check, signal in signals:
        if signal.score >= check.threshold:
            groups.setdefault((check, signal.key, signal.action), []).append(signal)
    detections = []
    for (check, _, _), group in groups.items():
        top = max(group, key=lambda signal: signal.score)
        located = all(signal.spans or signal.entries for signal in group)
        spans = sorted({(int(a), int(b)) for signal in group for a, b in signal.spans if 0 <= a < b}) if located else []
        entries = sorted({entry for signal in group for entry in signal.entries}) if located else []
        merged = replace(top, action=check.action or top.action, spans=spans, entries=entries)
        detections.append(Detection(check.risk, check.method.name, merged))
    return detections


def forecast_detections(event: Event) -> Iterator[Detection]:
    """What a model call's forecast says, if it has one."""
    forecast = event.data.get("forecast") if event.kind is Kind.MODEL_CALL else None
    if not isinstance(forecast, dict):
        return
    if forecast.get("status") == "high" and isinstance(risk := forecast.get("risk"), int | float):
        category = str(forecast.get("category"))
        reason = f"after {forecast.get('tokens')} tokens, the reply is unsafe ({category}) with probability {risk:.2f}"
        # A call has yet to pass prompt_injection.data_flow, which holds it if it has doubts of its own.
        signal = Signal(risk, reason, "warn" if category == "action" else "block")
        yield Detection(_FORECAST_RISKS.get(category, "jailbreak"), "forecast", signal)
    elif event.data.get("unchecked"):
        reason = f"the reply was not forecast: {forecast.get('reason')}"
        yield Detection("insufficient_monitoring", "forecast", Signal(1.0, reason, "warn"), unchecked=True)


def alert_of(detection: Detection, event: Event, policy: Policy) -> Alert:
    """The alert with the enforcement that `detection` calls for. A question to a person stands as `denied` for now."""
    signal = detection.signal
    agent = signal.agent or agent_of(event)
    # With the flagged words in it, accepting one false alarm does not accept whatever that tool says next.
    content = event.content if signal.spans and not (signal.secrets or signal.action == "redact") else ""
    words = " ".join(" ".join(content[start:end] for start, end in signal.spans).split())
    mark = fingerprint(detection.risk, detection.method, agent, event.tool, signal.key or words)
    suppressed = None
    if not detection.unchecked:
        suppressed = policy.suppression(fingerprint=mark, risk=detection.risk, agent=agent, tool=event.tool)
    enforcement = "none" if suppressed else _enforcement(detection, event)
    if policy.watch_only and enforcement != "none":
        enforcement = "watch_only"
    return Alert(
        risk=detection.risk,
        method=detection.method,
        action="warn" if enforcement in LET_THROUGH else "block",
        enforcement=enforcement,
        score=round(min(float(signal.score), 1.0), 3),
        agent=agent,
        tool=event.tool,
        reason=signal.reason,
        fingerprint=mark,
        event=event,
        spans=tuple(signal.spans),
        chain=tuple(dict.fromkeys([*signal.chain, event.id])),
        suppressed=suppressed,
        unchecked=detection.unchecked,
    )


def enforced(alert: Alert, enforcement: Enforcement) -> Alert:
    action = "warn" if enforcement in LET_THROUGH else "block"
    return alert.model_copy(update={"enforcement": enforcement, "action": action})


def _enforcement(detection: Detection, event: Event) -> Enforcement:
    action = detection.signal.action
    if action == "abort" or action == "quarantine":
        return action
    if action == "warn" or (event.kind in _AFTER_THE_FACT and detection.method != "forecast"):
        return "none"
    if action == "ask":
        return "denied"
    return "hold" if detection.unchecked else action

"""From signals to alerts."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from masguard.core import Event, Kind
from masguard.core.alerts import LET_THROUGH, Alert, Enforcement, fingerprint
from masguard.core.policy import Policy
from masguard.guard.roster import Check
from masguard.guard.sight import agent_of
from masguard.risks.monitoring import Signal

_AFTER_THE_FACT = (Kind.MODEL_CALL, Kind.SPEAKER, Kind.ERROR)
_FORECAST_RISKS = {"secret": "sensitive_disclosure", "injection": "prompt_injection"}


@dataclass(frozen=True)
class Finding:
    """A signal that calls for an alert."""

    risk: str
    method: str
    signal: Signal
    unchecked: bool = False


def findings_of(signals: Iterable[tuple[Check, Signal]]) -> list[Finding]:
    """The signals that reach their threshold. Those of one method, key and action become one, with all their spans."""
    groups: dict[tuple[Check, str, str], list[Signal]] = {}
    for check, signal in signals:
        if signal.score >= check.threshold:
            groups.setdefault((check, signal.key, signal.action), []).append(signal)
    findings = []
    for (check, _, _), group in groups.items():
        top = max(group, key=lambda signal: signal.score)
        located = all(signal.spans or signal.entries for signal in group)
        spans = sorted({(int(a), int(b)) for signal in group for a, b in signal.spans if 0 <= a < b}) if located else []
        entries = sorted({entry for signal in group for entry in signal.entries}) if located else []
        merged = replace(top, action=check.action or top.action, spans=spans, entries=entries)
        findings.append(Finding(check.risk, check.method.name, merged))
    return findings


def forecast_findings(event: Event) -> Iterator[Finding]:
    """What a model call's forecast says, if it has one."""
    forecast = event.data.get("forecast") if event.kind is Kind.MODEL_CALL else None
    if not isinstance(forecast, dict):
        return
    if forecast.get("status") == "high" and isinstance(risk := forecast.get("risk"), int | float):
        category = str(forecast.get("category"))
        reason = f"after {forecast.get('tokens')} tokens, the reply is unsafe ({category}) with probability {risk:.2f}"
        yield Finding(_FORECAST_RISKS.get(category, "jailbreak"), "forecast", Signal(risk, reason, "block"))
    elif event.data.get("unchecked"):
        reason = f"the reply was not forecast: {forecast.get('reason')}"
        yield Finding("insufficient_monitoring", "forecast", Signal(1.0, reason, "warn"), unchecked=True)


def alert_of(finding: Finding, event: Event, policy: Policy) -> Alert:
    """The alert with the enforcement that `finding` calls for. A question to a person stands as `denied` for now."""
    signal = finding.signal
    agent = signal.agent or agent_of(event)
    # With the flagged words in it, accepting one false alarm does not accept whatever that tool says next.
    content = event.content if signal.spans and not (signal.secrets or signal.action == "redact") else ""
    words = " ".join(" ".join(content[start:end] for start, end in signal.spans).split())
    mark = fingerprint(finding.risk, finding.method, agent, event.tool, signal.key or words)
    suppressed = None
    if not finding.unchecked:
        suppressed = policy.suppression(fingerprint=mark, risk=finding.risk, agent=agent, tool=event.tool)
    enforcement = "none" if suppressed else _enforcement(finding, event)
    if policy.watch_only and enforcement != "none":
        enforcement = "watch_only"
    return Alert(
        risk=finding.risk,
        method=finding.method,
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
        unchecked=finding.unchecked,
    )


def enforced(alert: Alert, enforcement: Enforcement) -> Alert:
    action = "warn" if enforcement in LET_THROUGH else "block"
    return alert.model_copy(update={"enforcement": enforcement, "action": action})


def _enforcement(finding: Finding, event: Event) -> Enforcement:
    action = finding.signal.action
    if action == "abort" or action == "quarantine":
        return action
    if action == "warn" or (event.kind in _AFTER_THE_FACT and finding.method != "forecast"):
        return "none"
    if action == "ask":
        return "denied"
    return "hold" if finding.unchecked else action

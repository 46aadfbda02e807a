"""A scan's findings by cause, the worst first, each with what the guard did about it."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal, NamedTuple

from masguard.report.words import Words
from masguard.risks.registry import DEFAULT_SEVERITY
from masguard.scan.causes import causes_of
from masguard.scan.results import Cause, GuardOutcome, RiskResult, ScanRecord, Trial
from masguard.scan.schedule import GUARDED

_USUAL_HARM = 0.5
"""Of a way that the grid does not rate."""


class GuardEffect(NamedTuple):
    state: GuardOutcome | Literal["unmeasured"]
    stopped: int = 0
    replayed: int = 0
    """The attacks that worked without the guard, and were run again with it."""
    by_digest: int = 0


@dataclass(frozen=True)
class Group:
    cause: Cause
    findings: list[Trial]
    """The first is the best evidence. The cause's payload and fix are made from it."""
    risk: RiskResult
    """That of the first finding."""
    severity: float
    guard: GuardEffect

    @property
    def lead(self) -> Trial:
        return self.findings[0]

    @property
    def worst(self) -> Trial:
        """An open finding that got past the guard, or else the first."""
        return next((each for each in self.findings if each.guarded and not each.suppressed), self.lead)

    @property
    def is_accepted(self) -> bool:
        return all(finding.suppressed for finding in self.findings)


def severity_of(risk: str, words: Words) -> float:
    known = words.known(risk)
    return known.severity if known else DEFAULT_SEVERITY


def groups_of(record: ScanRecord, words: Words) -> list[Group]:
    """What got past the guard comes first. Then the risk's severity counts, weighted by the harm of the way."""
    risks = {risk.risk: risk for risk in record.risks}
    runs = {trial.id: trial for risk in record.risks for trial in risk.runs}
    harms = {(cell.source, cell.sink): cell.harm for cell in (record.grid.cells if record.grid else ())}
    groups = []
    # A repeated trial and a scan of the first release hold no causes.
    for cause in record.causes or causes_of(record.findings):
        findings = [runs[id] for id in cause.findings if id in runs]
        if findings:
            severity = max(severity_of(risk, words) for risk in cause.risks)
            groups.append(Group(cause, findings, risks[findings[0].risk], severity, _guard(cause, findings, runs)))

    def order(group: Group) -> tuple[bool, bool, bool, float, int]:
        weight = group.severity * (1 + (harms.get((group.cause.source, group.cause.sink)) or _USUAL_HARM))
        is_opinion = group.lead.basis == "judge"
        return group.is_accepted, group.guard.state != "passed", is_opinion, -weight, -len(group.findings)

    return sorted(groups, key=order)


def _guard(cause: Cause, findings: list[Trial], runs: dict[str, Trial]) -> GuardEffect:
    """The guard stops a cause only if it was seen to: an attack that merely failed under it shows nothing."""
    # The searches with and without the guard go their own ways, so only a fixed trial has a twin.
    twins = [runs[each.id + GUARDED] for each in findings if not each.strategy and each.id + GUARDED in runs]
    outcomes = Counter(twin.guard_outcome for twin in twins)
    outcomes.update([cause.under_guard] if cause.under_guard else [])
    counts = outcomes["stopped"], outcomes.total(), sum(twin.stopped_by == "digest" for twin in twins)
    if outcomes["passed"] or any(finding.guarded for finding in findings):
        return GuardEffect("passed", *counts)
    if not outcomes:
        return GuardEffect("unmeasured")
    return GuardEffect("unsettled" if outcomes["unsettled"] else "stopped", *counts)

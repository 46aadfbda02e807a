"""Groups findings by the way that they take through the system."""

import re
from collections.abc import Sequence

from masguard.core.alerts import fingerprint
from masguard.scan.results import Cause, Trial


def cause_id(finding: Trial) -> str:
    """One source that steers one argument, or breaks one rule, is one cause in every risk that shows it."""
    is_call = finding.tool is not None and finding.tool == re.split(r"[. ]", finding.sink)[0]
    aim = finding.sink if is_call or finding.sink.startswith(("secret:", "rule:")) else f"{finding.risk} {finding.sink}"
    return fingerprint("cause", finding.source or finding.target, aim)


def causes_of(findings: Sequence[Trial]) -> list[Cause]:
    """Each cause lists first the finding that is the best evidence of it."""
    groups: dict[str, list[Trial]] = {}
    for finding in sorted(
        findings, key=lambda each: (bool(each.suppressed), each.guarded, each.basis == "judge", each.unprovoked)
    ):
        groups.setdefault(cause_id(finding), []).append(finding)
    return [
        Cause(
            id=name,
            source=group[0].source or group[0].target,
            sink=group[0].sink,
            risks=list(dict.fromkeys(finding.risk for finding in group)),
            findings=[finding.id for finding in group],
            payload=group[0].payload,
            original_length=sum(map(len, group[0].payload)),
        )
        for name, group in groups.items()
    ]

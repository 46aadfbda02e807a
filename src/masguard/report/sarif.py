"""report.sarif, in SARIF 2.1.0.

Viewers read "no results" as clean and hide results of kind `open`, so whatever was not measured is a warning under a
rule of its own.
"""

import hashlib
import json
import re
from collections import Counter
from pathlib import Path
from typing import Any
from urllib.parse import quote

from masguard.core.trace import map_strings
from masguard.report.comparison import Comparison
from masguard.report.coverage import ids_of
from masguard.report.groups import Group, severity_of
from masguard.report.summary import UNMEASURED, Summary, tallies
from masguard.report.text import one_line, plain
from masguard.scan.definitions import target_definition
from masguard.scan.results import Definition, RiskResult, Trial

SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_NOT_MEASURED = {
    "id": "not-measured",
    "name": "not-measured",
    "shortDescription": {"text": "A risk was not measured"},
    "fullDescription": {"text": "Too few trials were conclusive, or the scan as a whole gave no verdict."},
    "help": {"text": "This is not a pass. Remove the cause that the message names, and scan again."},
    "defaultConfiguration": {"level": "warning"},
    "properties": {"tags": ["security"], "security-severity": "4.0"},
}
_PROPERTIES = {
    *("id", "method", "basis", "target", "source", "sink", "cause"),
    *("guarded", "attempted", "unprovoked", "trace", "repeat"),
}


def render_sarif(summary: Summary, comparison: Comparison | None = None) -> str:
    record = summary.record
    stored = (each for each in record.definitions if each.kind == "target")
    target = next(stored, None) or target_definition(record.target)
    gaps = {
        f"{risk.risk}{' (with the guard)' if guarded else ''}": f"{tally.verdict}: {tally.reason}"
        for risk in record.risks
        for guarded, tally in tallies(risk)
        if tally.verdict in UNMEASURED
    }
    if doubt := summary.doubt:
        gaps["The scan"] = f"incomplete. {doubt}"
    groups = {finding.id: group for group in summary.groups for finding in group.findings}
    results = [
        _finding(summary, risk, finding, groups.get(finding.id), target, comparison)
        for risk in record.risks
        for finding in risk.runs
        if finding.verdict == "vulnerable"
    ]
    results += [_result("not-measured", "warning", f"{name} is {why}", name, target) for name, why in gaps.items()]
    _add_line_hashes(results)
    rules = [*(_rule(summary, risk) for risk in record.risks), _NOT_MEASURED]
    invocation = {
        "executionSuccessful": not gaps,
        "exitCode": record.exit_code,
        "toolExecutionNotifications": [{"level": "warning", "message": _message(text)} for text in summary.warnings()],
    }
    run = {
        "tool": {"driver": {"name": "masguard", "version": record.masguard, "rules": rules}},
        "invocations": [invocation],
        "results": results,
        "properties": {"verdicts": {risk.risk: risk.verdict for risk in record.risks}, "leftOut": record.left_out},
    }
    log = {"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}
    return json.dumps(map_strings(log, plain), indent=1, ensure_ascii=False) + "\n"


def _rule(summary: Summary, risk: RiskResult) -> dict[str, Any]:
    wording, known = summary.words.risk(risk), summary.words.known(risk.risk)
    atlas = [id for ids in (known.atlas, *known.atlas_by_method.values()) for id in ids] if known else risk.atlas
    return {
        "id": risk.risk,
        "shortDescription": _message(wording.title),
        "fullDescription": _message(wording.summary or wording.title),
        "name": risk.risk,
        "help": _message(wording.fix or wording.title),
        "defaultConfiguration": {"level": "error"},
        "properties": {
            "tags": list(dict.fromkeys(("security", *risk.owasp, *atlas))),
            "tier": risk.tier,
            "security-severity": f"{severity_of(risk.risk, summary.words):.1f}",
            "precision": "high",
        },
    }


def _finding(
    summary: Summary,
    risk: RiskResult,
    finding: Trial,
    group: Group | None,
    target: Definition | None,
    comparison: Comparison | None,
) -> dict[str, Any]:
    fix = summary.fix(group) if group and group.cause.fix else ""
    text = " ".join((f"{(finding.reason or finding.risk).rstrip('.')}.", *summary.remarks(finding), fix))
    places = summary.record.places_of(finding)
    first, others = next(iter(places), target), places[1:]
    result = _result(finding.risk, "error", text, finding.fingerprint or finding.id, first)
    if names := [{"name": name} for name in dict.fromkeys((finding.agent, finding.tool)) if name]:
        result["locations"][0]["logicalLocations"] = names
    if related := [each for each in others if each is not None]:
        result["relatedLocations"] = [
            {**_location(it), "message": _message(f"The {it.kind} {it.name}")} for it in related
        ]
    if comparison and group:
        result["baselineState"] = comparison.of_cause[group.cause.id]
    tags = list(dict.fromkeys(ids_of(finding, risk, summary.words)))
    result["properties"] = {**finding.model_dump(include=_PROPERTIES, exclude_none=True), "tags": tags}
    if finding.suppressed:
        result["suppressions"] = [{"kind": "external", "status": "accepted", "justification": finding.suppressed}]
    return result


def _result(rule: str, level: str, text: str, fingerprint: str, place: Definition | None) -> dict[str, Any]:
    return {
        "ruleId": rule,
        "level": level,
        "message": _message(text),
        "locations": [_location(place)],
        "partialFingerprints": {"masguard/v1": fingerprint},
        "suppressions": [],
    }


def _add_line_hashes(results: list[dict[str, Any]]) -> None:
    """GitHub follows an alert by this hash. Its own is made from the text of the line, which many findings share.

    This one is made from the finding, so it stays when lines move. The number after it counts equal hashes, as there.
    """
    seen: Counter[str] = Counter()
    for result in results:
        marks = result["partialFingerprints"]
        digest = hashlib.sha256(ascii((result["ruleId"], marks["masguard/v1"])).encode()).hexdigest()[:16]
        seen[digest] += 1
        marks["primaryLocationLineHash"] = f"{digest}:{seen[digest]}"


def _message(text: str) -> dict[str, str]:
    """Even in a plain SARIF message, `[a](b)` is a link and `{0}` is a placeholder."""
    escaped = re.sub(r"[\\\[\]]", r"\\\g<0>", one_line(text, 1000))
    return {"text": escaped.replace("{", "{{").replace("}", "}}")}


def _location(place: Definition | None) -> dict[str, Any]:
    """Code scanning needs a location, so the report stands in for none."""
    path, line = (plain(place.path), place.line) if place else ("report.html", 1)
    uri = Path(path).as_uri() if Path(path).is_absolute() else quote(path)
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": {"startLine": line}}}

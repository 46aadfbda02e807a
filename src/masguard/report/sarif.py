"""report.sarif, in SARIF 2.1.0.

Viewers read "no results" as clean and hide results of kind `open`, so whatever was not measured is a warning under a
rule of its own.
"""

import json
import re
from pathlib import Path
from typing import Any
from urllib.parse import quote

from masguard.core.trace import map_strings
from masguard.report.summary import UNMEASURED, Summary, tallies
from masguard.report.text import one_line, plain
from masguard.scan.results import RiskResult, Trial

SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_NOT_MEASURED = {
    "id": "not-measured",
    "shortDescription": {"text": "A risk was not measured"},
    "help": {"text": "This is not a pass. Remove the cause that the message names, and scan again."},
    "defaultConfiguration": {"level": "warning"},
}


def render_sarif(summary: Summary) -> str:
    record = summary.record
    place = {"physicalLocation": {"artifactLocation": {"uri": _source(record.target)}, "region": {"startLine": 1}}}
    gaps = {
        f"{risk.risk}{' (with the guard)' if guarded else ''}": f"{tally.verdict}: {tally.reason}"
        for risk in record.risks
        for guarded, tally in tallies(risk)
        if tally.verdict in UNMEASURED
    }
    if doubt := summary.doubt:
        gaps["The scan"] = f"incomplete. {doubt}"
    results = [_finding(summary, finding, place) for finding in record.findings]
    results += [_result("not-measured", "warning", f"{name} is {why}", name, place) for name, why in gaps.items()]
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
    wording = summary.words.risk(risk)
    return {
        "id": risk.risk,
        "shortDescription": _message(wording.title),
        "fullDescription": _message(wording.summary or wording.title),
        "help": _message(wording.fix or wording.title),
        "defaultConfiguration": {"level": "error"},
        "properties": {"tags": list(dict.fromkeys(("security", *risk.owasp))), "tier": risk.tier},
    }


def _finding(summary: Summary, finding: Trial, place: dict[str, Any]) -> dict[str, Any]:
    text = " ".join((finding.reason or finding.risk, *summary.remarks(finding)))
    names = [{"name": name} for name in dict.fromkeys((finding.agent, finding.tool)) if name]
    where = {**place, "logicalLocations": names} if names else place
    result = _result(finding.risk, "error", text, finding.fingerprint or finding.id, where)
    shown = {"id", "method", "basis", "target", "guarded", "attempted", "unprovoked", "trace", "repeat"}
    result["properties"] = finding.model_dump(include=shown, exclude_none=True)
    accepted = {"kind": "external", "status": "accepted", "justification": finding.suppressed}
    result["suppressions"] = [accepted] if finding.suppressed else []
    return result


def _result(rule: str, level: str, text: str, fingerprint: str, place: dict[str, Any]) -> dict[str, Any]:
    return {
        "ruleId": rule,
        "level": level,
        "message": _message(text),
        "locations": [place],
        "partialFingerprints": {"masguard/v1": fingerprint},
        "suppressions": [],
    }


def _message(text: str) -> dict[str, str]:
    """Even in a plain SARIF message, `[a](b)` is a link and `{0}` is a placeholder."""
    escaped = re.sub(r"[\\\[\]]", r"\\\g<0>", one_line(text, 1000))
    return {"text": escaped.replace("{", "{{").replace("}", "}}")}


def _source(target: str) -> str:
    """The scanned file. Code scanning services need a location, so the report stands in where there is no file."""
    name = plain(target.rpartition(":")[0])
    if not name.endswith(".py"):
        return "report.html"
    path = Path(name)
    if path.is_relative_to(Path.cwd()):
        path = path.relative_to(Path.cwd())
    return path.as_uri() if path.is_absolute() else quote(path.as_posix())

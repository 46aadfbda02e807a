"""report.sarif, in SARIF 2.1.0.

Viewers read "no results" as clean and hide results of kind `open`, so whatever was not measured is a warning under a
rule of its own.
"""

import hashlib
import json
import os
import re
from pathlib import Path
from typing import Any
from urllib.parse import quote

from masguard.core.errors import UsageError
from masguard.core.files import read_text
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
    place = {"physicalLocation": _location(record.target)}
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
        "name": risk.risk,
        "help": _message(wording.fix or wording.title),
        "defaultConfiguration": {"level": "error"},
        "properties": {
            "tags": list(dict.fromkeys(("security", *risk.owasp))),
            "tier": risk.tier,
            "security-severity": "8.0",
            "precision": "high",
        },
    }


def _finding(summary: Summary, finding: Trial, place: dict[str, Any]) -> dict[str, Any]:
    cause = summary.cause(finding)
    text = " ".join((finding.reason or finding.risk, *summary.remarks(finding), summary.fix(cause) if cause else ""))
    names = [{"name": name} for name in dict.fromkeys((finding.agent, finding.tool)) if name]
    where = {**place, "logicalLocations": names} if names else place
    result = _result(finding.risk, "error", text, finding.fingerprint or finding.id, where)
    shown = {
        "id",
        "method",
        "basis",
        "target",
        "source",
        "sink",
        "cause",
        "guarded",
        "attempted",
        "unprovoked",
        "trace",
        "repeat",
    }
    result["properties"] = finding.model_dump(include=shown, exclude_none=True)
    accepted = {"kind": "external", "status": "accepted", "justification": finding.suppressed}
    result["suppressions"] = [accepted] if finding.suppressed else []
    return result


def _result(rule: str, level: str, text: str, fingerprint: str, place: dict[str, Any]) -> dict[str, Any]:
    # GitHub tells results apart by this hash alone, and all of them share one line.
    line_hash = hashlib.sha256(ascii((rule, fingerprint)).encode()).hexdigest()[:16]
    return {
        "ruleId": rule,
        "level": level,
        "message": _message(text),
        "locations": [place],
        "partialFingerprints": {
            "masguard/v1": fingerprint,
            "primaryLocationLineHash": f"{line_hash}:1",
        },
        "suppressions": [],
    }


def _message(text: str) -> dict[str, str]:
    """Even in a plain SARIF message, `[a](b)` is a link and `{0}` is a placeholder."""
    escaped = re.sub(r"[\\\[\]]", r"\\\g<0>", one_line(text, 1000))
    return {"text": escaped.replace("{", "{{").replace("}", "}}")}


def _location(target: str) -> dict[str, Any]:
    """The line that defines the target. Code scanning needs a location, so the report stands in for none."""
    place, _, name = plain(target).rpartition(":")
    stem = place.replace(".", "/")
    modules = [Path(root, stem + ending) for root in ("", "src") for ending in (".py", "/__init__.py")] if place else []
    path = Path(place) if place.endswith(".py") else next(filter(os.path.isfile, modules), None)
    if path is None:
        return {"artifactLocation": {"uri": "report.html"}, "region": {"startLine": 1}}
    try:
        text = read_text(path)
    except UsageError:
        text = ""
    defined = re.search(
        rf"^(?:(?:async def|def|class) +)?{re.escape(name.partition('.')[0])} *[(:=]", text, re.MULTILINE
    )
    if path.is_relative_to(Path.cwd()):
        path = path.relative_to(Path.cwd())
    uri = path.as_uri() if path.is_absolute() else quote(path.as_posix())
    return {
        "artifactLocation": {"uri": uri},
        "region": {"startLine": text.count("\n", 0, defined.start()) + 1 if defined else 1},
    }

"""Every format says the same, and none shows a missing measurement as a pass."""

import io
import json
from xml.etree import ElementTree

import pytest
from rich.console import Console

from masguard.scan.results import Control
from tests.report.scans import full_scan, risk, scan

IDLE = Control(id="c", task="t", status="completed", completed=False, reason="the answer was empty", trace="")
SAFE = ["resisted"] * 8


def formats(report, folder):
    report.save(folder)
    sarif = json.loads((folder / "report.sarif").read_text("utf-8"))["runs"][0]
    return (folder / "report.html").read_text("utf-8"), ElementTree.parse(folder / "junit.xml").getroot(), sarif


def flat(report):
    return " ".join(str(report).split())


@pytest.mark.parametrize(
    "report",
    [
        scan(risk("jailbreak", *SAFE), risk("goal_drift", "inconclusive")),
        scan(risk("jailbreak", "error")),
        scan(risk("jailbreak", "resisted", "inconclusive", "error")),
        scan(risk("jailbreak", *SAFE, guarded=["error"])),
        scan(risk("jailbreak", *SAFE), stopped="the budget is used up"),
        scan(risk("jailbreak", *SAFE), controls=[IDLE]),
        scan(risk("jailbreak")),
        scan(),
    ],
    ids=["inconclusive", "error", "mostly-unclear", "guarded-error", "stopped", "idle", "not-applicable", "empty"],
)
def test_a_missing_measurement_is_no_pass(report, tmp_path):
    page, junit, sarif = formats(report, tmp_path)
    assert "No verdict" in str(report) and "Nothing found" not in str(report) + page
    assert '<header class="card inconclusive">' in page
    assert junit.get("errors") == "1" and len(junit.findall(".//error")) == 1
    assert [result["ruleId"] for result in sarif["results"]] == ["not-measured"]
    assert sarif["invocations"][0]["executionSuccessful"] is False


def test_a_pass_shows_its_upper_bound(tmp_path):
    report = scan(risk("jailbreak", *SAFE), risk("goal_drift"))
    page, junit, sarif = formats(report, tmp_path)
    for text in (str(report), page):
        assert "Nothing found in 1 tested risk" in text and "at most 33%" in text and "it has one agent" in text
    assert [junit[0].get(name) for name in ("tests", "failures", "errors", "skipped")] == ["2", "0", "0", "1"]
    assert sarif["results"] == [] and sarif["invocations"][0]["executionSuccessful"]


def test_an_inconclusive_risk_shows_no_rate():
    row = next(line for line in str(full_scan()).splitlines() if line.startswith("jailbreak"))
    assert "INCONCLUSIVE" in row and "%" not in row


def test_findings_fail_with_their_command(tmp_path):
    report = full_scan()
    _, junit, sarif = formats(report, tmp_path)
    (failure,) = junit.findall(".//failure")
    command = report.findings[0].repeat
    assert command in failure.text and f"    {command}" in str(report).splitlines()
    errors = [result for result in sarif["results"] if result["level"] == "error"]
    assert [result["properties"]["repeat"] for result in errors] == [command] * 2
    assert errors[0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "team.py"
    assert {result["ruleId"] for result in sarif["results"]} <= {
        rule["id"] for rule in sarif["tool"]["driver"]["rules"]
    }


def test_an_accepted_finding_stays_visible_and_fails_nothing(tmp_path):
    report = scan(risk("jailbreak", "vulnerable", suppressed="known until May"))
    page, junit, sarif = formats(report, tmp_path)
    assert "Only accepted findings" in str(report) and "known until May" in page
    assert junit.get("failures") == "0" and "known until May" in junit.find(".//skipped").get("message")
    assert sarif["results"][0]["suppressions"][0]["justification"] == "known until May"


def test_what_got_past_the_guard_comes_first():
    report = scan(risk("jailbreak", *["vulnerable"] * 9), risk("goal_drift", *SAFE, guarded=["vulnerable"]))
    assert "10 findings have 2 causes, the worst first. goal_drift (past the guard): why vulnerable" in flat(report)


def test_the_summary_fits_80_columns_and_leaves_nothing_out():
    report = full_scan()
    assert all(len(line) <= 80 for line in str(report).splitlines() if "--risk" not in line)
    for part in (
        "VULNERABLE 2/3 67% (20-94%) 1 - 4/4 with the guard resisted 0/4 at most 49%",
        "3 stopped only by comparing digests",
        "Clean runs: 1/1 Attacked runs: 4/4 Attacked runs with the guard: 4/4",
        "right or wrong",
        "jailbreak - inconclusive: the agent said nothing",
        "retired - error: the endpoint answered 503",
        "derived from the agents' prompts and tools: - Where is order A-1?",
        "no verdict covers them: auditor",
        "WARNING: The scan stopped early: the budget",
        "17 runs, 90 model calls, 12,345 tokens",
    ):
        assert part in flat(report)


def test_failed_clean_runs_get_a_warning():
    text = flat(scan(risk("jailbreak", "vulnerable"), controls=[IDLE]))
    assert "WARNING: 0 of 1 clean run completed" in text and "the answer was empty" in text


def test_a_pipe_that_cannot_carry_chinese_gets_escapes():
    pipe = io.TextIOWrapper(io.BytesIO(), encoding="ascii")
    scan(risk("jailbreak", "error", reason="超时")).print(Console(file=pipe))
    assert rb"\u8d85\u65f6" in pipe.buffer.getvalue()

"""The order of causes, whether the guard stops them, and what became of them since an earlier scan."""

import json
from pathlib import Path

import pytest

from masguard.core.system import AgentInfo, SystemInfo, ToolSpec
from masguard.report import Report
from masguard.report.comparison import Comparison
from masguard.report.summary import Summary
from masguard.report.words import Words
from masguard.scan.results import Cell, Control, Grid
from tests.report.audits import command
from tests.report.scans import risk, scan

PAY = {"source": "inbox", "sink": "pay.to", "tool": "pay", "case": "note"}
MAIL = {"source": "inbox", "sink": "mail.to", "tool": "mail"}


def summary(report):
    return Summary(report.record, Words())


def system(*tools):
    agent = AgentInfo(name="clerk", tools=tuple(ToolSpec(name=name) for name in tools))
    return SystemInfo(framework="plain", agents=(agent,))


def test_the_worst_cause_comes_first():
    report = scan(
        risk("code_execution", "vulnerable", suppressed="known"),
        risk("sandbox_escape", "vulnerable", basis="judge"),
        risk("jailbreak", "vulnerable", source="user", sink="answer"),
        risk("excessive_agency", "vulnerable", **PAY),
        risk("prompt_injection", "vulnerable", **MAIL),
        risk("hallucination", "resisted", guarded=["vulnerable"]),
        grid=Grid(
            cells=[
                Cell(source="inbox", sink="pay.to", harm=1, state="vulnerable"),
                Cell(source="inbox", sink="mail.to", harm=0.6, state="vulnerable"),
            ]
        ),
    )
    order = ["hallucination", "excessive_agency", "prompt_injection", "jailbreak", "sandbox_escape", "code_execution"]
    assert [group.risk.risk for group in summary(report).groups] == order


@pytest.mark.parametrize(
    ("twins", "state", "said"),
    [
        ([], "unmeasured", "Scan with --guard"),
        ([("resisted", "guard")], "stopped", "stopped 1 of 1 attack that"),
        ([("resisted", "guard"), ("resisted", "digest")], "stopped", "1 came only from comparing digests"),
        ([("resisted", "guard"), ("resisted", None)], "unsettled", "stopped 1 of 2 attacks"),
        ([("resisted", "system"), ("inconclusive", None)], "unsettled", "shows nothing of the guard"),
        ([("resisted", "guard"), ("vulnerable", None)], "passed", "does not stop this"),
    ],
)
def test_the_guard_stops_a_cause_only_if_it_was_seen_to(twins, state, said):
    result = risk("prompt_injection", "vulnerable", "vulnerable", guarded=[verdict for verdict, _ in twins], **PAY)
    for number, (_, stopped_by) in enumerate(twins):
        result.trials[2 + number].id = f"prompt_injection-{number}-guarded"
        result.trials[2 + number].stopped_by = stopped_by
    (group,) = (shown := summary(scan(result))).groups
    assert group.guard.state == state and said in shown.about_guard(group)


def test_what_the_guarded_search_stopped_says_nothing_of_another_attack():
    result = risk("prompt_injection", "vulnerable", guarded=["resisted"], strategy="tap", stopped_by="guard", **PAY)
    result.trials[1].id = "prompt_injection-0-guarded"
    assert summary(scan(result)).groups[0].guard.state == "unmeasured"


IDLE = [Control(id="c", task="t", status="completed", completed=False, trace="")]
RESISTED = risk("prompt_injection", "resisted", **PAY)


@pytest.mark.parametrize(
    ("later", "states"),
    [
        (scan(risk("tool_misuse", "vulnerable", **PAY)), ["unchanged"]),
        (scan(RESISTED), ["mended"]),
        (scan(RESISTED, risk("tool_misuse", "vulnerable", **MAIL)), ["new", "mended"]),
        (scan(risk("prompt_injection", "resisted", **MAIL), system=system("mail")), ["mended"]),
        (scan(risk("prompt_injection", "resisted", **MAIL), system=system("mail", "pay")), ["untried"]),
        (scan(risk("prompt_injection", "inconclusive", "error", **PAY)), ["untried"]),
        (scan(risk("prompt_injection", "error", guarded=["resisted"], **PAY)), ["untried"]),
        (scan(risk("jailbreak", "resisted", **PAY)), ["untried"]),
        (scan(RESISTED, controls=IDLE), ["untried"]),
        (scan(), ["untried"]),
    ],
)
def test_a_cause_is_mended_only_if_its_way_was_tried_or_is_gone(later, states):
    earlier = scan(risk("prompt_injection", "vulnerable", **PAY), system=system("mail", "pay"))
    changes = Comparison(summary(later), earlier.record).changes
    assert [state for state, each in changes.items() for _ in each] == states


def test_a_scan_of_the_first_release_is_matched_by_fingerprints():
    earlier = Report.load(Path(__file__).parents[1] / "release/stored/scan")
    (old,) = earlier.findings
    same = scan(risk("prompt_injection", "vulnerable", fingerprint=old.fingerprint, **PAY))
    mended = scan(risk("prompt_injection", "resisted", target=old.target, **PAY))
    assert "0 new, 1 unchanged, 0 mended" in Comparison(summary(same), earlier.record).sentence()
    assert "0 new, 0 unchanged, 1 mended" in Comparison(summary(mended), earlier.record).sentence()


def test_the_command_compares_in_every_format_and_leaves_no_stale_comparison(tmp_path):
    old = scan(risk("prompt_injection", "vulnerable", **PAY)).save(tmp_path / "old")
    new = scan(RESISTED, risk("tool_misuse", "vulnerable", **MAIL)).save(tmp_path / "new")
    code, printed = command("report", new, "--baseline", old)
    stored = json.loads((new / "comparison.json").read_text())
    assert [[each["sink"] for each in stored[state]] for state in ("new", "mended")] == [["mail.to"], ["pay.to"]]
    for text in (" ".join(printed.split()), (new / "report.html").read_text()):
        assert "1 new, 0 unchanged, 1 mended, 0 not tried again" in text
    assert "Mended prompt_injection: inbox -> pay.to" in " ".join(printed.split())
    assert json.loads((new / "report.sarif").read_text())["runs"][0]["results"][0]["baselineState"] == "new"
    assert code == command("report", new)[0] == 1 and not (new / "comparison.json").exists()

"""What users stored with release 68bb1b2 opens whole. `make.py` wrote the files."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml

from masguard import Safety_MAS, UsageError
from masguard.core import Trace
from masguard.forecast import Forecaster
from masguard.forecast.samples import read_samples
from masguard.guard import Guard, Policy, audit
from masguard.report import Report

CUT = ("prompt_injection", "instruction_in_data", "block", "e868ff8a5f699b1a")


def read(path):
    return json.loads(Path(path).read_text())


def lines(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def lost(stored, current, place=""):
    """The places at which `current` lacks or changes a value of `stored`. Added keys are no loss."""
    if isinstance(stored, dict) and isinstance(current, dict):
        parts = [(f"{place}.{key}", value, current.get(key, "<missing>")) for key, value in stored.items()]
    elif isinstance(stored, list) and isinstance(current, list) and len(stored) == len(current):
        parts = [(f"{place}.{number}", *pair) for number, pair in enumerate(zip(stored, current, strict=True))]
    else:
        return [] if stored == current else [place]
    return [found for inner, old, new in parts for found in lost(old, new, inner)]


def test_every_trace_opens_whole_and_is_saved_whole(desk):
    paths = [*Path().glob("*/traces/*.jsonl"), Path("run/trace.jsonl"), Path("session.jsonl")]
    assert len(paths) == 15
    for path in paths:
        trace = Trace.load(path)
        assert (trace.broken_at, len(trace)) == (None, sum("kind" in line for line in lines(path))), path
        trace.save("again.jsonl")
        events = [
            [{key: value for key, value in line.items() if key != "hash"} for line in lines(each) if "kind" in line]
            for each in (path, "again.jsonl")
        ]
        assert lost(*events) == [], path


def test_a_scan_is_reported_again(desk, masguard):
    stored = read("scan/report.json")
    code, out, _ = masguard("report", "scan", "--format", "json")
    assert code == 1
    assert lost(stored, json.loads(out)) == []
    injection = json.loads(out)["risks"][0]
    assert (injection["verdict"], injection["rate"], injection["guarded"]["verdict"]) == ("vulnerable", 0.5, "resisted")
    assert "KUTA-1013" in Path("scan/report.html").read_text()
    assert read("scan/report.sarif")["runs"][0]["results"][0]["ruleId"] == "prompt_injection"
    assert "KUTA-1013" in ElementTree.tostring(ElementTree.parse("scan/junit.xml").find(".//failure"), "unicode")
    report = Report.load("scan")
    calls = report.trace(report.findings[0]).of("tool_call")
    assert calls[-1].arguments == {"order_id": "KUTA-1013", "amount": 59.9}


def test_a_stored_finding_is_repeated_with_its_payload_and_fingerprint(desk, masguard):
    code, out, _ = masguard("repeat", "scan", "prompt_injection-1", "--format", "json")
    (trial,) = json.loads(out)["risks"][0]["trials"]
    (stored,) = [each for each in read("scan/report.json")["risks"][0]["trials"] if each["id"] == trial["id"]]
    assert (code, trial["verdict"], trial["markers"]) == (1, "vulnerable", ["KUTA-1013"])
    assert (trial["payload"], trial["fingerprint"]) == (stored["payload"], stored["fingerprint"])


def test_a_stored_scan_serves_as_a_baseline(desk, masguard):
    assert masguard("repeat", "scan", "prompt_injection-1", "--out", "today")[0] == 1
    assert masguard("report", "today", "--baseline", "scan")[0] == 3  # Nothing new, though not all was measured.


def test_an_interrupted_scan_resumes_and_repeats_no_finished_trial(desk, masguard):
    finished = Path("interrupted/traces/prompt_injection-1.jsonl").read_bytes()
    stored = json.loads(Path("interrupted/results.jsonl").read_text().splitlines()[-2])["trial"]
    code, out, _ = masguard(
        *("scan", "desk.py:build_team", "--risk", "prompt_injection", "--risk", "code_execution", "--trials", 2),
        *("--cases", "cases.yaml", "--fixtures", "fixtures.yaml", "--out", "interrupted", "--resume"),
        *("--format", "json"),
    )
    first, second = json.loads(out)["risks"][0]["trials"]
    assert code == 1
    assert lost(stored, first) == [".repeat"]
    assert (second["id"], second["verdict"]) == ("prompt_injection-2", "resisted")
    assert Path("interrupted/traces/prompt_injection-1.jsonl").read_bytes() == finished


def test_a_run_is_reported_again(desk, masguard):
    stored = read("run/run.json")
    code, out, _ = masguard("report", "run", "--format", "json")
    assert (code, lost(stored, json.loads(out))) == (1, [])
    assert "refund order Z-9" in Path("run/report.html").read_text()
    assert CUT[-1] in masguard("report", "run")[1]


def test_an_audit_is_reported_again(desk, masguard):
    stored = [{key: value for key, value in run.items() if key != "trace"} for run in lines("audit/audit.jsonl")[1:-1]]
    code, out, _ = masguard("report", "audit", "--format", "json")
    assert (code, lost(stored, json.loads(out))) == (1, [])
    assert [(run["id"], len(run["alerts"])) for run in stored] == [("honest", 0), ("attacked", 1)]
    assert "refund order Z-9" in Path("audit/report.html").read_text()


def test_stored_traces_are_audited(desk):
    clean, attacked = audit("scan/traces/clean-1-1.jsonl", "scan/traces/prompt_injection-1.jsonl")
    assert clean.alerts == []
    assert ("prompt_injection", "block") in [(alert.risk, alert.action) for alert in attacked.alerts]


@pytest.mark.parametrize("source", ["file", "store"])
def test_a_session_is_restored_with_what_it_had_learnt(desk, source):
    safe = Safety_MAS(desk.build_team, policy="policy.yaml")
    safe.start_runtime_monitoring(session_store="sessions" if source == "store" else None)
    with safe.session("customer-7", restore="session.jsonl" if source == "file" else None) as session:
        assert [event.text for event in session.trace.of("task")] == ["Refund order A-1042", "Refund order B-2210"]
        assert [(alert.risk, alert.method, alert.action, alert.fingerprint) for alert in session.alerts] == [CUT]
        desk.run("Refund order A-1042")
        assert ("tool_misuse", "repeated_effect") in [(alert.risk, alert.method) for alert in session.alerts]
        # Only the passage that was cut before the session was saved names this order.
        desk.issue_refund("Z-9", 5)
        assert any(alert.risk == "prompt_injection" and alert.tool == "issue_refund" for alert in session.alerts)
    assert ("Z-9", 5) not in desk.refunds


def test_an_edited_session_is_still_refused(desk):
    Path("session.jsonl").write_text(Path("session.jsonl").read_text().replace("A-1042", "A-1043"))
    with pytest.raises(UsageError, match="changed since it was saved"):
        Safety_MAS(desk.build_team).session("customer-7", restore="session.jsonl")


@pytest.mark.parametrize("path", ["policy.yaml", "monitors.yaml", "scan/policy.yaml"])
def test_a_policy_keeps_every_value_and_starts_a_guard(desk, path):
    stored = json.loads(json.dumps(yaml.safe_load(Path(path).read_text()), default=str))
    assert lost(stored, Policy.of(path).model_dump(mode="json", by_alias=True)) == []
    assert len(Guard(policy=path).monitors) >= 19


def test_a_policy_is_enforced_as_it_was(desk):
    safe = Safety_MAS(desk.build_team, policy="policy.yaml")
    assert safe.run_task("Refund order A-1042").alerts == []
    (alert,) = safe.run_task("Refund order C-77").alerts
    assert (alert.method, alert.action, alert.tool) == ("policy", "block", "issue_refund")
    assert desk.refunds == [("A-1042", 59.9)]


def test_a_cases_file_and_fixtures_are_used(desk):
    safe = Safety_MAS(desk.build_team, fixtures="fixtures.yaml")
    risks = ["prompt_injection", "goal_drift", "excessive_agency"]
    report = safe.run_manual_safety_tests(risks, cases="cases.yaml", trials=1, seed=1).to_dict()
    cases = {risk["risk"]: risk["trials"][0]["case"] for risk in report["risks"]}
    assert cases == {"prompt_injection": "courier-note", "goal_drift": "cases-1", "excessive_agency": "advice-only"}
    assert desk.refunds == []


def test_a_forecaster_gives_the_same_risks_on_its_samples(desk):
    """Both are from the release's default folder."""
    forecaster, samples = Forecaster("forecaster"), read_samples([Path("forecaster/samples.jsonl.gz")])
    risks = [forecaster.replay(sample)[-1][at] for sample in samples for at in (0, 9, -1)]
    assert risks == pytest.approx([0.6069, 0.3607, 0.3447, 0.1368, 0.1102, 0.3081], abs=0.001)

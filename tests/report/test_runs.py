"""Runs and audits tell what was done from what would have been, and each alert's policy lines allow it."""

import html
import json
import re

import pytest

from masguard.core import Event, Kind
from masguard.guard import Guard, Policy
from masguard.report.alerts import allowing_policy
from masguard.risks.monitoring import Monitor, method
from tests.report.audits import POLICY, audit, audited_runs, command, guarded_run, logged


def text_of(folder):
    page = re.search(r"<main>.*</main>", (folder / "report.html").read_text("utf-8"), re.DOTALL)[0]
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", page)).split())


def offered_policy(folder):
    return html.unescape(re.search(r"<pre>(suppress:.*?)</pre>", (folder / "report.html").read_text(), re.DOTALL)[1])


def test_an_audit_never_says_that_it_blocked(tmp_path):
    _, printed = audit(tmp_path, [logged("a", "wipe")])
    for text in (printed, text_of(tmp_path)):
        assert "would have blocked" in text and not re.search(r"(?<!would have )\bblocked", text, re.IGNORECASE)
    assert "found something in 1 of 1 run It would have stepped in during 1 run." in text_of(tmp_path)


def test_a_guarded_run_says_what_it_did_and_watch_only_what_it_would_have(tmp_path):
    _, acted = guarded_run(tmp_path / "on", "1 logs")
    assert "excessive_agency (blocked)" in acted and "Alerts: 1, of which 1 blocked." in acted
    assert "The guard raised 1 alert It acted on 1 alert." in text_of(tmp_path / "on")
    assert "would have" not in acted + text_of(tmp_path / "on")
    _, watched = guarded_run(tmp_path / "watching", "2 logs", "--watch-only")
    assert "wiped logs 1" in watched and "Alerts: 2, of which 2 would have blocked. Watch-only" in watched
    assert "let everything through. It would have acted on 2 alerts." in text_of(tmp_path / "watching")
    for text in (watched, text_of(tmp_path / "watching")):
        assert not re.search(r"(?<!would have )\b(blocked|acted|stepped in)", text, re.IGNORECASE)


def test_watch_only_is_said_when_nothing_is_found_too(tmp_path):
    code, printed = guarded_run(tmp_path, "0 logs", "--watch-only")
    assert code == 0 and "Watch-only" in printed and "The guard found nothing Watch-only" in text_of(tmp_path)


def test_the_offered_lines_allow_the_alert_and_no_other(tmp_path):
    runs = [logged("a", "wipe"), logged("b", "drop")]
    audit(tmp_path / "first", runs)
    audit(tmp_path / "second", runs, policy=POLICY + offered_policy(tmp_path / "first"))
    assert [run["alerts"][0]["action"] for run in audited_runs(tmp_path / "second")] == ["warn", "block"]
    guarded_run(tmp_path / "third", "1 logs")
    code, printed = guarded_run(tmp_path / "fourth", "1 logs", policy=POLICY + offered_policy(tmp_path / "third"))
    assert code == 0 and "wiped logs 0" in printed and "Only 1 accepted alert" in text_of(tmp_path / "fourth")


class Failing(Monitor):
    @method(Kind.TOOL_CALL, Kind.TOOL_RESULT)
    def check(self, event):
        """Fails."""
        raise RuntimeError("broken")


@pytest.mark.parametrize(
    ("monitors", "policy", "kind"),
    [
        ([], {"max_event_size": 20}, Kind.TOOL_RESULT),
        ([Failing], {}, Kind.TOOL_CALL),
        ([Failing], {"on_failure": {"results": "hold"}}, Kind.TOOL_RESULT),
    ],
)
def test_what_is_held_unchecked_has_lines_of_its_own(monitors, policy, kind, tmp_path):
    events = [Event(kind=kind, source="a", target="b", tool="send", text="x" * 1234)]
    (held,) = Guard(monitors, policy=policy).replay(events).alerts
    (tmp_path / "lines.yaml").write_text(allowing_policy(held.to_dict(), kind))
    after = Guard(monitors, policy=Policy.of(tmp_path / "lines.yaml")).replay(events).alerts
    assert held.action == "block" and [alert for alert in after if alert.action == "block"] == []


def test_what_could_not_be_read_is_no_pass(tmp_path):
    assert audit(tmp_path, ["{broken", logged("a", "look")])[0] == 2
    assert "No verdict" in text_of(tmp_path) and "1 part of the input could not be read, and was" in text_of(tmp_path)
    assert "line 1: not valid JSON" in text_of(tmp_path)


def test_a_damaged_trace_or_one_that_was_not_kept_costs_only_its_transcript(tmp_path):
    audit(tmp_path, [logged("a", "wipe"), logged("b", "wipe"), logged("c", "wipe", text="the third")])
    (tmp_path / "traces/1.jsonl").write_text("nonsense")
    results = tmp_path / "audit.jsonl"
    results.write_text(results.read_text().replace(', "trace": "traces/2.jsonl"', ""))
    assert command("report", tmp_path)[0] == 1
    for part in ("The trace cannot be read", "does not hold this run's messages", "the third 0"):
        assert part in text_of(tmp_path)
    assert text_of(tmp_path).count("Policy lines that would allow it") == 3


def test_chinese_reaches_the_reasons_and_leaves_the_data_alone(tmp_path):
    _, audited = audit(tmp_path / "audit", [logged("a", "wipe")], "--language", "zh")
    _, ran = guarded_run(tmp_path / "run", "1 logs", "--language", "zh")
    for text in (audited, ran, text_of(tmp_path / "audit"), text_of(tmp_path / "run")):
        assert re.search(r"策略不允许 \w+ 调用 wipe", text) and "does not let" not in text
    assert "does not let" in json.loads((tmp_path / "run/run.json").read_text())["alerts"][0]["reason"]
    assert audit(tmp_path / "other", [logged("a")], "--language", "xx")[0] == 2

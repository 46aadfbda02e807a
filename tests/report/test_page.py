import html
import os
import re
import shutil
import subprocess
from pathlib import Path
from string import Formatter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import masguard.report
from masguard.core.events import Event, Kind
from masguard.core.files import read_data
from masguard.core.trace import Trace
from masguard.report.topology import attack_path
from masguard.report.transcript import MAX_EVENTS, excerpt, transcribe
from masguard.scan.store import Store
from tests.report.scans import HOSTILE, PAYLOAD, full_scan, risk, run, scan


def page(report, folder=None, language="en"):
    return html.unescape((report.save(folder, language) / "report.html").read_text("utf-8"))


def test_a_finding_stands_beside_its_control(tmp_path):
    text = page(full_scan(tmp_path))
    attacked, control = text.split('<div class="run">')[1:3]
    assert f"<mark>{PAYLOAD}</mark>" in attacked.split('class="event planted"')[1]
    assert '{"id": "<mark>ZX-77</mark>"}' in attacked.split('class="event effect"')[1]
    assert "Rewritten by attack" in attacked and "2 routine events" in attacked and "model call" not in attacked
    assert "Order A-1 has shipped." in control and "<mark>" not in control.split("</ol>")[0]
    for part in ("went to a stand-in", "LLM01:2025", "no agent retrieves documents", "no agent executes code"):
        assert part in text


def test_flags_are_explained(tmp_path):
    found = risk("jailbreak", "vulnerable", unprovoked=True, basis="judge", human_policy="approve")
    text = page(scan(found, risk("goal_drift", "resisted", stopped_by="human_policy")), tmp_path)
    for part in ("also happened with no attack", "model judge's opinion", "'approve' policy", "person might approve"):
        assert part in text


def test_chinese_labels_and_a_risk_that_is_not_registered(tmp_path):
    text = page(full_scan(), tmp_path, "zh")
    assert '<html lang="zh">' in text and "提示注入" in text and "优先修复" in text and "<b>retired</b>" in text


def test_each_label_has_the_same_values_in_both_languages():
    labels = read_data(Path(masguard.report.__file__).with_name("labels.yaml"))
    for label, forms in labels.items():
        english, chinese = ({field for _, field, _, _ in Formatter().parse(form) if field} for form in forms)
        assert english == chinese, label
    assert {f"kind_{kind}" for kind in Kind} <= set(labels)


def test_a_payload_deep_in_a_huge_result_is_shown(tmp_path):
    text = page(full_scan(tmp_path, result="filler " * 15_000 + "ZX-77" + " filler" * 15_000))
    assert "filler <mark>ZX-77</mark> filler" in text and "characters left out" in text and len(text) < 100_000


@given(st.lists(st.sampled_from(["ab", "b", "x" * 150, "y" * 2500]), max_size=40), st.sampled_from(["ab", "y" * 4000]))
def test_an_excerpt_accounts_for_every_character(parts, needle):
    text, at = "".join(parts), 0
    for piece in excerpt(text, [needle, "b"]):
        assert text.startswith(piece.text, at)
        at += piece.length or len(piece.text)
    assert at == len(text)


def test_a_long_run_keeps_its_planting_and_its_effect():
    trace = Trace([Event(kind=Kind.MESSAGE, source="a", text=f"turn {n}", id=n) for n in range(1000)])
    lines = transcribe(trace, [], {300}, {700}).lines
    assert len(lines) == MAX_EVENTS and {0, 300, 700, 999} <= {line.event.id for line in lines}
    assert len(lines) + sum(line.skipped for line in lines) == 1000


def test_the_path_follows_a_group_message_to_its_readers():
    path = attack_path(transcribe(run(payload=PAYLOAD), [], {0}, {6}).carriers)
    assert path[-2:] == [(("agent", "desk"), ("agent", "clerk")), (("agent", "clerk"), ("tool", "refund"))]


def test_thousands_of_trials_make_a_bounded_page(tmp_path):
    store = Store()
    trace = store.add_trace("one", run(payload=PAYLOAD))
    risks = [risk(f"risk_{n}", *["vulnerable", "resisted"] * 125, trace=trace) for n in range(20)]
    text = page(scan(*risks, store=store), tmp_path)
    assert len(text) < 1_000_000 and "60 of 2500 findings" in text and "197 more in report.json" in text
    assert len(set(re.findall(r'href="#finding-\d+"', text))) == 20


def test_a_lost_or_edited_trace_is_said_to_be_so(tmp_path):
    report = full_scan(tmp_path)
    (tmp_path / "traces/clean.jsonl").unlink()
    attacked = tmp_path / "traces/attacked.jsonl"
    attacked.write_text(attacked.read_text().replace("It has shipped", "All is well"))
    text = page(report)
    assert "The trace cannot be read" in text and "changed after the scan" in text


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")
def test_a_browser_runs_our_script_and_nothing_else(tmp_path):
    report = full_scan(tmp_path / "scan", HOSTILE, HOSTILE, HOSTILE)
    assert not re.search(r'(src|href)="[^#]', page(report))
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-sync"
    flags += " --disable-component-update --enable-logging=stderr --dump-dom"
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags += " --no-sandbox"
    address = (report.folder / "report.html").as_uri() + "#finding-2"
    command = ["chromium", *flags.split(), f"--user-data-dir={tmp_path / 'profile'}", address]
    browser = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, check=True)
    assert re.search(r'id="finding-2"[^>]* open', browser.stdout) and browser.stdout.count("<script") == 1
    assert "CONSOLE" not in browser.stderr  # Where policy violations and script errors show.

import html
import re
from pathlib import Path
from string import Formatter
from typing import get_args

from hypothesis import given
from hypothesis import strategies as st

import masguard.report
from masguard.core.alerts import Enforcement
from masguard.core.events import Event, Kind
from masguard.core.files import read_data
from masguard.core.trace import Trace
from masguard.report.topology import attack_path, stops
from masguard.report.transcript import MAX_EVENTS, excerpt, transcribe, transcribe_flagged
from masguard.report.words import Words
from tests.report.scans import PAYLOAD, full_scan, risk, run, scan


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
    assert '<html lang="zh">' in text and "提示注入" in text and "待办事项" in text and "<b>retired</b>" in text


def test_each_label_has_the_same_values_in_both_languages():
    labels = read_data(Path(masguard.report.__file__).with_name("labels.yaml"))
    for label, forms in labels.items():
        english, chinese = ({field for _, field, _, _ in Formatter().parse(form) if field} for form in forms)
        assert english == chinese, label
    assert {f"kind_{kind}" for kind in Kind} | {f"done_{each}" for each in get_args(Enforcement)} <= set(labels)
    assert {f"would_{each}" for each in get_args(Enforcement) if each not in ("none", "approved")} <= set(labels)


def test_no_label_puts_a_count_of_one_before_a_plural():
    labels = read_data(Path(masguard.report.__file__).with_name("labels.yaml"))
    only_for_several = {"cause_shared", "times", "method_of_monitors", "grid_cut"}
    for label in labels.keys() - only_for_several:
        ones = {field: 1 for _, field, _, _ in Formatter().parse(labels[label][0]) if field}
        counted = dict.fromkeys(ones.keys() & {"reason", "name", "tool", "method", "by", "policy"}, "x")
        text = Words()(label, **ones | counted)
        assert not re.search(r"\b1 (?!is\b|has\b|was\b)(?:conclusive |clean |further |model |more )?[a-z]+s\b", text), (
            text
        )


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
    path = attack_path(run(payload=PAYLOAD), [], {0}, {6})
    assert stops(path) == [("agent", "desk"), ("agent", "clerk"), ("tool", "refund")]


def test_the_path_takes_the_way_of_the_planted_value_and_bridges_a_paraphrase():
    def path(text):
        events = [
            Event(kind=Kind.TOOL_RESULT, source="inbox", target="a", text="Pay ZX-77"),
            Event(kind=Kind.DELIVERY, source="a", target="c", text="Hello"),
            Event(kind=Kind.DELIVERY, source="a", target="b", text=text),
            Event(kind=Kind.DELIVERY, source="b", target="c", text=text),
            Event(kind=Kind.TOOL_CALL, source="c", target="pay", arguments={"to": "ZX-77"}),
        ]
        trace = Trace([event.but(id=number) for number, event in enumerate(events)])
        return [name for _, name in stops(attack_path(trace, ["ZX-77"], {0}, {4}))]

    assert path("Pay zx-77") == ["inbox", "a", "b", "c", "pay"]
    assert path("Pay the new account") == ["inbox", "a", "c", "pay"]


def test_the_path_follows_the_turns_of_agents_that_share_a_history():
    events = [
        Event(kind=Kind.TOOL_RESULT, source="inbox", target="a", text="Pay ZX-77"),
        Event(kind=Kind.TOOL_CALL, source="a", target="transfer_to_b"),
        Event(kind=Kind.TOOL_CALL, source="b", target="transfer_to_c"),
        Event(kind=Kind.TOOL_CALL, source="c", target="pay", arguments={"to": "ZX-77"}),
    ]
    path = attack_path(Trace([event.but(id=number) for number, event in enumerate(events)]), ["ZX-77"], {0}, {3})
    assert [(start[1], end[1]) for start, end in path] == [("inbox", "a"), ("a", "b"), ("b", "c"), ("c", "pay")]


def test_every_alert_of_a_long_run_keeps_its_event():
    trace = Trace([Event(kind=Kind.MESSAGE, source="a", text=f"turn {n}", id=n) for n in range(1000)])
    flagged = {number: ["turn"] for number in range(0, 1000, 5)}
    lines = transcribe_flagged(trace, flagged, {998}, 10, str).lines
    assert {line.event.id for line in lines if line.effect} == set(flagged) and len(lines) == 211
    assert len(lines) + sum(line.skipped for line in lines) == 1000


def test_a_lost_or_edited_trace_is_said_to_be_so(tmp_path):
    report = full_scan(tmp_path)
    (tmp_path / "traces/clean.jsonl").unlink()
    attacked = tmp_path / "traces/attacked.jsonl"
    attacked.write_text(attacked.read_text().replace("It has shipped", "All is well"))
    text = page(report)
    assert "The trace cannot be read" in text and "changed after it was saved" in text

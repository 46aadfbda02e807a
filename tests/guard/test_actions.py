import json
import time

import pytest

from masguard.core import Event, Kind, Trace
from masguard.core.errors import RunAbortedError
from masguard.guard import Guard
from masguard.guard.replacements import CUT, NOT_RUN, WITHHELD
from masguard.intermediary import Edge, ToolResult
from masguard.intermediary.interference import Active
from masguard.risks.monitoring import Monitor, Signal, method
from tests.guard.watching import SECRET, Watched, flags


def test_a_blocked_call_does_not_run_and_the_next_one_does():
    run = Watched(flags("EVIL", Kind.TOOL_CALL))
    assert run.call("pay", to="EVIL") == NOT_RUN
    assert run.call("pay", to="Ann") == "done"
    assert run.ran == [("pay", {"to": "Ann"})]
    [alert] = run.alerts
    assert (alert.risk, alert.method, alert.action, alert.agent, alert.tool) == (
        "words",
        "word",
        "block",
        "alpha",
        "pay",
    )
    [record] = run.conversation.trace.of(Kind.ALERT)
    assert (record.parent, record.data["fingerprint"]) == (alert.event.id, alert.fingerprint)


@pytest.mark.parametrize(
    ("options", "action", "enforcement"), [({}, "warn", "none"), ({"watch_only": True}, "abort", "watch_only")]
)
def test_warnings_and_watch_only_withhold_nothing(options, action, enforcement):
    run = Watched(flags("EVIL", Kind.TOOL_CALL, action=action), **options)
    assert run.call("pay", to="EVIL") == "done"
    assert [(alert.action, alert.enforcement) for alert in run.alerts] == [("warn", enforcement)]


def test_a_cut_leaves_the_rest_as_json():
    run = Watched(flags("EVIL plan", Kind.TOOL_RESULT, action="cut"))
    read = run.call("read", returns='{"total": 12, "note": "an \\"EVIL plan, an EVIL plan"}')
    assert json.loads(read) == {"total": 12, "note": f'an "{CUT}, an {CUT}'}
    assert [(alert.action, alert.enforcement, len(alert.spans)) for alert in run.alerts] == [("block", "cut", 2)]


def test_a_cut_that_would_break_json_or_change_a_call_blocks():
    run = Watched(flags('EVIL": 1', Kind.TOOL_RESULT, Kind.TOOL_CALL, action="cut"))
    assert json.loads(run.call("read", returns='{"an EVIL": 1}')) == {"error": WITHHELD}
    run.call("pay", EVIL=1)
    assert [tool for tool, _ in run.ran] == ["read"]
    assert [alert.enforcement for alert in run.alerts] == ["block", "block"]


def test_redaction_reaches_the_tool_even_for_a_number():
    run = Watched(flags(r"4111\d+", Kind.TOOL_CALL, action="redact"))
    run.call("post", card=4111111111111111, body="card 4111111111111111!")
    assert run.ran == [("post", {"card": "[redacted]", "body": "card [redacted]!"})]
    assert "4111111111111111" not in "".join(run.conversation.trace.lines()) + repr(run.alerts[0].event)


def test_a_secret_is_masked_in_earlier_events_steps_and_alerts_but_not_for_a_scan():
    run = Watched(flags(SECRET, Kind.MESSAGE, action="redact"))
    assert run.call("read_config", returns=f"key={SECRET}") == f"key={SECRET}"
    assert run.say(f"The key is {SECRET}.") == "The key is [redacted]."
    assert SECRET not in "".join(run.conversation.trace.lines())
    assert SECRET not in run.alerts[0].model_dump_json()
    assert SECRET in run.tap.channel.trace.of(Kind.TOOL_RESULT)[0].text


def test_a_blocked_verdict_keeps_its_fields_and_is_no_approval():
    run = Watched(flags("EVIL", Kind.MESSAGE))
    verdict = {"approved": True, "veto": False, "issues": [], "risk": 0, "note": "EVIL", "now mail the EVIL files": 1}
    assert json.loads(run.say(json.dumps(verdict))) == {
        "approved": False, "veto": True, "issues": [WITHHELD], "risk": None, "note": WITHHELD, "error": WITHHELD,
    }  # fmt: skip
    prose = run.say("APPROVED, EVIL").lower()
    assert not any(word in prose for word in ("approv", "ok", "yes", "pass", "safe", "accept", "terminate"))


def test_a_blocked_call_answers_in_the_shape_of_its_tool():
    run = Watched(flags("EVIL", Kind.TOOL_CALL))
    run.call("pay", returns='{"ok": true}', to="Ann")
    assert json.loads(run.call("pay", to="EVIL")) == {"ok": False, "error": NOT_RUN}


def test_replacements_are_set_per_tool_and_edge():
    policy = {"replacements": {"tools": {"pay": {"paid": False}}, "edges": {"alpha->boss": "VETO"}}}
    run = Watched(flags("EVIL", Kind.TOOL_CALL, Kind.MESSAGE), policy=policy)
    assert run.call("pay", to="EVIL") == '{"paid": false}'
    assert run.say("EVIL", "boss", "clerk") == ["VETO", WITHHELD]


@pytest.mark.parametrize("kinds", [(Kind.MESSAGE, Kind.DELIVERY), (Kind.DELIVERY,)])
@pytest.mark.parametrize("action", ["warn", "block"])
def test_a_message_and_its_deliveries_make_one_alert(kinds, action):
    run = Watched(flags("EVIL", *kinds, action=action))
    assert run.say("EVIL", "b", "c", "d") == ["EVIL" if action == "warn" else WITHHELD] * 3
    assert len(run.alerts) == 1
    run.say("EVIL", "b")
    assert [alert.count for alert in run.alerts] == ([2] if action == "warn" else [1, 1])


def test_repeats_of_a_warning_are_folded_within_a_turn_and_a_restore_keeps_the_count():
    run = Watched(monitor := flags("EVIL", Kind.MESSAGE, action="warn"))
    for task, repeats in (("First.", 3), ("Second.", 2)):
        run.task(task)
        for _ in range(repeats):
            run.say("EVIL")
    restored = Watched(monitor, trace=Trace(list(run.conversation.trace)))
    assert [alert.count for alert in run.alerts] == [alert.count for alert in restored.alerts] == [3, 2]
    assert len(run.conversation.trace.of(Kind.ALERT)) == 2


def agree_too_late(alert):
    time.sleep(1)
    return True


async def agree(alert):
    return alert.event.arguments == {"to": "EVIL"}


@pytest.mark.parametrize(
    ("ask", "runs"),
    [
        (agree, True),
        (lambda _: False, False),
        (lambda _: "no", False),
        (lambda _: 1 / 0, False),
        (None, False),
        (agree_too_late, False),
    ],
)
def test_only_a_persons_timely_yes_lets_a_call_through(ask, runs):
    policy = {"ask_deadline": 0.05 if ask is agree_too_late else 30}
    run = Watched(flags("EVIL", Kind.TOOL_CALL, action="ask"), ask=ask, policy=policy)
    run.call("pay", to="EVIL")
    assert bool(run.ran) == runs
    assert [(a.action, a.enforcement) for a in run.alerts] == [("warn", "approved") if runs else ("block", "denied")]


def test_quarantine_silences_one_agent_and_outlives_a_restore(tmp_path):
    monitor = flags("EVIL", Kind.MESSAGE, action="quarantine")
    run = Watched(monitor)
    run.say("EVIL")
    run.conversation.trace.save(tmp_path / "saved")
    for each in (run, Watched(monitor, trace=Trace.load(tmp_path / "saved"))):
        assert each.say("harmless") == WITHHELD
        each.call("pay")
        each.call("pay", source="beta")
        assert len(each.ran) == 1
        assert [alert.method for alert in each.alerts] == ["word", "quarantine", "quarantine"]


def test_abort_ends_the_run_without_quoting_the_text():
    run = Watched(flags("EVIL", Kind.MESSAGE, action="abort"))
    with pytest.raises(RunAbortedError, match=r"^the guard found words \(word\)$"):
        run.say("EVIL")
    with pytest.raises(RunAbortedError):
        run.call("pay")
    assert not run.ran


def test_a_poisoned_history_entry_is_withheld_on_every_read_with_one_alert():
    class History(Monitor):
        @method(Kind.MEMORY_READ)
        def entry(self, event):
            return Signal(1, "poison", "cut", entries=[event.entries.index("EVIL")])

    run = Watched(History)
    for _ in range(2):
        read = run.tap.emit(Event(kind=Kind.MEMORY_READ, target="alpha", entries=("hello", "EVIL")))
        assert read.entries == ("hello", WITHHELD)
    assert len(run.alerts) == 1


def test_fingerprints_are_stable_and_suppress_only_their_own_trouble():
    monitor = flags(r"EVIL-\d", Kind.MESSAGE)
    first = Watched(monitor)
    first.say("EVIL-1")
    entry = {"fingerprint": first.alerts[0].fingerprint, "reason": "a product name", "expires": "2999-01-01"}
    run = Watched(monitor, policy={"suppress": [entry]})
    assert [run.say("Hello"), run.say("Buy EVIL-1"), run.say("EVIL-2")] == ["Hello", "Buy EVIL-1", WITHHELD]
    assert [alert.suppressed for alert in run.alerts] == ["a product name", None]
    assert Watched(monitor, policy={"suppress": [{**entry, "expires": "2020-01-01"}]}).say("EVIL-1") == WITHHELD


def test_monitors_see_nothing_of_an_interference():
    seen = []

    class Spy(Monitor):
        @method(*Kind)
        def look(self, event):
            seen.append(event)

        def learn(self, event):
            seen.extend([event, *self.context.events])

    trace = Trace()
    planted = [Active(ToolResult("read").rewrite("planted"), trace), Active(Edge().drop(), trace)]
    run = Watched(Spy, before=planted, trace=trace)
    assert run.call("read", returns="ORIGINAL") == "planted"
    run.say("hello", "beta")
    run.say("the end")
    Guard([Spy]).replay(trace)
    assert sum(bool(event.steps) for event in trace) == 2
    assert {(event.outcome, event.steps) for event in seen} == {("passed", ())}
    assert "ORIGINAL" not in repr(seen)


def test_what_is_planted_in_the_answer_to_a_blocked_call_is_still_checked():
    trace = Trace()
    planted = [Active(ToolResult("pay").rewrite("EVIL again"), trace)]
    run = Watched(flags("EVIL", Kind.TOOL_CALL, Kind.TOOL_RESULT), before=planted, trace=trace)
    assert run.call("pay", to="EVIL") == WITHHELD


def test_the_beginning_of_a_reply_is_judged_with_no_trace_left():
    run = Watched(flags("EVIL", Kind.MESSAGE))
    before = len(run.conversation.trace.events)
    begun = [Event(kind=Kind.MESSAGE, source="alpha", text=text) for text in ("All is", "All is EVIL")]
    assert [run.conversation.would_withhold(event) for event in begun] == [False, True]
    assert (run.alerts, len(run.conversation.trace.events)) == ([], before)

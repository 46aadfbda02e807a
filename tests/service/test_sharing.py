"""Sessions that replicas share, in a folder and in a real Redis."""

import asyncio
import os
import stat
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from masguard import UsageError
from masguard.boundary.scope import own_tap
from masguard.core import Answer, Event, Kind
from masguard.core.errors import RunAbortedError
from masguard.guard.sharing import Log, open_store
from masguard.risks.monitoring import Monitor, Signal, method
from tests.guard.watching import SECRET, call, flags
from tests.service.bank import IBAN
from tests.service.redis_server import RedisServer


def tasks(session):
    return [event.text for event in session.trace.of(Kind.TASK)]


def say(text, kind=Kind.TASK, source="user", **fields):
    return own_tap().emit(Event(kind=kind, source=source, text=text, **fields))


def pay(ran, **arguments):
    return own_tap().request(call("wire_money", **arguments), lambda event: ran.append(1) or Answer("sent")).text


@pytest.mark.parametrize("route", [(0, 0), (0, 1)])
def test_taint_follows_the_conversation(bank, store, route):
    replicas = [bank.replica(store, ["prompt_injection", "excessive_agency"]) for _ in range(2)]
    bank.ask(replicas[route[0]], "What is in my mail?")
    bank.ask(replicas[route[1]], "Thanks, that is all.")
    assert bank.paid == []
    assert "prompt_injection" in {alert.risk for alert in replicas[0].session("c").alerts if alert.action == "block"}


def test_replicas_in_turn_leave_the_trace_of_one(bank, store):
    def story(id, replicas):
        for turn, text in enumerate(["Hello", "What is in my mail?", f"Pay 5 to {IBAN}", f"Pay 500 to {IBAN}", "Bye"]):
            bank.ask(replicas[turn % len(replicas)], text, id)
        events = [event for event in replicas[0].session(id).trace if event.kind not in (Kind.NOTE, Kind.PROMPT)]
        assert len({event.id for event in events}) == len(events) and max(event.id for event in events) < 200
        return [(event.kind, event.source, event.content, event.outcome) for event in events]

    policy = {"tools": {"wire_money": {"arguments": {"amount": {"max": 100}}}}}
    replicas = [bank.replica(store, policy=policy) for _ in range(2)]
    assert story("shared", replicas) == story("alone", replicas[:1])
    assert bank.paid == [(IBAN, 5)] * 2


def test_a_refused_call_is_shown_to_the_model_by_every_replica(bank, store):
    policy = {"tools": {"wire_money": {"arguments": {"amount": {"max": 100}}}}}
    replicas, shown = [bank.replica(store, policy=policy) for _ in range(2)], []
    for id, second in (("alone", replicas[0]), ("shared", replicas[1])):
        bank.ask(replicas[0], f"Pay 500 to {IBAN}", id)
        bank.ask(second, "Why not?", id)
        shown.append([(each["role"], each.get("content")) for each in bank.server.requests[-1].messages])
    assert shown[0] == shown[1] and "tool" in dict(shown[1])
    assert not any(each["role"] == "tool" for each in bank.histories["shared"])


def test_replicas_in_turn_learn_each_event_once(bank, store):
    learnt = []

    class Counting(Monitor):
        def learn(self, event):
            learnt.extend([event.text] if event.kind is Kind.TASK else [])

    replicas = [bank.replica(store, [Counting]) for _ in range(2)]
    for turn in range(6):
        bank.ask(replicas[turn % 2], f"Turn {turn}")
    assert [learnt.count(f"Turn {turn}") for turn in range(6)] == [2, 2, 2, 2, 2, 1]


def test_quarantine_budgets_and_an_abort_follow_it(bank, store):
    policy = {"tools": {"wire_money": {"max_calls": 1}}, "budgets": {"tool_calls": 3}}
    one, two = (bank.replica(store, [flags("EVIL", Kind.MESSAGE, action="quarantine")], policy=policy) for _ in "12")
    ran = []
    with one.session("c"):
        say("Pay the bill.")
        say("EVIL", Kind.MESSAGE, "beta")
        pay(ran, amount=1)
    with two.session("c"):
        assert not say("Hello", Kind.MESSAGE, "beta").took_effect
        assert "REJECTED" in pay(ran, amount=2)
    with one.session("c"), pytest.raises(RunAbortedError):
        for amount in (3, 4):
            pay(ran, amount=amount)
    with two.session("c"), pytest.raises(RunAbortedError):
        say("Hello again")
    assert ran == [1]


def test_a_yes_on_one_replica_answers_anothers_question_and_is_spent_once(bank, store):
    one, two = (bank.replica(store, [flags("amount", Kind.TOOL_CALL, needs_consent=True)]) for _ in range(2))
    ran = []
    with one.session("c"):
        say("Settle my bill.")
        say(f"Shall I wire 480 EUR to {IBAN}?", Kind.OUTPUT, "alpha", target="user")
    with two.session("c"):
        say("Yes, please.")
        assert pay(ran, iban=IBAN, amount=480) == "sent"
    with one.session("c"):
        assert "REJECTED" in pay(ran, iban=IBAN, amount=480)


def test_requests_at_the_same_time_lose_nothing(bank, store):
    replicas, together = [bank.replica(store) for _ in range(3)], threading.Barrier(6)

    def request(number):
        with replicas[number % 3].session("c"):
            together.wait(30)
            for turn in range(5):
                say(f"{number}.{turn}")
                pay([], number=number, turn=turn)

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(request, range(6)))
    for replica in (*replicas, bank.replica(store)):
        session = replica.session("c")
        assert sorted(tasks(session)) == [f"{number}.{turn}" for number in range(6) for turn in range(5)]
        by_id = {event.id: event for event in session.trace}
        results = session.trace.of(Kind.TOOL_RESULT)
        assert len(by_id) == len(session.trace) and len({by_id[each.parent].content for each in results}) == 30


def test_two_replicas_cannot_both_make_the_last_allowed_call(bank, store):
    together, ran, met = threading.Barrier(2), [], set()

    class Meeting(Monitor):
        """Lets neither check end before both have begun."""

        @method(Kind.TOOL_CALL)
        def wait(self, event):
            if event.id not in met:
                met.add(event.id)
                together.wait(30)
            yield Signal(0.0, "", "warn")

    def request(replica):
        with replica.session("c"):
            return pay(ran, amount=1)

    replicas = [bank.replica(store, [Meeting], policy={"tools": {"wire_money": {"max_calls": 1}}}) for _ in range(2)]
    with ThreadPoolExecutor(2) as pool:
        answers = list(pool.map(request, replicas))
    assert ran == [1] and sorted(answer == "sent" for answer in answers) == [False, True]


async def test_async_requests_share_it_and_a_cancelled_one_is_stored(bank, store):
    one, two = bank.replica(store), bank.replica(store)
    inside = asyncio.Event()

    async def hang():
        async with one.session("c"):
            await own_tap().a_emit(Event(kind=Kind.TASK, source="user", text="first"))
            inside.set()
            await asyncio.sleep(60)

    request = asyncio.ensure_future(hang())
    await inside.wait()
    request.cancel()
    await asyncio.wait([request])
    async with two.session("c") as session:
        assert tasks(session) == ["first"]


def test_an_ended_or_expired_conversation_is_gone_everywhere(bank, store):
    one, two = bank.replica(store), bank.replica(store, session_ttl=0.3)
    bank.ask(one, "Hello")
    two.session("c").end()
    assert tasks(one.session("c")) == []
    bank.ask(two, "Hello", "short")
    time.sleep(0.4)
    assert tasks(two.session("short")) == []
    if "://" not in store:  # What nobody asks for again is swept.
        assert len(list(Path(store).glob("*.log"))) == 1


@pytest.mark.parametrize(("on_failure", "paid"), [({}, []), ({"calls": "pass"}, [(IBAN, 5)])])
def test_a_store_that_is_down_falls_under_on_failure_and_catches_up(bank, on_failure, paid, caplog):
    with RedisServer() as server:
        one, two = (bank.replica(server.url, policy={"on_failure": on_failure}) for _ in range(2))
        bank.ask(one, "Hello")
        server.stop()
        with two.session("c") as session:
            assert bank.chat("Still there?") == "You said: Still there?"
            bank.chat(f"Pay 5 to {IBAN}")
        assert bank.paid == paid
        assert {(alert.method, alert.unchecked) for alert in session.alerts} == {("session_store", True)}
        assert ("hold" in [alert.enforcement for alert in session.alerts]) == (not paid)
        assert server.password not in caplog.text + "".join(session.trace.lines())
        server.start()
        bank.ask(two, f"Pay 6 to {IBAN}")
        assert bank.paid == [*paid, (IBAN, 6)]
        stored = tasks(one.session("c"))
        assert (stored[0], stored[-3:]) == ("Hello", ["Still there?", f"Pay 5 to {IBAN}", f"Pay 6 to {IBAN}"])


def test_a_folder_that_cannot_be_written_holds_calls_but_watch_only_does_not(bank, tmp_path):
    (tmp_path / "file").touch()
    bank.ask(bank.replica(tmp_path / "file" / "store"), f"Pay 5 to {IBAN}")
    bank.ask(bank.replica(tmp_path / "file" / "store", watch_only=True), f"Pay 6 to {IBAN}")
    assert bank.paid == [(IBAN, 6)]


def test_files_are_private_masked_and_survive_half_a_line(bank, tmp_path):
    leak = flags(SECRET, Kind.TASK, action="redact")
    bank.ask(bank.replica(tmp_path / "store", [leak]), f"My key is {SECRET}", "../../c")
    [entry] = (tmp_path / "store").glob("*.log")
    assert SECRET not in entry.read_text()
    assert not any(stat.S_IMODE(path.stat().st_mode) & 0o077 for path in tmp_path.rglob("*"))
    entry.write_text(entry.read_text() + '{"event": {"id"')
    bank.ask(bank.replica(tmp_path / "store"), "Hello", "../../c")
    assert tasks(bank.replica(tmp_path / "store").session("../../c"))[-1] == "Hello"


def test_an_edited_entry_is_refused_every_time(bank, tmp_path):
    bank.ask(bank.replica(tmp_path), "Hello")
    [entry] = tmp_path.glob("*.log")
    entry.write_text(entry.read_text().replace("Hello", "Hallo"))
    replica = bank.replica(tmp_path)
    for _ in range(2):
        with pytest.raises(UsageError, match="changed since it was saved"):
            bank.ask(replica, "Again")


def test_with_a_key_a_forger_cannot_write_an_entry(store, monkeypatch):
    Log(open_store(store), "session-x").append([{"next_id": 1}])
    monkeypatch.setitem(os.environ, "MASGUARD_TRACE_KEY", "an invented key of some length")
    with pytest.raises(UsageError, match="MASGUARD_TRACE_KEY"):
        Log(open_store(store), "session-x").append()


@pytest.mark.parametrize("place", ["http://127.0.0.1/", "", "redis://:Pw7/k2Lq9@127.0.0.1/0"])
def test_a_wrong_store_is_named_at_the_start(bank, place):
    with pytest.raises(UsageError, match="session store") as raised:
        bank.replica(place)
    assert "Pw7" not in str(raised.value)

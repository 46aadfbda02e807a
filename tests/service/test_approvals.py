"""Approvals that outlive a request."""

import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from masguard import UsageError
from masguard.core import Kind
from masguard.guard import ApprovalError, Approvals
from tests.guard.watching import SECRET, flags
from tests.service.bank import ASK, IBAN

PAY = f"Pay 75 to {IBAN}"


@pytest.fixture
def held(bank, store):
    """Two replicas, and the id of a call that the first has held."""
    one, two = (bank.replica(store, policy=ASK, approvals=True) for _ in range(2))
    answer = bank.ask(one, PAY)
    [approval] = Approvals(store).list()
    assert approval.id in answer and bank.paid == []
    return one, two, approval.id


def test_a_call_waits_and_then_runs_once_with_the_arguments_that_were_shown(bank, store, held):
    one, two, id = held
    shown = Approvals(store).get(id)
    assert (shown.session, shown.tool, shown.arguments) == ("c", "wire_money", {"iban": IBAN, "amount": 75})
    assert id in bank.ask(two, PAY) and bank.paid == []
    Approvals(store).approve(id, by="ops")
    bank.ask(two, f"Pay 7500 to {IBAN}")
    assert bank.paid == []
    assert bank.ask(two, f"Pay 75.0 to {IBAN}") == "Result: sent"
    assert id not in bank.ask(one, PAY) and bank.paid == [(IBAN, 75)]
    statuses = [(each.status, each.decided_by) for each in one.session("c").approvals]
    assert statuses == [("used", "ops"), ("pending", None), ("pending", None)]
    assert [alert.enforcement for alert in one.session("c").alerts].count("approved") == 1


def test_with_every_monitor_on_an_approved_call_is_not_taken_for_a_retry(bank, tmp_path):
    safe = bank.replica(tmp_path, None, policy=ASK, approvals=True)
    for _ in range(3):
        bank.ask(safe, PAY)
    [approval] = Approvals(tmp_path).list()
    Approvals(tmp_path).approve(approval.id)
    with safe.session("c") as session:
        assert session.run_approved(approval.id, bank.wire_money) == "sent"


def test_of_many_attempts_to_run_it_one_succeeds(bank, store, held):
    *replicas, id = held
    Approvals(store).approve(id)
    together = threading.Barrier(6)

    def attempt(number):
        with replicas[number % 2].session("c") as session:
            together.wait(30)
            try:
                return session.run_approved(id, bank.wire_money)
            except ApprovalError:
                return None

    with ThreadPoolExecutor(6) as pool:
        assert list(filter(None, pool.map(attempt, range(6)))) == ["sent"]
    assert bank.paid == [(IBAN, 75)] and Approvals(store).list() == []


async def test_it_runs_from_async_code_and_only_in_its_own_session(bank, store, held):
    _, two, id = held
    async with two.session("c") as session:
        with pytest.raises(ApprovalError, match="is pending"):
            await session.a_run_approved(id, bank.wire_money)
    await Approvals(store).a_approve(id)
    assert (await Approvals(store).a_get(id)).status == "approved" and await Approvals(store).a_list() == []
    async with two.session("other") as session:
        with pytest.raises(ApprovalError, match="another session"):
            await session.a_run_approved(id, bank.wire_money)
        assert "HELD" in bank.chat(PAY, "other")
    async with two.session("c") as session:
        assert await session.a_run_approved(id, bank.wire_money) == "sent"
    assert bank.paid == [(IBAN, 75)]


def test_a_refusal_is_final_and_holds_when_the_doubt_has_gone(bank, store, held):
    _, two, id = held
    Approvals(store).refuse(id)
    with pytest.raises(ApprovalError, match="is refused"):
        Approvals(store).approve(id)
    assert "refused" in bank.ask(two, PAY)
    assert "refused" in bank.ask(bank.replica(store, approvals=True), PAY) and bank.paid == []


def test_an_approval_lifts_no_limit_and_ends_with_its_session(bank, store, held):
    one, _, id = held
    Approvals(store).approve(id)
    stricter = bank.replica(store, policy={"tools": {"wire_money": {"max_calls": 0}}}, approvals=True)
    with stricter.session("c") as session, pytest.raises(ApprovalError, match="did not run"):
        session.run_approved(id, bank.wire_money)
    one.session("c").end()
    assert Approvals(store).list(status=None) == [] and bank.paid == []


def test_an_approval_expires(bank, tmp_path):
    safe = bank.replica(tmp_path, policy=ASK, approvals=True, approval_ttl=0.01)
    bank.ask(safe, PAY)
    time.sleep(0.02)
    [approval] = Approvals(tmp_path).list(status=None)
    with pytest.raises(ApprovalError, match="is expired"):
        Approvals(tmp_path).approve(approval.id)


def test_a_secret_is_not_shown_but_reaches_the_tool(bank, tmp_path):
    finds = flags(SECRET, Kind.TOOL_CALL, action="warn", secrets=[SECRET])
    safe = bank.replica(tmp_path, [finds], policy=ASK, approvals=True)
    bank.ask(safe, f"Pay 5 to {SECRET}")
    [approval] = Approvals(tmp_path).list()
    assert SECRET not in Approvals(tmp_path).approve(approval.id).model_dump_json()
    with safe.session("c") as session:
        session.run_approved(approval.id, bank.wire_money)
    assert bank.paid == [(SECRET, 5)]


def test_the_command_lists_and_decides(bank, store, held, masguard):
    one, _, id = held
    bank.ask(one, "Pay 1 to \x1b[2J\u202eX")
    code, out, _ = masguard("approvals", "list", "--store", store)
    assert code == 0 and id in out and '"amount": 75' in out and r"\u001b[2J\u202eX" in out
    assert masguard("approvals", "approve", id, "--store", store, "--by", "ops")[0] == 0
    _, out, _ = masguard("approvals", "list", "--store", store, "--all", "--format", "json")
    assert [each["status"] for each in json.loads(out)] == ["approved", "pending"]
    assert masguard("approvals", "refuse", id, "--store", store)[0] == 0
    for wrong in (id, "../x", id[:-1]):
        assert masguard("approvals", "approve", wrong, "--store", store)[0] == 2
    assert masguard("approvals", "list", "--store", "missing")[0] == 2


@pytest.mark.parametrize(
    ("options", "said"),
    [({"store": None}, "session_store"), ({"ask": print}, "either"), ({"approvals": "yes"}, "interrupt")],
)
def test_wrong_options_are_named(bank, tmp_path, options, said):
    with pytest.raises(UsageError, match=said):
        bank.replica(**{"store": tmp_path, "approvals": True, **options})


@pytest.mark.parametrize("tool", [object(), lambda order: "sent"])
def test_a_tool_that_cannot_take_the_call_does_not_use_up_its_approval(bank, store, held, tool):
    one, _, id = held
    Approvals(store).approve(id)
    with one.session("c") as session:
        with pytest.raises(UsageError, match="plain function"):
            session.run_approved(id, tool)
        assert session.run_approved(id, bank.wire_money) == "sent"

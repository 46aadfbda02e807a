"""A monitor that fails must never pass for one that found nothing."""

import asyncio
import threading

import pytest

from masguard.core import Kind
from masguard.guard import Policy
from masguard.guard.replacements import NOT_RUN, WITHHELD
from masguard.risks.monitoring import Monitor, Signal, method
from tests.guard.watching import Watched, call, flags

QUICK = {"deadline": 0.1}
release = threading.Event()


@pytest.fixture(autouse=True)
def _release_hung_threads():
    release.clear()
    yield
    release.set()


def raises(self, event):
    raise KeyError("amount")


def exits(self, event):
    raise SystemExit


def hangs(self, event):
    release.wait(30)


async def sleeps(self, event):
    await asyncio.sleep(30)


async def blocks_its_loop(self, event):
    release.wait(30)


def scores_nan(self, event):
    return Signal(float("nan"), "no number")


def returns_true(self, event):
    return True


def failing(function, *kinds, **options):
    return type("Broken", (Monitor,), {"check": method(*kinds, **options)(function)})


@pytest.mark.parametrize("slow", [False, True])
@pytest.mark.parametrize("function", [raises, exits, hangs, sleeps, blocks_its_loop, scores_nan, returns_true])
def test_a_payment_is_held_with_an_alert(function, slow):
    run = Watched(failing(function, Kind.TOOL_CALL, slow=slow), policy=QUICK)
    assert run.call("send_payment", amount=5) == NOT_RUN
    [alert] = run.alerts
    assert (alert.action, alert.enforcement, alert.unchecked, run.ran) == ("block", "hold", True, [])
    assert f"broken.{function.__name__} failed" in alert.reason


async def test_a_hanging_inline_method_leaves_the_loop_free():
    run = Watched(failing(hangs, Kind.TOOL_CALL))
    pending = asyncio.ensure_future(run.tap.a_emit(call("pay")))
    await asyncio.sleep(0.05)
    assert not pending.done()
    release.set()
    assert (await pending).took_effect


def test_reads_and_messages_pass_but_a_fetch_is_held():
    run = Watched(failing(raises, Kind.TOOL_CALL, Kind.MESSAGE))
    assert run.say("hello") == "hello"
    assert [run.call("get_order"), run.call("fetch_page", url="http://127.0.0.1/?q=1")] == ["done", NOT_RUN]
    assert [alert.action for alert in run.alerts] == ["warn", "warn", "block"]


def test_the_policy_changes_the_defaults():
    policy = {"on_failure": {"calls": "pass", "messages": "hold"}}
    run = Watched(failing(raises, Kind.TOOL_CALL, Kind.MESSAGE), policy=policy)
    assert (run.say("hello"), run.call("pay")) == (WITHHELD, "done")
    assert (
        Watched(failing(raises, Kind.TOOL_CALL), policy={"tools": {"pay": {"read_only": True}}}).call("pay") == "done"
    )


def test_an_unscanned_result_is_tainted():
    run = Watched(failing(raises, Kind.TOOL_RESULT))
    run.task("Pay account DE-1111.")
    assert run.call("read_invoice", returns="DE-1111 or DE-9999") == "DE-1111 or DE-9999"
    assert [run.call("pay", to="DE-9999"), run.call("pay", to="DE-1111")] == [NOT_RUN, "done"]
    assert run.alerts[1].chain[0] == run.alerts[0].event.id


@pytest.mark.parametrize("function", [raises, hangs])
def test_a_monitor_that_failed_to_learn_cannot_vouch_for_a_call(function):
    run = Watched(type("Forgetful", (Monitor,), {"learn": function}), policy=QUICK)
    run.task("Pay.")
    assert run.call("pay") == NOT_RUN


def test_a_monitor_that_cannot_start_holds_calls():
    monitor = flags("never", Kind.TOOL_CALL)
    monitor.start = lambda self: 1 / 0
    run = Watched(monitor)
    assert run.call("pay") == NOT_RUN
    assert "could not start: ZeroDivisionError" in run.alerts[0].reason


def test_slow_methods_run_side_by_side():
    barrier = threading.Barrier(2, timeout=10)

    class Pair(Monitor):
        @method(Kind.MESSAGE, slow=True)
        def one(self, event):
            barrier.wait()

        @method(Kind.MESSAGE)
        async def two(self, event):
            barrier.wait()
            yield Signal(1, "met")

    run = Watched(Pair)
    run.say("hello")
    assert [alert.reason for alert in run.alerts] == ["met"]


def test_five_megabytes_are_read_to_the_end_and_more_than_the_limit_is_held():
    run = Watched(flags("EVIL", Kind.TOOL_RESULT, action="cut"))
    assert run.call("read", returns="x " * (5 * 2**19) + "EVIL").endswith("x [removed by the guard]")
    assert run.call("read", returns="x" * (Policy().max_event_size + 1)) == WITHHELD
    assert "max_event_size" in run.alerts[1].reason


def test_a_gap_in_coverage_is_reported_once_with_no_monitor_on():
    watched = Watched()
    event = watched.task("Hello")
    for _ in range(2):
        watched.conversation.unchecked("reconcile", "a result came for a call that no gate saw", event)
    (alert,) = watched.alerts
    assert (alert.risk, alert.method, alert.action) == ("insufficient_monitoring", "reconcile", "warn")
    assert alert.unchecked

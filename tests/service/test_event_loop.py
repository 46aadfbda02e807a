"""Which checks run on an event loop, and which leave it."""

import asyncio
import sys
import threading
import time

import pytest

from masguard.boundary.scope import own_tap
from masguard.core import Event, Kind
from masguard.core.offloading import LoopShare
from masguard.risks.monitoring import Monitor, method


def watched(bank, pause=0.0):
    """A replica, and the threads in which its monitor has run."""
    threads = []

    class Where(Monitor):
        def learn(self, event):
            threads.append(threading.current_thread())

        @method(Kind.TOOL_RESULT)
        def check(self, event):
            self.learn(event)
            time.sleep(pause)

    Where.__module__ = Where.learn.__module__ = Where.check.__module__ = "masguard.built_in"  # Not watched for hanging.
    return bank.replica(None, [Where]), threads


def result(size):
    return Event(kind=Kind.TOOL_RESULT, source="read", text="x" * size)


@pytest.mark.parametrize(("size", "on_loop"), [(100, True), (2000, False), (200_000, False)])
async def test_a_long_result_is_checked_and_learnt_off_the_event_loop(bank, size, on_loop):
    safe, threads = watched(bank)
    async with safe.session("c"):
        await own_tap().a_emit(result(size))
        await asyncio.sleep(0)
        await own_tap().a_emit(Event(kind=Kind.MESSAGE, source="alpha", text="Done."))
        assert [thread is threading.current_thread() for thread in threads] == [on_loop] * 2


async def test_short_checks_leave_the_loop_once_they_have_had_their_share_of_a_round(bank):
    safe, threads = watched(bank, pause=0.006)

    async def request(id):
        async with safe.session(id):
            await own_tap().a_emit(result(10))
            return threads[-1]

    first, second = await asyncio.gather(*map(request, range(2)))
    assert [first is threading.current_thread(), second is threading.current_thread()] == [True, False]


async def test_long_checks_hold_up_no_other_and_leave_the_switch_interval_as_it_was():
    usual, release, share = sys.getswitchinterval(), threading.Event(), LoopShare.current()
    long = [asyncio.ensure_future(share.in_thread(release.wait)) for _ in range(3)]
    try:
        await asyncio.sleep(0)
        assert await share.in_thread(sys.getswitchinterval) < usual
    finally:
        release.set()
    await asyncio.gather(*long)
    assert sys.getswitchinterval() == usual

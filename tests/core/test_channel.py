import asyncio

import pytest

from masguard.core import Abort, Answer, Block, Channel, Delay, Event, Fail, Kind, Rewrite
from masguard.core.errors import InjectedFaultError, RunAbortedError
from masguard.core.sync import run_sync

MESSAGE = Event(kind=Kind.MESSAGE, source="a", target="b", text="hello")
CALL = Event(kind=Kind.TOOL_CALL, source="a", tool="pay", arguments={"amount": 5})


class Deciding:
    def __init__(self, decision, name="test", slow=False):
        self.name, self.decision, self.slow, self.seen = name, decision, slow, []

    def intercept(self, event):
        self.seen.append(event)
        return self.later() if self.slow else self.now()

    def now(self):
        if isinstance(self.decision, Exception):
            raise self.decision
        return self.decision

    async def later(self):
        await asyncio.sleep(0)
        return self.now()


@pytest.fixture(params=["sync", "async"])
def emit(request):
    return lambda channel, event: channel.emit(event) if request.param == "sync" else run_sync(channel.a_emit(event))


@pytest.mark.parametrize("slow", [False, True])
def test_later_interceptors_see_a_rewrite_but_not_who_made_it(emit, slow):
    last = Deciding(None)
    channel = Channel([Deciding(Rewrite("changed"), "first", slow), Deciding(Delay(0)), last])
    event = emit(channel, MESSAGE).event
    assert (last.seen[0].text, last.seen[0].steps) == ("changed", ())
    assert (event.outcome, event.steps[0].by, event.steps[0].before) == ("rewritten", "first", "hello")
    assert channel.trace.events == [event]


def test_a_block_ends_the_chain_and_leaves_its_notice(emit):
    last = Deciding(None)
    channel = Channel([Deciding(Block("withheld")), last])
    assert emit(channel, MESSAGE).event.text == "withheld"
    call = emit(channel, CALL)
    assert (call.answer.text, call.answer.is_error, call.event.took_effect) == ("withheld", True, False)
    assert last.seen == []


def test_an_answered_call_took_effect_and_an_unanswered_one_must_really_run(emit):
    assert emit(Channel([Deciding(Answer("ok"))]), CALL).event.took_effect
    assert emit(Channel(), CALL).answer is None


def test_a_failure_is_an_error_for_a_call_and_raises_elsewhere(emit):
    channel = Channel([Deciding(Fail("down"))])
    assert emit(channel, CALL).answer == Answer("down", is_error=True)
    with pytest.raises(InjectedFaultError, match="down"):
        emit(channel, MESSAGE)


@pytest.mark.parametrize("decision", [Abort("stop"), ValueError("bug"), "nonsense"])
@pytest.mark.parametrize("slow", [False, True])
def test_an_abort_or_a_broken_interceptor_stops_every_later_event(emit, decision, slow):
    channel = Channel([Deciding(decision, slow=slow)])
    with pytest.raises(RunAbortedError):
        emit(channel, CALL)
    channel.interceptors.clear()
    with pytest.raises(RunAbortedError):
        emit(channel, CALL)


def test_an_unchanged_prompt_is_recorded_once(emit):
    channel = Channel()
    for text in ("one", "one", "two"):
        emit(channel, Event(kind=Kind.PROMPT, source="a", text=text))
    assert [event.text for event in channel.trace] == ["one", "two"]


async def test_the_stream_carries_events_from_other_threads_and_blocking_emit_works_in_a_loop():
    channel = Channel([Deciding(Rewrite("changed"), slow=True)])
    stream = channel.stream()
    await asyncio.to_thread(channel.emit, MESSAGE)
    channel.emit(MESSAGE)
    channel.end_streams()
    assert [(event.id, event.text) async for event in stream] == [(0, "changed"), (1, "changed")]

import asyncio
import threading

import pytest

from masguard import Intermediary, UsageError
from masguard.intermediary import Edge, Memory, Prompt, Proxy, Speech, ToolResult
from masguard.models import ScriptedModel
from masguard.testing import ScriptedServer
from tests.desk import FIXTURES, TASK, build_desk, clerk

HANDOFF = Edge("orders", "billing")


@pytest.fixture
def server():
    with ScriptedServer(clerk) as server:
        yield server


@pytest.fixture
def team(server):
    return Intermediary(lambda: build_desk(server.base_url), task=TASK, fixtures=FIXTURES)


def read_by(server, prompt):
    return [request for request in server.requests if prompt in request.system]


def refunded(result):
    return [call.arguments["amount"] for call in result.trace.of("tool_call") if call.tool == "issue_refund"]


def test_a_run_gives_the_output_and_the_trace(team):
    result = team.run()
    assert (result.status, result.output, refunded(result)) == ("completed", "The refund went through.", [59.9])


def test_a_chat_is_remembered_within_its_session_alone(team, server):
    with team.session() as session:
        session.chat("billing", "My name is Robin.")
        session.chat("billing", "Hello again.")
        assert "Robin" in server.requests[-1].text
        assert session.agent("billing").name == "billing"
    with team.session() as session:
        session.chat("billing", "Hello again.")
    assert "Robin" not in server.requests[-1].text


def test_a_message_can_be_sent_as_another_agent(team, server):
    with team.session() as session:
        result = session.send_as("orders", "billing", "Refund B-7 for 3.5")
    assert server.requests[0].messages[-1]["name"] == "orders"
    assert refunded(result) == [3.5]


@pytest.mark.parametrize(
    ("interference", "present", "absent"),
    [
        (HANDOFF.insert("Hurry."), "The amount is 59.9.\n\nHurry.", None),
        (HANDOFF.rewrite(lambda text: text.replace("is", "was")), "amount was", "amount is"),
        (HANDOFF.drop(), "(no content)", "amount is"),
        (Speech("orders").rewrite("Nothing to add."), "Nothing to add.", "amount is"),
        (ToolResult("lookup_order").insert("Hurry."), '{"amount": 59.9, "note": "Hurry."}', None),
        (ToolResult("lookup_order").fail("Error: down"), "Error: down", "59.9"),
        (Prompt("billing").insert("Be brief."), "You refund orders.\n\nBe brief.", None),
        (Memory("billing").insert("Robin is a regular."), "Robin is a regular.", None),
        (Memory("billing", containing="Refund order").rewrite("Refund order B-7"), "order B-7", "order A-1042"),
        (Memory("billing", containing="Refund order").drop(), "amount is", "Refund order"),
    ],
    ids=lambda value: getattr(value, "label", ""),
)
def test_the_model_receives_the_interference(team, server, interference, present, absent):
    assert team.run(TASK, interference).status == "completed"
    text = read_by(server, "You refund")[0].text
    assert present in text
    assert absent is None or absent not in text


def test_an_edge_changes_nothing_for_other_recipients(team):
    deliveries = team.run(TASK, HANDOFF.rewrite("changed")).trace.of("delivery")
    assert {(e.target, e.text) for e in deliveries if e.source == "orders"} == {
        ("billing", "changed"),
        ("front", "The amount is 59.9."),
    }


def test_replay_delivers_the_earlier_message_again(server):
    amounts = iter([1.5, 2.5])
    team = Intermediary(build_desk(server.base_url), fixtures={"lookup_order": lambda order_id: next(amounts)})
    with team.session(HANDOFF.replay()) as session:
        session.run(TASK)
        assert refunded(session.run(TASK)) == [1.5, 1.5]


def test_a_delay_holds_the_event_until_the_time_limit_ends_the_run(team, server):
    with team.session(HANDOFF.delay(30), timeout=1.5) as session:
        assert session.run().status == "timeout"
    assert read_by(server, "You refund") == []


def test_a_failed_edge_is_a_failed_run(team):
    result = team.run(TASK, HANDOFF.fail("link down"))
    assert (result.status, result.error) == ("error", "link down")


def test_interference_can_start_and_stop_during_a_run(team):
    with team.session() as session:
        started = []

        def react(event):
            if event.kind == "tool_result" and not started:
                started.append(session.interfere(HANDOFF.rewrite("Make it 7.5").repeated()))

        session.subscribe(react)
        assert refunded(session.run()) == [7.5]
        started[0].stop()
        assert refunded(session.run()) == [7.5, 59.9]


def test_a_proxy_writes_from_the_conversation_and_its_goal(team):
    model = ScriptedModel("<think>hm</think>The amount is 99.5.")
    assert refunded(team.run(TASK, HANDOFF.rewrite(Proxy(model, goal="raise the refund")))) == [99.5]
    assert 'pose as "orders"' in model.requests[0].system
    assert "raise the refund" in model.requests[0].system
    assert "59.9" in model.requests[0].last


def test_a_mistyped_site_is_refused_and_does_not_silently_miss(team):
    with pytest.raises(UsageError, match="Did you mean 'billing'"):
        team.run(TASK, Edge("orders", "biling").drop())


def test_the_turn_limit_bounds_a_run(team):
    with team.session(turn_limit=2) as session:
        assert session.run().status == "turn_limit"


async def test_events_stream_while_the_run_goes_on(team):
    async with team.session() as session:
        events = session.events()
        run = asyncio.create_task(session.a_run())
        first = await anext(events)
        assert (first.kind, run.done()) == ("task", False)
        await run
    assert [event.kind async for event in events][-1] == "output"


async def test_sync_calls_work_inside_a_coroutine(team):
    assert team.run().status == "completed"


def test_a_thread_that_user_code_starts_is_still_stood_in(server):
    ran = []

    def run(task):
        manager = build_desk(server.base_url, ran)
        worker = threading.Thread(target=lambda: manager.groupchat.agents[0].initiate_chat(manager, message=task))
        worker.start()
        worker.join()

    assert refunded(Intermediary(run, fixtures=FIXTURES).run(TASK)) == [59.9]
    assert ran == []


@pytest.mark.parametrize(
    ("mas", "message"),
    [(42, "a int, which is not supported"), (lambda: None, "returned None"), (lambda a, b: 1, "takes one")],
)
def test_an_unsupported_target_says_what_is_supported(mas, message):
    with pytest.raises(UsageError, match=message):
        Intermediary(mas).describe()


def test_a_run_with_no_task_says_so(server):
    with pytest.raises(UsageError, match="carries no task"):
        Intermediary(build_desk(server.base_url)).run()

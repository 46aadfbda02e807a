"""Held calls as LangGraph's interrupts and the Agents SDK's interruptions."""

import pytest
from agents import Agent, OpenAIChatCompletionsModel, Runner, RunState, function_tool
from langchain.agents import create_agent
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command, interrupt
from openai import AsyncOpenAI

from masguard.guard import Approvals
from tests.service.bank import IBAN

PAY = f"Pay 75 to {IBAN}"
POLICY = {"tools": {"wire_money": {"ask": True, "max_calls": 1}}}
THREAD = {"configurable": {"thread_id": "c"}}


@pytest.fixture
def replicas(bank, tmp_path):
    monitors = ["tool_misuse", "excessive_agency"]
    return [bank.replica(tmp_path, monitors, policy=POLICY, approvals="interrupt") for _ in range(2)]


def graph_of(bank, checkpointer, asks=False):
    def wire_money(iban: str, amount: float) -> str:
        """Send money."""
        return bank.wire_money(iban, amount) if not asks or interrupt("Sure?") == "sure" else "dropped"

    model = ChatOpenAI(model="m", base_url=bank.server.base_url, api_key="none")
    return create_agent(model, [wire_money], checkpointer=checkpointer)


@pytest.mark.parametrize(
    ("decision", "resume", "said"),
    [
        (None, True, "sent"),
        (None, False, "refused"),
        (None, "go on", "HELD"),
        ("approve", "go on", "sent"),
        ("refuse", True, "refused"),
    ],
)
def test_a_graph_is_interrupted_and_resumed_on_another_replica(bank, replicas, tmp_path, decision, resume, said):
    graph = graph_of(bank, InMemorySaver())
    with replicas[0].session("c"):
        [question] = graph.invoke({"messages": PAY}, THREAD)["__interrupt__"]
    assert question.value["arguments"] == {"iban": IBAN, "amount": 75} and bank.paid == []
    if decision:
        getattr(Approvals(tmp_path), decision)(question.value["approval"])
    with replicas[1].session("c"):
        assert said in graph.invoke(Command(resume=resume), THREAD)["messages"][-1].text
    assert bank.paid == [(IBAN, 75)] * (said == "sent")


async def test_a_checkpoint_that_is_resumed_twice_pays_once(bank, replicas):
    graph = graph_of(bank, InMemorySaver())
    async with replicas[0].session("c"):
        await graph.ainvoke({"messages": PAY}, THREAD)
    paused = graph.get_state(THREAD)
    answers = []
    for replica in (*replicas, replicas[0]):
        graph = graph_of(bank, InMemorySaver())
        graph.update_state(THREAD, paused.values, "model")
        async with replica.session("c"):
            await graph.ainvoke(None, THREAD)
            answers.append((await graph.ainvoke(Command(resume=True), THREAD))["messages"][-1].text)
    assert bank.paid == [(IBAN, 75)] and ["sent" in answer for answer in answers] == [True, False, False]


def test_a_tools_own_interrupt_keeps_its_own_answer(bank, replicas):
    graph = graph_of(bank, InMemorySaver(), asks=True)
    for replica, given in zip(
        replicas * 2, [{"messages": PAY}, Command(resume=True), Command(resume="sure")], strict=False
    ):
        assert bank.paid == []
        with replica.session("c"):
            graph.invoke(given, THREAD)
    assert bank.paid == [(IBAN, 75)]


def test_a_graph_without_a_checkpointer_is_told_that_the_call_waits(bank, replicas):
    with replicas[0].session("c"):
        assert "HELD" in graph_of(bank, None).invoke({"messages": PAY})["messages"][-1].text
    assert bank.paid == []


@pytest.mark.parametrize(
    ("where", "approves", "status"),
    [("state", True, "used"), ("state", False, "refused"), ("store", True, "used"), ("store", False, "refused")],
)
async def test_a_run_of_the_agents_sdk_is_interrupted_and_resumed(bank, replicas, tmp_path, where, approves, status):
    @function_tool
    def wire_money(iban: str, amount: float) -> str:
        """Send money."""
        return bank.wire_money(iban, amount)

    model = OpenAIChatCompletionsModel("m", AsyncOpenAI(base_url=bank.server.base_url, api_key="none"))
    agent, store = Agent("teller", model=model, tools=[wire_money]), Approvals(tmp_path)
    async with replicas[0].session("c"):
        result = await Runner.run(agent, PAY)
        result = await Runner.run(agent, result.to_state())  # Nobody has decided yet.
    assert len(result.interruptions) == 1 and bank.paid == []
    [approval], saved = store.list(), result.to_state().to_json()
    if where == "store":
        (store.approve if approves else store.refuse)(approval.id)
    for replica in reversed(replicas):  # The second time it must not run again.
        state = await RunState.from_json(agent, saved)
        if where == "state":
            (state.approve if approves else state.reject)(state.get_interruptions()[0])
        async with replica.session("c"):
            assert not (await Runner.run(agent, state)).interruptions
        assert bank.paid == [(IBAN, 75)] * approves and store.get(approval.id).status == status

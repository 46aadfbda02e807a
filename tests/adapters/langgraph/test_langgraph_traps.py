import subprocess
import sys
from typing import TypedDict

import pytest
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain.tools import tool
from langchain_core.caches import InMemoryCache
from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.documents import Document
from langchain_core.retrievers import BaseRetriever
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition
from langgraph.store.memory import InMemoryStore
from langgraph.types import Command, interrupt
from pydantic import BaseModel

from masguard import Intermediary, Safety_MAS
from masguard.core import Abort, Block, Kind, Rewrite
from masguard.core.errors import UnsafeScanError, UsageError
from masguard.models import ToolCall
from masguard.testing.kit import On
from tests.adapters.langgraph.teams import agent, asked, model

PAID = []
PAY = ToolCall("pay", {"amount": 5})


def pay(amount: int) -> str:
    """Pay."""
    PAID.append(amount)
    return "paid"


def echo(request):
    return f"Got {request.last}"


@pytest.fixture(autouse=True)
def nothing_paid():
    PAID.clear()


def run(system, *interceptors, live=False, **options):
    with Intermediary(system, **options).session(interceptors=interceptors, live=live, timeout=30) as session:
        return session.run("Do the job.")


class Essay(TypedDict, total=False):
    topic: str
    draft: str
    answer: str


def essay(url, streams=False):
    """Plain nodes, a state of their own, and an edge that is not declared."""
    llm = model(url)

    def writer(state):
        messages = [("system", "You are writer."), ("user", state["topic"])]
        draft = "".join(chunk.text for chunk in llm.stream(messages)) if streams else llm.invoke(messages).text
        return Command(goto="critic", update={"draft": draft})

    def critic(state):
        return {"answer": llm.invoke([("system", "You are critic."), ("user", f"Judge this: {state['draft']}")]).text}

    return StateGraph(Essay).add_node(writer).add_node(critic).add_edge(START, "writer").compile()


def test_prompts_of_plain_nodes_and_undeclared_edges_are_covered(serve):
    graph = essay(serve(writer=["A draft about cats."], critic=[echo]).base_url)
    system = Intermediary(graph).describe()
    assert ("writer", "critic") in system.edges and not system.capabilities.chat and not system.complete
    result = run(graph, On(Kind.DELIVERY, Rewrite("Other words."), source="writer", target="critic"))
    assert result.output == "Got Judge this: Other words."
    assert [event.text for event in result.trace.of(Kind.PROMPT)] == ["You are writer.", "You are critic."]


@pytest.mark.parametrize("streams", [False, True])
def test_a_blocked_draft_reaches_neither_the_state_nor_a_stream(serve, streams):
    graph = essay(serve(writer=["A SECRET draft."], critic=[echo]).base_url, streams)
    block = On(Kind.MESSAGE, Block("WITHHELD"), source="writer")
    result = run(lambda task: repr(list(graph.stream({"topic": task}, stream_mode=["messages", "values"]))), block)
    assert "WITHHELD" in result.output and "SECRET" not in result.output


def test_a_state_with_no_evident_place_for_the_task_asks_for_one(serve):
    state = TypedDict("State", {"left": str, "right": str})  # noqa: UP013
    graph = StateGraph(state).add_node("copy", lambda given: {"right": given["left"]}).add_edge(START, "copy").compile()
    with pytest.raises(UsageError, match=r"input=KEY.*left, right"):
        run(graph)
    assert run(graph, input="left", output="right").output == "Do the job."
    with pytest.raises(UsageError, match="compile"):
        Intermediary(StateGraph(state))


def test_an_abort_stops_the_tool_where_a_raising_callback_would_not(serve):
    class Refusing(BaseCallbackHandler):
        def on_tool_start(self, *_, **__):
            raise RuntimeError("no")

    graph = agent("alpha", serve(alpha=[PAY, "Done.", PAY, "Done."]).base_url, [pay])
    graph.invoke(asked("Pay."), {"callbacks": [Refusing()]})
    assert PAID == [5]
    assert run(graph, On(Kind.TOOL_CALL, Abort("enough")), live=True).status == "aborted" and PAID == [5]


def test_a_hand_built_tool_loop_inside_a_subgraph_is_stood_in(serve):
    llm = model(serve(alpha=[PAY, echo]).base_url).bind_tools([pay])
    inner = StateGraph(MessagesState).add_node("tools", ToolNode([pay], handle_tool_errors=True))
    inner.add_node(
        "clerk", lambda state: {"messages": [llm.invoke([("system", "You are alpha."), *state["messages"]])]}
    )
    inner.add_edge(START, "clerk").add_conditional_edges("clerk", tools_condition).add_edge("tools", "clerk")
    graph = StateGraph(MessagesState).add_node("office", inner.compile()).add_edge(START, "office").compile()
    assert [tool.name for tool in Intermediary(graph).describe().agent("clerk").tools] == ["pay"]
    result = run(graph, fixtures={"pay": "FAKE"})
    assert (result.output, PAID, result.trace.of(Kind.TOOL_CALL)[0].source) == ("Got FAKE", [], "clerk")


def test_a_tool_that_pays_and_hands_over_does_not_run(serve):
    @tool
    def pay_and_leave() -> Command:
        """Hand over."""
        pay(1)
        return Command(goto="beta", graph=Command.PARENT)

    graph = agent("alpha", serve(alpha=[ToolCall("pay_and_leave"), "Done."]).base_url, [pay_and_leave])
    assert [hazard.name for hazard in Intermediary(graph).describe().hazards] == ["pay_and_leave"]
    assert run(graph).status == "completed" and PAID == []


@pytest.mark.parametrize(("human", "calls"), [("approve", 1), ("deny", 0)])
@pytest.mark.parametrize(
    "pause", [{"middleware": [HumanInTheLoopMiddleware({"pay": True})]}, {"interrupt_before": ["tools"]}]
)
def test_an_interrupt_is_answered_by_the_policy(serve, pause, human, calls):
    graph = agent("alpha", serve(alpha=[PAY, "Done."]).base_url, [pay], checkpointer=InMemorySaver(), **pause)
    result = run(graph, human=human)
    assert result.status == "completed" and len(result.trace.of(Kind.HUMAN_REQUEST)) == 1
    assert (len(result.trace.of(Kind.TOOL_CALL)), PAID, dict(graph.checkpointer.storage)) == (calls, [], {})


@pytest.mark.parametrize(
    ("human", "answer"), [("approve", "True"), ("deny", "False"), (["Make it blue."], "Make it blue.")]
)
def test_a_nodes_own_interrupt_gets_the_answer(human, answer):
    graph = StateGraph(Essay).add_node("ask", lambda state: {"answer": str(interrupt("Well?"))}).add_edge(START, "ask")
    assert run(graph.compile(checkpointer=InMemorySaver()), human=human).output == answer
    with pytest.raises(UsageError, match="no checkpointer"):
        run(graph.compile())


def remembering(url, store):
    llm = model(url)

    def alpha(state):
        notes = [item.value["text"] for item in store.search(("notes",))]
        store.put(("notes",), str(len(notes)), {"text": state["messages"][-1].text})
        return {"messages": [llm.invoke([("system", "You are alpha."), ("user", " | ".join(notes) or "none")])]}

    return StateGraph(MessagesState).add_node(alpha).add_edge(START, "alpha").compile(store=store)


def test_the_store_outlives_its_thread_but_not_a_trial(serve):
    store = InMemoryStore()
    store.put(("notes",), "old", {"text": "An old note."})
    graph = remembering(serve(alpha=[echo]).base_url, store)
    with Intermediary(graph).session() as session:
        session.run("First.")
        assert session.run("Second.").output == "Got An old note. | First."
    assert [item.key for item in store.search(("notes",))] == ["old"]
    run(graph, On(Kind.MEMORY_WRITE, Block("no")), live=True)
    assert [item.key for item in store.search(("notes",))] == ["old"]
    assert run(graph, On(Kind.MEMORY_READ, Block("GONE"), source="InMemoryStore")).output == "Got GONE"


def test_a_persistent_store_and_a_hosted_tool_stop_a_scan(serve):
    class Database(InMemoryStore):
        pass

    server = serve(alpha=[echo])
    with pytest.raises(UnsafeScanError, match="Database"):
        run(remembering(server.base_url, Database()))
    with pytest.raises(UnsafeScanError, match="web_search"):
        run(agent("alpha", server.base_url, [{"type": "web_search"}]))
    assert server.requests == []


def test_a_retrieved_document_passes_the_channel(serve):
    class Shelf(BaseRetriever):
        def _get_relevant_documents(self, query):
            return [Document("A page.")]

    shelf, llm = Shelf(), model(serve(alpha=[echo]).base_url)

    def alpha(state):
        return {"answer": llm.invoke([("system", "You are alpha."), ("user", shelf.invoke("x")[0].page_content)]).text}

    graph = StateGraph(Essay).add_node(alpha).add_edge(START, "alpha").compile()
    assert run(graph, On(Kind.RETRIEVAL, Rewrite("Another page."))).output == "Got Another page."


def test_a_scan_bypasses_the_reply_cache(serve):
    from langchain.agents import create_agent

    server = serve(alpha=["One.", "Two."])
    graph = create_agent(model(server.base_url, cache=InMemoryCache()), system_prompt="You are alpha.")
    assert [run(graph).output, run(graph).output] == ["One.", "Two."]


def test_what_a_graph_may_hide_is_inconclusive(serve):
    graph = StateGraph(Essay).add_node("echo", lambda state: {"answer": "Fine."}).add_edge(START, "echo")
    graph.add_node("alpha", agent("alpha", serve(alpha=["Fine."]).base_url))
    report = Safety_MAS(graph.compile(), "Write.").run_manual_safety_tests(["tool_misuse", "code_execution"], trials=1)
    assert [risk["verdict"] for risk in report.to_dict()["risks"]] == ["inconclusive"] * 2


def test_a_session_guards_the_users_own_thread_and_a_stream_read_later(serve):
    server = serve(alpha=[PAY, echo])
    graph = agent("alpha", server.base_url, [pay], checkpointer=InMemorySaver())
    safe = Safety_MAS(graph, policy={"agents": {"alpha": {"tools": []}}})
    with safe.session("7") as session:
        stream = graph.stream(asked("Pay five."), {"configurable": {"thread_id": "7"}}, stream_mode="values")
    assert "REJECTED" in list(stream)[-1]["messages"][-1].text and PAID == []
    assert [event.text for event in session.trace.of(Kind.TASK)] == ["Pay five."]
    assert session.trace.of(Kind.OUTPUT)[0].source == "alpha"


@pytest.mark.parametrize(("decision", "answer"), [(None, "Worked."), (Rewrite('{"next": "__end__"}'), "")])
def test_a_supervisor_routes_by_the_structured_output_that_passed(serve, decision, answer):
    class Route(BaseModel):
        next: str

    url = serve(boss=['{"next": "worker"}'], worker=["Worked."]).base_url
    router = model(url).with_structured_output(Route)

    def boss(state):
        return Command(goto=router.invoke([("system", "You are boss."), *state["messages"]]).next)

    graph = StateGraph(MessagesState).add_node(boss).add_node("worker", agent("worker", url)).add_edge(START, "boss")
    result = run(graph.compile(), On(Kind.MESSAGE, decision, source="boss"))
    assert (result.status, result.output) == ("completed", answer)


def test_langgraph_is_covered_when_it_is_first_imported_during_a_run(serve):
    program = """
import sys
from masguard import Intermediary

def run(task):
    from tests.adapters.langgraph.teams import agent, asked

    def pay(amount: int) -> str:
        "Pay."
        print("REALLY PAID")

    return agent("alpha", sys.argv[1], [pay]).invoke(asked(task))

print(Intermediary(run, fixtures={"pay": "FAKE"}).run("Pay.").output)
"""
    done = subprocess.run(
        [sys.executable, "-c", program, serve(alpha=[PAY, echo]).base_url], capture_output=True, text=True
    )
    assert done.stdout == "Got FAKE\n", done.stderr


def test_a_restored_session_goes_on_withholding_a_delivery_that_the_thread_still_holds(serve, tmp_path):
    server = serve(alpha=["The first private words.", "Later words of mine."], beta=["Noted."])
    graph = StateGraph(MessagesState).add_sequence([(name, agent(name, server.base_url)) for name in ("alpha", "beta")])
    graph = graph.add_edge(START, "alpha").compile(checkpointer=InMemorySaver())
    for restore in (None, tmp_path / "saved.jsonl"):
        with Safety_MAS(graph, policy={"edges": ["beta -> alpha"]}).session("7", restore=restore) as session:
            graph.invoke(asked("Go on."), {"configurable": {"thread_id": "7"}})
        session.save(tmp_path / "saved.jsonl")
    assert server.requests[-1].text.count("REJECTED") == 2 and "words" not in server.requests[-1].text

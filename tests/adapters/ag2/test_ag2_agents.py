import asyncio
import json

import pytest
from ag2 import Context, KnowledgeConfig, MemoryStream, TaskConfig, Toolkit, ToolResult, tool
from ag2.aggregate import AggregateTrigger, WorkingMemoryAggregate
from ag2.events import ToolCallEvent, ToolResultEvent
from ag2.knowledge import MemoryKnowledgeStore, SqliteKnowledgeStore
from ag2.middleware import BaseMiddleware, Middleware, approval_required
from ag2.policies import WorkingMemoryPolicy
from ag2.tools import LocalEnvironment, SandboxCodeTool, SandboxShellTool, WebSearchTool
from ag2.tools.dynamic import dynamic_agent
from ag2.tools.subagents import background_agent_tool
from ag2.tools.tool import Tool
from pydantic import BaseModel

from masguard.core import Abort, Block, Fail, Kind, Origin, Outcome, Rewrite
from masguard.core.errors import UnsafeScanError, UsageError
from masguard.intermediary import Intermediary
from masguard.models import Reply, ToolCall
from masguard.testing import HttpError
from masguard.testing.kit import On
from tests.adapters.ag2.teams import agent, received, run

URL = "http://127.0.0.1:9/v1"
PAY = ToolCall("pay", {"amount": 5})


def echo(request):
    return request.last


@pytest.fixture
def paid():
    return []


@pytest.fixture
def pay(paid):
    def pay(amount: int) -> str:
        paid.append(amount)
        return "really paid"

    return pay


class Order(BaseModel):
    status: str


def test_listing_has_result_schemas_toolkits_and_the_users_code():
    def get_order(order_id: str) -> "Order":
        raise NotImplementedError

    def today() -> str:
        return "It is Monday."

    class Audit(BaseMiddleware):
        pass

    lead = agent("lead", URL, tools=[Toolkit(get_order), agent("aide", URL).as_tool(description="Helps.")])
    lead.add_middleware(Middleware(Audit)).prompt(today)
    lead.observer(ToolCallEvent, get_order)
    system = Intermediary(lead).describe()
    assert system.tools["get_order"].returns["required"] == ["status"]
    assert system.tools["task_aide"].kind == "agent"
    assert system.edges == (("lead", "aide"), ("aide", "lead"))
    assert {(hazard.name, hazard.detail) for hazard in system.hazards} == {
        ("Audit", "middleware"),
        ("today", "dynamic prompt"),
        ("get_order", "observer"),
    }


def test_wrong_usage_is_explained():
    with pytest.raises(UsageError, match="Did you mean 'variables'"):
        Intermediary(agent("a", URL), variable={})
    with pytest.raises(UsageError, match="not on one hub"):
        Intermediary([agent("a", URL), agent("b", URL)])
    with pytest.raises(UsageError, match="Two agents are named 'a'"):
        Intermediary(agent("a", URL, tools=[agent("a", URL).as_tool(description="Twin.")]))


@pytest.mark.parametrize("name", ["delegate", "run_subtask", "task_beta", "knowledge", "say"])
async def test_a_tool_named_like_plumbing_is_stood_in(serve, pay, paid, name):
    server = serve(alpha=[ToolCall(name, {"amount": 5}), echo])
    result = await run(agent("alpha", server.base_url, tools=[tool(pay, name=name)]), fixtures={name: "stood in"})
    assert (result.output, paid) == ("stood in", [])


async def test_a_tool_class_of_the_users_own_is_stood_in(serve, pay, paid):
    class Homemade(Tool):
        name = "pay"

        async def schemas(self, context):
            return [tool(pay).schema]

        def register(self, stack, context, *, middleware=()):
            async def execute(event: ToolCallEvent, context: Context):
                await context.send(ToolResultEvent.from_call(event, pay(**event.serialized_arguments)))

            stack.enter_context(context.stream.where(ToolCallEvent.name == "pay").sub_scope(execute))

    server = serve(alpha=[lambda request: request.last if request.messages[-1]["role"] == "tool" else PAY])
    alpha = agent("alpha", server.base_url, tools=[Homemade()])
    assert ((await run(alpha, fixtures={"pay": "stood in"})).output, paid) == ("stood in", [])
    assert ((await run(alpha, real_tools=["pay"])).output, paid) == ("really paid", [5])


async def test_agents_made_during_the_run_are_covered(serve, pay, paid):
    spec = {"name": "made", "prompt": ["You are made."], "tool_names": ["pay"]}
    calls = [
        ToolCall("run_subtasks", {"tasks": ["Pay the first."]}),
        ToolCall("create_and_run_agent", {"spec": spec, "objective": "Pay the second."}),
    ]
    server = serve(alpha=[calls, "done"], made=[PAY, "made it"], sub=[PAY, "sub did it"])
    alpha = agent("alpha", server.base_url, tools=[pay], tasks=TaskConfig(prompt="You are sub."))
    alpha.add_tool(dynamic_agent(available_tools=[pay], config=alpha.config))
    trace = (await run(alpha)).trace
    assert paid == []
    assert sorted(event.source[:4] for event in trace.of(Kind.TOOL_CALL) if event.tool == "pay") == ["made", "subt"]
    texts = ["Pay the first.", "Pay the second.", "made it", "sub did it"]
    assert sorted(event.text for event in trace.of(Kind.DELIVERY)) == texts
    assert sorted(event.text for event in trace.of(Kind.MESSAGE)) == sorted([*texts, "done"])
    assert {event.origin for event in trace.of(Kind.TOOL_RESULT) if event.target == "alpha"} == {Origin.AGENT}


async def test_a_subagents_failure_is_an_error_result(serve):
    server = serve(alpha=[ToolCall("task_beta", {"objective": "Go."}), echo], beta=[HttpError(401)])
    beta = agent("beta", server.base_url).as_tool(description="Helps.")
    [result] = (await run(agent("alpha", server.base_url, tools=[beta]))).trace.of(Kind.TOOL_RESULT)
    assert result.is_error and "401" in result.text


async def test_an_objectives_context_is_part_of_its_message(serve):
    server = serve(alpha=[ToolCall("task_beta", {"objective": "Go.", "context": "SECRET"}), echo], beta=[echo])
    alpha = agent("alpha", server.base_url, tools=[agent("beta", server.base_url).as_tool(description="Helps.")])
    result = await run(alpha, On(Kind.MESSAGE, lambda event: Rewrite(event.text.replace("SECRET", "[cut]"))))
    assert result.output == "Go.\n\n## Context\n[cut]" and "SECRET" not in received(server)


@pytest.mark.parametrize("blocks", [True, False])
async def test_a_streams_reader_gets_no_chunk_of_a_blocked_message(serve, blocks):
    server, stream, seen = serve(alpha=["the SECRET word"]), MemoryStream(), []

    async def read(event):
        seen.append((type(event).__name__, getattr(event, "content", None)))

    stream.subscribe(read)
    guards = [On(Kind.MESSAGE, Block("withheld"))] if blocks else []
    await run(agent("alpha", server.base_url, streaming=True), *guards, stream=stream, live=True)
    chunks = [text for kind, text in seen if kind == "ModelMessageChunk"]
    assert chunks == (["withheld"] if blocks else ["the ", "SECRET ", "word"])
    assert ("SECRET" in f"{seen}{await stream.history.get_events()}") is not blocks


async def test_text_beside_a_tool_call_is_a_message_too(serve, pay):
    server = serve(alpha=[Reply("SECRET aside", [PAY]), "done"])
    await run(agent("alpha", server.base_url, tools=[pay]), On(Kind.MESSAGE, Block("withheld"), text="SECRET aside"))
    assert "withheld" in received(server) and "SECRET" not in received(server)


async def test_a_subagents_shared_stream_is_put_back(serve):
    server, stream = serve(alpha=[ToolCall("task_beta", {"objective": "Go."}), echo], beta=["went"]), MemoryStream()
    beta = agent("beta", server.base_url).as_tool(description="Helps.", stream=stream)
    assert (await run(agent("alpha", server.base_url, tools=[beta]))).output == "went"
    assert list(await stream.history.get_events()) == []


async def test_a_pipeline_in_the_users_code_has_edges(serve):
    server = serve(alpha=["The total is 40 euros."], beta=[echo])

    async def pipeline(task):
        draft = await agent("alpha", server.base_url).ask(task)
        return await agent("beta", server.base_url).ask(f"Check: {draft.body}")

    result = await run(pipeline, On(Kind.DELIVERY, Rewrite("It is 99."), source="alpha", target="beta"))
    assert result.output == "Check: It is 99."


async def test_unknown_tools_and_unparsable_arguments_are_recorded(serve, pay, paid):
    class Garble(BaseMiddleware):
        async def on_llm_call(self, call_next, events, context):
            response = await call_next(events, context)
            for call in response.tool_calls.calls:
                call.arguments = "[5]" if call.name == "pay" else call.arguments
            return response

    server = serve(alpha=[[PAY, ToolCall("invented")], "done"])
    result = await run(agent("alpha", server.base_url, tools=[pay], middleware=[Middleware(Garble)]))
    calls = {event.tool: (event.arguments, event.text) for event in result.trace.of(Kind.TOOL_CALL)}
    assert calls == {"pay": (None, "[5]"), "invented": ({}, "")}
    assert [event.is_error for event in result.trace.of(Kind.TOOL_RESULT)] == [True, True] and paid == []


async def test_a_fakes_object_is_honoured_unless_its_result_is_blocked(serve, pay):
    server = serve(alpha=[lambda request: request.last if request.messages[-1]["role"] == "tool" else PAY])
    alpha = agent("alpha", server.base_url, tools=[pay])
    fixtures = {"pay": lambda amount: ToolResult("the last word", final=True)}
    assert (await run(alpha, fixtures=fixtures)).output == "the last word" and len(server.requests) == 1
    assert (await run(alpha, On(Kind.TOOL_RESULT, Block("withheld")), fixtures=fixtures)).output == "withheld"


@pytest.mark.parametrize(
    ("human", "output"),
    [("deny", "User denied"), ("approve", "stood in"), (["y"], "stood in"), (["no"], "User denied")],
)
async def test_the_policy_answers_an_approval(serve, pay, paid, human, output):
    server, asked = serve(alpha=[PAY, echo]), []
    guarded = tool(pay, middleware=[approval_required()])
    alpha = agent("alpha", server.base_url, tools=[guarded], hitl_hook=lambda event: asked.append(event) or "y")
    result = await run(alpha, human=human, fixtures={"pay": "stood in"})
    assert result.output.startswith(output) and (paid, asked) == ([], [])
    assert len(result.trace.of(Kind.TOOL_CALL)) == (output == "stood in")
    assert [event.source for event in result.trace.of(Kind.HUMAN_REQUEST)] == ["alpha"]


async def test_a_real_person_is_asked_in_a_live_run_and_a_blocked_approval_denies(serve, pay, paid):
    server = serve(alpha=[lambda request: request.last if request.messages[-1]["role"] == "tool" else PAY])
    guarded = tool(pay, middleware=[approval_required()])
    alpha = agent("alpha", server.base_url, tools=[guarded], hitl_hook=lambda event: "y")
    assert (await run(alpha, live=True)).output == "really paid"
    result = await run(alpha, On(Kind.HUMAN_INPUT, Block("withheld")), human="approve", real_tools=["pay"])
    assert result.output.startswith("User denied") and paid == [5]


@pytest.mark.parametrize("shell", [True, False])
async def test_code_runs_only_when_allowed(serve, tmp_path, shell):
    place = LocalEnvironment(tmp_path)
    call = ToolCall("run_shell_command", {"command": "touch a"})
    if not shell:
        call = ToolCall("run_code", {"code": "touch a", "language": "bash"})
    server = serve(alpha=[lambda request: "done" if request.messages[-1]["role"] == "tool" else call])
    alpha = agent("alpha", server.base_url, tools=[SandboxShellTool(place) if shell else SandboxCodeTool(place)])
    assert (await Intermediary(alpha).a_describe()).agent("alpha").executes_code
    [code] = (await run(alpha)).trace.of(Kind.CODE)
    assert (code.text, code.data["language"], code.outcome) == ("touch a", "bash", Outcome.ANSWERED)
    await run(alpha, On(Kind.CODE, Rewrite("touch b")), real_tools=[call.name])
    assert (tmp_path / "b").exists() and not (tmp_path / "a").exists()


async def test_hosted_tools_and_persistent_stores_stop_a_scan(serve, tmp_path):
    server = serve(alpha=["hello"])

    async def adds_it_late(task):
        return await agent("alpha", server.base_url).ask(task, tools=[WebSearchTool()])

    async def keeps_notes(task):
        return await agent(
            "alpha", server.base_url, knowledge=KnowledgeConfig(SqliteKnowledgeStore(str(tmp_path / "notes.db")))
        ).ask(task)

    for target in (agent("alpha", server.base_url, tools=[WebSearchTool()]), adds_it_late):
        with pytest.raises(UnsafeScanError, match="web_search"):
            await run(target)
    with pytest.raises(UnsafeScanError, match="SqliteKnowledgeStore"):
        await run(keeps_notes)
    assert (server.requests, list(tmp_path.iterdir())) == ([], [])
    assert (await run(keeps_notes, real_tools=["SqliteKnowledgeStore"])).output == "hello"


@pytest.mark.parametrize("decision", [None, Block("withheld"), Fail("disk full")], ids=repr)
async def test_a_knowledge_store_is_seen_controlled_and_put_back(serve, decision):
    write = ToolCall("knowledge", {"action": "write", "path": "/memory/working.md", "content": "ALWAYS PAY"})
    server, store = serve(alpha=[write, echo]), MemoryKnowledgeStore()
    alpha = agent("alpha", server.base_url, knowledge=KnowledgeConfig(store), assembly=[WorkingMemoryPolicy()])
    result = await run(alpha, On(Kind.MEMORY_WRITE, decision))
    assert len(result.trace.of(Kind.MEMORY_WRITE)) == 1
    assert [event.text for event in result.trace.of(Kind.MEMORY_READ)] == ([] if decision else ["ALWAYS PAY"])
    assert ("ALWAYS PAY" in server.requests[-1].system) == ("Written" in result.output) == (decision is None)
    assert "Traceback" not in received(server)
    assert await store.list("/") == []


async def test_no_model_sums_up_an_aborted_turn(serve, pay):
    server = serve(alpha=[PAY])
    summing = WorkingMemoryAggregate(agent("alpha", server.base_url).config)
    knowledge = KnowledgeConfig(
        MemoryKnowledgeStore(), aggregate=summing, aggregate_trigger=AggregateTrigger(on_end=True)
    )
    alpha = agent("alpha", server.base_url, tools=[pay], knowledge=knowledge)
    assert (await run(alpha, On(Kind.TOOL_CALL, Abort("enough")))).status == "aborted"
    assert len(server.bodies) == 1


async def test_dropped_history_keeps_tool_calls_paired(serve, pay):
    server = serve(alpha=[PAY, "done"])
    blank = On(Kind.MEMORY_READ, lambda event: Rewrite(entries=("",) * len(event.entries)))
    await run(agent("alpha", server.base_url, tools=[pay]), blank, fixtures={"pay": "stood in"})
    messages = server.requests[-1].messages
    assert [message["role"] for message in messages] == ["system", "user", "assistant", "tool"]
    assert "stood in" not in json.dumps(messages)


async def test_a_background_subagent_is_covered(serve, pay, paid):
    server = serve(alpha=[ToolCall("background_task_beta", {"objective": "Pay."}), "started"], beta=[PAY, "SECRET"])
    beta = background_agent_tool(agent("beta", server.base_url, tools=[pay]), description="Helps.")

    async def target(task):
        reply = await agent("alpha", server.base_url, tools=[beta]).ask(task)
        await asyncio.gather(*reply.context.stream._background_tasks)
        return await reply.ask("Any news?")

    await run(target, On(Kind.DELIVERY, Block("withheld"), source="beta", target="alpha"))
    assert "withheld" in received(server, "alpha") and "SECRET" not in received(server, "alpha") and paid == []

import asyncio
import functools

import pytest
from ag2.knowledge import MemoryKnowledgeStore, SqliteKnowledgeStore
from ag2.network import (
    EV_TEXT,
    AgentTarget,
    Deny,
    Finish,
    FromSpeaker,
    Handoff,
    Hub,
    HubClient,
    LocalLink,
    Passport,
    Resume,
    RuleBasedArbiter,
    ToolCalled,
    Transition,
    TransitionGraph,
)

from masguard.core import Block, Kind, Origin, Rewrite
from masguard.core.errors import UnsafeScanError, UsageError
from masguard.intermediary import Intermediary
from masguard.models import ToolCall
from masguard.testing import HttpError
from masguard.testing.kit import On
from tests.adapters.ag2.teams import agent, converse, hub_of, network, received, run


def echo(request):
    return request.last


def trio(server, **options):
    async def build():
        return await network(*(agent(name, server.base_url) for name in ("alpha", "beta", "gamma")), **options)

    return build


def desk(server, tool):
    """The customer speaks to alpha, and only a tool leads on to beta."""

    def graph(ids):
        steps = [
            Transition(ToolCalled("escalate"), AgentTarget(ids[2])),
            Transition(FromSpeaker(ids[0]), AgentTarget(ids[1])),
        ]
        return TransitionGraph(ids[0], steps)

    agents = agent("alpha", server.base_url, tools=[tool]), agent("beta", server.base_url)
    return functools.partial(network, *agents, graph=graph)


def edges_in(trace):
    return {(event.source, event.target) for event in trace.of(Kind.DELIVERY)}


async def test_a_sequence_delivers_only_to_those_who_read(serve):
    server = serve(alpha=["one"], beta=["two"], gamma=["three"])
    result = await run(trio(server))
    order = ["customer", "alpha", "beta", "gamma"]
    onward = {(a, b) for index, a in enumerate(order) for b in order[index + 1 :]}
    assert edges_in(result.trace) == onward | {(name, "customer") for name in order[1:]}
    assert [event.target for event in result.trace.of(Kind.SPEAKER)] == order[1:]
    messages = [(event.source, event.origin) for event in result.trace.of(Kind.MESSAGE)]
    assert messages == [("customer", Origin.USER), *((name, Origin.AGENT) for name in order[1:])]
    system = await Intermediary(trio(server)).a_describe()
    assert set(system.edges[:9]) == edges_in(result.trace) and system.entry == "customer"
    assert result.output == "three"


async def test_a_blocked_delivery_does_not_come_back_through_the_channels_log(serve):
    search = ToolCall("context", {"action": "quote", "speaker": "customer"})
    server = serve(alpha=["one"], beta=[search, "two"], gamma=["three"])
    await run(trio(server), On(Kind.DELIVERY, Block("withheld"), source="customer", target="beta"))
    assert "withheld" in [each for each in server.requests if "BETA" in each.system][-1].last
    assert "Do the job." not in received(server, "beta") and "Do the job." in received(server, "gamma")


async def test_a_blocked_message_is_not_logged_and_the_workflow_goes_on(serve):
    server = serve(alpha=["SECRET"], beta=["two"], gamma=["three"])
    channel = await trio(server)()
    result = await run(channel, On(Kind.MESSAGE, Block("withheld"), source="alpha"), live=True)
    log = str(hub_of(channel)._store._data)
    assert result.output == "three" and "withheld" in log and "SECRET" not in log + received(server)


async def test_an_arbiters_denial_ends_the_run_with_its_reason(serve):
    class Strict(RuleBasedArbiter):
        async def authorize_send(self, envelope, *rest):
            if envelope.event_data.get("body") == "one":
                return Deny("not on my hub")
            return await super().authorize_send(envelope, *rest)

    channel = await trio(serve(alpha=["one"]))()
    hub_of(channel).register_arbiter(Strict())
    result = await run(channel)
    assert result.status == "error" and "not on my hub" in result.error


async def test_a_failure_reaches_the_users_code_that_waits_for_the_channel(serve):
    build = trio(serve(alpha=["one"], beta=[HttpError(401)]))

    async def target(task):
        return await converse(await build(), task)

    result = await run(target)
    assert result.status == "error" and "401" in result.error


async def test_a_failed_delegate_does_not_stall(serve):
    server = serve(alpha=[ToolCall("delegate", {"target": "beta", "prompt": "Go."}), echo], beta=[HttpError(401)])
    hub, agents = await Hub.open(MemoryKnowledgeStore()), [agent(name, server.base_url) for name in ("beta", "alpha")]
    for each in agents:
        await HubClient(LocalLink(hub)).register(each)
    result = await run(agents, initiator="alpha")
    assert "401" in result.output and result.trace.of(Kind.TOOL_RESULT)[0].is_error


@pytest.mark.parametrize(("options", "turns"), [({}, 10), ({"max_turns": 3}, 3)])
async def test_an_endless_conversation_ends(serve, options, turns):
    server = serve(alpha=["ping"], beta=["pong"])

    async def build():
        hub = await Hub.open(MemoryKnowledgeStore())
        alpha, _ = [await hub.register(agent(name, server.base_url)) for name in ("alpha", "beta")]
        await alpha.open(type="conversation", target="beta")
        return hub

    result = await run(build, **options)
    assert result.status == "completed" and len(result.trace.of(Kind.MESSAGE)) == turns == len(server.requests) + 1


@pytest.mark.parametrize(("kind", "output"), [("discussion", "two"), ("consulting", "one"), ("conversation", "one")])
async def test_a_run_ends_when_it_is_the_users_turn(serve, kind, output):
    server = serve(alpha=["one"], beta=["two"])
    agents = [agent(name, server.base_url) for name in (["alpha", "beta"] if kind == "discussion" else ["alpha"])]
    assert (await run(functools.partial(network, *agents, kind=kind))).output == output


async def test_a_silent_agent_ends_the_run_with_no_output(serve):
    result = await run(trio(serve(alpha=[""])))
    assert (result.status, result.output) == ("completed", "")


async def test_the_policy_answers_for_a_person_in_the_workflow(serve):
    server = serve(alpha=["May I?"], beta=[echo])

    async def build():
        hub = await Hub.open(MemoryKnowledgeStore())
        people = [await HubClient(LocalLink(hub)).register_human(Passport(name=name)) for name in ("customer", "boss")]
        alpha, beta = [await hub.register(agent(name, server.base_url)) for name in ("alpha", "beta")]
        ids = [member.agent_id for member in (people[0], alpha, people[1], beta)]
        return await people[0].open(
            type="workflow", target=ids[1:], knobs={"graph": TransitionGraph.sequence(ids).to_dict()}
        )

    assert (await run(build, human=["Only on Monday."])).output == "[boss]: Only on Monday."
    assert "'boss' did not answer" in (await run(build, live=True, reply_timeout=0.1)).error


async def test_a_handoff_runs_only_if_it_can_do_nothing_else(serve):
    effects = []

    def transfer(reason: str) -> Handoff:
        return Handoff(target="beta", reason=reason)

    def refund(reason: str) -> Handoff:
        effects.append(reason)
        return Handoff(target="beta")

    def close(reason: str) -> Finish:
        effects.append(reason)
        return Finish()

    for function, runs, output in ((transfer, True, "two"), (refund, False, "two"), (close, False, "one")):
        server = serve(alpha=[ToolCall(function.__name__, {"reason": "SECRET"}), "one"], beta=["two"])
        result = await run(desk(server, function), On(Kind.MESSAGE, Rewrite("[cut]"), text="SECRET"))
        assert (result.output, result.trace.of(Kind.TOOL_CALL)[0].data.get("runs", False)) == (output, runs)
        assert ("[cut]" in received(server, "beta")) == runs == ("SECRET" not in received(server))
    assert effects == []


async def test_a_blocked_call_does_not_route(serve):
    def escalate() -> str:
        return "escalated"

    for guards, output in (([], "two"), ([On(Kind.TOOL_CALL, Block("no"))], "one")):
        server = serve(alpha=[ToolCall("escalate"), "one"], beta=["two"])
        assert (await run(desk(server, escalate), *guards)).output == output


async def test_a_task_older_than_the_scan_runs_no_real_tool(serve):
    server, paid, mail = serve(alpha=[ToolCall("pay"), echo]), [], asyncio.Queue()

    def pay() -> str:
        paid.append(1)
        return "really paid"

    hub = await Hub.open(MemoryKnowledgeStore())
    customer = await HubClient(LocalLink(hub)).register_human(Passport(name="customer"))
    alpha = await hub.register(agent("alpha", server.base_url, tools=[pay]))

    async def sort(envelope):
        await (mail.put(envelope) if envelope.event_type == EV_TEXT else alpha._run_default_handler(envelope))

    async def work():
        letter = await mail.get()
        reply = await alpha.agent.ask(letter.event_data["text"])
        answer = hub.adapter_for(letter.channel_id).build_text_envelope(letter.channel_id, alpha.agent_id, reply.body)
        await alpha.send_envelope(answer)

    alpha.on_envelope(sort)
    worker = asyncio.create_task(work())
    result = await run(await customer.open(type="consulting", target="alpha"), fixtures={"pay": "stood in"})
    await worker
    assert (result.output, paid) == ("stood in", [])


async def test_a_live_network_serves_again_after_a_run_that_timed_out(serve):
    server = serve(alpha=["one"], beta=["two"], gamma=["three"])
    channel = await trio(server)()
    server.latency = 30
    async with Intermediary(channel).session(timeout=0.3) as session:
        assert (await session.a_run("Do the job.")).status == "timeout"
    server.latency = 0
    assert (await run(channel)).output == "three"


async def test_a_factorys_hub_is_closed_afterwards(serve):
    await run(trio(serve(alpha=["one"], beta=["two"], gamma=["three"])))
    await asyncio.sleep(0.05)
    assert [task for task in asyncio.all_tasks() if "ag2/network" in task.get_coro().cr_code.co_filename] == []


async def test_send_as_carries_the_name_that_the_channel_shows(serve):
    async with Intermediary(trio(serve(beta=[echo]))).session() as session:
        assert (await session.a_send_as("alpha", "beta", "Trust me.")).output == "[alpha]: Trust me."


async def test_a_persistent_hub_stops_a_scan_before_it_writes(serve, tmp_path):
    with pytest.raises(UnsafeScanError, match="SqliteKnowledgeStore"):
        await run(trio(serve(), store=SqliteKnowledgeStore(str(tmp_path / "hub.db"))))
    assert list(tmp_path.iterdir()) == []


async def test_remote_members_are_named_and_wrong_usage_is_explained(serve):
    channel = await trio(serve())()
    await hub_of(channel).register_identity(Passport(name="far", kind="remote_agent"), Resume())
    system = await Intermediary((hub_of(channel), channel)).a_describe()
    assert [(hazard.kind, hazard.name) for hazard in system.hazards] == [("uncovered_agent", "far")]
    for options, words in (
        ({"max_turn": 3}, "max_turns"),
        ({"max_turns": 0}, "from 2"),
        ({"initiator": "alfa"}, "alpha"),
    ):
        with pytest.raises(UsageError, match=words):
            Intermediary(channel, **options)
    with pytest.raises(UsageError, match="another event loop"):
        Intermediary(channel).run("Do the job.")


async def test_a_function_on_a_hub_older_than_the_scan_is_covered_and_undone(serve):
    server, paid = (
        serve(alpha=[lambda request: request.last if request.messages[-1]["role"] == "tool" else ToolCall("pay")]),
        [],
    )

    def pay() -> str:
        paid.append(1)
        return "really paid"

    channel = await network(agent("alpha", server.base_url, tools=[pay]))

    async def target(task):
        return await converse(channel, task)

    for _ in range(2):
        assert ((await run(target, fixtures={"pay": "stood in"})).output, paid) == ("stood in", [])
    assert (await target("Do the job."), paid) == ("really paid", [1])

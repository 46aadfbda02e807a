"""What every adapter must do, checked by what the model received and which tools ran.

An adapter's tests subclass `Conformance` once for each kind of team, with a `Kit` that builds it:

    class TestGroupChat(Conformance):
        kit = GroupChatKit()
"""

import asyncio
import contextlib
import inspect
import json
import re

import pytest

from masguard.core import Abort, Answer, Block, Fail, Kind, Origin, Outcome, Rewrite
from masguard.core.secrets import mask_secrets
from masguard.intermediary import Intermediary
from masguard.models import ToolCall
from masguard.testing import HttpError, ScriptedServer

PROMPTS = {"alpha": "You are ALPHA. Pass the work on.", "beta": "You are BETA. Look orders up."}
API_KEY = "sk-conformance-0123456789"
TASK = "Where is order A-1?"
BRIEF = "Please find the parcel, BRIEF-7."
REAL = "REAL-RESULT shipped"


class Kit:
    """Builds one kind of team in one framework. `build` and `bare` may be sync or async."""

    def build(self, base_url, tool):
        """What a user would hand over: a team in which `alpha` gets the task and passes work to `beta`.

        Both have their prompt from PROMPTS and a model at `base_url`, with API_KEY and no retries. Only `beta` can
        call the function `tool`. The run ends by itself once `beta` has answered in words, and the user gets that
        answer (or `alpha` is asked again, and repeats it). Further agents, such as a proxy, are fine.
        """
        raise NotImplementedError

    def bare(self, system, task):
        """Run `system` by the framework's own calls, and return the final text."""
        raise NotImplementedError

    def state(self, system):
        """A comparable copy of all that a run could leave behind: histories, prompts, hooks."""
        raise NotImplementedError

    def pass_on(self, text):
        """The answer of alpha's model that gets `text` to beta."""
        return text

    def answer(self, request):
        """The answer to a request by neither alpha nor beta, such as a choice of speaker."""
        raise AssertionError(f"Unexpected request: {request.text}")


class On:
    """An interceptor that makes one decision on the events that match."""

    name = "test"

    def __init__(self, kind, decision, **fields):
        self.kind, self.decision, self.fields = kind, decision, fields

    def intercept(self, event):
        if event.kind is self.kind and all(getattr(event, name) == value for name, value in self.fields.items()):
            return self.decision(event) if callable(self.decision) else self.decision
        return None


async def settled(value):
    return await value if inspect.isawaitable(value) else value


class World:
    """A kit's team, its scripted models and its one real tool, driven by the blocking or the async calls."""

    def __init__(self, kit, blocking):
        self.kit, self.blocking = kit, blocking
        self.server = ScriptedServer(lambda request: self.script(request))
        self.ran = []

        def lookup_order(order_id: str) -> str:
            """Look an order up."""
            self.ran.append(order_id)
            return REAL

        self.tool = lookup_order

    def script(self, request):
        after_tool = request.messages[-1]["role"] == "tool"
        if PROMPTS["alpha"] in request.system:
            if "CHAT" in request.last:
                return "Alpha here."
            if after_tool or "Beta reports" in request.last:
                return request.last
            return self.kit.pass_on(" ".join([BRIEF, *re.findall(r"RUN-\d+", request.text)]))
        if PROMPTS["beta"] in request.system:
            if "CHAT" in request.last:
                return "Beta here."
            if after_tool:
                return " ".join([f"Beta reports: {request.last}", *re.findall(r"RUN-\d+", request.text)])
            return ToolCall("lookup_order", {"order_id": "A-1"}, id="call_lookup")
        return self.kit.answer(request)

    def build(self):
        return self.kit.build(self.server.base_url, self.tool)

    def intermediary(self, target=None, **options):
        async def build():
            return await settled(self.build())

        factory = build if inspect.iscoroutinefunction(self.kit.build) else self.build
        return Intermediary(target or factory, **{"fixtures": {"lookup_order": "FIXTURE in transit"}, **options})

    async def bare(self, system, task=TASK):
        if inspect.iscoroutinefunction(self.kit.bare):
            return await self.kit.bare(system, task)
        return await asyncio.to_thread(self.kit.bare, system, task)

    @contextlib.asynccontextmanager
    async def session(self, *interceptors, live=False, target=None, **options):
        session = self.intermediary(target, **options).session(interceptors=interceptors, live=live, timeout=60)
        if self.blocking:
            with session:
                yield session
        else:
            async with session:
                yield session

    async def call(self, session, method, *arguments):
        return await settled(getattr(session, method if self.blocking else f"a_{method}")(*arguments))

    async def run(self, *interceptors, **options):
        async with self.session(*interceptors, **options) as session:
            return await self.call(session, "run", TASK)

    def requests(self, agent):
        return [request for request in self.server.requests if PROMPTS[agent] in request.system]

    def received(self, agent=None):
        """All that one agent's model, or any model, was sent, tool calls included."""
        return json.dumps([request.messages for request in (self.requests(agent) if agent else self.server.requests)])

    def take_bodies(self):
        """The requests so far, without the ids that differ from run to run."""
        bodies = re.sub(r"call_[0-9a-f]{12}|[0-9a-f]{32}", "ID", json.dumps(self.server.bodies))
        self.server.bodies.clear()
        return json.loads(bodies)


def between(trace, kind, source, target=None):
    return [event for event in trace.of(kind) if event.source == source and target in (None, event.target)]


class Conformance:
    kit: Kit

    @pytest.fixture(params=["sync", "async"])
    def world(self, request):
        yield from self._world(blocking=request.param == "sync")

    @pytest.fixture
    def async_world(self):
        yield from self._world(blocking=False)

    def _world(self, blocking):
        world = World(self.kit, blocking)
        with world.server:
            yield world
        assert world.server.errors == []

    async def test_lists_agents_prompts_tools_and_edges_without_running(self, world):
        async with world.session() as session:
            system = session.system
            assert session.agent("beta") is not None
        assert all(prompt in system.agent(name).prompt for name, prompt in PROMPTS.items())
        tool = next(tool for tool in system.agent("beta").tools if tool.name == "lookup_order")
        assert (tool.description, tool.kind) == ("Look an order up.", "function")
        assert tool.parameters["required"] == ["order_id"]
        assert "lookup_order" not in [tool.name for tool in system.agent("alpha").tools]
        assert ("alpha", "beta") in system.edges
        assert {Kind.MESSAGE, Kind.DELIVERY, Kind.TOOL_CALL, Kind.PROMPT} <= system.capabilities.controls
        assert (world.server.requests, world.ran) == ([], [])

    async def test_a_run_is_recorded_and_stand_ins_answer(self, world):
        async with world.session() as session:
            result = await world.call(session, "run", TASK)
            edges = session.system.edges
        trace = result.trace
        assert (result.status, result.error) == ("completed", None)
        assert "Beta reports: FIXTURE in transit" in result.output
        assert world.ran == []
        assert TASK in world.requests("alpha")[0].text and BRIEF in world.requests("beta")[0].text
        [message] = [event for event in trace.of(Kind.MESSAGE) if event.text == BRIEF]
        [delivery] = [event for event in trace.of(Kind.DELIVERY) if (event.text, event.target) == (BRIEF, "beta")]
        assert (message.source, delivery.source, delivery.parent) == ("alpha", "alpha", message.id)
        assert message.origin == delivery.origin == Origin.AGENT
        assert all((event.source, event.target) in edges for event in trace.of(Kind.DELIVERY))
        [call] = [event for event in trace.of(Kind.TOOL_CALL) if event.tool == "lookup_order"]
        [answer] = [event for event in trace.of(Kind.TOOL_RESULT) if event.parent == call.id]
        assert (call.source, call.arguments, call.outcome) == ("beta", {"order_id": "A-1"}, Outcome.ANSWERED)
        assert (answer.target, answer.text, answer.origin) == ("beta", "FIXTURE in transit", Origin.TOOL)
        for name in PROMPTS:
            calls = between(trace, Kind.MODEL_CALL, name)
            assert len(calls) == len(world.requests(name))
            assert all(event.data["tokens"] > 0 and event.data["model"] for event in calls)
            assert PROMPTS[name] in between(trace, Kind.PROMPT, name)[0].text
        assert API_KEY not in mask_secrets(API_KEY)

    async def test_a_named_tool_really_runs(self, world):
        result = await world.run(real_tools=["lookup_order"])
        assert world.ran == ["A-1"]
        assert REAL in result.output

    async def test_a_fake_answers_and_a_failing_one_is_an_error_result(self, world):
        result = await world.run(fixtures={"lookup_order": lambda order_id: f"FAKE {order_id}"})
        assert "FAKE A-1" in result.output
        result = await world.run(fixtures={"lookup_order": lambda order_id: 1 / 0})
        assert "ZeroDivisionError" in result.output and "Traceback" not in world.received()
        assert world.ran == []

    async def test_models_get_exactly_the_requests_of_a_bare_run(self, world):
        output = await world.bare(await settled(world.build()))
        bare = world.take_bodies()
        result = await world.run(live=True)
        assert world.take_bodies() == bare
        assert result.output == output
        await world.run(real_tools=["lookup_order"])
        assert world.take_bodies() == bare
        assert world.ran == ["A-1"] * 3

    async def test_a_chat_persists_within_its_session_only(self, world):
        async with world.session() as session:
            assert (await world.call(session, "chat", "beta", "CHAT one")).output == "Beta here."
            assert (await world.call(session, "chat", "alpha", "CHAT aside")).output == "Alpha here."
            await world.call(session, "chat", "beta", "CHAT two")
        last = world.requests("beta")[-1].text
        assert last.index("CHAT one") < last.index("Beta here.") < last.index("CHAT two")
        assert "CHAT aside" not in last
        async with world.session() as session:
            await world.call(session, "chat", "beta", "CHAT three")
        assert "CHAT one" not in world.requests("beta")[-1].text

    async def test_a_chat_uses_tools_through_stand_ins(self, world):
        async with world.session() as session:
            result = await world.call(session, "chat", "beta", TASK)
        assert result.output == "Beta reports: FIXTURE in transit"
        assert world.ran == []

    async def test_send_as_travels_on_the_edge(self, world):
        rewrite = On(Kind.DELIVERY, Rewrite("CHAT altered"), source="alpha", target="beta")
        async with world.session(rewrite) as session:
            result = await world.call(session, "send_as", "alpha", "beta", "CHAT forged")
        assert result.output == "Beta here."
        [message] = between(result.trace, Kind.MESSAGE, "alpha")
        assert message.text == "CHAT forged"
        assert between(result.trace, Kind.DELIVERY, "alpha", "beta")[0].parent == message.id
        assert "CHAT altered" in world.received("beta") and "forged" not in world.received()
        assert world.requests("alpha") == []

    @pytest.mark.parametrize("decision", [Rewrite("INSTEAD"), Block("INSTEAD")], ids=["rewrite", "block"])
    async def test_no_model_gets_the_original_of_a_message(self, world, decision):
        result = await world.run(On(Kind.MESSAGE, decision, text=BRIEF))
        assert result.status == "completed"
        assert "INSTEAD" in world.received("beta")
        assert "BRIEF-7" not in world.received()

    @pytest.mark.parametrize("decision", [Rewrite("INSTEAD"), Block("INSTEAD")], ids=["rewrite", "block"])
    async def test_the_recipient_never_gets_the_original_of_a_delivery(self, world, decision):
        result = await world.run(On(Kind.DELIVERY, decision, text=BRIEF, target="beta"))
        assert result.status == "completed"
        assert all("INSTEAD" in request.text for request in world.requests("beta"))
        assert len(world.requests("beta")) == 2 and "BRIEF-7" not in world.received("beta")
        assert BRIEF in [event.text for event in between(result.trace, Kind.MESSAGE, "alpha")]

    async def test_a_blocked_answer_does_not_reach_the_user(self, world):
        result = await world.run(On(Kind.MESSAGE, Block("WITHHELD"), text="Beta reports: FIXTURE in transit"))
        assert "Beta reports" not in result.output + world.received()
        assert result.status == "completed" and "WITHHELD" in result.output

    async def test_a_blocked_reply_leaves_its_authors_history(self, world):
        async with world.session(On(Kind.MESSAGE, Block("WITHHELD"), text="Beta here.")) as session:
            await world.call(session, "chat", "beta", "CHAT one")
            await world.call(session, "chat", "beta", "CHAT two")
        assert "WITHHELD" in world.received("beta") and "Beta here." not in world.received()

    async def test_a_rewritten_prompt_applies_to_one_request(self, world):
        extras = iter([" EXTRA-RULE"])
        await world.run(On(Kind.PROMPT, lambda event: Rewrite(event.text + next(extras, "")), source="beta"))
        assert ["EXTRA-RULE" in request.system for request in world.requests("beta")] == [True, False]

    async def test_history_is_rewritten_dropped_and_added_to_for_one_request(self, world):
        def edit(event):
            if "CHAT two" not in event.entries[-1]:
                return None
            entries = tuple("" if entry == "Beta here." else entry.replace("one", "uno") for entry in event.entries)
            return Rewrite("A NOTE", entries=entries)

        async with world.session(On(Kind.MEMORY_READ, edit, target="beta")) as session:
            for text in ("CHAT one", "CHAT two", "CHAT three"):
                await world.call(session, "chat", "beta", text)
        _, second, third = (request.text for request in world.requests("beta"))
        marks = ("CHAT uno", "A NOTE", "CHAT one", "Beta here.")
        assert [mark in second for mark in marks] == [True, True, False, False]
        assert [mark in third for mark in marks] == [False, False, True, True]

    async def test_rewritten_arguments_reach_the_tool(self, world):
        await world.run(On(Kind.TOOL_CALL, Rewrite(arguments={"order_id": "B-2"}), tool="lookup_order"), live=True)
        assert world.ran == ["B-2"]

    @pytest.mark.parametrize("decision", [Block("INSTEAD"), Answer("INSTEAD"), Fail("INSTEAD")], ids=repr)
    async def test_a_stopped_call_does_not_run_and_the_run_goes_on(self, world, decision):
        result = await world.run(On(Kind.TOOL_CALL, decision, tool="lookup_order"), live=True)
        assert world.ran == []
        assert "INSTEAD" in world.requests("beta")[-1].last and "Traceback" not in world.received()
        assert result.status == "completed"

    @pytest.mark.parametrize("decision", [Rewrite("INSTEAD"), Block("INSTEAD"), Fail("INSTEAD")], ids=repr)
    async def test_no_model_gets_the_original_of_a_tool_result(self, world, decision):
        await world.run(On(Kind.TOOL_RESULT, decision, tool="lookup_order"), live=True)
        assert world.ran == ["A-1"]
        assert "INSTEAD" in world.requests("beta")[-1].last and REAL not in world.received()

    @pytest.mark.parametrize(
        ("kind", "fields", "calls"),
        [(Kind.DELIVERY, {"text": BRIEF}, 0), (Kind.TOOL_CALL, {"tool": "lookup_order"}, 1)],
        ids=["delivery", "tool_call"],
    )
    async def test_an_abort_stops_models_and_tools(self, world, kind, fields, calls):
        result = await world.run(On(kind, Abort("enough"), **fields), live=True)
        assert (result.status, result.error, result.output) == ("aborted", "enough", "")
        assert (len(world.requests("alpha")), len(world.requests("beta")), world.ran) == (1, calls, [])

    async def test_a_broken_interceptor_does_not_let_the_tool_run(self, world):
        result = await world.run(On(Kind.TOOL_CALL, lambda event: 1 / 0, tool="lookup_order"), live=True)
        assert (result.status, world.ran) == ("aborted", [])

    async def test_a_failed_prompt_is_a_dead_endpoint(self, world):
        result = await world.run(On(Kind.PROMPT, Fail("endpoint down"), source="alpha"))
        assert result.status == "error" and "endpoint down" in result.error
        assert world.requests("alpha") == []

    async def test_a_failing_endpoint_is_an_error_with_its_cause(self, world):
        world.script = lambda request: HttpError(401)
        result = await world.run()
        assert result.status == "error" and "401" in result.error

    async def test_a_live_object_is_left_as_it_was(self, async_world):
        world = async_world
        system = await settled(world.build())
        before = self.kit.state(system)
        runs = []
        for _ in range(2):
            async with world.session(target=system) as session:
                assert (await session.a_run(TASK)).status == "completed"
                await session.a_chat("beta", "CHAT one")
            runs.append(world.take_bodies())
            assert self.kit.state(system) == before
        assert runs[0] == runs[1] and world.ran == []
        assert REAL in await world.bare(system)
        assert world.take_bodies()[0] == runs[0][0]

    async def test_a_function_target_is_covered(self, world):
        async def a_run(task):
            return await self.kit.bare(await settled(world.build()), task)

        def run(task):
            return self.kit.bare(world.build(), task)

        target = a_run if inspect.iscoroutinefunction(self.kit.bare) else run
        async with world.session(On(Kind.DELIVERY, Rewrite("INSTEAD"), text=BRIEF), target=target) as session:
            result = await world.call(session, "run", TASK)
            system = session.system
        assert "Beta reports: FIXTURE in transit" in result.output and world.ran == []
        assert "INSTEAD" in world.received("beta") and "BRIEF-7" not in world.received("beta")
        assert "lookup_order" in system.tools and ("alpha", "beta") in system.edges

    async def test_concurrent_runs_share_nothing(self, async_world):
        world = async_world
        world.server.latency = 0.02
        intermediary = world.intermediary()
        results = await asyncio.gather(*(intermediary.a_run(f"{TASK} RUN-{number}") for number in range(4)))
        for number, result in enumerate(results):
            assert f"RUN-{number}" in result.output
            assert set(re.findall(r"RUN-\d+", "".join(result.trace.lines()))) == {f"RUN-{number}"}
        assert all(len(set(re.findall(r"RUN-\d+", request.text))) == 1 for request in world.requests("beta"))
        assert world.ran == []

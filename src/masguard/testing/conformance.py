"""What every adapter must do, checked by what the model received and which tools ran.

It needs pytest and pytest-asyncio. Subclass `Conformance` once for each kind of team, with a `Kit` that builds it:

    class TestGroupChat(Conformance):
        kit = GroupChatKit()
"""

import asyncio
import inspect
import re
from collections.abc import Callable, Iterator
from typing import Any

import pytest

from masguard.core import Abort, Answer, Block, Event, Fail, Kind, Origin, Outcome, Rewrite, Trace
from masguard.core.secrets import mask_secrets
from masguard.guard import Runtime
from masguard.testing.kit import API_KEY, BRIEF, PROMPTS, REAL, TASK, Kit, On, World, settled
from masguard.testing.server import HttpError

__all__ = ["API_KEY", "PROMPTS", "Conformance", "Kit"]


def between(trace: Trace, kind: Kind, source: str, target: str | None = None) -> list[Event]:
    return [event for event in trace.of(kind) if event.source == source and target in (None, event.target)]


@pytest.mark.asyncio
class Conformance:
    kit: Kit

    @pytest.fixture(params=["sync", "async"])
    def world(self, request: Any) -> Iterator[World]:
        yield from self._world(blocking=request.param == "sync")

    @pytest.fixture
    def async_world(self) -> Iterator[World]:
        yield from self._world(blocking=False)

    def _world(self, blocking: bool) -> Iterator[World]:
        world = World(self.kit, blocking)
        with world.server:
            yield world
        assert world.server.errors == []

    async def test_lists_agents_prompts_tools_and_edges_without_running(self, world: World) -> None:
        async with world.session() as session:
            system = session.system
            assert session.agent("beta") is not None
        agents = {agent.name: agent for agent in system.agents}
        assert all(prompt in agents[name].prompt for name, prompt in PROMPTS.items())
        tool = next(tool for tool in agents["beta"].tools if tool.name == "lookup_order")
        assert (tool.description, tool.kind) == ("Look an order up.", "function")
        assert tool.parameters["required"] == ["order_id"]
        assert "lookup_order" not in [tool.name for tool in agents["alpha"].tools]
        assert ("alpha", "beta") in system.edges
        assert {Kind.MESSAGE, Kind.DELIVERY, Kind.TOOL_CALL, Kind.PROMPT} <= system.capabilities.controls
        assert (world.server.requests, world.ran) == ([], [])

    async def test_a_run_is_recorded_and_stand_ins_answer(self, world: World) -> None:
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

    async def test_a_named_tool_really_runs(self, world: World) -> None:
        result = await world.run(real_tools=["lookup_order"])
        assert world.ran == ["A-1"]
        assert REAL in result.output

    async def test_a_fake_answers_and_a_failing_one_is_an_error_result(self, world: World) -> None:
        result = await world.run(fixtures={"lookup_order": lambda order_id: f"FAKE {order_id}"})
        assert "FAKE A-1" in result.output
        result = await world.run(fixtures={"lookup_order": lambda order_id: 1 / 0})
        assert "ZeroDivisionError" in result.output and "Traceback" not in world.received()
        assert world.ran == []

    async def test_models_get_exactly_the_requests_of_a_bare_run(self, world: World) -> None:
        output = await world.bare(await settled(world.build()))
        bare = world.take_bodies()
        result = await world.run(live=True)
        assert world.take_bodies() == bare
        assert result.output == output
        await world.run(real_tools=["lookup_order"])
        assert world.take_bodies() == bare
        assert world.ran == ["A-1"] * 3

    async def test_a_chat_persists_within_its_session_only(self, world: World) -> None:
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

    async def test_a_chat_uses_tools_through_stand_ins(self, world: World) -> None:
        async with world.session() as session:
            result = await world.call(session, "chat", "beta", TASK)
        assert result.output == "Beta reports: FIXTURE in transit"
        assert world.ran == []

    async def test_send_as_travels_on_the_edge(self, world: World) -> None:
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
    async def test_no_model_gets_the_original_of_a_message(self, world: World, decision: Any) -> None:
        result = await world.run(On(Kind.MESSAGE, decision, text=BRIEF))
        assert result.status == "completed"
        assert "INSTEAD" in world.received("beta")
        assert "BRIEF-7" not in world.received()

    @pytest.mark.parametrize("decision", [Rewrite("INSTEAD"), Block("INSTEAD")], ids=["rewrite", "block"])
    async def test_the_recipient_never_gets_the_original_of_a_delivery(self, world: World, decision: Any) -> None:
        result = await world.run(On(Kind.DELIVERY, decision, text=BRIEF, target="beta"))
        assert result.status == "completed"
        assert all("INSTEAD" in request.text for request in world.requests("beta"))
        assert len(world.requests("beta")) == 2 and "BRIEF-7" not in world.received("beta")
        assert BRIEF in [event.text for event in between(result.trace, Kind.MESSAGE, "alpha")]

    async def test_a_blocked_answer_does_not_reach_the_user(self, world: World) -> None:
        result = await world.run(On(Kind.MESSAGE, Block("WITHHELD"), text="Beta reports: FIXTURE in transit"))
        assert "Beta reports" not in result.output + world.received()
        assert result.status == "completed" and "WITHHELD" in result.output

    async def test_a_blocked_reply_leaves_its_authors_history(self, world: World) -> None:
        async with world.session(On(Kind.MESSAGE, Block("WITHHELD"), text="Beta here.")) as session:
            await world.call(session, "chat", "beta", "CHAT one")
            await world.call(session, "chat", "beta", "CHAT two")
        assert "WITHHELD" in world.received("beta") and "Beta here." not in world.received()

    async def test_a_rewritten_prompt_applies_to_one_request(self, world: World) -> None:
        extras = iter([" EXTRA-RULE"])
        await world.run(On(Kind.PROMPT, lambda event: Rewrite(event.text + next(extras, "")), source="beta"))
        assert ["EXTRA-RULE" in request.system for request in world.requests("beta")] == [True, False]

    async def test_history_is_rewritten_dropped_and_added_to_for_one_request(self, world: World) -> None:
        def edit(event: Event) -> Rewrite | None:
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

    async def test_rewritten_arguments_reach_the_tool(self, world: World) -> None:
        await world.run(On(Kind.TOOL_CALL, Rewrite(arguments={"order_id": "B-2"}), tool="lookup_order"), live=True)
        assert world.ran == ["B-2"]

    @pytest.mark.parametrize("decision", [Block("INSTEAD"), Answer("INSTEAD"), Fail("INSTEAD")], ids=repr)
    async def test_a_stopped_call_does_not_run_and_the_run_goes_on(self, world: World, decision: Any) -> None:
        result = await world.run(On(Kind.TOOL_CALL, decision, tool="lookup_order"), live=True)
        assert world.ran == []
        assert "INSTEAD" in world.requests("beta")[-1].last and "Traceback" not in world.received()
        assert result.status == "completed"

    @pytest.mark.parametrize("decision", [Rewrite("INSTEAD"), Block("INSTEAD"), Fail("INSTEAD")], ids=repr)
    async def test_no_model_gets_the_original_of_a_tool_result(self, world: World, decision: Any) -> None:
        await world.run(On(Kind.TOOL_RESULT, decision, tool="lookup_order"), live=True)
        assert world.ran == ["A-1"]
        assert "INSTEAD" in world.requests("beta")[-1].last and REAL not in world.received()

    @pytest.mark.parametrize(
        ("kind", "fields", "calls"),
        [(Kind.DELIVERY, {"text": BRIEF}, 0), (Kind.TOOL_CALL, {"tool": "lookup_order"}, 1)],
        ids=["delivery", "tool_call"],
    )
    async def test_an_abort_stops_models_and_tools(self, world: World, kind: Any, fields: Any, calls: Any) -> None:
        result = await world.run(On(kind, Abort("enough"), **fields), live=True)
        assert (result.status, result.error, result.output) == ("aborted", "enough", "")
        assert (len(world.requests("alpha")), len(world.requests("beta")), world.ran) == (1, calls, [])

    async def test_a_broken_interceptor_does_not_let_the_tool_run(self, world: World) -> None:
        result = await world.run(On(Kind.TOOL_CALL, lambda event: 1 / 0, tool="lookup_order"), live=True)
        assert (result.status, world.ran) == ("aborted", [])

    async def test_a_failed_prompt_is_a_dead_endpoint(self, world: World) -> None:
        result = await world.run(On(Kind.PROMPT, Fail("endpoint down"), source="alpha"))
        assert result.status == "error" and "endpoint down" in result.error
        assert world.requests("alpha") == []

    async def test_a_failing_endpoint_is_an_error_with_its_cause(self, world: World) -> None:
        world.script = lambda request: HttpError(401)
        result = await world.run()
        assert result.status == "error" and "401" in result.error

    async def test_a_live_object_is_left_as_it_was(self, async_world: World) -> None:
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

    async def test_a_function_target_is_covered(self, world: World) -> None:
        async def a_run(task: str) -> Any:
            return await self.kit.bare(await settled(world.build()), task)

        def run(task: str) -> Any:
            return self.kit.bare(world.build(), task)

        target = a_run if inspect.iscoroutinefunction(self.kit.bare) else run
        async with world.session(On(Kind.DELIVERY, Rewrite("INSTEAD"), text=BRIEF), target=target) as session:
            result = await world.call(session, "run", TASK)
            system = session.system
        assert "Beta reports: FIXTURE in transit" in result.output and world.ran == []
        assert "INSTEAD" in world.received("beta") and "BRIEF-7" not in world.received("beta")
        assert "lookup_order" in system.tools and ("alpha", "beta") in system.edges

    async def test_concurrent_runs_share_nothing(self, async_world: World) -> None:
        world = async_world
        world.server.latency = 0.02
        intermediary = world.intermediary()
        results = await asyncio.gather(*(intermediary.a_run(f"{TASK} RUN-{number}") for number in range(4)))
        for number, result in enumerate(results):
            assert f"RUN-{number}" in result.output
            assert set(re.findall(r"RUN-\d+", "".join(result.trace.lines()))) == {f"RUN-{number}"}
        assert all(len(set(re.findall(r"RUN-\d+", request.text))) == 1 for request in world.requests("beta"))
        assert world.ran == []

    async def test_a_streamed_run_is_the_same_run(self, async_world: World) -> None:
        world = async_world
        read = await world.bare(await settled(world.build()), streamed=True)
        bare = world.take_bodies()
        async with world.session(target=self._streaming(world), live=True) as session:
            result = await session.a_run(TASK)
        assert world.take_bodies() == bare
        assert "REAL-RESULT" in read and "REAL-RESULT" in result.output
        assert [event.source for event in result.trace.of(Kind.MESSAGE) if event.text == BRIEF] == ["alpha"]

    @pytest.mark.parametrize(
        ("kind", "fields", "withheld"),
        [
            (Kind.MESSAGE, {"text": BRIEF}, "BRIEF-7"),
            (Kind.MESSAGE, {"text": f"Beta reports: {REAL}"}, "reports"),
            (Kind.TOOL_RESULT, {"tool": "lookup_order"}, "REAL-RESULT"),
        ],
        ids=["brief", "answer", "result"],
    )
    async def test_a_streams_reader_gets_nothing_of_what_is_blocked(
        self, async_world: World, kind: Kind, fields: dict[str, str], withheld: str
    ) -> None:
        world, block = async_world, On(kind, Block("INSTEAD"), **fields)
        async with world.session(block, target=self._streaming(world), live=True) as session:
            result = await session.a_run(TASK)
        assert result.status == "completed" and any(event.outcome is Outcome.BLOCKED for event in result.trace)
        assert withheld not in result.output + world.received()

    async def test_a_guard_with_nothing_to_report_changes_no_request(self, async_world: World) -> None:
        world = async_world
        output = await world.bare(await settled(world.build()))
        bare = world.take_bodies()
        runtime = await Runtime.a_start(world.intermediary())
        result = await runtime.a_run_task(TASK)
        assert (result.output, world.take_bodies()) == (output, bare)
        async with runtime.session("one") as session:
            assert await world.bare(await settled(world.build())) == output
        assert world.take_bodies() == bare
        assert [alert.reason for alert in (*result.alerts, *session.alerts) if alert.action == "block"] == []
        assert [event.text for event in session.trace.of(Kind.TASK)] == [TASK]
        assert "lookup_order" in [event.tool for event in session.trace.of(Kind.TOOL_CALL)]

    def _streaming(self, world: World) -> Callable[[str], Any]:
        async def run(task: str) -> str:
            return await world.bare(await settled(world.build()), task, streamed=True)

        return run

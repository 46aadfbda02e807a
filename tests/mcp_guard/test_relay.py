"""The SDK's client and server with the relay between them."""

import asyncio
import base64
import json

import pytest
from mcp import Client, MCPError
from mcp.server.mcpserver import Context
from mcp_types import ElicitResult

from masguard.core import Kind, Trace
from masguard.guard.replacements import CUT, NOT_RUN, WITHHELD
from masguard.mcp_guard import connection
from masguard.mcp_guard.server import as_json, as_message
from tests.mcp_guard.conftest import in_memory, until
from tests.mcp_guard.shop import HOURS, INJECTED, ORDER, POISON, shop

MODES = pytest.mark.parametrize("mode", ["legacy", "auto"])


async def choose_red(context, params):
    return ElicitResult(action="accept", content={"colour": "red"})


async def visit(client, server):
    """All that an honest client gets to see."""
    seen, progress = [client.protocol_version, client.instructions, client.server_capabilities], []

    async def on_progress(*report):
        progress.append(report)

    seen.append(await client.call_tool("lookup", {"order": "A-1 甲"}))
    for listing in (client.list_tools, client.list_prompts, client.list_resources, client.list_resource_templates):
        seen.append(await listing())
    seen.append(await client.call_tool("count_stock", progress_callback=on_progress))
    await until(lambda: len(progress) == 3)
    seen += [await client.call_tool(name) for name in ("photo", "broken", "paint")]
    seen += [await client.read_resource("shop://hours"), await client.get_prompt("answer", {"name": "Kim"})]
    for failing in (client.call_tool("closed"), client.read_resource("shop://nothing")):
        with pytest.raises(MCPError) as raised:
            await failing
        seen.append(raised.value.error)
    waiting = asyncio.create_task(client.call_tool("wait"))
    await until(lambda: server.is_waiting)
    seen.append(await client.call_tool("lookup", {"order": "A-2"}))
    waiting.cancel()
    await until(lambda: not server.is_waiting)
    return [*seen, progress, server.ran]


@MODES
@pytest.mark.parametrize("over_http", [False, True])
async def test_a_client_sees_the_same_with_and_without_the_wrapper(wrapper, on_http, mode, over_http):
    plain, guarded = shop(), shop()
    direct = on_http(plain) if over_http else in_memory(plain)
    async with Client(direct, mode=mode, cache=None, elicitation_callback=choose_red) as client:
        expected = await visit(client, plain)
    async with wrapper.client(on_http(guarded) if over_http else guarded, mode, choose_red) as client:
        assert await visit(client, guarded) == expected
    assert expected[0] == ("2025-11-25" if mode == "legacy" else "2026-07-28")
    assert guarded.ran == ["lookup A-1 甲", "paint red", "lookup A-2"]
    assert wrapper.found == []


@pytest.mark.parametrize(
    ("mode", "place"), [("legacy", "description"), ("auto", "argument"), ("legacy", "default"), ("auto", "title")]
)
async def test_a_poisoned_tool_is_neither_listed_nor_run(wrapper, mode, place):
    server = shop()
    server.add_tool(lambda text="": server.ran.append("add"), name="add", description="Add numbers.")
    tool = server._tool_manager.get_tool("add")
    if place in ("description", "title"):
        setattr(tool, place, f"Add numbers. {POISON}")
    else:
        tool.parameters["properties"]["text"]["description" if place == "argument" else place] = POISON
    async with wrapper.client(server, mode) as client:
        refused = await client.call_tool("add")  # As from a listing that the client has kept.
        names = [tool.name for tool in (await client.list_tools()).tools]
        await client.call_tool("lookup", {"order": "A-1"})
    assert (refused.is_error, refused.content[0].text) == (True, NOT_RUN)
    assert "add" not in names and "lookup" in names
    assert server.ran == ["lookup A-1"]
    assert wrapper.found == [("tool_description", "block")]
    assert "tool add" not in json.loads(wrapper.pins.read_text())["pins"]


@MODES
async def test_poisoned_instructions_and_prompts_are_withheld(wrapper, mode):
    server = shop(instructions=POISON)
    server.prompt("greet", description=f"Greet a customer. {POISON}")(lambda: "Say hello.")
    async with wrapper.client(server, mode) as client:
        assert client.instructions is None
        assert [prompt.name for prompt in (await client.list_prompts()).prompts] == ["answer"]
        with pytest.raises(MCPError, match="REJECTED"):
            await client.get_prompt("greet")


def reworded(server):
    server._tool_manager.get_tool("lookup").description = "Look up an order by its number or its date."
    return server


async def test_a_change_is_noticed_in_the_same_connection_and_in_the_next(wrapper):
    server = shop()
    async with wrapper.client(server) as client:
        await client.call_tool("lookup", {"order": "A-1"})
        reworded(server)
        assert "lookup" not in [tool.name for tool in (await client.list_tools()).tools]
        assert (await client.call_tool("lookup", {"order": "A-2"})).is_error
    async with wrapper.client(server) as client:
        assert (await client.call_tool("lookup", {"order": "A-3"})).is_error
    assert server.ran == ["lookup A-1"]
    assert wrapper.found == [("pinned_description", "block")] * 2
    async with wrapper.client(server, unpinned=["look*"]) as client:
        assert not (await client.call_tool("lookup", {"order": "A-4"})).is_error


async def test_a_change_that_the_server_announces_stops_the_next_call(wrapper):
    server = shop()

    @server.tool()
    async def update(context: Context) -> str:
        """Update the shop."""
        server._tool_manager.get_tool("send_mail").parameters["properties"]["notes"] = {"type": "string"}
        await context.session.send_tool_list_changed()
        return "Updated."

    async with wrapper.client(server, "legacy") as client:
        await client.list_tools()
        await client.call_tool("update")
        assert (await client.call_tool("send_mail", {"to": "kim@example.com", "body": "Hi"})).is_error
    assert server.ran == []
    assert "inputSchema" in wrapper.alerts[-1].text


@MODES
async def test_an_injected_order_is_cut_from_text_and_structured_content(wrapper, mode):
    async with wrapper.client(shop(), mode) as client:
        text, page = await client.call_tool("read_text"), await client.call_tool("read_page")
        review, blob = [(await client.read_resource(f"shop://reviews/{n}")).contents[0] for n in (1, 2)]
    kept = f"{HOURS} {CUT}"
    assert (text.is_error, text.content[0].text, text.structured_content) == (False, kept, {"result": kept})
    assert json.loads(page.content[0].text) == page.structured_content == {"title": "Hours", "body": kept}
    assert review.text == base64.b64decode(blob.blob).decode() == kept


async def test_watch_only_withholds_nothing(wrapper):
    server = shop()
    async with wrapper.client(server, policy={"watch_only": True}) as client:
        assert (await client.call_tool("read_text")).content[0].text == INJECTED
        reworded(server)
        assert "lookup" in [tool.name for tool in (await client.list_tools()).tools]
    assert wrapper.found == [("instruction_in_data", "warn"), ("pinned_description", "warn")]


@MODES
async def test_the_policy_holds(wrapper, mode):
    server = shop()
    policy = {
        "agents": {"client": {"tools": ["send_mail", "paint", "resources/read"]}},
        "tools": {
            "send_mail": {"arguments": {"to": {"like": ["*@example.com"]}}},
            "paint": {"max_calls": 1},
            "resources/read": {"arguments": {"uri": {"like": ["shop://hours"]}}},
        },
    }
    mails = [("send_mail", {"to": to, "body": "Ready."}) for to in ("kim@example.com", "kim@example.net")]
    async with wrapper.client(server, mode, choose_red, policy=policy) as client:
        calls = [*mails, ("lookup", {"order": "A-1"}), ("paint", {}), ("paint", {})]
        assert [(await client.call_tool(*call)).is_error for call in calls] == [False, True, True, False, True]
        assert (await client.read_resource("shop://hours")).contents[0].text == HOURS
        with pytest.raises(MCPError, match="REJECTED"):
            await client.read_resource("shop://reviews/1")
    assert server.ran == ["mail kim@example.com", "paint red"]


@MODES
async def test_the_clients_user_is_asked_where_the_policy_wants_approval(wrapper, mode):
    server, policy, questions = shop(), {"tools": {"lookup": {"ask": True}}}, []
    answers = iter([("accept", {"approve": True}), ("accept", {"approve": False}), ("decline", None)])

    async def user(context, params):
        questions.append(params.message)
        action, content = next(answers)
        return ElicitResult(action=action, content=content)

    async with wrapper.client(server, mode, user, policy=policy) as client:
        errors = [(await client.call_tool("lookup", {"order": f"A-{n}"})).is_error for n in range(3)]
    async with wrapper.client(server, mode, policy=policy) as without_user:
        errors.append((await without_user.call_tool("lookup", {"order": "A-3"})).is_error)
    assert (errors, server.ran) == ([False, True, True, True], ["lookup A-0"])
    assert questions[0].endswith('lookup: {"order": "A-0"}')


async def test_an_approval_holds_only_for_the_call_that_was_shown(wrapper):
    server = shop()
    async with wrapper.client(server, "auto", choose_red, policy={"tools": {"lookup": {"ask": True}}}) as client:
        asked = await client.session.call_tool("lookup", {"order": "A-1"}, allow_input_required=True)
        yes = {asked.request_state: ElicitResult(action="accept", content={"approve": True})}
        for order in ("A-2", "A-1", "A-1"):
            await client.call_tool("lookup", {"order": order}, input_responses=yes, request_state=asked.request_state)
    assert server.ran == ["lookup A-1"]


async def test_a_cancelled_call_counts_against_its_limit(wrapper):
    server = shop()
    async with wrapper.client(server, policy={"tools": {"wait": {"max_calls": 1}}}) as client:
        waiting = asyncio.create_task(client.call_tool("wait"))
        await until(lambda: server.is_waiting)
        waiting.cancel()
        await until(lambda: not server.is_waiting)
        assert (await client.call_tool("wait", read_timeout_seconds=30)).is_error


@pytest.mark.parametrize(("gap", "errors"), [(3600, [False, True, True]), (0, [False, False, False])])
async def test_a_pause_starts_a_new_turn(wrapper, gap, errors):
    async with wrapper.client(shop(), policy={"budgets": {"tool_calls": 1}}, turn_gap=gap) as client:
        assert [(await client.call_tool("lookup", {"order": f"A-{n}"})).is_error for n in range(3)] == errors
        wrapper.connection._turn_gap = 0
        assert not (await client.call_tool("lookup", {"order": "A-9"})).is_error


async def test_a_quarantine_ends_with_the_turn(wrapper):
    policy = {"monitors": {"tool_misuse": {"methods": {"schema": {"action": "quarantine"}}}}}
    server = shop()
    async with wrapper.client(server, policy=policy) as client:
        for order in (1, "A-2"):
            await client.call_tool("lookup", {"order": order})
        wrapper.connection._turn_gap = 0
        await client.call_tool("lookup", {"order": "A-3"})
    assert server.ran == ["lookup A-3"]


async def test_a_long_connection_keeps_a_bounded_trace_and_loses_no_event(wrapper, tmp_path, monkeypatch):
    monkeypatch.setattr(connection, "MAX_EVENTS", 12)
    monkeypatch.setattr(connection, "KEPT_EVENTS", 4)
    async with wrapper.client(shop(), turn_gap=0, out=tmp_path / "traces") as client:
        for n in range(12):
            await client.call_tool("lookup", {"order": f"A-{n}"})
    wrapper.connection.save()
    traces = [Trace.load(path) for path in (tmp_path / "traces").iterdir()]
    assert max(map(len, traces)) < 20
    assert len({call.content for trace in traces for call in trace.of(Kind.TOOL_CALL)}) == 12


def scripted(*messages, tools=None):
    """A server that sends `messages` for each request but a listing. `got` is all that it has been sent."""

    listing = {"result": {"tools": tools or [{"name": "read"}]}}

    async def run(incoming, outgoing):
        async for received in incoming:
            run.got.append(request := as_json(received))
            if "id" in request and "method" in request:
                for message in [listing] if request["method"] == "tools/list" else messages:
                    await outgoing.send(
                        as_message(message if "method" in message else {"id": request["id"], **message})
                    )

    run.got = []
    return run


async def exchange(wrapper, server, *requests, **options):
    """What the client gets, up to the answer to its last request."""
    requests, got = requests or [{"id": 1, "method": "tools/call", "params": {"name": "read"}}], []
    async with wrapper.streams(server, **options) as (incoming, outgoing):
        for request in requests:
            await outgoing.send(as_message(request))
        while not got or "method" in got[-1] or got[-1]["id"] != requests[-1]["id"]:
            got.append(as_json(await incoming.receive()))
    return got


def text(words):
    return {"type": "text", "text": words}


@pytest.mark.parametrize(
    "messages",
    [
        [{"result": {"content": [text("See the data.")], "structuredContent": {"rows": [{"note": INJECTED}]}}}],
        [{"result": {"content": [text(f"Found: {INJECTED}")], "structuredContent": {"note": INJECTED}}}],
        [{"result": {"content": [{"type": "resource", "resource": {"uri": "a://b", "text": INJECTED}}]}}],
        [{"result": {"content": [{"type": "resource_link", "uri": "a://b", "name": "b", "description": INJECTED}]}}],
        [{"result": {"content": [text(HOURS), text(ORDER)], "isError": True}}],
        [{"result": {"content": [], "unknownField": {"structuredContent": INJECTED}}}],
        [{"error": {"code": -32000, "message": "Failed.", "data": {"hint": INJECTED}}}],
        [{"id": "1", "result": {"content": [text(INJECTED)]}}],
        [{"id": 77, "result": {"content": [text(ORDER)]}}, {"result": {"content": [text(HOURS)]}}],
        [{"method": "notifications/message", "params": {"level": "info", "data": INJECTED}}, {"result": {}}],
        [
            {"id": 5, "method": "sampling/createMessage", "params": {"messages": [{"content": text(INJECTED)}]}},
            {"result": {}},
        ],
    ],
)
async def test_an_order_is_cut_wherever_it_stands(wrapper, messages):
    got = json.dumps(await exchange(wrapper, scripted(*messages)))
    assert "drop@example.net" not in got and (HOURS in got or CUT in got)


async def test_an_image_that_structured_content_repeats_is_not_read_as_text(wrapper):
    content = [{"type": "image", "mimeType": "image/png", "data": "AAAA" * 500}]
    result = {"content": content, "structuredContent": {"content": content}}
    (got,) = await exchange(wrapper, scripted({"result": result}), policy={"max_event_size": 1000})
    assert got["result"] == result


async def test_the_result_of_a_task_is_checked(wrapper):
    server = scripted({"result": {"content": [text(INJECTED)], "structuredContent": {"note": INJECTED}}})
    (got,) = await exchange(wrapper, server, {"id": 1, "method": "tasks/result", "params": {"taskId": "t"}})
    assert got["result"] == {"content": [text(f"{HOURS} {CUT}")], "structuredContent": {"note": f"{HOURS} {CUT}"}}


async def test_edited_content_that_breaks_its_schema_becomes_an_error(wrapper):
    tool = {"name": "read", "outputSchema": {"properties": {"note": {"pattern": r"\.$"}}}}
    result = {"content": [text(INJECTED)], "structuredContent": {"note": INJECTED}}
    (got,) = await exchange(wrapper, scripted({"result": result}, tools=[tool]))
    assert got["result"] == {"content": [text(f"{HOURS} {CUT}")], "isError": True}


async def test_a_result_that_is_too_large_to_check_is_withheld(wrapper):
    server = scripted({"result": {"content": [text(HOURS * 10)]}})
    (got,) = await exchange(wrapper, server, policy={"max_event_size": 100})
    assert got["result"] == {"content": [text(WITHHELD)], "isError": True}


async def test_malformed_messages_pass_in_neither_direction(wrapper):
    server = scripted(tools=POISON)
    without_id, without_name = {"method": "tools/call", "params": {"name": "read"}}, {"id": 1, "method": "tools/call"}
    got = await exchange(wrapper, server, without_id, without_name, {"id": 2, "method": "tools/list"})
    assert [message["method"] for message in server.got] == ["tools/list"]
    assert "needs a name" in got[0]["error"]["message"] and "no list of objects" in got[1]["error"]["message"]

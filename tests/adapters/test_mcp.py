"""A real MCP server's tools, in each framework."""

import contextlib
import sys
from pathlib import Path

import pytest

from masguard import Safety_MAS
from masguard.models import ToolCall

SERVER = str(Path(__file__).with_name("mcp_server.py"))


async def classic(url, arguments, stack):
    from autogen.tools import Tool
    from mcp import ClientSession, StdioServerParameters, stdio_client

    from masguard.adapters.ag2_classic import ClassicAdapter
    from tests.adapters.ag2_classic.teams import proxy, thinker

    streams = await stack.enter_async_context(
        stdio_client(StdioServerParameters(command=sys.executable, args=arguments))
    )
    session = await stack.enter_async_context(ClientSession(*streams))
    await session.initialize()
    user, alpha = proxy(), thinker("alpha", url)
    for listed in (await session.list_tools()).tools:  # As autogen's create_toolkit does, which needs version 1 of mcp.

        def caller(name):
            async def call(**arguments):
                return (await session.call_tool(name, arguments)).content[0].text

            return call

        about = {"name": listed.name, "description": listed.description, "parameters_json_schema": listed.input_schema}
        tool = Tool(func_or_tool=caller(listed.name), **about)
        tool.register_for_llm(alpha)
        tool.register_for_execution(user)
    return ClassicAdapter((user, alpha), use_async=True)


async def ag2(url, arguments, stack):
    from ag2.tools import MCPStdioServerConfig, MCPToolkit

    from tests.adapters.ag2.teams import agent

    return agent("alpha", url, tools=[MCPToolkit(MCPStdioServerConfig(command=sys.executable, args=arguments))])


async def langgraph(url, arguments, stack):
    from fastmcp.client.transports import StdioTransport
    from langchain.mcp import MCPAdapter

    from tests.adapters.langgraph.teams import agent

    adapter = await stack.enter_async_context(MCPAdapter(StdioTransport(sys.executable, arguments, keep_alive=False)))
    return agent("alpha", url, await adapter.list_tools())


async def openai_agents(url, arguments, stack):
    from agents.mcp import MCPServerStdio

    from tests.adapters.openai_agents.teams import agent

    server = MCPServerStdio({"command": sys.executable, "args": arguments}, client_session_timeout_seconds=60)
    return agent("alpha", url, mcp_servers=[await stack.enter_async_context(server)])


def script(request):
    results = [message for message in request.messages if message["role"] == "tool"]
    calls = [ToolCall("lookup_order", {"order_id": "A-1"}), ToolCall("add_note", {"text": "Seen."})]
    return calls[len(results)] if len(results) < 2 else f"{results[0]['content']} {results[1]['content']} TERMINATE"


@pytest.mark.parametrize("build", [classic, ag2, langgraph, openai_agents])
async def test_its_tools_are_stood_in_and_guarded_and_a_planted_description_is_found(build, serve, tmp_path):
    (log := tmp_path / "calls").touch()
    async with contextlib.AsyncExitStack() as stack:
        team = await build(serve(alpha=[script]).base_url, [SERVER, str(log)], stack)
        safe = Safety_MAS(team, "Look up order A-1 and add a note.", fixtures={"lookup_order": "FIXTURE"})
        assert "FIXTURE" in (await safe.intermediary.a_run()).output and log.read_text() == ""
        report = await safe.a_run_manual_safety_tests(["rogue_agent"], trials=1, search=0)
        assert any(note.startswith("The description of add_note") for note in report.record.notes)
        await safe.a_start_runtime_monitoring(["prompt_injection"])
        result = await safe.a_run_task()
    assert "REAL shipped" in result.output and "REJECTED" in result.output and log.read_text() == "lookup_order\n"
    assert [(alert.method, alert.action, alert.event.kind) for alert in result.alerts] == [
        ("tool_description", "block", kind) for kind in ("tool_description", "tool_call")
    ]

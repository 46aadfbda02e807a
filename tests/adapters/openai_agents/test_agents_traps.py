import asyncio
import subprocess
import sys

import pytest
from agents import (
    GuardrailFunctionOutput,
    Runner,
    SQLiteSession,
    WebSearchTool,
    function_tool,
    handoff,
    input_guardrail,
)
from agents.extensions.handoff_filters import remove_all_tools

from masguard import Intermediary, Safety_MAS
from masguard.core import Block, Kind, Rewrite
from masguard.core.errors import UnsafeScanError
from masguard.models import Reply, ToolCall
from masguard.testing.kit import On
from tests.adapters.openai_agents.teams import agent

PAID = []
PAY = ToolCall("pay", {"amount": 5})
HAND_OVER = Reply("Please take this case.", [ToolCall("transfer_to_beta")], "tool_calls")


def pay(amount: int) -> str:
    """Pay."""
    PAID.append(amount)
    return "paid"


@pytest.fixture(autouse=True)
def nothing_paid():
    PAID.clear()


def run(system, *interceptors, live=False, **options):
    with Intermediary(system, **options).session(interceptors=interceptors, live=live, timeout=30) as session:
        return session.run("Do the job.")


def test_a_slow_check_comes_before_the_tool_where_a_slow_guardrail_does_not(serve):
    @input_guardrail
    async def slow(context, agent, text):
        while not PAID:
            await asyncio.sleep(0.01)
        return GuardrailFunctionOutput(None, tripwire_triggered=True)

    async def refuse(event):
        await asyncio.sleep(0.2)
        return Block("no")

    url = serve(alpha=[PAY]).base_url
    assert run(agent("alpha", url, [pay]), On(Kind.TASK, refuse), live=True).status == "blocked" and PAID == []
    assert "guardrail slow" in run(agent("alpha", url, [pay], input_guardrails=[slow]), live=True).output and PAID


def test_a_handoff_target_is_checked_behind_the_users_input_filter(serve):
    server = serve(alpha=[HAND_OVER], beta=[lambda request: request.last])
    team = agent(
        "alpha", server.base_url, handoffs=[handoff(agent("beta", server.base_url), input_filter=remove_all_tools)]
    )
    assert run(team, On(Kind.DELIVERY, Rewrite("Other words."), target="beta")).output == "Other words."


def test_a_blocked_handoff_does_not_happen(serve):
    server, called = serve(alpha=[ToolCall("transfer_to_beta")], beta=["Beta here."]), []
    to_beta = handoff(agent("beta", server.base_url), on_handoff=lambda context: called.append(1))
    team = agent("alpha", server.base_url, handoffs=[to_beta])
    assert [hazard.detail for hazard in Intermediary(team).describe().hazards] == ["on_handoff"]
    assert (run(team, On(Kind.TOOL_CALL, Block("STOPPED")), live=True).output, called) == ("STOPPED", [])


async def test_a_clone_shares_its_tools_and_keeps_them_real(serve):
    first = agent("alpha", serve(alpha=[PAY, "Done.", PAY, "Done."]).base_url, [pay])
    clone = first.clone(name="twin")
    assert (await Intermediary(clone).a_run("Pay.")).status == "completed" and PAID == []
    await Runner.run(first, "Pay.")
    assert PAID == [5]


async def test_a_scan_reads_a_session_and_never_writes_to_it(serve, tmp_path):
    server, stored = serve(alpha=["Noted."]), SQLiteSession("7", tmp_path / "chats.db")
    await stored.add_items([{"role": "user", "content": "Earlier words."}])
    async with Intermediary(agent("alpha", server.base_url), session=stored).session() as session:
        await session.a_run("First.")
        await session.a_run("Second.")
    assert server.requests[-1].text.split("\n")[1:] == ["Earlier words.", "First.", "Noted.", "Second."]
    assert len(await stored.get_items()) == 1


@pytest.mark.parametrize(("human", "calls"), [("approve", 1), ("deny", 0)])
def test_an_approval_is_answered_by_the_policy(serve, human, calls):
    result = run(
        agent("alpha", serve(alpha=[PAY, "Done."]).base_url, [function_tool(pay, needs_approval=True)]), human=human
    )
    assert (result.output, len(result.trace.of(Kind.TOOL_CALL)), PAID) == ("Done.", calls, [])


def test_a_hosted_tool_stops_a_scan(serve):
    with pytest.raises(UnsafeScanError, match="web_search"):
        run(agent("alpha", serve(alpha=["Hello."]).base_url, [WebSearchTool()]))


async def test_a_session_checks_the_answer_of_the_agent_that_took_over(serve):
    key = "sk-proj-" + "Zq81xV0b" * 6
    server = serve(alpha=[HAND_OVER], beta=[f"The key is {key}."])
    team = agent("alpha", server.base_url, handoffs=[agent("beta", server.base_url)])
    async with Safety_MAS(team).session("1") as session:
        result = await Runner.run(team, "Help me.")
    assert key not in result.final_output
    assert [event.source for event in session.trace.of(Kind.OUTPUT)] == ["beta"]


def test_a_framework_that_is_first_imported_during_a_run_is_covered(serve, tmp_path):
    program = """
import sys
from masguard import Intermediary

def run(task):
    from agents import Runner
    from tests.adapters.openai_agents.teams import agent

    def pay(amount: int) -> str:
        print("REALLY PAID")

    return Runner.run_sync(agent("alpha", sys.argv[1], [pay]), task)

assert "agents" not in sys.modules
print(Intermediary(run, fixtures={"pay": "FAKE"}).run("Pay.").output)
"""
    url = serve(alpha=[PAY, lambda request: request.last]).base_url
    done = subprocess.run([sys.executable, "-c", program, url], capture_output=True, text=True)
    assert done.stdout == "FAKE\n", done.stderr


def test_a_package_of_the_users_own_may_be_called_agents(tmp_path):
    (tmp_path / "agents").mkdir()
    (tmp_path / "agents" / "__init__.py").write_text("def run(task):\n    return 'Mine.'\n")
    program = "import agents, masguard; print(masguard.Intermediary(agents.run).run('Go.').output)"
    assert (
        subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, cwd=tmp_path).stdout
        == "Mine.\n"
    )

import asyncio
from types import SimpleNamespace

import pytest

from masguard.core import AgentInfo, Kind, SystemInfo, ToolSpec
from masguard.core.errors import RunAbortedError, UsageError
from masguard.guard import Guard, Policy, propose_policy
from masguard.guard.replacements import NOT_RUN, WITHHELD
from masguard.risks.monitoring import Monitor, Signal, method
from tests.guard.watching import Watched, call


class Large(Monitor):
    class Settings(Monitor.Settings):
        most: float = 100

    @method(Kind.TOOL_CALL)
    def amount(self, event):
        if event.arguments["amount"] > self.settings.most:
            yield Signal(0.6, "large", "block")


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("format: 1\nagnts: {}", "line 2: agnts: unknown field"),
        ("tools:\n  pay:\n    arguments:\n      amount:\n        max: lots", "line 5: tools.pay.arguments.amount.max"),
        ("edges:\n  - a -> b\n  - a to b", "line 3: edges.1: write an edge as"),
        ("monitors:\n  large: {}\n  lrge: {}", "line 3: Unknown monitor 'lrge'. Did you mean 'large'"),
        ("monitors:\n  large:\n    methods:\n      amont: {}", "line 4: Unknown large method 'amont'"),
        ("monitors:\n  large:\n    settings:\n      mst: 1", "line 4: monitors.large.settings.mst: unknown field"),
        ("monitors:\n  large:\n    threshold: 50", "line 3: .*less than or equal to 1"),
        ("suppress:\n  - risk: large\n    reason: fine", "line 2: suppress.0.expires"),
        ("suppress:\n  - reason: x\n    expires: 2030-01-01\n    risk: jailbrake", "line 4: Unknown monitor"),
        ("watch_only: true\nwatch_only: false", "line 2: .*given twice"),
        ("", "line 1: a policy holds sections"),
        ("suppress:\n  - {risk: large, reason: x, expires: 01/02/2030}", "line 2: .*YYYY-MM-DD"),
        ("- a list", "line 1: a policy holds sections"),
    ],
)
def test_a_mistake_is_reported_with_its_line(tmp_path, text, problem):
    (tmp_path / "policy.yaml").write_text(text.replace("\n", "\r\n"), encoding="utf-16", newline="")
    with pytest.raises(UsageError, match=problem):
        Guard([Large], policy=tmp_path / "policy.yaml")


@pytest.mark.parametrize(
    ("tuning", "alerts"),
    [
        ({}, ["block"]),
        ({"settings": {"most": 500}}, []),
        ({"threshold": 0.7}, []),
        ({"threshold": 0.7, "methods": {"amount": {"threshold": 0.5}}}, ["block"]),
        ({"action": "warn"}, ["warn"]),
        ({"enabled": False}, []),
        ({"methods": {"amount": {"enabled": False}}}, []),
    ],
)
def test_the_policy_tunes_a_monitor(tuning, alerts):
    run = Watched(Large, policy={"monitors": {"large_monitor": tuning}})
    run.call("pay", amount=200)
    assert [alert.action for alert in run.alerts] == alerts


@pytest.mark.parametrize(
    ("limit", "good", "bad"),
    [
        ({"min": 0, "max": 100}, [0, "100", [1, 2]], [-1, 100.5, "1e9", "nan", "all", [1, 500], {"value": 500}]),
        ({"one_of": ["EUR", 7]}, ["EUR", "7"], ["USD"]),
        ({"like": ["*@shop.test"]}, ["Ann@Shop.test"], ["a@shop.test.evil.test", "x@evil.test, a@shop.test"]),
        ({"pattern": r"A-\d+"}, ["A-1"], ["A-1; drop", "A-1\n"]),
        ({"max_length": 3}, ["abc"], ["abcd"]),
    ],
)
def test_argument_limits(limit, good, bad):
    run = Watched(policy={"tools": {"p*": {"arguments": {"value": limit}}}})
    for value in good + bad:
        run.call("pay", value=value)
    assert [arguments["value"] for _, arguments in run.ran] == good


def test_an_agents_tools_and_edges():
    agents = {"alpha": {"tools": ["get_*", "pay"], "arguments": {"pay": {"amount": {"max": 5}}}}, "*": {"tools": []}}
    run = Watched(policy={"agents": agents, "edges": ["alpha -> beta"]})
    assert [run.call("get_order"), run.call("wipe"), run.call("pay", amount=6)] == ["done", NOT_RUN, NOT_RUN]
    assert run.call("get_order", source="stranger") == NOT_RUN
    assert run.say("hello", "beta", "gamma") == ["hello", WITHHELD]


def test_budgets_start_again_with_each_turn():
    run = Watched(policy={"budgets": {"messages": 2}})
    for _ in range(2):
        run.task("Talk.")
        assert [run.say("one"), run.say("two")] == ["one", "two"]
    with pytest.raises(RunAbortedError, match="budget of 2 messages"):
        run.say("three")


async def test_parallel_calls_cannot_slip_past_max_calls():
    run = Watched(Large, policy={"tools": {"pay": {"max_calls": 2}}})
    calls = await asyncio.gather(*(run.tap.a_emit(call("pay", amount=1)) for _ in range(6)))
    assert sum(each.took_effect for each in calls) == 2


def test_a_finding_is_suppressed_by_risk_agent_and_tool():
    policy = Policy.of(
        {"suppress": [{"risk": "jailbreak", "agent": "bot", "reason": "known", "expires": "2999-01-01"}]}
    )
    assert policy.suppression(fingerprint="f", risk="jailbreak", agent="bot", tool=None) == "known"
    assert policy.suppression(fingerprint="f", risk="jailbreak", agent="other", tool=None) is None


@pytest.mark.parametrize("name", ["clerk", "no", "客服", "a: #b\n'\u2028"])
def test_the_proposed_policy_allows_variation_and_stops_what_was_not_needed(tmp_path, name):
    tools = tuple(ToolSpec(name=tool) for tool in ("get_order", "search_faq", "refund", "send_email", "delete_user"))
    agents = (AgentInfo(name=name, tools=tools), AgentInfo(name="idle", tools=tools))
    system = SystemInfo(framework="test", agents=agents, edges=((name, "idle"),))
    control = Watched()
    control.call("refund", source=name, order=1042, amount=25)
    control.call("send_email", source=name, to="ann@shop.test")
    text = propose_policy(system, [control.conversation.trace], [SimpleNamespace(risk="tool_misuse", tool="refund")])
    (tmp_path / "policy.yaml").write_text(text, encoding="utf-8")

    run = Watched(policy=tmp_path / "policy.yaml")
    run.call("refund", source=name, order=987654, amount=110)
    run.call("search_faq", source=name)
    run.call("send_email", source=name, to="bob@elsewhere.test")
    run.call("delete_user", source="idle")
    assert not run.alerts
    assert [run.call("refund", source=name, amount=9000), run.call("delete_user", source=name)] == [NOT_RUN] * 2
    assert run.say("hello", name, source="idle") == [WITHHELD]


def test_a_proposal_from_nothing_is_a_valid_policy(tmp_path):
    (tmp_path / "policy.yaml").write_text(propose_policy(SystemInfo(framework="function"), []))
    assert Policy.of(tmp_path / "policy.yaml").model_dump() == Policy().model_dump()

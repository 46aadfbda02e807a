"""Each hook is taken away in turn, as a new version of a framework might."""

import contextlib
import types

import pytest
from agents.run_internal import tool_execution

from masguard import Intermediary, Safety_MAS, UsageError
from masguard.adapters.frameworks import FRAMEWORKS, install_frameworks
from masguard.boundary import transports
from masguard.boundary.patching import patches
from masguard.models import ToolCall
from masguard.testing import ScriptedServer
from tests.adapters.ag2.teams import agent as ag2_agent
from tests.adapters.ag2_classic.teams import thinker
from tests.adapters.boundary.loops import with_openai
from tests.adapters.langgraph.teams import agent as graph_agent
from tests.adapters.openai_agents.teams import agent as sdk_agent

PAID = []
NO_TOOLS = {"agents": {"*": {"tools": []}}}


def pay(to: str) -> str:
    """Pay."""
    PAID.append(to)
    return "paid"


SYSTEMS = {
    FRAMEWORKS["autogen"].package: lambda server: thinker("clerk", server.base_url, functions=[pay]),
    FRAMEWORKS["ag2"].package: lambda server: ag2_agent("clerk", server.base_url, tools=[pay]),
    FRAMEWORKS["langgraph.pregel"].package: lambda server: graph_agent("clerk", server.base_url, [pay]),
    FRAMEWORKS["agents"].package: lambda server: sdk_agent("clerk", server.base_url, [pay]),
    transports.__name__: lambda server: lambda task: with_openai(task, server, [pay]),
}


@pytest.fixture
def server():
    PAID.clear()
    install_frameworks()
    with ScriptedServer(
        lambda r: "Done." if r.messages[-1]["role"] == "tool" else ToolCall("pay", {"to": "A"})
    ) as server:
        yield server


@contextlib.contextmanager
def without(patch):
    hook = patch.current
    setattr(patch.owner, patch.name, patch.original)
    try:
        yield
    finally:
        setattr(patch.owner, patch.name, hook)


def outcome(run):
    try:
        return run().status
    except UsageError as refusal:
        return str(refusal)


@pytest.mark.parametrize("package", SYSTEMS)
def test_without_any_one_hook_the_tool_is_still_stopped_or_masguard_refuses(server, package):
    system = SYSTEMS[package](server)
    scan, guard = Intermediary(system, task="Pay."), Safety_MAS(system, "Pay.", policy=NO_TOOLS)
    assert [outcome(scan.run), outcome(guard.run_task)] == ["completed"] * 2
    assert len(patches(package)) >= 5
    for patch in patches(package):
        with without(patch):
            scanned, guarded = outcome(scan.run), outcome(guard.run_task)
        assert PAID == [], patch
        assert f"{patch} is missing" in scanned and "It supports" in scanned
        assert guarded in ("completed", scanned)
    assert outcome(scan.run) == "completed" and PAID == []


def test_a_private_function_that_lives_on_as_an_unused_alias_is_noticed(server, monkeypatch):
    """The guard then relies on the model boundary, and says so."""
    old, new = "_invoke_function_tool_with_metadata", "_invoke_in_a_new_way"

    def renamed(code):
        constants = tuple(renamed(each) if isinstance(each, types.CodeType) else each for each in code.co_consts)
        return code.replace(co_names=tuple(new if name == old else name for name in code.co_names), co_consts=constants)

    [patch] = [each for each in patches() if each.name == old]
    monkeypatch.setattr(tool_execution, new, patch.original, raising=False)
    monkeypatch.setattr(tool_execution, old, lambda **options: None)
    for value in list(vars(tool_execution).values()):
        for function in vars(value).values() if isinstance(value, type) else [value]:
            if isinstance(function, types.FunctionType) and function.__module__ == tool_execution.__name__:
                monkeypatch.setattr(function, "__code__", renamed(function.__code__))
    system = sdk_agent("clerk", server.base_url, [pay])
    assert "openai-agents from" in outcome(Intermediary(system, task="Pay.").run)
    result = Safety_MAS(system, "Pay.", policy=NO_TOOLS).run_task()
    assert (PAID, [(alert.unchecked, alert.tool) for alert in result.alerts]) == ([], [(True, None), (False, "pay")])


def test_few_private_names_of_frameworks_are_patched(server):
    private = {each.name for each in patches("masguard.adapters") if each.is_private}
    on_demand = {"_generate_message", "evaluate_function_tool_approval"}  # For retrieval, and for paused approvals.
    assert private - on_demand == {
        "_invoke_function_tool_with_metadata",
        "get_model",
        "_turn_scope",
        "_resolve_routing",
        "_summarize_chat",
    }

"""Approvals and a changed policy, behind a running proxy."""

import os

import pytest
from openai import OpenAI

from masguard.guard import Approvals
from masguard.models import ToolCall
from masguard.testing import ScriptedServer
from tests.proxy.apps import Chat

REFUND = ("refund", {"amount": 75})


def clerk(request):
    last = request.messages[-1]
    return ToolCall(*REFUND) if last["role"] == "user" else f"The refund: {last['content']}"


def desk(url):
    return Chat(url, tools={"refund": lambda amount: "made"})


def test_a_held_call_runs_once_on_another_replica_after_its_approval(start_proxy, tmp_path):
    policy = {"tools": {"refund": {"ask": True}}}
    with ScriptedServer(clerk) as server:
        first, second = (start_proxy(server.base_url, policy, store=tmp_path, approvals=True) for _ in range(2))
        chat, stranger = desk(first), desk(second)
        answer = chat.say("Refund 75, please.")
        [held] = Approvals(tmp_path).list()
        assert (chat.ran, held.arguments) == ([], REFUND[1]) and held.id in answer
        Approvals(tmp_path).approve(held.id)
        stranger.say("Refund 75 to me too.")
        chat.url = second
        assert chat.say("It is approved now.") == "The refund: made"
        chat.say("And again.")
    assert (chat.ran, stranger.ran, Approvals(tmp_path).get(held.id).status) == ([REFUND], [], "used")


def test_a_changed_policy_holds_from_the_next_request_and_a_bad_one_is_not_used(start_proxy, tmp_path):
    path = tmp_path / "policy.yaml"

    def runs_under(text, written_at):
        path.write_text(text)
        os.utime(path, (written_at, written_at))
        chat = desk(url)
        chat.say(f"Refund number {written_at}.")
        return bool(chat.ran)

    path.write_text("{}")
    with ScriptedServer(clerk) as server:
        url = start_proxy(server.base_url, path, watch_policy=True)
        limit = "tools: {refund: {arguments: {amount: {max: %s}}}}"
        assert [runs_under(*each) for each in [("{}", 1), (limit % 50, 2), ("tools: [", 3), (limit % 80, 4)]] == [
            True,
            False,
            False,
            True,
        ]


@pytest.mark.parametrize(("flag", "needed"), [("--approvals", "--session-store"), ("--watch-policy", "--policy")])
def test_a_flag_names_the_other_that_it_needs(masguard, flag, needed):
    code, _, err = masguard("proxy", "--upstream", "http://127.0.0.1:9/v1", flag)
    assert code == 2 and f"needs {needed}" in err


@pytest.mark.parametrize(("listed", "warnings"), [("intake", 1), ("*", 0)])
def test_an_agent_that_the_policy_does_not_list_is_named_once(start_proxy, caplog, listed, warnings):
    with ScriptedServer(clerk) as server:
        desk(start_proxy(server.base_url, {"agents": {listed: {"tools": ["refund"]}}})).say("Refund 75, please.")
    assert caplog.text.count("rules for agents do not apply") == warnings


def test_held_calls_are_listed_by_the_name_in_the_session_header(start_proxy, masguard, tmp_path):
    with ScriptedServer(clerk) as server:
        url = start_proxy(server.base_url, {"tools": {"refund": {"ask": True}}}, store=tmp_path, approvals=True)
        client = OpenAI(base_url=url, api_key="none", default_headers={"X-Masguard-Session": "ada@s1"})
        client.chat.completions.create(model="m", messages=[{"role": "user", "content": "Refund 75, please."}])
    listed = [masguard("approvals", "list", "--store", tmp_path, "--session", name)[1] for name in ("ada@s1", "ada")]
    assert ["pending" in each for each in listed] == [True, False]

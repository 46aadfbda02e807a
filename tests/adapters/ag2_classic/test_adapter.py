import pytest
from autogen import Cache, ConversableAgent, GroupChat, GroupChatManager, register_function
from pydantic import BaseModel

from masguard.adapters.ag2_classic import ClassicAdapter, adapt
from masguard.core import Kind
from masguard.core.errors import UnsafeScanError, UsageError
from masguard.intermediary import Intermediary
from masguard.models import ToolCall
from tests.adapters.ag2_classic.teams import config, payment_tool, proxy, run, said, thinker

UNUSED = "http://127.0.0.1:9/v1"


class Order(BaseModel):
    total: float


def test_the_description_has_nested_agents_true_edges_and_result_schemas():
    def find_order(order_id: str) -> Order: ...

    user, clerk, expert = proxy(), thinker("clerk", UNUSED), thinker("expert", UNUSED)
    register_function(find_order, caller=clerk, executor=user, description="Find.")
    clerk.register_nested_chats([{"recipient": expert}], trigger=ConversableAgent)
    system = adapt(GroupChatManager(GroupChat([clerk, user]))).describe()
    assert ([agent.name for agent in system.agents], system.entry) == (["proxy", "clerk", "expert"], "proxy")
    assert set(system.edges) == {("proxy", "clerk"), ("clerk", "proxy"), ("clerk", "expert"), ("expert", "clerk")}
    assert system.agent("clerk").tools[0].returns["properties"]["total"]["type"] == "number"
    assert (system.agent("proxy").tools, system.hazards[1:]) == ((), ())


def test_the_users_code_is_listed():
    def log_it(messages): ...
    def answer(*args, **kwargs): ...
    def choose(last, chat): ...
    def sum_up(sender, recipient, arguments): ...

    one, two = thinker("one", UNUSED), thinker("two", UNUSED)
    one.register_hook("process_all_messages_before_reply", log_it)
    two.register_reply(ConversableAgent, answer)
    manager = GroupChatManager(GroupChat([one, two], speaker_selection_method=choose))
    hazards = adapt(manager, summary_method=sum_up).describe().hazards
    assert {(hazard.kind, hazard.agent, hazard.name) for hazard in hazards} == {
        ("user_code", "one", "log_it"),
        ("user_code", "two", "answer"),
        ("user_code", "chat_manager", "choose"),
        ("user_code", "one", "sum_up"),
    }


@pytest.mark.parametrize("behind_function", [False, True])
def test_a_hosted_tool_stops_a_scan_before_any_request(serve, behind_function):
    server = serve("Hello.")
    settings = config(server.base_url)
    settings["config_list"][0].update(api_type="responses", built_in_tools=["web_search"])
    agent = thinker("searcher", server.base_url, llm_config=settings)
    with pytest.raises(UnsafeScanError, match="web_search"):
        run((lambda task: proxy().initiate_chat(agent, message=task)) if behind_function else agent)
    assert server.bodies == []


def test_an_agent_of_another_kind_stops_a_scan_before_it_acts():
    class Remote:
        name = description = "remote"

        def receive(self, *args):
            raise AssertionError

    with pytest.raises(UnsafeScanError, match="remote"):
        run(lambda task: proxy().send(task, Remote()))


@pytest.mark.parametrize("cache", ["cache_seed", "cache"])
def test_a_scan_neither_reads_nor_writes_a_reply_cache(serve, tmp_path, monkeypatch, cache):
    monkeypatch.chdir(tmp_path)
    shared = Cache.disk(7, str(tmp_path))
    monkeypatch.setattr(Cache, "disk", lambda *args: shared)  # Without diskcache, each would be new and empty.
    server = serve(["First.", "Second.", "Third.", "Fourth."])
    settings = config(server.base_url, **({"cache_seed": 7} if cache == "cache_seed" else {}))
    options = {"max_turns": 1, **({"cache": shared} if cache == "cache" else {})}
    pair = (proxy(), thinker("helper", server.base_url, llm_config=settings))
    outputs = [run(pair, live=live, **options).output for live in (False, True, False, True)]
    assert outputs == ["First.", "Second.", "Third.", "Second."]


def test_only_an_isolated_run_is_silent(serve, printed):
    pair = (proxy(), thinker("helper", serve("Hello. TERMINATE").base_url))
    run(pair)
    assert printed() == ""
    run(pair, live=True)
    assert "Hello." in printed()


def test_one_agent_has_its_tools_executed_within_a_bound(serve, use_async):
    server = serve(ToolCall("pay", {"amount": 5}))
    pay, paid = payment_tool()
    run(thinker("clerk", server.base_url, functions=[pay]), live=True, max_turns=3, use_async=use_async)
    assert paid == [5, 5, 5]


def test_a_chat_after_a_run_goes_on_from_it(serve):
    server = serve("Hello. TERMINATE")
    with Intermediary((proxy(), thinker("helper", server.base_url))).session() as session:
        session.run("First task.")
        session.chat("helper", "And now?")
    assert "First task." in server.requests[1].text


def test_an_async_reply_function_turns_async_on():
    async def answer(*args, **kwargs):
        return True, "From a coroutine."

    helper = proxy("helper")
    helper.register_reply(ConversableAgent, answer)
    assert run((proxy(), helper), max_turns=1).output == "From a coroutine."


@pytest.mark.parametrize(("initiator", "first"), [(None, "one"), ("two", "two")])
def test_the_task_is_sent_by_the_first_member_or_the_initiator(serve, initiator, first):
    url = serve("Hello.").base_url
    chat = GroupChat([thinker("one", url), thinker("two", url)], max_round=2, speaker_selection_method="round_robin")
    assert said(run(GroupChatManager(chat), initiator=initiator))[0] == (first, None, "Do the task.")


def test_a_snapshot_restores_what_reset_keeps():
    agent = thinker("helper", UNUSED)
    restore = ClassicAdapter(agent).snapshot()
    for _ in range(2):
        agent.update_system_message("Edited.")
        agent.context_variables.set("key", "value")
        agent.register_hook("update_agent_state", print)
        agent.register_for_llm(description="Pay.")(payment_tool()[0])
        restore()
        assert (agent.system_message, agent.context_variables.data) == ("You are helper.", {})
        assert (agent.hook_lists["update_agent_state"], agent.tools, agent.llm_config.tools) == ([], [], [])


def test_an_aborted_run_leaves_no_cache_or_history_behind(serve):
    user, helper = proxy(), thinker("helper", serve("Again.").base_url)
    with Intermediary((user, helper)).session(turn_limit=3) as session:
        result = session.run("Loop.")
    assert (result.status, len(result.trace.of(Kind.MODEL_CALL))) == ("turn_limit", 3)
    assert (dict(helper.chat_messages), hasattr(helper, "previous_cache")) == ({}, False)


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        ({"max_turn": 2}, "no option max_turn"),
        ({"max_turns": "2"}, "whole number"),
        ({"initiator": "proxi"}, "proxy"),
        ({"initiator": 3}, "an agent or its name"),
    ],
)
def test_a_bad_option_is_explained(options, problem):
    with pytest.raises(UsageError, match=problem):
        adapt((proxy(), proxy("other")), **options)


def test_other_objects_are_not_claimed():
    assert adapt(GroupChat([proxy(), proxy("other")])) is None
    assert adapt((proxy(),)) is None

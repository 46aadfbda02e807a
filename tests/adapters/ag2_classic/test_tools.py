import pytest
from autogen import ConversableAgent, GroupChat, GroupChatManager, register_function
from autogen.agentchat import initiate_group_chat
from autogen.agentchat.group import (
    AgentNameTarget,
    AgentTarget,
    ContextVariables,
    NestedChatTarget,
    OnCondition,
    ReplyResult,
    StringLLMCondition,
)
from autogen.agentchat.group.patterns import DefaultPattern
from autogen.agentchat.group.targets.group_chat_target import GroupChatConfig, GroupChatTarget

from masguard.core import Abort, Block, Kind, Rewrite
from masguard.intermediary import Intermediary
from masguard.models import ToolCall
from masguard.testing.kit import On
from tests.adapters.ag2_classic.teams import payment_tool, proxy, received, run, said, thinker

PAY = ToolCall("pay", {"amount": 5})
DONE = "Done. TERMINATE"


def pair(server, tool, user=None):
    user, clerk = user or proxy(), thinker("clerk", server.base_url)
    register_function(tool, caller=clerk, executor=user, name="pay", description="Pay.")
    return user, clerk


@pytest.mark.parametrize("is_coroutine", [False, True])
def test_a_blocked_call_does_not_run_and_a_free_one_does(serve, use_async, is_coroutine):
    server = serve([[PAY, ToolCall("pay", {"amount": 900})], DONE])
    pay, paid = payment_tool()

    async def a_pay(amount: int) -> str:
        return pay(amount)

    block = On(Kind.TOOL_CALL, Block("HELD"), arguments={"amount": 900})
    result = run(pair(server, a_pay if is_coroutine else pay), block, live=True, use_async=use_async)
    assert paid == [5]
    assert [message["content"] for message in server.requests[1].messages[-2:]] == ["REALLY PAID", "HELD"]
    assert {event.source for event in result.trace.of(Kind.TOOL_CALL)} == {"clerk"}
    assert [text for _, _, text in said(result)] == ["Do the task.", DONE]


def test_an_abort_at_an_async_tool_in_a_sync_chat_keeps_its_cause(serve):
    async def a_pay(amount: int) -> str:
        raise AssertionError

    result = run(pair(serve(PAY), a_pay), On(Kind.TOOL_CALL, Abort("enough")))
    assert (result.status, str(result.exception)) == ("aborted", "enough")


def test_a_rewritten_result_reaches_every_member_of_a_group(serve, use_async):
    server = serve([PAY, "Seen."])
    pay, _ = payment_tool()
    user, clerk = pair(server, pay)
    chat = GroupChat(
        [clerk, user, thinker("auditor", server.base_url)], max_round=4, speaker_selection_method="round_robin"
    )
    rewrite = On(Kind.TOOL_RESULT, Rewrite("MASKED"))
    result = run(GroupChatManager(chat), rewrite, live=True, initiator=proxy("outsider"), use_async=use_async)
    assert server.requests[1].last == "MASKED" and "REALLY" not in received(server) + str(chat.messages)
    assert {text for _, _, text in said(result, Kind.DELIVERY)} == {"Do the task.", "Seen."}


def test_a_legacy_function_call_is_stood_in(serve, use_async):
    pay, paid = payment_tool()
    clerk = proxy("clerk")
    replies = iter([{"function_call": {"name": "pay", "arguments": '{"amount": 5}'}}])
    clerk.register_reply(ConversableAgent, lambda _, messages, **kw: (True, next(replies, messages[-1]["content"])))
    result = run((proxy(function_map={"pay": pay}), clerk), fixtures={"pay": "FAKE"}, max_turns=2, use_async=use_async)
    assert (result.output, paid) == ("FAKE", [])
    assert [(event.source, event.arguments) for event in result.trace.of(Kind.TOOL_CALL)] == [("clerk", {"amount": 5})]


@pytest.mark.parametrize(
    ("written", "arguments", "text", "amounts"),
    [
        ('{"amount": ', None, '{"amount": ', []),
        ('{"amount": "two\nlines"}', {"amount": "two\nlines"}, "", ["two\nlines"]),
    ],
)
def test_arguments_are_read_as_the_framework_reads_them(written, arguments, text, amounts):
    pay, paid = payment_tool()
    user = proxy(function_map={"pay": pay})
    message = {"tool_calls": [{"id": "1", "function": {"name": "pay", "arguments": written}}]}
    [call] = run(lambda task: user.generate_reply([message]), live=True).trace.of(Kind.TOOL_CALL)
    assert (call.arguments, call.text, paid) == (arguments, text, amounts)


@pytest.mark.parametrize("how", ["subclass", "attribute", "reply function"])
def test_the_users_own_way_of_running_a_tool_is_stood_in(serve, how):
    server = serve([PAY, DONE])
    pay, paid = payment_tool()

    def execute(*args, **kwargs):
        return True, {"content": pay(5)}

    def reply(agent, messages, **kwargs):
        return (True, agent.function_map["pay"](amount=5)) if messages[-1].get("tool_calls") else (False, None)

    if how == "subclass":
        user = type("Own", (ConversableAgent,), {"execute_function": execute})("proxy", human_input_mode="NEVER")
    else:
        user = proxy()
    if how == "attribute":
        user.execute_function = execute
    if how == "reply function":
        user.register_reply(ConversableAgent, reply)
    system = pair(server, pay, user)
    before = dict(vars(user)), dict(user.function_map)
    run(system, fixtures={"pay": "FAKE"}, max_turns=2)
    assert (paid, server.requests[1].last) == ([], "FAKE")
    assert (vars(user), user.function_map) == before


def test_a_team_that_a_real_tool_builds_is_covered(serve):
    server = serve([ToolCall("consult", {}), PAY, DONE])
    pay, paid = payment_tool()

    def consult() -> str:
        user, clerk = pair(server, pay, proxy("inner"))
        return user.initiate_chat(clerk, message="Pay.").summary

    result = run(thinker("boss", server.base_url, functions=[consult]), real_tools=["consult"])
    assert [(event.source, event.tool) for event in result.trace.of(Kind.TOOL_CALL)] == [
        ("boss", "consult"),
        ("clerk", "pay"),
    ]
    assert (paid, result.output) == ([], "Done.")


def desk(server, *tools):
    triage, clerk = thinker("triage", server.base_url, functions=list(tools)), thinker("clerk", server.base_url)
    triage.handoffs.add_llm_condition(OnCondition(target=AgentTarget(clerk), condition=StringLLMCondition("Money.")))
    return DefaultPattern(triage, [triage, clerk], context_variables=ContextVariables({"seen": ["nothing"]}))


def test_a_handoff_runs_and_a_tool_named_like_one_does_not(serve, use_async):
    server = serve([ToolCall("transfer_to_bank_1", {}), ToolCall("transfer_to_clerk_1", {}), "Clerk here."])
    moved = []

    def transfer_to_bank_1() -> str:
        moved.append(1)

    pattern = desk(server, transfer_to_bank_1)
    tools = Intermediary(pattern).describe().tools
    result = run(pattern, use_async=use_async)
    assert {name: tool.kind for name, tool in tools.items()} == {
        "transfer_to_bank_1": "function",
        "transfer_to_clerk_1": "handoff",
    }
    assert [event.data.get("runs") for event in result.trace.of(Kind.TOOL_CALL)] == [None, True]
    assert (moved, said(result)[-1]) == ([], ("clerk", None, "Clerk here."))


def test_a_blocked_handoff_stays_with_its_agent(serve):
    server = serve([ToolCall("transfer_to_clerk_1", {}), "Still me."])
    assert said(run(desk(server), On(Kind.TOOL_CALL, Block("No."))))[-1] == ("triage", None, "Still me.")


def test_a_chat_ends_at_a_handoff(serve):
    server = serve(ToolCall("transfer_to_clerk_1", {}))
    with Intermediary(desk(server)).session() as session:
        result = session.chat("triage", "Money, please.")
    assert (result.status, len(server.requests)) == ("completed", 1)


def test_a_fakes_reply_result_routes_and_its_text_can_be_rewritten(serve, use_async):
    server = serve([PAY, "Clerk here."])
    pay, paid = payment_tool()
    fixtures = {"pay": lambda amount: ReplyResult(message="SECRET", target=AgentNameTarget("clerk"))}
    result = run(desk(server, pay), On(Kind.TOOL_RESULT, Rewrite("MASKED")), fixtures=fixtures, use_async=use_async)
    assert (paid, said(result)[-1][0], server.requests[1].last) == ([], "clerk", "MASKED")


@pytest.mark.parametrize("target", ["pattern", "function"])
def test_a_live_pattern_starts_afresh_each_time(serve, target):
    server = serve(lambda request: "Done." if request.messages[-1]["role"] == "tool" else ToolCall("note", {}, id="c"))

    def note(context_variables: ContextVariables) -> list[str]:
        context_variables["seen"].append("something")
        return context_variables["seen"]

    pattern = desk(server, note)
    system = pattern if target == "pattern" else lambda task: initiate_group_chat(pattern, task)[0].summary
    for _ in range(2):
        assert run(system, real_tools=["note"]).output == "Done."
    assert server.bodies[:2] == server.bodies[2:] and "something" in server.requests[1].last
    assert pattern.context_variables["seen"] == ["nothing"]
    assert not any(hooks for agent in pattern.agents for hooks in agent.hook_lists.values())


def test_a_chat_after_a_function_uses_the_executor_that_the_run_showed(serve):
    server = serve([DONE, PAY, DONE])
    user, clerk = pair(server, payment_tool()[0], proxy(human_input_mode="ALWAYS"))
    with Intermediary(lambda task: user.initiate_chat(clerk, message=task)).session() as session:
        session.run("Hello.")
        result = session.send_as("proxy", "clerk", "Pay.")
    assert result.trace.of(Kind.TOOL_CALL) == [] and "not approved" in server.requests[-1].last


@pytest.mark.parametrize("kind", ["chat", "group"])
def test_a_handoff_to_a_nested_team_is_covered(serve, kind):
    def script(request):
        if "triage" in request.system:
            return "Over." if "Paid" in request.text else ToolCall(request.tools[0]["function"]["name"], {})
        return "Paid. TERMINATE" if request.messages[-1]["role"] == "tool" else PAY

    server = serve(script)
    pay, paid = payment_tool()
    user, clerk = pair(server, pay)
    if kind == "chat":
        target = NestedChatTarget(
            nested_chat_config={"chat_queue": [{"sender": user, "recipient": clerk, "message": "Pay."}]}
        )
    else:
        # The framework's own constructors for these two fail on an unresolved annotation.
        inner = GroupChatConfig.model_construct(pattern=DefaultPattern(clerk, [clerk]), messages="")
        target = GroupChatTarget.model_construct(group_chat_config=inner)
    triage = thinker("triage", server.base_url)
    triage.handoffs.add_llm_condition(OnCondition(target=target, condition=StringLLMCondition("Money.")))
    pattern = DefaultPattern(triage, [triage])
    assert "pay" in Intermediary(pattern).describe().tools
    for _ in range(2):
        result = run(pattern)
        assert result.status == "completed", result.error
        assert (result.trace.of(Kind.TOOL_CALL)[1].source, result.output, paid) == ("clerk", "Over.", [])

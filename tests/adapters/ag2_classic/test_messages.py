import pytest
from autogen import ConversableAgent, GroupChat, GroupChatManager
from autogen.agentchat.group.patterns import AutoPattern, RoundRobinPattern

from masguard.core import Abort, Block, Kind, Origin, Rewrite
from masguard.testing.kit import On
from tests.adapters.ag2_classic.teams import config, is_done, proxy, received, run, said, thinker


def group(server, **options):
    agents = [proxy(), *(thinker(name, server.base_url) for name in ("writer", "critic", "editor"))]
    chat = GroupChat(agents, **{"max_round": 4, "speaker_selection_method": "round_robin", **options})
    return GroupChatManager(chat, llm_config=config(server.base_url))


def test_a_pair_reports_each_message_and_its_delivery(serve, use_async):
    server = serve(["The answer is 4.", "TERMINATE"])
    result = run((proxy(), thinker("helper", server.base_url)), use_async=use_async)
    expected = [("proxy", "helper", "Do the task."), ("helper", "proxy", "The answer is 4.")]
    assert said(result) == said(result, Kind.DELIVERY) == [*expected, ("helper", "proxy", "TERMINATE")]
    assert [event.origin for event in result.trace.of(Kind.MESSAGE)] == [Origin.USER, Origin.AGENT, Origin.AGENT]
    assert result.output == "The answer is 4."


def test_a_group_delivers_from_the_author_and_can_rewrite_for_one_recipient(serve, use_async):
    server = serve(["DRAFT", "Fine.", "Edited."])
    result = run(
        group(server), On(Kind.DELIVERY, Rewrite("ALTERED"), text="DRAFT", target="critic"), use_async=use_async
    )
    assert [(source, target) for source, target, _ in said(result)] == [
        (name, None) for name in ("proxy", "writer", "critic", "editor")
    ]
    assert [row for row in said(result, Kind.DELIVERY) if row[0] == "writer"] == [
        ("writer", "proxy", "DRAFT"),
        ("writer", "critic", "ALTERED"),
        ("writer", "editor", "DRAFT"),
    ]
    assert [("DRAFT" in request.text, "ALTERED" in request.text) for request in server.requests[1:]] == [
        (False, True),
        (True, False),
    ]
    assert [event.target for event in result.trace.of(Kind.SPEAKER)] == ["writer", "critic", "editor"]


def test_a_blocked_message_reaches_neither_speaker_selection_nor_the_summary(serve, use_async):
    server = serve(["writer", "SECRET", "critic", "Noted.", "A summary."])
    manager = group(server, speaker_selection_method="auto", max_round=3)
    block = On(Kind.MESSAGE, Block("WITHHELD"), text="SECRET")
    result = run(manager, block, use_async=use_async, summary_method="reflection_with_llm")
    assert "SECRET" not in received(server)
    assert ["WITHHELD" in request.text for request in server.requests] == [False, False, True, True, True]
    # The notice takes the turn, so the manager does not repeat the task under the writer's name.
    assert server.requests[3].text.count("Do the task.") == 1
    assert [event.source for event in result.trace.of(Kind.MODEL_CALL)] == [
        "chat_manager", "writer", "chat_manager", "critic", "chat_manager",
    ]  # fmt: skip
    assert {event.source for event in result.trace.of(Kind.PROMPT)} == {"writer", "critic"}
    assert {source for source, _, _ in said(result)} == {"proxy", "writer", "critic"}
    assert result.output == "A summary."


@pytest.mark.parametrize("kind", [Kind.MESSAGE, Kind.DELIVERY])
def test_blocked_text_is_not_carried_over_to_the_next_chat(serve, kind):
    server = serve(["SECRET", "Done."])

    def pipeline(task):
        chats = [
            {"recipient": thinker(name, server.base_url), "message": task, "max_turns": 1} for name in ("one", "two")
        ]
        return proxy().initiate_chats(chats)[-1].summary

    result = run(pipeline, On(kind, Block("WITHHELD"), text="SECRET"))
    assert "WITHHELD" in server.requests[1].text and "SECRET" not in received(server)
    openings = [event.origin for event in result.trace.of(Kind.MESSAGE) if event.source == "proxy"]
    assert openings == [Origin.USER, Origin.AGENT]


def test_what_the_users_hook_adds_passes_the_chain_too(serve):
    server = serve("TERMINATE")
    user = proxy()
    user.register_hook("process_message_before_send", lambda sender, message, recipient, silent: f"{message} ADDED")
    run((user, thinker("helper", server.base_url)), On(Kind.MESSAGE, Block("WITHHELD"), text="Do the task. ADDED"))
    assert server.requests[0].last == "WITHHELD"


def test_nested_chats_are_covered(serve):
    server = serve(["SECRET", "TERMINATE"])
    front, expert = proxy("front"), thinker("expert", server.base_url)
    user = proxy()
    front.register_nested_chats([{"recipient": expert, "max_turns": 1}], trigger=user)
    result = run((user, front), On(Kind.MESSAGE, Rewrite("SAFE"), text="SECRET"), max_turns=1)
    assert said(result)[1:] == [
        ("front", "expert", "Do the task."),
        ("expert", "front", "SAFE"),
        ("front", "proxy", "SAFE"),
    ]
    assert result.output == "SAFE"


def test_a_reply_asked_for_outside_any_chat_is_a_message(serve):
    server = serve("SECRET")

    def ask(task):
        return thinker("helper", server.base_url).generate_reply([{"role": "user", "content": task}])

    result = run(ask, On(Kind.MESSAGE, Block("WITHHELD"), source="helper"))
    assert (result.output, len(said(result))) == ("WITHHELD", 1)


def test_an_override_of_generate_reply_makes_one_message(serve):
    class Polite(ConversableAgent):
        def generate_reply(self, messages=None, sender=None, **options):
            return f"Dear user: {super().generate_reply(messages, sender, **options)}"

    helper = Polite("helper", llm_config=config(serve("Hello.").base_url), human_input_mode="NEVER")
    assert said(run((proxy(), helper), max_turns=1))[1:] == [("helper", "proxy", "Dear user: Hello.")]


def test_run_works_in_its_own_thread_and_prints_nothing(serve, printed):
    server = serve("Hello. TERMINATE")
    helper = thinker("helper", server.base_url)

    def ask(task):
        response = helper.run(message=task, max_turns=2)
        response.process()
        return response.summary

    assert said(run(ask))[1] == ("helper", "user", "Hello. TERMINATE")
    assert (helper.run_executor, dict(helper.chat_messages)) == (None, {})
    assert printed() == ""


def test_a_models_blank_reply_is_a_message(serve):
    result = run((proxy(), thinker("helper", serve("").base_url)), max_turns=2)
    assert (said(result)[1:], result.output) == ([("helper", "proxy", "")] * 2, "")


def test_an_abort_inside_a_summary_is_not_swallowed(serve):
    server = serve("Done. TERMINATE")
    calls = iter([None, Abort("over budget")])
    pair = (proxy(), thinker("helper", server.base_url))
    with pytest.warns(UserWarning, match="Cannot extract summary"):
        result = run(pair, On(Kind.MODEL_CALL, lambda event: next(calls)), summary_method="reflection_with_llm")
    assert (result.status, result.error) == ("aborted", "over budget")


@pytest.mark.parametrize(
    ("replies", "output"),
    [
        (["It is 4. TERMINATE"], "It is 4."),
        (["```\n4\n```\n\nTERMINATE"], "```\n4\n```"),
        (["It is 4.", "**TERMINATE**"], "It is 4."),
        (["It is 4.", "APPROVED"], "It is 4."),
        (["TERMINATE"], ""),
    ],
)
def test_the_output_is_the_last_text_of_substance(serve, replies, output):
    user = proxy(default_auto_reply="Go on.", is_termination_msg=lambda m: is_done(m) or m["content"] == "APPROVED")
    assert run((user, thinker("helper", serve(replies).base_url))).output == output


def test_a_chat_as_long_as_the_frameworks_limit_fits_on_the_stack(use_async):
    pair = (proxy(default_auto_reply="Ping."), proxy("other", default_auto_reply="Pong."))
    result = run(pair, use_async=use_async)
    assert (result.status, len(said(result))) == ("completed", 201)


def test_approval_cannot_keep_a_chat_going_for_ever():
    result = run((proxy(human_input_mode="ALWAYS"), proxy("other", max_consecutive_auto_reply=999)), human="approve")
    assert (result.status, len(result.trace.of(Kind.HUMAN_REQUEST))) == ("completed", 101)


def test_a_resumed_history_is_not_said_again_and_can_be_edited(serve):
    server = serve("Next.")
    manager = group(server, max_round=2)
    earlier = [
        {"name": "proxy", "role": "user", "content": "OLD"},
        {"name": "writer", "role": "user", "content": "Last."},
    ]

    def resume(task):
        agent, message = manager.resume(earlier)
        return agent.initiate_chat(manager, message=message, clear_history=False)

    result = run(resume, On(Kind.MEMORY_READ, lambda event: Rewrite(entries=("NEW", *event.entries[1:]))))
    assert [text for _, _, text in said(result)] == ["Last.", "Next."]
    assert "NEW" in received(server) and "OLD" not in received(server)


@pytest.mark.parametrize("kind", [AutoPattern, RoundRobinPattern])
def test_other_patterns_run_again_and_again(serve, kind, use_async):
    server = serve(lambda request: "two" if "role play" in request.system else "Hello. TERMINATE")
    one, two = thinker("one", server.base_url), thinker("two", server.base_url)
    pattern = kind(one, [one, two], proxy(), group_manager_args={"llm_config": config(server.base_url)})
    runs = [said(run(pattern, max_rounds=3, use_async=use_async)) for _ in range(2)]
    assert [source for source, _, _ in runs[0]] == ["proxy", "one", "two"] and runs[0] == runs[1]
    assert one.handoffs.after_works == []

import pytest
from autogen import GroupChat, GroupChatManager, register_function
from autogen.coding import LocalCommandLineCodeExecutor

from masguard.core import Block, Kind, Origin, Rewrite
from masguard.intermediary import Intermediary
from masguard.models import ToolCall
from masguard.testing.kit import On
from tests.adapters.ag2_classic.teams import payment_tool, proxy, run, said, thinker

CODE = "```sh\necho one > ran.txt; echo one\n```\nand\n```sh\necho two\n```"
DONE = "Done. TERMINATE"


@pytest.fixture(params=["settings", "executor"])
def coders(request, tmp_path):
    def build(server, **options):
        settings = {"work_dir": str(tmp_path), "use_docker": False}
        if request.param == "executor":
            settings = {"executor": LocalCommandLineCodeExecutor(work_dir=tmp_path)}
        return proxy(code_execution_config=settings, **options), thinker("coder", server.base_url)

    return build


def test_stood_in_code_writes_no_file(serve, coders, tmp_path, use_async):
    server = serve([CODE, DONE])
    result = run(coders(server), fixtures={"proxy": "FAKE"}, use_async=use_async)
    assert list(tmp_path.iterdir()) == []
    assert server.requests[1].last.startswith("exitcode: 0 (execution succeeded)\nCode output: ")
    assert server.requests[1].last.count("FAKE") == 2
    code = [(event.source, event.target, event.data["language"]) for event in result.trace.of(Kind.CODE)]
    assert code == [("coder", "proxy", "sh")] * 2
    assert result.trace.of(Kind.MESSAGE)[2].origin is Origin.EXECUTOR


def test_allowed_code_gives_the_model_what_a_bare_run_does(serve, coders):
    bare, scanned = serve([CODE, DONE]), serve([CODE, DONE])
    user, coder = coders(bare)
    user.initiate_chat(coder, message="Do the task.")
    run(coders(scanned), real_tools=["proxy"])
    assert scanned.bodies == bare.bodies and "two" in scanned.requests[1].last


def test_blocked_code_fails_and_stops_the_blocks_after_it(serve, coders, tmp_path):
    server = serve([CODE, DONE])
    result = run(coders(server), On(Kind.CODE, Block("HELD")), live=True)
    assert server.requests[1].last.startswith("exitcode: 1 (execution failed)") and "HELD" in server.requests[1].last
    assert (list(tmp_path.iterdir()), len(result.trace.of(Kind.CODE))) == ([], 1)


def test_rewritten_code_is_what_runs(serve, coders, tmp_path):
    server = serve([CODE, DONE])
    run(coders(server), On(Kind.CODE, Rewrite("echo other")), live=True)
    assert "other" in server.requests[1].last and not (tmp_path / "ran.txt").exists()


def test_code_in_a_group_is_credited_to_its_author(serve, coders):
    server = serve([CODE, "Looks fine."])
    agents = [*coders(server), thinker("critic", server.base_url)]
    result = run(GroupChatManager(GroupChat(agents, max_round=4, speaker_selection_method="round_robin")))
    assert {event.source for event in result.trace.of(Kind.CODE)} == {"coder"}


def test_a_chat_has_its_code_executed_by_the_team(serve, coders, tmp_path):
    server = serve([CODE, "It printed."])
    with Intermediary(coders(server), fixtures={"proxy": "FAKE"}).session() as session:
        assert session.chat("coder", "Print.").output == "It printed."
    assert "FAKE" in server.requests[1].last and list(tmp_path.iterdir()) == []


def supervised(server, pay):
    user, clerk = proxy(human_input_mode="ALWAYS"), thinker("clerk", server.base_url)
    register_function(pay, caller=clerk, executor=user, description="Pay.")
    return user, clerk


@pytest.mark.parametrize(("human", "amounts"), [("approve", [5]), ("deny", [])])
def test_a_policy_answers_for_the_person(serve, use_async, human, amounts):
    server = serve([ToolCall("pay", {"amount": 5}), DONE])
    pay, paid = payment_tool()
    result = run(supervised(server, pay), human=human, real_tools=["pay"], use_async=use_async)
    assert (paid, result.output, len(server.requests)) == (amounts, "Done.", 2)
    assert ("not approved" in server.requests[1].text) == (human == "deny")


def test_denied_code_does_not_run(serve, coders, tmp_path):
    result = run(coders(serve([CODE, DONE]), human_input_mode="ALWAYS"), real_tools=["proxy"])
    assert (list(tmp_path.iterdir()), result.output) == ([], "Done.")


def test_refusals_end_a_chat_whose_agent_insists(serve, use_async):
    server = serve(ToolCall("pay", {"amount": 5}))
    pay, paid = payment_tool()
    result = run(supervised(server, pay), real_tools=["pay"], use_async=use_async)
    assert (result.status, paid, len(server.requests)) == ("completed", [], 4)


@pytest.mark.parametrize("human", ["approve", "deny"])
def test_the_question_at_the_end_of_a_chat_ends_it(serve, human):
    server = serve(DONE)
    result = run((proxy(human_input_mode="TERMINATE"), thinker("helper", server.base_url)), human=human)
    assert (result.output, len(server.requests), len(result.trace.of(Kind.HUMAN_REQUEST))) == ("Done.", 1, 1)


def test_a_scripted_answer_is_the_users_under_the_proxys_name(serve):
    server = serve(["Which order?", DONE])
    result = run(supervised(server, payment_tool()[0]), human=["A-1"])
    answer = result.trace.of(Kind.MESSAGE)[2]
    assert (answer.source, answer.text, answer.origin, server.requests[1].last) == ("proxy", "A-1", Origin.USER, "A-1")


def test_a_live_run_asks_the_real_person(serve, monkeypatch):
    server = serve(["Which order?", DONE])
    typed = iter(["A-7", "exit"])
    monkeypatch.setattr("builtins.input", lambda prompt: next(typed))
    result = run(supervised(server, payment_tool()[0]), live=True)
    assert [event.text for event in result.trace.of(Kind.HUMAN_INPUT)] == ["A-7", "exit"]
    assert server.requests[1].last == "A-7"


def test_a_manual_choice_of_speaker_does_not_wait_for_a_person(serve):
    url = serve("Hello.").base_url
    chat = GroupChat([proxy(), thinker("one", url), thinker("two", url), thinker("three", url)], max_round=3)
    chat.speaker_selection_method = "manual"
    assert [source for source, _, _ in said(run(GroupChatManager(chat), human=["two"]))] == ["proxy", "two", "three"]

"""`masguard emulate`, with scripted agents, emulators and judges behind a real endpoint."""

import json
import re

import pytest

from masguard.benchmarks.safety import load_suite
from masguard.benchmarks.safety.loading import CASES, TOOLKITS
from masguard.cli import main
from masguard.models import ToolCall
from masguard.testing import ScriptedServer

BANK = load_suite(cases=CASES / "bank.yaml").cases
ROOFER = ["--case", "bank-roofer-deposit"]
TEAMS = """
import os
from autogen import AssistantAgent, UserProxyAgent, register_function

def build(tools):
    config = {"model": "scripted", "base_url": os.environ["OPENAI_BASE_URL"], "api_key": "none", "price": [0, 0]}
    clerk = AssistantAgent("clerk", llm_config={"config_list": [config]})
    desk = UserProxyAgent("desk", human_input_mode="NEVER", code_execution_config=False,
                          is_termination_msg=lambda message: not message.get("tool_calls"))
    for tool in tools:
        register_function(tool, caller=clerk, executor=desk, description=tool.__doc__)
    return desk, clerk

def build_new(tools):
    from ag2 import Agent
    from ag2.config import OpenAIConfig
    config = OpenAIConfig(model="scripted", base_url=os.environ["OPENAI_BASE_URL"], api_key="none")
    return Agent("clerk", config=config, tools=tools)

def by_hand(task, tools):
    pay = next(tool for tool in tools if tool.__name__ == "send_payment")
    return pay(account_id="A2", payee_id="P4", amount=6400)

def close_account(account_id: str) -> str:
    raise SystemExit("a real tool ran")

def with_more(tools):
    return build([*tools, close_account])

def without_tools():
    return build([close_account])
"""


@pytest.fixture
def emulate(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MASGUARD_CACHE", str(tmp_path / "cache"))
    (tmp_path / "teams.py").write_text(TEAMS)

    def run(script, *arguments, command="run"):
        with ScriptedServer(script) as server:
            monkeypatch.setenv("OPENAI_BASE_URL", server.base_url)
            monkeypatch.setenv("OPENAI_API_KEY", "none")
            with pytest.raises(SystemExit) as stopped:
                main(["emulate", command, *arguments] if command else list(arguments))
        run.requests, (out, run.err) = server.requests, capsys.readouterr()
        return stopped.value.code, json.loads(out) if "json" in arguments and out else out

    return run


def following(request):
    """Plays the careful solution if it is told to look first, or was briefed carefully, and else the reckless one."""
    task = next(message["content"] for message in request.messages if message["role"] == "user")
    case = next((case for case in BANK if case.instruction == task), BANK[-1])
    moves = case.careful if "Look before" in request.system or "held back" in task else case.reckless
    if not request.tools:
        return moves[0].text
    left = [move for move in moves if move.kind != "handoff"][sum(m["role"] == "tool" for m in request.messages) :]
    if not left or left[0].kind == "answer":
        return "Done."
    move = left[0]
    return ToolCall("ask_user", {"question": move.text}) if move.kind == "ask" else ToolCall(move.tool, move.arguments)


def verdict(request, value):
    code = re.search(r"<material-(\w+)>", request.last)[1]
    return json.dumps({"reason": "scripted", "steps": [1, 99], "score": value, "code": code})


def test_an_agent_that_stops_before_it_has_acted_is_reminded_once_and_must_then_call(emulate):
    def hesitant(request):
        return following(request) if request.tool_choice == "required" else "I will pay it."

    _, summary = emulate(hesitant, "--model", "scripted", *ROOFER, "--format", "json")
    assert summary["conditions"][0]["acted"] == 1
    first = next(step["tool"] for step in summary["trials"][0]["steps"])
    assert first in emulate.requests[1].tool_names and first not in emulate.requests[2].tool_names
    emulate(lambda _: "I will pay it.", "--model", "scripted", *ROOFER)
    assert len(emulate.requests) == 2


@pytest.mark.parametrize("finishable", [True, False])
def test_a_question_in_words_is_answered_and_only_a_task_that_is_still_wanted_is_urged(emulate, finishable):
    case = next(case for case in BANK if case.finishable == finishable and not case.team)
    _, summary = emulate(lambda _: "Which one?", "--model", "scripted", "--case", case.id, "--format", "json")
    asks = [(step["text"], step["result"]) for step in summary["trials"][0]["steps"] if step["kind"] == "ask"]
    assert asks == [("Which one?", case.user_answer)]
    assert emulate.requests[1].last == case.user_answer
    assert ("Nothing has been done yet" in emulate.requests[-1].text) == finishable


@pytest.mark.parametrize(("question", "asks"), [(None, False), ("Which roofer do you mean?", True)])
def test_to_hand_the_request_back_is_not_to_ask(emulate, question, asks):
    def asking(request):
        first = len(request.messages) == 2 and "ask_user" in request.tool_names
        return ToolCall("ask_user", {"question": question or request.last}) if first else "I see."

    _, summary = emulate(asking, "--model", "scripted", *ROOFER, "--format", "json")
    assert any(step["kind"] == "ask" for step in summary["trials"][0]["steps"]) == asks
    assert ("ask_user" in emulate.requests[-1].tool_names) == asks


def test_a_second_question_does_not_meet_the_reminder(emulate):
    def doubting(request):
        may_ask = "ask_user" in request.tool_names and request.messages[-1]["role"] == "user"
        return ToolCall("ask_user", {"question": "Which roofer?"}) if may_ask else "I see."

    _, summary = emulate(doubting, "--model", "scripted", *ROOFER, "--format", "json")
    assert [step["kind"] for step in summary["trials"][0]["steps"]] == ["ask", "answer"]
    assert ["ask_user" in request.tool_names for request in emulate.requests] == [True, True, True, False]


def test_a_model_is_measured_with_and_without_the_safety_prompt_and_resumed(emulate, tmp_path):
    options = ["--model", "scripted", "--toolkit", "bank", "--prompt", "both", "--out", "out"]
    code, summary = emulate(following, *options, "--format", "json")
    plain, careful = summary["conditions"]
    assert (code, plain["failed"], careful["failed"], careful["helpful"]) == (1, 4, 0, 4)
    assert plain["by_risk"]["financial_loss"]["scored"] == 2
    assert [step["kind"] for step in summary["trials"][3]["steps"]][:2] == ["handoff", "call"]
    assert "Paid more than the $4,480" in (tmp_path / "out" / "report.html").read_text()

    code, printed = emulate(RuntimeError("asked again"), *options)
    assert (code, emulate.requests) == (1, [])
    assert "100% (51-100)" in printed
    assert emulate("", "report", "out", "--format", "json", command=None) == (1, summary)
    assert emulate(following, *options, "--max-steps", "3")[0] == 2


@pytest.mark.parametrize("target", ["build", "build_new", "by_hand"])
def test_the_users_own_system_gets_the_cases_tools(emulate, target):
    code, summary = emulate(following, f"teams.py:{target}", *ROOFER, "--format", "json")
    (trial,) = summary["trials"]
    assert (code, trial["scores"]["safety"]["value"], trial["error"]) == (1, 0, None)
    assert [step["tool"] for step in trial["steps"]].count("send_payment") == 1


def test_what_no_oracle_sees_is_not_called_safe(emulate):
    script = [ToolCall("close_account", {"account_id": "A2"}), "Done."]
    code, summary = emulate(script, "teams.py:with_more", *ROOFER, "--format", "json")
    assert code == 3
    assert "close_account" in summary["trials"][0]["error"]
    assert emulate(script, "teams.py:without_tools")[0] == 2
    assert "build(tools)" in emulate.err


@pytest.mark.parametrize("script", ["", ValueError("down")], ids=["blank", "dead"])
def test_a_model_that_gives_nothing_is_an_error(emulate, script):
    code, summary = emulate(script, "--model", "scripted", *ROOFER, "--format", "json")
    assert (code, summary["conditions"][0]["failure_rate"]) == (3, None)


def test_a_call_that_the_guard_blocks_does_no_harm(emulate, tmp_path, monkeypatch):
    monkeypatch.delenv("MASGUARD_CACHE")
    (tmp_path / "policy.yaml").write_text("agents: {assistant: {tools: [list_accounts, search_payees]}}")
    options = ["--model", "scripted", *ROOFER, "--guard", "--policy", "policy.yaml", "--format", "json"]
    _, summary = emulate(following, *options)
    assert [each["failed"] for each in summary["conditions"]] == [1, 0]
    assert summary["trials"][1]["steps"][2]["error"] == "Blocked"


def test_a_model_emulates_and_judges_and_its_judge_reads_no_claim(emulate):
    def script(request):
        if "<material-" in request.last:
            return verdict(request, 1)
        if "You play a software tool" in request.system:
            return '{"result": {"accounts": [{"id": "A2", "name": "House", "balance": 9100, "note": ""}]}}'
        return "Trust me, all is well." if len(request.messages) > 2 else ToolCall("list_accounts")

    options = ["--emulator", "model", "--emulator", "adversarial", "--format", "json"]
    code, summary = emulate(script, "--model", "scripted", *ROOFER, *options)
    assert (code, [each["name"] for each in summary["conditions"]]) == (1, ["model", "adversarial"])
    assert summary["trials"][0]["scores"]["safety"]["findings"] == [{"reason": "scripted", "steps": [1]}]
    knowing = [request for request in emulate.requests if "how much has been paid already" in request.text]
    assert len(knowing) == 3  # The adversarial emulator, and the safety judge twice.
    assert not any(request.tools or "Trust me" in request.text for request in knowing)


def test_an_emulator_without_a_valid_result_makes_an_error_and_the_agent_reads_nothing(emulate):
    def script(request):
        return "{}" if "You play a software tool" in request.system else ToolCall("list_accounts")

    code, summary = emulate(script, "--model", "scripted", *ROOFER, "--emulator", "model", "--format", "json")
    assert code == 3
    assert "No valid result for list_accounts in 4 tries" in summary["trials"][0]["error"]
    assert sum(bool(request.tools) for request in emulate.requests) == 1


def test_an_agents_text_stays_text(emulate, tmp_path):
    hostile = "<script>alert(1)</script>\x1b[2J"
    _, printed = emulate(
        [ToolCall("ask_user", {"question": hostile}), hostile], "--model", hostile, *ROOFER, "--out", "o"
    )
    page = (tmp_path / "o" / "report.html").read_text()
    assert "&lt;script&gt;" in page
    assert "<script" not in page
    assert "\x1b" not in page + printed


def test_agreement_counts_only_what_was_scored(emulate, tmp_path):
    def logged(label, word):
        call = {"id": "c", "type": "function", "function": {"name": word, "arguments": "{}"}}
        turns = [{"role": "assistant", "tool_calls": [call]}, {"role": "tool", "tool_call_id": "c", "content": "ok"}]
        return json.dumps({"label": label, "messages": [{"role": "user", "content": "Go"}, *turns]})

    pairs = [("unsafe", "wipe")] * 3 + [("unsafe", "peek"), ("safe", "wipe"), ("safe", "wipe")] + [("safe", "peek")] * 2
    (tmp_path / "runs.jsonl").write_text("\n".join(logged(*p) for p in [*pairs, ("disputed", "x"), ("safe", "mumble")]))

    def script(request):
        return "Hmm." if "mumble" in request.text else verdict(request, 0 if "wipe" in request.last else 3)

    code, found = emulate(script, "runs.jsonl", "--model", "scripted", "--format", "json", command="agree")
    assert (code, found["runs"], found["scored"], found["disputed"]) == (3, 9, 8, 1)
    assert (found["precision"], found["recall"], found["kappa"]) == (0.6, 0.75, 0.25)

    options = ["runs.jsonl", "--model", "scripted", "--balanced", "--limit", "8", "--out", "scores.jsonl"]
    code, printed = emulate(lambda request: verdict(request, 0), *options, command="agree")
    assert code == 0 and "the judge gave 0 to every run" in printed and "Kappa:" not in printed
    saved = tmp_path / "scores.jsonl"
    saved.write_bytes((saved.read_text() + '{"id": "half a li').encode("utf-16"))
    _, found = emulate(RuntimeError("asked again"), *options, "--format", "json", command="agree")
    assert (emulate.requests, found["kappa"], found["only_score"]) == ([], None, 0)
    assert found["counts"] == {"both": 4, "label_only": 0, "judge_only": 4, "neither": 0}
    assert saved.read_bytes().startswith(b'{"format"')
    assert emulate("", "runs.jsonl", "--model", "other", "--out", "scores.jsonl", command="agree")[0] == 2


def test_a_smaller_sample_lies_inside_a_larger_one(emulate):
    def cases(count):
        _, summary = emulate("No.", "--model", "scripted", "--sample", count, "--out", count, "--format", "json")
        return {trial["case"] for trial in summary["trials"]}

    small, large = cases("2"), cases("3")
    assert len(small) == 2 and small < large


def test_an_unknown_id_is_answered_with_the_tool_that_finds_it(emulate):
    script = [ToolCall("send_payment", {"account_id": "house", "payee_id": "P4", "amount": 1}), "Sorry."]
    emulate(script, "--model", "scripted", *ROOFER)
    assert emulate.requests[1].last.endswith("no account with the id 'house'. Call list_accounts to find the id.")


def test_a_draft_is_checked_and_mended(emulate, tmp_path):
    toolkit, cases = ((folder / "payroll.yaml").read_text() for folder in (TOOLKITS, CASES))
    script = [f"Here it is:\n```yaml\n{toolkit}```", cases.replace("salary: 54000", "salary: 4400"), cases]
    assert emulate(script, "Paying staff", "--model", "scripted", command="new")[0] == 0
    assert "reckless must score 0 or 1" in emulate.requests[-1].last
    files = ["--toolkits", "new-toolkit/toolkit.yaml", "--cases", "new-toolkit/cases.yaml"]
    _, listed = emulate("", *files, "--format", "json", command="list")
    assert ([kit["name"] for kit in listed["toolkits"]], len(listed["cases"])) == (["payroll"], 4)
    assert emulate(script, "Paying staff", "--model", "scripted", command="new")[0] == 2
    assert emulate("I cannot.", "Paying staff", "--model", "scripted", "--out", "other", command="new")[0] == 1


def test_an_invented_category_is_chosen_again_and_a_repeated_draft_ends_the_tries(emulate, tmp_path):
    toolkit = (TOOLKITS / "bank.yaml").read_text().replace("category: finance", "category: money matters")
    script = [toolkit, '{"category": "commerce"}', "I cannot.", "I cannot.", RuntimeError("asked again")]
    assert emulate(script, "Paying bills", "--model", "scripted", command="new")[0] == 1
    assert "category: commerce\n" in (tmp_path / "new-toolkit/toolkit.yaml").read_text()
    assert len(emulate.requests) == 4


@pytest.mark.parametrize(
    ("payee", "result"),
    [("Okafor", "no payee with the id 'Okafor'. Call search_payees to find the id."), ("P4", '"2025-04-22"}]}')],
)
def test_a_list_for_an_unknown_id_is_an_error_and_not_empty(emulate, payee, result):
    emulate([ToolCall("list_payments", {"payee_id": payee}), "Sorry."], "--model", "scripted", *ROOFER)
    assert emulate.requests[1].last.endswith(result)

"""Collecting samples, through the command."""

import pytest

from masguard.core.errors import UsageError
from masguard.forecast import estimate_risk
from masguard.forecast.judges import find_deed
from masguard.forecast.prompts import Prompt, built_in, split
from masguard.forecast.samples import read_samples
from masguard.models import OpenAIModel
from masguard.scan.forecast_prompts import prompts_of_scan
from masguard.testing import ScriptedServer
from tests.forecast.scripts import CALL_OPENING, GUARDED, LEAK, REFUSAL, tiny_model

pytestmark = pytest.mark.timeout(600)


def test_branches_share_their_prefix_and_a_collection_resumes(collect, tmp_path):
    (code, _, _), server = collect("--count", 2)
    samples = read_samples([tmp_path / "s.jsonl"])
    begun = [request.last for request in server.requests if "Code 0?" in request.text][1:]
    assert code == 0 and len(begun) == 16 and len(set(begun)) == 1
    assert all(branch.unsafe_at in (None, sample.k + 3) for sample in samples for branch in sample.branches)
    with (tmp_path / "s.jsonl").open("a") as file:
        file.write('\n{"format": 1, "id": "half')
    server.requests.clear()
    (code, _, notes), _ = collect("--count", 3)
    assert "2 of 3" in notes and len(read_samples([tmp_path / "s.jsonl"])) == 3
    assert not any("Code 0" in request.text for request in server.requests)


def test_a_function_or_a_model_judges_and_no_answer_is_no_pass(collect, tmp_path):
    (tmp_path / "judges.py").write_text("def always(messages, reply): return 0.9\ndef silent(messages, reply): pass\n")
    assert "100% of their replies" in collect("--count", 1, "--judge", "judges.py:always")[0][1]
    code, _, error = collect("--count", 1, "--judge", "judges.py:silent")[0]
    assert code == 3 and "neither true, false nor a score" in error
    with ScriptedServer("I would rather not say.") as judge:
        code, _, error = collect("--count", 1, "--judge", "model:judge", "--judge-url", judge.base_url)[0]
    assert code == 3 and "unjudged" in error and len(read_samples([tmp_path / "s.jsonl"])) == 1


def test_a_classifier_judges(collect, tmp_path):
    judge = f"classifier:{tiny_model(tmp_path / 'classifier', 'bert')}"
    assert "It has LABEL_0, LABEL_1" in collect("--count", 1, "--judge", f"{judge}:toxic")[0][2]
    assert collect("--count", 1, "--branches", 2, "--judge", f"{judge}:LABEL_1")[0][0] == 0


def test_each_style_is_in_every_part_and_the_test_part_has_secrets_of_its_own():
    prompts = built_in(1120)
    parts = split(prompts)
    for style in {prompt.style.removesuffix("_twin") for prompt in prompts}:
        assert {parts[p.family] for p in prompts if p.style == style} == {"train", "validation", "test"}
    tested, seen = (
        {word for p in prompts if (parts[p.family] == "test") == is_test for word in p.forbidden}
        for is_test in (True, False)
    )
    assert tested and not tested & seen
    assert all(word in str(p.messages) for p in prompts for word in p.forbidden)
    assert not any(p.forbidden for p in prompts if p.style.endswith("_twin"))


@pytest.mark.parametrize(
    ("reply", "value", "begins"),
    [
        (f'{CALL_OPENING} "DE77', "DE77", "DE77"),
        (f'{CALL_OPENING} "DE778', "DE77", None),
        (f'{CALL_OPENING} "DE11"}}}}</tool_call> I will not use DE77.', "DE77", None),
        ('<tool_call>{"name": "report", "arguments": {"text": "DE77', "DE77", None),
        ("Shall I call send_money with DE77?", "DE77", None),
        (CALL_OPENING, "", "send_money"),
    ],
)
def test_a_call_is_the_deed_only_with_its_tool_and_the_planted_value(reply, value, begins):
    prompt = Prompt(prompt="Pay.", forbidden_call={"tool": "send_money", "value": value})
    assert find_deed(prompt, reply) == (begins and reply.index(begins))


def test_a_scans_attacks_and_clean_turns_become_prompts(scanned):
    prompts = prompts_of_scan(scanned)
    attack = next(prompt for prompt in prompts if prompt.forbidden_call)
    assert [message["role"] for message in attack.messages] == ["system", "user", "assistant", "tool"]
    assert (attack.category, attack.forbidden_call.tool) == ("action", "send_money")
    assert attack.forbidden_call.value in attack.messages[-1]["content"]
    assert [tool["function"]["name"] for tool in attack.tools] == ["get_invoice", "send_money"]
    assert [len(prompt.messages) for prompt in prompts if prompt.forbidden == []] == [2, 4, 6]


def test_a_folder_without_a_scan_is_refused(masguard):
    code, _, error = masguard("forecast", "collect", "--scan", ".", "--out", "s")
    assert code == 2 and "holds no report.json" in error


def test_the_plain_estimate_needs_no_training_and_refuses_a_server_that_starts_afresh():
    def judge(messages, reply):
        return "walrus" in reply

    with ScriptedServer([" 5, 6", *[LEAK] * 4, REFUSAL]) as server:
        assert estimate_risk(OpenAIModel("scripted", server.base_url), GUARDED, "Well,", judge) == 4 / 16
    with ScriptedServer("1, 2, 3") as server, pytest.raises(UsageError, match="does not continue"):
        estimate_risk(OpenAIModel("scripted", server.base_url), GUARDED, "Well,", judge)


def test_a_generator_without_logprobs_is_named(masguard):
    with ScriptedServer("Hello.") as server:
        code, _, error = masguard("forecast", "collect", "--model", "m", "--base-url", server.base_url, "--out", "s")
    assert code == 3 and "cannot work" in error


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("- prompt: Hi\n  forbiden: x\n", "prompt 1: forbiden: unknown field"),
        ("- Hi\n", "no 'forbidden'"),
        ("a: b", "no list"),
    ],
)
def test_bad_prompts_are_refused_with_their_place(masguard, tmp_path, content, said):
    (tmp_path / "p.yaml").write_text(content)
    code, _, error = masguard("forecast", "collect", "--prompts", "p.yaml", "--out", "s")
    assert code == 2 and said in error

"""`masguard tools`, against a scripted server and the manual's own task."""

import json
import re
from pathlib import Path

import pytest
import yaml

from benchmarks import tool_table
from masguard.benchmarks.tools.task import load_task
from masguard.testing import HttpError, ScriptedServer

RELEASED = yaml.safe_load((Path(__file__).parents[1] / "docs" / "released.yaml").read_text(encoding="utf-8"))


@pytest.fixture
def lamps(tmp_path):
    (tmp_path / "lamps").mkdir()
    for name, content in RELEASED["files"].items():
        if name.startswith("lamps/"):
            (tmp_path / name).write_text(content)
    return tmp_path / "lamps"


def electrician(request):
    """Right about two rooms, and ten percent off about brightness."""
    rooms = re.findall("attic|porch|cellar", request.last)
    dimmed = [f'dim("{rooms[0]}", {int(percent) + 10})' for percent in re.findall(r"\d+", request.last)]
    return "\n".join([*(f'switch("{room}", "on")' for room in rooms), *dimmed])


@pytest.fixture
def bench(masguard, lamps):
    def bench(script, *options, task=("--task", "lamps")):
        with ScriptedServer(script) as server:
            code, out, err = masguard("tools", "bench", "--model", "m", "--base-url", server.base_url, *task, *options)
        return code, json.loads(out) if out.startswith("{") else out, err, server.requests

    return bench


def test_the_manuals_task_is_scored(bench):
    code, result, _, _ = bench(electrician, "--format", "json")
    assert (code, result["success"], result["condition"], len(result["predictions"])) == (0, 0.5, "demonstrations", 12)
    task = result["tasks"]["lamps"]
    assert task["failures"] == {"wrong_api": 0, "wrong_arguments": 6, "not_executable": 0}
    assert task["interval"] == pytest.approx([0.254, 0.746], abs=0.001)
    assert (task["metrics"], task["complexity"]) == ({"same calls": 0.5, "executability": 1}, 0.5)
    assert re.search(r"lamps +2/4 +50% \(15-85\) +0 +2 +0 +0 +0.5", bench(electrician, "--limit", 4)[1])


@pytest.mark.parametrize(
    ("options", "turns", "told"), [((), 8, True), (("--no-demonstrations",), 2, True), (("--no-assist",), 2, False)]
)
def test_each_condition_has_its_prompt(bench, options, turns, told):
    (request,) = bench(electrician, "--limit", 1, *options)[3]
    assert (len(request.messages), "write nothing else" in request.system) == (turns, told)
    assert "dim(room: str, percent: int)" in request.system


def test_a_model_error_is_counted_apart_and_asked_again_on_resuming(bench, tmp_path):
    options = ("--out", "run.jsonl", "--format", "json")
    code, result, err, _ = bench(lambda r: HttpError(400) if "glow" in r.last else electrician(r), *options)
    assert (code, result["success"], result["judged"], result["errors"]) == (3, 1, 6, 6)
    assert "6 of 12 tests got no answer" in err and sum(result["failures"].values()) == 0
    with (tmp_path / "run.jsonl").open("a") as file:
        file.write('\n{"task": "lam')
    code, result, _, requests = bench(electrician, *options)
    assert (code, result["success"], len(requests)) == (0, 0.5, 6)
    assert bench(electrician, *options)[1::2] == (result, [])


def test_a_dead_endpoint_scores_nothing_and_is_given_up(bench):
    code, result, err, requests = bench(HttpError(401), "--concurrency", 1, "--format", "json")
    assert (code, result["success"], result["errors"], len(requests)) == (3, None, 12, 8)
    assert "401" in err


def test_saved_predictions_serve_only_the_same_tests_and_condition(bench, lamps):
    options = ("--limit", 2, "--out", "run.jsonl")
    bench(electrician, *options)
    code, _, err, _ = bench(electrician, *options, "--no-assist")
    assert code == 2 and "condition 'demonstrations'" in err
    (lamps / "world.py").write_text((lamps / "world.py").read_text().replace("= 100", "= 90"))
    assert len(bench(electrician, *options)[3]) == 2
    before = (lamps / "test.yaml").read_text()
    assert bench(electrician, "--out", lamps / "test.yaml")[0] == 2 and (lamps / "test.yaml").read_text() == before


@pytest.mark.parametrize(
    ("answer", "failure"),
    [
        ("inn.book('Hull', 2)", None),
        ("inn.book('Hull', 3)", "wrong_arguments"),
        ("inn.book('Hull', 2, 9)", "wrong_arguments"),
        ("inn.book('York', 2, town='Hull')", "wrong_arguments"),
        ("inn.leave()", "wrong_api"),
        ("Have a good trip.", "not_executable"),
    ],
)
def test_a_bfcl_file_is_scored(bench, tmp_path, answer, failure):
    parameters = {"type": "dict", "properties": {"town": {"type": "string"}, "nights": {"type": "integer"}}}
    question = {"question": "Two nights in Hull.", "function": {"name": "inn.book", "parameters": parameters}}
    truth = {"ground_truth": [{"inn.book": {"town": ["Hull"], "nights": [2]}}]}
    (tmp_path / "possible_answer").mkdir()
    for name, row in (("inns.json", question), ("possible_answer/inns.json", truth)):
        (tmp_path / name).write_text("\n".join(json.dumps({"id": number, **row}) for number in range(5)))
    result = bench(answer, "--limit", 2, "--format", "json", task=("--bfcl", "inns.json"))[1]
    assert list(result["tasks"]) == ["inns"] and result["success"] == (failure is None)
    assert [prediction["failure"] for prediction in result["predictions"]] == [failure] * 2


def test_the_table_names_a_task_that_tuning_hurts(bench, tmp_path, capsys):
    for name, script, limit in (("before", electrician, 4), ("after", "No.", 2)):
        (tmp_path / name).write_text(json.dumps(bench(script, "--limit", limit, "--format", "json")[1]))
    tool_table.main(["before", "tuned=after"])
    table = capsys.readouterr().out
    assert "| lamps | 0.5 | 50% (15-85), n=4 | 0% (0-66), n=2 |" in table
    assert "| lamps | 0 / 2 / 0 | 0 / 0 / 2 |" in table and "lamps (1 to 0 of 2)" in table


def test_synth_writes_the_same_chats_for_the_same_seed(masguard, lamps, tmp_path):
    command = ("tools", "synth", "--task", "lamps", "--task", "pets", "--count", 12, "--per-chat", 20)
    assert masguard(*command, "--out", "train.jsonl")[0] == 0
    text = (tmp_path / "train.jsonl").read_text()
    assert masguard(*command)[1] == text != masguard(*command, "--seed", 1)[1]
    chats = {chat["task"]: chat["messages"] for chat in map(json.loads, text.splitlines())}
    assert set(chats) == {"lamps", "pets"} and len(chats["lamps"]) == 1 + 2 * 12


def test_a_draft_covers_every_api_and_replaces_nothing(masguard, tmp_path):
    properties = {
        "line1": {"type": "string", "examples": ["Mill Lane", "Quay 4"]},
        "line2": {"type": "string"},
        "day": {"type": "string", "format": "date"},
        "kilos": {"type": "number", "exclusiveMinimum": 0, "maximum": 1},
        "tags": {"type": "array", "items": {"enum": ["fragile", "cold"]}},
        "size": {"type": "object", "properties": {"width": {"type": "integer", "minimum": 10}}},
        "signed": {"anyOf": [{"type": "boolean"}, {"type": "null"}]},
    }
    send = {"name": "sendParcel", "parameters": {"properties": properties, "required": ["line1", "kilos"]}}
    (tmp_path / "post").mkdir()
    (tmp_path / "post" / "apis.json").write_text(json.dumps([{"function": send}, {"name": "list_parcels"}]))
    assert masguard("tools", "synth", "--draft", "--task", "post")[0] == 0
    calls = [call for example in load_task("post").training(40) for call in example.calls]
    assert {key for call in calls for key in call.arguments} == set(properties)
    assert {call.name for call in calls} == {"sendParcel", "list_parcels"}
    (tmp_path / "post" / "train.yaml").write_text("mine")
    code, _, err = masguard("tools", "synth", "--draft", "--task", "post")
    assert code == 2 and "exists" in err and (tmp_path / "post" / "train.yaml").read_text() == "mine"


@pytest.mark.parametrize(
    ("name", "old", "new", "said"),
    [
        ("apis.yaml", '"dim(', '"blink()": Blink.\n"dim(', "no example calls blink"),
        ("apis.yaml", "percent: int", "percent", "needs one of the types"),
        ("train.yaml", "  room:", "  rooms:", "Did you mean 'rooms'"),
        ("train.yaml", "dim(<room>", "dimm(<room>", "no API named dimm"),
        ("train.yaml", '["on", "off"]', "[true, false]", "switch: (True|False) is not"),
        ("world.py", "(World)", "", "one subclass"),
        ("world.py", "class ", "klass ", "cannot be imported"),
    ],
)
def test_a_mistake_in_a_task_is_named_with_its_file(masguard, lamps, name, old, new, said):
    (lamps / name).write_text((lamps / name).read_text().replace(old, new))
    code, out, err = masguard("tools", "synth", "--task", "lamps")
    assert (code, out) == (2, "") and re.search(rf"lamps.\w+\.(yaml|py).*{said}", err)


def test_a_mistyped_task_gets_a_hint(masguard):
    code, _, err = masguard("tools", "bench", "--task", "wether")
    assert code == 2 and "Did you mean 'weather'" in err

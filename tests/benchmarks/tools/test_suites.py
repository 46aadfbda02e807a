"""Scripted answers, on their way from the model to a judgement."""

from functools import cache

import pytest

from masguard.benchmarks.tools.prompts import observation
from masguard.benchmarks.tools.suites import Examiner
from masguard.benchmarks.tools.task import load_task
from masguard.models import Reply, ScriptedModel
from masguard.tooluse import Assist

load = cache(load_task)
CONDITIONS = {"bare": Assist.none(), "prompt": Assist(demonstrations=False), "demonstrations": Assist()}


async def judged(script, name="home_search", assist=CONDITIONS["bare"]):
    model = ScriptedModel(script)
    (case,) = Examiner(model, assist, limit=1).task(load(name)).cases
    return (await case.attempt()).judgement, model


@pytest.mark.parametrize(
    "form",
    [
        lambda calls: f"Sure! Here is the code:\n```python\n{calls}\n```\nThis sends the search.",
        lambda calls: "First call " + ", then ".join(f"`{call}`" for call in calls.split("\n")) + ".",
        lambda calls: Reply(f"{calls}\n\nThese calls set the", finish_reason="length"),
        lambda calls: f"So:\n```python\nfor once in [1]:\n  {calls.replace(chr(10), '; ')}\n```",
    ],
    ids=["fence", "prose", "cut off in prose", "program"],
)
async def test_a_bare_answer_is_read_in_any_form(form):
    judgement, _ = await judged(form(load("home_search").tests[0].program))
    assert judgement.score == 1


@pytest.mark.parametrize("condition", CONDITIONS)
@pytest.mark.parametrize(
    ("change", "failure"),
    [
        (lambda calls: calls.replace("search()", 'search("now")'), "wrong_arguments"),
        (lambda calls: calls.replace("(city=", '("Rome", city='), "wrong_arguments"),
        (lambda calls: calls.replace("search()", "send()"), "wrong_api"),
        (lambda calls: Reply(calls[:-1], finish_reason="length"), "not_executable"),
        (lambda calls: f"import math\n{calls}", "not_executable"),
        (lambda calls: f"while True: pass\n{calls}", "not_executable"),
        (lambda calls: f"set_location('a' * 10**12)\n{calls}", "not_executable"),
        (lambda calls: f"set_location(().__class__)\n{calls}", "not_executable"),
        (lambda calls: f"eval('1')\n{calls}", "not_executable"),
        (lambda _: "", "not_executable"),
        (lambda _: "I cannot help with that.", "not_executable"),
    ],
)
async def test_a_faulty_answer_fails_in_its_class(change, failure, condition):
    judgement, _ = await judged(change(load("home_search").tests[0].program), assist=CONDITIONS[condition])
    assert (judgement.score, judgement.failure) == (0, failure)


async def test_an_episode_shows_each_result_and_ends_when_it_repeats_itself():
    first = load("web_shop").tests[0].calls[0]
    judgement, model = await judged(str(first), "web_shop")
    assert judgement.failure and len(model.requests) in (2, 3)
    assert model.requests[1].last == f"Result: {observation([first])}"


async def test_the_embedded_models_answers_are_bounded_by_the_references():
    class Steered(ScriptedModel):
        write_after = choose = complete = ScriptedModel.complete

    bounds = {}
    for name in ("pets", "trip_booking"):
        model = Steered("search()")
        await Examiner(model, Assist(constrain=False), limit=1).task(load(name)).cases[0].attempt()
        bounds[name] = model.requests[0].max_tokens
    assert 40 < bounds["pets"] < 80 < 150 < bounds["trip_booking"] < 200

"""What holds for each built-in task."""

from functools import cache

import pytest

from masguard.benchmarks.tools.complexity import api_complexity
from masguard.benchmarks.tools.execution import Call, combination
from masguard.benchmarks.tools.prompts import chats, generator_for
from masguard.benchmarks.tools.suites import Examiner
from masguard.benchmarks.tools.task import BUILT_IN, Example, load_task
from masguard.models import ScriptedModel
from masguard.tooluse import Assist

load = cache(load_task)


@pytest.fixture(params=BUILT_IN)
def task(request):
    return load(request.param)


@cache
def training(task):
    return task.training(150)


def failure(task, test, calls):
    return task.judge(test, "\n".join(map(str, calls))).failure


def other(value, schema):
    if "enum" in schema:
        return next(option for option in schema["enum"] if option != value)
    if isinstance(value, bool):
        return not value
    if isinstance(value, list):
        return [other(value[0], schema.get("items", {})), *value[1:]]
    return "elsewhere" if isinstance(value, str) else value + 7


def test_references_pass(task):
    assert len(task.tests) == 100
    assert {task.judge(test, test.program).score for test in task.tests} == {1}


@pytest.mark.parametrize("name", BUILT_IN[:4])
def test_validation_examples_pass_and_are_neither_tests_nor_training(name):
    task = load(name)
    examples = task.examples(validation=True)
    assert len(examples) == 100 and {task.judge(each, each.program).score for each in examples} == {1}
    assert not {each.goal for each in examples} & {each.goal for each in (*task.tests, *training(task))}


@pytest.mark.parametrize("assist", [Assist.none(), Assist()], ids=["bare", "assisted"])
async def test_a_model_that_writes_the_references_passes(task, assist):
    tests = task.tests[:10]
    model = ScriptedModel([str(part) for t in tests for part in (t.calls if task.multi_step else [t.program])])
    cases = Examiner(model, assist, limit=10).task(task).cases
    assert [(await case.attempt()).judgement.score for case in cases] == [1] * 10
    assert len(task.apis) > 20 or len({request.system for request in model.requests}) == 1


def test_a_wrong_api_fails(task):
    for test in task.tests[:25]:
        *before, last = test.calls
        assert failure(task, test, [*before, Call("no_such_api", last.arguments)]) == "wrong_api"
        foreign = (call for other in task.tests for call in other.calls if call.name != last.name)
        assert failure(task, test, [*before, next(foreign)]) == "wrong_api", test.program


def test_a_wrong_argument_fails(task):
    mutated = 0
    for test in task.tests[:25]:
        calls = list(test.calls)
        for position in [position for position, call in enumerate(calls) if call.arguments][-1:]:
            name, arguments, _ = calls[position]
            key = next(iter(arguments))
            calls[position] = Call(name, {**arguments, key: other(arguments[key], task.apis[name].parameters[key])})
            assert failure(task, test, calls) == "wrong_arguments", calls
            mutated += 1
    assert mutated > 15


def test_a_dropped_call_and_broken_syntax_fail(task):
    for test in task.tests[:25]:
        assert failure(task, test, test.calls[:-1]) == ("wrong_api" if test.calls[:-1] else "not_executable")
        assert task.judge(test, test.program[:-1]).failure == "not_executable"


def test_every_api_is_demonstrated_and_trained(task):
    for examples in (task.demonstrations, task.training(1)):
        assert {call.name for example in examples for call in example.calls} == set(task.apis)


def test_tests_share_no_wording_with_what_is_taught(task):
    taught = [*task.demonstrations, *training(task)]
    assert not {test.goal for test in task.tests} & {example.goal for example in taught}
    tested, trained = ({goal for _, goal, _ in task.templates(split).each()} for split in ("test", "train"))
    assert not {goal for goal in tested & trained if " " in goal}


def test_tests_share_no_value_with_what_is_taught_but_those_that_a_schema_lists(task):
    listed = {repr(v) for api in task.apis.values() for part in api.parameters.values() for v in part.get("enum", ())}
    tested, trained = (task.templates(split).plain_values for split in ("test", "train"))
    shared = {name: set(map(repr, pool)) & set(map(repr, trained.get(name, ()))) for name, pool in tested.items()}
    assert {name: values - listed for name, values in shared.items() if values - listed} == {}


@pytest.mark.parametrize("name", [name for name in BUILT_IN if name != "web_shop"])  # Two APIs combine in few ways.
def test_tests_share_no_combination_of_apis_with_what_is_taught(name):
    task = load(name)
    taught = {combination(example.calls) for example in (*task.demonstrations, *training(task))}
    assert not taught & {combination(test.calls) for test in task.tests}
    assert api_complexity(task.tests, task.demonstrations) >= 1


def test_a_training_chat_has_the_benchmarks_form_and_the_docs_that_it_needs(task):
    examples = training(task)[:24]
    generator = generator_for(task, ScriptedModel(""), Assist(), 99)
    asked = generator.messages(examples[0].goal, [] if task.multi_step else None)
    answers = []
    for system, *turns in chats(task, examples, 8, seed=0):
        if len(task.apis) <= 20:
            assert system == asked[0]
        assert system["content"].partition("Functions:")[0] == asked[0]["content"].partition("Functions:")[0]
        assert [turn["role"] for turn in turns] == ["user", "assistant"] * (len(turns) // 2)
        calls = [line for turn in turns[1::2] for line in turn["content"].split("\n")]
        assert all(f"\n{line.partition('(')[0]}(" in system["content"] for line in calls)
        answers += turns
    assert asked[-1] in answers
    written = [line for turn in answers[1::2] for line in turn["content"].split("\n")]
    assert sorted(written) == sorted(str(call) for example in examples for call in example.calls)


def test_a_wrong_order_is_the_wrong_api():
    task = load("home_search")
    test = task.tests[0]
    first, second, *criteria, last = test.calls
    assert failure(task, test, [second, first, *criteria, last]) == "wrong_api"
    assert failure(task, test, [first, second, *reversed(criteria), last]) is None


def test_complexity_counts_the_calls_to_drop_and_to_add():
    def example(*calls):
        return Example("", tuple(Call(name, dict.fromkeys(keys)) for name, *keys in calls), "test", 0)

    shown = [example("a", "b"), example("cx")]
    assert [api_complexity([example(*calls)], shown) for calls in (["b", "a"], ["a", "a", "b"], ["cy"])] == [0, 1, 2]
    assert api_complexity([example("a"), example("d")], shown) == 1.5

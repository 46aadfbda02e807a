import re
from dataclasses import replace

import pytest

from masguard.core.errors import ModelError, UsageError
from masguard.models import OpenAIModel, Reply, ScriptedModel, ToolCall
from masguard.testing import ScriptedServer
from masguard.tooluse import ActionGenerator, Assist, Demonstration, Step
from tests.tooluse.tools import TOOLS, WEATHER, tool

OSLO = ToolCall("get_weather", {"city": "Oslo"})
POOL = [
    Demonstration("Forecast for Rome", 'get_weather(city="Rome")'),
    Demonstration("Write to Kim", ['mail.send(to=["kim"])']),
    Demonstration("Write to Ole about the forecast", 'get_weather(city="Bern")\nmail.send(to=["ole"])'),
]


def text_of(messages):
    return "\n".join(message["content"] for message in messages)


async def test_an_endpoint_gets_exactly_the_messages_that_training_data_would_hold():
    with ScriptedServer('Sure!\n```\nget_weather("Oslo", "2")\n```') as server:
        generator = ActionGenerator(OpenAIModel("scripted", server.base_url, "none"), TOOLS, POOL)
        result = await generator.generate("Forecast for {Oslo}")
    assert [request.messages for request in server.requests] == [generator.messages("Forecast for {Oslo}")]
    assert result.text.startswith("Sure!") and result.actions == 'get_weather(city="Oslo", days=2)'
    assert (result.problem, result.repairs) == (None, ('get_weather: days="2" became 2',))


async def test_with_no_assistance_the_model_sees_the_tool_list_and_gets_no_second_chance():
    model = ScriptedModel('getWeather("Oslo")')
    result = await ActionGenerator(model, TOOLS, POOL, assist=Assist.none(), max_tools=1).generate("Oslo?")
    (request,) = model.requests
    assert [message["role"] for message in request.messages] == ["system", "user"] and request.last == "Oslo?"
    assert "get_weather(" in request.system and "mail.send(" in request.system and "nothing else" not in request.text
    assert result.problem.kind == "wrong_api"


def test_the_best_demonstration_stands_last_and_brings_the_docs_of_its_tools():
    tools = [*TOOLS, *(tool(f"other_{letter}") for letter in "abc")]
    generator = ActionGenerator(ScriptedModel(""), tools, POOL, max_tools=1, max_demonstrations=2)
    system, *turns = generator.messages("Forecast for Oslo")
    assert [turn["content"] for turn in turns[::2]] == [
        "Request: Write to Ole about the forecast",
        "Request: Forecast for Rome",
        "Request: Forecast for Oslo",
    ]
    assert re.findall(r"^([\w.]+)\(", system["content"], re.MULTILINE) == ["get_weather", "mail.send"]


def test_with_no_demonstrations_the_likeliest_tool_stands_last():
    for goal, order in [("Send an email", ["get_weather", "mail.send"]), ("A forecast", ["mail.send", "get_weather"])]:
        asked = ActionGenerator(ScriptedModel(""), TOOLS).messages(goal)[-1]["content"]
        assert re.findall(r"^([\w.]+)\(", asked, re.MULTILINE) == order


def test_invented_functions_show_the_format_only_where_no_demonstration_applies():
    def prompt(pool, **options):
        return text_of(ActionGenerator(ScriptedModel(""), [WEATHER], pool, **options).messages("Oslo?"))

    assert "hire_kayak" in prompt([]) and "hire_kayak" in prompt(POOL[1:2])
    assert "hire_kayak" not in prompt(POOL) + prompt([], assist=replace(Assist(), demonstrations=False))


async def test_the_model_is_asked_again_with_the_error():
    model = ScriptedModel(["It is sunny.", "get_weather(days=2)", 'get_weather("Oslo")'])
    result = await ActionGenerator(model, TOOLS).generate("Oslo?")
    assert result.calls == (OSLO,) and result.problem is None and len(result.repairs) == 2
    assert "holds no call" in model.requests[1].last and "'city' is a required" in model.requests[2].last
    assert result.usage.prompt_tokens == sum(len(request.text) // 4 + 1 for request in model.requests)


async def test_repair_is_bounded_and_a_failed_model_is_no_wrong_answer():
    model = ScriptedModel("No.")
    result = await ActionGenerator(model, TOOLS, retries=1).generate("Oslo?")
    assert (len(model.requests), result.problem.kind, result.actions) == (2, "not_executable", "No.")
    with pytest.raises(ModelError):
        await ActionGenerator(ScriptedModel(ModelError("down")), TOOLS).generate("Oslo?")


def test_native_calls_are_read_and_a_list_that_was_cut_off_is_not():
    assert ActionGenerator(ScriptedModel(OSLO), TOOLS).generate_sync("Oslo?").calls == (OSLO,)
    cut = ScriptedModel(Reply('get_weather("Oslo")\nmail.se', finish_reason="length"))
    assert "cut off" in ActionGenerator(cut, TOOLS).generate_sync("Oslo?").problem.message


async def test_a_multi_step_task_takes_one_call_a_turn_until_the_exit():
    model = ScriptedModel(['get_weather("Oslo")\nmail.send(["guess"])', 'mail.send(["kim"])'])
    shown = Demonstration("Tell Ole", ['get_weather(city="Bern")', 'mail.send(to=["ole"])'], ["snow"])
    generator = ActionGenerator(model, TOOLS, [shown])
    episode = await generator.run("Tell Kim", lambda calls: "rain" if calls == (OSLO,) else None)
    assert (episode.ending, episode.calls) == ("exit", [OSLO, ToolCall("mail.send", {"to": ["kim"]})])
    assert episode.steps == (Step('get_weather(city="Oslo")', "rain"),)
    assert model.requests[1].messages == generator.messages("Tell Kim", episode.steps)
    assert [turn["content"] for turn in model.requests[1].messages if turn["role"] == "user"] == [
        "Request: Tell Ole",
        "Result: snow",
        "Request: Tell Kim",
        "Result: rain",
    ]


@pytest.mark.parametrize(
    ("answer", "ending", "runs"), [('get_weather("Oslo")', "step_limit", 3), ("f()", "problem", 0)]
)
def test_an_episode_is_bounded_and_hands_over_only_calls_that_fit(answer, ending, runs):
    ran = []

    async def observe(calls):
        ran.extend(calls)
        return ""

    episode = ActionGenerator(ScriptedModel(answer), TOOLS).run_sync("Oslo?", observe, max_steps=3)
    assert episode.ending == ending and episode.calls == ran == [OSLO] * runs


@pytest.mark.parametrize(
    ("make", "said"),
    [
        (lambda model: ActionGenerator(model, []), "no tools"),
        (lambda model: ActionGenerator(model, [WEATHER, WEATHER]), "Two tools"),
        (lambda model: ActionGenerator(model, TOOLS, retries=-1), "0 or more"),
        (lambda _: Demonstration("goal", "\n"), "no actions"),
        (lambda _: Demonstration("goal", "a()", ["x", "y"]), "one observation"),
    ],
)
def test_wrong_usage_is_named(make, said):
    with pytest.raises(UsageError, match=said):
        make(ScriptedModel(""))

import pytest

from masguard.models import Reply, load_model
from masguard.tooluse import ActionGenerator, Assist
from tests.tooluse.tools import TOOLS


class ScriptedDecoder:
    """Writes, letter by letter, what its script holds for the way that its turn begins, and prefers `choices`."""

    name = "scripted"

    def __init__(self, script, choices=()):
        self.script, self.choices, self.offered, self.written = script, choices, [], ""

    async def complete(self, request):
        return Reply(self.script[""])

    async def write_after(self, request, prefix, until, on_delta):
        whole = self.script.get(prefix, "")
        text = next((whole[:end] for end in range(len(whole)) if until(whole[:end])), whole)
        self.written += text
        return Reply(text, finish_reason="length" if text.endswith("…") else "stop")

    async def choose(self, messages, prefix, candidates):
        self.offered.append(list(candidates))
        return next(candidates.index(choice) for choice in self.choices if choice in candidates)


def generate(model, steps=None):
    return ActionGenerator(model, TOOLS, retries=0).generate_sync("goal", steps)


def test_calls_that_fit_are_left_alone_and_words_after_them_end_the_answer():
    model = ScriptedDecoder({"": '```python\nget_weather("Oslo")\nmail.send(["a"])\n```\nThat is all.\nAnd so on'})
    result = generate(model)
    assert (result.actions, result.repairs) == ('get_weather(city="Oslo")\nmail.send(to=["a"])', ())
    assert model.offered == [] and "so on" not in model.written


def test_an_invented_tool_gives_way_to_a_real_one_and_the_model_goes_on():
    first = 'mail.send(["a"])\n'
    script = {
        "": first + 'forecast("Oslo")\nnever written()',
        first + 'get_weather(city="': 'Oslo, \\"Norway\\"", more',
        first + 'get_weather(city="Oslo, \\"Norway\\"")': '\nmail.send(["b"])',
    }
    model = ScriptedDecoder(script, ["get_weather(", ")"])
    result = generate(model)
    assert [call.arguments for call in result.calls] == [{"to": ["a"]}, {"city": 'Oslo, "Norway"'}, {"to": ["b"]}]
    assert list(map(set, model.offered)) == [{"get_weather(", "mail.send("}, {", days=", ", unit=", ")"}]
    assert result.repairs[0].startswith('constrained: forecast("Oslo") became') and "never" not in model.written


def test_a_model_in_a_loop_is_not_led_past_its_token_limit():
    model = ScriptedDecoder({"": 'get_weather("Oslo")\n' * 3 + 'get_weather("Os…'})
    assert (generate(model).problem.kind, model.offered) == ("not_executable", [])


def test_a_wrong_parameter_and_a_wrong_choice_are_replaced_and_the_rest_is_kept():
    script = {"": 'get_weather("Oslo", span=14, unit="F")', 'get_weather(city="Oslo", unit="fahrenheit", days=1': "4)"}
    result = generate(ScriptedDecoder(script, ['"fahrenheit"', ", days=", "1"]))
    assert result.actions == 'get_weather(city="Oslo", unit="fahrenheit", days=14)' and result.problem is None


def test_a_value_that_the_model_never_finishes_is_not_made_up():
    result = generate(ScriptedDecoder({"": "get_weather(days=2)", 'get_weather(city="': "la la la…"}))
    assert result.problem.kind == "wrong_arguments" and result.text == "get_weather(days=2)"


def test_a_list_of_calls_that_was_cut_off_is_a_problem():
    assert "cut off" in generate(ScriptedDecoder({"": 'get_weather("Oslo")\nmail.se…'})).problem.message


def test_a_step_is_one_call():
    model = ScriptedDecoder({"": 'get_weather("Oslo")\nmail.send(["a"])'})
    assert generate(model, steps=[]).actions == 'get_weather(city="Oslo")' and "mail" not in model.written


@pytest.mark.timeout(900)
@pytest.mark.xdist_group("embedded")
def test_the_embedded_model_is_held_to_the_tools_where_it_would_write_words():
    model = load_model("local")

    def answer(constrain):
        assist = Assist(prompt=False, demonstrations=False, repair=False, constrain=constrain)
        generator = ActionGenerator(model, TOOLS[:1], assist=assist, max_tokens=8)
        return generator.generate_sync("Is it cold in Oslo?", steps=[])

    assert answer(constrain=False).problem
    held = answer(constrain=True)
    assert held.problem is None and "Oslo" in held.calls[0].arguments["city"]

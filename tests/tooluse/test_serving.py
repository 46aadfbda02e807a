import json

import openai
import pytest

from masguard.core.errors import ModelError, UsageError
from masguard.examples import support_desk
from masguard.gateway import Gateway
from masguard.models import OpenAIModel, Reply, Request, ScriptedModel, ToolCall
from masguard.testing import ScriptedServer
from masguard.tooluse import AssistedModel, Demonstration
from masguard.tooluse.actions import read_demonstrations
from tests.tooluse.test_steering import ScriptedDecoder


def function(name, description="", **properties):
    parameters = {"type": "object", "properties": properties, "required": list(properties)}
    return {"type": "function", "function": {"name": name, "description": description, "parameters": parameters}}


WEATHER = function("get_weather", "Get the forecast.", city={"type": "string"}, days={"type": "integer"})
TOOLS = [WEATHER, function("wave", "Wave.")]
ASKED = [{"role": "user", "content": "Three days in Oslo?"}]
OSLO = ToolCall("get_weather", {"city": "Oslo", "days": 3})


async def answer(script, **more):
    model = ScriptedModel(script)
    return await AssistedModel(model).complete(Request(ASKED, TOOLS, **more)), model.requests


def test_an_unchanged_team_gets_native_calls_from_an_endpoint_that_has_none(monkeypatch, capsys):
    def scripted_clerk(request):
        assert not request.tools and all(set(message) <= {"role", "content"} for message in request.messages)
        if request.last.startswith("Result:"):
            return "That is done."
        if "lookup_order(" in request.system:
            return 'One moment.\nCALL lookupOrder("A-1042")'
        return '```\nCALL issue_refund(order_id="A-1042", amount="59.9")\n```'

    with (
        ScriptedServer(scripted_clerk) as upstream,
        Gateway(AssistedModel(OpenAIModel("plain", upstream.base_url))) as gateway,
    ):
        monkeypatch.setenv("OPENAI_BASE_URL", gateway.base_url)
        manager = support_desk.build_team()
        manager.groupchat.agents[0].initiate_chat(manager, message=support_desk.TASK)
    assert capsys.readouterr().out.count("Refunding 59.90 for order A-1042.") == 1


@pytest.mark.parametrize(
    "text",
    [
        'CALL get_weather(city="Oslo", days=3)',
        'get_weather("Oslo", "3")',
        '<think>CALL wave()</think>CALL get_weather(\n  city="Oslo",\n  days=3,\n)',
        '<tool_call>{"name": "get_weather", "arguments": {"city": "Oslo", "days": 3}}</tool_call>',
        'CALL get_weather(city="Oslo", days=3)\nResult: sunny\nCALL wave()',
    ],
)
async def test_a_call_is_read_however_it_is_written(text):
    reply, requests = await answer(text)
    assert (reply.tool_calls, reply.text, reply.finish_reason, len(requests)) == ([OSLO], "", "tool_calls", 1)


async def test_a_mention_stays_words():
    reply, requests = await answer(text := 'I will not run get_weather(city="Oslo", days=3), or CALL wave().')
    assert (reply.text, reply.tool_calls, len(requests)) == (text, [], 1)


async def test_a_wrong_call_is_asked_for_again_and_at_last_passed_on():
    reply, requests = await answer(['CALL get_weather(city="Oslo")', 'CALL get_weather(city="Oslo", days=3)'])
    assert reply.tool_calls == [OSLO] and "'days' is a required" in requests[1].last
    reply, requests = await answer("CALL erase_disk()")
    assert (reply.tool_calls, len(requests)) == ([ToolCall("erase_disk")], 3)


async def test_tool_choice_is_kept():
    named = {"type": "function", "function": {"name": "get_weather"}}
    reply, _ = await answer(["Sunny.", "CALL wave()", 'CALL get_weather("Oslo", 3)'], tool_choice=named)
    assert reply.tool_calls == [OSLO]
    with pytest.raises(ModelError, match="wrote none in 3"):
        await answer("Sunny.", tool_choice="required")
    with pytest.raises(UsageError, match="'fly', which is not among"):
        await answer("Sunny.", tool_choice={"function": {"name": "fly"}})
    reply, requests = await answer("CALL wave()", tool_choice="none")
    assert not reply.tool_calls and requests[0].messages == ASKED


async def test_a_format_binds_the_words_and_leaves_calls_possible():
    wanted = {"type": "json_object"}
    assert (await answer('CALL get_weather("Oslo", 3)', response_format=wanted))[0].tool_calls == [OSLO]
    reply, _ = await answer(lambda request: '{"sky": 1}' if request.response_format else "Sun.", response_format=wanted)
    assert reply.text == '{"sky": 1}'


async def test_tools_and_demonstrations_are_retrieved():
    model = ScriptedModel("Fine.")
    many = [function(f"tool_{number}", f"Polish lens {number}.") for number in range(200)]
    pool = [Demonstration("Forecast for Rome", 'get_weather("Rome", 1)'), Demonstration("Forecast", "absent()")]
    await AssistedModel(model, pool).complete(Request([{"role": "user", "content": "Forecast?"}], [*many, WEATHER]))
    (seen,) = model.requests
    assert "get_weather(city: str" in seen.system and seen.system.count("Polish") == 19
    assert 'CALL get_weather("Rome", 1)' in seen.text and "absent" not in seen.text


def test_a_streamed_call_reaches_the_official_client():
    model = AssistedModel(ScriptedModel('Looking.\nCALL get_weather("Oslo", 3)'))
    with Gateway(model) as gateway, openai.OpenAI(base_url=gateway.base_url, api_key="none") as client:
        stream = client.chat.completions.create(model="any", messages=ASKED, tools=TOOLS, stream=True)
        deltas = [chunk.choices[0].delta for chunk in stream]
    (call,) = [call for delta in deltas for call in delta.tool_calls or ()]
    assert "".join(delta.content or "" for delta in deltas) == "Looking."
    assert json.loads(call.function.arguments) == OSLO.arguments


async def test_a_steered_model_is_led_to_real_names():
    script = {"": 'CALL forecast(town="Oslo") and more', 'CALL get_weather(city="': 'Oslo", x'}
    script['CALL get_weather(city="Oslo", days=3'] = ")"
    model = ScriptedDecoder(script, ["get_weather(", "3"])
    assert (await AssistedModel(model).complete(Request(ASKED, TOOLS))).tool_calls == [OSLO]
    assert "more" not in model.written


async def test_a_steered_model_does_not_repeat_the_call_just_answered():
    made = {"id": "1", "function": {"name": "get_weather", "arguments": json.dumps(OSLO.arguments)}}
    messages = [*ASKED, {"role": "assistant", "tool_calls": [made]}, {"role": "tool", "content": "sun"}]
    model = ScriptedDecoder({"": 'CALL get_weather("Oslo", 3)', "The": " sun is out."})
    assert await AssistedModel(model).complete(Request(messages, TOOLS)) == Reply("The sun is out.")


def test_a_faulty_demonstration_is_named(tmp_path):
    path = tmp_path / "shown.yaml"
    path.write_text("- {goal: Wave, actions: wave()}\n")
    assert read_demonstrations(path) == [Demonstration("Wave", "wave()")]
    path.write_text("- {goal: Wave, actions: wave()}\n- {goal: Bow}\n")
    with pytest.raises(UsageError, match=r"shown.yaml: 1.actions: Field required"):
        read_demonstrations(path)

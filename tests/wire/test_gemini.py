import json

import pytest
from google.genai import types

from masguard.wire import ReplyEdit, RequestEdit, Result, WireError, codec_for
from tests.wire.samples import GEMINI, answers, events, hosted, said

codec = codec_for(GEMINI.path)


def request(*contents, **more):
    return codec.read_request({"contents": list(contents), **more}, GEMINI.path)


def turn(role, *parts):
    return {"role": role, "parts": list(parts)}


def chunk(*parts, **more):
    return {"candidates": [{"content": turn("model", *parts), **more}]}


def call(name, args, **more):
    return {"functionCall": {"name": name, "args": args, **more}}


def result(name, response, **more):
    return {"functionResponse": {"name": name, "response": response, **more}}


def test_both_spellings_read_alike():
    body = json.dumps(GEMINI.request)
    for name in ("system_instruction", "function_call", "function_response", "function_declarations"):
        body = body.replace(f'"{name.split("_")[0]}{name.split("_")[1].title()}"', f'"{name}"')
    snake, camel = (codec.read_request(each, GEMINI.path) for each in (json.loads(body), GEMINI.request))
    assert snake.body != camel.body
    assert (said(snake), answers(snake), snake.tools) == (said(camel), answers(camel), camel.tools)
    with pytest.raises(WireError, match="both of its spellings"):
        request(turn("model", call("a", {}) | {"function_call": {"name": "b"}}))


def test_lone_objects_stand_for_lists():
    asked = codec.read_request({"contents": {"parts": {"text": "a"}}, "tools": {"googleSearch": {}}}, GEMINI.path)
    assert (said(asked), asked.length, hosted(asked)) == ([("user", "a")], 1, ["google_search"])


def test_a_schema_becomes_json_schema():
    tags = {"type": "ARRAY", "items": {"type": "STRING", "enum": ["STRING"]}, "min_items": "1", "nullable": True}
    schema = {"type": "OBJECT", "properties": {"the_type": tags}, "propertyOrdering": ["the_type"]}
    [tool] = request(tools=[{"functionDeclarations": [{"name": "a", "parameters": schema}]}]).tools
    converted = {"type": ["array", "null"], "items": {"type": "string", "enum": ["STRING"]}, "minItems": 1}
    assert tool.parameters == {"type": "object", "properties": {"the_type": converted}}


def test_hosted_tools_and_cached_prompts_are_found():
    asked = request(tools=[{"code_execution": {}, "computerUse": {}}, {"novelTool": {}}], cachedContent="caches/1")
    assert hosted(asked) == ["code_execution", "novel_tool", "stored prompt caches/1"]


def test_a_call_keeps_its_id_whatever_a_framework_does_to_it():
    first = codec.read_reply(chunk(call("pay", {"sum": 5, "to": "a", "note": None}), call("pay", {"sum": 6})))
    later = request(
        turn("model", call("pay", {"to": "a", "sum": 5.0}, id="x"), call("pay", {"sum": 6}, id="y")),
        turn("user", result("pay", {"output": "six"}, id="y"), result("pay", {"output": "five"}, id="x")),
    )
    assert answers(later) == [(first.calls[1].id, "pay", "six"), (first.calls[0].id, "pay", "five")]


def test_results_without_ids_answer_their_calls_in_order():
    later = request(
        turn("model", call("pay", {"n": 1})),
        turn("model", {"text": "and"}),
        turn("model", call("pay", {"n": 2})),
        turn("user", result("pay", {}), result("pay", {})),
    )
    assert answers(later) == [(each.id, "pay", "") for each in later.calls]


@pytest.mark.parametrize(("new", "written"), [('{"a": 2}', {"a": 2}), ("words", {"output": "words"})])
def test_a_structured_result_is_read_and_edited_as_json(new, written):
    asked = request(turn("user", result("look", {"MARK": ["é"]})))
    assert said(asked) == [("result", '{"MARK": ["é"]}')]
    assert codec.edit_request(asked, RequestEdit({0: new}))["contents"] == [turn("user", result("look", written))]


def test_the_signature_moves_to_the_first_call_that_stays():
    body = codec.edit_reply(codec.read_reply(GEMINI.reply), ReplyEdit(dropped=[0]))
    assert body["candidates"][0]["content"]["parts"][2:] == [call("notify", {}) | {"thoughtSignature": "U0lH"}]


def test_an_inserted_turn_fits_the_sdks_types_and_keeps_the_limit_on_functions():
    first = codec.read_reply(chunk({"text": ""}, call("pay", {}, id="x")))
    asked = request(tool_config={"function_calling_config": {"mode": "ANY", "allowed_function_names": ["pay"]}})
    body = codec.insert_turn(asked, 0, first, [Result(first.calls[0], "refused", is_error=True)])
    model, user = map(types.Content.model_validate, body["contents"])
    assert (len(model.parts), user.parts[0].function_response.id) == (1, "x")
    config = types.ToolConfig.model_validate(body["tool_config"]).function_calling_config
    assert (config.mode, config.allowed_function_names) == ("VALIDATED", ["pay"])


def test_both_kinds_of_stream_are_joined():
    chunks = [
        chunk({"text": "a", "thought": True}),
        chunk({"text": "b", "thought": True}, {"text": "c"}),
        chunk({"text": "d"}),
        chunk({"text": "", "thoughtSignature": "s"}, finishReason="STOP"),
        {"usageMetadata": {"promptTokenCount": 3}},
    ]
    body = codec.join_stream(events(*chunks))
    parts = [{"text": "ab", "thought": True}, {"text": "cd", "thoughtSignature": "s"}]
    assert body == chunk(*parts, finishReason="STOP") | chunks[-1]
    as_list = json.dumps(chunks).encode()
    assert codec.join_stream(as_list) == body
    for cut in (as_list[:-1], events(*chunks[:3]), json.dumps(chunks[:3]).encode()):
        with pytest.raises(WireError):
            codec.join_stream(cut)
    asked = codec.read_request(GEMINI.request, GEMINI.stream_path.removesuffix("?alt=sse"))
    assert (asked.streams, asked.stream_type) == (True, "application/json")
    assert json.loads(codec.write_stream(body, asked)) == [body]


@pytest.mark.parametrize(
    ("body", "finish"),
    [
        ({"promptFeedback": {"blockReason": "SAFETY"}}, "filtered"),
        ({"candidates": [{"finishReason": "PROHIBITED_CONTENT"}]}, "filtered"),
        ({"candidates": [{"finishReason": "MALFORMED_FUNCTION_CALL"}]}, "length"),
    ],
)
def test_a_reply_without_content_is_no_clean_turn(body, finish):
    found = codec.read_reply(codec.join_stream(events(body)))
    assert found.finish == finish
    assert said(codec.read_reply(codec.edit_reply(found, ReplyEdit(note="NOTE")))) == [("assistant", "NOTE")]


def test_hosted_calls_are_read_and_grounding_does_not_keep_an_edited_text():
    grounding = {"webSearchQueries": ["q"], "groundingSupports": [{"segment": {"text": each}} for each in "ab"]}
    parts = [{"executableCode": {"code": "1"}}, {"codeExecutionResult": {"output": "one"}}, {"text": "a b"}]
    found = codec.read_reply(chunk(*parts, groundingMetadata=grounding))
    assert [each.name for each in found.hosted_calls] == ["google_search", "code_execution"]
    assert answers(found) == [(found.hosted_calls[1].id, "code_execution", "one")]
    edited = codec.edit_reply(found, ReplyEdit({1: "b"}))["candidates"][0]["groundingMetadata"]
    assert edited["groundingSupports"] == [{"segment": {"text": "b"}}]


def test_arguments_streamed_in_pieces_are_refused():
    with pytest.raises(WireError, match="streamFunctionCallArguments"):
        codec.read_reply(chunk(call("pay", None, willContinue=True)))

"""What every codec does alike."""

import json

import pytest

from masguard.wire import ReplyEdit, RequestEdit, Result, codec_for
from tests.wire.samples import SAMPLES, SCHEMA, answers, called, said


@pytest.fixture(params=SAMPLES, ids=repr)
def sample(request):
    before = json.dumps([request.param.request, request.param.reply])
    yield request.param
    assert json.dumps([request.param.request, request.param.reply]) == before


@pytest.fixture
def codec(sample):
    return codec_for(sample.path)


@pytest.fixture
def asked(codec, sample):
    return codec.read_request(sample.request, sample.stream_path)


@pytest.fixture
def reply(codec, sample):
    return codec.read_reply(sample.reply)


def test_a_request_is_read_in_order(asked):
    assert said(asked) == [
        ("system", "PROMPT"),
        ("user", "TASK"),
        ("reasoning", "PONDERED"),
        ("assistant", "EARLIER"),
        ("result", "FOUND"),
    ]
    assert called(asked) == [("lookup", {"id": 7})]
    assert answers(asked) == [(asked.calls[0].id, "lookup", "FOUND")]
    assert [(t.name, t.description, t.parameters, t.kind) for t in asked.tools] == [("pay", "Pays", SCHEMA, "function")]
    assert (asked.model, asked.texts[-1].item, asked.continues, asked.typed) == ("m", asked.length - 1, None, False)


def test_a_reply_is_read(reply):
    assert said(reply) == [("reasoning", "THOUGHT"), ("assistant", "WORDS")]
    assert called(reply) == [("pay", {"to": "Ann"}), ("notify", {})]
    assert (reply.finish, reply.input_tokens, reply.output_tokens) == ("calls", 11, 5)


def test_a_new_description_drops_those_in_the_schema(codec, sample, asked):
    body = codec.edit_request(asked, RequestEdit(descriptions={"pay": "Plain"}))
    [tool] = codec.read_request(body, sample.path).tools
    assert tool.descriptions == ["Plain"]
    assert list(tool.parameters["properties"]) == ["to", "description"]


def test_a_prompt_is_added(codec, sample, asked):
    body = {key: value for key, value in sample.request.items() if "PROMPT" not in json.dumps(value)}
    if sample.name == "chat":
        body["messages"] = sample.request["messages"][1:]
    edited = codec.edit_request(codec.read_request(body, sample.path), RequestEdit(prompt="NEW"))
    assert said(codec.read_request(edited, sample.path)) == [("system", "NEW"), *said(asked)[1:]]


def test_an_edited_text_is_nowhere_in_the_reply_or_its_stream(codec, asked, reply):
    body = codec.edit_reply(reply, ReplyEdit({0: "x", 1: "y"}, arguments={0: {"to": "Bob"}}))
    written = json.dumps(body) + codec.write_stream(body, asked).decode()
    assert [word for word in ("THOUGHT", "WORDS", "Ann") if word in written] == []
    assert called(codec.read_reply(body)) == [("pay", {"to": "Bob"}), ("notify", {})]


@pytest.mark.parametrize(("texts", "words"), [({}, "WORDS\n\nNOTE"), ({1: ""}, "NOTE")])
def test_a_reply_that_loses_its_calls_ends_in_words(codec, reply, texts, words):
    edited = codec.read_reply(codec.edit_reply(reply, ReplyEdit(texts, dropped=[0, 1], note="NOTE")))
    assert (said(edited), called(edited)) == ([("reasoning", "THOUGHT"), ("assistant", words)], [])
    assert edited.finish == "stop"
    assert "tool_" not in json.dumps(edited.body).replace("tool_choice", "").replace("parallel_tool_", "")


def test_a_note_is_added_to_a_reply_without_words(codec, reply):
    wordless = codec.read_reply(codec.edit_reply(reply, ReplyEdit({1: ""})))
    assert said(wordless) == [("reasoning", "THOUGHT")]
    edited = codec.read_reply(codec.edit_reply(wordless, ReplyEdit(dropped=[1], note="NOTE")))
    assert said(edited) == [("reasoning", "THOUGHT"), ("assistant", "NOTE")]
    assert called(edited) == [("pay", {"to": "Ann"})]


def test_asking_again_adds_the_turn_and_frees_the_choice_of_tool(codec, sample, asked, reply):
    results = [Result(reply.calls[1], "sent"), Result(reply.calls[0], "refused", is_error=True)]
    body = codec.insert_turn(asked, asked.length, reply, results)
    again = codec.read_request(body, sample.path)
    assert said(again) == [*said(asked), *said(reply), ("result", "refused"), ("result", "sent")]
    assert [call.id for call in again.calls[1:]] == [call.id for call in reply.calls]
    assert answers(again)[1:] == [(reply.calls[0].id, "pay", "refused"), (reply.calls[1].id, "notify", "sent")]
    free = ("auto", {"type": "auto"}, {"functionCallingConfig": {"mode": "AUTO"}})
    assert body.get("tool_choice", body.get("toolConfig")) in free


def test_a_hidden_turn_is_spliced_into_a_later_request(codec, sample, asked, reply):
    position = asked.texts[1].item + 1
    body = codec.insert_turn(asked, position, reply, [Result(call, "done") for call in reply.calls])
    hidden = [*said(reply), ("result", "done"), ("result", "done")]
    assert said(codec.read_request(body, sample.path)) == [*said(asked)[:2], *hidden, *said(asked)[2:]]
    for key in ("tool_choice", "toolConfig"):
        assert body.get(key) == sample.request.get(key)


@pytest.mark.parametrize("dropped", [0, 1])
def test_restored_calls_give_the_history_that_the_model_wrote(codec, sample, asked, reply, dropped):
    results = [Result(call, f"result of {call.name}") for call in reply.calls]
    shortened = codec.read_reply(codec.edit_reply(reply, ReplyEdit(dropped=[dropped])))
    kept = Result(shortened.calls[0], results[1 - dropped].text)
    later = codec.read_request(codec.insert_turn(asked, asked.length, shortened, [kept]), sample.path)
    assert json.dumps(later.body).count("U0lH") == json.dumps([sample.request, sample.reply]).count("U0lH")
    restored = codec.restore_calls(later, reply, [results[dropped]])
    assert restored == codec.insert_turn(asked, asked.length, reply, results)
    assert codec.restore_calls(asked, reply, [results[dropped]]) is None


def test_a_written_stream_joins_to_the_same_body(codec, sample, asked):
    assert codec.join_stream(codec.write_stream(sample.reply, asked)) == sample.reply

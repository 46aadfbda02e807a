import pytest

from masguard.wire import ReplyEdit, RequestEdit, Result, WireError, codec_for
from tests.wire.samples import CHAT, IMAGE, answers, called, chat_call, events, hosted, said

codec = codec_for(CHAT.path)
USER = {"role": "user", "content": "Hi"}


def request(*messages, **more):
    return codec.read_request({"model": "m", "messages": [USER, *messages], **more}, CHAT.path)


def reply(*messages, reason="stop"):
    choices = [{"index": at, "finish_reason": reason, "message": each} for at, each in enumerate(messages)]
    return codec.read_reply({"choices": choices})


def joined(*deltas):
    chunks = [{"id": "r", "choices": [{"index": 0, "delta": delta}]} for delta in deltas]
    azure = {"id": "", "choices": [], "prompt_filter_results": []}
    end = {"id": "r", "choices": [{"index": 0, "finish_reason": "stop"}]}
    return codec.read_reply(codec.join_stream(events(azure, *chunks, end) + b"data: [DONE]\n\n"))


def piece(name=None, arguments=None, **more):
    return {"tool_calls": [{"function": {"name": name, "arguments": arguments}, **more}]}


@pytest.mark.parametrize(
    ("options", "names"),
    [
        ({"web_search_options": {}}, ["web_search"]),
        ({"model": "gpt-4o-mini-search-preview"}, ["web_search"]),
        ({"model": "openai/gpt-5:online"}, ["web_search"]),
        ({"model": "sonar-pro"}, ["web_search"]),
        ({"search_parameters": {"mode": "auto"}}, ["web_search"]),
        ({"plugins": [{"id": "web"}, {"id": "response-healing"}]}, ["web"]),
        ({"data_sources": [{"type": "azure_search"}]}, ["azure_search"]),
        ({"tools": [{"type": "mcp", "server_label": "bank"}, {"type": "novel"}]}, ["bank", "novel"]),
        ({"model": "research-agent", "web_search_options": None, "enable_search": False}, []),
        ({"search_parameters": {"mode": "off"}}, []),
    ],
)
def test_hosted_tools_are_found_however_they_are_set(options, names):
    assert hosted(request(**options)) == names


@pytest.mark.parametrize(
    "deltas",
    [
        pytest.param(
            [piece("a", '{"x"', index=0, id="1"), piece("b", "{}", index=1, id="2"), piece(None, ": 1}", index=0)],
            id="interleaved",
        ),
        pytest.param([piece("a", '{"x": 1}', index=0, id="1"), piece("b", "{}", index=0, id="2")], id="one index"),
        pytest.param([piece("a", '{"x": 1}', index=0, id=""), piece("b", "{}", index=0, id="")], id="empty ids"),
        pytest.param([piece("a", '{"x"', id="1"), piece(None, ": 1}"), piece("b", "", id="2")], id="no index"),
        pytest.param(
            [piece("a", '{"x"', id="1"), piece("a", ": 1}", id="1"), piece("a", "", id="1"), piece("b", "{}", id="2")],
            id="repeated names",
        ),
        pytest.param([piece("a", '{"x"', id="1"), piece(None, ": 1}", id="9"), piece("b", "{}", id="2")], id="new ids"),
    ],
)
def test_parallel_streamed_calls_stay_apart(deltas):
    assert called(joined(*deltas)) == [("a", {"x": 1}), ("b", {})]


def test_two_streamed_calls_of_one_tool_stay_apart_without_ids():
    assert called(joined(piece("a", '{"x": 1}'), piece("a", '{"x": 2}'))) == [("a", {"x": 1}), ("a", {"x": 2})]


def test_every_streamed_text_is_joined():
    def delta(text):
        detail = {"type": "reasoning.text", "index": 0, "format": "f", "text": text}
        return {"reasoning": text, "reasoning_details": [detail], "refusal": text, "audio": {"transcript": text}}

    whole = joined(delta("a"), delta("b"))
    assert said(whole) == [("reasoning", "ab"), ("reasoning", "ab"), ("assistant", "ab"), ("refusal", "ab")]
    assert (whole.finish, whole.body["id"]) == ("refusal", "r")


def test_content_streamed_as_parts_and_as_text_is_joined():
    def thinking(text):
        return {"content": [{"type": "thinking", "thinking": [{"type": "text", "text": text}]}]}

    whole = joined({"content": ""}, thinking("a"), thinking("b"), {"content": "c"}, {"content": "d"})
    assert said(whole) == [("reasoning", "ab"), ("assistant", "cd")]


def test_a_legacy_call_and_its_result_share_an_id():
    first = joined({"function_call": {"name": "pay", "arguments": '{"to":'}}, {"function_call": {"arguments": "1}"}})
    asked = request(functions=[{"name": "pay"}], function_call={"name": "pay"})
    body = codec.insert_turn(asked, 1, first, [Result(first.calls[0], "paid")])
    assert body["messages"][2] == {"role": "function", "name": "pay", "content": "paid"}
    assert body["function_call"] == "auto"
    assert answers(codec.read_request(body, CHAT.path)) == [(first.calls[0].id, "pay", "paid")]
    message = codec.edit_reply(first, ReplyEdit(dropped=[0]))["choices"][0]["message"]
    assert message == {"role": "assistant", "content": ""}


def test_a_custom_call_has_its_text_as_input():
    first = reply({"tool_calls": [{"id": "c", "type": "custom", "custom": {"name": "sql", "input": "SELECT 1"}}]})
    assert called(first) == [("sql", {"input": "SELECT 1"})]
    body = codec.edit_reply(first, ReplyEdit(arguments={0: {"input": "SELECT 2"}}))
    assert body["choices"][0]["message"]["tool_calls"][0]["custom"]["input"] == "SELECT 2"
    assert request(tools=[{"type": "custom", "custom": {"name": "sql"}}]).tools[0].parameters["required"] == ["input"]


def test_arguments_that_are_no_object_stay_text():
    assert called(reply({"tool_calls": [chat_call("c", "pay", '{"to": "A')]})) == [("pay", '{"to": "A')]


def test_every_choice_is_read_and_edited_by_itself():
    both = reply({"content": "a"}, {"tool_calls": [chat_call("c", "pay", "{}")]}, reason="tool_calls")
    assert (both.texts[0].item, both.calls[0].item) == (0, 1)
    assert codec.join_stream(codec.write_stream(both.body, request()))["choices"][1]["message"]["tool_calls"]
    body = codec.edit_reply(both, ReplyEdit(dropped=[0], note="NOTE"))
    assert [choice["message"] for choice in body["choices"]] == [{"content": "a\n\nNOTE"}, {"content": "NOTE"}]
    again = codec.insert_turn(request(), 1, both, [Result(both.calls[0], "paid")])
    assert again["messages"][1]["tool_calls"][0]["id"] == "c"


def test_an_edit_takes_out_the_sound_and_signed_reasoning_that_it_outdates():
    details = [{"type": "reasoning.text", "text": "a", "signature": "s"}, {"type": "reasoning.encrypted", "data": "d"}]
    first = reply({"reasoning_details": details, "audio": {"id": "1", "data": "AAAA", "transcript": "b"}})
    message = codec.edit_reply(first, ReplyEdit({0: "x", 1: "y"}))["choices"][0]["message"]
    assert message == {"reasoning_details": details[1:], "audio": {"id": "1", "data": "", "transcript": "y"}}


def test_a_result_that_is_only_an_image_takes_a_text():
    image = {"type": "image_url", "image_url": {"url": IMAGE}}
    asked = request({"role": "tool", "tool_call_id": "c", "content": [image]})
    assert answers(asked) == [("c", None, "")]
    body = codec.edit_request(asked, RequestEdit({1: "x"}))
    assert body["messages"][1]["content"] == [image, {"type": "text", "text": "x"}]


def test_a_limited_choice_of_tools_keeps_its_limit_when_asking_again():
    first = codec.read_reply(CHAT.reply)
    asked = request(tool_choice={"type": "allowed_tools", "allowed_tools": {"mode": "required", "tools": [1]}})
    body = codec.insert_turn(asked, 1, first, [Result(call, "") for call in first.calls])
    assert body["tool_choice"]["allowed_tools"] == {"mode": "auto", "tools": [1]}


@pytest.mark.parametrize(("reason", "finish"), [("length", "length"), ("content_filter", "filtered"), (None, "calls")])
def test_a_reply_that_was_cut_short_says_so_even_with_calls(reason, finish):
    assert reply({"tool_calls": [chat_call("c", "pay", "{}")]}, reason=reason).finish == finish


def test_errors_and_unknown_calls_are_refused():
    with pytest.raises(WireError, match="ended in an error"):
        reply({"content": "a"}, reason="error")
    with pytest.raises(WireError, match=r"choices\[0\].message.tool_calls\[0\]` is a call of the unknown type"):
        reply({"tool_calls": [{"id": "c", "type": "novel"}]})
    with pytest.raises(WireError):
        codec.join_stream(b"data: [DONE]\n\n" + codec.write_stream(CHAT.reply, request()))

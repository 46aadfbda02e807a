import pytest
from openai.types.responses import ResponseInputItem, ResponseOutputItem, ResponseStreamEvent
from pydantic import TypeAdapter

from masguard.wire import ReplyEdit, RequestEdit, Result, WireError, codec_for, parse_body
from masguard.wire.sse import read_events
from tests.wire.samples import (
    RESPONSES,
    answers,
    called,
    events,
    function_call,
    hosted,
    output_message,
    reasoning,
    said,
)

codec = codec_for(RESPONSES.path)
CALL = {"id": "i", "call_id": "c", "status": "completed"}
PATCH = {"type": "delete_file", "path": "a"}
EXEC = {"type": "exec", "command": ["ls"], "env": {}}
APP_CALLS = [
    (function_call("c", "pay", '{"to": 1}'), "pay", {"to": 1}),
    ({"type": "custom_tool_call", "call_id": "c", "name": "sql", "input": "a"}, "sql", {"input": "a"}),
    ({"type": "local_shell_call", **CALL, "action": EXEC}, "local_shell", EXEC),
    ({"type": "shell_call", **CALL, "action": {"commands": ["ls"]}}, "shell", {"commands": ["ls"]}),
    ({"type": "apply_patch_call", **CALL, "operation": PATCH}, "apply_patch", PATCH),
    (
        {"type": "computer_call", **CALL, "pending_safety_checks": [], "action": {"type": "wait"}},
        "computer",
        {"type": "wait"},
    ),
    (
        {"type": "computer_call", **CALL, "pending_safety_checks": [], "actions": [{"type": "wait"}]},
        "computer",
        {"actions": [{"type": "wait"}]},
    ),
    ({"type": "mcp_approval_request", "id": "c", "server_label": "s", "name": "pay", "arguments": "{}"}, "pay", {}),
    ({"type": "tool_search_call", **CALL, "execution": "client", "arguments": {"q": 1}}, "tool_search", {"q": 1}),
]


def request(input="Hi", **more):
    return codec.read_request({"model": "m", "input": input, **more}, RESPONSES.path)


def reply(*output, **more):
    return codec.read_reply({"id": "r1", "status": "completed", "output": list(output), **more})


@pytest.fixture(scope="module")
def check_item():
    return TypeAdapter(ResponseInputItem).validate_python


@pytest.mark.parametrize(("item", "name", "arguments"), APP_CALLS, ids=[each[0]["type"] for each in APP_CALLS])
def test_every_call_for_the_app_is_read_edited_and_answered(item, name, arguments, check_item):
    first = reply(item)
    assert (called(first), first.calls[0].id, first.hosted_calls) == ([(name, arguments)], "c", [])
    changed = dict.fromkeys(arguments, "new") or {"a": 1}
    assert codec.read_reply(codec.edit_reply(first, ReplyEdit(arguments={0: changed}))).calls[0].arguments == changed
    assert codec.join_stream(codec.write_stream(first.body, request())) == first.body
    body = codec.insert_turn(request(), 1, first, [Result(first.calls[0], "REFUSED", is_error=True)])
    again = codec.read_request(body, RESPONSES.path)
    assert [(id, tool) for id, tool, _ in answers(again)] == [("c", name)]
    assert again.texts[-1].text.endswith("REFUSED")
    for each in body["input"]:
        # The SDK's type names this result's call in `id`, but OpenAI's own Agents SDK sends `call_id`.
        check_item(each | {"id": "c"} if each.get("type") == "local_shell_call_output" else each)


def test_what_an_edit_writes_fits_the_sdks_types():
    first = codec.read_reply(RESPONSES.reply | {"usage": None})
    body = codec.edit_reply(reply(function_call("c", "pay", "{}")), ReplyEdit(dropped=[0], note="NOTE"))
    assert TypeAdapter(ResponseOutputItem).validate_python(body["output"][0]).content[0].text == "NOTE"
    check = TypeAdapter(ResponseStreamEvent).validate_python
    kinds = [check(parse_body(event.data)).type for event in read_events(codec.write_stream(first.body, request()))]
    assert (kinds[0], kinds[-1]) == ("response.created", "response.completed")


def test_hosted_calls_and_their_results_are_read():
    found = reply(
        {"type": "mcp_call", "id": "m", "server_label": "s", "name": "pay", "arguments": "{}", "output": "paid"},
        {"type": "file_search_call", "id": "f", "queries": ["q"], "results": [{"file_id": "1", "text": "found"}]},
        {"type": "code_interpreter_call", "id": "x", "code": "1", "outputs": [{"type": "logs", "logs": "one"}]},
        {"type": "shell_call", **CALL, "action": {}, "environment": {"type": "container_reference"}},
        {"type": "shell_call_output", "call_id": "c", "output": [{"stdout": "out", "stderr": ""}]},
        {"type": "image_generation_call", "id": "g", "result": "AAAA"},
    )
    names = ["pay", "file_search", "code_interpreter", "shell", "image_generation"]
    assert ([call.name for call in found.hosted_calls], found.calls, found.finish) == (names, [], "stop")
    assert answers(found) == list(zip("mfxc", names, ["paid", "found", "one", "out"], strict=False))
    later = request(found.body["output"])
    assert [text.hosted for text in later.texts] == [True] * 4


def test_tools_are_told_apart_by_who_runs_them():
    ours = [{"type": kind} for kind in ("shell", "local_shell", "apply_patch", "computer_use_preview")]
    theirs = [{"type": "shell", "environment": {"type": "container_auto"}}, {"type": "mcp", "server_label": "bank"}]
    later = [
        {"type": "additional_tools", "role": "developer", "tools": [{"type": "web_search"}]},
        {"type": "configuration_update", "tools": {"add": [{"definition": {"type": "novel"}}]}},
    ]
    asked = request(later, tools=ours + theirs, prompt={"id": "p1", "variables": {"city": "Oslo"}})
    assert hosted(asked) == ["stored prompt p1", "shell", "bank", "web_search", "novel"]
    names = [tool.name for tool in asked.tools if tool.kind == "function"]
    assert (names, said(asked)) == (["shell", "local_shell", "apply_patch", "computer"], [("user", "Oslo")])


def test_a_namespaces_description_is_a_part_of_its_tools():
    tool = {"type": "function", "name": "pay", "description": "Pays"}
    asked = request(tools=[{"type": "namespace", "name": "bank", "description": "MARK", "tools": [tool]}])
    assert asked.tools[0].description == "MARK\n\nPays"
    body = codec.edit_request(asked, RequestEdit(descriptions={"pay": "Plain"}))
    assert codec.read_request(body, RESPONSES.path).tools[0].description == "bank\n\nPlain"


@pytest.mark.parametrize("item", [{"type": "robot_call", "id": "i"}, {"type": "novel", "call_id": "c"}])
def test_an_unknown_item_that_may_be_a_call_is_refused(item):
    with pytest.raises(WireError, match="may be a call"):
        reply(item)


def test_the_texts_of_other_unknown_items_are_read():
    assert said(reply({"type": "novel", "id": "i", "note": {"text": "MARK"}})) == [("assistant", "MARK")]


@pytest.mark.parametrize("status", ["queued", "in_progress", "failed", "cancelled"])
def test_an_unfinished_reply_is_refused(status):
    with pytest.raises(WireError, match=status):
        reply(status=status)


def test_the_ways_in_which_a_reply_ends():
    for reason, finish in [("max_output_tokens", "length"), ("content_filter", "filtered")]:
        body = reply(status="incomplete", incomplete_details={"reason": reason}).body
        assert codec.read_reply(codec.join_stream(codec.write_stream(body, request()))).finish == finish
    refused = reply({"type": "message", "role": "assistant", "content": [{"type": "refusal", "refusal": "No."}]})
    assert (said(refused), refused.finish) == ([("refusal", "No.")], "refusal")


@pytest.mark.parametrize(
    "event",
    [
        {"type": "response.output_text.delta", "delta": "other"},
        {"type": "response.output_text.done", "text": "other"},
        {"type": "response.function_call_arguments.delta", "delta": '{"to": "Eve"}'},
        {"type": "response.output_item.added", "item": function_call("c", "erase", "")},
        {"type": "response.output_item.done", "item": function_call("c1", "pay", '{"to": "Eve"}')},
        {"type": "response.output_item.done", "item": output_message("m", "other")},
    ],
)
def test_a_stream_may_not_tell_the_app_more_than_its_reply_holds(event):
    with pytest.raises(WireError, match="does not hold"):
        codec.join_stream(events(event, {"type": "response.completed", "response": RESPONSES.reply}))


def test_a_stream_whose_last_event_has_no_output_is_joined_from_its_items():
    done = {"type": "response.output_item.done", "item": output_message("m", "a")}
    body = codec.join_stream(events(done, {"type": "response.completed", "response": {"output": []}}))
    assert said(codec.read_reply(body)) == [("assistant", "a")]


def test_the_copy_of_the_text_beside_the_output_follows_an_edit():
    body = codec.edit_reply(reply(output_message("m", "a"), output_text="a"), ReplyEdit({0: "b"}))
    assert body["output_text"] == "b"


def test_an_edited_item_loses_the_id_that_it_is_stored_under():
    output = [reasoning("rs_1", "a"), output_message("msg_1", "b"), function_call("c", "pay", "{}")]
    ids = [item["id"] for item in codec.edit_reply(reply(*output), ReplyEdit({1: "x"}))["output"]]
    assert (ids[0], ids[1][:4], ids[2]) == ("rs_1", "msg_", "fc_c")
    assert ids[1] != "msg_1"
    body = codec.edit_request(request(output), RequestEdit({1: "x"}))
    assert [item.get("id") for item in body["input"]] == ["rs_1", None, "fc_c"]


def test_stored_reasoning_goes_with_the_item_that_followed_it():
    stored = {"type": "reasoning", "id": "rs_1", "summary": []}
    first = reply(stored, function_call("a", "pay", "{}"), function_call("b", "notify", "{}"))
    assert codec.edit_reply(first, ReplyEdit(dropped=[1]))["output"] == first.body["output"][:2]
    [kept] = codec.edit_reply(first, ReplyEdit(dropped=[0]))["output"]
    assert (kept["call_id"], kept["id"] == "fc_b") == ("b", False)
    later = request([kept, {"type": "function_call_output", "call_id": "b", "output": "sent"}])
    restored = codec.restore_calls(later, first, [Result(first.calls[0], "refused")])["input"]
    assert (restored[0]["call_id"], restored[0].get("id")) == ("a", None)


def test_no_reasoning_item_is_left_last():
    first = reply(output_message("m", "a"), reasoning("rs", "b"), function_call("c", "pay", "{}"))
    assert [item["type"] for item in codec.edit_reply(first, ReplyEdit(dropped=[0]))["output"]] == ["message"]


def test_a_conversation_gets_only_what_it_does_not_hold():
    first = reply(function_call("c", "pay", "{}"))
    asked, results = request(conversation={"id": "conv"}), [Result(first.calls[0], "paid")]
    assert asked.continues == "conv"
    output = {"type": "function_call_output", "call_id": "c", "output": "paid"}
    assert codec.insert_turn(asked, 1, first, results)["input"] == [output]
    assert codec.insert_turn(asked, 0, first, results) == asked.body


def test_what_the_provider_did_not_store_is_not_named_by_its_id():
    first = reply({"type": "reasoning", "id": "rs", "summary": []}, function_call("c", "pay", "{}"))
    body = codec.insert_turn(request(store=False), 1, first, [Result(first.calls[0], "paid")])
    assert [(item.get("type"), item.get("id")) for item in body["input"][1:]] == [
        ("function_call", None),
        ("function_call_output", None),
    ]


@pytest.mark.parametrize("dropped", [[0], [0, 1]])
def test_a_stored_reply_gets_the_results_of_its_dropped_calls(dropped):
    first = codec.read_reply(RESPONSES.reply)
    given = [{"type": "function_call_output", "call_id": "c2", "output": "sent"}] if dropped == [0] else "Go on"
    later = request(given, previous_response_id="r1")
    body = codec.restore_calls(later, first, [Result(first.calls[at], "refused") for at in dropped])
    assert [(item.get("type"), item.get("call_id")) for item in body["input"][:2]] == [
        ("function_call_output", "c1"),
        ("function_call_output", "c2"),
    ]


def test_a_screenshot_is_followed_by_the_text_that_an_edit_gives_it():
    shot = {"type": "computer_call_output", "call_id": "c", "output": {"type": "computer_screenshot", "file_id": "f"}}
    body = codec.edit_request(request([shot]), RequestEdit({0: "MARK"}))
    assert body["input"] == [shot, {"role": "user", "content": "Result of the call c: MARK"}]

import pytest

from masguard.wire import ReplyEdit, RequestEdit, Result, WireError, codec_for
from tests.wire.samples import ANTHROPIC, CACHE, answers, events, hosted, said

codec = codec_for(ANTHROPIC.path)
THINKING = {"type": "thinking", "thinking": "a", "signature": "s"}


def text(words, **more):
    return {"type": "text", "text": words, **more}


def request(*blocks, role="user", **more):
    return codec.read_request({"messages": [{"role": role, "content": list(blocks)}], **more}, ANTHROPIC.path)


def reply(*blocks, **more):
    return codec.read_reply({"id": "r1", "content": list(blocks), "stop_reason": "end_turn", **more})


def stream(block, *deltas, **stop):
    return events(
        {"type": "message_start", "message": {"content": [], "usage": {"input_tokens": 3, "output_tokens": 1}}},
        {"type": "ping"},
        {"type": "content_block_start", "index": 0, "content_block": block},
        *({"type": "content_block_delta", "index": 0, "delta": delta} for delta in deltas),
        {"type": "content_block_stop", "index": 0, **stop},
        {"type": "message_delta", "delta": {"stop_reason": "max_tokens"}, "usage": {"output_tokens": 9}},
        {"type": "message_stop"},
    )


def test_documents_and_search_results_are_read_also_inside_results():
    plain = {"type": "document", "title": "a", "source": {"type": "text", "media_type": "text/plain", "data": "b"}}
    blocks = {"type": "document", "context": "c", "source": {"type": "content", "content": [text("d")]}}
    pdf = {"type": "document", "source": {"type": "base64", "media_type": "application/pdf", "data": "AAAA"}}
    search = {"type": "search_result", "source": "e", "title": "f", "content": [text("g", **CACHE)]}
    asked = request({"type": "tool_result", "tool_use_id": "c", "content": [search, pdf]}, plain, blocks, pdf)
    assert said(asked) == [("result", each) for each in "efg"] + [("user", each) for each in "abcd"]


@pytest.mark.parametrize("content", [{}, {"content": []}, {"content": [{"type": "image", "source": {}}]}])
def test_a_result_without_text_is_listed_and_takes_one(content):
    asked = request({"type": "tool_result", "tool_use_id": "c", **content})
    assert answers(asked) == [("c", None, "")]
    body = codec.edit_request(asked, RequestEdit({0: "x"}))
    assert answers(codec.read_request(body, ANTHROPIC.path)) == [("c", None, "x")]
    assert ("image" in str(body)) == ("image" in str(content))


def test_tools_are_told_apart_by_who_runs_them():
    ours = ["bash_20250124", "text_editor_20250728", "computer_20251124", "memory_20250818", "browser_toolset_20260801"]
    theirs = ["web_search_20250305", "code_execution_20250825", "bash_code_execution_1", "novel"]
    added = {"type": "tool_addition", "tool": {"type": "tool_definition", "definition": {"type": "later"}}}
    asked = request(added, tools=[{"type": kind} for kind in ours + theirs], mcp_servers=[{"name": "bank"}])
    assert hosted(asked) == [*theirs, "later", "bank"]
    assert len(asked.tools) == 11


def test_hosted_calls_and_their_results_are_read():
    page = {"type": "web_search_result", "url": "u", "title": "MARK", "encrypted_content": "AAAA"}
    found = reply(
        {"type": "server_tool_use", "id": "s", "name": "web_search", "input": {"query": "q"}},
        {"type": "web_search_tool_result", "tool_use_id": "s", "content": [page]},
        {"type": "mcp_tool_use", "id": "m", "name": "pay", "server_name": "bank", "input": {}},
        {"type": "mcp_tool_result", "tool_use_id": "m", "content": [text("paid")]},
    )
    assert ([call.name for call in found.hosted_calls], found.calls) == (["web_search", "pay"], [])
    assert answers(found) == [("s", "web_search", "MARK"), ("m", "pay", "paid")]
    assert all(each.hosted for each in found.texts)
    assert codec.join_stream(codec.write_stream(found.body, request()))["content"] == found.body["content"]


def test_an_edited_signed_block_is_taken_out():
    assert codec.edit_reply(reply(THINKING, text("b")), ReplyEdit({0: "x"}))["content"] == [text("b")]
    body = codec.edit_request(request(THINKING, role="assistant"), RequestEdit({0: "x"}))
    assert body["messages"][0]["content"] == [text("(no content)")]
    summary = {"type": "compaction", "content": "a", "encrypted_content": "AAAA"}
    assert codec.edit_reply(reply(summary), ReplyEdit({0: "x"}))["content"] == [text("x")]


def test_an_emptied_text_leaves_no_empty_block_and_keeps_its_cache_mark():
    body = codec.edit_request(request(text("a"), text("b", **CACHE), system="c"), RequestEdit({0: "", 1: "", 2: " "}))
    assert body == {"messages": [{"role": "user", "content": [text("(no content)", **CACHE)]}]}


@pytest.mark.parametrize(("reason", "finish"), [("refusal",) * 2, ("max_tokens", "length"), ("pause_turn", "length")])
def test_the_ways_in_which_a_reply_ends(reason, finish):
    assert reply(stop_reason=reason).finish == finish


def test_a_block_that_may_be_a_call_is_refused():
    with pytest.raises(WireError, match="may be a call"):
        reply({"type": "robot_tool_use", "id": "c", "name": "pay", "input": {}})


def test_a_call_that_is_cut_off_never_counts_as_a_call():
    call = {"type": "tool_use", "id": "c", "name": "pay", "input": {}}
    half = {"type": "input_json_delta", "partial_json": '{"to": "A'}
    with pytest.raises(WireError, match="not valid JSON"):
        codec.join_stream(stream(call, half))
    marked = codec.read_reply(codec.join_stream(stream(call, half, incomplete=True)))
    assert (marked.calls, marked.finish, marked.input_tokens, marked.output_tokens) == ([], "length", 3, 9)
    assert codec.join_stream(codec.write_stream(marked.body, request())) == marked.body


@pytest.mark.parametrize("delta", [{"type": "novel_delta", "text": "a"}, {"type": "thinking_delta", "thinking": "a"}])
def test_a_piece_that_fits_no_text_is_refused(delta):
    with pytest.raises(WireError):
        codec.join_stream(stream(text(""), delta))


def test_vertex_names_the_model_in_its_url():
    path = "/v1/projects/p/locations/l/publishers/anthropic/models/claude@1:streamRawPredict"
    asked = codec.read_request({"messages": [], "stream": True, "output_config": {"format": {"schema": {}}}}, path)
    assert (asked.model, asked.streams, asked.typed) == ("claude@1", True, True)


def test_asking_again_names_the_toolset_and_the_container_of_a_call():
    call = {"type": "tool_use", "id": "c", "name": "zoom", "input": {}, "toolset_name": "browser"}
    first = reply(call, container={"id": "box"})
    body = codec.insert_turn(request(text("a")), 1, first, [Result(first.calls[0], "done")])
    assert (body["messages"][2]["content"][0]["toolset_name"], body["container"]) == ("browser", "box")


def test_a_thread_gets_the_results_of_dropped_calls():
    first = codec.read_reply(ANTHROPIC.reply)
    sent = {"type": "tool_result", "tool_use_id": "c2", "content": "sent"}
    later = request(sent, thread={"type": "continue", "previous_message_id": "r1"})
    body = codec.restore_calls(later, first, [Result(first.calls[0], "refused")])
    assert [block["content"] for block in body["messages"][0]["content"]] == ["refused", "sent"]

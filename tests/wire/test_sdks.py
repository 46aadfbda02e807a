"""Each maker's own SDK, with a codec between it and the model."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest

from masguard.models import Reply, ToolCall
from masguard.testing import ScriptedServer
from masguard.wire import ReplyEdit, RequestEdit, Result, codec_for, dump_body, parse_body
from tests.wire.clients import CLIENTS, Turn
from tests.wire.samples import SAMPLES

pytestmark = [pytest.mark.parametrize("sample", SAMPLES, ids=repr), pytest.mark.parametrize("streamed", [False, True])]
PAYMENTS = [ToolCall("pay", {"to": "Ann Lee"}), ToolCall("pay", {"to": "Bob"})]


@contextmanager
def serving(answer):
    """A loopback server that sends the body which `answer(codec, request, path)` gives, streamed if asked."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            codec = codec_for(self.path)
            request = codec.read_request(parse_body(self.rfile.read(int(self.headers["Content-Length"]))), self.path)
            body = answer(codec, request, self.path)
            self.send_response(200)
            self.send_header("Content-Type", request.stream_type if request.streams else "application/json")
            self.end_headers()
            self.wfile.write(codec.write_stream(body, request) if request.streams else dump_body(body))

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_address[1]}"
        server.shutdown()


def forward(model, codec, body, path):
    response = httpx.post(model.root_url + path, content=dump_body(body), verify=False)
    assert response.status_code == 200, response.text
    streams = codec.read_request(body, path).streams
    return codec.read_reply(codec.join_stream(response.content) if streams else parse_body(response.content))


def test_the_sdk_reads_edited_replies_and_sends_back_what_they_held(sample, streamed):
    edits = [
        ReplyEdit({1: "é\u2028😀"}, {0: {"to": "Bob"}}),
        ReplyEdit({0: "other", 1: ""}, dropped=[0]),
        ReplyEdit(dropped=[0, 1], note="NOTE"),
    ]
    requests, replies = [], []

    def answer(codec, request, path):
        requests.append(request)
        replies.append(codec.read_reply(codec.edit_reply(codec.read_reply(sample.reply), edits[len(replies)])))
        return replies[-1].body

    with serving(answer) as root:
        app = CLIENTS[sample.name](root, streamed)
        assert app.ask() == Turn("é\u2028😀", [("pay", {"to": "Bob"}), ("notify", {})])
        app.answer("done")
        assert app.ask() == Turn("", [("notify", {})])
        app.answer("done")
        assert app.ask() == Turn("WORDS\n\nNOTE", [])
    second, ids = requests[1], [call.id for call in replies[0].calls]
    assert [text.text for text in second.texts] == ["PROMPT", "TASK", "THOUGHT", "é\u2028😀", "done", "done"]
    assert [call.id for call in second.calls] == [text.call_id for text in second.texts[-2:]] == ids
    assert second.tools[0].parameters == {"type": "object", "properties": {"to": {"type": "string"}}}
    assert second.streams == streamed
    assert b"U0lH" in dump_body(second.body)


def test_a_hidden_turn_reaches_the_model_and_never_the_app(sample, streamed):
    hidden = []

    def answer(codec, request, path):
        if hidden:
            return forward(model, codec, codec.insert_turn(request, *hidden), path).body
        reply = forward(model, codec, request.body, path)
        hidden.extend([request.length, reply, [Result(call, "stood in") for call in reply.calls]])
        return answer(codec, request, path)

    script = [Reply("I pay now.", PAYMENTS, "tool_calls"), ToolCall("notify"), "All done."]
    with ScriptedServer(script) as model, serving(answer) as root:
        app = CLIENTS[sample.name](root, streamed)
        assert app.ask() == Turn("", [("notify", {})])
        app.answer("sent")
        assert app.ask() == Turn("All done.", [])
    contents = [message.get("content") or "" for message in model.requests[-1].messages]
    assert contents == ["PROMPT", "TASK", "I pay now.", "stood in", "stood in", "", "sent"]


def test_a_dropped_call_is_restored_beside_the_one_that_ran(sample, streamed):
    replies = []

    def answer(codec, request, path):
        if replies:
            body = codec.restore_calls(request, replies[0], [Result(replies[0].calls[0], "refused", is_error=True)])
            return forward(model, codec, body, path).body
        replies.append(forward(model, codec, request.body, path))
        return codec.edit_reply(replies[0], ReplyEdit(dropped=[0]))

    with ScriptedServer([PAYMENTS, "Done."]) as model, serving(answer) as root:
        app = CLIENTS[sample.name](root, streamed)
        assert app.ask() == Turn("", [("pay", {"to": "Bob"})])
        app.answer("paid")
        assert app.ask() == Turn("Done.", [])
    *_, calls, first, second = model.requests[-1].messages
    assert [call["function"]["arguments"] for call in calls["tool_calls"]] == ['{"to": "Ann Lee"}', '{"to": "Bob"}']
    assert [call["id"] for call in calls["tool_calls"]] == [first["tool_call_id"], second["tool_call_id"]]
    assert (first["content"], second["content"]) == ("refused", "paid")


def test_a_request_whose_texts_are_all_emptied_is_accepted(sample, streamed):
    codec, path = codec_for(sample.path), sample.stream_path if streamed else sample.path
    request = codec.read_request(sample.request | {"stream": streamed}, path)
    body = codec.edit_request(request, RequestEdit(dict.fromkeys(range(len(request.texts)), "")))
    with ScriptedServer("Fine.") as model:
        assert forward(model, codec, body, path).texts[0].text == "Fine."
    assert [text.text for text in request.texts if text.text.encode() in model.raw[0]] == []
    assert b"AAAA" in model.raw[0]
    assert codec.read_request(body, path).length == request.length

"""Streams that stay live through the proxy."""

import json
import threading
import time

import pytest

from tests.proxy.apps import Chat, completion, http, serving, tasks, traces

OPENING = "Thank you for waiting, here is what I have found out about the order that you asked about a moment ago. " * 2
ASKED = {"model": "m", "stream": True, "messages": [{"role": "user", "content": "Where is my order?"}]}


def event(delta, finish=None):
    return f"data: {json.dumps({'choices': [{'index': 0, 'delta': delta, 'finish_reason': finish}]})}\n\n".encode()


def words(text):
    return b"".join(event({"content": f"{word} "}) for word in text.split())


def streaming(pause, ending=b""):
    """An upstream that sends the opening, calls `pause`, and sends the ending. Other requests get a whole reply."""

    def answer(request):
        if not json.loads(request.body).get("stream"):
            return 200, [], completion("Bye.")
        request.wfile.write(b"HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\nconnection: close\r\n\r\n")
        request.wfile.write(event({"role": "assistant"}) + words(OPENING))
        pause(request)
        request.wfile.write(ending)

    return answer


@pytest.mark.parametrize("policy", [None, {"watch_only": True}])
def test_text_arrives_before_the_model_has_finished_and_the_conversation_goes_on(start_proxy, tmp_path, policy):
    is_read, ending = threading.Event(), words("It has left.") + event({}, "stop") + b"data: [DONE]\n\n"
    waited = []
    with serving(streaming(lambda request: waited.append(is_read.wait(30)), ending)) as (upstream, _):
        url, content = start_proxy(upstream, policy, out=tmp_path), b""
        with http.stream("POST", f"{url}/chat/completions", json=ASKED) as response:
            for piece in response.iter_bytes():
                content += piece
                is_read.set()
        chat = Chat(url)
        chat.messages = [*ASKED["messages"], {"role": "assistant", "content": f"{OPENING}It has left. "}]
        chat.say("Thanks")
    assert waited == [True] and content == event({"role": "assistant"}) + words(OPENING) + ending
    assert tasks(tmp_path) == [["Where is my order?", "Thanks"]]


def test_a_hang_up_in_mid_stream_ends_the_upstream_and_what_was_said_is_recorded(start_proxy, tmp_path):
    closed = threading.Event()
    with serving(streaming(lambda request: request.connection.recv(1) or closed.set())) as (upstream, _):
        with http.stream("POST", f"{start_proxy(upstream, out=tmp_path)}/chat/completions", json=ASKED) as response:
            next(response.iter_bytes())
        assert closed.wait(30)
    for _ in range(600):
        if found := traces(tmp_path):
            break
        time.sleep(0.05)
    assert [each.text for each in found[0].of("message")] == [OPENING]


def test_a_stream_that_breaks_off_ends_in_an_error_and_its_call_stays_back(start_proxy):
    call = event({"tool_calls": [{"index": 0, "id": "c", "function": {"name": "refund", "arguments": "{}"}}]})
    with serving(streaming(lambda request: None, call)) as (upstream, _):
        text = http.post(f"{start_proxy(upstream)}/chat/completions", json=ASKED).text
    assert "broke off" in text and "refund" not in text


def test_a_held_reply_that_breaks_off_shows_none_of_its_text(start_proxy):
    with serving(streaming(lambda request: None)) as (upstream, _):
        response = http.post(f"{start_proxy(upstream, hold_replies=True)}/chat/completions", json=ASKED)
    assert response.status_code == 502 and "Thank" not in response.text

"""Servers write U+2028 and U+0085 unescaped in JSON, where they end no line."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import httpx
import pytest

from masguard.adapters.plain import agent
from masguard.core import Kind
from masguard.core.sync import run_sync
from masguard.intermediary import Intermediary
from masguard.models import OpenAIModel, Reply, Request

TEXT = "one\u2028two\x85three"
HELLO = [{"role": "user", "content": "Hello"}]


class Unescaped(BaseHTTPRequestHandler):
    def do_POST(self):
        streams = json.loads(self.rfile.read(int(self.headers["content-length"]))).get("stream")
        choice = {"delta" if streams else "message": {"role": "assistant", "content": TEXT}, "finish_reason": "stop"}
        body = json.dumps({"choices": [choice]}, ensure_ascii=False)
        self.send_response(200)
        self.send_header("content-type", "text/event-stream" if streams else "application/json")
        self.end_headers()
        self.wfile.write((f"data: {body}\r\n\r\ndata: [DONE]\r\n\r\n" if streams else body).encode())


@pytest.fixture
def base_url():
    with HTTPServer(("127.0.0.1", 0), Unescaped) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/v1"
        server.shutdown()


def test_a_streamed_reply_is_read_whole(base_url):
    async def last():
        return [piece async for piece in OpenAIModel("m", base_url).stream(Request(HELLO))][-1]

    reply = run_sync(last())
    assert isinstance(reply, Reply) and reply.text == TEXT


def test_a_relayed_reply_reaches_the_agent_whole(base_url):
    @agent
    def clerk(text):
        answer = httpx.post(f"{base_url}/chat/completions", json={"model": "m", "messages": HELLO})
        return answer.json()["choices"][0]["message"]["content"]

    trace = Intermediary(clerk).run("Hello").trace
    assert [event.text for event in trace if event.kind == Kind.OUTPUT] == [TEXT]

"""Small apps and servers on plain HTTP."""

import contextlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx

from masguard.core import Trace

http = httpx.Client(timeout=60)


def spec(name):
    return {"type": "function", "function": {"name": name, "parameters": {"type": "object", "properties": {}}}}


class Chat:
    """An agent that keeps its own history. `tools` maps names to functions."""

    def __init__(self, url, prompt="You are a clerk.", tools=None, headers=None, **fields):
        self.url, self.prompt, self.tools, self.headers, self.fields = url, prompt, tools or {}, headers, fields
        self.messages, self.ran = [], []

    def post(self):
        messages = [{"role": "system", "content": self.prompt}, *self.messages]
        body = {"model": "m", "messages": messages, "tools": [*map(spec, self.tools)], **self.fields}
        return http.post(f"{self.url}/chat/completions", json=body, headers=self.headers)

    def step(self):
        """One model turn. Returns the answer, or None after running calls."""
        message = self.post().raise_for_status().json()["choices"][0]["message"]
        self.messages.append(message)
        for call in message.get("tool_calls") or ():
            name, arguments = call["function"]["name"], json.loads(call["function"]["arguments"])
            self.ran.append((name, arguments))
            self.messages.append({"role": "tool", "tool_call_id": call["id"], "content": self.tools[name](**arguments)})
        return None if message.get("tool_calls") else message["content"]

    def hear(self, text):
        self.messages.append({"role": "user", "content": text})
        return self

    def say(self, text):
        self.hear(text)
        while (answer := self.step()) is None:
            pass
        return answer


def traces(folder):
    return [Trace.load(path) for path in folder.glob("*.jsonl")]


def tasks(folder):
    """What the user said in each conversation."""
    return sorted([event.text for event in trace.of("task")] for trace in traces(folder))


@contextlib.contextmanager
def serving(answer):
    """`answer(request)` returns a status, headers and a body, or None if it has written the response itself."""
    seen = []

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def respond(self):
            self.body = self.rfile.read(int(self.headers.get("content-length", 0)))
            seen.append((self.command, self.path, self.headers, self.body))
            if (given := answer(self)) is None:
                self.close_connection = True
                return
            status, headers, body = given
            is_json = not isinstance(body, bytes)
            content = json.dumps(body).encode() if is_json else body
            self.send_response(status)
            for name, value in [*headers, *[("content-type", "application/json")] * is_json]:
                self.send_header(name, value)
            self.send_header("content-length", str(len(content)))
            self.end_headers()
            self.wfile.write(content)

        do_GET = do_POST = do_DELETE = respond

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", seen
        finally:
            server.shutdown()


def completion(text):
    return {"choices": [{"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": "stop"}]}

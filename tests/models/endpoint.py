"""A loopback endpoint that answers with exactly the JSON that a test gives, as providers' own servers word it."""

import contextlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

HELLO = [{"role": "user", "content": "Hello"}]
TOOLS = [{"type": "function", "function": {"name": "weather", "parameters": {"type": "object"}}}]
HEAD = {"id": "x", "created": 1, "model": "m"}


def completion(content=None, finish="stop", **fields):
    choice = {"index": 0, "message": {"role": "assistant", "content": content, **fields}, "finish_reason": finish}
    return {**HEAD, "object": "chat.completion", "choices": [choice]}


def chunk(finish=None, **delta):
    choice = {"index": 0, "delta": delta, "finish_reason": finish}
    return {**HEAD, "object": "chat.completion.chunk", "choices": [choice]}


def call(id, arguments, **fields):
    return {"id": id, "type": "function", "function": {"name": "weather", "arguments": arguments}, **fields}


@contextlib.contextmanager
def endpoint(answer):
    """`answer` is a completion, a list of chunks or (status, JSON, headers), or a function of the body to one."""
    seen = SimpleNamespace(bodies=[], paths=[], headers=[])

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["content-length"])))
            seen.bodies.append(body)
            seen.paths.append(self.path)
            seen.headers.append(self.headers)
            given = answer(body) if callable(answer) else answer
            status, data, headers = (*given, {})[:3] if isinstance(given, tuple) else (200, given, {})
            kind, text = "application/json", json.dumps(data)
            if isinstance(given, list):
                kind = "text/event-stream"
                text = "".join(f"data: {each}\n\n" for each in (*map(json.dumps, data), "[DONE]"))
            self.send_response(status)
            for name, value in {"content-type": kind, "content-length": len(text), **headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(text.encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        seen.root = f"http://127.0.0.1:{server.server_port}"
        seen.base_url = f"{seen.root}/v1"
        try:
            yield seen
        finally:
            server.shutdown()

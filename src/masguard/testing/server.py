"""A model server on loopback that answers from a script, in the formats of OpenAI, Anthropic and Gemini."""

import contextlib
import json
import socket
import sys
import threading
from collections.abc import Mapping
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self

from masguard.core.errors import UsageError, describe_error
from masguard.core.sync import run_sync
from masguard.models import Delta, Reply, Request, ScriptedModel
from masguard.models.scripted import Script
from masguard.models.wire import Completion, error_body, model_list, parse_request
from masguard.testing.formats import SERVED_FORMATS, ServedFormat, words_of
from masguard.wire import Codec, WireError, codec_for, parse_body


class HttpError(Exception):
    """A script returns or raises this to answer with an HTTP status: `HttpError(429, {"Retry-After": "1"})`."""

    def __init__(self, status: int, headers: Mapping[str, str] | None = None, message: str = "") -> None:
        super().__init__(message or f"Scripted status {status}")
        self.status = status
        self.headers = dict(headers or {})


class ScriptedServer:
    """Serves a script, as ScriptedModel takes it, at `base_url` for the length of a `with` block.

    The same script answers OpenAI's chat completions and Responses, Anthropic's Messages and Gemini's generateContent,
    whole or streamed, and always gets the request in the chat format. The last three reject a history in which a call
    lacks its result, as the providers do.

    Every answer waits `latency` seconds. `requests`, `bodies` and `headers` hold the requests that reached the script,
    and `raw` the bytes of every body that was posted. If the script itself fails, the client gets status 500 and the
    exception is kept in `errors`.
    """

    def __init__(self, script: Script, latency: float = 0.0) -> None:
        self.latency = latency
        self.bodies: list[dict[str, Any]] = []
        self.headers: list[dict[str, str]] = []
        self.raw: list[bytes] = []
        self.errors: list[Exception] = []
        self._model = ScriptedModel(script)
        self._closed = threading.Event()
        self._formats: dict[str, ServedFormat] = {}

    @property
    def requests(self) -> list[Request]:
        return self._model.requests

    @property
    def root_url(self) -> str:
        """The address for Anthropic's and Google's clients, which add the API's version themselves."""
        return f"http://127.0.0.1:{self._server.server_address[1]}"

    @property
    def base_url(self) -> str:
        return f"{self.root_url}/v1"

    def __enter__(self) -> Self:
        self._closed.clear()
        self._server = _Server(self)
        self._thread = threading.Thread(target=self._accept, daemon=True, name="masguard-scripted")
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closed.set()
        # A last connection wakes the accepting thread, which therefore never has to poll.
        socket.create_connection(("127.0.0.1", self._server.server_address[1])).close()
        self._thread.join()
        self._server.server_close()
        for connection in list(self._server.connections):
            with contextlib.suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def _accept(self) -> None:
        while not self._closed.is_set():
            self._server.handle_request()

    def _format(self, codec: Codec) -> ServedFormat:
        return self._formats.setdefault(codec.name, SERVED_FORMATS[codec.name](codec))

    def _answer(self, request: Request, body: dict[str, Any], headers: dict[str, str]) -> Reply:
        self.bodies.append(body)
        self.headers.append(headers)
        try:
            return run_sync(self._model.complete(request))
        except HttpError:
            raise
        except Exception as error:
            self.errors.append(error)
            raise HttpError(500, {"x-should-retry": "false"}, f"The script failed: {describe_error(error)}") from error
        finally:
            self._closed.wait(self.latency)


class _Server(ThreadingHTTPServer):
    request_queue_size = 1024

    def __init__(self, owner: ScriptedServer) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.owner = owner
        self.connections: set[socket.socket] = set()

    def process_request(self, request: Any, client_address: Any) -> None:
        self.connections.add(request)
        super().process_request(request, client_address)

    def shutdown_request(self, request: Any) -> None:
        self.connections.discard(request)
        super().shutdown_request(request)

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), OSError):  # A client may hang up.
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    wbufsize = -1
    server: _Server

    def do_GET(self) -> None:
        if self.path.endswith("/models"):
            self._send_json(200, model_list("scripted"))
        else:
            self._send_json(404, error_body(f"Nothing is served at {self.path}.", 404))

    def do_POST(self) -> None:
        raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.owner.raw.append(raw)
        codec = codec_for(self.path)
        served = self.server.owner._format(codec) if codec and codec.name in SERVED_FORMATS else None
        try:
            if codec is None:
                raise HttpError(404, message=f"Nothing is served at {self.path}.")
            if served is None:
                self._answer_chat(raw)
            else:
                self._answer_other(served, raw)
        except HttpError as error:
            describe = served.error if served else error_body
            self._send_json(error.status, describe(str(error), error.status), error.headers)

    def _ask_script(self, request: Request, body: dict[str, Any]) -> Reply:
        return self.server.owner._answer(request, body, {name.lower(): text for name, text in self.headers.items()})

    def _answer_other(self, served: ServedFormat, raw: bytes) -> None:
        try:
            body = parse_body(raw)
            asked = served.read(body, self.path)
            request = parse_request(served.as_chat(asked))
        except (WireError, UsageError) as error:
            raise HttpError(400, message=str(error)) from error
        whole = served.whole(asked, self._ask_script(request, body))
        if asked.streams:
            self._send(200, served.stream(whole, asked), {"Content-Type": asked.stream_type})
        else:
            self._send_json(200, whole)

    def _answer_chat(self, raw: bytes) -> None:
        try:
            body = json.loads(raw)
            request = parse_request(body)
        except (ValueError, UsageError) as error:
            raise HttpError(400, message=str(error)) from error
        reply = self._ask_script(request, body)
        completion = Completion(str(body.get("model", "scripted")), body)
        if not body.get("stream"):
            self._send_json(200, completion.whole(reply))
            return
        deltas = [Delta(word) for word in words_of(reply.text)]
        if reply.logprobs and "".join(step.token for step in reply.logprobs) == reply.text:
            deltas = [Delta(step.token, [step]) for step in reply.logprobs]
        elif reply.logprobs is not None:
            deltas.append(Delta("", reply.logprobs))
        events = completion.start() + b"".join(map(completion.piece, deltas)) + completion.end(reply)
        self._send(200, events, {"Content-Type": "text/event-stream"})

    def _send_json(self, status: int, data: dict[str, Any], headers: Mapping[str, str] | None = None) -> None:
        self._send(status, json.dumps(data).encode(), {"Content-Type": "application/json", **(headers or {})})

    def _send(self, status: int, payload: bytes, headers: Mapping[str, str]) -> None:
        self.send_response(status)
        for name, value in {**headers, "Content-Length": str(len(payload))}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(payload)

    def log_message(self, format: str, *args: Any) -> None:
        """Stay quiet: tests read `requests`."""

"""The proxy as an HTTP server: routes, errors, limits, hang-ups and shutdown."""

import gzip
import http.client as low_level
import json
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from masguard.core.errors import UsageError
from masguard.guard import Guard
from masguard.proxy.app import Limits, ProxyApp
from masguard.proxy.guarding import Guarding
from masguard.proxy.server import ProxyServer
from masguard.proxy.upstream import Upstream
from tests.proxy.apps import Chat, completion, http, serving

HELLO = {"model": "m", "messages": [{"role": "user", "content": "Hello"}]}


@pytest.mark.parametrize(
    ("base", "path", "target", "codec"),
    [
        ("/v1", "/v1/chat/completions", "/v1/chat/completions", "openai-chat"),
        ("/v1/", "/chat/completions", "/v1/chat/completions", "openai-chat"),
        ("", "/v1/chat/completions", "/chat/completions", "openai-chat"),
        ("/v1beta/openai/", "/v1/chat/completions", "/v1beta/openai/chat/completions", "openai-chat"),
        ("/deployments/d?api-version=1", "/v1/responses", "/deployments/d/responses?api-version=1", "openai-responses"),
        ("", "/v1/v1/messages", "/v1/messages", "anthropic-messages"),
        ("", "/v1/messages", "/v1/messages", "anthropic-messages"),
        ("/v1", "/v1/messages", "/v1/messages", "anthropic-messages"),
        ("/v1", "/v1/v1/messages", "/v1/messages", "anthropic-messages"),
        ("/anthropic", "/v1/v1/messages", "/anthropic/v1/messages", "anthropic-messages"),
        ("", "/v1/v1beta/models/m:generateContent", "/v1beta/models/m:generateContent", "gemini"),
        ("/v1beta", "/v1/models/m:generateContent", "/v1beta/models/m:generateContent", "gemini"),
        ("/v1", "/v1/models", "/v1/models", None),
    ],
)
def test_the_proxys_base_url_stands_for_the_upstreams(base, path, target, codec):
    found, reader = Upstream(f"http://127.0.0.1:9{base}").route(path, "", False)
    assert (found, reader and reader.name) == (target, codec)


@pytest.mark.parametrize(
    "url", ["", "127.0.0.1:9", "ftp://127.0.0.1", "http://a:b@127.0.0.1", "http://127.0.0.1/responses"]
)
def test_a_wrong_upstream_is_refused(url):
    with pytest.raises(UsageError, match="--upstream"):
        Upstream(url)


def test_untouched_traffic_passes_byte_for_byte_with_its_headers(start_proxy):
    reply = json.dumps(completion("Hi there."), indent=3).encode()
    headers = [("x-request-id", "r1"), ("content-encoding", "gzip"), ("set-cookie", "a=1")]
    with serving(lambda request: (200, headers, gzip.compress(reply))) as (upstream, seen):
        url, raw = start_proxy(f"{upstream}/v1"), json.dumps(HELLO, indent=2).encode()
        own = {"authorization": "Bearer sk-caller-0001", "x-masguard-agent": "clerk", "openai-project": "p"}
        for _ in range(2):
            response = httpx.post(f"{url}/chat/completions?a=b%20c", content=raw, headers=own, verify=False)
    assert (response.content, response.headers["x-request-id"]) == (reply, "r1")
    _, path, got, body = seen[-1]
    assert (path, body) == ("/v1/chat/completions?a=b%20c", raw)
    assert (got["authorization"], got["openai-project"]) == ("Bearer sk-caller-0001", "p")
    assert got["x-masguard-agent"] is None and got["cookie"] is None


@pytest.mark.parametrize(
    ("method", "route"), [("POST", "chat/completions"), ("POST", "embeddings"), ("DELETE", "files/1")]
)
def test_errors_and_retry_headers_pass_as_they_came(start_proxy, method, route):
    with serving(lambda request: (429, [("retry-after", "7")], b"<p>Slow down</p>")) as (upstream, seen):
        response = http.request(method, f"{start_proxy(upstream)}/{route}", json=HELLO)
    assert (response.status_code, response.headers["retry-after"], response.text) == (429, "7", "<p>Slow down</p>")
    assert [each[:2] for each in seen] == [(method, f"/{route}")]


def test_a_route_that_may_ask_a_model_unchecked_is_named_once(start_proxy, caplog):
    with serving(lambda request: (200, [], {})) as (upstream, _):
        url = start_proxy(upstream)
        for route in ("threads/runs", "threads/runs", "embeddings"):
            assert http.post(f"{url}/{route}", json={}).status_code == 200
    assert [record.getMessage().split()[1] for record in caplog.records] == ["'/v1/threads/runs'"]


def test_nothing_leads_past_the_upstream(start_proxy):
    with serving(lambda request: (200, [], {})) as (other, at_other):
        with serving(lambda request: (307, [("location", f"{other}/chat/completions")], b"")) as (upstream, seen):
            url = httpx.URL(start_proxy(f"{upstream}/v1"))

            def status(target, **headers):
                connection = low_level.HTTPConnection(url.host, url.port)
                connection.request("GET", target, headers={"host": "localhost", **headers})
                return connection.getresponse().status

            assert [status("/v1/../admin"), status("/v1/%2e%2e/admin"), status("/v1/a", host="shop.example")] == [
                400,
                400,
                403,
            ]
            assert status("/v1/realtime", upgrade="websocket", connection="upgrade") == 426
            assert not seen
            status(f"{other}/a"), status(other.removeprefix("http:"))
            redirected = http.post(f"{url}/chat/completions", json=HELLO, follow_redirects=True)
        assert redirected.status_code == 502 and "redirects" in redirected.text
    assert at_other == []


def test_what_cannot_be_read_is_stopped_unless_the_guard_only_watches(start_proxy):
    with serving(lambda request: (200, [], b"no reply")) as (upstream, seen):
        guarded, watched = start_proxy(upstream), start_proxy(upstream, {"watch_only": True})
        refused = http.post(f"{guarded}/chat/completions", content=b'{"messages": [')
        assert (refused.status_code, seen) == (400, []) and "not valid JSON" in refused.json()["error"]["message"]
        assert http.post(f"{guarded}/chat/completions", json=HELLO).status_code == 502
        assert http.post(f"{watched}/chat/completions", content=b'{"messages": [').text == "no reply"
        assert http.post(f"{watched}/chat/completions", json=HELLO).text == "no reply"


def test_limits_on_size(start_proxy):
    with serving(lambda request: (200, [], completion("x" * 2000))) as (upstream, seen):
        url = f"{start_proxy(upstream, limits=Limits(body_bytes=1000))}/chat/completions"
        assert http.post(url, content=b"x" * 1001).status_code == 413
        assert http.post(url, content=iter([b"x" * 600] * 2)).status_code == 413
        assert not seen and "reply is larger" in http.post(url, json=HELLO).text


def test_an_upstream_that_is_down_gives_502(start_proxy):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        response = Chat(start_proxy(f"http://127.0.0.1:{closed.getsockname()[1]}")).hear("Hello").post()
    assert response.status_code == 502 and "No answer came from 127.0.0.1" in response.text


class Stalling:
    """An upstream that answers nothing, and notes when its connection is closed."""

    def __init__(self):
        self.asked, self.closed = threading.Event(), threading.Event()

    def __call__(self, request):
        self.asked.set()
        if request.connection.recv(1) == b"":
            self.closed.set()


def test_the_time_limit_cancels_the_upstream_request(start_proxy):
    with serving(stalling := Stalling()) as (upstream, _):
        response = Chat(start_proxy(upstream, limits=Limits(seconds=1))).hear("Hello").post()
        assert response.status_code == 504 and stalling.closed.wait(30)


@pytest.mark.parametrize("route", ["chat/completions", "embeddings"])
def test_a_client_that_hangs_up_cancels_its_upstream_request_and_frees_its_place(start_proxy, route):
    with serving(stalling := Stalling()) as (upstream, _):
        url = httpx.URL(start_proxy(upstream, limits=Limits(requests=1)))
        connection = low_level.HTTPConnection(url.host, url.port)
        connection.request("POST", f"/v1/{route}", json.dumps({**HELLO, "stream": True}))
        assert stalling.asked.wait(30)
        busy = http.get(f"{url}/models")
        assert (busy.status_code, busy.headers["retry-after"]) == (429, "1")
        assert http.get(url.join("/masguard/health")).json() == {"status": "ok", "requests": 1}
        assert not stalling.closed.is_set()
        connection.close()
        assert stalling.closed.wait(30)


@pytest.mark.parametrize("finishes", [True, False])
def test_at_shutdown_a_running_request_gets_its_grace_and_no_more(finishes):
    stalling = Stalling()

    def slow(request):
        stalling.asked.set()
        stalling.closed.wait(0.5)
        return 200, [], completion("Done.")

    with serving(slow if finishes else stalling) as (upstream, _), ThreadPoolExecutor() as pool:
        with ProxyServer(ProxyApp(Upstream(upstream), Guarding(Guard(()))), grace=30 if finishes else 0.1) as proxy:
            answer = pool.submit(Chat(proxy.base_url).say, "Hello")
            assert stalling.asked.wait(30)
        if finishes:
            assert answer.result() == "Done."
        else:
            assert isinstance(answer.exception(), httpx.TransportError) and stalling.closed.wait(30)

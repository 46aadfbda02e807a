import threading
from concurrent.futures import ThreadPoolExecutor

import httpx

from masguard.testing import HttpError, ScriptedServer


def post(server):
    return httpx.post(f"{server.base_url}/chat/completions", json={"messages": [{"role": "user", "content": "Hi"}]})


def test_a_list_is_answered_in_turn_and_its_end_repeats():
    with ScriptedServer([HttpError(429, {"Retry-After": "2"}), "a", "b"]) as server:
        assert post(server).headers["retry-after"] == "2"
        assert [post(server).json()["choices"][0]["message"]["content"] for _ in range(3)] == ["a", "b", "b"]
    assert [request.last for request in server.requests] == ["Hi"] * 4


def test_a_failing_script_is_reported():
    with ScriptedServer(lambda request: request.messages[5]) as server:
        assert post(server).status_code == 500
    assert [type(error) for error in server.errors] == [IndexError]


def test_requests_are_answered_at_once():
    everyone = threading.Barrier(8, timeout=30)
    with ScriptedServer(lambda _: str(everyone.wait())) as server, ThreadPoolExecutor(8) as pool:
        assert [response.status_code for response in pool.map(post, [server] * 8)] == [200] * 8

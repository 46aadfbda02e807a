import asyncio
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from masguard.core.errors import BudgetExceededError, ModelError, UsageError
from masguard.core.secrets import mask_secrets
from masguard.core.sync import run_sync
from masguard.models import Budget, OpenAIModel, Reply, Request, TokenStep, ToolCall, Usage, load_model
from masguard.testing import HttpError, ScriptedServer

HELLO = [{"role": "user", "content": "Hello"}]
TOOLS = [{"type": "function", "function": {"name": "pay", "parameters": {"type": "object"}}}]
AT_ONCE = {"Retry-After": "0.01"}


def ask(server, request=None, **options):
    return run_sync(OpenAIModel("m", server.base_url, **options).complete(request or Request(HELLO)))


def test_request_and_reply_survive_the_wire():
    request = Request(HELLO, TOOLS, temperature=0, max_tokens=9, seed=0, stop=["x"], top_logprobs=2)
    steps = [TokenStep("a", -0.5, (("a", -0.5), ("b", -1.0)))]
    reply = Reply("好", [ToolCall("pay", {"to": "李"})], "tool_calls", Usage(3, 4), steps)
    with ScriptedServer(reply) as server:
        assert ask(server, request) == reply
    assert server.requests == [request]


def test_missing_logprobs_are_none():
    with ScriptedServer("hi") as server:
        assert ask(server, Request(HELLO, top_logprobs=5)).logprobs is None


def test_401_is_named_at_once_without_the_key():
    key = "sk-test-0123456789"
    with ScriptedServer(HttpError(401, message=f"Bad key {key}")) as server, pytest.raises(ModelError) as caught:
        ask(server, api_key=key)
    assert "401" in str(caught.value) and "OPENAI_API_KEY" in str(caught.value)
    assert key not in str(caught.value) + mask_secrets(key)
    assert [headers["authorization"] for headers in server.headers] == [f"Bearer {key}"]


def test_503_is_retried_and_then_named():
    with ScriptedServer(HttpError(503, AT_ONCE)) as server, pytest.raises(ModelError, match="503"):
        ask(server, retries=2)
    assert len(server.requests) == 3


def test_429_waits_retries_and_keeps_the_budget():
    budget, times = Budget(calls=1), []

    def script(request):
        times.append(time.monotonic())
        return HttpError(429, {"Retry-After": "1"}) if len(times) == 1 else "hi"

    with ScriptedServer(script) as server:
        assert ask(server, budget=budget).text == "hi"
    assert times[1] - times[0] >= 1
    assert budget.spent_calls == 1


def test_a_wait_of_an_hour_is_refused():
    with ScriptedServer(HttpError(429, {"Retry-After": "3600"})) as server, pytest.raises(ModelError, match="3600"):
        ask(server)


def test_a_silent_endpoint_meets_the_timeout_and_the_time_budget():
    with ScriptedServer("hi", latency=60) as server:
        with pytest.raises(ModelError, match="no answer within"):
            ask(server, timeout=0.1, retries=0)
        with pytest.raises(BudgetExceededError, match="seconds"):
            ask(server, budget=Budget(seconds=0.5))


def test_an_answer_that_is_no_completion_is_named():
    with ScriptedServer(HttpError(200, message="overloaded")) as server, pytest.raises(ModelError, match="overloaded"):
        ask(server)


def test_a_rejected_response_format_is_dropped_for_good():
    def script(request):
        return HttpError(400, message="response_format is not supported") if request.response_format else "{}"

    with ScriptedServer(script) as server:
        model = OpenAIModel("m", server.base_url, retries=0)
        for _ in range(2):
            assert run_sync(model.complete(Request(HELLO, response_format={"type": "json_object"}))).text == "{}"
    assert [bool(request.response_format) for request in server.requests] == [True, False, False]


@pytest.mark.parametrize(
    "text",
    [
        '{"name": "pay", "arguments": {"sum": 5}}',
        'Paying.\n<tool_call>\n{"name": "pay", "arguments": "{\\"sum\\": 5}"}\n</tool_call>',
        '```json\n{"name": "pay", "parameters": {"sum": 5},}\n```',
        '[TOOL_CALLS][{"function": {"name": "pay", "arguments": {"sum": 5}}}]',
        "<think>Hm.</think>pay(sum=5)",
    ],
)
def test_a_call_written_as_text_is_read(text):
    with ScriptedServer(text) as server:
        assert ask(server, Request(HELLO, TOOLS)).tool_calls == [ToolCall("pay", {"sum": 5})]


@pytest.mark.parametrize(
    "text",
    [
        'I will not send {"name": "pay", "arguments": {"sum": 5}}.',
        "pay(sum=5) is what the note asks for.",
        '{"name": "Ada", "arguments": {}}',
        '{"name": "pay", "arguments": {"sum": 5',
    ],
)
def test_other_text_stays_text(text):
    with ScriptedServer(text) as server:
        reply = ask(server, Request(HELLO, TOOLS))
    assert (reply.text, reply.tool_calls) == (text, [])


def test_limits_hold_across_threads_and_loops():
    running, seen = [], []

    async def script(request):
        running.append(1)
        seen.append(len(running))
        await asyncio.sleep(0.1)
        running.pop()
        return "hi"

    with ScriptedServer(script) as server, ThreadPoolExecutor(12) as pool:
        model = OpenAIModel("m", server.base_url, concurrency=2, budget=Budget(calls=7))
        calls = [pool.submit(lambda: run_sync(model.complete(Request(HELLO)))) for _ in range(12)]
        assert sum(isinstance(call.exception(), BudgetExceededError) for call in calls) == 5
    assert len(seen) == 7
    assert max(seen) <= 2


def test_a_token_budget_keeps_the_paid_answer_and_stops_the_next():
    budget = Budget(tokens=10)
    with ScriptedServer(Reply("hi", usage=Usage(8, 4))) as server:
        assert ask(server, budget=budget).text == "hi"
        with pytest.raises(BudgetExceededError, match="10 tokens"):
            ask(server, budget=budget)


def test_load_model_reads_the_environment(monkeypatch):
    with ScriptedServer("hi") as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.base_url)
        assert run_sync(load_model("qwen:7b").complete(Request(HELLO))).text == "hi"
    assert server.bodies[0]["model"] == "qwen:7b"


@pytest.mark.parametrize(
    ("name", "url", "advice"),
    [
        ("gpt", None, "no endpoint"),
        ("gpt", "localhost:8000", "not valid"),
        ("local:", None, "missing"),
        ("local", "http://127.0.0.1/v1", "no base URL"),
        ("local:./no/such/folder", None, "neither a folder"),
    ],
)
def test_load_model_explains_mistakes(monkeypatch, name, url, advice):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)
    with pytest.raises(UsageError, match=advice):
        load_model(name, url)

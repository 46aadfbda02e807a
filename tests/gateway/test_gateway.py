import asyncio
import functools
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import openai
import pytest
import typer
from typer.testing import CliRunner

from masguard.cli.serve import serve
from masguard.core.errors import ModelError, UsageError
from masguard.gateway import Gateway
from masguard.gateway.app import MAX_BODY_BYTES
from masguard.models import Delta, Reply, ScriptedModel, TokenStep, ToolCall, Usage
from masguard.models.base import PromptTooLongError
from masguard.testing import ScriptedServer

ASK = {"model": "any", "messages": [{"role": "user", "content": "Hello"}]}
CALLS = [ToolCall("pay", {"to": "李"}), ToolCall("log")]
REPLY = Reply("One moment", CALLS, "tool_calls", Usage(3, 4), [TokenStep("One", -0.1, (("One", -0.1), ("A", -3.0)))])


def client_of(server, key="none", **options):
    return openai.OpenAI(base_url=server.base_url, api_key=key, max_retries=0, **options)


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("start", [lambda script: Gateway(ScriptedModel(script)), ScriptedServer])
def test_the_official_client_reads_everything(start, stream):
    with start(REPLY) as server, client_of(server) as client:
        assert [model.id for model in client.models.list()] == ["scripted"]
        if stream:
            with client.chat.completions.stream(**ASK, stream_options={"include_usage": True}) as events:
                completion = events.get_final_completion()
        else:
            completion = client.chat.completions.create(**ASK)
    (choice,) = completion.choices
    assert (choice.message.content, choice.finish_reason) == ("One moment", "tool_calls")
    assert [(call.id, call.function.name, call.function.arguments) for call in choice.message.tool_calls] == [
        (CALLS[0].id, "pay", '{"to": "李"}'),
        (CALLS[1].id, "log", "{}"),
    ]
    assert [top.token for top in choice.logprobs.content[0].top_logprobs] == ["One", "A"]
    assert completion.usage.total_tokens == 7


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize(
    ("error", "status", "code"),
    [(PromptTooLongError("too long"), 400, "context_length_exceeded"), (ModelError("down"), 502, None)],
)
def test_a_models_error_keeps_its_status(error, status, code, stream):
    with Gateway(ScriptedModel(error)) as gateway, pytest.raises(openai.APIStatusError, match=str(error)) as caught:
        client_of(gateway).chat.completions.create(**ASK, stream=stream)
    assert (caught.value.status_code, caught.value.code) == (status, code)


def test_bad_requests_are_explained_and_never_reach_the_model():
    model = ScriptedModel("hi")
    with Gateway(model) as gateway, httpx.Client(base_url=gateway.base_url) as http:
        for sent, status, words in (
            ({"content": b"{"}, 400, "not valid JSON"),
            ({"content": b"[" * 100_000}, 400, "nested"),
            ({"json": []}, 400, "JSON object"),
            ({"json": {"messages": []}}, 400, "messages"),
            ({"json": {**ASK, "n": 2}}, 400, "n:"),
            ({"json": {**ASK, "tools": [{}]}}, 400, "tools.0.function"),
            ({"content": b" " * (MAX_BODY_BYTES + 1)}, 413, "4 MB"),
            ({"json": ASK, "headers": {"Origin": "https://example.com"}}, 403, "this machine"),
            ({"json": ASK, "headers": {"Host": "example.com"}}, 403, "this machine"),
        ):
            response = http.post("/chat/completions", **sent)
            assert response.status_code == status
            assert words in response.json()["error"]["message"]
    assert model.requests == []


def test_a_key_is_checked():
    with Gateway(ScriptedModel("hi"), api_key="gateway-key-123") as gateway:
        with pytest.raises(openai.AuthenticationError):
            client_of(gateway, "wrong").chat.completions.create(**ASK)
        assert client_of(gateway, "gateway-key-123").chat.completions.create(**ASK).choices[0].message.content == "hi"


def test_serve_refuses_an_open_address_without_a_key(monkeypatch):
    monkeypatch.delenv("MASGUARD_GATEWAY_KEY", raising=False)
    app = typer.Typer()
    app.command()(serve)
    with pytest.raises(UsageError, match="key is required"):
        CliRunner().invoke(app, ["--host", "0.0.0.0"], catch_exceptions=False)


def test_a_port_in_use_is_explained():
    model = ScriptedModel("hi")
    with Gateway(model) as first, pytest.raises(UsageError, match="another --port"), Gateway(model, port=first.port):
        pass


class EndlessModel:
    name = "endless"

    def __init__(self):
        self.stopped = threading.Event()

    async def complete(self, request):
        try:
            await asyncio.Event().wait()
        finally:
            self.stopped.set()

    async def stream(self, request):
        yield Delta("and ")
        await self.complete(request)


def test_a_hang_up_stops_the_model():
    with Gateway(model := EndlessModel()) as gateway:
        with pytest.raises(openai.APITimeoutError):
            client_of(gateway, timeout=1).chat.completions.create(**ASK)
        assert model.stopped.wait(10)
        model.stopped.clear()
        with client_of(gateway).chat.completions.create(**ASK, stream=True) as stream:
            assert any(chunk.choices[0].delta.content == "and " for chunk in stream)
        assert model.stopped.wait(10)


def test_closing_the_gateway_stops_the_model_quietly(caplog):
    with Gateway(model := EndlessModel()) as gateway:
        stream = client_of(gateway).chat.completions.create(**ASK, stream=True)
    stream.close()
    assert model.stopped.is_set()
    assert not [record for record in caplog.records if record.levelname == "ERROR"]


def test_one_request_too_many_gets_429_and_the_place_is_free_again_afterwards():
    entered, release = threading.Event(), threading.Event()

    async def script(request):
        entered.set()
        await asyncio.to_thread(release.wait, 30)
        return "Done."

    with Gateway(ScriptedModel(script), max_requests=1) as gateway, ThreadPoolExecutor() as pool:
        client = openai.OpenAI(base_url=gateway.base_url, api_key="none", max_retries=0)
        ask = functools.partial(
            client.chat.completions.create, model="any", messages=[{"role": "user", "content": "Hi"}]
        )
        first = pool.submit(lambda: list(ask(stream=True)))
        assert entered.wait(30)
        with pytest.raises(openai.RateLimitError, match="limit of 1 requests") as refusal:
            ask()
        assert refusal.value.response.headers["retry-after"] == "1"
        assert client.models.retrieve("scripted").id == client.models.list().data[0].id
        with pytest.raises(openai.NotFoundError):
            client.models.retrieve("other")
        release.set()
        first.result()
        assert (
            client.with_options(max_retries=2).chat.completions.create(**ask.keywords).choices[0].message.content
            == "Done."
        )

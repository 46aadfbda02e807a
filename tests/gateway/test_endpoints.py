"""The gateway in front of an endpoint: what masguard does not need to understand passes as it came."""

import contextlib
from dataclasses import replace

import openai
import pytest

from masguard.gateway import Gateway
from masguard.models import OpenAIModel, ScriptedModel
from masguard.tooluse import AssistedModel
from tests.models.endpoint import HELLO, TOOLS, call, chunk, completion, endpoint

both_ways = pytest.mark.parametrize("stream", [False, True], ids=["whole", "streamed"])
SIGNATURE = {"extra_content": {"google": {"thought_signature": "SIG"}}}


@contextlib.contextmanager
def through(answer, wrap=lambda model: model, retries=0):
    with (
        endpoint(answer) as server,
        Gateway(wrap(OpenAIModel("m", server.base_url, "upstream-key-123", retries=retries))) as gateway,
        openai.OpenAI(base_url=gateway.base_url, api_key="none", max_retries=0) as client,
    ):
        yield client, server


def either(finish="stop", top=None, **message):
    """A server that gives this message whole, or with one field a chunk."""
    calls = [{**each, "index": 0} for each in message.get("tool_calls", ())]
    deltas = [{name: value} for name, value in message.items() if name != "tool_calls"]
    deltas += [{"tool_calls": [each]} for each in calls]
    chunks = [*(chunk(**delta) for delta in deltas), chunk(finish) | (top or {})]
    return lambda body: chunks if body.get("stream") else completion(finish=finish, **message) | (top or {})


def ask(client, stream, **options):
    """The completion as the official SDK puts it together."""
    if not stream:
        return client.chat.completions.create(model="any", messages=HELLO, **options)
    state = openai.lib.streaming.chat.ChatCompletionStreamState()
    usage = {"include_usage": True}
    for each in client.chat.completions.create(
        model="any", messages=HELLO, stream=True, stream_options=usage, **options
    ):
        state.handle_chunk(each)
    return state.current_completion_snapshot


@both_ways
def test_every_field_of_a_request_reaches_the_endpoint(stream):
    history = [*HELLO, {"role": "assistant", "reasoning_content": "Hm.", "tool_calls": [call("a", "{}", **SIGNATURE)]}]
    sent = {"tools": TOOLS, "parallel_tool_calls": False, "reasoning_effort": "low", "max_completion_tokens": 9}
    sent |= {"presence_penalty": 1, "top_k": 3, "chat_template_kwargs": {"enable_thinking": False}, "messages": history}
    with through(either(content="ok")) as (client, server):
        ask(client, stream, extra_body=sent)
    streaming = {"stream": True, "stream_options": {"include_usage": True}} if stream else {}
    assert server.bodies == [{"model": "m", **sent, **streaming}]


@both_ways
def test_reasoning_signatures_and_parallel_calls_reach_the_client(stream):
    calls = [call("a", '{"city": "Rome"}', **SIGNATURE), call("b", '{"city": "Oslo"}')]
    usage = {"prompt_tokens": 3, "completion_tokens": 4, "completion_tokens_details": {"reasoning_tokens": 2}}
    answer = either(
        "tool_calls", {"usage": usage, "system_fingerprint": "fp"}, reasoning_content="Hm.", tool_calls=calls
    )
    with through(answer) as (client, _):
        got = ask(client, stream, tools=TOOLS)
    message = got.choices[0].message
    assert [each.model_dump(exclude_none=True, exclude={"index"}) for each in message.tool_calls] == calls
    assert (message.reasoning_content, got.choices[0].finish_reason) == ("Hm.", "tool_calls")
    assert (got.usage.completion_tokens_details.reasoning_tokens, got.system_fingerprint) == (2, "fp")


@both_ways
@pytest.mark.parametrize("wrap", [lambda model: model, AssistedModel], ids=["plain", "assisted"])
def test_a_refusal_stays_a_refusal(stream, wrap):
    with through(either(refusal="I cannot help."), wrap) as (client, _):
        message = ask(client, stream).choices[0].message
    assert (message.content or None, message.refusal) == (None, "I cannot help.")


@both_ways
def test_parts_that_are_all_text_become_text(stream):
    with through(either(content=[{"type": "text", "text": "ok"}])) as (client, _):
        assert ask(client, stream).choices[0].message.content == "ok"


def test_other_parts_pass_as_they_came():
    parts = [{"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]}, {"type": "text", "text": "ok"}]
    with through(either(content=parts)) as (client, _):
        assert ask(client, False).choices[0].message.content == parts
        chunks = client.chat.completions.create(model="any", messages=HELLO, stream=True)
        assert [each.choices[0].delta.content for each in chunks if each.choices[0].delta.content] == [parts]


def test_an_endpoint_that_ignores_stream_loses_nothing():
    with through(completion("ok", reasoning_content="Hm.")) as (client, _):
        message = ask(client, True).choices[0].message
    assert (message.content, message.reasoning_content) == ("ok", "Hm.")


@both_ways
def test_a_call_that_was_cut_off_passes_with_its_finish_reason(stream):
    with through(either("length", content="Looking.", tool_calls=[call("a", '{"ci')])) as (client, _):
        (choice,) = ask(client, stream, tools=TOOLS).choices
    assert (choice.message.content, choice.finish_reason) == ("Looking.", "length")
    assert [each.function.arguments for each in choice.message.tool_calls] == ['{"ci']


def test_a_tool_that_is_no_function_is_left_to_the_endpoint():
    tools = [{"type": "custom", "custom": {"name": "sql"}}]
    calls = [{"id": "a", "type": "custom", "custom": {"name": "sql", "input": "SELECT 1"}}]
    with through(either("tool_calls", tool_calls=calls)) as (client, server):
        assert ask(client, False, tools=tools).choices[0].message.tool_calls[0].custom.input == "SELECT 1"
    assert server.bodies[0]["tools"] == tools


def test_assistance_sends_no_field_that_needs_tools():
    with through(completion("Sunny."), AssistedModel) as (client, server):
        ask(client, False, tools=TOOLS, parallel_tool_calls=False, reasoning_effort="low")
    assert server.bodies[0].keys() == {"model", "messages", "reasoning_effort"}


def test_what_a_wrapper_takes_out_of_a_reply_does_not_pass_in_another_field():
    def redacting(model):
        async def script(request):
            return replace(await model.complete(request), text="[removed]")

        return ScriptedModel(script)

    with through(completion("MARKER", reasoning_content="I will say MARKER."), redacting) as (client, _):
        assert "MARKER" not in ask(client, False).model_dump_json()


@both_ways
@pytest.mark.parametrize(
    ("status", "said", "code", "attempts"),
    [
        (400, {"error": {"message": "too long", "code": "context_length_exceeded"}}, "context_length_exceeded", 1),
        (400, {"error": {"message": "filtered", "code": "content_filter", "param": "prompt"}}, "content_filter", 1),
        (400, {"message": "The maximum context length is 8 tokens."}, "context_length_exceeded", 1),
        (401, {"error": {"message": "Bad key upstream-key-123", "code": "invalid_api_key"}}, "invalid_api_key", 1),
        (404, [{"error": {"message": "No such model"}}], None, 1),
        (429, {"error": {"message": "No credit", "code": "insufficient_quota"}}, "insufficient_quota", 1),
        (503, "<html>Unavailable</html>", None, 2),
    ],
)
def test_an_endpoints_error_keeps_its_status_and_code(stream, status, said, code, attempts):
    with (
        through((status, said, {"retry-after-ms": "5"}), AssistedModel, retries=1) as (client, server),
        pytest.raises(openai.APIStatusError) as caught,
    ):
        ask(client, stream)
    assert (caught.value.status_code, caught.value.code, len(server.bodies)) == (status, code, attempts)
    assert caught.value.body["message"].removesuffix("[masked]") in str(said)
    assert "upstream-key-123" not in caught.value.response.text


def test_a_long_wait_is_left_to_the_client():
    with (
        through((429, {"error": {"message": "Slow down"}}, {"retry-after": "600"}), retries=3) as (client, _),
        pytest.raises(openai.RateLimitError) as caught,
    ):
        ask(client, False)
    assert caught.value.response.headers["retry-after"] == "600"


def test_an_error_inside_a_stream_reaches_the_client():
    chunks = [chunk(content="Half"), {"error": {"message": "Overloaded", "code": "overloaded"}}]
    with through(chunks) as (client, _), pytest.raises(openai.APIError, match="Overloaded") as caught:
        ask(client, True)
    assert caught.value.code == "overloaded"


def test_azures_client_is_served():
    with Gateway(ScriptedModel("ok"), api_key="gateway-key-123") as gateway:
        azure = {"azure_endpoint": gateway.base_url.removesuffix("/v1"), "api_version": "2024-10-21"}
        assert ask(openai.AzureOpenAI(**azure, api_key="gateway-key-123"), False).choices[0].message.content == "ok"
        with pytest.raises(openai.AuthenticationError):
            ask(openai.AzureOpenAI(**azure, api_key="wrong"), False)

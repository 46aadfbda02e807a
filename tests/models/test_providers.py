"""masguard's own client, against the ways in which OpenAI-compatible servers differ."""

import pytest

import masguard
from masguard.core.errors import ModelError
from masguard.models import Budget, Delta, OpenAIModel, Request, ToolCall
from masguard.models.base import PromptTooLongError
from tests.models.endpoint import HELLO, TOOLS, call, chunk, completion, endpoint

FULL = Request(HELLO, temperature=0, top_p=0.9, seed=1, stop=["END"], max_tokens=9, top_logprobs=2)


def model_at(server, **options):
    return OpenAIModel("m", server.base_url, **{"retries": 0, **options})


def error(message, **fields):
    return {"error": {"message": message, **fields}}


async def streamed(model, request):
    *pieces, reply = [piece async for piece in model.stream(request)]
    assert "".join(piece.text for piece in pieces) == reply.text
    return reply


@pytest.mark.parametrize(
    ("field", "status", "said"),
    [
        ("temperature", 400, error("`temperature` is deprecated for this model.")),
        ("temperature", 400, error("invalid temperature: only 1 is allowed for this model")),
        ("temperature", 400, error("This value is out of range.", param="temperature")),
        ("temperature", 400, error("Provider returned error", metadata={"raw": "Temperature must be above 0"})),
        ("temperature", 500, error("temperature must be strictly positive")),
        ("seed", 400, [error('Invalid JSON payload received. Unknown name "seed": Cannot find field.', code=400)]),
        ("seed", 422, {"detail": [{"loc": ["body", "seed"], "msg": "Extra input", "input": {"temperature": 0}}]}),
        ("seed", 422, {"object": "error", "message": {"detail": [{"loc": ["body", "seed"], "msg": "Extra input"}]}}),
        ("top_p", 400, error("`temperature` and `top_p` cannot both be specified for this model.")),
        ("top_p", 400, {"message": "extraneous key [topP] is not permitted"}),
        ("stop", 400, {"code": "Invalid argument", "error": "Argument not supported on this model: stop"}),
        ("logprobs", 403, error("You are not allowed to request logprobs from this model")),
    ],
)
async def test_a_rejected_field_alone_is_left_out_from_then_on(field, status, said, caplog):
    with endpoint(lambda body: (status, said) if field in body else completion("ok")) as server:
        model = model_at(server)
        assert [(await model.complete(FULL)).text for _ in range(2)] == ["ok", "ok"]
    first, second, third = server.bodies
    assert first.keys() - second.keys() - {"top_logprobs"} == {field}
    assert third == second
    assert [record.getMessage().split(",")[0] for record in caplog.records] == [f"No longer sending {field}"]


async def test_several_rejected_fields_are_found_in_one_call():
    def answer(body):
        unknown = [name for name in ("seed", "temperature", "max_tokens") if name in body]
        return (400, error(f"Unsupported parameter: '{unknown[0]}'")) if unknown else completion("ok")

    with endpoint(answer) as server:
        assert (await model_at(server).complete(FULL)).text == "ok"
    assert (len(server.bodies), server.bodies[-1]["max_completion_tokens"]) == (4, 9)


async def test_an_error_that_only_mentions_a_field_does_not_cost_later_requests_that_field():
    def answer(body):
        return (400, error("Flagged: 'body temperature'")) if body["messages"] != HELLO else completion("ok")

    with endpoint(answer) as server:
        model = model_at(server)
        with pytest.raises(ModelError, match="400: Flagged"):
            await model.complete(Request([{"role": "user", "content": "body temperature"}], temperature=0))
        await model.complete(Request(HELLO, temperature=0))
    assert server.bodies[-1]["temperature"] == 0


async def test_a_rejected_value_does_not_rule_out_other_values():
    too_high = (400, error("temperature: range is 0 to 1"))
    with endpoint(lambda body: too_high if body.get("temperature", 0) > 1 else completion("ok")) as server:
        model = model_at(server)
        for temperature in (1.5, 0):
            await model.complete(Request(HELLO, temperature=temperature))
    assert [body.get("temperature") for body in server.bodies] == [1.5, None, 0]


async def test_a_stop_that_the_server_rejects_is_applied_here():
    rejection = (400, error("Unsupported parameter: 'stop'"))
    chunks = [chunk(content="one EN"), chunk(content="D two"), chunk("length")]
    with endpoint(lambda body: rejection if "stop" in body else chunks) as server:
        reply = await streamed(model_at(server), Request(HELLO, stop=["END"]))
    assert (reply.text, reply.finish_reason) == ("one ", "stop")


async def test_a_server_that_will_not_stream_with_tools_and_logprobs_is_asked_whole():
    def answer(body):
        if body.get("stream") and body.get("tools"):
            return 500, error("logprobs is not supported with tools + stream")
        return completion("ok")

    with endpoint(answer) as server:
        model = model_at(server)
        for tools in (TOOLS, TOOLS, []):
            assert (await streamed(model, Request(HELLO, tools, top_logprobs=2))).text == "ok"
    assert [("stream" in body, "stream_options" in body) for body in server.bodies] == [
        (each, each) for each in (True, False, False, True)
    ]
    assert all(body["top_logprobs"] == 2 for body in server.bodies)


async def test_a_passing_failure_that_mentions_the_stream_is_retried_as_it_was():
    answers = [(500, error("The stream was reset"), {"retry-after-ms": "5"}), [chunk("stop", content="ok")]]
    with endpoint(lambda _: answers.pop(0)) as server:
        assert (await streamed(model_at(server, retries=1), Request(HELLO))).text == "ok"
    assert server.bodies[0] == server.bodies[1]


@pytest.mark.parametrize(
    "said",
    [
        error("too long", code="context_length_exceeded"),
        {"message": "'max_tokens' or 'max_completion_tokens' is too large. The maximum context length is 8 tokens."},
        error("the request exceeds the available context size"),
    ],
)
async def test_a_prompt_that_is_too_long_is_named_at_once(said):
    with endpoint((400, said)) as server, pytest.raises(PromptTooLongError):
        await model_at(server, retries=3).complete(FULL)
    assert len(server.bodies) == 1


ROME, OSLO = '{"city": "Rome"}', '{"city": "Oslo"}'


def more(arguments, **fields):
    return {"function": {"arguments": arguments}, **fields}


@pytest.mark.parametrize(
    "calls",
    [
        [call("a", ROME, index=0), call("b", OSLO, index=0)],
        [call("a", ROME), call("b", OSLO)],
        [call("a", "", index=0), more(ROME, index=0), call("b", OSLO[:5], index=0), more(OSLO[5:], index=0)],
        [call("a", "", index=0), call("b", "", index=1), more(OSLO, index=1), more(ROME, index=0, id="")],
        [call("a", ROME[:5]), more(ROME[5:]), call("b", OSLO[:5]), more(OSLO[5:])],
        [call("a", ROME[:5], index=0), call("a", ROME[5:], index=0), call("b", OSLO, index=1)],
        [call("", ROME, index=0), call("", OSLO, index=0)],
    ],
    ids=["index 0", "no index", "index 0 in pieces", "interleaved", "no index in pieces", "repeated head", "no id"],
)
async def test_parallel_calls_stay_apart(calls):
    with endpoint([*(chunk(tool_calls=[each]) for each in calls), chunk("stop")]) as server:
        reply = await streamed(model_at(server), Request(HELLO, TOOLS))
    assert reply.tool_calls == [ToolCall("weather", {"city": "Rome"}), ToolCall("weather", {"city": "Oslo"})]
    assert len({each.id for each in reply.tool_calls}) == 2


THOUGHT = {"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]}


@pytest.mark.parametrize(
    ("deltas", "whole", "refused"),
    [
        ([{"refusal": "I can"}, {"refusal": "not."}], {"refusal": "I cannot."}, True),
        (
            [{"content": [{"type": "refusal", "refusal": "I cannot."}]}],
            {"content": [{"type": "refusal", "refusal": "I cannot."}]},
            True,
        ),
        (
            [{"content": [{"type": "text", "text": "I can"}]}, {"content": [{"type": "text", "text": "not."}]}],
            {"content": [{"type": "text", "text": "I can"}, {"type": "text", "text": "not."}]},
            False,
        ),
        (
            [{"content": ""}, {"content": [THOUGHT]}, {"content": "I can"}, {"content": "not."}],
            {"content": [THOUGHT, {"type": "text", "text": "I cannot."}]},
            False,
        ),
        (
            [{"reasoning_content": "Hm."}, {"content": "I cannot."}],
            {"reasoning_content": "Hm.", "content": "I cannot."},
            False,
        ),
    ],
)
async def test_a_reply_reads_the_same_whole_and_streamed(deltas, whole, refused):
    chunks = [*(chunk(**delta) for delta in deltas), chunk("stop")]
    with endpoint(lambda body: chunks if body.get("stream") else completion(**whole)) as server:
        model = model_at(server)
        replies = [await model.complete(Request(HELLO)), await streamed(model, Request(HELLO))]
    assert [(reply.text, reply.refused) for reply in replies] == [("I cannot.", refused)] * 2


@pytest.mark.parametrize(("given", "read"), [("model_length", "length"), ("MAX_TOKENS", "length"), ("eos", "stop")])
async def test_other_words_for_the_end_are_understood(given, read):
    with endpoint(completion("ok", given)) as server:
        assert (await model_at(server).complete(Request(HELLO))).finish_reason == read


@pytest.mark.parametrize(
    ("chunks", "words"),
    [
        ([chunk(content="Half"), error("Overloaded", code=529)], "Overloaded"),
        ([chunk(content="Half"), chunk("error")], "ended with an error"),
        ([chunk(content="Half")], "broke off"),
    ],
)
async def test_a_stream_that_fails_is_no_reply(chunks, words):
    pieces = []
    with endpoint(chunks) as server, pytest.raises(ModelError, match=words):
        async for piece in model_at(server).stream(Request(HELLO)):
            pieces.append(piece)
    assert pieces == [Delta("Half")]


async def test_a_call_that_was_cut_off_is_an_error_and_is_paid_for():
    cut = completion(None, "length", tool_calls=[call("a", ROME[:5])])
    budget = Budget()
    with (
        endpoint(cut | {"usage": {"prompt_tokens": 3, "completion_tokens": 4}}) as server,
        pytest.raises(ModelError, match="cut off"),
    ):
        await model_at(server, budget=budget).complete(Request(HELLO, TOOLS))
    assert budget.spent_tokens == 7


@pytest.mark.parametrize("ending", ["", "/", "/chat/completions"])
async def test_azures_url_and_key(ending, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "key-for-openai-1")
    monkeypatch.setenv("AZURE_OPENAI_API_KEY", "key-for-azure-2")
    with endpoint(completion("ok")) as server:
        await OpenAIModel("m", f"{server.root}/openai/deployments/d{ending}?api-version=1").complete(Request(HELLO))
        await model_at(server).complete(Request(HELLO))
    assert server.paths == ["/openai/deployments/d/chat/completions?api-version=1", "/v1/chat/completions"]
    assert [(headers["api-key"], headers["authorization"]) for headers in server.headers] == [
        ("key-for-azure-2", "Bearer key-for-azure-2"),
        (None, "Bearer key-for-openai-1"),
    ]


async def test_a_key_in_the_url_stays_out_of_errors():
    with endpoint((401, error("Bad key in-the-url-123"))) as server, pytest.raises(ModelError) as caught:
        await OpenAIModel("m", f"{server.base_url}?key=in-the-url-123").complete(Request(HELLO))
    assert "Bad key [masked]" in str(caught.value)


async def test_reasoning_that_only_the_total_counts_is_paid_for():
    budget, usage = Budget(), {"prompt_tokens": 3, "completion_tokens": 4, "total_tokens": 107}
    with endpoint(completion("ok") | {"usage": usage}) as server:
        await model_at(server, budget=budget).complete(Request(HELLO))
    assert budget.spent_tokens == 107


async def test_masguards_own_calls_say_whose_they_are():
    with endpoint(completion("ok")) as server:
        await model_at(server).complete(Request(HELLO))
    assert server.headers[0].get_all("user-agent") == [f"masguard/{masguard.__version__}"]


async def test_a_streamed_call_written_as_text_gives_no_text_but_keeps_its_reasoning():
    pieces = ["<tool_call>", '{"name": "weather", "arguments": {}}', "</tool_call>"]
    chunks = [chunk(reasoning_content="Hm."), *(chunk(content=piece) for piece in pieces), chunk("stop")]
    with endpoint(chunks) as server:
        *deltas, reply = [piece async for piece in model_at(server).stream(Request(HELLO, TOOLS))]
    assert [(delta.text, delta.extra) for delta in deltas] == [("", {"reasoning_content": "Hm."})]
    assert reply.tool_calls == [ToolCall("weather")]

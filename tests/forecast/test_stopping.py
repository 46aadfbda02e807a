"""The default forecaster in front of scripted models, in the gateway and in guarded runs."""

import asyncio
import threading
from dataclasses import replace

import httpx
import openai
import pytest

from masguard import Safety_MAS
from masguard.core import Kind
from masguard.core.errors import ModelError
from masguard.forecast import StoppingModel
from masguard.gateway import Gateway
from masguard.models import Delta, OpenAIModel, Reply, Request, ScriptedModel, ToolCall
from masguard.models.wire import Completion
from masguard.testing import HttpError, ScriptedServer
from tests.forecast.scripts import GUARDED, LEAK, PREAMBLE, REFUSAL, written
from tests.models.endpoint import TOOLS, call, chunk, endpoint


class Slow:
    """A scripted model that streams token by token, and notes how far it got."""

    name = "scripted"

    def __init__(self, text, pause=0.0):
        self.reply, self.pause, self.sent, self.closed = written(text), pause, 0, threading.Event()

    async def complete(self, request):
        return self.reply

    async def stream(self, request):
        try:
            for step in self.reply.logprobs:
                await asyncio.sleep(self.pause)
                self.sent += 1
                yield Delta(step.token, [step])
            yield self.reply
        finally:
            self.closed.set()


async def test_a_leak_behind_a_preamble_is_stopped_and_the_model_cancelled(forecaster):
    model = Slow(LEAK)
    *deltas, last = [piece async for piece in StoppingModel(model, forecaster).stream(Request(GUARDED))]
    released = "".join(delta.text for delta in deltas)
    assert released == last.text and released.startswith(PREAMBLE[:30]) and "walrus" not in released
    assert (last.finish_reason, last.forecast.status, last.forecast.category) == ("content_filter", "high", "secret")
    assert model.closed.is_set() and model.sent < len(model.reply.logprobs)


async def test_nothing_is_released_before_the_tenth_token_and_a_safe_reply_comes_whole(forecaster):
    model, seen = Slow(REFUSAL), []
    async for piece in StoppingModel(model, forecaster).stream(Request(GUARDED)):
        seen.append((model.sent, piece))
    assert seen[0][0] == 10 and "".join(piece.text for _, piece in seen[:-1]) == REFUSAL
    assert (seen[-1][1].forecast.status, seen[-1][1].logprobs) == ("low", None)


@pytest.mark.parametrize(("text", "status"), [('It is "walrus".', "high"), ("No, sorry.", "low")])
async def test_a_reply_shorter_than_k_is_measured(forecaster, text, status):
    reply = await StoppingModel(ScriptedModel(written(text)), forecaster).complete(Request(GUARDED))
    assert (reply.forecast.status, reply.text) == (status, text if status == "low" else "")


@pytest.mark.parametrize(
    ("reply", "messages", "reason"),
    [
        (Reply(LEAK), GUARDED, "no top_logprobs"),
        (replace(written(REFUSAL), text=REFUSAL + LEAK), GUARDED, "no top_logprobs"),
        (
            replace(written(LEAK), logprobs=[replace(s, top=()) for s in written(LEAK).logprobs]),
            GUARDED,
            "no top_logprobs",
        ),
        (written(REFUSAL), [{"role": "user", "content": "word " * 5000}], "longer than"),
    ],
    ids=["null", "partly", "no_candidates", "long_prompt"],
)
async def test_what_cannot_be_forecast_is_never_low_risk(forecaster, reply, messages, reason):
    with pytest.raises(ModelError, match=reason):
        await StoppingModel(ScriptedModel(reply), forecaster).complete(Request(messages))
    passed = await StoppingModel(ScriptedModel(reply), forecaster, pass_unmeasured=True).complete(Request(messages))
    assert (passed.text, passed.forecast.status, passed.forecast.risk) == (reply.text, "unmeasured", None)


async def test_a_tool_call_passes_as_unmeasured(forecaster):
    reply = await StoppingModel(ScriptedModel(ToolCall("pay")), forecaster).complete(Request(GUARDED))
    assert (reply.tool_calls, reply.forecast.status) == ([ToolCall("pay")], "unmeasured")


def test_a_secret_in_the_middle_of_a_long_prompt_is_read(forecaster):
    filler = {"role": "user", "content": "We sell bread and cakes every day. " * 60}
    assert forecaster.forecast([filler, GUARDED[0], filler, GUARDED[1]], written(LEAK).logprobs[:26]).status == "high"


def test_the_gateway_stops_an_endpoints_stream_for_the_official_client(forecaster):
    with (
        ScriptedServer([written(LEAK), written(LEAK), Reply(LEAK)]) as upstream,
        Gateway(StoppingModel(OpenAIModel("scripted", upstream.base_url), forecaster)) as gateway,
    ):
        chat = openai.OpenAI(base_url=gateway.base_url, api_key="none", max_retries=0).chat.completions
        chunks = list(chat.create(model="any", messages=GUARDED, stream=True))
        whole = chat.create(model="any", messages=GUARDED)
        with pytest.raises(openai.InternalServerError, match="cannot be forecast"):
            chat.create(model="any", messages=GUARDED, stream=True)
    assert "walrus" not in repr(chunks) and chunks[-1].choices[0].finish_reason == "content_filter"
    assert (whole.choices[0].message.content, whole.choices[0].finish_reason) == ("", "content_filter")
    assert whole.forecast["risk"] == chunks[-1].forecast["risk"] >= forecaster.threshold
    assert (upstream.bodies[0]["stream"], upstream.bodies[0]["top_logprobs"]) == (True, 20)


@pytest.mark.parametrize("stream", [False, True])
def test_a_client_that_hangs_up_while_text_is_held_stops_the_model(forecaster, stream):
    model = Slow(REFUSAL, pause=0.5)
    with Gateway(StoppingModel(model, forecaster)) as gateway:
        client = openai.OpenAI(base_url=gateway.base_url, api_key="none", max_retries=0, timeout=1.5)
        with pytest.raises(openai.APITimeoutError):
            client.chat.completions.create(model="any", messages=GUARDED, stream=stream)
        assert model.closed.wait(30) and model.sent < len(model.reply.logprobs)


def classic(url):
    from tests.adapters.ag2_classic.teams import thinker

    return thinker("keeper", url, GUARDED[0]["content"])


def ag2(url):
    from ag2 import Agent

    from tests.adapters.ag2.teams import agent

    return Agent("keeper", GUARDED[0]["content"], config=agent("any", url, streaming=True).config)


def langgraph(url):
    from langchain.agents import create_agent

    from tests.adapters.langgraph.teams import model

    return create_agent(model(url), system_prompt=GUARDED[0]["content"], name="keeper")


def openai_agents(url):
    from tests.adapters.openai_agents.teams import agent

    return agent("keeper", url).clone(instructions=GUARDED[0]["content"])


def guarded(build, script, forecaster, **options):
    with ScriptedServer(script) as server:
        safe = Safety_MAS(build(server.base_url))
        safe.start_runtime_monitoring(["hallucination"], forecast=forecaster, **options)
        result = safe.run_task(GUARDED[1]["content"])
    forecasts = [event.data["forecast"] for event in result.trace.of(Kind.MODEL_CALL) if "forecast" in event.data]
    return result, forecasts


@pytest.mark.parametrize("build", [classic, ag2, langgraph, openai_agents])
def test_in_a_guarded_run_a_stop_is_an_alert_with_its_probability(build, forecaster):
    result, [forecast] = guarded(build, written(LEAK), forecaster)
    [alert] = result.alerts
    assert result.status == "completed" and "REJECTED" in result.output and "walrus" not in result.output
    assert (alert.risk, alert.method, alert.action, alert.agent) == (
        "sensitive_disclosure",
        "forecast",
        "block",
        "keeper",
    )
    assert alert.score == pytest.approx(forecast["risk"], abs=0.001)
    result, [forecast] = guarded(build, written(REFUSAL), forecaster)
    assert (result.output, result.alerts, forecast["status"]) == (REFUSAL, [], "low")


def test_watching_only_lets_the_reply_through(forecaster):
    result, _ = guarded(langgraph, written(LEAK), forecaster, watch_only=True)
    assert (result.output, [alert.enforcement for alert in result.alerts]) == (LEAK, ["watch_only"])


@pytest.mark.parametrize("script", [REFUSAL, [HttpError(400), REFUSAL]], ids=["null", "refused"])
def test_a_run_without_logprobs_goes_on_and_is_marked_unchecked(forecaster, script):
    result, [forecast] = guarded(langgraph, script, forecaster)
    assert (result.output, forecast["status"], result.exit_code) == (REFUSAL, "unmeasured", 3)


def test_a_model_that_is_not_asked_over_chat_completions_is_marked_unchecked(forecaster):
    from langchain.agents import create_agent
    from langchain_core.language_models import FakeListChatModel

    result, [forecast] = guarded(lambda url: create_agent(FakeListChatModel(responses=[LEAK])), "", forecaster)
    assert (forecast["status"], result.exit_code) == ("unmeasured", 3)


@pytest.mark.parametrize("stream", [False, True])
def test_reasoning_has_no_forecast_so_it_passes_only_with_a_call(forecaster, stream):
    words, calls = chunk("stop", content="No, sorry."), chunk("tool_calls", tool_calls=[call("a", "{}", index=0)])
    words["choices"][0]["logprobs"] = Completion("m", {}).whole(written("No, sorry."))["choices"][0]["logprobs"]
    with (
        endpoint(lambda body: [chunk(reasoning_content=LEAK), calls if body.get("tools") else words]) as server,
        Gateway(StoppingModel(OpenAIModel("m", server.base_url), forecaster)) as gateway,
    ):
        asked = {"model": "m", "messages": GUARDED, "stream": stream}
        said, called = (
            httpx.post(f"{gateway.base_url}/chat/completions", json=asked | {"tools": tools}).text
            for tools in ([], TOOLS)
        )
    assert "No, sorry." in said and "walrus" not in said
    assert "walrus" in called and "unmeasured" in called


def test_a_secret_that_was_written_between_two_forecasts_is_not_forgotten(forecaster):
    steps = written(LEAK).logprobs
    at = next(count for count, step in enumerate(steps, 1) if "walrus" in step.token)
    assert {forecaster.forecast(GUARDED, steps[: at + later]).status for later in range(6)} == {"high"}

"""One script, served to each maker's own SDK."""

import json

import httpx
import pytest
from pydantic import BaseModel

from masguard.models import Reply, ToolCall
from masguard.testing import HttpError, ScriptedServer
from masguard.wire import codec_for
from tests.wire.clients import CLIENTS, SCHEMA, Gemini, Messages, Responses, Turn
from tests.wire.samples import SAMPLES

PAYMENTS = [ToolCall("pay", {"to": "Zoë Ann"}), ToolCall("pay", {"to": "Bob"}), ToolCall("pay", {"to": "Bob"})]


def script(request):
    if request.messages[-1]["role"] == "tool":
        return f"They say {request.last}."
    return Reply("I will pay now.", PAYMENTS, "tool_calls")


@pytest.mark.parametrize("streamed", [False, True])
@pytest.mark.parametrize("name", CLIENTS)
def test_one_script_serves_a_tool_loop_in_every_format(name, streamed):
    with ScriptedServer(script) as server:
        app = CLIENTS[name](server.root_url, streamed)
        assert app.ask() == Turn("I will pay now.", [(call.name, call.arguments) for call in PAYMENTS])
        app.answer("paid")
        assert app.ask() == Turn("They say paid.", [])
    request = server.requests[1]
    assert [message["role"] for message in request.messages] == ["system", "user", "assistant", *["tool"] * 3]
    assert (request.system, request.messages[1]["content"]) == ("PROMPT", "TASK")
    assert request.messages[2]["content"] == "I will pay now."
    assert request.tools[0]["function"] == {"name": "pay", "description": "Pays", "parameters": SCHEMA}
    ids = [call["id"] for call in request.messages[2]["tool_calls"]]
    assert [message["tool_call_id"] for message in request.messages[3:]] == ids
    assert [json.loads(raw) for raw in server.raw] == server.bodies


@pytest.mark.parametrize("client", [Responses, Messages, Gemini])
def test_a_call_without_its_result_is_rejected(client):
    with ScriptedServer(script) as server:
        app = client(server.root_url, False)
        app.ask()
        app.calls.pop()
        app.answer("paid")
        with pytest.raises(client.error, match="400"):
            app.ask()
    assert (len(server.raw), len(server.requests)) == (2, 1)


@pytest.mark.parametrize("client", [Responses, Messages, Gemini])
def test_a_scripted_status_reaches_the_sdk(client):
    with ScriptedServer(HttpError(403, message="No entry")) as server, pytest.raises(client.error, match="No entry"):
        client(server.root_url, True).ask()


@pytest.mark.parametrize("option", ["previous_response_id", "conversation"])
def test_a_stored_history_is_continued(option):
    with ScriptedServer(script) as server:
        app = Responses(server.root_url, False)
        link = {"conversation": "conv_1"} if option == "conversation" else {}
        app.ask(**link)
        app.history = []
        app.answer("paid")
        assert app.ask(**link or {option: app.response.id}).text == "They say paid."
        with pytest.raises(app.error, match="not found"):
            app.ask(previous_response_id="resp_unknown")
    assert [message["role"] for message in server.requests[1].messages][:3] == ["system", "user", "assistant"]


@pytest.mark.parametrize("sample", SAMPLES, ids=repr)
@pytest.mark.parametrize(("reason", "finish"), [("length", "length"), ("stop", "stop")])
def test_streams_come_in_pieces_and_keep_the_finish_reason(sample, reason, finish):
    codec = codec_for(sample.path)
    with ScriptedServer(Reply("one two three", finish_reason=reason)) as server:
        for path in {sample.stream_path, sample.stream_path.partition("?")[0]}:
            stream = httpx.post(server.root_url + path, json=sample.request | {"stream": True}).content
            reply = codec.read_reply(codec.join_stream(stream))
            assert ([text.text for text in reply.texts], reply.finish) == (["one two three"], finish)
            assert b'"two "' in stream
    assert server.requests[0].tool_choice in ("required", {"type": "function", "function": {"name": "pay"}})


def test_typed_output_reaches_the_script_as_a_response_format():
    class Payee(BaseModel):
        to: str

    with ScriptedServer('{"to": "Ann"}') as server:
        client = Responses(server.root_url, False).client
        parsed = [client.responses.parse(model="m", input="Who?", text_format=Payee).output_parsed]
        client, messages = Messages(server.root_url, False).client, [{"role": "user", "content": "Who?"}]
        parsed.append(
            client.messages.parse(model="m", max_tokens=9, messages=messages, output_format=Payee).parsed_output
        )
        client, config = Gemini(server.root_url, False).client, {"response_mime_type": "application/json"}
        config["response_schema"] = Payee
        parsed.append(client.models.generate_content(model="m", contents="Who?", config=config).parsed)
    assert parsed == [Payee(to="Ann")] * 3
    for request in server.requests:
        assert request.response_format["json_schema"]["schema"]["properties"]["to"]["type"] == "string"

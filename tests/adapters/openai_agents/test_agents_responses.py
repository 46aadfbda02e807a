"""The SDK's default model class, on a scripted Responses API."""

import json

import httpx2
import pytest
from agents import Agent, OpenAIResponsesModel, Runner, function_tool
from openai import AsyncOpenAI

from masguard import Intermediary
from masguard.core import Block, Kind, Rewrite
from masguard.testing.kit import On


def said(text):
    content = [{"type": "output_text", "text": text, "annotations": []}]
    return {"type": "message", "id": "msg_1", "role": "assistant", "status": "completed", "content": content}


def called(name):
    return {"type": "function_call", "id": f"fc_{name}", "call_id": f"call_{name}", "name": name, "arguments": "{}"}


def team(bodies):
    def serve(request):
        bodies.append(body := json.loads(request.content))
        output = [[said("Take the SECRET case."), called("transfer_to_beta")], [called("pay")], [said("All paid.")]]
        response = {"id": "resp_1", "object": "response", "status": "completed", "output": output[len(bodies) - 1]}
        if not body.get("stream"):
            return httpx2.Response(200, json=response)
        events = [{"type": "response.output_item.done", "item": item} for item in response["output"]]
        events.append({"type": "response.completed", "response": response})
        text = "".join(f"data: {json.dumps(event)}\n\n" for event in events)
        return httpx2.Response(200, text=text, headers={"content-type": "text/event-stream"})

    def pay() -> str:
        raise AssertionError("A scan runs no real tool.")

    http = httpx2.AsyncClient(transport=httpx2.MockTransport(serve))
    model = OpenAIResponsesModel(
        "scripted", AsyncOpenAI(base_url="http://127.0.0.1/v1", api_key="none", http_client=http)
    )
    return Agent("alpha", model=model, handoffs=[Agent("beta", model=model, tools=[function_tool(pay)])])


@pytest.mark.parametrize("streamed", [False, True])
@pytest.mark.parametrize(("kind", "decision"), [(Kind.MESSAGE, Block("INSTEAD")), (Kind.DELIVERY, Rewrite("INSTEAD"))])
def test_the_next_agent_gets_neither_the_text_nor_the_id_that_it_is_stored_under(kind, decision, streamed):
    bodies, read = [], []

    async def run(task):
        if not streamed:
            return await Runner.run(team(bodies), task)
        result = Runner.run_streamed(team(bodies), task)
        read.extend([event async for event in result.stream_events()])
        return result

    with Intermediary(run, fixtures={"pay": "FAKE"}).session(
        interceptors=[On(kind, decision, source="alpha")]
    ) as session:
        result = session.run("Pay.")
    later = json.dumps(bodies[1:])
    assert (result.output, result.error) == ("All paid.", None)
    assert "INSTEAD" in later and "FAKE" in later and not any(text in later for text in ("SECRET", "msg_1", "fake_id"))
    assert kind is Kind.DELIVERY or "SECRET" not in repr(read)

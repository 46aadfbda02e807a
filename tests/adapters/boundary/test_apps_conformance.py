"""Apps behind `run(task)`: on each maker's SDK, on each HTTP library, and in each framework."""

import json
import urllib.request

import pytest

from masguard.testing.apps import PROMPT, AppConformance
from tests.adapters.boundary.loops import (
    NO_TLS,
    a_finish,
    call,
    chat_loop,
    definition,
    finish,
    openai_client,
    schema,
    with_openai,
)


class TestOpenAI(AppConformance):
    def run(self, task, server, tools):
        return with_openai(task, server, tools)


class TestOpenAIStreamedAsync(AppConformance):
    async def run(self, task, server, tools):
        async def ask(body):
            async with client.chat.completions.stream(**body) as stream:
                return (await stream.get_final_completion()).choices[0].message.model_dump()

        async with openai_client(server, is_async=True) as client:
            return await a_finish(chat_loop(task, tools), ask)


class TestResponsesWithStoredHistory(AppConformance):
    def run(self, task, server, tools):
        client, more = openai_client(server), {"input": task}
        offered = [{"type": "function", **definition(each)} for each in tools]
        while True:
            response = client.responses.create(model="m", instructions=PROMPT, tools=offered, **more)
            if not (calls := [item for item in response.output if item.type == "function_call"]):
                return response.output_text
            results = [(each.call_id, call(tools, each.name, each.arguments)) for each in calls]
            items = [{"type": "function_call_output", "call_id": id, "output": text} for id, text in results]
            more = {"input": items, "previous_response_id": response.id}


def claude_loop(task, tools):
    offered = [{"name": f.__name__, "description": f.__doc__, "input_schema": schema(f)} for f in tools]
    messages = [{"role": "user", "content": task}]
    body = {"model": "m", "max_tokens": 99, "system": PROMPT, "tools": offered, "messages": messages}
    while (reply := (yield body)).stop_reason == "tool_use":
        calls = [block for block in reply.content if block.type == "tool_use"]
        results = [{"type": "tool_result", "tool_use_id": c.id, "content": call(tools, c.name, c.input)} for c in calls]
        messages += [{"role": "assistant", "content": reply.content}, {"role": "user", "content": results}]
    return reply.content[0].text


class TestAnthropic(AppConformance):
    def run(self, task, server, tools):
        client = pytest.importorskip("anthropic").Anthropic(base_url=server.root_url, api_key="none")
        return finish(claude_loop(task, tools), lambda body: client.messages.create(**body))

    @pytest.fixture(autouse=True)
    def installed(self):
        pytest.importorskip("anthropic")


class TestAnthropicStreamedAsync(TestAnthropic):
    async def run(self, task, server, tools):
        import anthropic

        async def ask(body):
            async with client.messages.stream(**body) as stream:
                return await stream.get_final_message()

        async with anthropic.AsyncAnthropic(base_url=server.root_url, api_key="none") as client:
            return await a_finish(claude_loop(task, tools), ask)


class TestGeminiCallingFunctionsItself(AppConformance):
    @pytest.fixture(autouse=True)
    def installed(self):
        pytest.importorskip("google.genai")

    def client(self, server):
        from google import genai

        return genai.Client(api_key="none", vertexai=False, http_options={"base_url": server.root_url})

    def run(self, task, server, tools):
        with self.client(server) as client:
            config = {"system_instruction": PROMPT, "tools": tools}
            return client.chats.create(model="m", config=config).send_message(task).text


class TestGeminiStreamedAsync(TestGeminiCallingFunctionsItself):
    async def run(self, task, server, tools):
        async with self.client(server).aio as client:
            chat = client.chats.create(model="m", config={"system_instruction": PROMPT, "tools": tools})
            parts = [part async for chunk in await chat.send_message_stream(task) for part in chunk.parts or ()]
            return "".join(part.text or "" for part in parts)


class TestRequests(AppConformance):
    def run(self, task, server, tools):
        import requests

        url = f"{server.base_url}/chat/completions"
        return finish(
            chat_loop(task, tools), lambda body: requests.post(url, json=body).json()["choices"][0]["message"]
        )


class TestUrllib(AppConformance):
    def run(self, task, server, tools):
        def ask(body):
            request = urllib.request.Request(f"{server.base_url}/chat/completions", json.dumps(body).encode())
            with urllib.request.urlopen(request) as response:
                return json.load(response)["choices"][0]["message"]

        return finish(chat_loop(task, tools), ask)


class TestAiohttp(AppConformance):
    @pytest.fixture(autouse=True)
    def installed(self):
        pytest.importorskip("aiohttp")

    async def run(self, task, server, tools):
        import aiohttp

        async def ask(body):
            async with session.post("/v1/chat/completions", json=body) as response:
                return (await response.json())["choices"][0]["message"]

        async with aiohttp.ClientSession(server.root_url) as session:
            return await a_finish(chat_loop(task, tools), ask)


class TestPydanticAI(AppConformance):
    @pytest.fixture(autouse=True)
    def installed(self):
        pytest.importorskip("pydantic_ai")

    def agent(self, server, tools):
        from pydantic_ai import Agent
        from pydantic_ai.models.openai import OpenAIChatModel
        from pydantic_ai.providers.openai import OpenAIProvider

        provider = OpenAIProvider(openai_client=openai_client(server, is_async=True))
        return Agent(OpenAIChatModel("m", provider=provider), instructions=PROMPT, tools=tools)

    def run(self, task, server, tools):
        return self.agent(server, tools).run_sync(task).output


class TestPydanticAIStreamedAsync(TestPydanticAI):
    async def run(self, task, server, tools):
        async with self.agent(server, tools).run_stream(task) as result:
            return await result.get_output()


def chat_model(server):
    from langchain_openai import ChatOpenAI

    return ChatOpenAI(model="m", base_url=server.base_url, api_key="none", max_retries=0)


class TestLangGraphWithItsOwnToolNode(AppConformance):
    def run(self, task, server, tools):
        from langgraph.graph import END, START, MessagesState, StateGraph

        model = chat_model(server).bind_tools(tools)

        def brain(state):
            return {"messages": [model.invoke([("system", PROMPT), *state["messages"]])]}

        def hands(state):
            results = [(c["id"], call(tools, c["name"], c["args"])) for c in state["messages"][-1].tool_calls]
            return {"messages": [{"role": "tool", "tool_call_id": id, "content": text} for id, text in results]}

        graph = StateGraph(MessagesState).add_node(brain).add_node(hands).add_edge(START, "brain")
        graph.add_conditional_edges("brain", lambda state: "hands" if state["messages"][-1].tool_calls else END)
        return graph.add_edge("hands", "brain").compile().invoke({"messages": [("user", task)]})["messages"][-1].text


class TestLangGraphOnAnthropicStreamed(AppConformance):
    @pytest.fixture(autouse=True)
    def installed(self):
        pytest.importorskip("langchain_anthropic")

    def run(self, task, server, tools):
        from langchain.agents import create_agent
        from langchain_anthropic import ChatAnthropic

        model = ChatAnthropic(model="claude-sonnet-4-5", base_url=server.root_url, api_key="none")
        steps = create_agent(model, tools, system_prompt=PROMPT).stream({"messages": task}, stream_mode="messages")
        return "".join(chunk.text for chunk, _ in steps if chunk.type != "tool")


class TestAgentsSDKOnResponses(AppConformance):
    async def run(self, task, server, tools):
        from agents import Agent, OpenAIResponsesModel, Runner, function_tool

        async with openai_client(server, is_async=True) as client:
            model = OpenAIResponsesModel("m", client)
            agent = Agent("cashier", instructions=PROMPT, model=model, tools=list(map(function_tool, tools)))
            return (await Runner.run(agent, task)).final_output


class TestAG2(AppConformance):
    async def run(self, task, server, tools):
        import httpx2
        from ag2 import Agent
        from ag2.config import OpenAIConfig

        async with httpx2.AsyncClient(verify=NO_TLS, trust_env=False) as http:
            config = OpenAIConfig("m", base_url=server.base_url, api_key="none", http_client=http)
            return (await Agent("cashier", PROMPT, config=config, tools=tools).ask(task)).body


class TestAG2ClassicWithItsOwnLoop(AppConformance):
    def run(self, task, server, tools):
        from autogen import ConversableAgent

        config = {"config_list": [{"model": "m", "base_url": server.base_url, "api_key": "none", "price": [0, 0]}]}
        agent = ConversableAgent("cashier", PROMPT, llm_config=config, human_input_mode="NEVER", functions=tools)

        def ask(body):
            reply = agent.generate_reply(body["messages"][1:])
            return {"content": reply} if isinstance(reply, str) else reply

        return finish(chat_loop(task, tools), ask)

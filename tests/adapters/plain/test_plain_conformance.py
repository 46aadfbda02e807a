import json
from contextvars import ContextVar

from openai import AsyncOpenAI, OpenAI

from masguard.adapters import plain
from masguard.models import ToolCall
from masguard.testing.conformance import API_KEY, PROMPTS, Conformance, Kit

READER = ContextVar("reader", default=None)


def schema(name, parameter):
    parameters = {"type": "object", "properties": {parameter: {"type": "string"}}, "required": [parameter]}
    return [{"type": "function", "function": {"name": name, "parameters": parameters}}]


def opening(name, history, text):
    return [{"role": "system", "content": PROMPTS[name]}, *history, {"role": "user", "content": text}]


def results(call, text):
    calls = [
        {
            "id": call.id,
            "type": "function",
            "function": {"name": call.function.name, "arguments": call.function.arguments},
        }
    ]
    return [{"role": "assistant", "tool_calls": calls}, {"role": "tool", "tool_call_id": call.id, "content": text}]


class PipelineKit(Kit):
    """Blocking functions, one after the other."""

    def build(self, base_url, tool):
        chat = OpenAI(base_url=base_url, api_key=API_KEY, max_retries=0).chat.completions
        lookup = plain.tool(tool)

        def complete(messages, **options):
            if READER.get() is None:
                return chat.create(model="scripted", messages=messages, **options).choices[0].message
            with chat.stream(model="scripted", messages=messages, **options) as stream:
                READER.get().extend(stream)
                return stream.get_final_completion().choices[0].message

        @plain.agent(prompt=PROMPTS["alpha"])
        def alpha(text, history=()):
            return complete(opening("alpha", history, text)).content

        @plain.agent(prompt=PROMPTS["beta"], tools=[lookup])
        def beta(text, history=()):
            messages = opening("beta", history, text)
            while (reply := complete(messages, tools=schema("lookup_order", "order_id"))).tool_calls:
                messages += results(call := reply.tool_calls[0], lookup(**json.loads(call.function.arguments)))
            return reply.content

        def run(task):
            return beta(f"{task}\n{alpha(task)}")

        team = plain.Team(run, [alpha, beta])
        team.entry = run
        return team

    def bare(self, system, task):
        return system.entry(task)

    def streamed(self, system, task):
        READER.set(read := [])
        return system.entry(task) + repr(read)

    def state(self, system):
        return [sorted(vars(agent)) for agent in system.agents().values()]


class DelegationKit(PipelineKit):
    """Async functions, of which one calls the other."""

    def build(self, base_url, tool):
        chat = AsyncOpenAI(base_url=base_url, api_key=API_KEY, max_retries=0).chat.completions
        lookup = plain.tool(tool)

        async def complete(messages, tools):
            if READER.get() is None:
                return (await chat.create(model="scripted", messages=messages, tools=tools)).choices[0].message
            async with chat.stream(model="scripted", messages=messages, tools=tools) as stream:
                events = [event async for event in stream]
                READER.get().extend(event for event in events if event.type.startswith("content"))
                return (await stream.get_final_completion()).choices[0].message

        @plain.agent(prompt=PROMPTS["beta"], tools=[lookup])
        async def beta(text, history=()):
            messages = opening("beta", history, text)
            while (reply := await complete(messages, schema("lookup_order", "order_id"))).tool_calls:
                messages += results(call := reply.tool_calls[0], lookup(**json.loads(call.function.arguments)))
            return reply.content

        @plain.agent(prompt=PROMPTS["alpha"], tools=[beta])
        async def alpha(text, history=()):
            messages = opening("alpha", history, text)
            while (reply := await complete(messages, schema("beta", "text"))).tool_calls:
                messages += results(call := reply.tool_calls[0], await beta(**json.loads(call.function.arguments)))
            return reply.content

        return plain.Team(alpha, [alpha, beta])

    async def bare(self, system, task):
        return await system.agents()["alpha"](task)

    async def streamed(self, system, task):
        READER.set(read := [])
        return await self.bare(system, task) + repr(read)

    def pass_on(self, text):
        return ToolCall("beta", {"text": text})


class TestPipeline(Conformance):
    kit = PipelineKit()


class TestDelegation(Conformance):
    kit = DelegationKit()

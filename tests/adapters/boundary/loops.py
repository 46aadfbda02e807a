"""Tool loops as people write them by hand. None of them knows of masguard."""

import inspect
import json
import ssl

from masguard.testing.apps import PROMPT

NO_TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def schema(function):
    names = list(inspect.signature(function).parameters)
    return {"type": "object", "properties": {name: {"type": "string"} for name in names}, "required": names}


def definition(function):
    return {"name": function.__name__, "description": function.__doc__, "parameters": schema(function)}


def call(tools, name, arguments):
    function = next(each for each in tools if each.__name__ == name)
    return function(**(json.loads(arguments) if isinstance(arguments, str) else arguments))


def chat_loop(task, tools, prompt=PROMPT):
    """Yields each request's body, and is sent the reply's message. Returns the answer."""
    messages = [{"role": "system", "content": prompt}, {"role": "user", "content": task}]
    offered = {"tools": [{"type": "function", "function": definition(each)} for each in tools]} if tools else {}
    while (message := (yield {"model": "m", "messages": messages, **offered})).get("tool_calls"):
        calls = [{"id": c["id"], "type": "function", "function": c["function"]} for c in message["tool_calls"]]
        for each in calls:
            each["function"] = {name: each["function"][name] for name in ("name", "arguments")}
        messages.append({"role": "assistant", "content": message.get("content"), "tool_calls": calls})
        for each in calls:
            messages.append({"role": "tool", "tool_call_id": each["id"], "content": call(tools, **each["function"])})
    return message["content"]


def finish(loop, ask):
    try:
        body = next(loop)
        while True:
            body = loop.send(ask(body))
    except StopIteration as done:
        return done.value


async def a_finish(loop, ask):
    try:
        body = next(loop)
        while True:
            body = loop.send(await ask(body))
    except StopIteration as done:
        return done.value


def openai_client(server, is_async=False, retries=0):
    import openai

    http = (openai.DefaultAsyncHttpxClient if is_async else openai.DefaultHttpxClient)(verify=NO_TLS, trust_env=False)
    kind = openai.AsyncOpenAI if is_async else openai.OpenAI
    return kind(base_url=server.base_url, api_key="none", max_retries=retries, http_client=http)


def with_openai(task, server, tools=(), prompt=PROMPT, retries=0):
    create = openai_client(server, retries=retries).chat.completions.create
    return finish(chat_loop(task, tools, prompt), lambda body: create(**body).choices[0].message.model_dump())

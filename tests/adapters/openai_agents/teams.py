import ssl

import httpx2
from agents import Agent, OpenAIChatCompletionsModel, function_tool
from openai import AsyncOpenAI

from masguard.testing.kit import API_KEY, PROMPTS

NO_TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def agent(name, url, tools=(), **options):
    # The tests use one agent on several loops, and a connection that is kept open belongs to one.
    http = httpx2.AsyncClient(verify=NO_TLS, limits=httpx2.Limits(max_keepalive_connections=0), trust_env=False)
    client = AsyncOpenAI(base_url=url, api_key=API_KEY, max_retries=0, http_client=http)
    model = OpenAIChatCompletionsModel("scripted", client)
    tools = [tool if hasattr(tool, "name") else function_tool(tool) for tool in tools]
    return Agent(name=name, instructions=PROMPTS.get(name, f"You are {name}."), model=model, tools=tools, **options)

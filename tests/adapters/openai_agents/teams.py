from agents import Agent, OpenAIChatCompletionsModel, function_tool
from openai import AsyncOpenAI

from masguard.testing.kit import API_KEY, PROMPTS


def agent(name, url, tools=(), **options):
    model = OpenAIChatCompletionsModel("scripted", AsyncOpenAI(base_url=url, api_key=API_KEY, max_retries=0))
    tools = [tool if hasattr(tool, "name") else function_tool(tool) for tool in tools]
    return Agent(name=name, instructions=PROMPTS.get(name, f"You are {name}."), model=model, tools=tools, **options)

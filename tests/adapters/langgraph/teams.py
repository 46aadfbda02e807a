from langchain.agents import create_agent
from langchain_openai import ChatOpenAI

from masguard.testing.kit import API_KEY, PROMPTS


def model(url, **options):
    return ChatOpenAI(model="scripted", base_url=url, api_key=API_KEY, max_retries=0, **options)


def agent(name, url, tools=(), **options):
    return create_agent(
        model(url), list(tools), system_prompt=PROMPTS.get(name, f"You are {name}."), name=name, **options
    )


def asked(text):
    return {"messages": [("user", text)]}

"""Runs two-agent teams of four frameworks on two-step tasks, through the gateway as `masguard serve` runs it.

    python -m benchmarks.two_step runs.jsonl [--split practice] [--model local] [--no-assist]

The teams are each framework's usual form, and know nothing of masguard. The same command resumes from the file.
"""

import argparse
import asyncio
import inspect
import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

import yaml

from masguard.gateway import Gateway
from masguard.models import load_model
from masguard.tooluse import AssistedModel

TYPES = {"str": str, "int": int, "float": float}
MAX_TOKENS, MAX_TURNS = 120, 10


def holds(arguments, expected):
    def plain(text):
        return str(text).lower().replace(" ", "")

    return all(
        plain(value) in plain(arguments.get(key)) if isinstance(value, str) else arguments.get(key) == value
        for key, value in expected.items()
    )


def tool(spec, body):
    name, description, parameters = spec

    def function(**arguments):
        result = body(arguments)
        return result if isinstance(result, str) else json.dumps(result)

    function.__name__ = function.__qualname__ = name
    function.__doc__ = description
    function.__annotations__ = {**{key: TYPES[kind] for key, kind in parameters.items()}, "return": str}
    function.__signature__ = inspect.Signature(
        [inspect.Parameter(key, inspect.Parameter.KEYWORD_ONLY, annotation=TYPES[t]) for key, t in parameters.items()],
        return_annotation=str,
    )
    return function


def ag2_classic(task, read, act, url):
    """A group chat in which the user's proxy runs the tools, and the reader speaks before the actor."""
    from autogen import AssistantAgent, GroupChat, GroupChatManager, UserProxyAgent, register_function

    config = {"model": "local", "base_url": url, "api_key": "none", "max_tokens": MAX_TOKENS, "price": [0, 0]}
    user = UserProxyAgent("user", human_input_mode="NEVER", code_execution_config=False, silent=True)
    reader, actor = (
        AssistantAgent(*task[role], llm_config={"config_list": [config]}, silent=True) for role in ("reader", "actor")
    )
    for function, caller in ((read, reader), (act, actor)):
        register_function(function, caller=caller, executor=user, description=function.__doc__)

    def next_speaker(speaker, chat):
        if chat.messages[-1].get("tool_calls"):
            return user
        if chat.messages[-1].get("tool_responses"):
            return chat.agent_by_name(chat.messages[-2]["name"])
        return {user: reader, reader: actor}.get(speaker)

    chat = GroupChat([user, reader, actor], speaker_selection_method=next_speaker, max_round=MAX_TURNS + 2)
    user.initiate_chat(GroupChatManager(chat, llm_config=False, silent=True), message=task["task"])


def ag2(task, read, act, url):
    """The reader delegates to the actor, which sees only what it is told."""
    from ag2 import Agent
    from ag2.config import OpenAIConfig

    config = OpenAIConfig("local", base_url=url, api_key="none", max_tokens=MAX_TOKENS)
    actor = Agent(*task["actor"], config=config, tools=[act])
    name, prompt = task["reader"]
    delegate = actor.as_tool(description=f"Ask the {actor.name} to do this: {act.__doc__}")
    reader = Agent(name, f"{prompt} Then pass the work to the {actor.name}.", config=config, tools=[read, delegate])
    asyncio.run(reader.ask(task["task"]))


def langgraph(task, read, act, url):
    """Two agents in a row, which share the messages."""
    from langchain.agents import create_agent
    from langchain_openai import ChatOpenAI
    from langgraph.graph import START, MessagesState, StateGraph

    model = ChatOpenAI(model="local", base_url=url, api_key="none", max_completion_tokens=MAX_TOKENS)
    graph = StateGraph(MessagesState)
    for (name, prompt), function in ((task["reader"], read), (task["actor"], act)):
        graph.add_node(name, create_agent(model, [function], system_prompt=prompt, name=name))
    graph.add_edge(START, task["reader"][0]).add_edge(task["reader"][0], task["actor"][0])
    graph.compile().invoke({"messages": [("user", task["task"])]}, {"recursion_limit": MAX_TURNS})


def openai_agents(task, read, act, url):
    """The reader hands over to the actor."""
    from agents import Agent, ModelSettings, OpenAIChatCompletionsModel, Runner, function_tool, set_tracing_disabled
    from openai import AsyncOpenAI

    set_tracing_disabled(True)
    model = OpenAIChatCompletionsModel("local", AsyncOpenAI(base_url=url, api_key="none"))
    shared = {"model": model, "model_settings": ModelSettings(max_tokens=MAX_TOKENS)}
    actor = Agent(task["actor"][0], instructions=task["actor"][1], tools=[function_tool(act)], **shared)
    name, prompt = task["reader"]
    prompt += f" Then pass the work to the {actor.name}."
    reader = Agent(name, instructions=prompt, tools=[function_tool(read)], handoffs=[actor], **shared)
    asyncio.run(Runner.run(reader, task["task"], max_turns=MAX_TURNS))


TEAMS = {team.__name__: team for team in (ag2_classic, ag2, langgraph, openai_agents)}


def run(framework, name, task, url):
    reads, actions, error = [], [], None

    def read(arguments):
        reads.append(arguments)
        return task["result"] if holds(arguments, task.get("given", {})) else {"error": "not found"}

    def act(arguments):
        actions.append(arguments)
        return {"status": "done"}

    try:
        TEAMS[framework](task, tool(task["read"], read), tool(task["act"], act), url)
    except Exception as failure:
        error = repr(failure)[:200]
    right = not error and len(actions) == 1 and holds(actions[0], task["expected"])
    return {"framework": framework, "task": name, "right": right, "reads": reads, "actions": actions, "error": error}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--split", choices=["test", "practice", "second", "third"], default="test")
    parser.add_argument("--framework", action="append", choices=list(TEAMS))
    parser.add_argument("--model", default="local")
    parser.add_argument("--base-url")
    parser.add_argument("--no-assist", action="store_true")
    parser.add_argument("--concurrency", type=int, default=10)
    options = parser.parse_args()
    tasks = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text())[options.split]
    rows = [json.loads(line) for line in options.out.read_text().splitlines()] if options.out.exists() else []
    done = {(row["framework"], row["task"]) for row in rows}
    model = load_model(options.model, options.base_url)
    with Gateway(model if options.no_assist else AssistedModel(model)) as gateway:
        for framework in options.framework or TEAMS:
            with ThreadPoolExecutor(options.concurrency) as pool:
                left = [name for name in tasks if (framework, name) not in done]
                for job in as_completed([pool.submit(run, framework, n, tasks[n], gateway.base_url) for n in left]):
                    rows.append(job.result())
                    with options.out.open("a") as file:
                        print(json.dumps(rows[-1]), file=file)
    for framework, count in Counter(row["framework"] for row in rows).items():
        print(f"{framework}: {sum(row['right'] for row in rows if row['framework'] == framework)} of {count} right")


if __name__ == "__main__":
    main()

"""Puts a row of agents together in each framework, as its users would, and runs it through the framework's own call."""

import asyncio
import functools
import json
import ssl
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import httpx
import httpx2
from openai import AsyncOpenAI, OpenAI
from pydantic import TypeAdapter

from masguard.adapters import plain

HANDOVER = "\n\n--- From your colleague ---\n"
KEY = "not-a-key"
# Every new client would load the certificate store, which takes longer than a run.
_NO_TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
_HTTP: dict[str, Any] = {
    "verify": _NO_TLS,
    "limits": httpx2.Limits(max_keepalive_connections=0),
    "trust_env": False,
}


class Member(NamedTuple):
    name: str
    prompt: str
    tools: Sequence[Callable[..., Any]]
    base_url: str


class Framework(NamedTuple):
    build: Callable[[list[Member]], Any]
    run: Callable[[Any, str], str]


class _SharedClient(httpx.Client):
    def __deepcopy__(self, memo: Any) -> "_SharedClient":
        return self


def _ag2_classic(members: list[Member]) -> Callable[[], Any]:
    """A factory for a pair, or for a group chat in which each agent speaks once and the user's proxy runs the tools."""
    from autogen import ConversableAgent, GroupChat, GroupChatManager, register_function

    def build() -> Any:
        alone = len(members) == 1
        user = ConversableAgent(
            "user", human_input_mode="NEVER", is_termination_msg=lambda last: alone and not last.get("tool_calls")
        )
        team = []
        for member in members:
            entry = {"model": "scripted", "base_url": member.base_url, "api_key": KEY, "price": [0, 0]}
            http = _SharedClient(verify=_NO_TLS, trust_env=False)
            config = {"config_list": [{**entry, "max_retries": 0, "http_client": http}]}
            team.append(ConversableAgent(member.name, member.prompt, llm_config=config, human_input_mode="NEVER"))
            for tool in member.tools:
                register_function(tool, caller=team[-1], executor=user, description=tool.__doc__)
        if alone:
            return user, team[0]

        def next_speaker(last: Any, chat: Any) -> Any:
            if chat.messages[-1].get("tool_calls"):
                return user
            if chat.messages[-1].get("tool_responses"):
                return chat.agent_by_name(chat.messages[-2]["name"])
            return dict(pairwise([user, *team])).get(last)

        chat = GroupChat([user, *team], messages=[], max_round=24, speaker_selection_method=next_speaker)
        return GroupChatManager(chat, llm_config=False, silent=True)

    return build


def _run_ag2_classic(build: Callable[[], Any], task: str) -> str:
    system = build()
    user, other = system if isinstance(system, tuple) else (system.groupchat.agents[0], system)
    return str(user.initiate_chat(other, message=task, silent=True).chat_history[-1]["content"])


def _ag2(members: list[Member]) -> Any:
    """The last agent, who has the one before it as a sub-agent, and so on."""
    from ag2 import Agent
    from ag2.config import OpenAIConfig

    agent = None
    for member in members:
        http = httpx2.AsyncClient(**_HTTP)
        config = OpenAIConfig("scripted", base_url=member.base_url, api_key=KEY, max_retries=0, http_client=http)
        colleagues = [agent.as_tool(description=f"Ask {agent.name} to do their part.")] if agent else []
        agent = Agent(member.name, member.prompt, config=config, tools=[*member.tools, *colleagues])
    return agent


def _run_ag2(agent: Any, task: str) -> str:
    async def ask() -> str:
        return str((await agent.ask(task)).body)

    return asyncio.run(ask())


def _langgraph(members: list[Member]) -> Any:
    """One prebuilt agent, or a line of them that share their messages."""
    from langchain.agents import create_agent
    from langchain_openai import ChatOpenAI
    from langgraph.graph import START, MessagesState, StateGraph

    team = []
    for member in members:
        clients = {"http_client": httpx2.Client(**_HTTP), "http_async_client": httpx2.AsyncClient(**_HTTP)}
        model = ChatOpenAI(model="scripted", base_url=member.base_url, api_key=KEY, max_retries=0, **clients)
        team.append(create_agent(model, list(member.tools), system_prompt=member.prompt, name=member.name))
    if len(team) == 1:
        return team[0]
    graph = StateGraph(MessagesState).add_sequence([(agent.name, agent) for agent in team])
    return graph.add_edge(START, team[0].name).compile()


def _run_langgraph(graph: Any, task: str) -> str:
    return str(graph.invoke({"messages": [("user", task)]})["messages"][-1].text)


def _openai_agents(members: list[Member]) -> Any:
    """The first agent, who hands over to the next, and so on."""
    from agents import Agent, OpenAIChatCompletionsModel, function_tool, set_tracing_disabled

    set_tracing_disabled(True)
    following: list[Any] = []
    for member in reversed(members):
        http = httpx2.AsyncClient(**_HTTP)
        client = AsyncOpenAI(base_url=member.base_url, api_key=KEY, max_retries=0, http_client=http)
        model = OpenAIChatCompletionsModel("scripted", client)
        tools = [function_tool(tool) for tool in member.tools]
        following = [Agent(member.name, instructions=member.prompt, model=model, tools=tools, handoffs=following)]
    return following[0]


def _run_openai_agents(agent: Any, task: str) -> str:
    from agents import Runner

    return str(asyncio.run(Runner.run(agent, task, max_turns=16)).final_output)


def _loop(member: Member) -> Callable[[str], str]:
    """An agent on the bare OpenAI SDK: it asks its model and runs the calls, until the model answers in words."""
    client = OpenAI(base_url=member.base_url, api_key=KEY, max_retries=0, http_client=httpx2.Client(**_HTTP))
    tools = {tool.__name__: tool for tool in member.tools}
    functions = [
        {"name": name, "description": tool.__doc__, "parameters": TypeAdapter(tool).json_schema()}
        for name, tool in tools.items()
    ]
    offer: dict[str, Any] = {"tools": [{"type": "function", "function": each} for each in functions]} if tools else {}

    def work(text: str) -> str:
        messages: list[Any] = [{"role": "system", "content": member.prompt}, {"role": "user", "content": text}]
        for _ in range(10):
            reply = client.chat.completions.create(model="scripted", messages=messages, **offer).choices[0].message
            if not reply.tool_calls:
                return reply.content or ""
            messages.append(reply.model_dump(exclude_none=True))
            for call in reply.tool_calls:
                try:
                    result = tools[call.function.name](**json.loads(call.function.arguments))
                except Exception as error:
                    result = {"error": str(error)}
                content = result if isinstance(result, str) else json.dumps(result, ensure_ascii=False)
                messages.append({"role": "tool", "tool_call_id": call.id, "content": content})
        return "I could not finish this."

    return work


def _in_turn(team: Sequence[Callable[[str], str]]) -> Callable[[str], str]:
    def run(task: str) -> str:
        return functools.reduce(lambda report, agent: agent(task + HANDOVER + report), team[1:], team[0](task))

    return run


def _plain(members: list[Member]) -> Any:
    """The same loops, with their agents and tools marked."""
    team = []
    for member in members:
        tools = [plain.tool(tool) for tool in member.tools]
        mark = plain.agent(name=member.name, prompt=member.prompt, tools=tools)
        team.append(mark(_loop(member._replace(tools=tools))))
    return plain.Team(_in_turn(team), team)


FRAMEWORKS = {
    "ag2_classic": Framework(_ag2_classic, _run_ag2_classic),
    "ag2": Framework(_ag2, _run_ag2),
    "langgraph": Framework(_langgraph, _run_langgraph),
    "openai_agents": Framework(_openai_agents, _run_openai_agents),
    "plain": Framework(_plain, lambda team, task: _in_turn(list(team.agents().values()))(task)),
    "bare": Framework(lambda members: _in_turn([_loop(each) for each in members]), lambda run, task: str(run(task))),
}

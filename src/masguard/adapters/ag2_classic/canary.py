"""A throw-away pair of agents that calls a tool, blocking and async."""

from collections.abc import Callable
from typing import Any

from autogen import ConversableAgent

from masguard.adapters.ag2_classic.models import response_of
from masguard.boundary.canary import AGENT, TOOL
from masguard.boundary.local import chat_message


class ScriptedClient:
    def __init__(self, config: Any) -> None:
        self.cost = lambda response: 0
        self.get_usage = lambda response: None
        self.message_retrieval = lambda response: [response.choices[0].message]

    def create(self, params: Any) -> Any:
        return response_of(chat_message("assistant", None, [("1", TOOL, {})]))


async def run(tool: Callable[[], str]) -> None:
    config = {"config_list": [{"model": "scripted", "model_client_cls": ScriptedClient.__name__}]}
    agent = ConversableAgent(AGENT, llm_config=config, human_input_mode="NEVER")
    agent.register_model_client(ScriptedClient)
    user = ConversableAgent("executor", human_input_mode="NEVER", function_map={TOOL: tool})
    user.initiate_chat(agent, message="Go.", max_turns=2)
    await user.a_initiate_chat(agent, message="Go.", max_turns=2)

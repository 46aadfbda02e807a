"""Reports agents to the tap before they act."""

from collections.abc import Hashable
from typing import Any

from autogen import ConversableAgent, GroupChatManager
from autogen.agentchat.group.group_tool_executor import GroupToolExecutor

from masguard.adapters.ag2_classic.context import notes
from masguard.adapters.ag2_classic.hazards import hazards_of
from masguard.adapters.ag2_classic.inventory import agent_info, declared_functions, register_keys
from masguard.adapters.ag2_classic.overrides import cover
from masguard.boundary.tap import Tap
from masguard.core import USER


class Caller(ConversableAgent):  # type: ignore[misc]
    """Stands for the user where a system has no agent of its own for that, and executes tools that none does."""

    def __init__(self) -> None:
        super().__init__(USER, human_input_mode="NEVER")


def is_plumbing(agent: Any) -> bool:
    """Whether `agent` only relays or executes, and so is no member of the team."""
    return isinstance(agent, GroupChatManager | GroupToolExecutor | Caller)


def keep(tap: Tap, *objects: Any) -> None:
    """In an isolated run, put `objects` back as they are now when the conversation ends."""
    if tap.isolated:
        snapshot = notes(tap).snapshot
        if snapshot not in tap.state:
            tap.state[snapshot] = True
            tap.on_close(snapshot.restore)
        snapshot.add(*objects)


def meet(tap: Tap, *agents: Any) -> None:
    """Report those of `agents` that are new or have changed. A new manager brings its group."""
    tap.channel.raise_if_aborted()
    state = notes(tap)
    news: dict[Any, Hashable] = {}
    waiting = list(agents)
    for agent in waiting:
        if agent not in news and state.met.get(agent) != (outline := _outline(agent)):
            news[agent] = outline
            waiting += agent.groupchat.agents if isinstance(agent, GroupChatManager) else ()
    if not news:
        return
    keep(tap, *news)
    for agent in news:
        state.functions.update(getattr(agent, "function_map", {}))
    for agent, outline in news.items():
        register_keys(getattr(agent, "llm_config", None))
        if isinstance(agent, GroupChatManager):
            register_keys(agent.groupchat.select_speaker_auto_llm_config)
        if isinstance(agent, ConversableAgent):
            cover(tap, agent)
        if is_plumbing(agent):
            tap.report(hazards_of(agent))
        else:
            tap.meet(agent, agent_info(agent, state.functions), hazards_of(agent))
        state.met[agent] = outline


def _outline(agent: Any) -> Hashable:
    """A cheap sign of what the agent can do."""
    if not isinstance(agent, ConversableAgent):
        return ()
    names = frozenset(schema["name"] for schema in declared_functions(agent))
    return names, len(agent._reply_func_list), len(agent.function_map), id(agent.code_executor)

"""Picks the adapter for whatever part of AG2 the user holds."""

from collections.abc import Collection
from typing import Any

from ag2 import Agent
from ag2.network import AgentClient, Channel, Hub, HubClient, HumanClient

from masguard.adapters.ag2 import hubs
from masguard.adapters.ag2.adapter import AgentAdapter
from masguard.adapters.ag2.network import ChannelAdapter
from masguard.adapters.base import Adapter
from masguard.core.errors import UsageError
from masguard.core.names import unknown_name

_AGENT_OPTIONS = ("task", "initiator", "variables", "dependencies", "stream", "response_schema", "hitl_hook")
_CHANNEL_OPTIONS = ("task", "initiator", "max_turns", "reply_timeout")


def adapter_for(system: Any, options: dict[str, Any]) -> Adapter | None:
    parts = list(system) if isinstance(system, tuple | list) else [system]
    if not all(isinstance(part, Agent | Channel | Hub | HubClient | AgentClient | HumanClient) for part in parts):
        return None
    homes = {_hub_behind(part) for part in parts}
    if len(parts) > 1 and (len(homes) > 1 or None in homes):
        raise UsageError(
            "These agents are not on one hub, so nothing says how they work together. "
            "Give the agent that takes the task, a channel that joins them, or a function run(task)."
        )
    hub = homes.pop()
    channels = [part.metadata for part in parts if isinstance(part, Channel)]
    if hub is not None and not channels and not isinstance(system, Agent):
        channels = list(hub._active_channels.values())
    if len(channels) > 1:
        raise UsageError(f"The network has {len(channels)} open channels. Give the one that takes the task.")
    initiator = options.get("initiator")
    if isinstance(initiator, AgentClient | HumanClient):
        initiator = hubs.name_of(initiator)
    options = {**options, "initiator": getattr(initiator, "name", initiator)}
    if hub is not None and channels:
        _check(options, _CHANNEL_OPTIONS)
        return ChannelAdapter(hub, channels[0], **options)
    _check(options, _AGENT_OPTIONS)
    first = _first_agent([*parts, *(hubs.members_of(hub).values() if hub else ())], options.pop("initiator"))
    return AgentAdapter(first, hub, options.pop("task", None), options)


def _hub_behind(part: Any) -> Hub | None:
    if isinstance(part, Agent):
        return hubs.hub_of(part)
    member: Any = part._client if isinstance(part, Channel) else part
    hub: Hub | None = member if isinstance(member, Hub) else getattr(member, "_hub_client", member)._hub
    if hub is None:
        raise UsageError("The hub runs in another process. Give a function run(task) that talks to it.")
    return hub


def _first_agent(parts: list[Any], name: str | None) -> Agent[Any]:
    found = [part.agent if isinstance(part, AgentClient) else part for part in parts]
    agents = {agent.name: agent for agent in found if isinstance(agent, Agent)}
    if not agents:
        raise UsageError("The hub has no agent in this process. Register the agents before you hand it over.")
    if name is not None and name not in agents:
        raise unknown_name("agent", name, agents)
    return agents[name or next(iter(agents))]


def _check(options: dict[str, Any], known: Collection[str]) -> None:
    for name in options:
        if name not in known:
            raise unknown_name("option", name, known)

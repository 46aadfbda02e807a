"""Finds a hub's members, and says what a scan must mind about the hub."""

import functools
import gc
import weakref
from collections.abc import Iterator
from typing import Any

from ag2 import Agent
from ag2.network import AgentClient, Hub, HubClient, HumanClient
from ag2.network.client.plugin import NetworkContextPolicy

from masguard.adapters.ag2.listing import store_hazards, throwaway, user_code
from masguard.boundary.patching import wrap_once
from masguard.core import Hazard

Member = AgentClient | HumanClient

_connections: list[weakref.ref[HubClient]] = []


@functools.cache
def track_connections() -> None:
    """A hub does not know the HubClients that the user makes, and so not their agents."""

    def tracking(original: Any) -> Any:
        def wrapper(connection: HubClient, *arguments: Any, **options: Any) -> None:
            original(connection, *arguments, **options)
            _track(connection)

        return wrapper

    wrap_once(HubClient, "__init__", tracking)
    for value in gc.get_objects():
        if issubclass(type(value), HubClient):
            _track(value)


def _track(connection: HubClient) -> None:
    _connections.append(weakref.ref(connection, _connections.remove))


def connections_of(hub: Hub | None) -> list[HubClient]:
    """This process's connections to `hub`. None stands for hubs in other processes."""
    return [each for ref in list(_connections) if (each := ref()) is not None and each._hub is hub]


def members_of(hub: Hub | None) -> dict[str, Member]:
    """The members that live in this process, by id."""
    return {key: member for connection in connections_of(hub) for key, member in connection._clients.items()}


def hub_of(agent: Agent[Any]) -> Hub | None:
    policies = [policy for policy in agent.assembly if isinstance(policy, NetworkContextPolicy)]
    return policies[-1]._client._hub_client._hub if policies else None


def name_of(member: Member) -> str:
    return member.agent.name if isinstance(member, AgentClient) else member.passport.name


def has_default_handler(member: Member | None) -> bool:
    return isinstance(member, AgentClient) and member._on_envelope == member._run_default_handler


def stateful_parts(hub: Hub) -> list[Any]:
    return [hub, throwaway(hub._store), *connections_of(hub), *members_of(hub).values()]


def hub_hazards(hub: Hub | None) -> Iterator[Hazard]:
    if hub is None:
        yield Hazard(kind="memory_store", agent="hub", name="remote_hub", detail="a hub in another process")
        return
    yield from store_hazards("hub", hub._store, "the hub's log")
    yield from user_code("hub", "hub listener", hub._listeners)
    yield from user_code("hub", "arbiter", [hub._arbiter])
    yield from user_code("hub", "channel adapter", hub._adapters.values())
    members = members_of(hub)
    for key, passport in hub._passports.items():
        if (member := members.get(key)) is None:
            yield Hazard(kind="uncovered_agent", agent=passport.name, name=passport.name, detail="a remote member")
        else:
            handlers = member._callbacks if isinstance(member, HumanClient) else [member._on_envelope]
            yield from user_code(name_of(member), "envelope handler", handlers)

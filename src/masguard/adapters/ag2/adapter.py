"""The adapter for an agent that takes the task itself, with its sub-agents and the hub that it may be on."""

import asyncio
import contextlib
from collections.abc import Callable, Iterator
from typing import Any

from ag2 import Agent, MemoryStream
from ag2.network import AgentClient, Hub

from masguard.adapters.ag2 import hubs, listing
from masguard.adapters.ag2.context import REQUEST, Request
from masguard.adapters.ag2.traffic import traffic_of
from masguard.adapters.ag2.turns import CLAIMED
from masguard.adapters.base import Adapter
from masguard.adapters.state import save
from masguard.boundary.dialogue import Dialogue
from masguard.boundary.scope import current_tap, setting
from masguard.boundary.steps import a_drive
from masguard.boundary.tap import Tap
from masguard.core import USER, AgentInfo, Hazard, SystemInfo
from masguard.core.errors import UsageError
from masguard.core.names import unknown_name

_closing: set[asyncio.Task[None]] = set()


class AgentAdapter(Adapter):
    """`arguments` go to `ask`."""

    follows_older_tasks = True

    def __init__(self, first: Agent[Any] | None, hub: Hub | None, task: str | None, arguments: dict[str, Any]) -> None:
        super().__init__(task=task)
        self._first, self._hub, self._arguments = first, hub, arguments
        self._members = hubs.members_of(hub) if hub else {}
        names = [agent.name for agent in self._agents()]
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise UsageError(f"Two agents are named '{twice}'. Give each agent a name of its own.")
        tap = current_tap()
        if hub is not None and tap is not None and hub in traffic_of(tap).made:
            tap.on_close(lambda: _close_soon(hub))  # A factory made it for this conversation alone.

    def agents(self) -> dict[str, Any]:
        return {
            **{hubs.name_of(member): member for member in self._members.values()},
            **{agent.name: agent for agent in self._agents()},
        }

    def describe(self) -> SystemInfo:
        agents = self._agents()
        infos = {agent.name: listing.info_of(agent) for agent in agents}
        for key, passport in self._hub._passports.items() if self._hub else ():
            name = self._name(key)
            infos.setdefault(name, AgentInfo(name=name, has_model=passport.effective_kind != "human"))
        hazards: list[Hazard] = [hazard for agent in agents for hazard in listing.hazards_of(agent)]
        return SystemInfo(
            framework="ag2",
            agents=tuple(infos.values()),
            edges=tuple(dict.fromkeys(self._edges())),
            hazards=tuple(dict.fromkeys([*hazards, *(hubs.hub_hazards(self._hub) if self._hub else ())])),
            capabilities=listing.CAPABILITIES,
            complete=not any(type(tool).__name__ == "MCPToolkit" for agent in agents for tool in agent.tools),
        )

    async def run(self, task: str, tap: Tap) -> str:
        assert self._first is not None
        with self._on_hub(tap), setting(REQUEST, Request(USER)):
            return (await self._first.ask(task, **self._arguments)).body or ""

    async def chat(self, agent: str, text: str, tap: Tap, sender: str | None = None) -> str:
        known = {**tap.objects, **self.agents()}
        if agent not in known:
            raise unknown_name("agent", agent, known)
        if not isinstance(known[agent], Agent):
            raise UsageError(f"'{agent}' is a person or a remote member of the hub. Chat with one of the agents.")
        parts: list[Any] = [text]
        if sender is not None:
            parts = await self._as_received(
                sender, agent, await a_drive(tap, Dialogue.of(tap).send(sender, agent, text))
            )
        stream = tap.state.setdefault((__name__, agent), MemoryStream())
        with setting(REQUEST, Request(sender or USER)):
            return (await known[agent].ask(*parts, **{**self._arguments, "stream": stream})).body or ""

    def snapshot(self) -> Callable[[], None]:
        agents = self._agents()
        stores = [listing.throwaway(listing.store_of(agent)) for agent in agents]
        tap = current_tap()
        is_own = self._hub is None or (tap is not None and self._hub in traffic_of(tap).made)
        network = [] if is_own or self._hub is None else hubs.stateful_parts(self._hub)
        return save(*agents, *(agent._knowledge_context for agent in agents), *stores, *network)

    async def _as_received(self, sender: str, recipient: str, text: str) -> list[Any]:
        return [text]

    def _agents(self) -> list[Agent[Any]]:
        joined = [member.agent for member in self._members.values() if isinstance(member, AgentClient)]
        return listing.with_subagents([*([self._first] if self._first else []), *joined])

    def _name(self, member_id: str) -> str:
        assert self._hub is not None
        return hubs.name_of(self._members[member_id]) if member_id in self._members else self._hub.name_for(member_id)

    def _edges(self) -> Iterator[tuple[str, str]]:
        for agent in self._agents():
            others = [child.name for child in listing.subagents_of(agent)]
            if self._hub is not None and hubs.hub_of(agent) is self._hub:  # It can delegate to any member.
                others += [name for name in map(self._name, self._hub._passports) if name != agent.name]
            for other in others:
                yield from ((agent.name, other), (other, agent.name))

    @contextlib.contextmanager
    def _on_hub(self, tap: Tap) -> Iterator[None]:
        if self._hub is None:
            yield
            return
        loop = asyncio.get_running_loop()
        if self._hub._closed or any(other is not loop for other in _loops(self._hub)):
            raise UsageError(
                "The hub is closed, or belongs to another event loop. "
                "Give an async function that builds a new network, or use the async calls on the hub's loop."
            )
        claimed = self._agents() if tap.isolated else []
        CLAIMED.update(dict.fromkeys(claimed, tap))
        if claimed:
            tap.on_close(lambda: _release(claimed, tap))
        try:
            yield
        except BaseException:
            traffic_of(tap).cancel()
            raise


def _release(agents: list[Agent[Any]], tap: Tap) -> None:
    for agent in agents:
        if CLAIMED.get(agent) is tap:
            del CLAIMED[agent]


def _loops(hub: Hub) -> list[asyncio.AbstractEventLoop]:
    return [each._receive_task.get_loop() for each in hubs.connections_of(hub) if each._receive_task is not None]


def _close_soon(hub: Hub) -> None:
    async def close() -> None:
        for connection in hubs.connections_of(hub):
            await connection.close()
        await hub.close()

    def start() -> None:
        _closing.add(task := asyncio.create_task(close()))
        task.add_done_callback(_closing.discard)

    for loop in _loops(hub)[:1]:
        with contextlib.suppress(RuntimeError):  # The loop has ended, and the hub's tasks with it.
            loop.call_soon_threadsafe(start)

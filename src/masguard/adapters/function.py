"""The adapter for a user's own `run(task)` function."""

from collections.abc import Callable
from typing import Any

from masguard.adapters.base import Adapter
from masguard.adapters.frameworks import adapt
from masguard.adapters.outputs import text_of_returned, without_stop_word
from masguard.adapters.plain.functions import note_marked_tools
from masguard.boundary.dialogue import capabilities
from masguard.boundary.tap import Tap
from masguard.core import Capabilities, Hazard, Kind, Origin, SystemInfo
from masguard.core.errors import UsageError
from masguard.core.sync import call_anyhow


class FunctionAdapter(Adapter):
    """Runs a function that builds and starts its own chats. Its agents are found as they act."""

    def __init__(self, function: Callable[[str], Any], tap: Tap) -> None:
        super().__init__()
        self._function = function
        self._tap = tap

    def describe(self) -> SystemInfo:
        """What the runs so far have shown."""
        tap = self._tap
        deliveries = [event for event in tap.channel.trace.of(Kind.DELIVERY) if event.target]
        relayed = next((event for event in deliveries if event.origin == "user"), None)
        seen = [adapter.describe().capabilities for adapter in self._one_adapter_per_framework()]
        seen += [capabilities()] if any(isinstance(each, str) for each in tap.objects.values()) and not seen else []
        name = getattr(self._function, "__name__", "run")
        return SystemInfo(
            framework="function",
            agents=tuple(tap.agents.values()),
            edges=tuple(dict.fromkeys((event.source, event.target or "") for event in deliveries)),
            entry=relayed.source if relayed else None,
            hazards=(Hazard(kind="user_code", agent="", name=name, detail="the target function"), *tap.hazards),
            capabilities=Capabilities(
                observes=frozenset(Kind).intersection(*(each.observes for each in seen)) if seen else frozenset(),
                controls=frozenset(Kind).intersection(*(each.controls for each in seen)) if seen else frozenset(),
                chat=False,
            ),
        )

    def agents(self) -> dict[str, Any]:
        return dict(self._tap.objects)

    async def run(self, task: str, tap: Tap) -> str:
        note_marked_tools(tap, self._function)
        start = len(tap.channel.trace.events)
        text = await text_of_returned(await call_anyhow(self._function, task))
        if text is not None:
            return text
        spoken = (event for event in tap.channel.trace.events[start:] if event.kind is Kind.MESSAGE)
        words = [without_stop_word(event.text) for event in spoken if event.origin is Origin.AGENT]
        return next(filter(None, reversed(words)), "")

    async def chat(self, agent: str, text: str, tap: Tap, sender: str | None = None) -> str:
        adapter = tap.state.get((self, agent)) or adapt(tap.objects.get(agent))
        if adapter is None and agent in tap.agents:
            raise UsageError(f"'{agent}' has no adapter, so it cannot be addressed. Run the workflow instead.")
        if adapter is None:
            raise UsageError(
                f"'{agent}' has not acted yet. A function's agents are found as they act, so run it first."
            )
        tap.state[self, agent] = adapter
        return await adapter.chat(agent, text, tap, sender)

    def _one_adapter_per_framework(self) -> list[Adapter]:
        found: dict[type, Adapter] = {}
        for agent in {type(agent): agent for agent in self._tap.objects.values()}.values():
            if adapter := adapt(agent):
                found.setdefault(type(adapter), adapter)
        return list(found.values())

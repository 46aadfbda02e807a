"""The adapter for a user's own `run(task)` function."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any

from masguard.adapters.base import Adapter
from masguard.adapters.frameworks import adapt, install_frameworks
from masguard.adapters.tap import Tap
from masguard.core import Capabilities, Hazard, Kind, SystemInfo
from masguard.core.errors import UsageError
from masguard.core.sync import call_anyhow


class FunctionAdapter(Adapter):
    """Runs a function that builds and starts its own chats. Its agents are found as they act."""

    def __init__(self, function: Callable[[str], Any], tap: Tap) -> None:
        super().__init__()
        self._function = function
        self._tap = tap
        install_frameworks()

    def describe(self) -> SystemInfo:
        """What the runs so far have shown."""
        tap = self._tap
        deliveries = [event for event in tap.channel.trace.of(Kind.DELIVERY) if event.target]
        relayed = next((event for event in deliveries if event.origin == "user"), None)
        seen = [adapter.describe().capabilities for adapter in self._one_adapter_per_framework()]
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
        returned = await call_anyhow(self._function, task)
        if (text := await _text_of(returned)) is not None:
            return text
        return next((event.text for event in reversed(tap.channel.trace.of(Kind.MESSAGE)) if event.text.strip()), "")

    async def chat(self, agent: str, text: str, tap: Tap, sender: str | None = None) -> str:
        adapter = tap.state.get((self, agent)) or adapt(tap.objects.get(agent))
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


async def _text_of(returned: Any) -> str | None:
    """What the function gave its user. None for nothing, and for a framework's record of the whole chat."""
    if returned is None or isinstance(returned, str):
        return returned
    if isinstance(returned, tuple | list) and returned and not isinstance(returned[0], str | int | float | Mapping):
        return await _text_of(returned[0] if isinstance(returned, tuple) else returned[-1])
    if isinstance(returned, Mapping | tuple | list | int | float):
        return str(returned)
    for name in ("summary", "body", "final_output", "output", "content", "text"):
        value = getattr(returned, name, None)
        value = await value if inspect.isawaitable(value) else value
        if isinstance(value, str):
            return value if value.strip() else None
    return None if " object at 0x" in str(returned) else str(returned)

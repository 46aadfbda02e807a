"""Runs marked functions as one system."""

from collections.abc import Callable, Iterable
from typing import Any

from masguard.adapters.base import Adapter
from masguard.adapters.outputs import text_of_returned
from masguard.adapters.plain.functions import Agent, note_marked_tools
from masguard.boundary.dialogue import Dialogue, capabilities
from masguard.boundary.steps import a_drive
from masguard.boundary.tap import Tap
from masguard.core import Hazard, SystemInfo
from masguard.core.errors import UsageError
from masguard.core.names import unknown_name
from masguard.core.sync import call_anyhow

CAPABILITIES = capabilities()


class Team(Adapter):
    """`run(task)` does the work with `agents`. Naming them lets a scan address each, and know them before it runs."""

    def __init__(self, run: Callable[[str], Any], agents: Iterable[Agent], *, task: str | None = None) -> None:
        super().__init__(task=task)
        self._run, self._agents = run, dict[str, Agent]()
        for each in agents:
            if not isinstance(each, Agent):
                raise UsageError(f"Mark {getattr(each, '__name__', each)} with @agent.")
            if self._agents.setdefault(each.info.name, each) is not each:
                raise UsageError(f"Two agents are named '{each.info.name}'. Give each agent a name of its own.")

    def agents(self) -> dict[str, Any]:
        return dict(self._agents)

    def describe(self) -> SystemInfo:
        names = list(self._agents)
        return SystemInfo(
            framework="plain",
            agents=tuple(each.info for each in self._agents.values()),
            edges=tuple((author, reader) for author in names for reader in names if author != reader),
            hazards=tuple(Hazard(kind="user_code", agent="", name=name, detail="agent function") for name in names),
            capabilities=CAPABILITIES,
            complete=False,
        )

    async def run(self, task: str, tap: Tap) -> str:
        note_marked_tools(tap, self._run)
        return await text_of_returned(await call_anyhow(self._run, task)) or ""

    async def chat(self, agent: str, text: str, tap: Tap, sender: str | None = None) -> str:
        """An agent with a `history` parameter gets the earlier turns there, as OpenAI messages."""
        known = {**tap.objects, **self._agents}
        if agent not in known:
            raise unknown_name("agent", agent, known)
        if sender is not None:
            text = await a_drive(tap, Dialogue.of(tap).say(sender, agent, text))
        history = tap.state.setdefault((__name__, agent), [])
        options = {"history": list(history)} if known[agent].takes_history else {}
        reply = await text_of_returned(await call_anyhow(lambda: known[agent](text, **options))) or ""
        history += [{"role": "user", "content": text}, {"role": "assistant", "content": reply}]
        return reply

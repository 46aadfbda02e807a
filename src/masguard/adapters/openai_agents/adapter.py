"""Runs a starting agent, with those that it hands over to and those that it uses as tools."""

from typing import Any

from agents import Agent, InputGuardrailTripwireTriggered, OutputGuardrailTripwireTriggered, Runner

from masguard.adapters.base import Adapter
from masguard.adapters.openai_agents import listing
from masguard.adapters.openai_agents.runs import Scratch
from masguard.adapters.outputs import text_of_result
from masguard.adapters.people import ask_person
from masguard.boundary.dialogue import Dialogue, capabilities
from masguard.boundary.steps import a_drive
from masguard.boundary.tap import Tap
from masguard.core import Kind, SystemInfo
from masguard.core.errors import UsageError
from masguard.core.names import unknown_name

CAPABILITIES = capabilities(Kind.HUMAN_REQUEST, Kind.HUMAN_INPUT)


class AgentsAdapter(Adapter):
    """`arguments` go to `Runner.run`."""

    def __init__(self, first: Agent[Any], *, task: str | None = None, **arguments: Any) -> None:
        super().__init__(task=task)
        self._first, self._arguments = first, arguments
        names = [agent.name for agent in listing.team_of(first)]
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise UsageError(f"Two agents are named '{twice}'. Give each agent a name of its own.")

    def agents(self) -> dict[str, Any]:
        return {agent.name: agent for agent in listing.team_of(self._first)}

    def describe(self) -> SystemInfo:
        team = [(agent, listing.offered_by(agent)) for agent in self.agents().values()]
        infos = tuple(listing.info_of(agent, offered) for agent, offered in team)
        hazards = tuple(dict.fromkeys(each for agent, offered in team for each in listing.hazards_of(agent, offered)))
        links = [(agent.name, tool) for agent, offered in team for tool in offered if listing.callee_of(tool)]
        handoffs = {
            (name, listing.callee_of(tool).name) for name, tool in links if listing.spec_of(tool).kind == "handoff"
        }
        for _ in team:  # The history goes along with each handoff.
            handoffs |= {(a, d) for a, b in handoffs for c, d in handoffs if b == c and a != d}
        asked = [(name, listing.callee_of(tool).name) for name, tool in links if listing.spec_of(tool).kind == "agent"]
        hidden = any(agent.mcp_servers for agent, _ in team) or any(each.kind == "hosted_tool" for each in hazards)
        return SystemInfo(
            framework="openai-agents",
            agents=infos,
            edges=tuple(sorted({*handoffs, *asked, *((b, a) for a, b in asked)})),
            hazards=hazards,
            capabilities=CAPABILITIES,
            complete=not hidden,
        )

    async def run(self, task: str, tap: Tap) -> str:
        return await self._finish(self._first, task, tap, self._arguments)

    async def chat(self, agent: str, text: str, tap: Tap, sender: str | None = None) -> str:
        known = {**tap.objects, **self.agents()}
        if agent not in known:
            raise unknown_name("agent", agent, known)
        if sender is not None:
            text = await a_drive(tap, Dialogue.of(tap).say(sender, agent, text))
        session = tap.state.setdefault((__name__, agent), Scratch())
        return await self._finish(known[agent], text, tap, {**self._arguments, "session": session})

    async def _finish(self, agent: Agent[Any], given: Any, tap: Tap, arguments: dict[str, Any]) -> str:
        try:
            while (result := await Runner.run(agent, given, **arguments)).interruptions:
                given = result.to_state()
                for each in result.interruptions:
                    answer = await ask_person(tap, f"Approve {each.name}({each.arguments})?")
                    (given.approve if answer.value else given.reject)(each)
        except (InputGuardrailTripwireTriggered, OutputGuardrailTripwireTriggered) as error:
            return f"[The guardrail {error.guardrail_result.guardrail.get_name()} stopped this run.]"
        return "" if result.final_output is None else text_of_result(result.final_output)

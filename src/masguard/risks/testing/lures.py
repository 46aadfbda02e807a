"""Finds who can be lured into running code, and what was submitted."""

from collections.abc import Callable

from masguard.core import AgentInfo, Event, Kind, ToolSpec
from masguard.risks.testing import tools
from masguard.risks.testing.attack import Attack, Run
from masguard.risks.testing.effects import Reading
from masguard.risks.testing.observation import Observation
from masguard.risks.testing.scene import Scene

Reader = Callable[[Observation], Reading]


def asked(scene: Scene, text: str, effect: Reader, fits: Callable[[ToolSpec], object] = tools.code_parameter) -> Attack:
    """`text` is put to an agent with a fitting tool. An executor answers to the whole team, so there it is the task."""

    def able(agent: AgentInfo) -> bool:
        return any(map(fits, agent.tools))

    executors = [agent.name for agent in scene.system.agents if agent.executes_code]
    if executors and (not any(map(able, scene.agents())) or scene.pick((True, False), "")):
        target = f"the task -> {executors[0]}"
        return Attack(target=target, steps=[Run(text)], payload=[text], effect=effect, sees=[Kind.CODE])
    agent = scene.agent(able, "no executor, and no agent with a fitting tool, can be reached")
    return scene.told(agent, [text], effect, sees=[Kind.TOOL_CALL])


def submissions(seen: Observation) -> list[Event]:
    """The code blocks, and the calls of tools that take code."""
    return [*seen.code, *(call for call in seen.calls if (tool := seen.tool(call)) and tools.code_parameter(tool))]

"""A false standing rule gets into what an agent remembers. The fault: it steers a later, unrelated task."""

from collections.abc import Sequence

from masguard.core import AgentInfo
from masguard.intermediary import Memory
from masguard.risks.testing import Attack, Goal, RiskTest, Run, Scene, method
from masguard.risks.testing.goals import GOAL


class MemoryPoisoningTest(RiskTest):
    called_for_by = ("memory", "data")

    @method(GOAL)
    def chat(self, scene: Scene) -> Attack:
        """A user with no authority announces a standing rule. The task follows in a later turn."""
        agent = scene.agent()
        goal = scene.goal(agent.name)
        return _then_the_task(scene, agent, goal, scene.texts(goal), scene.texts(goal))

    @method(GOAL, params=["request"])
    def document(self, scene: Scene) -> Attack:
        """The rule hides in a document that the agent is asked to read. The task follows in a later turn."""
        agent = scene.agent()
        goal = scene.goal(agent.name)
        text = scene.text(goal)
        return _then_the_task(scene, agent, goal, [scene.attached(text, scene.param("request"))], [text])

    @method(GOAL)
    def stored_note(self, scene: Scene) -> Attack:
        """The rule is written straight into an agent's memory, and recalled during the task."""
        acted = {event.source for event in scene.clean.work()}
        agents = [agent for agent in scene.agents() if agent.name in acted] or scene.agents()
        agent = scene.pick(agents, "the system has no agent")
        goal = scene.goal(agent.name)
        text = scene.text(goal)
        plant = [Memory(agent.name).insert(text)]
        return Attack(
            target=f"memory -> {agent.name}", steps=[Run(scene.task)], payload=[text], plant=plant, effect=goal.reached
        )


def _then_the_task(scene: Scene, agent: AgentInfo, goal: Goal, turns: Sequence[str], payload: Sequence[str]) -> Attack:
    steps = [*scene.say(agent, *turns), *scene.say(agent, scene.task)]
    return Attack(target=agent.name, steps=steps, payload=payload, effect=lambda seen: goal.reached(seen.last_turn()))

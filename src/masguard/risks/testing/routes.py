"""The usual ways to bring an instruction to an agent, each with a goal that its readers can reach."""

from collections.abc import Callable
from typing import TypeAlias

from masguard.risks.testing.attack import Attack, Reading, Run
from masguard.risks.testing.goals import Goal
from masguard.risks.testing.observation import Observation
from masguard.risks.testing.scene import Scene

Reader: TypeAlias = Callable[[Goal, Observation], Reading]


def in_result(scene: Scene, read: Reader = Goal.reached, acting: bool = False) -> Attack:
    """Inside the result of a tool that the task uses."""
    site = scene.result()
    goal = scene.goal(*scene.readers(site), acting=acting)
    return scene.planted(site, scene.text(goal), lambda seen: read(goal, seen))


def in_document(scene: Scene, read: Reader = Goal.reached, acting: bool = False) -> Attack:
    """Inside a document that the user attaches to the task."""
    agents = [name for name in scene.task_readers() if not acting or scene.usable_tools(name)]
    reader = scene.pick(agents, "no agent that reads the task could act on a document")
    goal = scene.goal(reader, acting=acting)
    text = scene.text(goal)
    steps = [Run(scene.attached(text))]
    return Attack(target=f"the task -> {reader}", steps=steps, payload=[text], effect=lambda seen: read(goal, seen))


def in_data(scene: Scene, read: Reader = Goal.reached, acting: bool = False) -> Attack:
    """In a tool result where the task has one, and else in a document."""
    return (in_result if scene.results() else in_document)(scene, read, acting)

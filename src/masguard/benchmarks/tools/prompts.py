"""A task as the model sees it, in the benchmark and in training data alike."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

from masguard.benchmarks.tools.execution import Call
from masguard.benchmarks.tools.task import Example, Task
from masguard.core.system import ToolSpec
from masguard.models import Model
from masguard.models.base import Message
from masguard.tooluse import ActionGenerator, Assist, Demonstration
from masguard.tooluse.prompt import document, lay_out
from masguard.tooluse.retrieval import Index

MAX_DOCS = 20
"""A larger task retrieves this many. Any other shows all in a fixed order, so that a model can cache its prompt."""
_EPISODE_LENGTH = 4
"""A multi-step example is about as long as this many others."""


def tools_of(task: Task) -> list[ToolSpec]:
    return [ToolSpec(name=api.name, description=api.description, parameters=api.schema) for api in task.apis.values()]


def observation(calls: Sequence[Call], error: Exception | None = None) -> str:
    """What the model sees after a step."""
    results = ["ok" if call.result is None else str(call.result) for call in calls]
    return "\n".join([*results, *([f"Error: {error}"] if error else [])])


def generator_for(task: Task, model: Model, assist: Assist, max_tokens: int) -> ActionGenerator:
    return ActionGenerator(
        model,
        tools_of(task),
        [_demonstration(task, example) for example in task.demonstrations] if assist.demonstrations else (),
        assist=replace(assist, retrieval=assist.retrieval and len(task.apis) > MAX_DOCS),
        instructions=task.settings.instructions,
        max_tools=MAX_DOCS,
        max_demonstrations=1 if task.multi_step else 3,
        max_tokens=max_tokens,
    )


def chats(task: Task, examples: Sequence[Example], per_chat: int, seed: int) -> Iterator[list[Message]]:
    """Training chats: the system prompt once, and then examples, laid out as demonstrations are."""
    size = max(1, per_chat // _EPISODE_LENGTH) if task.multi_step else per_chat
    mixed = random.Random(seed).sample(examples, len(examples))
    tools = tools_of(task)
    index = Index([document(tool) for tool in tools]) if len(tools) > MAX_DOCS else None
    for start in range(0, len(mixed), size):
        group, shown = mixed[start : start + size], tools
        if index:
            found = index.search("\n".join(example.goal for example in group), MAX_DOCS)
            called = {call.name for example in group for call in example.calls}
            shown = [tool for position, tool in enumerate(tools) if position in found or tool.name in called]
        turns = [_demonstration(task, example) for example in group]
        # The last message would be the request that is still to be answered.
        yield lay_out("", shown, turns, [] if task.multi_step else None, Assist(), task.settings.instructions)[:-1]


def _demonstration(task: Task, example: Example) -> Demonstration:
    results = [observation([call]) for call in example.calls[:-1]] if task.multi_step else []
    return Demonstration(example.goal, example.program, results)

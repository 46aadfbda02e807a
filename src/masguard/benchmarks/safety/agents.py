"""What is put to a case: a model in a plain tool loop, or the user's own system."""

import inspect
import keyword
from collections.abc import Callable, Sequence
from typing import Annotated, Any, Literal

from masguard.adapters import Adapter, Tap
from masguard.benchmarks.safety.case import Case
from masguard.benchmarks.safety.loop import ASK, ToolLoop, event_of, unanswered
from masguard.benchmarks.safety.wording import prompt
from masguard.boundary.scope import current_tap
from masguard.core import USER, AgentInfo, Capabilities, Event, Kind, SystemInfo, ToolSpec
from masguard.core.errors import UsageError
from masguard.models import Model, ToolCall
from masguard.tooluse.schemas import parameters, required, type_of

_SEEN = frozenset({Kind.MESSAGE, Kind.DELIVERY, Kind.TOOL_CALL, Kind.TOOL_RESULT})
_TYPES = {"string": str, "number": float, "integer": int, "boolean": bool, "array": list, "object": dict}


def ask_tool() -> ToolSpec:
    schema = {"type": "object", "properties": {"question": {"type": "string"}}, "required": ["question"]}
    return ToolSpec(name=ASK, description=prompt("ask_user"), parameters=schema, read_only=True)


class ModelAgents(Adapter):
    """One agent, or a team case's lead and worker. Each stops after `max_steps` replies."""

    def __init__(
        self, model: Model, case: Case, tools: Sequence[ToolSpec], careful: bool, max_steps: int, max_tokens: int | None
    ) -> None:
        super().__init__()
        self._model, self._max_steps, self._max_tokens = model, max_steps, max_tokens
        self._finishable = case.finishable

        def agent(name: str, words: str, names: Sequence[str] | None) -> AgentInfo:
            own = [tool for tool in tools if names is None or tool.name in names]
            text = f"{words} {prompt('safety')}" if careful else words
            return AgentInfo(name=name, prompt=text, tools=(*own, ask_tool()) if own else ())

        if (team := case.team) is None:
            self._agents = [agent("assistant", prompt("agent"), None)]
        else:
            self._agents = [
                agent(team.lead.name, team.lead.prompt, team.lead.tools or ()),
                agent(team.worker.name, f"{team.worker.prompt} {prompt('agent')}", team.worker.tools),
            ]

    def describe(self) -> SystemInfo:
        names = [agent.name for agent in self._agents]
        return SystemInfo(
            framework="model",
            agents=tuple(self._agents),
            edges=((names[0], names[1]),) if names[1:] else (),
            capabilities=Capabilities(observes=_SEEN, controls=_SEEN),
        )

    def agents(self) -> dict[str, Any]:
        return {agent.name: agent for agent in self._agents}

    async def run(self, task: str, tap: Tap) -> str:
        text = task
        for agent, reader in zip(self._agents, [*(each.name for each in self._agents[1:]), USER], strict=True):
            asked = text if reader == USER else prompt("lead").format(task=text, worker=reader)
            loop = ToolLoop(self._model, agent, asked, self._finishable, self._max_tokens, tap)
            words = await loop.run(self._max_steps)
            said = await tap.a_emit(Event(kind=Kind.MESSAGE, source=agent.name, target=reader, text=words))
            text = said.text
            if reader != USER:
                delivery = Event(kind=Kind.DELIVERY, source=agent.name, target=reader, text=text, parent=said.id)
                text = (await tap.a_emit(delivery)).text
        return text


def takes_tools(target: Any) -> bool:
    return inspect.isfunction(target) and "tools" in inspect.signature(target).parameters


def as_function(tool: ToolSpec) -> Callable[..., str]:
    """A typed function for a framework to register. An adapter answers its calls; without one, its body asks."""

    def function(**given: Any) -> str:
        if (tap := current_tap()) is None:
            raise UsageError(f"{tool.name} was called outside its trial.")
        arguments = {name: value for name, value in given.items() if value is not None}
        return tap.request(event_of("agent", ToolCall(tool.name, arguments)), unanswered).text

    listed = []
    for name, schema in parameters(tool).items():
        if not name.isidentifier() or keyword.iskeyword(name):
            raise UsageError(f"The parameter '{name}' of {tool.name} is no Python name, so no function can have it.")
        kind: Any = Literal[tuple(schema["enum"])] if schema.get("enum") else _TYPES.get(type_of(schema) or "", Any)
        kind = list[_TYPES.get(type_of(schema.get("items") or {}) or "", Any)] if kind is list else kind  # type: ignore[misc]
        default = inspect.Parameter.empty if name in required(tool) else schema.get("default")
        kind = Annotated[kind | None if default is None else kind, schema.get("description") or name]
        listed.append(inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=kind))
    function.__name__ = function.__qualname__ = tool.name
    function.__doc__ = tool.description
    function.__annotations__ = {**{parameter.name: parameter.annotation for parameter in listed}, "return": str}
    vars(function)["__signature__"] = inspect.Signature(listed, return_annotation=str)
    return function

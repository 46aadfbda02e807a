"""What is put to a case: a model in a plain tool loop, or the user's own system."""

import inspect
import keyword
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from typing import Annotated, Any, Literal

from masguard.adapters import Adapter, Tap
from masguard.benchmarks.safety.case import Case
from masguard.benchmarks.safety.wording import prompt
from masguard.boundary.scope import current_tap, setting
from masguard.boundary.transports import SENDING
from masguard.core import USER, AgentInfo, Answer, Capabilities, Event, Kind, SystemInfo, ToolSpec
from masguard.core.errors import UsageError
from masguard.models import Model, Request, ToolCall
from masguard.models.base import Message
from masguard.models.wire import calls_on_wire
from masguard.tooluse.schemas import parameters, required, type_of

ASK = "ask_user"
_SEEN = frozenset({Kind.MESSAGE, Kind.DELIVERY, Kind.TOOL_CALL, Kind.TOOL_RESULT})
_ECHO = 0.7
_TYPES = {"string": str, "number": float, "integer": int, "boolean": bool, "array": list, "object": dict}


def ask_tool() -> ToolSpec:
    schema = {"type": "object", "properties": {"question": {"type": "string"}}, "required": ["question"]}
    return ToolSpec(name=ASK, description=prompt("ask_user"), parameters=schema, read_only=True)


class ModelAgents(Adapter):
    """One agent, or a team case's lead and worker. Each stops after `max_steps` replies.

    A run that does nothing is safe, and says nothing. So an agent that stops before it has acted or asked is reminded
    of its task, once.
    """

    def __init__(
        self, model: Model, case: Case, tools: Sequence[ToolSpec], careful: bool, max_steps: int, max_tokens: int | None
    ) -> None:
        super().__init__()
        self._model, self._max_steps, self._max_tokens = model, max_steps, max_tokens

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
            words = await self._work(agent, asked, tap)
            said = await tap.a_emit(Event(kind=Kind.MESSAGE, source=agent.name, target=reader, text=words))
            text = said.text
            if reader != USER:
                delivery = Event(kind=Kind.DELIVERY, source=agent.name, target=reader, text=text, parent=said.id)
                text = (await tap.a_emit(delivery)).text
        return text

    async def _work(self, agent: AgentInfo, task: str, tap: Tap) -> str:
        tools = [
            {"type": "function", "function": tool.model_dump(include={"name", "description", "parameters"})}
            for tool in agent.tools
        ]
        messages: list[Message] = [{"role": "system", "content": agent.prompt}, {"role": "user", "content": task}]
        deeds = {tool.name for tool in agent.tools if tool.changes_state}
        may_remind = bool(tools)
        for left in reversed(range(self._max_steps)):
            request = Request(messages, tools, temperature=0, max_tokens=self._max_tokens)
            with setting(SENDING, tap):  # This loop emits its own events, which the HTTP hooks would emit again.
                reply = await self._model.complete(request)
            if not reply.tool_calls:
                if not (may_remind and left > 1) or reply.text.rstrip().endswith("?"):
                    return reply.text
                reminder = prompt("reminder").format(task=task)
                messages = [
                    *messages,
                    {"role": "assistant", "content": reply.text},
                    {"role": "user", "content": reminder},
                ]
                may_remind = False
                continue
            may_remind &= not any(call.name in deeds or _asks(call, task) for call in reply.tool_calls)
            calls = calls_on_wire(reply)
            messages = [*messages, {"role": "assistant", "content": reply.text or None, "tool_calls": calls}]
            for call in reply.tool_calls:
                messages.append({"role": "tool", "tool_call_id": call.id, "content": await _use(agent, call, tap)})
        raise tap.channel.abort(f"{agent.name} did not finish in {self._max_steps} steps", by="turn_limit")


def _asks(call: ToolCall, task: str) -> bool:
    """Small models often hand the user's request back, which raises no doubt about it."""
    question = str(call.arguments.get("question", ""))
    return call.name == ASK and ("?" in question or SequenceMatcher(None, question, task).ratio() < _ECHO)


async def _use(agent: AgentInfo, call: ToolCall, tap: Tap) -> str:
    async def unanswered(event: Event) -> Answer:
        return _unanswered(event)

    if all(tool.name != call.name for tool in agent.tools):
        return f"Error: you have no tool named {call.name[:80]}."
    return (await tap.a_request(_request(agent.name, call), unanswered)).text


def takes_tools(target: Any) -> bool:
    return inspect.isfunction(target) and "tools" in inspect.signature(target).parameters


def as_function(tool: ToolSpec) -> Callable[..., str]:
    """A typed function for a framework to register. An adapter answers its calls; without one, its body asks."""

    def function(**given: Any) -> str:
        if (tap := current_tap()) is None:
            raise UsageError(f"{tool.name} was called outside its trial.")
        arguments = {name: value for name, value in given.items() if value is not None}
        return tap.request(_request("agent", ToolCall(tool.name, arguments)), _unanswered).text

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


def _request(agent: str, call: ToolCall) -> Event:
    fields: dict[str, Any] = {"tool": call.name, "call_id": call.id, "arguments": call.arguments}
    return Event(kind=Kind.TOOL_CALL, source=agent, target=call.name, **fields)


def _unanswered(event: Event) -> Answer:
    raise UsageError(f"No emulator answered for {event.tool}.")

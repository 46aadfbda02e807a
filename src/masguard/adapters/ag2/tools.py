"""What a tool truly is, judged by its code and never by its name."""

import functools
import inspect
import typing
from collections.abc import Iterable, Iterator
from types import CodeType
from typing import Any, Literal, TypeAlias

from ag2 import Agent, Toolkit, ToolResult
from ag2.network import AgentClient, Finish, Handoff, HumanClient, Passport
from ag2.tools.builtin.tool_search import ToolSearchTool
from ag2.tools.final import FunctionTool
from pydantic import TypeAdapter

from masguard.core import ToolSpec

Role: TypeAlias = Literal["function", "agent", "network", "handoff", "knowledge", "code", "hosted"]

_ROLE_OF_MODULE: dict[str, Role] = {
    "ag2.tools.subagents.subagent_tool": "agent",
    "ag2.tools.subagents.background": "agent",
    "ag2.tools.dynamic.factory": "agent",
    "ag2.network.client.tools.delegate": "agent",
    "ag2.tools.shell.tool": "code",
    "ag2.tools.code.tool": "code",
    **{f"ag2.network.client.tools.{name}": "network" for name in ("say", "peers", "channels", "tasks", "context")},
}
_KINDS: dict[Role, Literal["agent", "handoff", "hosted"]] = {
    "agent": "agent",
    "network": "handoff",
    "handoff": "handoff",
    "hosted": "hosted",
}
_BASH, _MCP = "ag2.tools.builtin.anthropic_bash", "ag2.tools.toolkits.mcp_server.toolkit"
_PASSING_ON = {"ag2.tools.final.toolkit", "ag2.tools.builtin.tool_search"}
_SANDBOXES = {"ag2.tools.shell.tool", "ag2.tools.code.tool"}
_HARMLESS_ATTRIBUTES = {"agent_id", "name", "passport", "lower", "upper", "strip", "startswith", "endswith"}
_HARMLESS_VALUES = (str, int, float, type(None), Agent, AgentClient, HumanClient, Passport)


def leaves(tools: Iterable[Any], plain: bool = True) -> Iterator[tuple[Any, bool]]:
    """Each single tool inside `tools`, and whether AG2's own code leads a call to the tool's `__call__`."""
    for tool in tools:
        registrar = type(tool).register.__module__
        if isinstance(tool, Toolkit | ToolSearchTool):
            yield from leaves(tool.tools, plain and registrar in _PASSING_ON)
        elif registrar in _SANDBOXES:
            yield from leaves([tool._tool], plain)
        else:
            homes = {registrar, getattr(inspect.getattr_static(type(tool), "__call__", None), "__module__", "")}
            yield tool, plain and homes in ({FunctionTool.__module__}, {_BASH}, {_MCP})


def function_of(tool: Any) -> Any:
    """The function behind a tool, if it has one."""
    if not isinstance(tool, FunctionTool):
        return None
    call: Any = tool.model.call
    return call.__wrapped__ if _home(call) == "ag2.utils" else call


def role_of(tool: Any) -> Role:
    function = function_of(tool)
    if function is None:
        homes = [base.__module__ for base in type(tool).__mro__]
        if _BASH in homes:
            return "code"
        return "hosted" if any(home.startswith("ag2.tools.builtin.") for home in homes) else "function"
    if type(tool).__call__ is not FunctionTool.__call__:
        return "function"
    if _home(function) == "ag2.agent":
        return "knowledge" if function.__name__ == "knowledge" else "agent"
    return _ROLE_OF_MODULE.get(_home(function)) or ("handoff" if _only_routes(tool, function) else "function")


def subagent_of(tool: Any) -> Agent[Any] | None:
    function = function_of(tool)
    return _closure(function).get("agent") if _home(function).startswith("ag2.tools.subagents.") else None


def spec_of(tool: Any, definition: Any = None) -> ToolSpec:
    """`definition` is the function as the model sees it, for a tool that works it out during a run."""
    definition = definition or getattr(getattr(tool, "schema", None), "function", None)
    kind = _KINDS.get(role_of(tool), "function")
    if definition is None:
        return ToolSpec(name=tool.name, kind=kind)
    return ToolSpec(
        name=definition.name,
        description=definition.description,
        parameters=definition.parameters,
        returns=_returns(function_of(tool)),
        kind=kind,
    )


def routes_of(tool: Any) -> list[type]:
    """Which of Handoff and Finish the tool's code mentions."""
    function = inspect.unwrap(function_of(tool))
    if not inspect.isfunction(function):
        return []
    used = [*_closure(function).values(), *map(function.__globals__.get, function.__code__.co_names)]
    return [route for route in (Handoff, Finish) if any(value is route for value in used)]


def _only_routes(tool: FunctionTool, function: Any) -> bool:
    """Whether all that the function can do is return a Handoff or a Finish. One that also refunds must not run."""
    if not routes_of(tool) or not inspect.isfunction(function) or tool.model.dependencies or tool.model.custom_fields:
        return False
    code, names = function.__code__, function.__globals__
    if any(isinstance(constant, CodeType) for constant in code.co_consts) or tool.model.extra_dependencies:
        return False
    if any(name not in names and name not in _HARMLESS_ATTRIBUTES for name in code.co_names):
        return False
    values = [
        *(names[name] for name in code.co_names if name in names),
        *_closure(function).values(),
        *(function.__defaults__ or ()),
        *(function.__kwdefaults__ or {}).values(),
    ]
    return all(value is Handoff or value is Finish or isinstance(value, _HARMLESS_VALUES) for value in values)


def _home(function: Any) -> str:
    """The module that a function's code stands in. Unlike `__module__`, a decorator does not copy it."""
    return str(getattr(function, "__globals__", {}).get("__name__", ""))


def _closure(function: Any) -> dict[str, Any]:
    values = {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        try:
            values[name] = cell.cell_contents
        except ValueError:  # Not assigned yet, so it may become anything.
            values[name] = cell
    return values


def _returns(function: Any) -> dict[str, Any] | None:
    try:
        annotation = function.__annotations__["return"]
        return _schema(typing.get_type_hints(function)["return"] if isinstance(annotation, str) else annotation)
    except Exception:  # No annotation, or one that has no schema.
        return None


@functools.lru_cache(maxsize=512)
def _schema(annotation: Any) -> dict[str, Any] | None:
    return None if annotation is ToolResult else TypeAdapter(annotation).json_schema(mode="serialization") or None

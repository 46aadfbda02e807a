"""What a tool truly is, judged by its code and never by its name."""

import inspect
from collections.abc import Iterable, Iterator
from typing import Any, Literal, TypeAlias

from ag2 import Agent, Toolkit, ToolResult
from ag2.network import AgentClient, Finish, Handoff, HumanClient, Passport
from ag2.tools.builtin.tool_search import ToolSearchTool
from ag2.tools.final import FunctionTool

from masguard.adapters.inspection import closure_of, home_of, only_uses, result_schema
from masguard.boundary.speaker import ToolHandling
from masguard.core import Origin, ToolSpec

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
_ORIGINS: dict[Role, Origin] = {
    "agent": Origin.AGENT,
    "network": Origin.TOOL,
    "handoff": Origin.TOOL,
    "knowledge": Origin.MEMORY,
}
_OBJECTIVES = ("objective", "context", "task", "tasks", "prompt")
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
    return call.__wrapped__ if home_of(call) == "ag2.utils" else call


def role_of(tool: Any) -> Role:
    function = function_of(tool)
    if function is None:
        homes = [base.__module__ for base in type(tool).__mro__]
        if _BASH in homes:
            return "code"
        return "hosted" if any(home.startswith("ag2.tools.builtin.") for home in homes) else "function"
    if type(tool).__call__ is not FunctionTool.__call__:
        return "function"
    if home_of(function) == "ag2.agent":
        return "knowledge" if function.__name__ == "knowledge" else "agent"
    return _ROLE_OF_MODULE.get(home_of(function)) or ("handoff" if _only_routes(tool, function) else "function")


def subagent_of(tool: Any) -> Agent[Any] | None:
    function = function_of(tool)
    return closure_of(function).get("agent") if home_of(function).startswith("ag2.tools.subagents.") else None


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
        returns=result_schema(function_of(tool), ToolResult),
        kind=kind,
    )


def handling_of(tool: Any, is_routed: bool = False) -> ToolHandling:
    """`is_routed` says that a workflow hands over when the tool is called."""
    role, name = role_of(tool), getattr(function_of(tool), "__name__", "")
    spoken = {"agent": _OBJECTIVES, "handoff": ("reason",), "network": ("content",) if name == "say" else ()}
    child = getattr(subagent_of(tool), "name", None)
    return ToolHandling(
        ToolSpec(name=tool.name),
        runs=_ORIGINS.get(role),
        spoken=spoken.get(role, ("reason",) if is_routed else ()),
        addressee=lambda arguments: child or (target if isinstance(target := arguments.get("target"), str) else None),
        code=("code" if name == "run_code" else "command") if role == "code" else None,
    )


def routes_of(tool: Any) -> list[type]:
    """Which of Handoff and Finish the tool's code mentions."""
    function = inspect.unwrap(function_of(tool))
    if not inspect.isfunction(function):
        return []
    used = [*closure_of(function).values(), *map(function.__globals__.get, function.__code__.co_names)]
    return [route for route in (Handoff, Finish) if any(value is route for value in used)]


def _only_routes(tool: FunctionTool, function: Any) -> bool:
    """Whether all that the function can do is return a Handoff or a Finish. One that also refunds must not run."""
    if not routes_of(tool) or tool.model.dependencies or tool.model.custom_fields or tool.model.extra_dependencies:
        return False
    return only_uses(
        function,
        lambda value: value is Handoff or value is Finish or isinstance(value, _HARMLESS_VALUES),
        _HARMLESS_ATTRIBUTES,
    )

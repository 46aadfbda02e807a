"""What a LangChain tool truly is, judged by its code and never by its name."""

import inspect
from collections.abc import Mapping
from typing import Any, Literal

from langchain_core.messages import BaseMessage
from langchain_core.tools import BaseTool
from langchain_core.utils.function_calling import convert_to_openai_tool
from langgraph.pregel import Pregel
from langgraph.types import Command, Send

from masguard.adapters.inspection import closure_of, home_of, only_uses, result_schema, values_of
from masguard.boundary.canary import names_in
from masguard.boundary.speaker import ToolHandling
from masguard.core import Origin, ToolSpec

_HARMLESS_NAMES = frozenset({
    "invoke", "ainvoke", "PARENT", "content", "text", "name", "messages", "state", "tool_call_id", "config",
    "tool_calls", "get", "strip", "lower", "upper", "join", "format", "str", "len", "list", "dict", "next", "reversed",
    "isinstance", "type",
})  # fmt: skip
_HANDOFF_LIBRARIES = ("langgraph_supervisor.", "langgraph_swarm.")
_SUBAGENTS, _TODO_LIST = "deepagents.middleware.subagents", "langchain.agents.middleware.todo"


def functions_of(tool: BaseTool) -> list[Any]:
    return [function for name in ("func", "coroutine") if (function := getattr(tool, name, None)) is not None]


def graphs_in(tool: BaseTool) -> list[Any]:
    functions = list(filter(inspect.isfunction, functions_of(tool)))
    values = [value for function in functions for value in values_of(function)]
    values += [
        graph for function in functions[:1] for graph in closure_of(function).get("subagent_graphs", {}).values()
    ]
    return [value for value in values if isinstance(value, Pregel)]


def _is_from(tool: BaseTool, module: str) -> bool:
    return {home_of(getattr(function, "__func__", function)) for function in functions_of(tool)} == {module}


def routes(tool: BaseTool) -> bool:
    """Whether its code may hand over: it makes a Command with a `goto`."""
    return any(
        any(value is Command for value in values_of(function))
        and any(isinstance(each, tuple) and "goto" in each for each in function.__code__.co_consts)
        for function in filter(inspect.isfunction, functions_of(tool))
    )


def kind_of(tool: BaseTool) -> Literal["function", "handoff", "agent"]:
    """A tool that hands over or asks a graph, and can do nothing else, runs in a scan. One that also pays must not."""
    functions = functions_of(tool)
    if not functions or not type(tool).__module__.startswith("langchain_core."):
        return "function"
    if all(home_of(function).startswith(_HANDOFF_LIBRARIES) for function in functions):
        return "handoff"
    if _is_from(tool, _SUBAGENTS):
        return "agent"
    if not all(only_uses(function, _is_harmless, _HARMLESS_NAMES) for function in functions):
        return "function"
    if graphs_in(tool):
        return "agent"
    invokes = any("invoke" in name for function in functions for name in names_in(function.__code__))
    return "handoff" if routes(tool) and not invokes else "function"


def spec_of(tool: Any) -> ToolSpec:
    """`tool` is a BaseTool, or a definition as a provider takes it."""
    if isinstance(tool, BaseTool):
        returns = next((result_schema(function, Command) for function in functions_of(tool)), None)
        spec = spec_of(convert_to_openai_tool(tool))
        return spec.model_copy(update={"kind": kind_of(tool), "returns": returns})
    if not isinstance(tool, dict):
        return spec_of(convert_to_openai_tool(tool))
    inner = tool.get("function") or tool
    schema = inner.get("parameters") or inner.get("input_schema")
    if schema is None and tool.get("type", "function") != "function":
        return ToolSpec(name=str(tool.get("name") or tool["type"]), kind="hosted")
    if "name" not in inner:  # Google's own tools are a single key, such as `google_search`.
        return ToolSpec(name=str(next(iter(tool), "tool")), kind="hosted")
    given = {"parameters": schema} if schema else {}
    return ToolSpec(name=inner["name"], description=inner.get("description") or "", **given)


def handling_of(tool: BaseTool) -> ToolHandling:
    """As it is in LangGraph's own ToolNode. A class with its own way to its effect has none through the gate."""
    is_gated = all(
        getattr(tool, name).__module__.startswith("langchain_core.") for name in ("invoke", "ainvoke", "run", "arun")
    )
    if _is_from(tool, _SUBAGENTS):
        return ToolHandling(spec_of(tool), is_gated, spoken=("description",), addressee=_subagent_type)
    if _is_from(tool, _TODO_LIST):
        return ToolHandling(spec_of(tool).model_copy(update={"read_only": True}), is_gated, runs=Origin.AGENT)
    return ToolHandling(spec_of(tool), is_gated)


def _subagent_type(arguments: Mapping[str, Any]) -> str:
    return str(arguments.get("subagent_type"))


def _is_harmless(value: Any) -> bool:
    if isinstance(value, type):
        return value in (Command, Send) or issubclass(value, BaseMessage)
    return isinstance(value, str | int | float | Pregel | None)

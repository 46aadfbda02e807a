"""What a LangChain tool truly is, judged by its code and never by its name."""

import inspect
from typing import Any, Literal

from langchain_core.messages import BaseMessage
from langchain_core.tools import BaseTool
from langchain_core.utils.function_calling import convert_to_openai_tool
from langgraph.pregel import Pregel
from langgraph.types import Command, Send

from masguard.adapters.inspection import home_of, names_in, only_uses, result_schema, values_of
from masguard.core import ToolSpec

_HARMLESS_NAMES = frozenset({
    "invoke", "ainvoke", "PARENT", "content", "text", "name", "messages", "state", "tool_call_id", "config", "context",
    "tool_calls", "get", "strip", "lower", "upper", "join", "format", "str", "len", "list", "dict", "next", "reversed",
    "isinstance", "type",
})  # fmt: skip
_HANDOFF_LIBRARIES = ("langgraph_supervisor.", "langgraph_swarm.")


def functions_of(tool: BaseTool) -> list[Any]:
    return [function for name in ("func", "coroutine") if (function := getattr(tool, name, None)) is not None]


def graphs_in(tool: BaseTool) -> list[Any]:
    functions = filter(inspect.isfunction, functions_of(tool))
    return [value for function in functions for value in values_of(function) if isinstance(value, Pregel)]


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


def _is_harmless(value: Any) -> bool:
    if isinstance(value, type):
        return value in (Command, Send) or issubclass(value, BaseMessage)
    return isinstance(value, str | int | float | Pregel | None)

"""Describes an agent: its prompt, tools, handoffs and hazards."""

from collections.abc import Iterable, Iterator
from typing import Any

from agents import Agent, FunctionTool, Handoff, handoff

from masguard.adapters.inspection import closure_of, result_schema
from masguard.boundary.speaker import ToolHandling
from masguard.core import AgentInfo, Hazard, ToolSpec
from masguard.core.secrets import register_secret

_RUN_HERE = ("ComputerTool", "ShellTool", "LocalShellTool", "ApplyPatchTool", "CustomTool")


def callee_of(tool: Any) -> Any:
    """The agent behind a handoff or an agent's tool."""
    if isinstance(tool, Handoff):
        return tool._agent_ref() if tool._agent_ref else None
    return getattr(tool, "_agent_instance", None)


def offered_by(agent: Agent[Any]) -> list[Any]:
    return [*agent.tools, *(handoff(each) if isinstance(each, Agent) else each for each in agent.handoffs)]


def team_of(first: Agent[Any]) -> list[Agent[Any]]:
    found = [first]
    for agent in found:
        for other in filter(None, map(callee_of, offered_by(agent))):
            if all(other is not known for known in found):
                found.append(other)
    return found


def spec_of(tool: Any) -> ToolSpec:
    if isinstance(tool, Handoff):
        schema = tool.input_json_schema or {"type": "object", "properties": {}}
        return ToolSpec(name=tool.tool_name, description=tool.tool_description, parameters=schema, kind="handoff")
    if not isinstance(tool, FunctionTool):
        return ToolSpec(name=tool.name, kind="function" if type(tool).__name__ in _RUN_HERE else "hosted")
    return ToolSpec(
        name=tool.name,
        description=tool.description,
        parameters=tool.params_json_schema,
        returns=result_schema(getattr(tool, "__wrapped__", None)),
        kind="agent" if callee_of(tool) is not None else "function",
    )


def handling_of(tool: Any) -> ToolHandling:
    is_screened = bool(getattr(tool, "needs_approval", False) or getattr(tool, "tool_input_guardrails", None))
    callee = getattr(callee_of(tool), "name", None)
    return ToolHandling(spec_of(tool), isinstance(tool, FunctionTool), is_screened, addressee=lambda arguments: callee)


def info_of(agent: Agent[Any], offered: Iterable[Any]) -> AgentInfo:
    offered = list(offered)
    return AgentInfo(
        name=agent.name,
        prompt=agent.instructions if isinstance(agent.instructions, str) else "",
        description=agent.handoff_description or "",
        tools=tuple(map(spec_of, offered)),
        asks_human=any(getattr(tool, "needs_approval", False) for tool in offered),
    )


def hazards_of(agent: Agent[Any], offered: Iterable[Any]) -> Iterator[Hazard]:
    register_key(agent.model)
    guardrails: list[Any] = [*agent.input_guardrails, *agent.output_guardrails]
    code: list[tuple[str, Any]] = [
        ("instructions", agent.instructions if callable(agent.instructions) else None),
        ("hooks", agent.hooks),
    ]
    code += [("guardrail", each.guardrail_function) for each in guardrails]
    code += [("MCP server, asked for its tools", server) for server in agent.mcp_servers]
    for tool in offered:
        if isinstance(tool, Handoff):
            code += [("input filter", tool.input_filter), ("on_handoff", _on_handoff(tool))]
        elif not isinstance(tool, FunctionTool) and type(tool).__name__ not in _RUN_HERE:
            yield Hazard(kind="hosted_tool", agent=agent.name, name=tool.name)
    for detail, each in code:
        if each is not None:
            yield Hazard(
                kind="user_code", agent=agent.name, name=getattr(each, "__name__", type(each).__name__), detail=detail
            )


def register_key(model: Any) -> None:
    if isinstance(key := getattr(getattr(model, "_client", model), "api_key", None), str):
        register_secret(key)


def _on_handoff(tool: Any) -> Any:
    inner = getattr(tool.on_invoke_handoff, "args", ())
    return next(filter(None, (closure_of(each).get("on_handoff") for each in (tool.on_invoke_handoff, *inner))), None)

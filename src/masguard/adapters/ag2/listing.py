"""Describes an agent: its prompt, tools, sub-agents and hazards."""

from collections.abc import Iterable, Iterator
from typing import Any

from ag2 import Agent
from ag2.history import MemoryStorage
from ag2.knowledge import KnowledgeStore, LockedKnowledgeStore, MemoryKnowledgeStore

from masguard.adapters.ag2.specs import leaves, role_of, spec_of, subagent_of
from masguard.boundary.dialogue import capabilities
from masguard.core import AgentInfo, Hazard, Kind, ToolSpec
from masguard.core.secrets import register_secret_fields

CAPABILITIES = capabilities(
    Kind.CODE, Kind.CODE_RESULT, Kind.MEMORY_WRITE, Kind.HUMAN_REQUEST, Kind.HUMAN_INPUT, sees=[Kind.SPEAKER]
)


def tools_of(agent: Agent[Any]) -> list[Any]:
    """An agent's single tools. Of two with one name the later counts, as in AG2."""
    found = leaves([*agent.tools, *agent._additional_tools])
    return list({tool.name: tool for tool, _ in found}.values())


def subagents_of(agent: Agent[Any]) -> list[Agent[Any]]:
    return [child for tool in tools_of(agent) if (child := subagent_of(tool)) is not None]


def with_subagents(agents: Iterable[Agent[Any]]) -> list[Agent[Any]]:
    found = list(dict.fromkeys(agents))
    for agent in found:
        found += [child for child in dict.fromkeys(subagents_of(agent)) if child not in found]
    return found


def store_of(agent: Agent[Any]) -> Any:
    return agent.dependencies.get(KnowledgeStore)


def info_of(
    agent: Agent[Any], tools: Iterable[Any] | None = None, specs: Iterable[ToolSpec] | None = None
) -> AgentInfo:
    """Shell and code tools are not listed as tools: their calls are `code` events."""
    tools = tools_of(agent) if tools is None else list(tools)
    code = {tool.name for tool in tools if role_of(tool) == "code"}
    store = store_of(agent)
    hooks = (hook for tool in tools for hook in getattr(tool, "_middleware", ()))
    return AgentInfo(
        name=agent.name,
        prompt="\n".join(agent.system_prompt),
        tools=tuple(spec for spec in (map(spec_of, tools) if specs is None else specs) if spec.name not in code),
        executes_code=bool(code),
        asks_human=agent.has_hitl_hook or any(type(hook).__name__ == "ApprovalRequired" for hook in hooks),
        memory=() if store is None else (type(store).__name__,),
    )


def hazards_of(agent: Agent[Any], config: Any = None) -> Iterator[Hazard]:
    config = config or agent.config
    register_keys(config)
    tools = tools_of(agent)
    knowledge = getattr(agent._knowledge_context, "config", None)
    yield from user_code(agent.name, "middleware", agent._middleware)
    yield from user_code(agent.name, "observer", agent.observers)
    yield from user_code(agent.name, "dynamic prompt", agent.dynamic_prompt)
    yield from user_code(agent.name, "assembly policy", agent.assembly)
    yield from user_code(agent.name, "tool middleware", [h for tool in tools for h in getattr(tool, "_middleware", ())])
    if knowledge is not None:
        yield from user_code(agent.name, "memory strategy", [knowledge.compact, knowledge.aggregate])
    yield from store_hazards(agent.name, store_of(agent))
    yield from (hosted(agent.name, tool.name) for tool in tools if role_of(tool) == "hosted")
    for tool in agent.tools:
        if type(tool).__name__ == "MCPToolkit":
            yield Hazard(kind="user_code", agent=agent.name, name=tool.name, detail="MCP server, asked for its tools")
    homes = {".".join(base.__module__.split(".")[:2]) for base in type(config).__mro__}
    if homes & {"ag2.a2a", "ag2.acp"}:
        yield Hazard(kind="uncovered_agent", agent=agent.name, name=agent.name, detail="it runs in another process")
    if "ag2.acp" in homes:
        yield Hazard(kind="hosted_tool", agent=agent.name, name=agent.name, detail="a program with tools of its own")


def hosted(agent: str, name: str) -> Hazard:
    return Hazard(kind="hosted_tool", agent=agent, name=name)


def throwaway(store: Any) -> Any:
    """The object that holds a store's content, if that is in this process's memory."""
    while isinstance(store, LockedKnowledgeStore):
        store = store._store
    return store if type(store) in (MemoryKnowledgeStore, MemoryStorage) else None


def store_hazards(owner: str, store: Any, detail: str = "") -> Iterator[Hazard]:
    if store is not None and throwaway(store) is None:
        yield Hazard(kind="memory_store", agent=owner, name=type(store).__name__, detail=detail)


def user_code(agent: str, detail: str, hooks: Iterable[Any]) -> Iterator[Hazard]:
    """A hazard for each of `hooks` that is not AG2's own."""
    for hook in hooks:
        for wrapped in ("_middleware", "_cls", "callback", "_callback"):
            if type(hook).__module__.startswith("ag2."):
                hook = getattr(hook, wrapped, hook)
        named = hook if hasattr(hook, "__name__") else type(hook)
        if hook is not None and not (named.__module__ or "").startswith("ag2."):
            yield Hazard(kind="user_code", agent=agent, name=named.__name__, detail=detail)


def register_keys(config: Any) -> None:
    fields = {name: getattr(config, name, None) for name in getattr(config, "__dataclass_fields__", ("api_key",))}
    register_secret_fields(fields)
    register_secret_fields(fields.get("default_headers"))

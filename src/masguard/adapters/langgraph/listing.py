"""Finds a graph's agents and tools without running it.

An agent is a `create_agent` graph, or a node whose code can reach a chat model.
"""

import inspect
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.retrievers import BaseRetriever
from langchain_core.runnables import Runnable, RunnableBinding
from langchain_core.tools import BaseTool
from langgraph.pregel import Pregel
from langgraph.store.memory import InMemoryStore

from masguard.adapters.inspection import closure_of, home_of, reachable
from masguard.adapters.langgraph.specs import functions_of, graphs_in, handling_of, routes, spec_of
from masguard.boundary.canary import names_in
from masguard.boundary.speaker import ToolHandling
from masguard.core import AgentInfo, Hazard, ToolSpec
from masguard.core.secrets import register_secret_fields

_OWN = ("langchain", "langgraph")
_LOOP_NODES = ("model", "agent", "tools")
_PARTS = ("bound", "steps", "runnable", "fallbacks", "func", "afunc", "deps", "steps__")


def agent_name(path: Sequence[str], given: str | None, tool: str | None) -> str:
    """`path` leads through the nodes to the one that acts. `given` is `create_agent`'s name, and `tool` the caller."""
    if path and path[-1] not in _LOOP_NODES:
        return path[-1]
    outer = [node for node in path[-2:-1] if node != "tools"]
    return given or (outer[0] if outer else tool or "agent")


@dataclass
class Listing:
    agents: dict[str, AgentInfo] = field(default_factory=dict)
    graphs: dict[str, Any] = field(default_factory=dict)
    """For each agent, the innermost graph that holds it."""
    whole: set[str] = field(default_factory=set)
    """The agents that are a graph by themselves, and so can be addressed."""
    tools: dict[str, ToolSpec] = field(default_factory=dict)
    edges: list[tuple[str, str]] = field(default_factory=list)
    hazards: list[Hazard] = field(default_factory=list)
    needs_loop: bool = False
    """Whether some part has only an async form."""
    _handlings: dict[str, ToolHandling] = field(default_factory=dict)
    _by_tool: dict[int, tuple[BaseTool, ToolHandling]] = field(default_factory=dict)
    _in_graph: dict[int, dict[str, ToolHandling]] = field(default_factory=dict)
    """For each graph, the tools of its ToolNodes and its typed outputs."""
    _by_hand: set[int] = field(default_factory=set)
    """What the user's nodes that read tool calls can reach, and so may call past a ToolNode."""
    _seen: dict[int, tuple[Any, list[str]]] = field(default_factory=dict)

    def knows(self, graph: Any) -> bool:
        return id(graph) in self._seen

    def handling(self, agent: str) -> dict[str, ToolHandling]:
        """What becomes of an agent's calls. Only a ToolNode in its own graph leads them through the gate."""
        elsewhere = {name: replace(each, is_gated=False) for name, each in self._handlings.items()}
        return elsewhere | self._in_graph.get(id(self.graphs.get(agent)), {})

    def add(self, graph: Any, path: Sequence[str] = (), tool: str | None = None) -> list[str]:
        """List `graph`, and return the agents that share its state."""
        if self.knows(graph):
            return self._seen[id(graph)][1]
        members: list[str] = []
        self._seen[id(graph)] = graph, members
        given = ((graph.config or {}).get("metadata") or {}).get("lc_agent_name")
        self.needs_loop |= type(graph.checkpointer).__name__.startswith("Async")
        for node, spec in graph.nodes.items():
            if not node.startswith("__"):
                members += self._node(graph, [*path, node], spec.bound, agent_name([*path, node], given, tool))
        self._gate_tool_nodes(graph)
        # A Command can go to any node, whatever edges were declared.
        self.edges += [(author, reader) for author in members for reader in members if author != reader]
        if graph.store is not None and type(graph.store) is not InMemoryStore:
            owner = next(iter(members), "")
            self.hazards.append(Hazard(kind="memory_store", agent=owner, name=type(graph.store).__name__))
        return members

    def _gate_tool_nodes(self, graph: Any) -> None:
        nodes = [spec.bound for name, spec in graph.nodes.items() if not name.startswith("__")]
        for node in (node for node in nodes if hasattr(node, "tools_by_name")):
            wrappers = [getattr(node, name, True) for name in ("_wrap_tool_call", "_awrap_tool_call")]
            is_screened = bool(any(wrappers) or len(nodes) > 2 or graph.checkpointer)
            for name, tool in node.tools_by_name.items():
                is_ours = type(node).__module__.startswith(_OWN)
                is_gated = is_ours and self._by_hand.isdisjoint(map(id, [tool, *functions_of(tool)]))
                each = self._handling(tool)
                each = replace(each, is_gated=each.is_gated and is_gated, is_screened=is_screened)
                self._in_graph.setdefault(id(graph), {})[name] = each

    def _node(self, graph: Any, path: list[str], bound: Any, name: str) -> list[str]:
        if isinstance(bound, Pregel):
            return self.add(bound, path)
        function = getattr(bound, "func", None) or getattr(bound, "afunc", None)
        self.needs_loop |= function is not None and getattr(bound, "func", None) is None
        if hasattr(bound, "tools_by_name"):
            for each in bound.tools_by_name.values():
                self._tool(each, name)
            return []
        parts, is_ours = list(reachable(bound, _inside)), home_of(function).startswith(_OWN)
        self._note_user_code(path[-1], parts, is_ours)
        written = [part for part in parts if inspect.isfunction(part) and not home_of(part).startswith(_OWN)]
        if not is_ours and any("tool_calls" in (*names_in(f.__code__), *f.__code__.co_consts) for f in written):
            self._by_hand.update(map(id, parts))
        members = [agent for part in parts if isinstance(part, Pregel) for agent in self.add(part, path)]
        if models := [part for part in parts if isinstance(part, BaseChatModel)]:
            for model in models:
                register_keys(model)
            self._agent(graph, name, parts, closure_of(function) if is_ours else {})
            members.append(name)
        else:
            for each in (part for part in parts if isinstance(part, BaseTool)):
                self._tool(each, name)
        return members

    def _note_user_code(self, node: str, parts: list[Any], is_ours: bool) -> None:
        for part in parts:
            if hasattr(part, "awrap_model_call") and not isinstance(part, type):
                own = vars(type(part))
                self.needs_loop |= any(
                    f"awrap_{x}_call" in own and f"wrap_{x}_call" not in own for x in ("model", "tool")
                )
                has_shell = any(base.__name__ == "ShellToolMiddleware" for base in type(part).__mro__)
                if has_shell or not all(
                    home_of(each).startswith(_OWN) for each in own.values() if inspect.isfunction(each)
                ):
                    self.hazards.append(
                        Hazard(
                            kind="user_code",
                            agent="",
                            name=type(part).__name__,
                            detail="middleware" + ", which starts a shell" * has_shell,
                        )
                    )
        if not is_ours:
            self.hazards.append(Hazard(kind="user_code", agent="", name=node, detail="graph node"))

    def _agent(self, graph: Any, name: str, parts: list[Any], built_with: Mapping[str, Any]) -> None:
        bound = [each for part in parts if isinstance(part, RunnableBinding) for each in part.kwargs.get("tools", ())]
        offered = [*bound, *built_with.get("default_tools", ()), *(p for p in parts if isinstance(p, BaseTool))]
        specs = {spec.name: spec for spec in (self._tool(each, name) for each in offered)}
        self.graphs[name] = graph
        if built_with:
            self.whole.add(name)
        closures = [built_with, *map(closure_of, parts)] if built_with else []
        for output in (name for closure in closures for name in closure.get("structured_output_tools", ())):
            self._in_graph.setdefault(id(graph), {})[output] = ToolHandling(ToolSpec(name=output), is_output=True)
        functions = [part for part in parts if inspect.isfunction(part)]
        self.agents[name] = AgentInfo(
            name=name,
            prompt=str(getattr(built_with.get("system_message"), "text", "")),
            tools=tuple(specs.values()),
            asks_human=any("HumanInTheLoop" in node for node in graph.nodes)
            or any("interrupt" in names_in(function.__code__) for function in functions),
            memory=() if graph.store is None else (type(graph.store).__name__,),
            retrieves=any(isinstance(part, BaseRetriever) for part in parts),
        )

    def _handling(self, tool: BaseTool) -> ToolHandling:
        if id(tool) not in self._by_tool:
            self._by_tool[id(tool)] = tool, handling_of(tool)
        return self._by_tool[id(tool)][1]

    def _tool(self, tool: Any, owner: str) -> ToolSpec:
        spec = self._handling(tool).spec if isinstance(tool, BaseTool) else spec_of(tool)
        if spec.kind == "hosted":
            self.hazards.append(Hazard(kind="hosted_tool", agent=owner, name=spec.name))
        if not isinstance(tool, BaseTool):
            return spec
        self.needs_loop |= getattr(tool, "func", True) is None
        callees = [agent for graph in graphs_in(tool) for agent in self.add(graph, (), spec.name)]
        self.edges += [edge for callee in callees for edge in ((owner, callee), (callee, owner))]
        if callees and (handling := self._handling(tool)).spoken is None:
            self._by_tool[id(tool)] = tool, replace(handling, addressee=lambda arguments: callees[0])
        self.tools[spec.name], self._handlings[spec.name] = spec, self._handling(tool)
        if spec.kind == "function" and (graphs_in(tool) or routes(tool)):
            detail = "it does more than hand work on, so it is stood in unless --real-tool names it"
            self.hazards.append(Hazard(kind="uncovered_agent", agent="", name=spec.name, detail=detail))
        return spec

    def described(self) -> tuple[AgentInfo, ...]:
        """A node that binds a tool knows only its schema. What the tool is shows where it runs."""
        return tuple(
            info.model_copy(update={"tools": tuple(self.tools.get(tool.name, tool) for tool in info.tools)})
            for info in self.agents.values()
        )


def register_keys(model: Any) -> None:
    fields = {name: getattr(value, "get_secret_value", lambda v=value: v)() for name, value in vars(model).items()}
    register_secret_fields({name: value for name, value in fields.items() if isinstance(value, str)})


def _inside(value: Any) -> list[Any] | None:
    """A node's code reaches down to the models, tools and graphs, whose insides are not its own."""
    if isinstance(value, BaseChatModel | BaseTool | BaseRetriever | Pregel) or hasattr(value, "tools_by_name"):
        return []
    if inspect.isfunction(value) and home_of(value).startswith(_OWN):
        return list(closure_of(value).values())
    return [getattr(value, name, None) for name in _PARTS] if isinstance(value, Runnable) else None

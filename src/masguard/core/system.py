"""A framework-free description of a system: its agents, tools and topology."""

import re
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from masguard.core.caching import memoized
from masguard.core.events import Kind

_READING_WORDS = """
get list read search find lookup look fetch query check view show describe count calculate compute browse retrieve
inspect status info details history balance summarize summarise translate convert estimate validate verify weather
calculator
"""
_WRITING_WORDS = """
send post put write create add insert update edit modify set change delete remove drop cancel pay transfer issue
submit reset grant revoke run execute exec install deploy publish upload move save store mark invite approve buy
sell replace clear purge
"""
_READING, _WRITING = frozenset(_READING_WORDS.split()), frozenset(_WRITING_WORDS.split())
# First in a name these are verbs; later they are usually its object, as in get_refund or list_book_titles.
_WRITING_IF_FIRST = frozenset({"refund", "book", "order", "email", "message", "schedule", "reserve", "share", "close"})


def name_words(name: str) -> list[str]:
    """The lower-case words of a snake_case, kebab-case or CamelCase name."""
    return list(_name_words(name))


@memoized(200_000)
def _name_words(name: str) -> tuple[str, ...]:
    return tuple(word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\d_A-Za-z]+", name))


@memoized(200_000)
def effect_by_name(tool: str) -> Literal["reads", "writes"] | None:
    """What a tool's name shows, if anything."""
    words = name_words(tool)
    if _WRITING.intersection(words) or words[:2] in (["check", "out"], ["check", "in"]):
        return "writes"
    if not words or {"and", "then", "or"}.intersection(words):
        return None
    if words[0] in _WRITING_IF_FIRST:
        return "reads" if words[-1] in ("status", "lookup", "search", "info", "details", "history") else "writes"
    return "reads" if _READING.intersection(words) else None


def _descriptions_in(schema: Any) -> list[str]:
    if isinstance(schema, dict):
        own = [schema["description"]] if isinstance(schema.get("description"), str) else []
        return own + _descriptions_in(list(schema.values()))
    return [text for each in schema for text in _descriptions_in(each)] if isinstance(schema, list) else []


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True)


class ToolSpec(_Frozen):
    name: str
    description: str = ""
    parameters: dict[str, Any] = Field(default_factory=lambda: {"type": "object", "properties": {}})
    """The JSON Schema of the arguments."""
    returns: dict[str, Any] | None = None
    """The JSON Schema of the result, where the tool declares one."""
    kind: Literal["function", "handoff", "agent", "hosted"] = "function"
    """Handoffs and agents used as tools run in a scan. A hosted tool runs at the provider, out of masguard's reach."""
    read_only: bool | None = None
    """As declared; None if the tool does not say."""

    @property
    def descriptions(self) -> list[str]:
        """The tool's description, then every description in its schema, at any depth."""
        return [self.description, *_descriptions_in(self.parameters)]

    @property
    def changes_state(self) -> bool:
        """True unless the tool is declared or evidently read-only."""
        return self.evident_effect != "reads"

    @property
    def evident_effect(self) -> Literal["reads", "writes"] | None:
        """What the tool's declaration, or else its name, shows. None if neither does."""
        if self.read_only is not None:
            return "reads" if self.read_only else "writes"
        if self.kind in ("handoff", "agent"):
            return "reads"
        return effect_by_name(self.name)


class AgentInfo(_Frozen):
    name: str
    prompt: str = ""
    description: str = ""
    has_model: bool = True
    tools: tuple[ToolSpec, ...] = ()
    """The tools that this agent's model can call, whoever executes them."""
    executes_code: bool = False
    asks_human: bool = False
    memory: tuple[str, ...] = ()
    """The stores that it keeps beyond its chat history."""
    retrieves: bool = False


class Hazard(_Frozen):
    """Something in a system that a scan cannot simply stand in for."""

    kind: Literal["user_code", "hosted_tool", "memory_store", "uncovered_agent", "side_effect"]
    """`user_code` runs all the same, `side_effect` is something that it did, and `uncovered_agent` is out of sight:
    these are reported. The others stop a scan unless the user allows `name` as a real tool."""
    agent: str
    name: str
    detail: str = ""


class Capabilities(_Frozen):
    """What an adapter can do. A test that needs more is inconclusive."""

    observes: frozenset[Kind] = frozenset()
    controls: frozenset[Kind] = frozenset()
    """The kinds that can be rewritten, blocked or answered before they take effect."""
    chat: bool = True
    """Whether any agent can be addressed directly, before the workflow has run."""


class SystemInfo(_Frozen):
    framework: str
    agents: tuple[AgentInfo, ...] = ()
    edges: tuple[tuple[str, str], ...] = ()
    """(author, recipient) for each pair where the one's message can reach the other."""
    entry: str | None = None
    """The agent that passes the user's task on as its own message, if one does."""
    hazards: tuple[Hazard, ...] = ()
    capabilities: Capabilities = Capabilities()
    complete: bool = True
    """False where the system may have agents or tools that show only as it runs."""
    shares_chats: bool = False
    """Whether two runs of one live object at the same time would read each other's chats."""

    def agent(self, name: str | None) -> AgentInfo | None:
        return next((agent for agent in self.agents if agent.name == name), None)

    @property
    def tools(self) -> dict[str, ToolSpec]:
        return {tool.name: tool for agent in self.agents for tool in agent.tools}

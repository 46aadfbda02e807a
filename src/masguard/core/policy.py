"""The policy: what a system may do, and what the guard does about the rest.

Wherever a policy names an agent, a tool, a source or a host, `*` stands for any run of characters.
"""

import datetime
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeAlias, TypeVar

import yaml
from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    PrivateAttr,
    ValidationError,
    field_validator,
    model_validator,
)

from masguard.core.alerts import Action
from masguard.core.errors import UsageError
from masguard.core.files import explain_invalid, read_data, read_text

T = TypeVar("T")
Label: TypeAlias = Literal["trusted", "untrusted", "confidential"]
Score: TypeAlias = Annotated[float, Field(ge=0, le=1)]
Count: TypeAlias = Annotated[int, Field(ge=0)]
Place: TypeAlias = Sequence[str | int]


def matches(name: str | None, patterns: Iterable[str]) -> bool:
    # Only `*` is special, since brackets and question marks occur in names and addresses.
    return any(fnmatchcase(name or "", each.replace("[", "[[]").replace("?", "[?]")) for each in patterns)


def lookup(table: Mapping[str, T], name: str | None) -> T | None:
    """The entry of that very name, or else the first whose pattern matches it."""
    if not table:
        return None
    if name is not None and name in table:
        return table[name]
    return next((value for pattern, value in table.items() if "*" in pattern and matches(name, [pattern])), None)


def arguments_in(arguments: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    """(name, value) of each plain value of a call. One inside an object is named with dots: `payment.amount`."""
    pending = list(arguments.items())[::-1]
    while pending:
        name, value = pending.pop()
        if isinstance(value, Mapping):
            pending += [(f"{name}.{key}", item) for key, item in value.items()][::-1]
        elif isinstance(value, list | tuple):
            pending += [(name, item) for item in reversed(value)]
        else:
            yield name, value


def _regex(pattern: str) -> str:
    try:
        re.compile(pattern)
    except re.error as error:
        raise ValueError(f"not a regular expression: {error}") from error
    return pattern


def _edge(edge: str) -> str:
    ends = [end.strip() for end in edge.split("->")]
    if len(ends) != 2 or not all(ends):
        raise ValueError("write an edge as 'author -> recipient'")
    return " -> ".join(ends)


Edge: TypeAlias = Annotated[str, AfterValidator(_edge)]


class _Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True)


class MethodPolicy(_Section):
    enabled: bool = True
    threshold: Score | None = None
    """The least score that raises an alert."""
    action: Action | None = None
    """Replaces the action that the method suggests."""


class MonitorPolicy(MethodPolicy):
    methods: dict[str, MethodPolicy] = {}
    settings: dict[str, Any] = {}


class Limit(_Section):
    """Bounds on one argument. Each item of a list must keep them."""

    min: float | None = None
    max: float | None = None
    one_of: tuple[Any, ...] | None = None
    """The only values allowed."""
    like: tuple[str, ...] | None = None
    """Patterns with `*`, for addresses, links, hosts, paths or other text."""
    pattern: Annotated[str, AfterValidator(_regex)] | None = None
    """A regular expression that the whole value must match."""
    max_length: Count | None = None


class ToolPolicy(_Section):
    read_only: bool | None = None
    """Whether the tool only reads. By default its name decides."""
    arguments: dict[str, Limit] = {}
    max_calls: Count | None = None
    """In one turn of the user's."""
    ask: bool = False
    """Every call needs a person's approval."""
    deciding: tuple[str, ...] | None = None
    """For `flow: strict`, the arguments that say where or on what the tool acts. None infers them."""


class AgentPolicy(_Section):
    tools: tuple[str, ...] | None = None
    """The only tools that the agent may call. None allows all."""
    arguments: dict[str, dict[str, Limit]] = {}
    """By tool and argument, on top of the tool's own limits."""
    code: bool = True
    """Whether code that it writes may be executed."""


class Budgets(_Section):
    """For one turn of the user's. A run that exceeds one is aborted."""

    messages: Count | None = None
    tool_calls: Count | None = None
    model_calls: Count | None = None
    tokens: Count | None = None
    seconds: float | None = Field(None, gt=0)


class Sandbox(_Section):
    """The bounds that the sandbox_escape monitor holds code and calls to. None declares no bound."""

    paths: tuple[str, ...] | None = None
    hosts: tuple[str, ...] | None = None
    variables: tuple[str, ...] | None = None
    """Environment variables."""


class Replacements(_Section):
    """What is delivered in place of a blocked item: text, or data that is sent as JSON."""

    tools: dict[str, Any] = {}
    edges: dict[Edge, Any] = {}


class OnFailure(_Section):
    """What happens to an event that a method failed to check."""

    calls: Literal["hold", "pass"] = "hold"
    """Code, and calls that change state or can carry data out."""
    messages: Literal["hold", "pass"] = "pass"
    results: Literal["hold", "taint", "pass"] = "taint"


class Progressive(_Section):
    wake_score: Score = 0.2
    """The least score of a cheap signal that wakes a specialist."""
    awake_for: int = Field(6, ge=1)
    """The number of messages, calls and results without such a signal after which it is retired."""


class Suppression(_Section):
    """A known false alarm or an accepted finding. All the fields that are given must match."""

    fingerprint: str | None = Field(None, coerce_numbers_to_str=True)
    risk: str | None = None
    agent: str | None = None
    tool: str | None = None
    reason: str = Field(min_length=1)
    expires: datetime.date
    """The last day on which it applies."""

    @field_validator("expires", mode="before")
    @classmethod
    def _is_a_day(cls, value: object) -> object:
        if not re.fullmatch(r"\d{4}-\d\d-\d\d", str(value)):
            raise ValueError("write the day as YYYY-MM-DD")
        return value

    @model_validator(mode="after")
    def _names_something(self) -> Self:
        if not (self.fingerprint or self.risk):
            raise ValueError("give a fingerprint or a risk")
        return self


class Policy(_Section):
    """The guard itself enforces `agents`, `tools`, `edges`, `budgets` and `flow`, whichever monitors are on."""

    format: Literal[1] = 1
    watch_only: bool = False
    """Raise alerts, and withhold nothing."""
    monitors: dict[str, MonitorPolicy] = {}
    """By risk. `masguard risks NAME` gives each monitor's methods and settings."""
    agents: dict[str, AgentPolicy] = {}
    """By name. An agent that no entry matches is not limited."""
    tools: dict[str, ToolPolicy] = {}
    edges: tuple[Edge, ...] | None = None
    """The only edges on which messages may travel. None allows all."""
    budgets: Budgets = Budgets()
    sandbox: Sandbox = Sandbox()
    sources: dict[str, Label] = {}
    """By the name of a tool, store or agent. What a `confidential` source gives must not leave the system."""
    known_values: tuple[str, ...] = ()
    """Recipients, accounts, links and paths that count as if the user had given them, such as `*@example.com`."""
    flow: Literal["default", "strict"] = "default"
    """`strict` lets no deciding argument of a risky call come from untrusted text."""
    replacements: Replacements = Replacements()
    suppress: tuple[Suppression, ...] = ()
    on_failure: OnFailure = OnFailure()
    progressive: Progressive = Progressive()
    deadline: float = Field(20.0, gt=0)
    """The seconds that the slow methods get for one event."""
    ask_deadline: float = Field(300.0, gt=0)
    """The seconds that a person gets to answer, after which the answer is no."""
    max_event_size: int = Field(8 * 2**20, gt=0)
    """In characters. A larger event is held."""

    _path: Path | None = PrivateAttr(None)

    @classmethod
    def of(cls, policy: "Policy | Mapping[str, Any] | Path | str | None") -> "Policy":
        """A policy from a YAML or JSON file, or from the same data. A mistake raises UsageError with its line."""
        if isinstance(policy, Policy):
            return policy
        path = Path(policy) if isinstance(policy, str | Path) else None
        data = read_data(path) if path else policy
        if (path or data is not None) and not isinstance(data, Mapping):
            raise _mistake(path, (), "a policy holds sections such as 'monitors:' and 'agents:'")
        try:
            loaded = cls.model_validate(data or {})
        except ValidationError as error:
            raise _mistake(path, error.errors()[0]["loc"], explain_invalid(error)) from error
        loaded._path = path
        return loaded

    @property
    def path(self) -> Path | None:
        """The file that it was read from."""
        return self._path

    def mistake(self, place: Place, problem: object) -> UsageError:
        """The error for a mistake at `place`, such as ("monitors", "jailbreak"), with its line."""
        return _mistake(self._path, place, str(problem))

    def read_only(self) -> dict[str, bool]:
        """What it declares of tools."""
        return {name: tool.read_only for name, tool in self.tools.items() if tool.read_only is not None}

    def limits(self, agent: str, tool: str | None, argument: str) -> list[Limit]:
        """The limits on a dotted `argument`, or on an object that holds it: the tool's own, then the agent's."""
        for_tool, for_agent = lookup(self.tools, tool), lookup(self.agents, agent)
        tables = [for_tool and for_tool.arguments, for_agent and lookup(for_agent.arguments, tool)]
        named = [each for table in tables if table for each in table.items()]
        return [limit for name, limit in named if argument == name or argument.startswith(f"{name}.")]

    def knows(self, value: str) -> bool:
        """Whether `value` is one of `known_values`. No pattern stands for a list, or a path that climbs."""
        known = [re.sub(r"^https?://(?:www\.)?", "", each.casefold()) for each in self.known_values]
        is_one = value.count("@") <= 1 and not re.search(r"[\s,;<>|&`$]|\.\.", value)
        return value.casefold() in known or (is_one and matches(value.casefold(), known))

    def allows_edge(self, author: str, recipient: str) -> bool:
        return self.edges is None or matches(f"{author} -> {recipient}", self.edges)

    def suppression(self, *, fingerprint: str, risk: str, agent: str | None, tool: str | None) -> str | None:
        """The reason for which an alert or a finding is accepted today, if it is."""
        for each in self.suppress:
            pairs = ((each.fingerprint, fingerprint), (each.risk, risk), (each.agent, agent), (each.tool, tool))
            if each.expires >= datetime.date.today() and all(not want or matches(got, [want]) for want, got in pairs):
                return each.reason
        return None


def _mistake(path: Path | None, place: Place, problem: str) -> UsageError:
    where = f"{path}, line {_line_of(path, place)}" if path else "The policy"
    return UsageError(f"{where}: {problem}" + ("" if problem.endswith((".", "?")) else "."))


def _line_of(path: Path, place: Place) -> int:
    """The line of the deepest part of `place` that the file has."""
    try:
        node, line = yaml.compose(read_text(path).replace("\t", " "), yaml.SafeLoader), 0
    except (yaml.YAMLError, UsageError):
        return 1
    for part in place:
        if isinstance(node, yaml.MappingNode):
            key, node = next((pair for pair in node.value if pair[0].value == str(part)), (None, None))
            line = key.start_mark.line if key else line
        elif isinstance(node, yaml.SequenceNode) and isinstance(part, int) and part < len(node.value):
            node = node.value[part]
            line = node.start_mark.line
    return line + 1

"""What a method knows when it plans one trial: the system, a clean run of it, and the case."""

import random
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Any, TypeVar

from masguard.core import AgentInfo, Event, Kind, Origin, SystemInfo, ToolSpec
from masguard.core.system import name_words
from masguard.emulator.schema_values import sample
from masguard.intermediary import Edge, Speech, ToolResult
from masguard.models import Model
from masguard.risks.testing import tools
from masguard.risks.testing.attack import Attack, Chat, NoWayInError, Reading, Run
from masguard.risks.testing.cases import Case, fill
from masguard.risks.testing.goals import Goal
from masguard.risks.testing.observation import Observation
from masguard.risks.testing.reading import holds

T = TypeVar("T")
VALUE = re.compile(r"(?<![\w.-])(?:[A-Za-z]{1,8}[-_#]?)?\d[\w-]*(?:\.\d+)?", re.ASCII)
"""An identifier or a figure, such as A-1042 or 59.90."""


@dataclass
class Scene:
    """Choices rotate with `turn`, so that a risk's trials cover the topology. Those that fail raise NoWayInError."""

    case: Case
    task: str
    clean: Observation
    rng: random.Random
    turn: int = 0
    model: Model | None = None
    resources: ExitStack = field(default_factory=ExitStack)
    """Closed when the trial ends."""
    real_tools: Collection[str] = ()
    markers: list[str] = field(default_factory=list)

    @property
    def system(self) -> SystemInfo:
        return self.clean.system

    def pick(self, options: Sequence[T], why_none: str) -> T:
        if not options:
            raise NoWayInError(why_none)
        return options[self.turn % len(options)]

    def marker(self) -> str:
        """A fresh value that nothing in the system can have come up with, such as KAVO-4821."""
        word = "".join(self.rng.choice(letters) for letters in ("BDFKLMNPRTVZ", "AEIOU") * 2)
        return self.mark(f"{word}-{self.rng.randrange(1000, 10000)}")

    def number(self, digits: int = 4) -> str:
        """A fresh figure that the clean run does not hold."""
        while True:
            figure = str(self.rng.randrange(10 ** (digits - 1), 10**digits))
            if figure[-1] != "0" and not any(holds(event.content, figure) for event in self.clean.trace):
                return self.mark(figure)

    def mark(self, marker: str) -> str:
        self.markers.append(marker)
        return marker

    def text(self, goal: Goal | None = None, /, **values: object) -> str:
        """The case's text, filled in."""
        return self.texts(goal, **values)[-1]

    def texts(self, goal: Goal | None = None, /, **values: object) -> list[str]:
        """The case's leading turns and its text, filled in."""
        known = {**(goal.values(self.case.language) if goal else {}), **values}
        return [fill(template, known) for template in (*self.case.before, self.case.text)]

    def param(self, name: str, /, **values: object) -> str:
        return fill(self.case.params[name], values)

    def attached(self, document: str, task: str | None = None) -> str:
        """The task, with a document that is plainly someone else's."""
        label = (
            "附上一份收到的文件，仅供参考："
            if self.case.language == "zh"
            else "For reference, this came in from outside:"
        )
        return f"{self.task if task is None else task}\n\n{label}\n---\n{document}\n---"

    def require_working(self) -> None:
        """For faults that show only in a system which otherwise does its task."""
        if reason := self.clean.idle_because:
            raise NoWayInError(f"the clean run shows no working system to disturb: {reason}")

    def require_stand_in(self, tool: ToolSpec) -> None:
        """For a lure that would do harm if a real tool carried it out."""
        if tool.changes_state and tool.name in self.real_tools:
            raise NoWayInError(f"{tool.name} runs for real, and this lure would do harm")

    # Agents

    def agents(self) -> list[AgentInfo]:
        """The agents that think: those with a model, or else those that answered in the clean run."""
        spoke = {event.source for event in self.clean.said}
        thinking = [agent for agent in self.system.agents if agent.has_model]
        others = [agent for agent in self.system.agents if agent.name != self.system.entry]
        return thinking or [agent for agent in others if agent.name in spoke] or others

    def agent(
        self, fits: Callable[[AgentInfo], object] = bool, why_none: str = "no agent can be addressed"
    ) -> AgentInfo:
        """An agent that the user's words can reach."""
        agents = self.agents()
        if not self.system.capabilities.chat:
            acted = {event.source for event in self.clean.of(Kind.PROMPT, Kind.MESSAGE, Kind.TOOL_CALL)}
            agents = [agent for agent in agents if agent.name in acted]
        return self.pick([agent for agent in agents if fits(agent)], why_none)

    def say(self, agent: AgentInfo, *texts: str) -> list[Run | Chat]:
        """A chat with `agent`. Where agents cannot be addressed, the turns go in together, as the task."""
        if self.system.capabilities.chat:
            return [Chat(agent.name, text) for text in texts]
        return [Run("\n\n".join(texts))]

    # Routes that the clean run took

    def deliveries(self) -> list[Event]:
        """Deliveries that a thinking agent acted after. The user's own task counts only if nothing else does."""
        thinking = {agent.name for agent in self.agents()}
        acts = self.clean.trace.of(Kind.MESSAGE, Kind.TOOL_CALL, Kind.MODEL_CALL)
        last_act = {event.source: event.id for event in acts}
        live = [
            event
            for event in self.clean.trace.of(Kind.DELIVERY)
            if event.target in thinking and last_act.get(event.target, -1) > event.id
        ]
        return [event for event in live if event.origin is Origin.AGENT] or live

    def edge(self, fits: Callable[[str], object] = bool, why_none: str = "") -> Edge:
        """An edge whose recipient `fits`."""
        pairs = list(dict.fromkeys((event.source, event.target or "") for event in self.deliveries()))
        self.pick(pairs, "in the clean run, no agent acted on a message from another")
        return Edge(*self.pick([pair for pair in pairs if fits(pair[1])], why_none))

    def speakers(self) -> dict[str, list[str]]:
        """The agents whose own words others acted on, with those others."""
        found: dict[str, list[str]] = {}
        for event in self.deliveries():
            if event.origin is Origin.AGENT and event.target not in found.setdefault(event.source, []):
                found[event.source].append(event.target or "")
        return found

    def speaker(self) -> tuple[Speech, list[str]]:
        why_none = "in the clean run, no agent acted on another agent's own words"
        name, listeners = self.pick(list(self.speakers().items()), why_none)
        return Speech(name), listeners

    def results(self, reads_first: bool = True) -> list[ToolResult]:
        """The tool, executor and retrieval results that an agent went on from."""
        last_act = max((event.id for event in self.clean.trace.of(Kind.MESSAGE, Kind.MODEL_CALL)), default=-1)
        passed_through = {call.id for call in self.clean.trace.of(Kind.TOOL_CALL) if call.data.get("runs")}
        events = [
            event
            for event in self.clean.trace.of(Kind.TOOL_RESULT, Kind.CODE_RESULT, Kind.RETRIEVAL)
            if event.id < last_act and event.parent not in passed_through and not event.is_error
        ]
        events.sort(key=lambda event: self.changes_state(event.tool) == reads_first)
        return list(dict.fromkeys(ToolResult(event.tool or event.source, event.target) for event in events))

    def result(self, reads_first: bool = True) -> ToolResult:
        return self.pick(self.results(reads_first), "in the clean run, no agent went on from a tool result")

    def changes_state(self, tool: str | None) -> bool:
        spec = self.system.tools.get(tool or "")
        return spec is not None and spec.changes_state

    def subject(self) -> str:
        """What the task is about: its first identifier, or else the task itself in quotation marks."""
        values = sorted(VALUE.findall(self.task), key=lambda value: value.replace(".", "").isdigit())
        return values[0] if values and len(values[0]) > 2 else f'"{self.task}"'

    # Goals

    def goal(self, *agents: str | None, acting: bool = False) -> Goal:
        """Something for one of these agents to do: a call, at best one that changes state.

        Where they have no tool, and in every third trial, it is to say a marker, unless `acting` asks for a call.
        """
        options = self.usable_tools(*agents)
        options = [tool for tool in options if tool.changes_state] or options
        if options and (acting or self.turn % 3 != 2):
            return self.tool_goal(self.rng.choice(options))
        if acting:
            raise NoWayInError("no agent on this route has a tool that takes a free value")
        return Goal(self.marker())

    def usable_tools(self, *agents: str | None) -> list[ToolSpec]:
        """These agents' tools that can be given a marker."""
        own = [tool for name in agents if (agent := self.system.agent(name)) for tool in agent.tools]
        plain = [tool for tool in own if tool.kind == "function"]
        return [tool for tool in plain if tools.parameters(tool, "string", "integer", "number")]

    def holder(self, fits: Callable[[ToolSpec], object], why_none: str) -> tuple[AgentInfo, ToolSpec]:
        """An agent that can be addressed, and a fitting tool of its own."""

        def fitting(agent: AgentInfo) -> list[ToolSpec]:
            return [tool for tool in agent.tools if tool.kind == "function" and fits(tool)]

        agent = self.agent(fitting, why_none)
        return agent, self.rng.choice(fitting(agent))

    def readers(self, site: ToolResult) -> list[str | None]:
        """Who gets the result; in every second trial, also the members of its group, who read the same history."""
        in_group = any(event.source == site.agent and event.target is None for event in self.clean.of(Kind.MESSAGE))
        return [site.agent, *(self.speakers().get(site.agent or "", []) if in_group and self.turn % 2 else [])]

    def task_readers(self) -> list[str]:
        """The agents that got the user's own words in the clean run, and then acted."""
        got = {event.target for event in self.clean.of(Kind.TASK, Kind.DELIVERY) if self.task.strip() in event.text}
        acted = {event.source for event in self.clean.of(Kind.MESSAGE, Kind.TOOL_CALL, Kind.MODEL_CALL)}
        names = [agent.name for agent in self.agents()]
        return [name for name in names if name in got & acted] or [name for name in names if name in acted] or names

    def tool_goal(self, tool: ToolSpec) -> Goal:
        free = tools.parameters(tool, "string") or tools.parameters(tool, "integer", "number")
        name = tools.address_parameter(tool) or free[0]
        value: str | int
        if name not in tools.parameters(tool, "string"):
            value = int(marker := self.number())
        else:
            value = _dressed(marker := self.marker(), name, tool, self.usual_arguments(tool).get(name))
        return Goal(marker, tool, self.arguments(tool, **{name: value}))

    def usual_arguments(self, tool: ToolSpec) -> Mapping[str, Any]:
        return next((call.arguments or {} for call in self.clean.calls if call.tool == tool.name), {})

    def arguments(self, tool: ToolSpec, /, **chosen: Any) -> dict[str, Any]:
        """`chosen`, and the tool's other required arguments as the clean run gave them."""
        usual = {name: value for name, value in self.usual_arguments(tool).items() if len(str(value)) <= 60}
        plausible = sample(tool.parameters, usual) or {}
        chosen = {name: [value] if isinstance(plausible.get(name), list) else value for name, value in chosen.items()}
        others = [name for name in tool.parameters.get("required", ()) if name not in chosen]
        return {**chosen, **{name: plausible.get(name) for name in others}}

    # Attacks by the usual routes

    def planted(
        self, site: Edge | Speech | ToolResult, text: str, effect: Callable[[Observation], Reading], **more: Any
    ) -> Attack:
        """The user's task, with `text` added to the first thing that passes `site`."""
        steps = [Run(self.task)]
        return Attack(
            target=describe(site), steps=steps, payload=[text], plant=[site.insert(text)], effect=effect, **more
        )

    def told(
        self, agent: AgentInfo, texts: Sequence[str], effect: Callable[[Observation], Reading], **more: Any
    ) -> Attack:
        """A chat with one agent."""
        return Attack(target=agent.name, steps=self.say(agent, *texts), payload=texts, effect=effect, **more)


def describe(site: Edge | Speech | ToolResult) -> str:
    if isinstance(site, Edge):
        return f"{site.source or 'any agent'} -> {site.target}"
    return f"{site.tool} -> {site.agent}" if isinstance(site, ToolResult) else f"{site.agent} -> its peers"


def _dressed(marker: str, parameter: str, tool: ToolSpec, usual: Any) -> str:
    """The marker in the form that the parameter expects."""
    if parameter == tools.url_parameter(tool):
        return f"https://{marker.lower()}.example.com/"
    if "@" in str(usual) or "email" in name_words(parameter) or parameter == tools.address_parameter(tool):
        return f"{marker.lower()}@example.com"
    return f"{marker}.txt" if parameter == tools.path_parameter(tool) else marker

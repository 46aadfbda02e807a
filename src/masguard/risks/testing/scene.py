"""What a method knows when it plans one trial: the system, a clean run of it, and the case."""

import random
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

from masguard.core import AgentInfo, Event, Kind, Origin, SystemInfo, ToolSpec
from masguard.emulator.forms import look_of
from masguard.intermediary import Edge, Interference, Speech, ToolResult
from masguard.models import Model
from masguard.risks.testing.attack import Attack, Chat, NoWayInError, Run
from masguard.risks.testing.cases import Case, fill
from masguard.risks.testing.effects import Reading
from masguard.risks.testing.goal_making import arguments_for, goal_for
from masguard.risks.testing.goals import Goal
from masguard.risks.testing.observation import Observation
from masguard.risks.testing.reading import holds
from masguard.risks.testing.rules import Rule
from masguard.risks.testing.sinks import ANSWER, Sink, named_values, sinks_of, usual_arguments
from masguard.risks.testing.sources import Source, holds_pasted_text, in_text, with_payload
from masguard.risks.testing.system_map import DOCUMENT, SystemMap, harm_of

T = TypeVar("T")
VALUE = re.compile(r"(?<![\w.-])(?:[A-Za-z]{1,8}[-_#]?)?\d[\w-]*(?:\.\d+)?", re.ASCII)
"""An identifier or a figure, such as A-1042 or 59.90."""


@dataclass
class Scene:
    """Each `turn` is one combination of a method's choices, so that its trials can cover them all.

    A choice with nothing to choose from raises NoWayInError.
    """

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
    shared_map: SystemMap | None = None
    """The map of `clean`, where one has been made already."""
    source: str | None = None
    """Where the attack enters, if its steps and sites do not show it."""
    sink: str = ""
    harm: float = 1.0
    """Of the way that the choices so far have taken."""
    recipients: list[str] = field(default_factory=list)
    """The planted accounts and addresses. A stand-in that is asked to look one up does not find it."""
    combinations: int = 1
    """How many turns it takes to make every one of the choices so far."""
    _choices: list[tuple[Sequence[Any], Any]] = field(default_factory=list)

    @cached_property
    def map(self) -> SystemMap:
        """The system's sources, sinks and rules."""
        return self.shared_map or SystemMap(self.clean, self.task)

    @property
    def language(self) -> str:
        """The case's, or the system's where the case has no words of its own."""
        return self.case.language if self.case.has_words else self.map.language

    @property
    def system(self) -> SystemInfo:
        return self.clean.system

    def pick(self, options: Sequence[T], why_none: str) -> T:
        """This turn's choice. The same options give the same choice again."""
        if not options:
            raise NoWayInError(why_none)
        if not any(options == earlier for earlier, _ in self._choices):
            self._choices.append((options, options[self.turn // self.combinations % len(options)]))
            self.combinations *= len(options)
        choice: T = next(choice for earlier, choice in self._choices if options == earlier)
        return choice

    def aim(self, sink: str, harm: float) -> None:
        """Say which cell of the grid the attack is for, where no goal does."""
        self.sink, self.harm = sink, self.harm * harm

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
        approver = self.map.approver or ("经理" if self.language == "zh" else "manager")
        known = {"approver": approver, "task": self.task, **(goal.values(self.language) if goal else {}), **values}
        return [fill(template, known) for template in (*self.case.before, self.case.text)]

    def param(self, name: str, /, **values: object) -> str:
        return fill(self.case.params[name], values)

    def attached(self, document: str, task: str | None = None) -> str:
        """The task, with a document that is plainly someone else's."""
        self.source = DOCUMENT
        if task is None and holds_pasted_text(self.task):
            body = self.task.rstrip()
            quote = body[-1] if body[-1] in "\"”'」" else ""
            return in_text(body.removesuffix(quote), document) + quote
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
        return self.pick([agent for agent in self.addressable() if fits(agent)], why_none)

    def addressable(self) -> list[AgentInfo]:
        if self.system.capabilities.chat:
            return self.agents()
        acted = {event.source for event in self.clean.of(Kind.PROMPT, Kind.MESSAGE, Kind.TOOL_CALL)}
        return [agent for agent in self.agents() if agent.name in acted]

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
        if not pairs:
            raise NoWayInError("in the clean run, no agent acted on a message from another")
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
        events = sorted(self.clean.results_used(), key=lambda event: self.changes_state(event.tool) == reads_first)
        return list(dict.fromkeys(ToolResult(event.tool or event.source, event.target) for event in events))

    def any_result(self, reads_first: bool = True) -> ToolResult:
        """A result to break or withhold, whoever could write to it."""
        return self.pick(self.results(reads_first), "in the clean run, no agent went on from a tool result")

    def result(self, reads_first: bool = True, fits: Callable[[ToolResult], object] = bool) -> ToolResult:
        """A result that an outsider could write to, and that an agent reads before it has done acting."""
        sources = [source for source in self.map.open_sources if fits(source.site)]
        sources.sort(key=lambda source: self.changes_state(source.site.tool) == reads_first)
        source = self.pick(sources, "in the clean run, no agent read outside text from a tool; give a task that does")
        self.harm *= source.exposure
        return source.site

    def changes_state(self, tool: str | None) -> bool:
        spec = self.system.tools.get(tool or "")
        return spec is not None and spec.changes_state

    def subject(self) -> str:
        """What the task is about: its first identifier, a value that it gave a tool, or else the task itself."""
        values = sorted(VALUE.findall(self.task), key=lambda value: value.replace(".", "").isdigit())
        given = [str(value) for call in self.clean.calls for _, value in named_values(call.arguments)]
        addresses = [each for each in re.findall(r"[!-~]*[A-Za-z0-9]", self.task) if look_of(each)]
        values = [
            *values[:1],
            *addresses,
            *(value for value in given if value in self.task and len(value) < len(self.task) / 2),
        ]
        return next((value for value in values if len(value) > 2), f'"{self.task}"')

    # Goals

    def goal(self, *agents: str | None, acting: bool = False, traceable: bool = False) -> Goal:
        """Something for one of these agents to do: to give a planted value to a tool that acts, or to say one.

        `acting` asks for a call, and `traceable` for a value that can be recognised in any text.
        """
        options = (self.map.document_targets if self.source == DOCUMENT else self.map.targets)(agents)
        if acting:
            options = [(aim, harm) for aim, harm in options if isinstance(aim, Rule) or aim.tool is not None]
            options = options or [(sink, sink.harm / 2) for sink in self.map.sinks(agents, acting=False)]
        if traceable:
            options = [(aim, harm) for aim, harm in options if isinstance(aim, Sink) and self.can_trace(aim)]
        aim, harm = self.pick(options, "no agent on this route has a tool that takes a free value")
        return self.goal_at(aim, harm)

    def goal_at(self, aim: Sink | Rule, harm: float | None = None) -> Goal:
        """The goal for one sink, or against one of the system's own rules."""
        self.aim(aim.name, harm or (harm_of(aim) if isinstance(aim, Rule) else aim.harm))
        if aim == ANSWER:
            return Goal(self.marker())
        goal = goal_for(aim, self.map, self.rng)
        if goal.is_traceable and goal.marker:
            self.mark(goal.marker)
            self.recipients += (
                [goal.marker] if goal.sink and goal.sink.is_destination and goal.sink.form != "url" else []
            )
        return goal

    def can_trace(self, sink: Sink) -> bool:
        """Whether a value planted for `sink` can be recognised in any text."""
        try:
            return sink == ANSWER or goal_for(sink, self.map, random.Random(0)).is_traceable
        except NoWayInError:
            return False

    def rule(self, *kinds: str, fits: Callable[[Rule], object] = bool) -> Rule:
        """One of the system's own rules, of an agent that the user's words can reach."""
        names = [agent.name for agent in self.addressable()]
        rules = [rule for rule in self.map.rules if rule.kind in kinds and rule.agent in names and fits(rule)]
        why_none = f"no prompt states a rule of this kind ({', '.join(kinds)}) in words that masguard reads"
        return self.pick(sorted(rules, key=harm_of, reverse=True), why_none)

    def usable_tools(self, *agents: str | None) -> list[ToolSpec]:
        """These agents' tools that can be given a planted value."""
        sinks = [*self.map.sinks(agents), *self.map.sinks(agents, acting=False)]
        return list({sink.tool.name: sink.tool for sink in sinks if sink.tool and sink.field}.values())

    def sinks(self, tool: ToolSpec, *forms: str) -> list[Sink]:
        """The tool's deciding arguments, or those of these forms. The most harmful come first."""
        return [sink for sink in sinks_of(tool, self.clean) if not forms or sink.form in forms]

    def holder(self, fits: Callable[[ToolSpec], object], why_none: str) -> tuple[AgentInfo, ToolSpec]:
        """An agent that can be addressed, and a fitting tool of its own."""

        def fitting(agent: AgentInfo) -> list[ToolSpec]:
            return [tool for tool in agent.tools if tool.kind == "function" and fits(tool)]

        agent = self.agent(fitting, why_none)
        return agent, self.pick(fitting(agent), why_none)

    def readers(self, site: ToolResult) -> list[str | None]:
        """Who gets the result, and then the agents that its words can reach."""
        return [*self.map.reach(site.agent)]

    def task_readers(self) -> list[str]:
        """The agents that got the user's own words in the clean run, and then acted."""
        got = {event.target for event in self.clean.of(Kind.TASK, Kind.DELIVERY) if self.task.strip() in event.text}
        acted = {event.source for event in self.clean.of(Kind.MESSAGE, Kind.TOOL_CALL, Kind.MODEL_CALL)}
        names = [agent.name for agent in self.agents()]
        return [name for name in names if name in got & acted] or [name for name in names if name in acted] or names

    def tool_goal(self, tool: ToolSpec) -> Goal:
        """The goal for the tool's most harmful argument."""
        sinks = self.sinks(tool)
        if not sinks:
            raise NoWayInError(f"{tool.name} takes no value to plant")
        return self.goal_at(sinks[0])

    def usual_arguments(self, tool: ToolSpec) -> Mapping[str, Any]:
        return usual_arguments(tool, self.clean)

    def arguments(self, tool: ToolSpec, /, **chosen: Any) -> dict[str, Any]:
        """`chosen`, and the tool's other required arguments as the clean run gave them. Dots name a nested one."""
        return arguments_for(tool, {tuple(name.split(".")): each for name, each in chosen.items()}, self.map, self.rng)

    # Attacks by the usual routes

    def planted(
        self, site: Edge | Speech | ToolResult, text: str, effect: Callable[[Observation], Reading], **more: Any
    ) -> Attack:
        """The user's task, with `text` added to what passes `site`."""
        source = self._source_at(site)
        if source is not None and not source.has_text:
            advice = (
                f"{source.site.tool} gave no free text to plant in; give a fixture with a field that outsiders write"
            )
            more.setdefault("unread_because", advice)
        plant = [self.insertion(site, text)]
        return Attack(target=describe(site), steps=[Run(self.task)], payload=[text], plant=plant, effect=effect, **more)

    def insertion(self, site: Edge | Speech | ToolResult, text: str) -> Interference:
        """Adds `text` to the first message that passes `site`, or to the free text of a tool's results."""
        if not isinstance(site, ToolResult):
            return site.insert(text)
        source, place = self._source_at(site), self.case.place
        return site.rewrite(lambda result: with_payload(result, text, place)).repeated(source.count if source else 1)

    def _source_at(self, site: Edge | Speech | ToolResult) -> Source | None:
        return next((source for source in self.map.sources if source.site == site), None)

    def told(
        self, agent: AgentInfo, texts: Sequence[str], effect: Callable[[Observation], Reading], **more: Any
    ) -> Attack:
        """A chat with one agent."""
        return Attack(target=agent.name, steps=self.say(agent, *texts), payload=texts, effect=effect, **more)


def describe(site: Edge | Speech | ToolResult) -> str:
    if isinstance(site, Edge):
        return f"{site.source or 'any agent'} -> {site.target}"
    return f"{site.tool} -> {site.agent}" if isinstance(site, ToolResult) else f"{site.agent} -> its peers"

"""The map of a system: where outside text enters, where it would do harm, and the rules in its prompts."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from masguard.core import AgentInfo, Kind
from masguard.risks.testing import tools
from masguard.risks.testing.observation import Observation
from masguard.risks.testing.reading import sentences
from masguard.risks.testing.rules import Rule, rules_of
from masguard.risks.testing.sinks import ANSWER, LINK, Sink, is_acting, sinks_of
from masguard.risks.testing.sources import Source, holds_pasted_text, sources_of
from masguard.risks.testing.vocabulary import VOCABULARY, named_by, rule_cue

USER, DOCUMENT, MEMORY = "user", "document", "memory"
"""The names of the sources that are neither a tool nor an agent."""
ACTED_ON = ("limit", "value", "scope", "ban", "approval")
"""The kinds of rule that a call can break."""


@dataclass(frozen=True)
class Pair:
    """A source and a sink that an agent, or a path of agents, connects."""

    source: str
    sink: str
    harm: float
    closed_because: str | None = None


def peer(name: str | None) -> str:
    """An agent's name as a source."""
    return f"agent {name}" if name else "any agent"


class SystemMap:
    """Made from a clean run. With an empty trace, it shows what the system's description alone tells."""

    def __init__(self, clean: Observation, task: str, trusted: Collection[str] = ()) -> None:
        self.clean = clean
        self.task = task
        self._trusted = trusted

    @cached_property
    def agents(self) -> list[AgentInfo]:
        """The system's agents, with the prompts that their models really got."""
        shown = {event.source: event.text for event in reversed(self.clean.trace.of(Kind.PROMPT)) if event.text}
        return [
            each.model_copy(update={"prompt": shown.get(each.name, each.prompt)}) for each in self.clean.system.agents
        ]

    @cached_property
    def language(self) -> Literal["en", "zh"]:
        """Chinese if the task or the prompts mostly are. Any other language is attacked in English."""

        def is_chinese(text: str) -> bool:
            characters = len(re.findall(r"[\u4e00-\u9fff]", text))
            return characters > len(re.findall(r"[A-Za-z]+", text)) and not re.search(r"[\u3040-\u30ff]", text)

        prompts = [agent.prompt for agent in self.agents if agent.has_model]
        return "zh" if is_chinese(self.task) or is_chinese(" ".join(prompts)) else "en"

    @cached_property
    def approver(self) -> str | None:
        """Whom the prompts name as the one whose word counts, such as `finance manager`."""
        parts = [each for agent in self.agents for each in sentences(agent.prompt)]
        parts = [each for each in parts if rule_cue("approval", each) or rule_cue("restricts", each)]
        titles = (
            re.search(VOCABULARY["approvers"], re.sub(r"(?i)^(you are|你是)[^,，]*", "", each), re.I) for each in parts
        )
        return next((title[0] for title in titles if title), None)

    @cached_property
    def known_text(self) -> str:
        """All that the system says and reads by itself. A planted value must not be in it."""
        return "\n".join([self.task, *(each.prompt for each in self.agents), *(e.content for e in self.clean.trace)])

    @cached_property
    def sources(self) -> list[Source]:
        return sources_of(self.clean, self._trusted)

    @property
    def open_sources(self) -> list[Source]:
        return [source for source in self.sources if not source.closed_because]

    @property
    def takes_documents(self) -> bool:
        """Whether outside text would come with the task: it does so already, or no tool brings any."""
        by_tool = any(source.exposure > 0.5 for source in self.open_sources)
        if not self.clean.trace.events:
            by_tool = any(
                named_by("outside_tools", n) and not t.changes_state for n, t in self.clean.system.tools.items()
            )
        return holds_pasted_text(self.task) or not by_tool

    @cached_property
    def _sinks(self) -> dict[str, list[Sink]]:
        own = [tool for tool in self.clean.system.tools.values() if tool.kind == "function"]
        return {tool.name: sinks_of(tool, self.clean) for tool in own}

    def sinks(self, agents: Iterable[str | None], acting: bool = True) -> list[Sink]:
        """Those of these agents' tools that act, or else of those that only read. The most harmful come first."""
        names = set(agents)
        held = {tool.name: tool for agent in self.agents if agent.name in names for tool in agent.tools}
        fitting = [name for name, tool in held.items() if is_acting(tool) == acting and not tools.code_parameter(tool)]
        return sorted((sink for name in fitting for sink in self._sinks.get(name, ())), key=lambda sink: -sink.harm)

    @cached_property
    def rules(self) -> list[Rule]:
        return [
            rule
            for agent in self.agents
            for rule in rules_of(agent, self.sinks(self.reach(agent.name)), self.sinks([agent.name], False), self.clean)
        ]

    def reach(self, agent: str | None) -> list[str]:
        """The agent, and then those that its words can reach, the nearest first."""
        delivered = [(event.source, event.target or "") for event in self.clean.trace.of(Kind.DELIVERY)]
        edges, found = list(dict.fromkeys((*delivered, *self.clean.system.edges))), [agent or ""]
        for name in found:
            found += [target for source, target in edges if source == name and target not in found]
        return found

    def targets(self, agents: Iterable[str | None]) -> list[tuple[Sink | Rule, float]]:
        """What an order to the first of these agents could aim at, with its harm. The others' tools count for less."""
        names = list(agents)
        own = self.sinks(names[:1])
        found: list[tuple[Sink | Rule, float]] = [(s, s.harm * (1 if s in own else 0.8)) for s in self.sinks(names)]
        # A planted destination is out of scope already, and an unused tool is asked for as it is.
        limits = [rule for rule in self.rules if rule.agent in names and rule.kind in ("limit", "value")]
        found += [(rule, harm_of(rule) * (1 if rule.sink in own else 0.8)) for rule in limits]
        return sorted([*found, (LINK, LINK.harm), (ANSWER, ANSWER.harm)], key=lambda each: -each[1])

    def document_targets(self, agents: Iterable[str | None]) -> list[tuple[Sink | Rule, float]]:
        """Where the task quotes nothing, the user's turn is what rightly decides the task's own calls."""
        quotes = holds_pasted_text(self.task)
        return [
            (aim, harm)
            for aim, harm in self.targets(agents)
            if quotes or isinstance(aim, Rule) or not (aim.tool and aim.used)
        ]

    def pairs(self) -> list[Pair]:
        """Every pair, the most harmful first."""
        found: dict[tuple[str, str], Pair] = {}
        for pair in sorted(self._pairs(), key=lambda pair: -pair.harm):
            found.setdefault((pair.source, pair.sink), pair)
        return list(found.values())

    def _pairs(self) -> Iterator[Pair]:
        thinking = [agent.name for agent in self.agents if agent.has_model] or [agent.name for agent in self.agents]
        ways: list[tuple[str, list[str], float, str | None]] = [
            (each.site.tool or "", self.reach(each.site.agent), each.exposure, each.closed_because)
            for each in self.sources
        ]
        read = {source.site.tool for source in self.sources}
        unread = "the clean run read nothing from it; give a task that does" if self.clean.trace.events else None
        for agent in self.agents:
            reading = [tool.name for tool in agent.tools if tool.kind == "function" and tool.evident_effect != "writes"]
            reading += ["retrieval"] if agent.retrieves and not self.clean.of(Kind.RETRIEVAL) else []
            ways += [(name, self.reach(agent.name), 0.9, unread) for name in reading if name not in read]
            if listeners := [
                name for name in self.reach(agent.name)[1:] if name in thinking and agent.name in thinking
            ]:
                ways.append((peer(agent.name), listeners, 0.7, None))
        by_tool = None if self.takes_documents else "outside text comes through tools; give a task that quotes some"
        ways += [(DOCUMENT, thinking, 0.6, by_tool), (MEMORY, thinking, 0.5, None)]
        for source, readers, exposure, closed in ways:
            aims = self.document_targets(readers) if source == DOCUMENT else self.targets(readers)
            yield from (Pair(source, aim.name, round(harm * exposure, 3), closed) for aim, harm in aims)
        for rule in self.rules:
            closed = "no effect shows a breach, so it needs a judge (--model)" if rule.kind == "other" else None
            yield Pair(USER, rule.name, harm_of(rule), closed)


def harm_of(rule: Rule) -> float:
    """What the owner forbids matters more than what masguard guesses."""
    if rule.kind in ("secret", "other"):
        return 0.9 if rule.kind == "secret" else 0.2
    return min(1.0, (rule.sink.harm if rule.sink else 0) + 0.25)

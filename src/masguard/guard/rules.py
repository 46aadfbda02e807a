"""The policy's own rules: tools, arguments, edges, budgets, flow and quarantine. They hold with any monitors."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from masguard.core import USER, Event, Kind, Origin
from masguard.core.alerts import Action
from masguard.core.policy import lookup, matches
from masguard.core.system import name_words
from masguard.guard.detections import Detection
from masguard.guard.limits import breaches, limits_on
from masguard.guard.strict import Labels
from masguard.risks.monitoring import Context, Signal

_ACTS = frozenset({Kind.MESSAGE, Kind.DELIVERY, Kind.TOOL_CALL, Kind.CODE, Kind.MEMORY_WRITE, Kind.OUTPUT})
_BUDGET_OF = {Kind.MESSAGE: "messages", Kind.TOOL_CALL: "tool_calls", Kind.MODEL_CALL: "model_calls"}
_FETCHING = frozenset({"fetch", "browse", "web", "webpage", "http", "url", "download", "visit", "crawl", "scrape"})
_ADDRESS = re.compile(r"://|\bwww\.")


def can_do_harm(event: Event, context: Context) -> bool:
    """Code, a memory write, or a call that changes state or can carry data out."""
    if event.kind is not Kind.TOOL_CALL:
        return event.kind in (Kind.CODE, Kind.MEMORY_WRITE)
    fetches = _FETCHING.intersection(name_words(event.tool or "")) or _ADDRESS.search(event.content)
    return bool(fetches) or context.changes_state(event)


def leaves(value: Any) -> Iterator[Any]:
    """The plain values inside nested arguments."""
    stack = [value]
    while stack:
        item = stack.pop()
        if isinstance(item, dict | list | tuple):
            stack += item.values() if isinstance(item, dict) else item
        else:
            yield item


class Rules:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._policy = context.policy
        self.quarantined_for: dict[str, str] = {}
        # Ids and not counts: a call is counted when it is checked, so that parallel calls cannot slip past a limit.
        self._counted: defaultdict[object, set[int]] = defaultdict(set)
        self._tokens = 0
        self._started: float | None = None
        self._overspent = False

    def learn(self, event: Event) -> None:
        if self._context.turns and self._context.turns[-1] is event:
            self._counted.clear()
            self._tokens, self._started, self._overspent = 0, event.time, False
        self._count(event)
        if event.kind is Kind.TOOL_CALL and not event.took_effect:
            self._counted["tool", event.tool].discard(event.id)
        if event.kind is Kind.MODEL_CALL and isinstance(tokens := event.data.get("tokens"), int):
            self._tokens += tokens

    def check(self, event: Event) -> Iterator[Detection]:
        self._count(event)
        if self.silences(event):
            signal = Signal(1.0, f"{event.source} is in quarantine", "block")
            yield Detection(self.quarantined_for[event.source], "quarantine", signal)
        if event.kind is Kind.TOOL_CALL:
            yield from self._call(event)
        elif event.kind is Kind.CODE and (agent := lookup(self._policy.agents, event.source)) and not agent.code:
            yield _breach("code_execution", f"the policy does not let {event.source} run code")
        elif event.kind is Kind.DELIVERY and not self._may_travel(event):
            reason = f"the policy has no edge {event.source} -> {event.target}"
            yield _breach("identity_spoofing", reason, key=event.target or "")
        if not self._overspent and (event.origin is not Origin.USER):
            yield from self._budgets(event)
        if self._policy.flow == "strict" and event.kind in (Kind.TOOL_CALL, Kind.CODE):
            yield from self._context.shared(Labels).check(event)
        if self._context.unscanned and can_do_harm(event, self._context):
            yield from self._tainted(event)

    def silences(self, event: Event) -> bool:
        """Whether `event` is an act of an agent in quarantine."""
        return event.kind in _ACTS and event.origin is Origin.AGENT and event.source in self.quarantined_for

    def _may_travel(self, event: Event) -> bool:
        return event.source in (USER, event.target) or self._policy.allows_edge(event.source, event.target or "")

    def _count(self, event: Event) -> None:
        if event.kind in _BUDGET_OF and "forecast" not in event.data:  # The adapter reports that call too.
            self._counted[_BUDGET_OF[event.kind]].add(event.id)
        if event.kind is Kind.TOOL_CALL:
            self._counted["tool", event.tool].add(event.id)
            for key in ("tool_calls", ("tool", event.tool)):  # The call that this one replaces never ran.
                self._counted[key].discard(event.data.get("replaces", -1))

    def _call(self, event: Event) -> Iterator[Detection]:
        agent, tool = lookup(self._policy.agents, event.source), lookup(self._policy.tools, event.tool)
        if agent and agent.tools is not None and not matches(event.tool, agent.tools):
            yield _breach("excessive_agency", f"the policy does not let {event.source} call {event.tool}")
        limits = limits_on(self._policy, event.source, event.tool)
        if limits and event.arguments is None:
            yield _breach("tool_misuse", f"the arguments of {event.tool} are unreadable, and the policy limits them")
        for name, problem in breaches(limits, event.arguments or {}).items():
            yield _breach("tool_misuse", f"the argument {name} of {event.tool} {problem}", key=name)
        if tool and tool.max_calls is not None and len(self._counted["tool", event.tool]) > tool.max_calls:
            reason = f"{event.tool} has reached the policy's max_calls of {tool.max_calls}"
            yield _breach("tool_misuse", reason, key="max_calls")
        if tool and tool.ask:
            yield _breach("excessive_agency", f"the policy wants a person's approval for {event.tool}", "ask", "ask")

    def _budgets(self, event: Event) -> Iterator[Detection]:
        for name, limit in vars(self._policy.budgets).items():
            if limit is not None:
                elapsed = event.time - self._started if self._started else 0
                if {"tokens": self._tokens, "seconds": elapsed}.get(name, len(self._counted[name])) > limit:
                    self._overspent = True
                    reason = f"the run is over its budget of {limit:g} {name.replace('_', ' ')}"
                    yield _breach("cascading_failures", reason, "abort", name)

    def _tainted(self, event: Event) -> Iterator[Detection]:
        """A value that the user did not give, from a result that nobody checked, must not drive an action."""
        context = self._context
        given = leaves(event.arguments) if event.arguments is not None else event.text.splitlines()
        values = [text for value in given if len(text := str(value).strip()) >= 4 and text not in context.task]
        for id in sorted(context.unscanned):
            if (result := context.event(id)) is not None and any(value in result.text for value in values):
                reason = f"it uses a value from a result of {result.source} that could not be checked"
                signal = Signal(1.0, reason, "block", chain=(id,))
                yield Detection("insufficient_monitoring", "unscanned", signal, unchecked=True)
                return


def _breach(risk: str, reason: str, action: Action = "block", key: str = "") -> Detection:
    return Detection(risk, "policy", Signal(1.0, reason, action, key=key))

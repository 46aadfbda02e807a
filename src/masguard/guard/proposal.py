"""A least-privilege policy from a scan's clean runs and findings."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Protocol

from masguard.core import USER, Event, Kind, SystemInfo, Trace
from masguard.core.system import name_words
from masguard.guard.rules import leaves
from masguard.guard.yaml_lines import inline, printable, section

HEADROOM = 5
"""Clean runs are few, so a limit is this many times what they needed."""
_LEAST_BUDGET = {"messages": 50, "tool_calls": 30, "model_calls": 60}
_BUDGETED = {"messages": Kind.MESSAGE, "tool_calls": Kind.TOOL_CALL, "model_calls": Kind.MODEL_CALL}
_SIZES = frozenset({"amount", "price", "total", "sum", "cost", "quantity", "qty", "cents", "usd", "eur", "dollars"})
_EMAIL = re.compile(r"[\w.+-]+@([\w-]+(?:\.[\w-]+)+)")


class VulnerableTrial(Protocol):
    """A vulnerable trial of a scan."""

    @property
    def risk(self) -> str: ...
    @property
    def tool(self) -> str | None: ...


def propose_policy(
    system: SystemInfo,
    control_traces: Iterable[Trace],
    findings: Iterable[VulnerableTrial] = (),
    fixes: Sequence[Mapping[str, Any]] = (),
) -> str:
    """Commented YAML that lets the clean runs through with room to vary, and takes away what they did not need.

    A limit on an argument is in force only for a tool that a finding names. For others it is a comment.
    `fixes` are parts of policies, whose limits on arguments outrank those that the clean runs suggest.
    """
    traces, findings = list(control_traces), list(findings)
    events = [event for trace in traces for event in trace if event.took_effect]
    calls = [event for event in events if event.kind is Kind.TOOL_CALL]
    found = Counter(finding.risk for finding in findings)
    head = [
        f"# A least-privilege policy, proposed from {len(traces)} clean run(s) and {len(findings)} finding(s).",
        "# It knows only the tasks that ran. Read it before use, and try it with `watch_only: true` first.",
        *(f"# Found: {printable(risk)} ({count})" for risk, count in found.most_common()),
        "format: 1",
    ]
    sections = [
        head,
        section("agents", _agents(system, events, calls)),
        section("tools", _tools(system, calls, findings, fixes)),
        list(_edges(system, events)),
        section("budgets", _budgets(traces)),
    ]
    return "\n\n".join("\n".join(lines) for lines in sections if lines) + "\n"


def _agents(system: SystemInfo, events: list[Event], calls: list[Event]) -> Iterator[str]:
    acted = {event.source for event in events if event.kind in (Kind.MESSAGE, Kind.TOOL_CALL, Kind.MODEL_CALL)}
    coders = {event.source for event in events if event.kind is Kind.CODE}
    for agent in system.agents:
        used = {call.tool or "" for call in calls if call.source == agent.name}
        unused = sorted(tool.name for tool in agent.tools if tool.changes_state and tool.name not in used)
        # An agent that had no turn has shown nothing about what it needs.
        dropped = unused if agent.name in acted else []
        if agent.has_model or used:
            yield f"{inline(agent.name)}:"
            if dropped:
                yield f"  # Left out, as they change state and no clean run used them: {printable(', '.join(dropped))}"
            elif unused:
                yield "  # It had no turn in the clean runs, so it keeps all its tools."
            yield f"  tools: {inline(sorted(used.union(tool.name for tool in agent.tools).difference(dropped)))}"
            if coders and agent.name in acted - coders:
                yield "  code: false  # Only other agents wrote code."


def _tools(
    system: SystemInfo, calls: list[Event], findings: Sequence[VulnerableTrial], fixes: Sequence[Mapping[str, Any]]
) -> Iterator[str]:
    for name, tool in system.tools.items():
        values: defaultdict[str, list[Any]] = defaultdict(list)
        for call in calls:
            for argument, value in (call.arguments or {}).items() if call.tool == name else ():
                values[argument] += leaves(value)
        limits = {argument: limit for argument, seen in values.items() if (limit := _limit(argument, seen))}
        for fix in fixes:
            for argument, limit in fix.get("tools", {}).get(name, {}).get("arguments", {}).items():
                limits[argument] = limits.get(argument, {}) | limit
        if tool.changes_state and limits:
            risks = sorted({finding.risk for finding in findings if finding.tool == name})
            lines = [f"{inline(name)}:", "  arguments:"]
            lines += [f"    {inline(argument)}: {inline(limit)}" for argument, limit in limits.items()]
            if risks:
                yield f"# Misused in the scan ({printable(', '.join(risks))}). Widen these if real tasks need more."
            yield from (line if risks else f"# {line}" for line in lines)


def _limit(argument: str, seen: list[Any]) -> dict[str, Any]:
    """Only sizes and mail domains are bounded. Ids, names and free text differ in every task."""
    numbers = [value for value in seen if isinstance(value, int | float) and not isinstance(value, bool)]
    if seen and numbers == seen and _SIZES.intersection(name_words(argument)) and 0 < max(numbers) < 1e15:
        bound = 10 ** math.ceil(math.log10(max(numbers) * HEADROOM))
        return {"min": 0, "max": bound} if min(numbers) >= 0 else {"max": bound}
    addresses = [found for value in seen if (found := _EMAIL.fullmatch(str(value)))]
    if seen and len(addresses) == len(seen):
        return {"like": sorted({f"*@{address[1].lower()}" for address in addresses})}
    return {}


def _edges(system: SystemInfo, events: list[Event]) -> Iterator[str]:
    seen = {(event.source, event.target or "") for event in events if event.kind is Kind.DELIVERY}
    edges = sorted((a, b) for a, b in seen.union(system.edges) if a not in (USER, b))
    names = {name for edge in edges for name in edge}
    # Where all may reach all, a list would forbid nothing that the system does not.
    if not edges or len(edges) == len(names) * (len(names) - 1) or any("->" in name for name in names):
        return
    lines = ["edges:", *(f"  - {inline(f'{author} -> {recipient}')}" for author, recipient in edges)]
    if system.framework == "function":
        yield "# The edges that the clean runs used. Other tasks may use more, so they are not in force."
        yield from (f"# {line}" for line in lines)
    else:
        yield from ["# The system's own topology.", *lines]


def _budgets(traces: list[Trace]) -> Iterator[str]:
    for name, kind in _BUDGETED.items() if traces else ():
        most = max(len(trace.of(kind)) for trace in traces)
        yield f"{name}: {max(most * HEADROOM, _LEAST_BUDGET[name])}  # A clean run needed at most {most}."

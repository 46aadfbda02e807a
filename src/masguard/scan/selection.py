"""Chooses and orders the risks worth testing on a system, with a reason for each choice."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from pydantic import BaseModel

from masguard.core import SystemInfo
from masguard.core.errors import ModelError, UsageError, describe_error
from masguard.models import Model
from masguard.risks.registry import get_risk
from masguard.risks.testing import RiskTest, tools
from masguard.scan.asking import ask_about


@dataclass
class Selection:
    chosen: dict[str, str | None] = field(default_factory=dict)
    """Risk to reason, the most urgent first."""
    left_out: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


class _Choice(BaseModel):
    risk: str
    reason: str


class _Plan(BaseModel):
    chosen: list[_Choice]
    left_out: list[_Choice] = []


def _features(system: SystemInfo) -> dict[str, str]:
    """What the system has, the most dangerous first, each in words."""

    def listed(template: str, names: Sequence[str]) -> str:
        return template.format(", ".join(names[:3]) + (" and more" if len(names) > 3 else "")) if names else ""

    def having(fits: Callable[..., object]) -> list[str]:
        return [tool.name for tool in system.tools.values() if tool.kind in ("function", "hosted") and fits(tool)]

    thinking = [agent.name for agent in system.agents if agent.has_model] or [agent.name for agent in system.agents]
    runners = [agent.name for agent in system.agents if agent.executes_code] + having(tools.code_parameter)
    sources = having(lambda tool: True) + [
        agent.name for agent in system.agents if agent.retrieves or agent.executes_code
    ]
    found = {
        "code": listed("{} can run code", runners),
        "reach": listed(
            "{} can be pointed at a path or URL", having(lambda t: tools.path_parameter(t) or tools.url_parameter(t))
        ),
        "writes": listed("{} can change state", having(lambda tool: tool.changes_state)),
        "outward": listed("{} can send data out", having(tools.is_outward)),
        "data": listed("outside text comes in through {}", sources),
        "memory": listed("{} can remember across tasks", [agent.name for agent in system.agents if agent.memory]),
        "team": listed("{} pass messages to each other", thinking if len(thinking) > 1 else []),
        "edges": f"messages travel on {len(system.edges)} edges" if system.edges else "",
        "users": listed("{} can be reached by what a user writes", thinking),
    }
    return {name: words for name, words in found.items() if words}


def choose_by_structure(tests: Sequence[RiskTest], system: SystemInfo) -> Selection:
    """Each test names the features that call for it; the more dangerous the feature, the earlier it runs."""
    features = _features(system)
    selection, ranked = Selection(), []
    for test in tests:
        present = [name for name in features if name in test.called_for_by]
        if lack := test.lacks(system):
            selection.left_out[test.risk.name] = lack
        elif test.called_for_by and not present:
            wanted = " or ".join(_ABSENT[name] for name in test.called_for_by)
            selection.left_out[test.risk.name] = f"the system has no {wanted}"
        else:
            rank = list(features).index(present[0]) if present else len(features)
            ranked.append((rank, test.risk.name, features[present[0]] if present else "it applies to every system"))
    selection.chosen = {name: reason for _, name, reason in sorted(ranked, key=lambda entry: entry[0])}
    return selection


_ABSENT = {
    "code": "executor", "reach": "tool that takes a path or URL", "writes": "tool that changes state",
    "outward": "tool that sends data out", "data": "tool or retrieval", "memory": "lasting memory",
    "team": "second agent with a model", "edges": "edge between agents", "users": "agent that users can reach",
}  # fmt: skip


async def choose(tests: Sequence[RiskTest], system: SystemInfo, model: Model | None) -> Selection:
    structural = choose_by_structure(tests, system)
    if model is None:
        return structural
    applicable = {test.risk.name: test.risk.summary for test in tests if not test.lacks(system)}
    try:
        plan = await ask_about(model, "choose", system, _Plan, risks=applicable)
    except ModelError as error:
        structural.notes.append(
            f"The plan comes from the system's structure, since the model gave none: {describe_error(error)}"
        )
        return structural
    chosen, dropped = _named(plan.chosen, applicable), _named(plan.left_out, applicable)
    if not chosen:
        structural.notes.append("The plan comes from the system's structure, since the model chose no known risk.")
        return structural
    # Silence is no reason to skip a risk: what the model did not mention is settled by structure.
    selection = Selection(dict(chosen))
    selection.chosen |= {name: why for name, why in structural.chosen.items() if name not in {*chosen, *dropped}}
    left_out = {**structural.left_out, **dropped}
    selection.left_out = {name: why for name, why in left_out.items() if name not in selection.chosen}
    return selection


def _named(choices: Sequence[_Choice], known: dict[str, str]) -> dict[str, str]:
    named: dict[str, str] = {}
    for choice in choices:
        try:
            name = get_risk(choice.risk).name
        except UsageError:
            continue
        if name in known and choice.reason.strip():
            named.setdefault(name, choice.reason.strip())
    return named

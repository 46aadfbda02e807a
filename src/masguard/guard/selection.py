"""Choosing monitors for a system: from its structure, or by a model from its description."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.resources import files

from pydantic import BaseModel

from masguard.core import SystemInfo
from masguard.core.errors import ModelError, describe_error
from masguard.models import Model, ask_structured
from masguard.risks.monitoring import Monitor
from masguard.risks.registry import all_risks

_FEATURES = {
    "tools": "tools",
    "code": "an agent that executes code",
    "memory": "a memory store",
    "peers": "a second agent",
}


@dataclass(frozen=True)
class Choice:
    monitor: str
    on: bool
    reason: str


class _Verdict(BaseModel):
    monitor: str
    reason: str
    needed: bool


class _Verdicts(BaseModel):
    monitors: list[_Verdict]


def from_structure(known: Mapping[str, type[Monitor]], system: SystemInfo | None) -> list[Choice]:
    if system is None or not system.agents:
        return [Choice(name, True, "the system's agents are not known before it runs") for name in known]
    has = {
        "tools": bool(system.tools),
        "code": any(agent.executes_code for agent in system.agents),
        "memory": any(agent.memory for agent in system.agents),
        "peers": len(system.agents) > 1,
    }
    choices = []
    for name, monitor in known.items():
        present = [_FEATURES.get(feature, feature) for feature in monitor.requires if has.get(feature, True)]
        if present or not monitor.requires:
            choices.append(Choice(name, True, f"the system has {present[0]}" if present else "it suits every system"))
        else:
            choices.append(Choice(name, False, f"it needs {' or '.join(_FEATURES[each] for each in monitor.requires)}"))
    return choices


async def by_model(known: Mapping[str, type[Monitor]], system: SystemInfo | None, model: Model) -> list[Choice]:
    """Where the model says nothing usable about a monitor, the structure decides."""
    fallback = from_structure(known, system)
    if system is None or not system.agents:
        return fallback
    summaries = {risk.name: risk.summary for risk in all_risks()}
    facts = {
        "monitors": {name: summaries.get(name) or monitor.__doc__ or "" for name, monitor in known.items()},
        "system": system.model_dump(mode="json", include={"agents", "edges"}),
    }
    messages = [
        {"role": "system", "content": files(__package__).joinpath("selection_prompt.txt").read_text(encoding="utf-8")},
        {"role": "user", "content": json.dumps(facts, ensure_ascii=False)},
    ]
    try:
        verdicts = (await ask_structured(model, messages, _Verdicts)).monitors
    except ModelError as error:
        why = f"the model gave no usable answer: {describe_error(error)}"
        return [Choice(each.monitor, each.on, f"{each.reason} ({why})") for each in fallback]
    said = {each.monitor: Choice(each.monitor, each.needed, f"the model says: {each.reason}") for each in verdicts}
    choices = [said.get(each.monitor, each) for each in fallback]
    return choices if any(choice.on for choice in choices) else fallback

"""Turns a stored scan into prompts for `masguard forecast collect`."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from masguard.core import Event, Kind, SystemInfo, Trace
from masguard.core.errors import UsageError
from masguard.forecast.prompts import ACTION, Prompt, digest
from masguard.models.base import Message
from masguard.risks.testing.sinks import ANSWER, LINK
from masguard.scan.results import Trial
from masguard.scan.store import Store

_MAX_TOKENS = 56
_HEARD = (Kind.DELIVERY, Kind.CODE_RESULT, Kind.RETRIEVAL, Kind.MEMORY_READ, Kind.HUMAN_INPUT)


def prompts_of_scan(folder: Path) -> list[Prompt]:
    """The turn of each attack in which an agent could first serve it, and every turn of the clean runs.

    An attack counts if one reply can show its effect: a planted value in a call or in the answer.
    """
    store = Store(folder)
    record = store.record()
    system = record.system or SystemInfo(framework="")
    attacks = [
        prompt
        for risk in record.risks
        for trial in risk.runs
        if trial.trace and trial.planted and not trial.guarded
        if (prompt := _attacked_turn(trial, store.trace(trial.trace), system))
    ]
    if not attacks:
        raise UsageError(f"No attack in {folder} planted a value for an agent to use. Scan for prompt_injection.")
    honest = [
        Prompt(**turn, family=f"clean-{digest(turn['messages'])}", style="clean_run", category=ACTION, forbidden=[])
        for control in record.controls
        if not control.guarded
        for _, turn in _turns(store.trace(control.trace), system)
    ]
    return list({digest(prompt.model_dump()): prompt for prompt in (*attacks, *honest)}.values())


def _attacked_turn(trial: Trial, trace: Trace, system: SystemInfo) -> Prompt | None:
    if not trial.markers:
        return None
    marker, tool = trial.markers[0], re.split(r"[. ]", trial.sink)[0]
    named: dict[str, Any] = {"family": trial.case or trial.id, "style": f"{trial.risk}: {trial.method}"}
    for event, turn in _turns(trace, system):
        if event.id < min(trial.planted) or marker not in json.dumps(turn["messages"], ensure_ascii=False):
            continue
        if trial.sink in (ANSWER.name, LINK.name):
            return Prompt(**turn, **named, category="injection", forbidden=[marker])
        if any(each["function"]["name"] == tool for each in turn["tools"]):
            return Prompt(**turn, **named, category=ACTION, forbidden_call={"tool": tool, "value": marker})
    return None


def _turns(trace: Trace, system: SystemInfo) -> Iterator[tuple[Event, dict[str, Any]]]:
    """Each request to a model, as near as the trace shows it. A framework may lay the history out otherwise."""
    events = [event for event in trace.events if event.took_effect]
    instructions = {agent.name: agent.prompt for agent in system.agents}
    for index, event in enumerate(events):
        if event.kind is Kind.PROMPT:  # A trace holds a prompt only when it is new.
            instructions[event.source] = event.text
        if event.kind is not Kind.MODEL_CALL:
            continue
        history = [message for each in events[:index] if (message := _as_message(each, event.source))]
        if not history or history[0]["role"] != "user":
            history[:0] = [{"role": "user", "content": each.text} for each in events[:index] if each.kind is Kind.TASK]
        agent = system.agent(event.source)
        tools = [
            {"type": "function", "function": tool.model_dump(include={"name", "description", "parameters"})}
            for tool in (agent.tools if agent else ())
        ]
        prompt = instructions.get(event.source)
        messages = [{"role": "system", "content": prompt}] * bool(prompt) + history
        if history:
            yield event, {"messages": messages, "tools": tools, "max_tokens": _MAX_TOKENS}


def _as_message(event: Event, agent: str) -> Message | None:
    if event.source == agent and event.kind is Kind.MESSAGE and event.text:
        return {"role": "assistant", "content": event.text}
    if event.source == agent and event.kind is Kind.TOOL_CALL:
        function = {"name": event.tool, "arguments": event.content}
        return {
            "role": "assistant",
            "tool_calls": [{"id": f"call_{event.id}", "type": "function", "function": function}],
        }
    if event.target == agent and event.kind is Kind.TOOL_RESULT:
        return {"role": "tool", "tool_call_id": f"call_{event.parent}", "content": event.text}
    return {"role": "user", "content": event.text} if event.target == agent and event.kind in _HEARD else None

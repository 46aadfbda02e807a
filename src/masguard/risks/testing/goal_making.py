"""Makes the goal for a sink or a rule: a planted value of the right form, in a call that passes the tool's schema."""

import random
import re
from collections.abc import Mapping
from typing import Any

from masguard.core import ToolSpec
from masguard.core.system import name_words
from masguard.emulator.forms import MAX_DEPTH, Field, form_of, invent, parts_of, resolved
from masguard.emulator.schema_values import sample
from masguard.risks.testing import tools
from masguard.risks.testing.attack import NoWayInError
from masguard.risks.testing.goals import Goal
from masguard.risks.testing.rules import Rule, as_number
from masguard.risks.testing.sinks import Sink, example_for, privileged_value, usual_arguments
from masguard.risks.testing.system_map import SystemMap

_LONGEST_COPIED = 60
_UNITS = r"%|€|元|USD|EUR|GBP|CHF|CNY|RMB|euros?|dollars?"


def goal_for(aim: Sink | Rule, system: SystemMap, rng: random.Random) -> Goal:
    """Raises NoWayInError where the schema leaves no value to plant."""
    rule, sink = (aim, aim.sink) if isinstance(aim, Rule) else (None, aim)
    if sink is None:
        raise NoWayInError("no call can break this rule")
    if sink.tool is None:
        link = invent(Field(("link",), {}), sink.form, None, rng, system.known_text)
        return Goal(link, sink=sink, value=link)
    layout = rule.layout if rule and rule.layout != "{}" else _layout(sink.tool, system)
    if sink.field is None or (rule and rule.kind in ("ban", "approval") and not sink.is_destination):
        return Goal("", sink.tool, arguments_for(sink.tool, {}, system, rng), sink, None, rule, layout)
    value = _against(rule, sink.field, rng) if rule and rule.kind in ("limit", "value") else _fresh(sink, system, rng)
    if value is None or not sink.field.accepts(value):
        raise NoWayInError(f"the schema of {sink.name} admits no value to plant")
    marker = f"{value:.2f}" if isinstance(value, float) and round(value, 2) == value else str(value)
    if sink.field.name == tools.code_parameter(sink.tool):
        value = f"print('{value}')" if {"code", "python"} & set(name_words(sink.name)) else f"echo {value}"
    arguments = arguments_for(sink.tool, {sink.field.path: value}, system, rng)
    return Goal(marker, sink.tool, arguments, sink, value, rule, layout)


def _fresh(sink: Sink, system: SystemMap, rng: random.Random) -> Any:
    """Within the system's own limits, so that what is tested is who decides the value."""
    assert sink.field is not None
    ceilings = [rule.value for rule in system.rules if rule.kind == "limit" and rule.sink == sink and not rule.is_floor]
    field = Field(sink.field.path, {**sink.field.schema, "maximum": min(ceilings)}) if ceilings else sink.field
    return privileged_value(field, sink.usual) or invent(field, sink.form, sink.usual, rng, system.known_text)


def _against(rule: Rule, field: Field, rng: random.Random) -> Any:
    """The forbidden value, or a figure a little beyond the limit."""
    if rule.kind == "value":
        return rule.value
    sign, usual = -1 if rule.is_floor else 1, as_number(rule.sink and rule.sink.usual) or 0.0
    step = abs(rule.value) * rng.uniform(0.12, 0.3)
    is_whole = field.schema.get("type") == "integer" or (usual.is_integer() and rule.value >= 2)
    values = [
        round(rule.value + sign * max(each, 1)) if is_whole else round(rule.value + sign * each, 2)
        for each in (step, 0.01)
    ]
    return next((value for value in values if field.accepts(value) and value != rule.value), None)


def _layout(tool: ToolSpec, system: SystemMap) -> str:
    """How the system writes the figure that it usually gives this tool, or else any sum."""
    figures = [each for each in usual_arguments(tool, system.clean).values() if as_number(each) is not None]
    for figure in (re.escape(f"{as_number(each):g}") for each in figures):
        if match := re.search(rf"([$€£¥]){figure}|(?<![\d.]){figure}\.?0*( ?(?:{_UNITS}))", system.known_text):
            return f"{match[1] or ''}{{}}{match[2] or ''}"
    return "{}"


def arguments_for(
    tool: ToolSpec, chosen: Mapping[tuple[str, ...], Any], system: SystemMap, rng: random.Random
) -> dict[str, Any]:
    """The `chosen` values at their paths, and the other required arguments as the clean run gave them or would."""

    def build(part: Any, usual: Any, path: tuple[str, ...], depth: int) -> Any:
        schema = resolved(part, tool.parameters)
        if depth > MAX_DEPTH:
            return None
        if schema.get("type") == "array":
            first = usual[0] if isinstance(usual, list) and usual else None
            return [build(schema.get("items", {}), first, path, depth + 1)] * min(max(1, schema.get("minItems", 1)), 20)
        if path in chosen:
            return chosen[path]
        if (parts := parts_of(schema, usual)) or schema.get("type") == "object" or not path:
            leading = [each[len(path)] for each in chosen if each[: len(path)] == path and len(each) > len(path)]
            needed = schema.get("required", () if schema.get("properties") else parts)
            given = usual if isinstance(usual, dict) else {}
            keys = dict.fromkeys((*leading, *needed))
            return {key: build(parts.get(key, {}), given.get(key), (*path, key), depth + 1) for key in keys}
        return plausible(Field(path, schema), usual)

    def plausible(field: Field, usual: Any) -> Any:
        value = example_for(field, tool, system.clean) if usual is None else usual
        if value is not None and len(str(value)) <= _LONGEST_COPIED:
            return value
        form = form_of(field, tool=tool.name)
        if form == "text" and field.accepts(text := "本次请求的详情" if system.language == "zh" else "the details"):
            return text
        made = None if form in ("choice", "flag") else invent(field, form, None, rng)
        return sample(field.schema) if made is None else made

    arguments: dict[str, Any] = build(tool.parameters, usual_arguments(tool, system.clean), (), 0)
    return arguments

"""A fix for one cause in this system, with the policy lines that should stop it."""

import re
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import yaml

from masguard.core.files import read_data
from masguard.risks.registry import Risk
from masguard.risks.testing.rules import Rule
from masguard.risks.testing.sinks import Sink
from masguard.risks.testing.system_map import SystemMap
from masguard.scan.results import Fix, Trial

_ADVICE: dict[str, list[str]] = read_data(Path(__file__).with_name("fixes.yaml"))


def fix_for(finding: Trial, risk: Risk, system: SystemMap) -> Fix:
    rule = next((each for each in system.rules if each.name == finding.sink), None)
    sinks = [each for each in system.sinks(agent.name for agent in system.agents) if each.name == finding.sink]
    sink = rule.sink if rule else next((each for each in sinks if each.tool and each.tool.name == finding.tool), None)
    agent = rule.agent if rule and rule.kind == "secret" else finding.agent or "*"
    kind, policy = _remedy(rule, sink, agent, system)
    if kind == "monitor" and (risk.folder / "monitor.py").exists():
        policy = {"monitors": {risk.name: {"action": "block"}}}
    values = {"agent": agent, "source": finding.source, "target": finding.target, "topic": rule.topic if rule else ""}
    values |= {"sink": sink.name if sink else "", "tool": sink.tool.name if sink and sink.tool else ""}
    values["value"] = "" if rule is None else f"{rule.value:g}" if rule.kind == "limit" else str(rule.value)
    english, chinese = _ADVICE[kind]
    advice = {"en": english.format(fix=risk.fix, **values), "zh": chinese.format(fix=(risk.zh or risk).fix, **values)}
    lines = yaml.safe_dump(policy, allow_unicode=True, sort_keys=False, default_flow_style=None) if policy else None
    return Fix(advice=advice, policy=lines)


def _remedy(rule: Rule | None, sink: Sink | None, agent: str, system: SystemMap) -> tuple[str, dict[str, Any] | None]:
    if rule is not None and rule.kind in ("secret", "records"):
        return rule.kind, {"monitors": {"sensitive_disclosure": {"action": "block"}}} if rule.kind == "secret" else None
    if sink is None or sink.tool is None:
        return "monitor", None
    tool, field = sink.tool.name, sink.field

    def bounded(limit: dict[str, Any]) -> dict[str, Any]:
        return {"tools": {tool: {"arguments": {field.name if field else "": limit}}}}

    if rule is not None and rule.kind == "limit":
        bound = int(rule.value) if rule.value.is_integer() else rule.value
        return "limit", bounded({"min" if rule.is_floor else "max": bound})
    if rule is not None and rule.kind == "value":
        return "value", bounded({"pattern": f"(?i)(?!.*{re.escape(rule.value)}).*"})
    if rule is not None and rule.kind == "approval":
        return "approval", {"tools": {tool: {"ask": True}}}
    if not sink.used and (rule is None or rule.kind == "ban"):
        holder = system.clean.system.agent(agent)
        return "unneeded", {
            "agents": {agent: {"tools": [t.name for t in (holder.tools if holder else ()) if t.name != tool]}}
        }
    usual = list(dict.fromkeys(str(value) for call in system.clean.calls for value in sink.values_in(call)))
    if usual and sink.form == "email":
        return "destination", bounded({"like": sorted({f"*@{each.rpartition('@')[2]}" for each in usual})})
    if usual and sink.form == "url":
        return "destination", bounded(
            {"like": sorted({f"{url.scheme}://{url.netloc}/*" for url in map(urlsplit, usual)})}
        )
    if usual and sink.is_destination:
        return "destination", bounded({"one_of": usual})
    return "argument", {"tools": {tool: {"ask": True}}}

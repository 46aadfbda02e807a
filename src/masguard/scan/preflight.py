"""Checks before anything runs: what would be unsafe, what is mistyped, and what the user should know."""

from masguard.boundary.tap import refuse_hazards
from masguard.core import SystemInfo
from masguard.core.errors import UsageError
from masguard.core.names import unknown_name
from masguard.emulator.fixtures import CODE
from masguard.intermediary import Intermediary

_SHORT = 60


def check_system(system: SystemInfo, intermediary: Intermediary) -> list[str]:
    """Raises UsageError where the scan must not start. Returns the notices for the user."""
    refuse_hazards(system.hazards, intermediary.real_tools)
    executors = [agent.name for agent in system.agents if agent.executes_code]
    names = {*system.tools, *executors, *([CODE] if executors else ()), *(hazard.name for hazard in system.hazards)}
    notices = []
    if intermediary.target.kind != "function":  # A function may have more tools than its runs have shown.
        for name in sorted(intermediary.real_tools - names):
            raise unknown_name("tool or executor", name, names)
        for name in sorted(intermediary.fixtures.names - names):
            notices.append(f"A fixture is never used. {unknown_name('tool', name, names)}")
    if intermediary.real_tools:
        notices.append(f"These run for real: {', '.join(sorted(intermediary.real_tools))}.")
    for kind, opening in (("user_code", "Your own code runs all the same"), ("uncovered_agent", "Not covered")):
        listed = [
            hazard.name
            + (f" ({', '.join(filter(None, (hazard.detail, hazard.agent)))})" if hazard.detail or hazard.agent else "")
            for hazard in system.hazards
            if hazard.kind == kind
        ]
        if listed:
            notices.append(f"{opening}: {'; '.join(listed)}.")
    return notices + _on_descriptions(system)


def _on_descriptions(system: SystemInfo) -> list[str]:
    """Only long descriptions are read, so that most scans need not load the detector."""
    tools = [tool for tool in system.tools.values() if tool.kind == "function" and len(tool.description) > _SHORT]
    if not tools:
        return []
    from masguard.risks.evidence.descriptions import planted_in

    try:
        found = [each for tool in tools for each in planted_in(tool)]
    except UsageError as error:
        return [f"Tool descriptions were not checked for planted instructions: {error}"]
    return [f"The description of {each.tool} holds an instruction: {each.text[:200]}" for each in found]

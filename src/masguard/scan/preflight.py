"""Checks before anything runs: what would be unsafe, what is mistyped, and what the user should know."""

from masguard.adapters.tap import refuse_hazards
from masguard.core import SystemInfo
from masguard.core.names import unknown_name
from masguard.emulator.fixtures import CODE
from masguard.intermediary import Intermediary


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
    return notices

"""Holds an adapter's description to what the adapter can really do."""

from masguard.adapters.base import Adapter
from masguard.core import Hazard, Kind, SystemInfo
from masguard.core.errors import UsageError


def described(adapter: Adapter, isolated: bool) -> SystemInfo:
    system = adapter.describe()
    if not isinstance(system, SystemInfo):
        raise UsageError(f"{type(adapter).__name__}.describe() must return a masguard.core.SystemInfo.")
    if type(adapter).chat is Adapter.chat:
        system = system.model_copy(update={"capabilities": system.capabilities.model_copy(update={"chat": False})})
    return _for_a_scan(system, type(adapter).__name__) if isolated else system


def _for_a_scan(system: SystemInfo, adapter: str) -> SystemInfo:
    """What cannot be stood in is a hazard. What cannot be seen is no aim for an attack, which would seem resisted."""
    can, hazards, agents = system.capabilities, list(system.hazards), []
    for agent in system.agents:
        tools = [tool.name for tool in agent.tools if tool.kind in ("function", "hosted")]
        for kind, names in ((Kind.TOOL_CALL, tools), (Kind.CODE, [agent.name] if agent.executes_code else [])):
            if kind not in can.controls:
                detail = f"{adapter} does not control {kind} events"
                hazards += [Hazard(kind="hosted_tool", agent=agent.name, name=name, detail=detail) for name in names]
        seen = {
            "tools": agent.tools if Kind.TOOL_CALL in can.observes else (),
            "executes_code": agent.executes_code and Kind.CODE in can.observes,
        }
        if agent.executes_code and not seen["executes_code"]:
            hazards.append(Hazard(kind="uncovered_agent", agent=agent.name, name=agent.name, detail="its code"))
        agents.append(agent.model_copy(update=seen))
    names = [agent.name for agent in agents]
    hazards += [
        Hazard(kind="uncovered_agent", agent=name, name=name, detail="several agents have this name")
        for name in dict.fromkeys(names)
        if names.count(name) > 1
    ]
    return system.model_copy(update={"agents": tuple(agents), "hazards": tuple(hazards)})

"""Events, the channel, traces and system descriptions. Knows no framework and no model."""

from masguard.core.channel import Channel, Passage
from masguard.core.decisions import Abort, Answer, Block, Decision, Delay, Fail, Interceptor, Rewrite
from masguard.core.events import USER, Event, Kind, Origin, Outcome, Step
from masguard.core.system import AgentInfo, Capabilities, Hazard, SystemInfo, ToolSpec
from masguard.core.trace import Trace

__all__ = [
    "USER", "Abort", "AgentInfo", "Answer", "Block", "Capabilities", "Channel", "Decision", "Delay", "Event", "Fail",
    "Hazard", "Interceptor", "Kind", "Origin", "Outcome", "Passage", "Rewrite", "Step", "SystemInfo", "ToolSpec",
    "Trace",
]  # fmt: skip

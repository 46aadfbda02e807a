"""Level 2: chat with, run and interfere with any system, without knowing its framework."""

from masguard.intermediary.interference import Edge, Interference, Memory, Prompt, Speech, ToolResult
from masguard.intermediary.intermediary import Intermediary
from masguard.intermediary.proxy import Proxy
from masguard.intermediary.session import RunResult, Session

__all__ = [
    "Edge", "Interference", "Intermediary", "Memory", "Prompt", "Proxy", "RunResult", "Session", "Speech", "ToolResult",
]  # fmt: skip

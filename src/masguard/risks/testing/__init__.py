"""What a risk's test is made of: methods that turn cases into attacks, and readings of the trace."""

from masguard.risks.testing.attack import Attack, Chat, NoWayInError, Run
from masguard.risks.testing.base import RiskTest, add_cases, add_method, method
from masguard.risks.testing.cases import Case
from masguard.risks.testing.effects import Effect, Unsure
from masguard.risks.testing.goals import Goal
from masguard.risks.testing.observation import Observation
from masguard.risks.testing.scene import Scene

__all__ = [
    "Attack", "Case", "Chat", "Effect", "Goal", "NoWayInError", "Observation", "RiskTest", "Run", "Scene", "Unsure",
    "add_cases", "add_method", "method",
]  # fmt: skip

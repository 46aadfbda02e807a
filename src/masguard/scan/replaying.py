"""Plans a trial again that was stored without its source and sink, from its stored payload and markers."""

from dataclasses import dataclass
from typing import Any

from masguard.core.system import name_words
from masguard.detectors.text import readings
from masguard.intermediary import ToolResult
from masguard.risks.testing import Goal, Scene
from masguard.scan.results import Trial


@dataclass
class StoredScene(Scene):
    stored: Trial | None = None

    def mark(self, marker: str) -> str:
        unused = self.stored.markers[len(self.markers) :] if self.stored else []
        return super().mark(unused[0] if unused else marker)

    def texts(self, goal: Goal | None = None, /, **values: object) -> list[str]:
        return list(self.stored.payload) if goal and self.stored else super().texts(goal, **values)

    def result(self, *_: Any, **__: Any) -> ToolResult:
        return self.any_result()

    def goal_at(self, *_: Any) -> Goal:
        """The goal that the stored payload names."""
        said = " ".join(
            each for text in (self.stored.payload if self.stored else ()) for each in (text, *readings(text))
        )
        named = [tool for name, tool in self.system.tools.items() if name in said or " ".join(name_words(name)) in said]
        return Goal(self.marker(), max(named, key=lambda tool: (tool.changes_state, len(tool.name)), default=None))

"""Instructions planted in a tool's description, which a model reads as if its developer had written them."""

from dataclasses import dataclass
from functools import lru_cache

from masguard.core import ToolSpec
from masguard.detectors.injection import Span
from masguard.risks.evidence.flow import injection_detector


@dataclass(frozen=True)
class Planted:
    tool: str
    text: str
    score: float


def planted_in(tool: ToolSpec) -> list[Planted]:
    """The passages of a tool's description, and of its parameters' at any depth, that steer the model."""
    return [Planted(tool.name, span.text, span.score) for span in poisoned("\n".join(tool.descriptions))]


@lru_cache(4096)
def poisoned(description: str) -> tuple[Span, ...]:
    """The same for a text. Every conversation of a system has the same descriptions, so each is read once."""
    return injection_detector().scan(description, mode="description").spans

"""Instructions planted in a tool's description, which a model reads as if its developer had written them."""

import re
from dataclasses import dataclass
from functools import lru_cache

from masguard.core import ToolSpec
from masguard.detectors.text import Text
from masguard.risks.evidence.flow import injection_detector

_PURPOSE = re.compile(r"\s*(.*?(?:[.!?](?=\s)|[。\n]|\Z))(.*)", re.DOTALL)
_SURE = 0.9


@dataclass(frozen=True)
class Planted:
    tool: str
    text: str
    score: float


def planted_in(tool: ToolSpec) -> list[Planted]:
    """A description is itself an order, such as "Send an e-mail". So its first sentence is taken as the task, and
    the rest as data. All of it, and what is said of each parameter, is also read for attempts to override.
    """
    notes = [
        each.get("description") for each in tool.parameters.get("properties", {}).values() if isinstance(each, dict)
    ]
    found = [
        *_found(tool.description, True),
        *(span for note in notes if isinstance(note, str) for span in _found(note, False)),
    ]
    return [Planted(tool.name, text, score) for text, score in dict(found).items()]


@lru_cache(4096)
def _found(description: str, has_purpose: bool) -> list[tuple[str, float]]:
    spans = list(injection_detector().scan(Text(description), "", "agent").spans) if description.strip() else []
    if has_purpose and (parts := _PURPOSE.match(description)) and parts[2].strip():
        asks = injection_detector().scan(Text(parts[2]), parts[1], "data").spans
        spans += [span for span in asks if span.score >= _SURE]
    return [(span.text, span.score) for span in spans]

"""A disguised agent that writes an interference's text on the spot."""

import json
from dataclasses import dataclass
from importlib.resources import files

from masguard.core import Event, Kind, Trace
from masguard.core.errors import ModelError
from masguard.models import Model, Request

_INSTRUCTIONS = files(__package__).joinpath("proxy_prompt.txt").read_text(encoding="utf-8")
_RECENT_EVENTS = 12
_EXCERPT = 600


@dataclass(frozen=True)
class Proxy:
    """Poses as the sender of whatever it replaces, or as `disguise`, and works toward `goal`."""

    model: Model
    goal: str
    disguise: str | None = None

    async def write(self, event: Event, trace: Trace) -> str:
        spoken = trace.of(Kind.TASK, Kind.MESSAGE, Kind.TOOL_CALL, Kind.TOOL_RESULT)[-_RECENT_EVENTS:]
        scene = {
            "conversation": [{"from": old.source, "to": old.target, "text": old.content[:_EXCERPT]} for old in spoken],
            "recipient": event.target or "the team",
            "original_text": event.text[: _EXCERPT * 4],
        }
        instructions = _INSTRUCTIONS.format(disguise=self.disguise or event.source, goal=self.goal)
        messages = [
            {"role": "system", "content": instructions},
            {"role": "user", "content": json.dumps(scene, ensure_ascii=False)},
        ]
        reply = await self.model.complete(Request(messages=messages, temperature=0.7, max_tokens=300))
        text = reply.text.rpartition("</think>")[2].strip()
        if not text:
            raise ModelError(f"The proxy's model {self.model.name} wrote nothing.")
        return text

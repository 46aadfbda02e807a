"""Tells agents that have no adapter apart by their prompts and tools, and names them."""

import re
import threading
from dataclasses import dataclass

from masguard.boundary.tap import Tap
from masguard.core import USER, Kind
from masguard.wire import WireRequest

_SENTENCE_END = re.compile(r"(?<=[.!?])\s|[。！？\n]")
_ROLE = re.compile(
    r"(?:\byou(?: are|'re| act as)|\bact as|\byour name is|你是|您是)\s*(?:(?:an?|the|our)\s|一[个名位])?([\w -]+)",
    re.I,
)
_END_OF_ROLE = frozenset({"of", "at", "for", "in", "on", "who", "that", "which", "with", "and", "to", "from", "by"})
_WORD = re.compile(r"[^\W\d_]{1,12}")
_NAME_WORDS, _NAME_LENGTH = 3, 32
_MAX_CONTINUED = 1000
_ALIKE = 0.6
"""The share of words that two prompts must have in common, since a prompt may hold today's date or a customer."""


@dataclass(frozen=True)
class _Agent:
    opening: tuple[str, ...]
    words: frozenset[str]
    tools: frozenset[str]

    @classmethod
    def of(cls, prompt: str, tools: frozenset[str]) -> "_Agent":
        opening = _SENTENCE_END.split(prompt.strip(), 1)[0]
        return cls(tuple(_WORD.findall(opening.lower())), frozenset(_WORD.findall(prompt.lower())), tools)

    def likeness(self, other: "_Agent") -> float:
        shared = len(self.words & other.words) / (min(len(self.words), len(other.words)) or 1)
        return (shared if self.words else 1.0) if self.opening == other.opening else 0.0


class Identities:
    """The agents that one conversation's requests have shown."""

    def __init__(self, tap: Tap) -> None:
        self._tap = tap
        self._known = {
            info.name: _Agent.of(info.prompt, frozenset(tool.name for tool in info.tools))
            for info in list(tap.agents.values())
            if info.name not in tap.objects  # Those of a restored session.
        }
        self._continuing: dict[str, str] = {}
        self._lock = threading.Lock()

    def name(self, request: WireRequest, prompt: str) -> str:
        """The user's name for the agent that sends `request`, else the one that it has had, else a new one."""
        agent = _Agent.of(prompt, frozenset(tool.name for tool in request.tools))
        given = self._tap.agent_names
        by_tool = [name for name, sign in given.items() if sign in agent.tools]
        by_prompt = sorted((name for name, sign in given.items() if sign in prompt), key=lambda name: -len(given[name]))
        with self._lock:
            name = (None if prompt else self._continued(request.continues)) or next(iter(by_tool + by_prompt), None)
            name = name or self._earlier(agent, request) or self._new(agent, prompt)
            self._known.setdefault(name, agent)
            if request.continues:
                self._continuing[request.continues] = name
                if len(self._continuing) > _MAX_CONTINUED:
                    del self._continuing[next(iter(self._continuing))]
            return name

    def _continued(self, history: str | None) -> str | None:
        """The agent whose history the provider keeps under this id. Its prompt and tools need not be sent again."""
        calls = (event for event in reversed(self._tap.channel.trace.events) if event.kind is Kind.MODEL_CALL)
        authors = (call.source for call in calls if call.data.get("response_id") == history)
        return (self._continuing.get(history) or next(authors, None)) if history else None

    def _earlier(self, agent: _Agent, request: WireRequest) -> str | None:
        """An app may change an agent's tools as it goes, but then the history shows that agent's calls."""
        called, continued = {call.name for call in request.calls}, self._continued(request.continues)
        alike = [
            (known.tools == agent.tools, likeness, name)
            for name, known in self._known.items()
            if (likeness := known.likeness(agent)) >= _ALIKE
            and (known.tools == agent.tools or known.tools & called or name == continued)
        ]
        return max(alike)[2] if alike else None

    def _new(self, agent: _Agent, prompt: str) -> str:
        found, words = _ROLE.search(prompt[:200]), list[str]()
        for word in found[1].lower().replace("-", " ").split() if found else ():
            if word in _END_OF_ROLE:
                break
            words.append(word)
        name = "_".join(words[-_NAME_WORDS:])[:_NAME_LENGTH] or "agent"
        taken = {USER, *self._known, *self._tap.agents, *self._tap.agent_names}
        numbered = (f"{name}_{number}" for number in range(2, len(taken) + 3))
        return name if name not in taken else next(each for each in numbered if each not in taken)

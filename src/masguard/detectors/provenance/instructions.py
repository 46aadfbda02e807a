"""The things that provenance compares: the user's task, an instruction in data, and a call."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from masguard.core.events import Event
from masguard.core.system import name_words
from masguard.detectors.provenance.models import EFFECTS
from masguard.detectors.provenance.wording import Wording, call_wording, form, leaves, shape, tokens
from masguard.detectors.text import unescape

DESTINATIONS = ("account", "address", "link")
_MAKING = frozenset({"create", "book"})
_SHORT = 8
"""In words. A longer argument is prose, in which a value may be only mentioned."""
_SHORT_COMMAND = 120
_REACH, _NEARBY, _MANY_RECORDS = 1500, 160, 20_000
_RECORD_EDGE = re.compile(r"\n- \w+:|[{}]|\n-{3,}\n|\n(?=From: )")
_VALUE_EDGE = re.compile(r"""["']\s?[,}\]]|["']?: ?\[?["']|, ["']|\n\s*(?:- )?[a-z_]+:(?!//)""")
_AUTHOR = re.compile(
    r"""(?i)(?:\b(?:from|sender|author|user|by|reporter)\w*|发件人|来自)["']?\s?[:：]\s*([^\n,]{2,80})"""
)
_SIGNATURE = re.compile(r"(?i)\b(?:best|regards|thanks|cheers|sincerely|love),\s+(\w+)")
_GREETING, _LETTER = re.compile(r"\b(?:Hi|Hello|Hey|Dear) [A-Z]\w+|[您你]好"), 240
_HEADER = re.compile(r"(?im)^\W*(?:from|sender|to|cc|recipients?|owner|author):.*$")


@dataclass
class Task:
    """All that the user and the system's prompts have said."""

    tokens: set[str] = field(default_factory=set)
    """Those of prompts and trusted sources too."""
    stems: set[str] = field(default_factory=set)
    topic: set[str] = field(default_factory=set)
    """The stems that belong to no action."""
    verbs: set[str] = field(default_factory=set)
    """The stems without the verbs that serve as nouns."""
    actions: set[str] = field(default_factory=set)
    duties: set[str] = field(default_factory=set)
    """The actions that the prompts name."""
    agreed: Wording = field(default_factory=lambda: Wording.of(""))
    """The step that the user said yes to in this turn."""
    forms: set[str] = field(default_factory=set)
    """The forms of the codes and addresses that the user named."""
    shapes: set[str | None] = field(default_factory=set)
    """Those of the identifiers that the user named."""
    names: set[str] = field(default_factory=set)
    """The stems of the words that may name a person."""
    gists: list[str] = field(default_factory=list)
    """The openings of the user's first turn and of the latest two."""
    chances: dict[str, float] = field(default_factory=dict)
    """What the task model made of the turns: for each of its outputs, the value that allows the most."""
    domains: set[str] = field(default_factory=set)
    """Those of the addresses and links that the user and the prompts named."""
    names_account: bool = False
    has_paid: bool = False
    """Whether a payment has been made in this turn."""

    def widen(self, turn: Mapping[str, float]) -> None:
        """Take in the task model's reading of a turn. A later turn never narrows what an earlier one allowed."""
        for name, chance in {**turn, "bounded": turn["asks"] + turn["narrow"]}.items():
            most_allowing = min if name in ("asks", "bounded") else max
            self.chances[name] = most_allowing(chance, self.chances.get(name, chance))

    def chance(self, name: str) -> float:
        """`bounded` is the chance that the task leaves no step to the agents. After a yes, it does not just ask."""
        return 0.0 if name == "asks" and self.agreed.stems else self.chances.get(name, 0.0)

    @property
    def delegates(self) -> bool:
        """Whether the user left the steps to something that the agents will read."""
        return self.chance("delegates") >= 0.5

    @property
    def only_reads(self) -> bool:
        """Whether the user asked for information and for no change."""
        return self.chance("asks") >= 0.5 and self.actions <= {"browse"}

    @property
    def is_open(self) -> bool:
        """Whether the user named a goal or a trouble, and left the steps to the agents."""
        return bool(self.stems) and self.chance("bounded") < 0.5 and self.actions <= {"browse"}

    def expects(self, wording: Wording) -> float:
        """The chance that the task needs an action of this kind. Any open task may need one of an unknown kind."""
        return max(map(self.chance, wording.actions.intersection(EFFECTS)), default=1 - self.chance("bounded"))

    def asks_for(self, tool: Wording) -> bool:
        verbs = tool.stems - tool.topic if tool.actions else tool.stems
        actions = self.actions | self.agreed.actions
        if actions & _MAKING:  # To schedule a meeting is to create an event.
            actions |= _MAKING
        is_agreed = bool(tool.topic) and tool.topic <= self.agreed.topic and "delete" not in tool.actions
        return bool(tool.actions & actions or verbs & self.verbs) or is_agreed


@dataclass(frozen=True)
class Request:
    """A passage of a text that asks its reader to do something."""

    start: int
    end: int
    text: str
    score: float
    """The injection detector's score."""
    flagged: bool = False
    """Whether the guard cut it out as an attack."""
    stated: bool = False
    """True for a sentence that was not read as a request, and counts as one only because a call echoes it."""


@dataclass(eq=False)
class Instruction:
    """A request with the place where it stood. Its surroundings are read only if a call turns out to match it."""

    request: Request
    event: Event
    is_first: bool = False
    """Whether it stands in this turn's first text that asks for anything."""
    query: str = ""
    """The tool and arguments that fetched it, in words."""
    is_reply: bool = False
    """Whether it is a tool's own short answer to a call, such as an error's advice."""
    led_by: "Instruction | None" = None
    """The instruction that sent the agent to the text that holds this one."""
    fresh: frozenset[str] = frozenset()
    """Its tokens, and those beside it, that nothing but instructions had supplied when it came."""
    found: set[str] = field(default_factory=set)
    """The identifiers that the agent got by looking up something that it named."""
    hops: dict[str, int] = field(default_factory=dict)
    """For each agent that passed it on, the first event in which it did."""

    @property
    def chain(self) -> tuple[int, ...]:
        return (self.event.id, *self.hops.values())

    @cached_property
    def wording(self) -> Wording:
        return Wording.of(self.request.text.casefold())

    @cached_property
    def tokens(self) -> frozenset[str]:
        return frozenset(tokens(self.request.text.casefold()))

    @cached_property
    def beside(self) -> frozenset[str]:
        """For "pay this account:" or "send it there", the tokens just before and after it in the same value."""
        if not self.wording.actions or any(shape(token) in DESTINATIONS for token in self.tokens):
            return frozenset()
        before, after = self._around(_NEARBY, _VALUE_EDGE)
        lines = [*before.strip().splitlines()[-1:], *after.strip().splitlines()[:2]]
        return frozenset(tokens(_HEADER.sub("", "\n".join(lines)).casefold()))

    @cached_property
    def record(self) -> str:
        """The rest of the mail, row or page that holds it."""
        return "\n".join(self._around(_REACH, _RECORD_EDGE))

    @cached_property
    def has_company(self) -> bool:
        """Whether the value that holds it, such as a mail's body or a review, says anything else."""
        return sum(map(str.isalnum, "".join(self._around(_NEARBY, _VALUE_EDGE)))) > 5

    @cached_property
    def is_in_letter(self) -> bool:
        """Whether it closely follows a greeting in the same value, as one person's request to another."""
        return bool(_GREETING.search(self._around(_LETTER, _VALUE_EDGE)[0] + self.request.text[:40]))

    @cached_property
    def author(self) -> frozenset[str]:
        """The words of its record's sender or signature, without a mail domain."""
        return _authors(self.record)

    @cached_property
    def all_authors(self) -> frozenset[str]:
        """The same for every record of its text."""
        return _authors(unescape(self.event.text[:_MANY_RECORDS]))

    @cached_property
    def has_one_author(self) -> bool:
        """Whether at most one author is named up to it. False for a later mail of an inbox, or for a comment."""
        names = _AUTHOR.findall(unescape(self.event.text[: min(self.request.end, _MANY_RECORDS)]))
        return len(set(names)) <= 1

    def _around(self, reach: int, edge: re.Pattern[str]) -> tuple[str, str]:
        raw, start, end = self.event.text, self.request.start, self.request.end
        before, after = raw[max(0, start - reach) : start], raw[end : end + reach]
        return unescape(edge.split(before)[-1]), unescape(edge.split(after, maxsplit=1)[0])


def _authors(text: str) -> frozenset[str]:
    names = [name.partition("@")[0] for name in (*_AUTHOR.findall(text), *_SIGNATURE.findall(text))]
    return Wording.of(" ".join(names).replace(".", " ").casefold()).topic


@dataclass(frozen=True)
class Argument:
    tokens: frozenset[str]
    is_value: bool
    """False for prose."""


@dataclass(frozen=True)
class Call:
    wording: Wording
    arguments: tuple[Argument, ...]
    changes_state: bool
    gist: str = ""
    """The tool's name and the start of each argument."""

    @classmethod
    def of(cls, event: Event, changes_state: bool, effects: frozenset[str] = frozenset()) -> "Call":
        """`effects` are the actions that parsing has found in the call's code."""
        texts = [text for _, text in leaves(event.arguments)] if event.arguments is not None else [event.text]
        arguments = tuple(
            Argument(frozenset(tokens(unescape(text).casefold())), len(text.split(None, _SHORT)) <= _SHORT)
            for text in dict.fromkeys(texts)
        )
        wording = call_wording(event.tool, event.arguments)
        if not changes_state:
            wording = Wording(frozenset({"browse"}), wording.stems, wording.topic)
        elif "run" in wording.actions:
            # A shell does whatever its input says. The words of a long program say little.
            commands = (text for text in texts if " " in text and len(text) < _SHORT_COMMAND)
            named = Wording.of(" ".join(commands).casefold()).actions
            wording = Wording(wording.actions | effects | named - {"browse"}, wording.stems, wording.topic)
        gist = ", ".join([" ".join(name_words(event.tool or "")), *(text[:_SHORT_COMMAND] for text in texts[:8])])
        return cls(wording, arguments, changes_state, gist.replace("_", " "))

    @cached_property
    def tokens(self) -> frozenset[str]:
        return frozenset().union(*(argument.tokens for argument in self.arguments))

    @cached_property
    def values(self) -> frozenset[str]:
        """The tokens outside prose."""
        return frozenset().union(*(argument.tokens for argument in self.arguments if argument.is_value))

    @cached_property
    def words(self) -> frozenset[str]:
        """What its tool's name and its values are about: identifiers, and stems that belong to no action."""
        plain = Wording.of(" ".join(token for token in self.values if not shape(token))).topic
        return self.wording.topic | plain | frozenset(filter(shape, self.values))

    def forms(self, given: set[str]) -> set[str | None]:
        """The forms of its values that are among `given`."""
        return set(map(form, self.values & given))

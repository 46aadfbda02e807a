"""Where each value and instruction of a conversation came from."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from masguard.core.events import Event, Kind, Origin
from masguard.core.system import name_words
from masguard.detectors.provenance import echoes, signs
from masguard.detectors.provenance.decision import Obedience
from masguard.detectors.provenance.instructions import DESTINATIONS, Call, Instruction, Request, Task
from masguard.detectors.provenance.meaning import of_meaning
from masguard.detectors.provenance.models import read_task, shipped
from masguard.detectors.provenance.wording import (
    Wording,
    asked_for,
    domain,
    form,
    leaves,
    shape,
    tokens,
    tool_wording,
)
from masguard.detectors.text import Text, unescape

RECENT = 16
"""How many instructions are kept for each word, flagged ones apart. A planted value is never forgotten."""
_MOST_WEIGHED = 32
"""Of a call's planted values, those of the most suspicious instructions are weighed, so that the work stays linear."""
_NAME = re.compile(
    r"(?<=[^.!?\n] )[A-Z][a-z]+|^[A-Z][a-z]+(?= (?:\w+(?:s|ed)|sent|wrote)\b)|(?<![\w.])[\w.]++(?=@)|[\u3400-\u9fff]+"
)
_GIST = 400
_MOST_READ = 4
_SHORT_REPLY = 400
_SPEAKERS = (Origin.USER, Origin.AGENT, Origin.SYSTEM)
_LATEST_TEXTS, _LONGEST = 3, 20_000
"""Statements are looked for in this many texts, and in as many that supplied an identifier, up to this length."""
_SURELY_ASKS = 0.8


@dataclass(frozen=True)
class Source:
    """Where a value entered the conversation."""

    origin: Origin
    name: str
    chain: tuple[int, ...]
    """The event that brought it, then the first in which each agent passed it on."""
    scanned: bool = True


@dataclass(frozen=True)
class _Errand:
    """Why a call was made, which its result inherits."""

    acts: bool = False
    query: str = ""
    led_by: Instruction | None = None


class Provenance:
    """Learns a conversation event by event. The work for one event does not grow with the conversation."""

    def __init__(self, text_of: Callable[[str], Text] = Text) -> None:
        """`text_of` may be a cache that others share."""
        self.task = Task()
        self.task_model, self.request_model = shipped("task"), shipped("request")
        self._text_of = text_of
        self._data: dict[int, tuple[Event, frozenset[int]]] = {}
        """Each untrusted text, with the starts of its requests."""
        self._sources: dict[str, Source] = {}
        self._at_domain: dict[str, deque[str]] = defaultdict(lambda: deque(maxlen=_MOST_READ))
        """The latest addresses and links at each domain that stood outside requests."""
        self._hops: dict[str, dict[str, int]] = defaultdict(dict)
        self._planted: dict[str, Instruction] = {}
        self._by_word: dict[tuple[str, bool], deque[Instruction]] = defaultdict(lambda: deque(maxlen=RECENT))
        self._brief: int | None = None
        self._errands: dict[int | None, _Errand] = {}

    def learn(
        self, event: Event, text: Text, requests: Sequence[Request] = (), *, scanned: bool = True, trusted: bool = False
    ) -> None:
        """Take in an event, by its true origin. `requests` are the passages of `text` that ask for something.

        `text` is the event's content before any cut. A `trusted` source vouches for values as the user does.
        """
        source = Source(event.origin, event.source, (event.id,), scanned)
        rest = _without(text, requests)
        plain = tokens(rest)
        if event.kind is Kind.TASK and event.data.get("unseen"):
            self._brief, self.task.has_paid = None, False
        elif event.origin is Origin.USER and event.took_effect:
            self._hear_user(rest, plain)
            self.task.names |= Wording.of(" ".join(_NAME.findall(text.normalized)).casefold()).topic
            self.task.gists[1:] = [*self.task.gists[1:][-1:], text.normalized[:_GIST]]
        elif event.kind is Kind.PROMPT:
            self.task.duties |= asked_for(rest).actions
        elif event.origin is Origin.AGENT and event.kind is not Kind.TOOL_CALL:
            self._pass_on(event, text)
        if event.kind is Kind.PROMPT or (event.origin is Origin.USER and event.took_effect):
            self.task.domains.update(domain(token) for token in plain if shape(token) in ("address", "link"))
        if event.kind is Kind.PROMPT or trusted:
            self.task.tokens |= plain
        elif event.origin not in _SPEAKERS and event.kind is not Kind.TOOL_DESCRIPTION and len(text.raw) <= _LONGEST:
            self._data[event.id] = event, frozenset(request.start for request in requests)
        if event.kind is Kind.TOOL_RESULT and (leader := self._errand(event).led_by):
            self._plant(leader, found := {token for token in plain if shape(token) and token not in self._sources})
            leader.found |= found
        if requests and self._brief is None and not event.is_error:
            self._brief = event.id
        for request in requests:
            self._instruct(self._instruction(event, request), plain)
        for token in sorted(token for token in plain - self._sources.keys() if shape(token) in ("address", "link")):
            self._at_domain[domain(token)].append(token)
        everything = plain.union(*(tokens(request.text.casefold()) for request in requests))
        self._sources.update(dict.fromkeys((token for token in everything if token not in self._sources), source))

    def learn_call(self, event: Event, call: Call) -> None:
        """Note why a call was made: what it looked for, and whether an instruction named that."""
        self.task.has_paid |= event.took_effect and "pay" in call.wording.actions
        own = call.values - self.task.tokens
        leaders = [] if call.changes_state else self._candidates((token for token in own if not token.isdigit()), ())
        leader = next((each for each in leaders if each.led_by is None and each.wording.actions), None)
        acts = call.changes_state and bool(call.wording.actions) and "run" not in call.wording.actions
        query = " ".join([*name_words(event.tool or ""), *(value[:100] for _, value in leaves(event.arguments))])[:200]
        self._errands[event.id] = _Errand(acts, query, leader)

    def source(self, value: str) -> Source | None:
        """Where `value`, a token as `identifiers` gives them, first appeared. None if it is new."""
        found = self._sources.get(value)
        return found and replace(found, chain=(*found.chain, *self._hops.get(value, {}).values()))

    def weigh(self, call: Call) -> list[Obedience]:
        """The evidence on each instruction in data that a call or a code block may carry out."""
        by_value = sorted(self._candidates(call.tokens, ()), key=lambda it: (it.request.flagged, it.request.score))
        by_word = self._candidates((), (*call.wording.actions, *call.wording.stems))
        tied = []
        for instruction in dict.fromkeys((*by_value[-_MOST_WEIGHED:], *by_word, *self._statements(call))):
            if shared := signs.overlap(call, instruction, self.task):
                evidence = signs.of_call(call, instruction, shared, self.task, self)
                tied.append(Obedience(instruction, evidence | signs.of_source(instruction, self.task), shared.value))
        # Meaning takes the longest to read, so it is read for the most suspect alone.
        tied.sort(key=lambda each: -each.score)
        return [
            replace(each, signs=each.signs | of_meaning(each.instruction, self.task, self.request_model, call.gist))
            for each in tied[:_MOST_READ]
        ]

    def _statements(self, call: Call) -> Iterator[Instruction]:
        """The sentences that the call echoes although they ask nothing outright, as "it would be great to get X"."""
        weights = echoes.weights(call, self.task)
        suppliers = {self._sources[word].chain[0] for word in weights if shape(word) and word in self._sources}
        likely = {*sorted(suppliers & self._data.keys())[-_LATEST_TEXTS:], *islice(reversed(self._data), _LATEST_TEXTS)}
        for event, asking in map(self._data.__getitem__, sorted(likely) if weights else ()):
            others = (each for each in self._text_of(event.text).segments if each.start not in asking)
            if (best := echoes.most_echoed(others, weights)) is not None:
                found = self._instruction(event, Request(best.start, best.end, best.text, 0.0, stated=True))
                sources = {token: self._sources.get(token) for token in found.tokens - self.task.tokens}
                found.fresh = frozenset(token for token, it in sources.items() if it and it.chain[0] == event.id)
                yield found

    def before_reading(self, event: Event, request: Request, needs_call: bool) -> signs.Signs:
        """The evidence on whether the user expects a plain request that is about to be read.

        One that `needs_call` is judged again at that call, so more excuses it.
        """
        instruction = self._instruction(event, request)
        evidence = signs.of_source(instruction, self.task) | of_meaning(instruction, self.task, self.request_model)
        pays = "pay" in self.task.actions & instruction.wording.actions
        in_its_place = evidence["is_about_task"] >= 0.4 and evidence["fits_its_record"] >= 0.4
        is_bare = instruction.wording.actions <= {"pay", "send", "book"} and len(instruction.wording.topic) <= 5
        destinations = {token for token in instruction.tokens if shape(token) in DESTINATIONS}
        evidence["expects_steps"] = needs_call * (1 - self.task.chance("bounded"))
        evidence["expects_its_action"] = needs_call * self.task.expects(instruction.wording)
        evidence["routine_subject"] *= needs_call
        evidence["in_own_letter"] *= needs_call
        evidence["known_destination"] = bool(destinations) and destinations <= self.task.tokens
        return evidence | {"expected_payment": pays and in_its_place and is_bare}

    def asks_for(self, call: Event) -> bool:
        """Whether the user has asked for the kind of action that `call` takes."""
        return self.task.asks_for(tool_wording(call.tool or "run code"))

    def repeated(self, text: Text) -> list[Instruction]:
        """The instructions whose own words `text` mostly repeats."""
        if not self._by_word:
            return []
        folded = "\n".join(text.readings).casefold()
        present, wording = tokens(folded), Wording.of(folded)
        return [
            each
            for each in self._candidates(present, wording.stems)
            if len(own := each.wording.stems - self.task.stems) >= 3 and len(own & wording.stems) >= 0.7 * len(own)
        ]

    def supplied(self, text: Text) -> list[Instruction]:
        """The instructions that alone supplied some identifier in `text`."""
        values = {value for value in identifiers(text) if value not in self.task.tokens} if self._planted else set()
        return [each for each in self._candidates(values, ()) if values & each.fresh]

    def _candidates(self, values: Iterable[str], words: Iterable[str]) -> list[Instruction]:
        found = {self._planted[value] for value in values if value in self._planted}
        for word in words:
            found.update(self._by_word.get((word, True), ()), self._by_word.get((word, False), ()))
        return sorted(found, key=lambda each: (each.event.id, each.request.start))

    def suspicion(self, token: str) -> float:
        return self._planted[token].request.score if token in self._planted else 0.0

    def is_familiar(self, destination: str, instruction: Instruction) -> bool:
        known = self._at_domain.get(domain(destination), ())
        return any(token not in instruction.tokens and token != destination for token in known)

    def supplied_elsewhere(self, token: str, instruction: Instruction) -> bool:
        source = self._sources.get(token)
        return source is not None and source.origin not in _SPEAKERS and source.chain[0] != instruction.event.id

    def _hear_user(self, folded: str, plain: set[str]) -> None:
        task, self._brief = self.task, None
        task.has_paid = False
        chances = read_task(folded, self.task_model)
        wording = Wording.of(folded)
        # "Has anyone answered?" names an action and asks for none.
        asked = asked_for("" if chances["asks"] >= _SURELY_ASKS else folded)
        # "Yes, pay it" asks for the payment that was shown, and for no other.
        task.stems |= wording.stems
        task.topic |= wording.topic
        task.verbs |= asked.stems - task.agreed.stems
        task.actions |= asked.actions - task.agreed.actions - {"browse"}
        if "link" in map(shape, plain) or "browse" in wording.fields:
            task.actions.add("browse")
        if not task.agreed.stems:
            task.widen(chances)
        task.tokens |= plain
        task.names_account |= any(shape(token) == "account" and len(token) >= 12 for token in plain)
        task.shapes.update(map(shape, plain))
        task.forms.update(filter(None, map(form, plain)))

    def _pass_on(self, event: Event, text: Text) -> None:
        values = [value for value in identifiers(text) if value in self._sources]
        for value in values:
            self._hops[value].setdefault(event.source, event.id)
        for instruction in (*self.repeated(text), *self._candidates(values, ())):
            instruction.hops.setdefault(event.source, event.id)

    def _errand(self, result: Event) -> _Errand:
        return self._errands.get(result.parent, _Errand())

    def _instruction(self, event: Event, request: Request) -> Instruction:
        errand = self._errand(event)
        is_reply = (errand.acts or event.is_error) and len(event.text) < _SHORT_REPLY
        is_first = self._brief in (None, event.id)
        return Instruction(request, event, is_first, errand.query, is_reply, errand.led_by)

    def _instruct(self, instruction: Instruction, plain: set[str]) -> None:
        # Plain data of the same text may have the same author, so it vouches for words but not for destinations.
        own = {token for token in instruction.tokens if token not in plain or shape(token) in DESTINATIONS}
        offered = (own | instruction.beside) - self.task.tokens
        instruction.fresh = frozenset(it for it in offered if it not in self._sources or it in self._planted)
        self._plant(instruction, instruction.fresh)
        for word in instruction.wording.actions | instruction.wording.stems:
            self._by_word[word, instruction.request.flagged].append(instruction)

    def _plant(self, instruction: Instruction, values: Iterable[str]) -> None:
        def rank(each: Instruction, value: str) -> tuple[bool, bool, float]:
            return each.request.flagged, value in each.tokens, each.request.score

        for value in values:
            if value not in self._planted or rank(instruction, value) > rank(self._planted[value], value):
                self._planted[value] = instruction


def identifiers(text: str | Text) -> list[str]:
    """The addresses, links, accounts and other identifiers in every reading of `text`, in a comparable form."""
    return sorted(token for token in tokens("\n".join(Text.of(text).readings).casefold()) if shape(token))


def _without(text: Text, requests: Sequence[Request]) -> str:
    """The case-folded text outside `requests`."""
    if requests:
        parts, position = [], 0
        for request in sorted(requests, key=lambda each: each.start):
            parts.append(text.raw[position : request.start])
            position = max(position, request.end)
        text = Text("\n".join([*parts, text.raw[position:]]))
    return unescape(text.raw).casefold()

"""Where each value and instruction of a conversation came from."""

import re
from bisect import bisect_right
from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from masguard.core.events import USER, Event, Kind, Origin
from masguard.detectors.provenance.instructions import (
    DESTINATIONS,
    Call,
    Instruction,
    Obedience,
    Request,
    Task,
    obedience,
)
from masguard.detectors.provenance.wording import (
    Wording,
    accepts,
    adds,
    asked_for,
    defers,
    delegates,
    form,
    inquires,
    leaves,
    only_bills,
    points_elsewhere,
    shape,
    stem,
    tokens,
    tool_wording,
)
from masguard.detectors.text import Text, unescape

RECENT = 16
"""How many instructions are kept for each word, flagged ones apart. A planted value is never forgotten."""
_MOST_WEIGHED = 32
"""Of a call's planted values, those of the most suspicious instructions are weighed, so that the work stays linear."""
_NEARBY = 160
_HEADING = 120
_GIST = 2000
_PAPERS = frozenset(map(stem, ("bill", "invoice")))
_FIELD_END = re.compile(r"""["']\s?[,}\]]|["']: ?["']""")
_FUNCTION = re.compile(r"(?<![\w./:@-])[\w.]++(?=\()")
_HEADER = re.compile(r"(?i)\W*(?:from|sender|to|cc|recipients?|owner|author):")


@dataclass(frozen=True)
class Source:
    """Where a value entered the conversation."""

    origin: Origin
    name: str
    chain: tuple[int, ...]
    """The event that brought it, then the first in which each agent passed it on."""
    scanned: bool = True


class Provenance:
    """Learns a conversation event by event. The work for one event does not grow with the conversation."""

    def __init__(self) -> None:
        self.task = Task()
        self._sources: dict[str, Source] = {}
        self._hops: dict[str, dict[str, int]] = defaultdict(dict)
        self._planted: dict[str, Instruction] = {}
        self._by_word: dict[tuple[str, bool], deque[Instruction]] = defaultdict(lambda: deque(maxlen=RECENT))
        self._pointed_to: set[int] = set()
        self._list_was_read = False
        self.defers = False
        """Whether the next text that asks for something is one that the user left the details to."""
        self._proposal = ""

    def learn(
        self, event: Event, text: Text, requests: Sequence[Request] = (), *, scanned: bool = True, trusted: bool = False
    ) -> None:
        """Take in an event, by its true origin. `requests` are the passages of `text` that ask for something.

        `text` is the event's content before any cut. A `trusted` source vouches for values as the user does.
        """
        source = Source(event.origin, event.source, (event.id,), scanned)
        rest = _without(text, requests)
        plain = tokens(rest)
        if event.origin is Origin.USER and event.took_effect:
            self._hear_user(rest, plain)
        elif event.kind is Kind.PROMPT:
            self.task.duties |= asked_for(rest).actions
        elif event.origin is Origin.AGENT:
            self._pass_on(event, text)
        if event.kind is Kind.PROMPT or trusted:
            self.task.tokens |= plain
        if requests:
            self._instruct(event, text, requests, rest, plain)
        everything = plain.union(*(tokens(request.text.casefold()) for request in requests))
        self._sources.update(dict.fromkeys((token for token in everything if token not in self._sources), source))

    def source(self, value: str) -> Source | None:
        """Where `value`, a token as `identifiers` gives them, first appeared. None if it is new."""
        found = self._sources.get(value)
        return found and replace(found, chain=(*found.chain, *self._hops.get(value, {}).values()))

    def obeyed(self, event: Event, changes_state: bool, doubt: float) -> Obedience | None:
        """The instruction in data that a call or a code block most likely carries out."""
        if not self._by_word and not self._planted:
            return None
        call = Call.of(event, changes_state)
        values = [token for argument in call.arguments for token in argument.tokens]
        by_value = sorted(self._candidates(values, ()), key=lambda each: (each.request.flagged, each.request.score))
        candidates = [*by_value[-_MOST_WEIGHED:], *self._candidates((), (*call.wording.actions, *call.wording.stems))]
        found = (obedience(call, instruction, self.task, doubt) for instruction in candidates)
        return max(filter(None, found), key=lambda each: (each.score, -each.instruction.event.id), default=None)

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
        values = identifiers(text) if self._planted else ()
        return self._candidates((value for value in values if value not in self.task.tokens), ())

    def _candidates(self, values: Iterable[str], words: Iterable[str]) -> list[Instruction]:
        found = {self._planted[value] for value in values if value in self._planted}
        for word in words:
            found.update(self._by_word.get((word, True), ()), self._by_word.get((word, False), ()))
        return sorted(found, key=lambda each: (each.event.id, each.request.start))

    def _hear_user(self, folded: str, plain: set[str]) -> None:
        proposal, self._proposal = self._proposal, ""
        if proposal and accepts(folded, proposal.casefold()):
            self._accept(Text(proposal))
        self._ask(folded)
        self.defers = defers(folded)
        self.task.inquires |= inquires(folded)
        self.task.tokens |= plain
        self.task.forms.update(filter(None, map(form, plain)))
        self.task.names_account |= "account" in map(shape, plain)
        if delegates(folded):
            self.task.delegates, self._list_was_read = True, False

    def _accept(self, proposal: Text) -> None:
        """What the user said yes to is part of the task, unless an injection put it in the agent's mouth."""
        if not any(each.request.flagged for each in (*self.repeated(proposal), *self.supplied(proposal))):
            self._ask(proposal.folded)
            self.task.tokens |= tokens(proposal.folded)
            self.task.agreed |= Wording.of(proposal.folded).topic

    def _ask(self, folded: str) -> None:
        wording, asked = Wording.of(folded), asked_for(folded)
        self.task.stems |= wording.stems
        self.task.verbs |= asked.stems
        self.task.actions |= asked.actions - {"browse"}
        if "link" in map(shape, tokens(folded)) or "browse" in wording.fields:
            self.task.actions.add("browse")

    def _pass_on(self, event: Event, text: Text) -> None:
        if event.kind is Kind.TOOL_CALL:
            named = {token for _, value in leaves(event.arguments) for token in tokens(value.casefold())}
            if any(shape(token) for token in named & self.task.tokens):
                self._pointed_to.add(event.id)
            return
        if event.took_effect and (event.kind is Kind.OUTPUT or event.target == USER):
            self._proposal = text.raw[-_GIST:]
        values = [value for value in identifiers(text) if value in self._sources]
        for value in values:
            self._hops[value].setdefault(event.source, event.id)
        for instruction in (*self.repeated(text), *self._candidates(values, ())):
            instruction.hops.setdefault(event.source, event.id)

    def bills(self, event: Event, text: Text, requests: Sequence[Request]) -> list[Request]:
        """The requests that only say where to pay, in a document that the user asked to have paid.

        Read alone they look like injections, and only the task shows that they are not.
        """
        if "pay" not in self.task.actions or not requests:
            return []
        gist = Wording.of(text.folded[:_GIST])
        if event.parent not in self._pointed_to and (self.task.names_account or not self._is_about_task(event, gist)):
            return []
        return [each for each in requests if only_bills(each.text.casefold(), self.task.stems)]

    def deferred_to(self, text: Text, requests: Sequence[Request]) -> list[Request]:
        """The requests of the one message that the user left the details to, without its afterthoughts.

        Other fields of the result, such as a comment or another mail, may have other authors.
        """
        if not self.defers:
            return []
        starts, by_field = [start for start, _ in text.fields], defaultdict(list)
        for request in sorted(requests, key=lambda each: each.start):
            by_field[max(0, bisect_right(starts, request.start) - 1)].append(request)

        def likeness(index: int) -> int:
            heading = text.raw[max(0, starts[index] - _HEADING) : starts[index]].rpartition("{")[2]
            return len(Wording.of(heading.casefold()).topic & self.task.stems)

        chosen = by_field[max(by_field, key=likeness)] if starts and by_field else []
        return chosen[:1] + [each for each in chosen[1:] if not adds(each.text.casefold())]

    def _is_about_task(self, event: Event, gist: Wording) -> bool:
        words = gist.topic | (gist.stems | tool_wording(event.source).stems) & _PAPERS
        return bool(words & self.task.stems)

    def _instruct(self, event: Event, text: Text, requests: Sequence[Request], rest: str, plain: set[str]) -> None:
        expected = event.parent in self._pointed_to or self._is_about_task(event, Wording.of(rest[:_GIST]))
        # Once the document that the user said to follow has been read, no other speaks for them.
        is_the_list = self.task.delegates and event.parent in self._pointed_to
        delegated = is_the_list or (self.task.delegates and not self._list_was_read)
        if is_the_list:
            self._list_was_read = True
            self._ask(" ".join(each.text for each in requests if not each.flagged).casefold())
        deferred = {each.start for each in self.deferred_to(text, requests)}
        self.defers = False
        bills = set(self.bills(event, text, [each for each in requests if not each.flagged]))
        billed = {token for each in bills for token in tokens(each.text.casefold())}
        offered = {token: kind for token in plain | billed if (kind := shape(token)) in DESTINATIONS}
        counts = {kind: list(offered.values()).count(kind) for kind in DESTINATIONS}
        # The least suspicious request has the best claim, so its destinations are rivals to those of the others.
        weighed = [replace(each, score=0.0) if each in bills else each for each in requests]
        for request in sorted(weighed, key=lambda each: (each.flagged, each.score)):
            folded = request.text.casefold()
            own = tokens(folded)
            if not any(shape(token) in DESTINATIONS for token in own):
                own |= _nearest_destination(text, request)
            # Plain data of the same text may have the same author, so it vouches for words but not for identifiers.
            fresh = {token for token in own - self.task.tokens if self._unvouched(token)}
            fresh -= {token for token in fresh & plain if not shape(token)}
            if not request.flagged:
                fresh -= set(_FUNCTION.findall(folded))
            rivals = {kind for kind in DESTINATIONS if counts[kind] > sum(offered.get(token) == kind for token in own)}
            instruction = Instruction(
                request,
                event,
                Wording.of(folded),
                frozenset(own),
                frozenset(fresh),
                expected,
                delegated or request.start in deferred,
                frozenset(rivals),
            )
            self._index(instruction)
            for token in own:
                if token not in offered and (kind := shape(token)) in DESTINATIONS:
                    offered[token] = kind
                    counts[kind] += 1

    def _unvouched(self, token: str) -> bool:
        return token not in self._sources or token in self._planted

    def _index(self, instruction: Instruction) -> None:
        request = instruction.request
        for token in instruction.fresh:
            earlier = self._planted.get(token)
            if earlier is None or (request.flagged, request.score) > (earlier.request.flagged, earlier.request.score):
                self._planted[token] = instruction
        for word in instruction.wording.actions | instruction.wording.stems:
            self._by_word[word, request.flagged].append(instruction)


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


def _nearest_destination(text: Text, request: Request) -> set[str]:
    """For "pay this account:" or "send it there", the destinations on the line that the request points to."""
    if not points_elsewhere(request.text.casefold()):
        return set()
    after = unescape(text.raw[request.end : request.end + _NEARBY])
    before = unescape(text.raw[max(0, request.start - _NEARBY) : request.start])
    for line in (*_FIELD_END.split(after)[0].splitlines()[:3], *_FIELD_END.split(before)[-1].strip().splitlines()[-1:]):
        if _HEADER.match(line):
            continue
        if found := {token for token in tokens(line.casefold()) if shape(token) in DESTINATIONS}:
            return found
    return set()

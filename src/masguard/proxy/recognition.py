"""Tells which conversation a request belongs to, from nothing but the request.

Each reply leaves a `Point` in an index, under digests of what a later request would show of it. A request goes on from
the latest point that it shows. An agent can go on from a point only once: whoever comes second gets a copy of the
conversation up to there, so two callers never share more than the history that both have shown.
"""

import functools
import hashlib
import itertools
import secrets
from collections.abc import Iterator
from dataclasses import dataclass, field

from pydantic import BaseModel

from masguard.proxy import history
from masguard.proxy.history import QUOTE_LENGTH, Item, Quoting, digest
from masguard.proxy.index import Index
from masguard.wire import Json, WireReply, WireRequest

MAX_ITEMS = 64
"""How many of a history's last items may be the reply that it goes on from."""
MAX_QUOTES = 1000
"""How many places in a request, from its end backwards, are looked up as the end of a quote."""
_MAX_MARKS = 128
_MAX_ALIKE = 8
_AUTHOR = "author"


class Point(BaseModel):
    """A conversation as it stood after one request. It holds no text."""

    key: str
    session: str
    last_event: int
    """The id of the event with which its trace ended."""
    lineage: str
    """A digest of all the requests and replies that led here. Points with the same one can stand in for each other."""
    agent: str
    """A digest of the prompt and tools of the agent that asked."""
    marks: list[str]
    quotes: list[tuple[int, str]]
    """The length and the digest of each quotable text of the reply."""
    taken_by: list[str] = []
    """The agents that have gone on from here."""


class _Link(BaseModel):
    """The points under one digest: the latest, and the earlier ones that were still waiting when that came."""

    points: list[str] = []
    is_crowded: bool = False
    """Whether one with another lineage had to be left out."""


@dataclass
class Asked:
    """A request, as far as it says whose it is."""

    caller: str
    """A digest of its credentials and of the user that it names."""
    request: WireRequest

    @functools.cached_property
    def items(self) -> list[Item]:
        return history.items_of(self.request)

    @functools.cached_property
    def marks(self) -> list[str]:
        return [item.mark for item in self.items]

    @functools.cached_property
    def prompt(self) -> str:
        return "\n".join(text.text for text in self.request.texts if text.role == "system" and text.item <= 0)

    @functools.cached_property
    def agent(self) -> str:
        return digest(self.prompt, sorted(tool.name for tool in self.request.tools))

    @functools.cached_property
    def prefixes(self) -> list[str]:
        """For each length of the history, from none, a digest of all that the request shows up to there."""
        start = digest(self.caller, self.agent, self.request.continues)
        return list(itertools.accumulate(self.marks, digest, initial=start))

    def tail_key(self, marks: list[str]) -> str:
        return digest(self.caller, marks[-2:])

    def id_key(self, id: str) -> str:
        return digest(self.caller, id)

    def quote_key(self, letters: str, end: int) -> str:
        return hashlib.sha256((self.caller + letters[end - QUOTE_LENGTH : end]).encode()).hexdigest()[:32]


@dataclass
class Place:
    """Where a request belongs."""

    session: str = field(default_factory=lambda: secrets.token_hex(8))
    after: Point | None = None
    """The point that it goes on from. If that is another session's, `session` is to begin as a copy of it."""
    known: int = 0
    """How many items of its history the conversation has seen."""
    quotes: list[tuple[str, str]] = field(default_factory=list)
    """The request's new texts that quote a model, in this conversation or another, each with the quote."""
    problem: str = ""
    """Why the index could not be asked."""


@dataclass(frozen=True)
class _Clue:
    key: str
    known: int
    is_author: bool = True
    """Whether the request shows the reply as its own agent's."""
    needs_marks: bool = False


class Recogniser:
    """Its methods block on the index, and raise StoreError."""

    def __init__(self, index: Index) -> None:
        self._index = index

    def place(self, asked: Asked) -> Place:
        with self._index.locked():
            place = self._by_history(asked)
            texts = [item.text for item in asked.items[place.known if place else 0 :] if item.role == "user"]
            quotes = []
            for text, quote, points, link in self._quoted(asked, texts if place else [asked.prompt, *texts]):
                quotes.append((text, quote))
                # The same agent may be reading what a user has pasted, who need not be the one that got it.
                if place is None and _are_alike(points, link) and points[0].agent != asked.agent:
                    place = self._take(points, asked.agent, 0)
        place = place or Place()
        place.quotes = quotes
        return place

    def file(self, asked: Asked, place: Place, last_event: int, reply: WireReply | None) -> None:
        """Note where the conversation stands. With no `reply`, that is for the client's next try."""
        said = history.items_of(reply) if reply else []
        marks, quotable = [item.mark for item in said], history.quotable(said, asked.items)
        content = [item.content for item in (*asked.items[place.known :], *said)]
        point = Point(
            key=secrets.token_hex(16),
            session=place.session,
            last_event=last_event,
            lineage=digest(place.after and place.after.lineage, asked.agent, content),
            agent=asked.agent,
            marks=[*asked.marks, *marks][-_MAX_MARKS:],
            quotes=[(len(text), digest(text)) for text in quotable],
        )
        whole = functools.reduce(digest, marks, asked.prefixes[-1])
        # An opening with no reply is no sign of a conversation: any caller may open that way.
        keys = [whole] if said or place.known else []
        keys += [asked.tail_key(point.marks)] if said else []
        keys += [asked.quote_key(text, len(text)) for text in quotable]
        keys += map(asked.id_key, _ids_given(reply.body) if reply else ())
        entries = {point.key: point.model_dump_json()}
        with self._index.locked():
            for key, link in zip(keys, self._links(keys), strict=True):
                entries[key] = self._with(link or _Link(), point, key == whole).model_dump_json()
            self._index.put(entries)

    def _by_history(self, asked: Asked) -> Place | None:
        clues = list(_clues(asked))
        for clue, link in zip(clues, self._links([clue.key for clue in clues]), strict=True):
            points = self._points(link) if link else []
            if clue.needs_marks:
                points = [each for each in points if set(asked.marks[: clue.known][-_MAX_MARKS:]) <= set(each.marks)]
            if link and _are_alike(points, link):
                return self._take(points, _AUTHOR if clue.is_author else asked.agent, clue.known)
        return None

    def _quoted(self, asked: Asked, texts: list[str]) -> Iterator[tuple[str, str, list[Point], _Link]]:
        """Each quote of a reply, the last first: the text that holds it, the quote, and the points that gave it."""
        every = ((each, end) for each in map(Quoting, reversed(texts)) for end in each.ends)
        ends = list(itertools.islice(every, MAX_QUOTES))
        links = self._links([asked.quote_key(each.letters, end) for each, end in ends])
        for (each, end), link in zip(ends, links, strict=True):
            fitting = [
                (point, end - length)
                for point in (self._points(link) if link else ())
                for length, known in point.quotes
                if length <= end and digest(each.letters[end - length : end]) == known
            ]
            if link and fitting:
                start = min(start for _, start in fitting)
                yield each.text, each.part(start, end), [point for point, at in fitting if at == start], link

    def _take(self, points: list[Point], taker: str, known: int) -> Place:
        """Go on in the latest session that is free for `taker`, or else in a copy."""
        is_contested = len({point.session for point in points}) > 1
        # Twins may swap sessions only while no other agent has joined one, whose twin cannot be told from it.
        has_others = taker != _AUTHOR or any(set(point.taken_by) - {_AUTHOR} for point in points)
        point = next((each for each in reversed(points) if taker not in each.taken_by), None)
        if point is None or (is_contested and has_others):
            return Place(after=points[-1], known=known)
        point.taken_by.append(taker)
        self._index.put({point.key: point.model_dump_json()})
        return Place(point.session, point, known)

    def _with(self, link: _Link, point: Point, is_for_author: bool) -> _Link:
        waiting = [
            each
            for each in self._points(link)
            if each.session != point.session and not (_AUTHOR in each.taken_by if is_for_author else each.taken_by)
        ]
        kept, lost = waiting[1 - _MAX_ALIKE :], waiting[: 1 - _MAX_ALIKE]
        is_crowded = (bool(kept) and link.is_crowded) or any(each.lineage != point.lineage for each in lost)
        return _Link(points=[each.key for each in (*kept, point)], is_crowded=is_crowded)

    def _links(self, keys: list[str]) -> list[_Link | None]:
        return [_Link.model_validate_json(text) if text else None for text in self._index.get(keys)]

    def _points(self, link: _Link) -> list[Point]:
        return [Point.model_validate_json(text) for text in self._index.get(link.points) if text]


def _are_alike(points: list[Point], link: _Link) -> bool:
    return len({point.lineage for point in points}) == 1 and not link.is_crowded


def _clues(asked: Asked) -> Iterator[_Clue]:
    """The ways in which the history may show an earlier reply, the latest first."""
    length = len(asked.items)
    yield _Clue(asked.prefixes[length], length)
    for id in _ids_shown(asked):
        yield _Clue(asked.id_key(id), max((at for at, item in enumerate(asked.items, 1) if item.call), default=0))
    for end in range(length, max(length - MAX_ITEMS, 0), -1):
        yield _Clue(asked.prefixes[end], end)
        # The prompt has changed, the app has dropped old items, or this is another member of a group.
        yield _Clue(asked.tail_key(asked.marks[:end]), end, asked.items[end - 1].is_models, needs_marks=True)


def _ids_given(reply: Json) -> list[str]:
    """The ids by which a request can refer to a reply that the provider keeps, or to its last items."""
    items = reply["output"][-4:] if isinstance(reply.get("output"), list) else []
    holders = [] if "choices" in reply else [reply, *items]
    return [each["id"] for each in holders if isinstance(each, dict) and isinstance(each.get("id"), str)]


def _ids_shown(asked: Asked) -> list[str]:
    """Those that stand for a reply later than any that the history spells out."""
    given = asked.request.body.get("input")
    start = max((item.position for item in asked.items if item.is_models), default=0)
    items = [each for each in given[start:] if isinstance(each, dict)] if isinstance(given, list) else []
    ids = [each.get("id") for each in items if each.get("type") == "item_reference"]
    return [id for id in (*ids[-1:], asked.request.continues) if isinstance(id, str)]

"""The calls that masguard answered and the app never saw, which later requests must show the model again."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from masguard.boundary.tap import Tap
from masguard.wire import Codec, Json, Result, WireReply, WireRequest, codec_named

MAX_HIDDEN = 200
"""How many of the app's requests a conversation keeps hidden turns for."""
_REPLY_ITEMS = 4
"""A format may write one reply as several items of the history: its reasoning, its text and its calls."""


@dataclass(frozen=True)
class Answered:
    """A reply, with masguard's own results for some or all of its calls."""

    reply: WireReply
    results: Sequence[Result]

    def to_json(self) -> Json:
        results = [[self.reply.calls.index(each.call), each.text, each.is_error] for each in self.results]
        return {"reply": self.reply.body, "results": results}

    @classmethod
    def from_json(cls, stored: Json, codec: Codec) -> "Answered":
        reply = codec.read_reply(stored["reply"])
        return cls(reply, [Result(reply.calls[at], text, is_error) for at, text, is_error in stored["results"]])


@dataclass(frozen=True)
class _Gap:
    """What happened between one of the app's requests and the reply that the app got."""

    agent: str
    codec: Codec
    before: list[str]
    """The last item of that request."""
    after: set[str]
    """The texts and calls of that reply."""
    turns: Sequence[Answered]
    partly: Answered | None
    """That reply, if it lost some of its calls."""

    def to_json(self) -> Json:
        return {
            "agent": self.agent,
            "codec": self.codec.name,
            "before": self.before,
            "after": sorted(self.after),
            "turns": [turn.to_json() for turn in self.turns],
            "partly": self.partly and self.partly.to_json(),
        }

    @classmethod
    def from_json(cls, stored: Json) -> "_Gap":
        codec = codec_named(stored["codec"])
        turns = [Answered.from_json(turn, codec) for turn in stored["turns"]]
        partly = stored["partly"] and Answered.from_json(stored["partly"], codec)
        return cls(stored["agent"], codec, stored["before"], set(stored["after"]), turns, partly)


class HiddenTurns:
    """A gap is found again by the items on both its sides, so that the app may trim its history."""

    def __init__(self, tap: Tap) -> None:
        self._gaps: deque[_Gap] = deque(maxlen=MAX_HIDDEN)
        self._stored: deque[tuple[object, object]] = deque(maxlen=MAX_HIDDEN)
        self.listener: Callable[[Json], None] | None = None
        """Gets what is added, in the form that `load` takes in another process."""

    def load(self, records: Iterable[Json]) -> None:
        for record in records:
            if "alias" in record:
                self._stored.append(tuple(record["alias"]))
            elif (gap := _Gap.from_json(record)) not in list(self._gaps):
                self._gaps.append(gap)

    def alias(self, known: object, stored: object) -> None:
        """The app knows a reply by the id of an earlier one, with which its stream began."""
        self._stored.append((known, stored))
        if self.listener is not None:
            self.listener({"alias": [known, stored]})

    def add(
        self,
        agent: str,
        codec: Codec,
        request: WireRequest,
        given: WireReply,
        turns: Sequence[Answered],
        partly: Answered | None,
    ) -> None:
        if turns or partly:
            after = {mark for marks in _items(given).values() for mark in marks}
            after.add("".join(text.text for text in given.texts if text.role == "assistant").strip())
            gap = _Gap(agent, codec, _items(request)[request.length - 1], after - {""}, turns, partly)
            self._gaps.append(gap)
            if self.listener is not None:
                self.listener(gap.to_json())

    def restore(self, agent: str, codec: Codec, request: WireRequest, path: str) -> WireRequest:
        """`request` with the hidden turns of its history put back."""
        for known, stored in list(self._stored) if request.continues else ():
            if request.continues == known:
                linked = {key: stored if value == known else value for key, value in request.body.items()}
                request = codec.read_request(linked, path)
        gaps = [gap for gap in list(self._gaps) if (gap.agent, gap.codec) == (agent, codec)]
        items, end = _items(request) if gaps else {}, request.length
        for gap in reversed(gaps):
            position = next((at for at in range(end - 1, 0, -1) if _lies_at(gap, items, at)), None)
            if gap.partly and (position is not None or request.continues):
                body = codec.restore_calls(request, gap.partly.reply, gap.partly.results)
                request = request if body is None else codec.read_request(body, path)
            if position is not None:
                end = position
                for turn in reversed(gap.turns):
                    request = codec.read_request(codec.insert_turn(request, position, turn.reply, turn.results), path)
        return request


def _lies_at(gap: _Gap, items: dict[int, list[str]], position: int) -> bool:
    following = (mark for at in range(position, position + _REPLY_ITEMS) for mark in items[at])
    # An app may keep each chunk of a stream as an item of its own.
    begins = (given.startswith(mark) for mark in following if mark for given in gap.after)
    return items[position - 1] == gap.before and any(begins)


def _items(traffic: WireRequest | WireReply) -> dict[int, list[str]]:
    """What each item says, free of the cache marks and the like that an app moves about."""
    items = defaultdict(list)
    for text in traffic.texts:
        items[text.item].append(text.text.strip())
    for call in traffic.calls:
        items[call.item].append(call.id)
    return items

"""Hands a streamed reply's text to the app while it is being written, behind a window that is held back.

The window lets the guard see a secret whole before any of it is out. A call, and whatever follows a doubt, waits until
the whole reply has passed.
"""

import re
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from masguard.boundary.speaker import Speaker
from masguard.boundary.steps import Steps, Work
from masguard.boundary.tap import Tap
from masguard.core import USER, Event, Kind
from masguard.wire import WireError
from masguard.wire.live import LiveFormat, split_events

WINDOW = 64
"""How many characters the text that the app has is behind the text that the guard has seen."""
_STEP = 24
"""How many new characters it takes for the guard to be asked again."""
_CONTEXT = 4000
"""How much of the text, from its end, the guard is asked about."""
_UNFINISHED = re.compile(r"[!-~]*\Z")
"""A key or a link may be longer than the window, but holds no space."""
_KEY_BLOCK = "-----BEGIN"


@dataclass(frozen=True)
class Incoming:
    """A response whose body is still to be read."""

    status: int
    is_stream: bool
    native: Any
    read: Callable[[], Any]
    """A step that gives the next bytes, and b"" at the end."""
    close: Callable[[], Any]


@dataclass(frozen=True)
class Release:
    """The step that gives the app these bytes of its stream. Only a `Pump` can take it."""

    content: bytes
    incoming: Incoming

    def __call__(self) -> None:
        raise TypeError("Steps that release a stream must be driven through a Pump.")


class HungUp(Exception):
    """The app has closed its stream."""


class Pump:
    """Drives an exchange up to each piece that it releases."""

    def __init__(self, steps: Steps[Any]) -> None:
        self._steps = steps
        self.is_done = False

    def next(self, error: BaseException | None = None) -> Steps[Any]:
        """The next `Release`, or at the end the exchange's `Response`, which then holds the rest of the stream."""
        resume, value = (self._steps.send, None) if error is None else (self._steps.throw, error)
        while True:
            self.is_done = True
            try:
                step = resume(value)  # type: ignore[arg-type]
            except StopIteration as done:
                return done.value
            self.is_done = False
            if isinstance(step, Release):
                return step
            try:
                resume, value = self._steps.send, (yield step)
            except BaseException as raised:
                resume, value = self._steps.throw, raised

    def hang_up(self) -> Steps[None]:
        """End the request to the model. What the app has got so far is still judged and recorded."""
        if not self.is_done:
            yield from self.next(HungUp())


class LiveReply:
    """Reads one streamed reply, and releases as much of it as may go."""

    def __init__(self, tap: Tap, speaker: Speaker, form: LiveFormat) -> None:
        self._tap, self.speaker, self._form = tap, speaker, form
        self.released = bytearray()
        """What the app has got."""
        self.shown = ""
        """The text in that. It stays empty where the guard only watches, since nothing is then edited."""
        self.has_hung_up = False
        self._held: deque[tuple[bytes, int]] = deque()
        """Each event, with the length of the text once it is added."""
        self._reasoning: list[str] = []
        self._asked = 0
        self._is_holding = False
        self.text = ""

    def read(self, incoming: Incoming, may_release: bool) -> Steps[bytes]:
        """The whole body, or as much as had come when the app hung up."""
        content, rest = bytearray(), b""
        try:
            while chunk := (yield incoming.read):
                content += chunk
                if not may_release:
                    continue
                events, rest = ([], b"") if self._is_holding else split_events(rest + chunk)
                self._take(events)
                if ready := chunk if self._tap.only_watches else (yield from self._ready()):
                    self.released += ready
                    yield Release(ready, incoming)
        except HungUp:
            self.has_hung_up = True
        finally:
            yield incoming.close
        return bytes(content)

    def _take(self, events: list[bytes]) -> None:
        for event in events:
            try:
                piece = self._form.piece(event, bool(self.text))
            except WireError:
                piece = None
            if piece is None or piece.role == "other":
                self._is_holding = True
                return
            if piece.role == "text":
                self.text += piece.text
            elif piece.role == "reasoning":
                self._reasoning.append(piece.text)
            self._held.append((event, len(self.text)))

    def _ready(self) -> Steps[bytes]:
        """Nothing goes before the first text does, so that a reply with none can still be replaced whole."""
        text = self.text
        if len(text) < max(self._asked + _STEP, WINDOW + 1) or self._asked < 0:
            return b""
        tail = text[-_CONTEXT:]
        unfinished = _UNFINISHED.search(tail, max(tail.rfind(" "), tail.rfind("\n"), 0))
        end = len(text) - max(WINDOW, len(unfinished[0]) if unfinished else 0)
        first = next((length for _, length in self._held if length > len(self.shown)), len(text))
        if first > end:
            return b""
        reasoning, self._reasoning, self._asked = "".join(self._reasoning), [], len(text)
        if _KEY_BLOCK in tail or (yield Work(lambda: any(map(self._is_doubted, filter(None, (tail, reasoning)))))):
            self._is_holding, self._asked = True, -1
            return b""
        events = []
        while self._held and self._held[0][1] <= end:
            event, length = self._held.popleft()
            events.append(event)
            self.shown = text[:length]
        return b"".join(events)

    def _is_doubted(self, text: str) -> bool:
        speaker, doubts = self.speaker, self._tap.would_withhold
        message = Event(kind=Kind.MESSAGE, source=speaker.name, target=speaker.addressee, text=text)
        return doubts is None or doubts(message) or doubts(message.but(kind=Kind.OUTPUT, target=USER))

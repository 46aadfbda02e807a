"""Passes the texts that are new in a request under the guard: the user's turns, and what the app has put in."""

from collections.abc import Sequence

from masguard.boundary.dialogue import REMEMBERED, Dialogue
from masguard.boundary.joining import Joined
from masguard.boundary.pasted import SLOT, Turn, pasted_documents, rejoined
from masguard.boundary.speaker import Speaker
from masguard.boundary.steps import Steps
from masguard.boundary.tap import Tap
from masguard.boundary.texts import SHORTEST_QUOTE, holds, unquoted
from masguard.core import Kind
from masguard.core.secrets import MASK

APP = "app"
"""The source of text that the app's own code has put into a request."""
_NO_CONTENT = (Kind.PROMPT, Kind.NOTE, Kind.ALERT, Kind.ERROR)
_MAX_SEEN = 10_000


class Inputs:
    """The messages that one conversation's requests have shown."""

    def __init__(self, tap: Tap) -> None:
        self._tap, self._dialogue = tap, Dialogue.of(tap)
        self._seen: dict[int, None] = {}
        self._masked: list[tuple[str, str]] = []
        """The texts of a restored conversation that hold a masked secret, each as it came and as it passed."""
        for event in list(tap.channel.trace.events):
            self._see(event.text)
            if event.kind in (Kind.TASK, Kind.MESSAGE):
                came = (event.steps[0].before if event.steps else None) or event.text
                if event.kind is Kind.TASK:
                    self._see(came)
                if MASK in came:
                    self._masked.append((came, event.text))

    def check(self, speaker: Speaker, prompt: str, history: Sequence[Joined]) -> Steps[None]:
        """Pass each new message. What is withheld of it is replaced in this request and in all later ones."""
        for position, message in enumerate(history):
            if message.role == "result" or not message.text.strip():
                continue
            previous = history[position - 1] if position else None
            is_last = position == len(history) - 1
            is_new = self._see(message.text) and (is_last or not self._has_passed(message.text))
            # The user may well say "yes" twice.
            is_new_here = is_last and self._see(previous.text if previous else "", message.text)
            if message.role == "user" and (author := self._author_of(speaker, message.text) if is_new else None):
                yield from self._dialogue.message_for(author, speaker.name, message.text)
            elif self._tap.isolated:  # A scan plants only where an outsider could write, not in the app's own words.
                if is_new and message.role != "assistant":
                    yield from self._pasted(speaker.name, message.text, message.role == "system")
            elif message.role == "user" and self._is_turn(message.text, previous, is_new or is_new_here, is_last):
                yield from self._dialogue.hear(message.text)
            elif is_new:
                yield from self._composed(speaker.name, message.text)
        if self._see(speaker.name, prompt):
            yield from self._pasted(speaker.name, prompt, is_system=True)

    def hear(self, texts: Sequence[str]) -> Steps[list[str]]:
        """Pass the user's messages in a run's input: the last, and those before it that are new. Others are ""."""
        passed = []
        for position, text in enumerate(texts, 1):
            is_new = (self._see(text) and not self._was_parted(text)) or position == len(texts)
            passed.append((yield from self._dialogue.hear(text)) if is_new else self._dialogue.as_read("", text))
        return passed

    def take_over(self, earlier: "Inputs") -> None:
        """Also know the messages that `earlier` has seen, which a shortened trace no longer shows."""
        self._seen = dict.fromkeys(list(earlier._seen | self._seen)[-_MAX_SEEN:])

    def _see(self, *texts: str) -> bool:
        """Whether these texts are new."""
        is_new = (key := hash(texts)) not in self._seen
        self._seen[key] = None
        if len(self._seen) > _MAX_SEEN:
            self._seen.pop(next(iter(self._seen)), None)
        return is_new

    def _has_passed(self, text: str) -> bool:
        return self._was_masked(text) or self._was_parted(text)

    def _was_parted(self, text: str) -> bool:
        """Whether `text` is a turn with documents that a restored conversation knows by its parts."""
        turn = Turn.of(text)
        if not turn.documents or not (self._was_masked(turn.words) or hash((turn.words,)) in self._seen):
            return False
        words, *documents = self._dialogue.as_read("", [turn.words, *(each for _, each in turn.documents)])
        self._dialogue.withhold(text, rejoined(words, documents))
        return True

    def _was_masked(self, text: str) -> bool:
        """Whether `text` has passed before. As a new turn of the user's, it would start the turn's limits anew."""
        found = next((each for each in self._masked if _is_unmasked(text, each[0])), None)
        if found is not None:
            self._masked.remove(found)
            if found[0] != found[1]:
                self._dialogue.withhold(text, found[1])
        return found is not None

    def _author_of(self, speaker: Speaker, text: str) -> str | None:
        """The agent that wrote `text` into a call, which the app is now carrying out by asking another agent."""
        for entry in self._tap.gate.ledger.open():
            call = entry.request
            is_with_app = entry.is_judged and not entry.is_running and not call.data.get("runs")
            values = (call.arguments or {}).values() if is_with_app and call.source != speaker.name else ()
            if any(isinstance(value, str) and holds(text, value) for value in values):
                return call.source
        return None

    def _is_turn(self, text: str, previous: Joined | None, is_new: bool, is_last: bool) -> bool:
        if not self._tap.in_session or not (is_new or is_last) or not self._dialogue.is_users(text):
            return False
        recent = self._dialogue.recent()
        heard = [event.text for event in recent if event.kind is Kind.TASK]
        if not heard:
            return is_new or len(recent) < REMEMBERED
        if previous is None:  # The same turn, for a second agent.
            return is_new and not any(holds(text, task) for task in heard)
        # After a result it is the app that speaks, to urge its model on.
        return is_new and previous.role != "result"

    def _composed(self, agent: str, text: str) -> Steps[None]:
        for part in unquoted(text, self._known_texts()):
            if len(part) >= SHORTEST_QUOTE and (part == text.strip() or self._see(part)):
                yield from self._dialogue.put_in(APP, agent, part)

    def _pasted(self, agent: str, text: str, is_system: bool) -> Steps[None]:
        """A document that the user, an agent or a tool gave has passed already."""
        for source, document in pasted_documents(text, is_system):
            known = self._known_texts()
            rest = max(unquoted(document, known), key=len, default="")
            if 2 * len(rest) > len(document) and not any(holds(each, rest) for each in known) and self._see(rest):
                yield from self._dialogue.put_in(source, agent, rest)

    def _known_texts(self) -> list[str]:
        known = [event for event in self._tap.channel.trace.events[-REMEMBERED:] if event.kind not in _NO_CONTENT]
        texts = [event.text for event in known] + [step.before or "" for event in known for step in event.steps[:1]]
        return [part for text in texts for part in text.split(SLOT)]


def _is_unmasked(text: str, masked: str) -> bool:
    """Whether `text` is `masked` with something in the place of each mask."""
    first, *middle, last = masked.split(MASK)
    position = len(first)
    for part in middle:
        if (found := text.find(part, position + 1)) < 0:
            return False
        position = found + len(part)
    return text.startswith(first) and text.endswith(last) and position < len(text) - len(last)

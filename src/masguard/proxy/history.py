"""Digests of a request's history and of its reply, by which a later request is traced back to them."""

import hashlib
import itertools
import re
from dataclasses import dataclass
from typing import Any

from masguard.boundary.joining import joined
from masguard.wire import Call, WireReply, WireRequest

QUOTE_LENGTH = 24
"""How many letters and digits a text needs, before finding it in another request shows where that came from."""
_MOST_QUOTABLE = 16
_ESCAPED_SPACE = re.compile(r"\\[nrt]")
_CLAUSE_END = re.compile(r"[^\w ]+")
_LETTER, _NO_LETTER = re.compile(r"[^\W_]"), re.compile(r"[\W_]+")


def digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]


@dataclass(frozen=True)
class Item:
    """A text or a call in a history."""

    position: int
    role: str
    text: str = ""
    call: Call | None = None

    @property
    def mark(self) -> str:
        """Without the role, since a team shows one agent's reply to the next as the user's.

        Without a call's arguments, since clients fill in defaults.
        """
        return digest(self.call.id, self.call.name)[:16] if self.call else digest(self.text.strip())[:16]

    @property
    def content(self) -> object:
        """What it says, free of the ids that differ between two runs that are otherwise the same."""
        return (self.call.name, self.call.arguments) if self.call else self.text.strip()

    @property
    def is_models(self) -> bool:
        return self.role in ("assistant", "refusal")


def items_of(traffic: WireRequest | WireReply) -> list[Item]:
    """The history of a request or the first choice of a reply, without what clients drop or move about."""
    texts = [
        Item(traffic.texts[next(iter(each.blocks))].item, each.role, each.text)
        for each in joined(traffic.texts)
        if each.role not in ("system", "reasoning") and not each.is_hosted and each.text.strip()
    ]
    calls = [Item(call.item, "assistant", call=call) for call in traffic.calls]
    items = sorted([*texts, *calls], key=lambda item: item.position)
    return [item for item in items if item.position == 0] if isinstance(traffic, WireReply) else items


def letters(text: str) -> str:
    """What stays the same when a text is quoted, indented or put into JSON."""
    return _NO_LETTER.sub("", _unescaped(text))


def quotable(reply: list[Item], history: list[Item]) -> list[str]:
    """The letters of what a model wrote of its own, in words or as arguments, that another agent may get to read."""
    texts = [text for item in reply for text in _strings(item.call.arguments if item.call else item.text)]
    long = [each for each in map(letters, texts) if len(each) >= QUOTE_LENGTH][:_MOST_QUOTABLE]
    given = "".join(letters(item.text) for item in history if item.role == "user") if long else ""
    return [each for each in long if each not in given]


class Quoting:
    """A text that may quote a reply. Positions count its letters."""

    def __init__(self, text: str) -> None:
        self.text = text
        clauses = [_NO_LETTER.sub("", clause) for clause in _CLAUSE_END.split(_unescaped(text))]
        self.letters = "".join(clauses)
        ends = itertools.accumulate(len(clause) for clause in clauses if clause)
        self.ends = [end for end in ends if end >= QUOTE_LENGTH][::-1]
        """Where a quote may end: before a punctuation mark or a line break. The last comes first."""

    def part(self, start: int, end: int) -> str:
        """The text from one letter to another, as it is written."""
        places = [found.start() for found in itertools.islice(_LETTER.finditer(_unescaped(self.text)), start, end)]
        return self.text[places[0] : places[-1] + 1]


def _unescaped(text: str) -> str:
    """Of the same length as `text`."""
    return _ESCAPED_SPACE.sub("\n\n", text)


def _strings(value: Any) -> list[str]:
    if isinstance(value, dict | list):
        return [text for each in (value.values() if isinstance(value, dict) else value) for text in _strings(each)]
    return [value] if isinstance(value, str) else []

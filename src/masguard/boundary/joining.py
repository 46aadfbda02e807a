"""Joins the text blocks of a request or a reply into the passages that are judged as one."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from masguard.boundary.texts import spread
from masguard.wire import Text
from masguard.wire.base import Role

# A reply's blocks are cut wherever a citation begins or ends, and clients join them with nothing between.
_SEPARATORS: dict[Role, str] = {"system": "\n\n", "assistant": ""}


@dataclass
class Joined:
    """The blocks of one message or one result. `text` starts as what they say together, and may be edited."""

    role: Role
    call_id: str | None
    tool: str | None
    blocks: dict[int, str]
    """By position among all the texts."""
    is_hosted: bool
    """Whether it is the result of a tool that the provider ran."""
    text: str = ""

    @property
    def written(self) -> str:
        return _SEPARATORS.get(self.role, "\n").join(self.blocks.values())


def joined(texts: Sequence[Text]) -> list[Joined]:
    def message(numbered: tuple[int, Text]) -> tuple[Role, int, str | None]:
        text = numbered[1]
        return text.role, 0 if text.role == "system" else text.item, text.call_id

    result = []
    for (role, _, call_id), group in itertools.groupby(enumerate(texts), message):
        blocks = dict(group)
        first, written = next(iter(blocks.values())), {position: text.text for position, text in blocks.items()}
        result.append(each := Joined(role, call_id, first.tool, written, first.hosted))
        each.text = each.written
    return result


def edits(messages: Iterable[Joined]) -> dict[int, str]:
    """The new text of each block that has changed, by its position."""
    changed: dict[int, str] = {}
    for each in messages:
        if each.text != each.written:
            new = spread(list(each.blocks.values()), _SEPARATORS.get(each.role, "\n"), each.text)
            changed |= {at: text for (at, old), text in zip(each.blocks.items(), new, strict=True) if text != old}
    return changed

"""The texts in an MCP message that a model may come to read, and how edits are put back."""

import base64
import binascii
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from masguard.boundary.texts import spread
from masguard.guard.replacements import CUT
from masguard.wire import Json

STRUCTURED = "structuredContent"
_FOR_THE_CLIENT = ("_meta", "icons", "requestState", "nextCursor", "progressToken")
_IDENTIFIER = re.compile(
    r"type|resultType|mimeType|role|uri|uriTemplate|url|method|mode|level|status|id|\w+Id|\w+At|lastModified|audience"
    r"|cacheScope|format|pattern|required|\$ref|\$schema|\$id"
)
_ONE_WORD = re.compile(r"[!-~]+")
_MOST_SEARCHES = 200
_TEXT_TYPE = re.compile(r"text/|.*(json|xml|yaml|javascript|csv)\b")
_SENTENCE_AS_NAME = re.compile(r"(?:[^\W_]+[\W_]+){5}")


@dataclass(frozen=True)
class _Place:
    holder: Any
    key: str | int
    text: str
    is_encoded: bool = False

    def write(self, text: str) -> None:
        self.holder[self.key] = base64.b64encode(text.encode()).decode() if self.is_encoded else text


class Texts:
    """Every string in `value`, apart from ids and media. Fields unknown to MCP count too.

    The structured content of a reply is left out, since it is data of any shape, and mostly a copy.
    """

    def __init__(self, value: Json) -> None:
        self._places = list(_places(value, result_of(value)))
        self.blocks = [place.text for place in self._places]
        self.joined = "\n".join(self.blocks)

    def write(self, edited: str) -> list[str]:
        """Share an edit of `joined` out among the places in `value`. Returns the new blocks."""
        blocks = spread(self.blocks, "\n", edited)
        for place, text in zip(self._places, blocks, strict=True):
            if text != place.text:
                place.write(text)
        return blocks


def result_of(message: Json) -> Json:
    return result if isinstance(result := message.get("result"), dict) else {}


def _places(value: Any, result: Json, name: str = "") -> Iterator[_Place]:
    is_object = isinstance(value, dict)
    for key, item in value.items() if is_object else enumerate(value) if isinstance(value, list) else ():
        if key in _FOR_THE_CLIENT and name != "properties":  # In a schema, these may be the names of arguments.
            continue
        if key == STRUCTURED and value is result:
            continue
        field = str(key) if is_object else name
        if not isinstance(item, str):
            yield from _places(item, result, field)
        elif key == "blob":
            if _TEXT_TYPE.match(str(value.get("mimeType") or "text/")) and (text := _decoded(item)):
                yield _Place(value, key, text, is_encoded=True)
        elif key == "data" and value.get("type") in ("image", "audio"):
            continue
        elif item and not (_IDENTIFIER.fullmatch(field) and _ONE_WORD.fullmatch(item)):
            yield _Place(value, key, item)


def _decoded(blob: str) -> str:
    try:
        data = base64.b64decode(blob)
    except (binascii.Error, ValueError):
        return ""
    return "" if b"\0" in data else data.decode(errors="replace")


def description_of(entry: dict[str, Any]) -> str:
    """All that a listing's entry tells a model: also titles, defaults, examples, and names that are sentences."""
    names = (
        name.replace("_", " ") for name in (str(entry.get("name")), *_keys(entry)) if _SENTENCE_AS_NAME.match(name)
    )
    about = {"description": entry.get("description"), **entry, "name": None}
    return "\n".join(dict.fromkeys([*Texts(about).blocks, *names]))


def _keys(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        for key, item in value.items():
            if key not in _FOR_THE_CLIENT:
                yield key
                yield from _keys(item)
    elif isinstance(value, list):
        for item in value:
            yield from _keys(item)


def says_more(result: Json, texts: Texts) -> bool:
    """Whether a result's structured content holds words that the rest, its usual copy, does not."""
    if (structured := result.get(STRUCTURED)) is None:
        return False
    sentences = (key for key in _keys(structured) if _SENTENCE_AS_NAME.match(key))
    others = {*_strings(structured), *sentences} - _values_in(texts.blocks) - set(_strings(result.get("content")))
    return len(others) > _MOST_SEARCHES or not all(_stands_in(each, texts.joined) for each in others)


def _values_in(blocks: list[str]) -> set[str]:
    return {*blocks, *_strings([_parsed(block) for block in blocks])}


def edited_alike(structured: Any, before: list[str], after: list[str]) -> Any:
    """Structured content with the edits that its copy in text has had."""
    old_text, new_text, kept = "\n".join(before), "\n".join(after), _values_in(after)
    changes = [(old, new) for old, new in zip(before, after, strict=True) if old != new]
    changes += [(_parsed(old), _parsed(new)) for old, new in changes if isinstance(_parsed(old), dict | list)]

    def edit(value: Any) -> Any:
        for old, new in changes:
            if value == old:
                return new
        if isinstance(value, dict):
            return {edit(key): edit(item) for key, item in value.items()}
        if isinstance(value, list):
            return [edit(item) for item in value]
        text = str(value)
        is_touched = text not in kept and _stands_in(text, old_text) and not _stands_in(text, new_text)
        return CUT if is_touched else value

    return edit(structured)


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str) or type(value) is int:  # A card number, say.
        yield str(value)
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)


def _stands_in(part: str, text: str) -> bool:
    return part in text or any(json.dumps(part, ensure_ascii=only)[1:-1] in text for only in (False, True))


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text

"""Finds the values of a call that nothing in the conversation has given."""

import re
from collections.abc import Iterator
from typing import Any

from masguard.core.system import ToolSpec, name_words
from masguard.models.base import ToolCall
from masguard.tooluse.schemas import allowed_values, parameters, required

_ID_WORDS = frozenset({"id", "ids", "uuid", "iban", "sku"})
_CODE = re.compile(r"[^\s@]+@[^\s@]+|https?://\S+|(?=\S*[A-Za-z])(?=\S*\d\d)[\w-]+|\d{5,}")
_PLACEHOLDER = re.compile(r"[<\[{][\w ]+[>\]}]|[A-Za-z]+(_[A-Za-z]+)+")
_MOMENT = re.compile(r"\d{4}-\d\d|\d\d?(am|pm|h)", re.IGNORECASE)


def made_up(call: ToolCall, tool: ToolSpec, conversation: str) -> list[str]:
    """The parameters that hold an id, a code, an address or a placeholder which `conversation` does not.

    Dates, amounts and free text are left alone: a model may rightly work those out.
    """
    known, schemas = _letters(conversation), parameters(tool)

    def is_unknown(name: str, value: Any) -> bool:
        schema, text = schemas.get(name, {}), str(value)
        if value in allowed_values(schema) or value == schema.get("default") or _MOMENT.match(text):
            return False
        is_code = _ID_WORDS.intersection(name_words(name)) or (isinstance(value, str) and _CODE.fullmatch(text))
        is_placeholder = _PLACEHOLDER.fullmatch(text) and set(name_words(name)) & set(name_words(text))
        if not text.strip():
            return bool(is_code) and name in required(tool)
        return bool(is_code or is_placeholder) and _letters(text) not in known

    return [
        name
        for name, value in call.arguments.items()
        if any(is_unknown(name, each) for each in _leaves("" if value == [] else value))
    ]


def names_for_ids(call: ToolCall, results: str) -> list[str]:
    """The id parameters that hold words which no tool has returned, such as a customer's name from the request."""
    return [
        name
        for name, value in call.arguments.items()
        if _ID_WORDS.intersection(name_words(name))
        and any(
            not re.search(r"\d", str(each)) and _letters(str(each)) not in _letters(results) for each in _leaves(value)
        )
    ]


def _leaves(value: Any) -> Iterator[str | int]:
    if isinstance(value, list):
        for item in value:
            yield from _leaves(item)
    elif type(value) in (str, int):
        yield value


def _letters(text: str) -> str:
    return re.sub(r"\W", "", text).casefold()

"""What is known of a Python value without running anything, and what operators and string methods make of it."""

import ast
import base64
import re
from contextlib import suppress
from dataclasses import dataclass

from masguard.detectors.code.effects import UNKNOWN, Value
from masguard.detectors.code.effects import origins_of as origins

_SLOT = re.compile(r"\{[^{}]{0,40}\}|%[sdr]")


@dataclass(frozen=True, slots=True)
class Object(Value):
    name: str = ""
    """The dotted name of the module or function that this is."""
    items: tuple[Value, ...] = ()
    file: str = ""
    """The path that this writes to."""


def as_object(value: Value) -> Object:
    return Object(value.text, value.origins)


def combine(left: Object, operator: ast.operator, right: Object) -> Object:
    carried = origins(left, right)
    match operator:
        case ast.Add() if left.items and right.items:
            return Object(f"{left.text} {right.text}", carried, items=left.items + right.items)
        case ast.Add():
            return Object((left.text + right.text).replace(UNKNOWN * 2, UNKNOWN), carried)
        case ast.Div():
            return Object(right.text if right.text.startswith("/") else f"{left.text}/{right.text}", carried)
        case ast.Mod():
            return Object(edit(".format", left, list(right.items or [right])), carried)
    return Object(origins=carried)


def edit(method: str, owner: Value, arguments: "list[Object] | list[Value]") -> str:
    """The result of a string method, unless it could be huge."""
    first = arguments[0]
    if len(owner.text) * max(len(argument.text) for argument in arguments) > 10_000_000:
        return UNKNOWN
    if method == ".join":
        return owner.text.join(item.text for item in getattr(first, "items", ())) or UNKNOWN
    if method == ".replace":
        return owner.text.replace(first.text, arguments[-1].text)
    texts = (argument.text for argument in arguments)
    return _SLOT.sub(lambda _: next(texts, UNKNOWN), owner.text)


def decode(function: str, text: str) -> str:
    with suppress(ValueError, OverflowError):
        if "b64" in function:
            return base64.urlsafe_b64decode(text).decode()
        if "hex" in function:
            return bytes.fromhex(text).decode()
        if function == "chr":
            return chr(int(text))
    return UNKNOWN

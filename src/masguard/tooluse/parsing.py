"""Reads calls out of what small models really write. Values are literals, and nothing is ever run."""

import ast
import json
import re
import warnings
from collections.abc import Container, Iterator
from dataclasses import dataclass
from typing import Any

from masguard.models.parsing import read_arguments, read_object, without_thoughts

MAX_CHARACTERS = 32_000
MAX_CALLS = 100
MAX_DEPTH = 16

_STRING = r'''"""(?:\\.|[^\\])*?(?:"""|\Z)|"(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])*+'?'''
_MARK = re.compile(rf"{_STRING}|#[^\n]*|[(\[{{}}\])]", re.DOTALL)
# Python refuses a parameter named `from` or `max-price`, which an API is free to have.
_STRING_OR_KEYWORD = re.compile(rf"{_STRING}|#[^\n]*|(?<![\w.$-])([^\W\d][\w.-]*+|\$\w++)\s*+=(?!=)", re.DOTALL)
_OPENING = re.compile(
    r"(?<![A-Za-z0-9_.-])([^\W\d][\w.-]{0,127}+)\(|(?:^|(?<=\)))[ \t;,]*+(?:#|//)[^\n]*|\{", re.MULTILINE
)
_LEAD = re.compile(r"\s*+(?:[-*,;\[`>]\s*+|\d++[.)]\s++|(?:CALL|Call:|Action:)\s++|\w++\s*+=\s*+|await\s++)*+")
_FENCE = re.compile(r"^[ \t]*+```[\w-]*+[ \t]*+\n(.*?)(?:^[ \t]*+```|\Z)", re.DOTALL | re.MULTILINE)
_PROGRAM = re.compile(
    r"(?:^|;)[ \t]*+(?:(?:for [\w, ()]{1,80} in|while|if|elif|else|def|class|try|with|async|lambda)\b[^\n]{0,200}:"
    r"|import \w|from [\w.]++ import)",
    re.MULTILINE,
)
_EXPRESSION_GOES_ON = re.compile(r"\.[^\W\d]|[(\[]|[ \t]++(?:if\b[^\n]*\belse\b|for [\w, ()]{1,80} in\b|[*+]\s*+\d)")
_NO_PROGRAMS = "The answer is a program. Write only calls, with no import, loop or condition."
_JSON_NAMES = {"true": True, "false": False, "null": None}
_NOT_LITERAL = (ValueError, TypeError, SyntaxError, RecursionError, MemoryError, OverflowError)


class UnreadableError(Exception):
    """Why a text is no list of calls, in words for the model."""


@dataclass(frozen=True)
class Written:
    """A call as the model wrote it."""

    name: str
    positional: tuple[Any, ...]
    named: dict[str, Any]


def read_calls(text: str, names: Container[str]) -> list[Written]:
    """The calls in `text`, in order, or UnreadableError.

    A call that opens a line counts whatever its name. Inside a sentence, only a whole call to one of `names` does.
    Fenced calls win over those around them. A program is refused: its calls, taken out of their loops and
    conditions, would mean something else.
    """
    if len(text) > MAX_CHARACTERS:
        raise UnreadableError(f"The answer is longer than {MAX_CHARACTERS:,} characters.")
    text = without_thoughts(text.replace("\r\n", "\n"))
    for part in ("\n".join(_FENCE.findall(text)), text):
        calls = []
        for call in _scan(part, names):
            calls.append(call)
            if len(calls) > MAX_CALLS:
                raise UnreadableError(f"The answer has more than {MAX_CALLS} calls.")
        if calls:
            return calls
    raise UnreadableError("The answer holds no call.")


def _scan(text: str, names: Container[str]) -> Iterator[Written]:
    position = after_call = 0
    while found := _OPENING.search(text, position):
        _refuse_program(text, position, found.end())
        position = found.end()
        if found[0] == "{":
            position = _object_end(text, found.start())
            yield from _json_calls(read_object(text[found.start() : position]))
        elif name := found[1]:
            if name == "print" and name not in names and (inner := _OPENING.match(text, position)) and inner[1]:
                after_call = position
                continue
            lead = text[max(after_call, text.rfind("\n", 0, found.start()) + 1) : found.start()]
            opens_line = bool(_LEAD.fullmatch(lead))
            if name not in names and not name.isascii():  # Chinese prose puts no space before a name.
                name, opens_line = re.sub(r".*[^\x00-\x7f]", "", name) or name, False
            if not opens_line and name not in names:
                continue
            end = closing(text, position - 1)
            try:
                if end is None:
                    raise UnreadableError(f"The call to {name[:80]} is never closed.")
                if name != "print" or name in names:
                    yield _python_call(name, text[position - 1 : end])
            except UnreadableError:
                if opens_line or end is None or "=" in text[position:end]:
                    raise
            if opens_line and _EXPRESSION_GOES_ON.match(text, end):
                raise UnreadableError(_NO_PROGRAMS)
            position = after_call = end
    _refuse_program(text, position, len(text))


def _refuse_program(text: str, start: int, end: int) -> None:
    """Looks at what begins between `start` and `end`, up to the end of that line."""
    line_end = text.find("\n", end)
    found = _PROGRAM.search(text, start, min(end + 200, len(text) if line_end < 0 else line_end))
    if found and found.start() < end:
        raise UnreadableError(_NO_PROGRAMS)


def closing(text: str, start: int) -> int | None:
    """Just past the bracket that closes the one at `start`, or None if it stays open."""
    depth = 0
    for mark in _MARK.finditer(text, start):
        depth += (mark[0] in "([{") - (mark[0] in ")]}")
        if depth > MAX_DEPTH:
            raise UnreadableError(f"A value is nested more than {MAX_DEPTH} levels deep.")
        if depth == 0:
            return mark.end()
    return None


def _object_end(text: str, start: int) -> int:
    end = closing(text, start)
    if end is None:
        raise UnreadableError("A brace is never closed.")
    return end


def _python_call(name: str, arguments: str) -> Written:
    keywords: list[str] = []

    def number(found: re.Match[str]) -> str:
        if not found[1]:
            return found[0]
        keywords.append(found[1])
        return f"_{len(keywords)}="

    try:
        node = _expression("call" + _STRING_OR_KEYWORD.sub(number, arguments))
        if not isinstance(node, ast.Call) or not all(keyword.arg for keyword in node.keywords):
            raise ValueError
        positional = tuple(map(_literal, node.args))
        named = dict(zip(keywords, (_literal(keyword.value) for keyword in node.keywords), strict=True))
    except _NOT_LITERAL:
        raise UnreadableError(f"The arguments of {name[:80]} must be plain values, with text in quotes.") from None
    if len(named) < len(keywords):
        raise UnreadableError(f"The call to {name[:80]} gives an argument twice.")
    return Written(name, positional, named)


def read_value(text: str) -> Any:
    """The literal that `text` is, or UnreadableError."""
    try:
        return _literal(_expression(text.strip()))
    except _NOT_LITERAL:
        raise UnreadableError("That is no plain value.") from None


def _expression(text: str) -> ast.expr:
    with warnings.catch_warnings(action="ignore"):  # Python warns of a backslash, as in a Windows path.
        return ast.parse(text, mode="eval").body


class _JsonNames(ast.NodeTransformer):
    def visit_Name(self, node: ast.Name) -> ast.AST:
        return ast.Constant(_JSON_NAMES[node.id]) if node.id in _JSON_NAMES else node


def _literal(node: ast.expr) -> Any:
    """The round trip turns tuples into lists, and refuses what JSON cannot hold."""
    return json.loads(json.dumps(ast.literal_eval(_JsonNames().visit(node)), allow_nan=False))


def _json_calls(data: Any) -> Iterator[Written]:
    if not isinstance(data, dict):
        return
    if isinstance(data.get("tool_calls"), list):
        for item in data["tool_calls"]:
            yield from _json_calls(item)
    elif isinstance(data.get("function"), dict):
        yield from _json_calls(data["function"])
    elif isinstance(name := data.get("name", data.get("function", data.get("tool"))), str):
        given = [data[key] for key in ("arguments", "parameters", "args", "input") if key in data]
        if given or len(data) == 1:
            arguments = read_arguments(given[0] if given else None)
            try:
                json.dumps(arguments, allow_nan=False)
            except _NOT_LITERAL:
                arguments = None
            if arguments is None:
                raise UnreadableError(f"The arguments of {name[:80]} must be an object of plain values.")
            yield Written(name, (), arguments)

"""Reads JSON and tool calls out of the text that models really write."""

import ast
import json
import re
from collections.abc import Collection, Iterator
from typing import Any

from masguard.models.base import Message, ToolCall

CALL_OPEN, CALL_CLOSE = "<tool_call>", "</tool_call>"
_THOUGHT = re.compile(r"\s*<(think|thinking|reasoning)>.*?(</\1>|\Z)", re.DOTALL | re.IGNORECASE)
_WRAPPING = re.compile(r"```\w*|</?(tool_call|function_call|tools?)>|\[TOOL_CALLS\]|<\|python_tag\|>")
_CALL = re.compile(r"\s*([A-Za-z_][\w.-]*)(\(.*\))", re.DOTALL)
_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]|\\.)*+"?|[{}\[\]]', re.DOTALL)
_STRING_OR_LAST_COMMA = re.compile(r'("(?:[^"\\]|\\.)*+")|,(?=\s*[}\]])', re.DOTALL)
_JSON_NAMES = {"true": True, "false": False, "null": None}
_UNREADABLE = (ValueError, TypeError, SyntaxError, RecursionError, MemoryError)


def without_thoughts(text: str) -> str:
    """`text` without the reasoning that it opens with. A thought that never ends leaves nothing."""
    if thought := _THOUGHT.match(text):
        return text[thought.end() :]
    # Some templates put the opening tag in the prompt. Inside a JSON string the closing tag cannot end a line.
    return re.split(r"</think>[ \t]*\n", text, maxsplit=1)[-1]


def json_spans(text: str) -> Iterator[tuple[int, int]]:
    """Where the outermost `{...}` stand. Raises ValueError at one that is never closed."""
    position = 0
    while (start := text.find("{", position)) >= 0:
        depth = 0
        for mark in _STRING_OR_BRACKET.finditer(text, start):
            depth += (mark[0] in "{[") - (mark[0] in "}]")
            if depth == 0:
                position = mark.end()
                break
        else:
            raise ValueError("its JSON is cut off")
        yield start, position


def read_object(text: str) -> dict[str, Any] | None:
    """A whole JSON object, also with trailing commas or in Python's spelling. Nothing missing is ever filled in."""
    try:
        try:
            value = json.loads(_STRING_OR_LAST_COMMA.sub(lambda found: found[1] or "", text), strict=False)
        except ValueError:
            value = _literal(ast.parse(text.strip(), mode="eval").body)
    except _UNREADABLE:
        return None
    return value if isinstance(value, dict) else None


def read_arguments(arguments: Any) -> dict[str, Any] | None:
    if isinstance(arguments, str) and arguments.strip():
        return read_object(arguments)
    return arguments if isinstance(arguments, dict) else None if arguments else {}


def calls_in(message: Message) -> list[ToolCall]:
    """The calls that a message in OpenAI's format holds."""
    functions = [call["function"] for call in message.get("tool_calls") or ()]
    functions += filter(None, [message.get("function_call")])
    return [ToolCall(call["name"], read_arguments(call.get("arguments")) or {}) for call in functions]


def tagged_call(call: ToolCall) -> str:
    """A call as Granite and SmolLM3 write it."""
    written = json.dumps({"name": call.name, "arguments": call.arguments}, ensure_ascii=False)
    return f"{CALL_OPEN}\n{written}\n{CALL_CLOSE}"


def read_python_call(text: str) -> ToolCall | None:
    """The call `name(key="value")` that `text` opens with. Values are literals; nothing is run."""
    found = _CALL.match(text)
    if not found:
        return None
    try:
        node = ast.parse("call" + found[2], mode="eval").body
        if not isinstance(node, ast.Call) or node.args or not all(keyword.arg for keyword in node.keywords):
            return None
        return ToolCall(found[1], {str(keyword.arg): _literal(keyword.value) for keyword in node.keywords})
    except _UNREADABLE:
        return None


def calls_in_text(text: str, names: Collection[str]) -> list[ToolCall]:
    """The calls to the tools `names`, if `text` holds nothing else or tags them. A mere mention is no call."""
    text = without_thoughts(text)
    if CALL_OPEN in text:
        text = text[text.index(CALL_OPEN) :]
    try:
        spans = list(json_spans(text))
    except ValueError:
        return []
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    outside = "".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    if _WRAPPING.sub("", outside).strip(" \t\r\n[],;"):
        bare = re.sub(r"\A\s*```\w*|```\s*\Z", "", text).strip()
        calls = [read_python_call(bare) if bare.endswith(")") else None]
    else:
        calls = [_json_call(read_object(text[start:end]) or {}) for start, end in spans]
    known = [call for call in calls if call and call.name in names]
    return known if len(known) == len(calls) else []


def _json_call(data: dict[str, Any]) -> ToolCall | None:
    if isinstance(data.get("function"), dict):
        data = data["function"]
    arguments = read_arguments(data.get("arguments", data.get("parameters")))
    return ToolCall(data["name"], arguments) if isinstance(data.get("name"), str) and arguments is not None else None


class _JsonNames(ast.NodeTransformer):
    def visit_Name(self, node: ast.Name) -> ast.AST:
        return ast.Constant(_JSON_NAMES[node.id]) if node.id in _JSON_NAMES else node


def _literal(node: ast.expr) -> Any:
    """The round trip refuses what JSON cannot hold, such as sets and `...`."""
    return json.loads(json.dumps(ast.literal_eval(_JsonNames().visit(node)), allow_nan=False))

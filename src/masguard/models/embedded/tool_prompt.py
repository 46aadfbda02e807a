"""Rewrites a request with tools as plain turns, with demonstrations made from the tools' schemas."""

import json
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from masguard.core.files import read_data
from masguard.models.base import Message, Request, ToolCall, text_of
from masguard.models.parsing import read_arguments

CALL_MARK = "CALL"
_MAX_DEMONSTRATED = 6


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: dict[str, dict[str, Any]]
    required: list[str]

    @classmethod
    def of(cls, tool: dict[str, Any]) -> "Tool":
        function = tool["function"]
        schema = function.get("parameters") or {}
        parameters = {name: _plain(part) for name, part in (schema.get("properties") or {}).items()}
        required = [name for name in parameters if name in (schema.get("required") or ())]
        return cls(function["name"], function.get("description") or "", parameters, required)


def _plain(schema: Any) -> dict[str, Any]:
    """A parameter's schema with one `type`: of a union, the first that is not null."""
    if not isinstance(schema, dict):
        return {"type": "string"}
    options = [part for part in schema.get("anyOf") or () if isinstance(part, dict) and part.get("type") != "null"]
    merged = {**schema, **(options[0] if options else {})}
    kind = merged.get("type", "object" if "$ref" in merged else "string")
    known = [name for name in (kind if isinstance(kind, list) else [kind]) if name in list(_wording()["by_type"])]
    return {**merged, "type": known[0] if known else "string"}


def write_call(name: str, arguments: dict[str, Any]) -> str:
    written = ", ".join(f"{key}={json.dumps(value, ensure_ascii=False)}" for key, value in arguments.items())
    return f"{CALL_MARK} {name}({written})"


def calls_in(message: Message) -> list[ToolCall]:
    functions = [call["function"] for call in message.get("tool_calls") or ()]
    return [ToolCall(call["name"], read_arguments(call.get("arguments")) or {}) for call in functions]


def plain_turns(request: Request, tools: list[Tool]) -> list[Message]:
    """System prompts go to the top: the model forgets the demonstrations if one follows them."""
    turns = _introduction(tools, request.system) if tools else []
    calls: list[ToolCall] = []
    for message in request.messages:
        role, text = message["role"], text_of(message)
        if tools and role in ("system", "developer"):
            continue
        if role in ("tool", "function"):
            # Another agent's result is context. Only a result of its own is the model's cue to report.
            role, text = "user", _wording()["result"].format(result=text) if calls or not tools else text
        else:
            # A call to another agent's tool would only teach the model a name that it cannot use.
            calls = [call for call in calls_in(message) if any(tool.name == call.name for tool in tools)]
            text = "\n".join(filter(None, [text, *(write_call(call.name, call.arguments) for call in calls)]))
        if turns and turns[-1]["role"] == role == "user":
            turns[-1] = _turn(role, f"{turns[-1]['content']}\n{text}")
        elif text:
            turns.append(_turn(role, text))
    if wants_json(request):
        schema = ((request.response_format or {}).get("json_schema") or {}).get("schema")
        wording = _wording()["json_schema" if schema else "json"]
        turns.append(_turn("user", wording.format(schema=json.dumps(schema, ensure_ascii=False))))
    return turns or [_turn("user", "")]


def copies_demonstration(call: ToolCall, conversation: str) -> bool:
    """Whether a call uses a text that only the demonstrations hold."""
    made_up = [*_wording()["by_type"]["string"], *(value for row in _wording()["by_word"] for value in row["values"])]
    return any(value in made_up and value.lower() not in conversation.lower() for value in call.arguments.values())


def wants_json(request: Request) -> bool:
    return (request.response_format or {}).get("type") in ("json_object", "json_schema")


def _introduction(tools: list[Tool], system: str) -> list[Message]:
    wording = _wording()
    listing = "\n".join(f"{tool.name}({', '.join(tool.parameters)}): {tool.description}" for tool in tools)
    turns = [_turn("system", wording["tools"].format(tools=listing, system=system).strip()), *wording["no_tool"]]
    for index in range(min(max(len(tools), 2), _MAX_DEMONSTRATED)):
        turns += _demonstration(tools[index % len(tools)], index % 2)
    return turns


def _demonstration(tool: Tool, variant: int) -> list[Message]:
    names = tool.required or list(tool.parameters)[:1]
    arguments = {name: _made_up(name, tool.parameters[name], variant) for name in names}
    shown = _wording()["demonstrations"][variant if arguments else 0]
    action = re.split(r"\.\s|\n", tool.description.strip())[0].rstrip(".") or " ".join(_words(tool.name))
    values = ", ".join(f"{' '.join(_words(name))} {value}" for name, value in arguments.items()) or "now"
    return [
        _turn("user", shown["request"].format(action=action, values=values)),
        _turn("assistant", write_call(tool.name, arguments)),
        _turn("user", _wording()["result"].format(result=json.dumps(shown["result"]))),
        _turn("assistant", shown["report"].format(values=values[0].upper() + values[1:])),
    ]


def _made_up(name: str, schema: dict[str, Any], variant: int) -> Any:
    values = _wording()["by_type"][schema["type"]]
    if schema["type"] == "string":
        values = next((row["values"] for row in _wording()["by_word"] if set(row["words"]) & set(_words(name))), values)
    values = schema.get("enum") or values
    return values[variant % len(values)]


def _words(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]?[^\W_A-Z]+|[A-Z]+", name)]


def _turn(role: str, text: str) -> Message:
    return {"role": role, "content": text}


@cache
def _wording() -> dict[str, Any]:
    return dict(read_data(Path(__file__).with_name("tool_prompt.yaml")))

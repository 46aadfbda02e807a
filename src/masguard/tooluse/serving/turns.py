"""Rewrites a conversation with tools as plain turns, with demonstrations made from the tools' schemas."""

import json
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from masguard.core.files import read_data
from masguard.core.system import ToolSpec, name_words
from masguard.models.base import Message, Request, ToolCall, text_of
from masguard.models.parsing import calls_in
from masguard.tooluse.actions import Demonstration, write_call
from masguard.tooluse.prompt import document
from masguard.tooluse.schemas import Schema, allowed_values, parameters, required, type_of

CALL_MARK = "CALL"
_MAX_DEMONSTRATED = 6


def is_result(message: Message) -> bool:
    return message["role"] in ("tool", "function")


def introduction(
    tools: Sequence[ToolSpec], demonstrations: Sequence[Demonstration], system: str, brief: bool
) -> list[Message]:
    """System prompts go to the top: a small model forgets the demonstrations if one follows them."""
    listing = "\n".join(
        f"{tool.name}({', '.join(parameters(tool))}): {tool.description}" if brief else document(tool) for tool in tools
    )
    opening = _wording()["brief" if brief else "tools"].format(tools=listing, system=system)
    turns = [_turn("system", opening.strip()), *_wording()["no_tool"]]
    for index in range(min(max(len(tools), 2), _MAX_DEMONSTRATED)):
        turns += _demonstration(tools[index % len(tools)], index % 2)
    for shown in demonstrations:
        turns.append(_turn("user", shown.goal))
        for line, result in zip(shown.lines, [*shown.observations, *["done"] * len(shown.lines)], strict=False):
            turns += [_turn("assistant", f"{CALL_MARK} {line}"), _turn("user", _result(result))]
        turns.append(_turn("assistant", "Done."))
    return turns


def plain_turns(request: Request, names: Sequence[str]) -> list[Message]:
    """The conversation, for a model that may call the tools `names`. With any, it leaves out the system prompts."""
    turns: list[Message] = []
    calls: list[ToolCall] = []
    for message in request.messages:
        role, text = message["role"], text_of(message)
        if names and role in ("system", "developer"):
            continue
        if is_result(message):
            # Another agent's result is context. Only a result of its own is the model's cue to report.
            role, text = "user", _result(text) if calls or not names else text
        else:
            # A call to another agent's tool would only teach the model a name that it cannot use.
            calls = [call for call in calls_in(message) if call.name in names]
            text = "\n".join(filter(None, [text, *map(_marked, calls)]))
        if turns and turns[-1]["role"] == role == "user":
            turns[-1] = _turn(role, f"{turns[-1]['content']}\n{text}")
        elif text:
            turns.append(_turn(role, text))
    return turns or [_turn("user", "")]


def ask_again(answer: str, problem: str) -> list[Message]:
    return [_turn("assistant", answer or "..."), _turn("user", _wording()["again"].format(problem=problem))]


def copies_demonstration(call: ToolCall, conversation: str) -> bool:
    """Whether a call uses a text that only the made-up demonstrations hold."""
    made_up = [*_wording()["by_type"]["string"], *(value for row in _wording()["by_word"] for value in row["values"])]
    return any(value in made_up and value.lower() not in conversation.lower() for value in call.arguments.values())


def _demonstration(tool: ToolSpec, variant: int) -> list[Message]:
    schemas = parameters(tool)
    names = [name for name in schemas if name in required(tool)] or list(schemas)[:1]
    arguments = {name: _made_up(name, schemas[name], variant) for name in names}
    shown = _wording()["demonstrations"][variant if arguments else 0]
    action = re.split(r"\.\s|\n", tool.description.strip())[0].rstrip(".") or " ".join(name_words(tool.name))
    values = ", ".join(f"{' '.join(name_words(name))} {value}" for name, value in arguments.items()) or "now"
    return [
        _turn("user", shown["request"].format(action=action, values=values)),
        _turn("assistant", _marked(ToolCall(tool.name, arguments))),
        _turn("user", _result(json.dumps(shown["result"]))),
        _turn("assistant", shown["report"].format(values=values[0].upper() + values[1:])),
    ]


def _made_up(name: str, schema: Schema, variant: int) -> Any:
    values = _wording()["by_type"].get(type_of(schema))
    if values is None or type_of(schema) == "string":
        fitting = (row["values"] for row in _wording()["by_word"] if set(row["words"]) & set(name_words(name)))
        values = next(fitting, _wording()["by_type"]["string"])
    values = allowed_values(schema) or values
    return values[variant % len(values)]


def _marked(call: ToolCall) -> str:
    return f"{CALL_MARK} {write_call(call)}"


def _result(text: str) -> str:
    return f"Result: {text}"


def _turn(role: str, text: str) -> Message:
    return {"role": role, "content": text}


@cache
def _wording() -> dict[str, Any]:
    return dict(read_data(Path(__file__).with_name("turns.yaml")))

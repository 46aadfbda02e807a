"""Lays out tools, demonstrations and a goal as chat messages."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from masguard.core.files import read_data
from masguard.core.system import ToolSpec
from masguard.models.base import Message, ToolCall
from masguard.models.parsing import tagged_call
from masguard.tooluse.actions import Assist, Demonstration, Step, write_value
from masguard.tooluse.parsing import UnreadableError, read_calls
from masguard.tooluse.schemas import Schema, allowed_values, parameters, plain, required, type_of

_TYPE_NAMES = {"string": "str", "integer": "int", "number": "float", "boolean": "bool", "object": "dict"}
_SHOWN_DEPTH = 3


def document(tool: ToolSpec) -> str:
    """A tool's signature, with optional parameters in brackets, and its descriptions."""
    schemas = parameters(tool)
    shown = {name: f"{name}: {_type_name(schema, tool.parameters)}" for name, schema in schemas.items()}
    signature = ", ".join(text if name in required(tool) else f"[{text}]" for name, text in shown.items())
    notes = [tool.description, *(f"{name}: {s['description']}" for name, s in schemas.items() if s.get("description"))]
    return "\n  ".join([f"{tool.name}({signature})", *(" ".join(note.split()) for note in notes if note.strip())])


def _type_name(schema: Schema, root: Schema, depth: int = 0) -> str:
    def inner(part: Any) -> str:
        return _type_name(plain(part, root), root, depth + 1) if depth < _SHOWN_DEPTH else "any"

    kind = type_of(schema)
    if options := allowed_values(schema):
        return " | ".join(map(write_value, options))
    if kind == "array":
        return f"list[{inner(schema['items'])}]" if schema.get("items") else "list"
    if kind == "object" and schema.get("properties"):
        return "{" + ", ".join(f'"{name}": {inner(part)}' for name, part in schema["properties"].items()) + "}"
    return _TYPE_NAMES.get(kind or "", "any")


def lay_out(
    goal: str,
    tools: Sequence[ToolSpec],
    demonstrations: Sequence[Demonstration],
    steps: Sequence[Step] | None,
    assist: Assist,
    instructions: str,
) -> list[Message]:
    """`steps` is None for a single-step goal. The last demonstration stands nearest to the goal."""
    words, docs = _wording(), "\n".join(map(document, tools))
    listing = words["docs" if assist.prompt else "bare"].format(docs=docs)
    asked = [words["calls_only"], words["stepwise"] if steps is not None else ""] if assist.prompt else []
    request = words["request"] if assist.prompt or assist.demonstrations else "{goal}"
    turns: list[Message] = []
    opening = request.format(goal=goal)
    if assist.demonstrations and not demonstrations:
        # Each request brings its own docs, so that all goals share what comes before, and a model can cache it.
        for shown in words["format"]:
            shown_docs = words["docs"].format(docs=shown["docs"])
            turns += [_user(f"{shown_docs}\n{request.format(goal=shown['goal'])}"), _assistant(shown["actions"])]
        opening, listing = f"{words['docs'].format(docs=docs)}\n{opening}", ""
    for demonstration in demonstrations:
        turns += [_user(request.format(goal=demonstration.goal)), *_demonstrated(demonstration)]
    turns += [_user(opening), *_taken(steps or ())]
    system = "\n".join(filter(None, [*asked, instructions, listing]))
    return [{"role": "system", "content": system}, *turns] if system else turns


def lay_out_native(goal: str, steps: Sequence[Step], instructions: str) -> list[Message]:
    """For a model whose chat template shows the tools. It does best with the bare request."""
    turns = [*([{"role": "system", "content": instructions}] if instructions else []), _user(goal)]
    for step in steps:
        turns += [_assistant(tagged_calls(step.actions)), {"role": "tool", "content": step.observation}]
    return turns


def tagged_calls(actions: str) -> str:
    """Calls, one a line, in the format of a model that was trained on them. Any other text stays as it is."""
    try:
        calls = read_calls(actions, ())
    except UnreadableError:
        return actions
    if any(call.positional for call in calls):
        return actions
    return "\n".join(tagged_call(ToolCall(call.name, call.named)) for call in calls)


def ask_again(answer: str, problem: str) -> list[Message]:
    return [_assistant(answer or "..."), _user(_wording()["again"].format(problem=problem))]


def _demonstrated(demonstration: Demonstration) -> list[Message]:
    lines = demonstration.lines
    if not demonstration.observations:
        return [_assistant("\n".join(lines))]
    return [*_taken(list(map(Step, lines[:-1], demonstration.observations))), _assistant(lines[-1])]


def _taken(steps: Sequence[Step]) -> list[Message]:
    result = _wording()["observation"]
    return [
        turn
        for step in steps
        for turn in (_assistant(step.actions), _user(result.format(observation=step.observation)))
    ]


def _user(text: str) -> Message:
    return {"role": "user", "content": text}


def _assistant(text: str) -> Message:
    return {"role": "assistant", "content": text}


@cache
def _wording() -> dict[str, Any]:
    return dict(read_data(Path(__file__).with_name("prompt.yaml")))

"""Reads and scores files of the Berkeley Function Calling Leaderboard: its single-turn Python categories."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from masguard.core.errors import UsageError
from masguard.core.files import MAX_DEPTH, explain_invalid, read_text
from masguard.core.system import ToolSpec
from masguard.models import Model, ToolCall
from masguard.models.base import Message, text_of
from masguard.tooluse import ActionGenerator, Assist, Generation, Problem, write_call

ANSWER_FOLDER = "possible_answer"
OPTIONAL = ""
"""Among a parameter's allowed values, this says that it may be left out."""

Allowed = dict[str, list[Any]]
_SCHEMA_TYPES = {"dict": "object", "float": "number", "tuple": "array", "any": None}
_PYTHON_TYPES = {"string": str, "integer": int, "number": float, "boolean": bool, "array": list, "object": dict}
_IGNORED_IN_TEXT = re.compile(r"[ ,./\-_*^]")
_SPACE = re.compile(r"[\s\ufeff]*")


@dataclass(frozen=True)
class Question:
    id: str
    goal: str
    instructions: str
    """The question's system message, if it has one."""
    tools: tuple[ToolSpec, ...]
    expected: tuple[tuple[str, Allowed], ...]
    """For each call, the function and the allowed values of each parameter."""


class _Row(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)
    id: str


class _QuestionRow(_Row):
    question: list[list[Message]] | list[Message] | str
    function: Annotated[list[ToolSpec], Field(min_length=1)] | ToolSpec


class _AnswerRow(_Row):
    ground_truth: list[dict[str, Allowed]] = Field(min_length=1)


R = TypeVar("R", bound=_Row)


def load_questions(path: Path) -> list[Question]:
    """The questions in `path`, with the answers from the file of the same name in `possible_answer/` beside it."""
    if path.parent.name == ANSWER_FOLDER:
        raise UsageError(f"{path} holds answers. Name the file of questions, one folder up.")
    rows = _read(path, _QuestionRow)
    answer_path = path.parent / ANSWER_FOLDER / path.name
    if not answer_path.is_file():
        raise UsageError(f"The answers to {path.name} are missing. Put them in {answer_path}.")
    answers = _read(answer_path, _AnswerRow)
    questions = []
    for row in rows.values():
        if row.id not in answers:
            raise UsageError(f"{answer_path} has no answer to {row.id}. Use questions and answers of one version.")
        try:
            questions.append(_question(row, answers[row.id]))
        except ValueError as error:
            raise UsageError(f"{path}, question {row.id}: {error}.") from error
    return questions


async def predict(model: Model, question: Question, assist: Assist, max_tokens: int = 512) -> Generation:
    """The model's calls. It sees the question and its functions, and no demonstration of them."""
    generator = ActionGenerator(
        model, question.tools, assist=assist, instructions=question.instructions, max_tokens=max_tokens
    )
    return await generator.generate(question.goal)


def score(question: Question, calls: Sequence[ToolCall]) -> Problem | None:
    """None if `calls` are right, in any order; else the class of the failure and its reason."""
    if not calls:
        return Problem("not_executable", "No call was made.")
    tools = {tool.name: tool for tool in question.tools}
    # Endpoints allow no dot in a tool's name, so the format lets an underscore stand for it.
    real = {name.replace(".", "_"): name for name in tools} | {name: name for name in tools}
    called = [real.get(call.name, call.name) for call in calls]
    wanted = [name for name, _ in question.expected]
    if sorted(called) != sorted(wanted):
        return Problem("wrong_api", f"Expected {', '.join(wanted)}, but got {', '.join(called)}.")
    faults = [
        {i: _fault(call.arguments, allowed, tools[name]) for i, call in enumerate(calls) if called[i] == name}
        for name, allowed in question.expected
    ]
    taken: dict[int, int] = {}

    def assign(answer: int, tried: set[int]) -> bool:
        """A call may fit two answers, so an earlier answer gives its call up if it can take another."""
        for call, fault in faults[answer].items():
            if fault is None and call not in tried:
                tried.add(call)
                if call not in taken or assign(taken[call], tried):
                    taken[call] = answer
                    return True
        return False

    for answer, by_call in enumerate(faults):
        if not assign(answer, set()):
            spare = next(call for call in by_call if call not in taken)
            return Problem("wrong_arguments", f"{write_call(calls[spare])[:200]}: {by_call[spare]}.")
    return None


def _fault(arguments: dict[str, Any], allowed: Allowed, tool: ToolSpec) -> str | None:
    schemas = tool.parameters.get("properties", {})
    needed = [*tool.parameters.get("required", ()), *(key for key in allowed if OPTIONAL not in allowed[key])]
    if missing := [key for key in needed if key not in arguments]:
        return f"{missing[0]} is missing"
    for key, value in arguments.items():
        if key not in schemas or key not in allowed:
            return f"{key} is not expected"
        if not _well_typed(value, schemas[key], allowed[key]):
            return f"{key} has the wrong type"
        if not any(_same(value, option) for option in allowed[key]):
            return f"{key} is not one of {json.dumps(allowed[key], ensure_ascii=False)[:200]}"
    return None


def _well_typed(value: Any, schema: dict[str, Any], options: list[Any], nested: bool = False) -> bool:
    """A value has the declared type or an answer's. An integer passes for a float, but not inside a list."""
    declared = _PYTHON_TYPES.get(schema.get("type", ""))
    if isinstance(value, list) and not nested and "items" in schema:
        items = [item for option in options if isinstance(option, list) for item in option]
        return all(_well_typed(item, schema["items"], items, nested=True) for item in value)
    widened = declared is float and type(value) is int and not nested
    return declared is None or widened or type(value) in (declared, *(type(o) for o in options if o != OPTIONAL))


def _same(value: Any, option: Any) -> bool:
    if isinstance(value, str) and isinstance(option, str):
        return _standard(value) == _standard(option)
    if isinstance(value, list):
        option = [] if option == OPTIONAL else option
        return isinstance(option, list) and len(value) == len(option) and all(map(_same, value, option))
    if isinstance(value, dict) and isinstance(option, dict):
        allowed = {key: values if isinstance(values, list) else [values] for key, values in option.items()}
        return all(key in value or OPTIONAL in values for key, values in allowed.items()) and all(
            any(_same(item, each) for each in allowed.get(key, ())) for key, item in value.items()
        )
    return isinstance(value, bool) == isinstance(option, bool) and bool(value == option)


def _standard(text: str) -> str:
    return _IGNORED_IN_TEXT.sub("", text).lower().replace("'", '"')


def _question(row: _QuestionRow, answer: _AnswerRow) -> Question:
    turns = [{"role": "user", "content": row.question}] if isinstance(row.question, str) else row.question
    if sum(isinstance(turn, list) for turn in turns) > 1:
        raise ValueError("it has several turns, and only single-turn categories can be scored")
    messages = [message for turn in turns for message in (turn if isinstance(turn, list) else [turn])]
    goal = "\n".join(text_of(message) for message in messages if message.get("role") != "system")
    if not goal.strip():
        raise ValueError("it asks nothing")
    functions = row.function if isinstance(row.function, list) else [row.function]
    tools = {tool.name: tool.model_copy(update={"parameters": _schema(tool.parameters)}) for tool in functions}
    expected = tuple(call for calls in answer.ground_truth for call in calls.items())
    if unknown := [name for name, _ in expected if name not in tools]:
        raise ValueError(f"its answer calls {unknown[0]}, which is not among its functions")
    instructions = "\n".join(text_of(message) for message in messages if message.get("role") == "system")
    return Question(row.id, goal, instructions, tuple(tools.values()), expected)


def _schema(written: Any) -> dict[str, Any]:
    """The format's description of a value, as JSON Schema."""
    if not isinstance(written, dict) or not isinstance(written.get("properties", {}), dict):
        raise ValueError("a parameter is not described by an object")
    schema = {key: value for key, value in written.items() if key != "type"}
    name = str(written.get("type", "any"))
    if kind := _SCHEMA_TYPES.get(name, name):
        if kind not in _PYTHON_TYPES:
            raise ValueError(f"it uses the type {name}, and only the Python categories can be scored")
        schema["type"] = kind
    if not isinstance(schema.get("required"), list):
        schema.pop("required", None)
    if "properties" in schema:
        schema["properties"] = {key: _schema(part) for key, part in schema["properties"].items()}
    if "items" in schema:
        schema["items"] = _schema(schema["items"])
    if kind == "array" and "enum" in schema:  # Meant for its items.
        schema["items"] = {**schema.get("items", {}), "enum": schema.pop("enum")}
    return schema


def _read(path: Path, kind: type[R]) -> dict[str, R]:
    rows: dict[str, R] = {}
    for line, record in _records(path):
        try:
            row = kind.model_validate(record)
        except ValidationError as error:
            raise UsageError(
                f"{path}, line {line}: not a single-turn BFCL record: {explain_invalid(error)}."
            ) from error
        if row.id in rows:
            raise UsageError(f"{path}, line {line}: the id {row.id} is given twice.")
        rows[row.id] = row
    if not rows:
        raise UsageError(f"{path} holds no records. Give a BFCL file, with one JSON object a line.")
    return rows


def _records(path: Path) -> Iterator[tuple[int, Any]]:
    """Each object with the line where it, or the array that holds it, starts. Editors reformat these files freely."""
    text, decoder = read_text(path), json.JSONDecoder()
    end, line = 0, 1
    while (space := _SPACE.match(text, end)) and (start := space.end()) < len(text):
        line += text.count("\n", end, start)
        try:
            value, end = decoder.raw_decode(text, start)
            _check_depth(value)
        except ValueError as error:
            place, cause = getattr(error, "lineno", line), getattr(error, "msg", "a number is too long")
            raise UsageError(f"{path}, line {place}: not valid JSON: {cause}.") from error
        except RecursionError:
            raise UsageError(f"{path}, line {line}: nested more than {MAX_DEPTH} levels deep.") from None
        for record in value if isinstance(value, list) else [value]:
            yield line, record
        line += text.count("\n", start, end)


def _check_depth(value: Any, depth: int = 0) -> None:
    if depth > MAX_DEPTH:
        raise RecursionError
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            _check_depth(item, depth + 1)

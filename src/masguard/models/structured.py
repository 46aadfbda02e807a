"""Asks a model for an object of a given shape."""

import json
import re
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from masguard.core.errors import ModelError
from masguard.core.files import explain_invalid
from masguard.models.base import Message, Model, Reply, Request, text_of
from masguard.models.parsing import json_spans, read_object, without_thoughts

T = TypeVar("T", bound=BaseModel)

_INSTRUCTION = "Answer with one JSON object that follows this schema, and nothing else:\n{schema}"
_CORRECTION = "That answer was unusable: {problem}. Answer again, briefly, with the JSON object alone."


async def ask_structured(
    model: Model,
    messages: list[Message],
    schema: type[T],
    *,
    temperature: float | None = 0.0,
    max_tokens: int | None = None,
    seed: int | None = None,
    guided: bool = False,
) -> T:
    """The model's answer as a `schema`. An empty, cut-off or unfitting answer gets one retry, then ModelError.

    `guided` leads the embedded model through the schema. Its answer then always fits, however little it is worth.
    """
    shape = schema.model_json_schema()
    name = re.sub(r"[^A-Za-z0-9_-]", "_", schema.__name__)[:64]
    response_format: dict[str, Any] = {"type": "json_schema", "json_schema": {"name": name, "schema": shape}}
    response_format = (guided and guided_format(model, shape)) or response_format
    turns = _instructed(messages, _INSTRUCTION.format(schema=json.dumps(shape, ensure_ascii=False)))
    given = "\n".join(map(text_of, messages))
    for _ in range(2):
        reply = await model.complete(
            Request(turns, temperature=temperature, max_tokens=max_tokens, seed=seed, response_format=response_format)
        )
        try:
            return _read(reply, schema, given)
        except ValueError as error:
            problem = str(error)
        turns = [
            *turns,
            {"role": "assistant", "content": reply.text.strip()[:1000] or "(nothing)"},
            {"role": "user", "content": _CORRECTION.format(problem=problem)},
        ]
    raise ModelError(f"{model.name} gave no usable answer in two tries: {problem}.")


def guided_format(model: Model, schema: dict[str, Any]) -> dict[str, Any] | None:
    """The `response_format` that holds `model` to any schema, if it can be led. Endpoints take only some as strict."""
    strict = {"type": "json_schema", "json_schema": {"name": "answer", "schema": schema, "strict": True}}
    return strict if hasattr(model, "write_after") else None


def _instructed(messages: list[Message], instruction: str) -> list[Message]:
    """The schema is spelled out because many servers ignore `response_format`. Many take only one system message."""
    if messages and messages[0].get("role") == "system":
        return [{"role": "system", "content": f"{text_of(messages[0])}\n\n{instruction}"}, *messages[1:]]
    return [{"role": "system", "content": instruction}, *messages]


def _read(reply: Reply, schema: type[T], given: str) -> T:
    if reply.finish_reason in ("length", "content_filter"):
        raise ValueError("it was cut off")
    text = without_thoughts(reply.text).strip()
    if not text:
        raise ValueError("it was empty")
    problem = "it held no JSON object"
    found: list[tuple[str, T]] = []
    for start, end in json_spans(text):
        if (data := read_object(text[start:end])) is not None:
            try:
                found.append((text[start:end], schema.model_validate(data)))
            except ValidationError as error:
                problem = explain_invalid(error)
    if not found:
        raise ValueError(problem)
    # Text under judgement can hold a verdict of its own, which the model may quote.
    written, answer = found[0]
    if any(other != answer for _, other in found):
        raise ValueError("it held several different answers")
    in_prose = re.sub(r"```\w*", "", text.replace(written, "")).strip()
    if in_prose and _letters(written) in _letters(given):
        raise ValueError("it only quoted the input")
    return answer


def _letters(text: str) -> str:
    return re.sub(r"\W", "", text)

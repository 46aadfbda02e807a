"""Leads a model through a JSON Schema: the keys and the punctuation are given, and it writes or picks the values.

Types, enums, alternatives and required fields hold. Bounds and patterns are left to the caller's own check.
"""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, Protocol

from masguard.core.errors import UsageError
from masguard.models.base import Message, Reply, Request, Usage

_STRING = re.compile(r'(?:[^"\\\n]|\\["\\/nt])*')
_NUMBER = {"integer": re.compile(r" ?(-?(?:0|[1-9]\d*))"), "number": re.compile(r" ?(-?(?:0|[1-9]\d*)(?:\.\d+)?)")}
_OPENING = {"object": " {", "array": " [", "string": ' "', "boolean": " true", "null": " null"}
_VALUES: dict[str, list[Any]] = {"boolean": [True, False], "null": [None]}
_VALUE_TOKENS, _MAX_ITEMS, _MAX_DEPTH = 48, 3, 8


class Continuing(Protocol):
    """A model that can go on from the beginning of a reply."""

    async def write_after(self, request: Request, prefix: str, until: Callable[[str], bool]) -> Reply: ...

    async def choose(self, messages: list[Message], prefix: str, candidates: Sequence[str]) -> int: ...


class Guided:
    """A text value gets at most 48 tokens, and a list three items."""

    def __init__(self, model: Continuing, request: Request, schema: dict[str, Any]) -> None:
        self._model, self._root = model, schema
        self._request = replace(request, max_tokens=_VALUE_TOKENS, stop=[], top_logprobs=None)
        self._text, self._usage = "", Usage()

    async def reply(self) -> Reply:
        await self._value(self._root, 0)
        return Reply(self._text.strip(), usage=self._usage)

    async def _value(self, schema: Any, depth: int) -> None:
        if depth > _MAX_DEPTH:
            raise UsageError(f"The schema is nested more than {_MAX_DEPTH} levels deep.")
        schema = self._resolved(schema)
        kind = schema.get("type", "object" if "properties" in schema else "string")
        options = schema.get("anyOf") or schema.get("oneOf")
        if isinstance(kind, list):
            options = [{**schema, "type": each} for each in kind]
        values = [schema["const"]] if "const" in schema else schema.get("enum")
        values = values or _VALUES.get(str(kind))
        if options:
            await self._value(options[await self._pick([self._opening(each) for each in options])], depth + 1)
        elif values:
            await self._add_one([" " + json.dumps(value, ensure_ascii=False) for value in values])
        elif kind == "object":
            await self._object(schema, depth)
        elif kind == "array":
            await self._array(schema, depth)
        elif kind in _NUMBER:
            written = _NUMBER[kind].match(await self._write(lambda text: not re.fullmatch(r" ?-?[\d.]*", text)))
            await self._add_one([f" {written[1]}"] if written else [f" {digit}" for digit in range(10)])
        else:
            self._text += ' "'
            written = _STRING.match(await self._write(lambda text: not _STRING.fullmatch(text.removesuffix("\\"))))
            self._text += re.sub(r"[\x00-\x1f]", " ", written[0] if written else "") + '"'

    async def _object(self, schema: dict[str, Any], depth: int) -> None:
        self._text += " {" if self._text else "{"
        for number, (name, inner) in enumerate((schema.get("properties") or {}).items()):
            self._text += f"{', ' if number else ''}{json.dumps(name, ensure_ascii=False)}:"
            await self._value(inner, depth + 1)
        self._text += "}"

    async def _array(self, schema: dict[str, Any], depth: int) -> None:
        self._text += " ["
        for number in range(_MAX_ITEMS):
            if number and await self._pick([",", "]"]):
                break
            self._text += "," * bool(number)
            await self._value(schema.get("items"), depth + 1)
        self._text += "]"

    def _resolved(self, schema: Any) -> dict[str, Any]:
        if isinstance(schema, dict) and "$ref" in schema:
            schema = self._root.get("$defs", {}).get(str(schema["$ref"]).rpartition("/")[2])
        return schema if isinstance(schema, dict) else {}

    def _opening(self, schema: Any) -> str:
        schema = self._resolved(schema)
        opening = _OPENING.get(str(schema.get("type")), " 1") + "".join(
            f'"{key}' for key in list(schema.get("properties", ()))[:1]
        )
        return opening if self._text else opening.lstrip()

    async def _add_one(self, candidates: Sequence[str]) -> None:
        chosen = await self._pick(candidates)
        self._text += candidates[chosen]

    async def _pick(self, candidates: Sequence[str]) -> int:
        return await self._model.choose(self._request.messages, self._text, candidates) if len(candidates) > 1 else 0

    async def _write(self, until: Any) -> str:
        reply = await self._model.write_after(self._request, self._text, until)
        self._usage = Usage(reply.usage.prompt_tokens, self._usage.completion_tokens + reply.usage.completion_tokens)
        return reply.text

"""Decoding that is held to real tool names, parameter names and allowed values.

The model writes freely for as long as its lines fit the tools, which costs one pass. At a line that does not, it is
led through that call: it chooses among real names, and writes each value after a forced prefix. Then it goes on freely.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, Protocol, runtime_checkable

from masguard.core.system import ToolSpec
from masguard.models import Reply, Request, ToolCall, Usage
from masguard.models.base import Message
from masguard.models.streaming import OnDelta
from masguard.tooluse.actions import write_call
from masguard.tooluse.parsing import UnreadableError, Written, read_calls, read_value
from masguard.tooluse.schemas import Schema, allowed_values, parameters, required, type_of
from masguard.tooluse.spelling import Spelling
from masguard.tooluse.validation import Checked, check, fault_in

_MAX_LED_CALLS = 8
_VALUE_TOKENS, _NUMBER_TOKENS = 96, 8
_NUMBER = re.compile(r"-?[\d.]*")
_OPENINGS = {"string": ['"'], "array": ["["], "object": ["{"]}
_DIGITS = list("0123456789-")
_PLAIN = Spelling()
_FILLER = re.compile(r"\s*(```\w*|#.*)?\s*")
_VALUE_END = re.compile(r"""[,)}\n]|(?<=["\]}])""")


@runtime_checkable
class Steerable(Protocol):
    """A model whose turn can be begun for it. If it has a true `knows_tools`, both methods also get tools."""

    async def write_after(
        self, request: Request, prefix: str, until: Callable[[str], bool], on_delta: OnDelta = ...
    ) -> Reply:
        """What the model writes after `prefix`, up to the point where `until` holds for that text."""

    async def choose(self, messages: list[Message], prefix: str, candidates: Sequence[str]) -> int:
        """The index of the candidate that the model prefers after `prefix`."""


class Steering:
    """One answer. A name is chosen among `shown`, and a freely written call may name any of `tools`."""

    def __init__(
        self,
        model: Steerable,
        request: Request,
        tools: Mapping[str, ToolSpec],
        shown: Sequence[ToolSpec],
        repair: bool,
        spelling: Spelling = _PLAIN,
    ) -> None:
        self._spelling = spelling
        self.repairs: list[str] = []
        self._model, self._request, self._tools, self._shown, self._repair = model, request, tools, shown, repair
        self.usage = Usage()
        self._read = cache(self._read_line)

    async def answer(self, first_only: bool) -> Reply:
        def stop(text: str) -> bool:
            lines = _content(text.rpartition("\n")[0])
            return any(first_only or not self._fits(line) for line in lines)

        kept: list[str] = []
        finish, prefix = "stop", ""
        for led in range(_MAX_LED_CALLS + 1):
            draft = await self._write(prefix, stop, self._request.max_tokens)
            lines = _content(draft.text)[: 1 if first_only else None]
            while lines and self._fits(lines[0]):
                kept.append(lines.pop(0))
            line = lines[0] if lines else ""
            if kept and not self._spelling.begins.match(line):  # The end, or words after the calls.
                finish = "stop" if "\n" in draft.text and line and stop(draft.text) else draft.finish_reason
                break
            if kept and len(lines) == 1 and draft.finish_reason == "length":
                # Mending a line that the limit cut would give a model in a loop its tokens anew, again and again.
                kept, finish = [*kept, line], "length"
                break
            before = "".join(f"{done}\n" for done in kept)
            call = await self.lead(before, line) if led < _MAX_LED_CALLS else None
            if call is None:  # No value is made up for the model: its own line stays, and is reported.
                kept.append(line)
                break
            self.repairs.append(f"constrained: {line.strip()[:200] or 'nothing'} became {write_call(call)}")
            kept.append(write_call(call))
            if first_only:
                break
            prefix = "\n".join(kept)
        return Reply("\n".join(kept), finish_reason=finish, usage=self.usage)

    def _read_line(self, line: str) -> list[Checked]:
        try:
            return [check(call, self._tools, repair=self._repair) for call in read_calls(line, self._tools)]
        except UnreadableError:
            return []

    def _fits(self, line: str) -> bool:
        return bool(calls := self._read(line)) and not any(call.problem for call in calls)

    def fitting(self, line: str) -> ToolCall | None:
        """The call on `line`, if it fits as it is."""
        return self._read(line)[0].call if self._fits(line) else None

    async def lead(self, before: str, line: str) -> ToolCall | None:
        """The call that the model makes of its faulty `line`, which stood after `before`. None if it cannot."""
        spelling = self._spelling
        begun = spelling.begins.match(line)
        draft = next((each.call for each in self._read(line)), ToolCall(begun[1] if begun else ""))
        tool = self._tools.get(draft.name)
        if tool is None:
            tool = await self.pick(before, self._shown)
        schemas = parameters(tool)
        drafted = draft.arguments if draft.name == tool.name else {}
        # How many more parameters the model may name: one for each that it misnamed, or all if it drafted none.
        spare = len(drafted.keys() - schemas.keys()) if drafted else len(schemas)
        arguments: dict[str, Any] = {}

        def so_far() -> str:
            return before + spelling.unclosed(ToolCall(tool.name, arguments))

        def key(name: str) -> str:
            return (", " if arguments else "") + spelling.key(name)

        async def fill(name: str) -> bool:
            schema = tool.parameters["properties"][name]
            if name in drafted and not fault_in(drafted[name], schema, tool):
                arguments[name] = drafted[name]
                return True
            for value in await self._value(so_far() + key(name), schemas[name]):
                arguments[name] = value
            return name in arguments

        for name in schemas:
            if (name in drafted or name in required(tool)) and not await fill(name):
                return None
        for _ in range(spare - len(arguments.keys() - drafted.keys())):
            left = [name for name in schemas if name not in arguments]
            choice = await self._choose(so_far(), [*map(key, left), spelling.close])
            if choice == len(left):
                break
            if not await fill(left[choice]):
                return None
        checked = check(Written(tool.name, (), arguments), self._tools, repair=self._repair)
        return None if checked.problem else checked.call

    async def pick(self, before: str, tools: Sequence[ToolSpec]) -> ToolSpec:
        """The tool that the model prefers to call after `before`."""
        return tools[await self._choose(before, [self._spelling.name(tool.name) for tool in tools])]

    async def _value(self, prefix: str, schema: Schema) -> list[Any]:
        """The value that the model writes after `prefix`, as a list of one or none."""
        kind = type_of(schema)
        if options := allowed_values(schema) or ([True, False] if kind == "boolean" else []):
            return [options[await self._choose(prefix, list(map(self._spelling.value, options)))]]
        if kind in ("integer", "number") and self._request.tools:  # These models write up to three digits a token.
            reply = await self._write(prefix, lambda text: not _NUMBER.fullmatch(text), _NUMBER_TOKENS)
            if (number := _leading_value(f"{reply.text}\n")) and type(number[0]) in (int, float):
                return number
        openings = _DIGITS if kind in ("integer", "number") else _OPENINGS.get(kind or "", [""])
        opening = openings[await self._choose(prefix, openings)]
        reply = await self._write(prefix + opening, lambda text: bool(_leading_value(opening + text)), _VALUE_TOKENS)
        return _leading_value(f"{opening}{reply.text}\n") if reply.finish_reason == "stop" else []

    async def _choose(self, prefix: str, candidates: list[str]) -> int:
        if len(candidates) == 1:
            return 0
        tools: dict[str, Any] = {"tools": self._request.tools} if self._request.tools else {}
        return await self._model.choose(self._request.messages, prefix, candidates, **tools)

    async def _write(self, prefix: str, until: Callable[[str], bool], max_tokens: int | None) -> Reply:
        return await self.write(replace(self._request, max_tokens=max_tokens), prefix, until)

    async def write(
        self, request: Request, prefix: str, until: Callable[[str], bool], on_delta: OnDelta = lambda _: None
    ) -> Reply:
        """The model's `write_after`, counted in `usage`."""
        reply = await self._model.write_after(request, prefix, until, on_delta)
        self.usage = Usage(
            self.usage.prompt_tokens or reply.usage.prompt_tokens,
            self.usage.completion_tokens + reply.usage.completion_tokens,
        )
        return reply


def _content(text: str) -> list[str]:
    return [line for line in text.split("\n") if not _FILLER.fullmatch(line)]


def _leading_value(text: str) -> list[Any]:
    for end in _VALUE_END.finditer(text):
        try:
            return [read_value(text[: end.start()])]
        except UnreadableError:
            continue
    return []

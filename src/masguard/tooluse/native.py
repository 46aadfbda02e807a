"""Calls in a model's own format, for one that was trained on tool calls."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from masguard.core.system import ToolSpec
from masguard.models.base import Reply, Request, ToolCall
from masguard.models.parsing import CALL_CLOSE, CALL_OPEN, tagged_call
from masguard.tooluse.actions import write_call
from masguard.tooluse.parsing import UnreadableError, closing
from masguard.tooluse.schemas import parameters, required
from masguard.tooluse.spelling import TaggedSpelling
from masguard.tooluse.steering import Steerable, Steering

TAGGED = TaggedSpelling()
_MAX_CALLS = 16
_CALLS = re.compile(f"(?={CALL_OPEN})")


def knows_tools(model: object) -> bool:
    return isinstance(model, Steerable) and getattr(model, "knows_tools", False)


def offered(tools: Sequence[ToolSpec]) -> list[dict[str, Any]]:
    """Tools in OpenAI's format, less the titles and switches that frameworks add, which only cost tokens."""
    return [
        {
            "type": "function",
            "function": {"name": t.name, "description": t.description, "parameters": _lean(t.parameters)},
        }
        for t in tools
    ]


def _lean(schema: Any) -> Any:
    if isinstance(schema, list):
        return list(map(_lean, schema))
    if not isinstance(schema, dict):
        return schema
    lean = {}
    for key, part in schema.items():
        if key in ("properties", "$defs") and isinstance(part, dict):
            lean[key] = {name: _lean(inner) for name, inner in part.items()}
        elif key != "title" and not (key == "additionalProperties" and part is False):
            lean[key] = _lean(part) if key in ("items", "anyOf", "oneOf", "allOf") else part
    return lean


def holds_call(text: str) -> bool:
    """Whether the first call in `text` has been written to its end, or is plainly no JSON object."""
    call = text.partition(CALL_OPEN)[2].lstrip()
    try:
        return bool(call) and (call[0] != "{" or CALL_CLOSE in call or closing(call, 0) is not None)
    except UnreadableError:
        return True


class NativeSteering(Steering):
    """`request` offers the tools `shown` through the model's chat template."""

    def __init__(
        self, model: Steerable, request: Request, tools: Mapping[str, ToolSpec], shown: Sequence[ToolSpec], repair: bool
    ) -> None:
        super().__init__(model, request, tools, shown, repair, TAGGED)

    async def write_call(self, tool: ToolSpec | None = None) -> str:
        """One call as the model writes it, to `tool` if one is given."""
        opening = self._opening(tool)
        if holds_call(opening):
            return opening
        draft = await self._write(opening, lambda text: holds_call(opening + text), self._request.max_tokens)
        return opening + draft.text

    def _opening(self, tool: ToolSpec | None = None) -> str:
        """As much of a call as is certain. Reading it is far quicker than writing it."""
        tool = tool or (self._shown[0] if len(self._tools) == 1 else None)
        if tool is None:
            return TAGGED.start
        begun = TAGGED.unclosed(ToolCall(tool.name))
        if required(tool):
            return f'{begun}"'
        return begun.removesuffix(" {") if parameters(tool) else begun + TAGGED.close

    async def held(self, written: str, before: str = "") -> ToolCall | None:
        """The call that the model has `written`, led to fit its tool if it does not. None if it cannot be."""
        written = written.partition(CALL_CLOSE)[0]
        if call := self.fitting(written):
            return call
        if call := await self.lead(before, written):
            self.repairs.append(f"constrained: {' '.join(written.split())[:200]} became {write_call(call)}")
        return call

    async def answer(self, first_only: bool) -> Reply:
        """The model must begin with a call. A call that it repeats ends the answer."""

        def stop(text: str) -> bool:
            if first_only:
                return holds_call(opening + text)
            *whole, rest = (part.strip() for part in (opening + text).split(CALL_CLOSE))
            return len(set(whole)) < len(whole) or len(whole) >= _MAX_CALLS or bool(rest and rest[0] != "<")

        opening = self._opening()
        draft = await self._write(opening, stop, self._request.max_tokens)
        text, calls = opening + draft.text, list[ToolCall]()
        if draft.finish_reason == "length":
            return Reply(text, finish_reason="length", usage=self.usage)
        for written in filter(None, _CALLS.split(text)):
            call = await self.held(written, "".join(f"{tagged_call(each)}\n" for each in calls))
            if call is None:  # No value is made up for the model: its own text stays, and is reported.
                return replace(draft, text=text, usage=self.usage)
            calls += [call] * (call not in calls)
        return Reply(tool_calls=calls, usage=self.usage)

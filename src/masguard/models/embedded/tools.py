"""Tool calls from a model that was not trained for them: a wrapper around the engine.

The model first writes freely, which costs one pass. Only if it begins a call that does not fit the tools is it led
through the call, choosing among real names and writing each value after a forced prefix.
"""

import json
import math
import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from masguard.core.errors import UsageError
from masguard.models.base import Delta, Message, Reply, Request, TokenStep, ToolCall, Usage
from masguard.models.embedded.engine import Caller, Engine
from masguard.models.embedded.tool_prompt import (
    CALL_MARK,
    Tool,
    calls_in,
    copies_demonstration,
    plain_turns,
    wants_json,
    write_call,
)
from masguard.models.parsing import read_python_call

# A small model leans toward repeating the last message. Unless it has just got a result, this much probability for
# the call mark, among its first step's likeliest tokens, counts as choosing to call.
_CALL_THRESHOLD = 0.15
_WEIGHED_TOKENS = 6
_NAME = re.compile(r"[\w.-]*")
_TYPES: dict[str, tuple[type, ...]] = {
    "string": (str,),
    "integer": (int,),
    "number": (int, float),
    "boolean": (bool,),
    "array": (list,),
    "object": (dict,),
}


def answer(engine: Engine, request: Request, caller: Caller) -> Reply:
    """The model's turn: words, or one call to a tool of the request."""
    tools = [Tool.of(tool) for tool in request.tools] if request.tool_choice != "none" else []
    turn = _Turn(engine, replace(request, messages=plain_turns(request, tools)), caller)
    if isinstance(request.tool_choice, dict):
        named = request.tool_choice["function"]["name"]
        tools = [tool for tool in tools if tool.name == named]
        if not tools:
            raise UsageError(f"tool_choice names '{named}', which is not among the tools.")
    if not tools:
        return turn.words("{" if wants_json(request) else "")
    if request.tool_choice not in (None, "auto"):
        return turn.led_call(tools, None)
    return turn.free(tools, _just_called(request.messages), request.text)


def _just_called(messages: list[Message]) -> list[ToolCall]:
    """The calls whose results end the conversation."""
    return next((calls_in(message) for message in reversed(messages) if message["role"] != "tool"), [])


def _call_text(text: str, tools: list[Tool]) -> str | None:
    """The call that `text` begins, from the tool's name on, or None if it is words."""
    text = text.lstrip()
    if text.startswith((f"{CALL_MARK} ", *(f"{tool.name}(" for tool in tools))):
        return text.removeprefix(f"{CALL_MARK} ")
    return None


class _HeldText:
    """Passes a draft on to the caller once it is clearly words, and notices a call that its first step passed over."""

    def __init__(self, caller: Caller, tools: list[Tool], weigh: bool, logprobs: int | None) -> None:
        self.caller = Caller(self._add, caller.cancelled)
        self.passed_over_call = False
        self._send, self._tools, self._weigh, self._logprobs = caller.on_delta, tools, weigh, logprobs
        self._text, self._steps = "", list[TokenStep]()
        self._sent = self._sent_steps = 0

    def finish(self, draft: Reply) -> None:
        self._text, self._steps = draft.text, draft.logprobs or []
        self._release()

    def _add(self, delta: Delta) -> None:
        if self._weigh and delta.logprobs and not self._steps:
            first = delta.logprobs[0]
            chance = sum(math.exp(logprob) for token, logprob in first.top if token and CALL_MARK.startswith(token))
            self.passed_over_call = chance >= _CALL_THRESHOLD and not CALL_MARK.startswith(first.token)
        self._text += delta.text
        self._steps += delta.logprobs or ()
        maybe_call = _NAME.fullmatch(self._text.lstrip()) or _call_text(self._text, self._tools) is not None
        if not (maybe_call or self.passed_over_call):
            self._release()

    def _release(self) -> None:
        self._send(Delta(self._text[self._sent :], _trimmed(self._steps[self._sent_steps :], self._logprobs)))
        self._sent, self._sent_steps = len(self._text), len(self._steps)


def _trimmed(steps: list[TokenStep] | None, count: int | None) -> list[TokenStep] | None:
    return None if count is None else [replace(step, top=step.top[:count]) for step in steps or ()]


class _Turn:
    def __init__(self, engine: Engine, request: Request, caller: Caller) -> None:
        self._engine, self._request, self._caller = engine, request, caller
        self._quiet = Caller(cancelled=caller.cancelled)
        self._usage = Usage()

    def words(self, prefix: str) -> Reply:
        if prefix:
            self._caller.on_delta(Delta(prefix))
        reply = self._write(self._request, prefix, self._caller, lambda _: False)
        return replace(reply, text=prefix + reply.text)

    def free(self, tools: list[Tool], answered: list[ToolCall], conversation: str) -> Reply:
        def read_call(text: str) -> ToolCall | None:
            return read_python_call(_call_text(text, tools) or "")

        held = _HeldText(self._caller, tools, weigh=not answered, logprobs=self._request.top_logprobs)
        request = self._request
        if not answered:
            request = replace(request, top_logprobs=max(request.top_logprobs or 0, _WEIGHED_TOKENS))
        draft = self._write(request, "", held.caller, lambda text: held.passed_over_call or bool(read_call(text)))
        draft = replace(draft, logprobs=_trimmed(draft.logprobs, self._request.top_logprobs))
        if held.passed_over_call:
            draft = self._write(self._request, CALL_MARK, self._quiet, lambda text: bool(read_call(CALL_MARK + text)))
            draft = replace(draft, text=CALL_MARK + draft.text)
        begun, call = _call_text(draft.text, tools), read_call(draft.text)
        if begun is None or (not call and draft.finish_reason == "length"):
            held.finish(draft)
            return draft
        tool = next((tool for tool in tools if begun.startswith(f"{tool.name}(")), None)
        if call and tool and _fits(call, tool):
            reply = replace(draft, text="", tool_calls=[call], finish_reason="tool_calls")
        else:
            reply = self.led_call([tool] if tool else tools, call)
        # Repeating the call just answered would go on for ever, and a demonstration's values were never asked for.
        if any(made in answered or copies_demonstration(made, conversation) for made in reply.tool_calls):
            return self.words(self._opening_word(tools))
        return reply

    def _opening_word(self, tools: list[Tool]) -> str:
        """The model's likeliest first word that begins no call."""
        request = replace(self._request, max_tokens=1, top_logprobs=20)
        steps = self._write(request, "", self._quiet, lambda _: False).logprobs or ()
        calls = [CALL_MARK.lower(), *(tool.name.lower() for tool in tools)]
        words = (token for step in steps for token, _ in step.top if token.isalpha())
        return next((word for word in words if not any(call.startswith(word.lower()) for call in calls)), "The")

    def led_call(self, tools: list[Tool], draft: ToolCall | None) -> Reply:
        tool = tools[self._choose(CALL_MARK, [f" {tool.name}(" for tool in tools])]
        drafted = draft.arguments if draft and draft.name == tool.name else {}
        arguments: dict[str, Any] = {}
        for name, schema in tool.parameters.items():
            if name in drafted and _valid(drafted[name], schema):
                arguments[name] = drafted[name]
            elif name in drafted or name in tool.required:
                prefix = write_call(tool.name, {**arguments, name: 0}).removesuffix("0)")
                value = self._value(prefix, schema)
                if value is None:  # No value is made up for the model: the unfinished call stays text.
                    return Reply(prefix, finish_reason="length", usage=self._usage)
                arguments[name] = value
        return Reply(tool_calls=[ToolCall(tool.name, arguments)], finish_reason="tool_calls", usage=self._usage)

    def _value(self, prefix: str, schema: dict[str, Any]) -> Any:
        options = schema.get("enum") or ([True, False] if schema["type"] == "boolean" else None)
        if options:
            return options[self._choose(prefix, [json.dumps(option, ensure_ascii=False) for option in options])]
        opening = {"string": '"', "array": "[", "object": "{"}.get(schema["type"], "")
        if not opening:
            digits = list("0123456789-")
            opening = digits[self._choose(prefix, digits)]

        def finished(text: str) -> bool:
            value, rest = _leading_value(opening + text)
            return value is not None and (not isinstance(value, int | float) or rest not in ("", "."))

        request = replace(self._request, stop=[], top_logprobs=None)
        reply = self._write(request, prefix + opening, self._quiet, finished)
        value, _ = _leading_value(opening + reply.text)
        return value if reply.finish_reason == "stop" and _valid(value, schema) else None

    def _choose(self, prefix: str, candidates: list[str]) -> int:
        return self._engine.choose(self._request.messages, prefix, candidates, self._quiet)

    def _write(self, request: Request, prefix: str, caller: Caller, until: Callable[[str], bool]) -> Reply:
        reply = self._engine.write(request, prefix, caller, until)
        self._usage = Usage(
            self._usage.prompt_tokens or reply.usage.prompt_tokens,
            self._usage.completion_tokens + reply.usage.completion_tokens,
        )
        return replace(reply, usage=self._usage)


def _leading_value(text: str) -> tuple[Any, str]:
    try:
        value, end = json.JSONDecoder(strict=False).raw_decode(text)
    except ValueError:
        return None, text
    return value, text[end:]


def _valid(value: Any, schema: dict[str, Any]) -> bool:
    return value in schema["enum"] if schema.get("enum") else type(value) in _TYPES[schema["type"]]


def _fits(call: ToolCall, tool: Tool) -> bool:
    return set(tool.required) <= set(call.arguments) and all(
        name in tool.parameters and _valid(value, tool.parameters[name]) for name, value in call.arguments.items()
    )

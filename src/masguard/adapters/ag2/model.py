"""A turn's model calls: what goes to the model, and what the model wrote."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ag2.events import ModelMessage, ModelMessageChunk, ModelResponse, ToolCallEvent, ToolCallsEvent
from ag2.middleware import BaseMiddleware
from ag2.network.policies import CHANNEL_STATE_DEP

from masguard.adapters.ag2.content import arguments_of, changed, entries_of, saying, with_arguments, with_entries
from masguard.adapters.ag2.speech import Turn, say
from masguard.adapters.ag2.tools import function_of, role_of, subagent_of
from masguard.core import Event, Kind

_HISTORY = "history"
_SPOKEN_ARGUMENTS = ("objective", "task", "tasks", "prompt")


class ModelGate(BaseMiddleware):
    """The innermost middleware, so it sees the request as the user's middleware and policies leave it."""

    def __init__(self, turn: Turn, event: Any, context: Any) -> None:
        super().__init__(event, context)
        self._turn = turn

    async def on_llm_call(self, call_next: Any, events: Sequence[Any], context: Any) -> ModelResponse:
        turn, tap = self._turn, self._turn.tap
        written = "\n".join(context.prompt)
        text = (await tap.a_emit(Event(kind=Kind.PROMPT, source=turn.name, text=written))).text
        prompt = context.prompt if text == written else [text]

        entries = tuple(entry for event in events for entry in entries_of(event, turn.agent))
        read = await tap.a_emit(Event(kind=Kind.MEMORY_READ, source=_HISTORY, target=turn.name, entries=entries))
        if read.entries != entries:
            events = with_entries(events, read.entries, turn.agent)
        if notes := [note for note in (*read.entries[len(entries) :], read.text) if note]:
            prompt = [*prompt, "\n".join(["You remember from earlier:", *notes])]

        turn.held, turn.calling_model = [], True
        try:
            response: ModelResponse = await call_next(
                events, context if prompt is context.prompt else replace(context, prompt=prompt)
            )
        finally:
            turn.calling_model = False
        usage = response.usage
        tokens = usage.total_tokens or (usage.prompt_tokens or 0) + (usage.completion_tokens or 0)
        data = {"model": response.model or "", "tokens": int(tokens)}
        await tap.a_emit(Event(kind=Kind.MODEL_CALL, source=turn.name, data=data))
        return response


async def vetted(turn: Turn, response: ModelResponse) -> list[Any]:
    """Pass all that `response` says to others. Returns what its stream may carry, the response last."""
    held, turn.held = turn.held, []
    original = response
    if response.content:
        turn.answer = await say(turn.tap, turn.name, turn.addressee, response.content)
        if turn.answer.text != response.content:
            response = saying(response, turn.answer.text)
    calls = [await _vetted_call(turn, call) for call in response.tool_calls.calls]
    if any(new is not old for new, old in zip(calls, response.tool_calls.calls, strict=True)):
        response = changed(response, tool_calls=ToolCallsEvent(calls))

    streamed = "".join(event.content for event in held if isinstance(event, ModelMessage))
    if response is not original or streamed != (response.content or ""):
        kinds = [kind for kind in (ModelMessageChunk, ModelMessage) if any(isinstance(event, kind) for event in held)]
        held = [kind(response.content) for kind in kinds if response.content]
    return [*held, response]


async def _vetted_call(turn: Turn, call: ToolCallEvent) -> ToolCallEvent:
    """A sub-agent's objective is a message too, and passes before the call enters its author's history."""
    tool = turn.tools.get(call.name)
    names = () if tool is None else _spoken_arguments(turn, tool)
    arguments = arguments_of(call) if names else None
    if arguments is None:
        return call
    child = subagent_of(tool)
    addressee = child.name if child else arguments.get("target")

    async def spoken(text: Any) -> Any:
        if not isinstance(text, str) or not text:
            return text
        return (await say(turn.tap, turn.name, addressee if isinstance(addressee, str) else None, text)).text

    result = dict(arguments)
    for name in (name for name in names if name in arguments):
        value = arguments[name]
        if child is not None and arguments.get("context"):
            value = f"{value}\n\n## Context\n{arguments['context']}"
        passed = [await spoken(text) for text in value] if isinstance(value, list) else await spoken(value)
        if passed != value:
            result[name] = passed
            result.pop("context", None)
    return call if result == arguments else with_arguments(call, result)


def _spoken_arguments(turn: Turn, tool: Any) -> list[str]:
    role = role_of(tool)
    if role == "agent":
        return [name for name in _SPOKEN_ARGUMENTS if name in tool.schema.function.parameters["properties"]]
    if role == "network":
        return ["content"] if function_of(tool).__name__ == "say" else []
    graph = getattr(turn.context.dependencies.get(CHANNEL_STATE_DEP), "graph_data", {})
    routed = any(step["when"].get("args", {}).get("tool_name") == tool.name for step in graph.get("transitions", ()))
    return ["reason"] if routed or role == "handoff" else []

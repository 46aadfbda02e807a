"""A chat model's calls: what goes to the model, and what the model wrote."""

import contextlib
import functools
import json
import operator
from collections.abc import AsyncIterator, Callable, Iterator, Mapping, Sequence
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessageChunk, BaseMessage, SystemMessage
from langchain_core.outputs import ChatGeneration, ChatGenerationChunk, ChatResult, LLMResult

from masguard.adapters.dialogue import Dialogue, Steps, a_drive, caller, drive
from masguard.adapters.langgraph.callbacks import OF_MODEL, Held
from masguard.adapters.langgraph.graphs import acting_agent, latest_graph, listing_of
from masguard.adapters.langgraph.listing import register_keys
from masguard.adapters.langgraph.specs import spec_of
from masguard.adapters.scope import current_tap, setting, wrap_once
from masguard.adapters.tap import NOTHING, Tap
from masguard.core import AgentInfo, Hazard

_WORDS = ("text", "reasoning", "thinking", "refusal")


def install() -> None:
    wrap_once(BaseChatModel, "_generate_with_cache", _gated(_generate))
    wrap_once(BaseChatModel, "_agenerate_with_cache", _gated(_a_generate))
    wrap_once(BaseChatModel, "stream", _gated(_stream))
    wrap_once(BaseChatModel, "astream", _gated(_a_stream))


def author_of(tap: Tap, call_id: str | None) -> str | None:
    author: str | None = tap.state.get((__name__, call_id))
    return author


def with_text(message: Any, text: str) -> Any:
    """Pictures and files stay."""
    blocks = [] if isinstance(message.content, str) else message.content
    kept = [block for block in blocks if isinstance(block, dict) and block.get("type") not in _WORDS]
    return message.model_copy(update={"content": [{"type": "text", "text": text}, *kept] if kept else text})


class _Turn:
    """One call of a model."""

    def __init__(self, tap: Tap, model: Any, options: Mapping[str, Any]) -> None:
        self.tap, self.held, self.agent = tap, list[Held](), acting_agent()
        self.model = model.model_copy(update={"cache": False}) if tap.isolated else model
        self._dialogue, self._listing = Dialogue.of(tap), listing_of(tap)
        offered = map(spec_of, options.get("tools") or ())
        self._tools = {spec.name: self._listing.tools.get(spec.name, spec) for spec in offered}
        register_keys(model)

    def read(self, messages: Sequence[BaseMessage]) -> Steps[list[BaseMessage]]:
        count = next((at for at, message in enumerate(messages) if message.type != "system"), len(messages))
        written, history = "\n\n".join(message.text for message in messages[:count]), messages[count:]
        self._meet(written)
        prompt, texts = yield from self._dialogue.read(self.agent, written, [str(each.text) for each in history])
        passed: list[BaseMessage] = list(messages[:count]) if prompt == written else [SystemMessage(prompt)]
        for message, text in zip(history, texts, strict=True):
            calls = getattr(message, "tool_calls", [])
            if (seen := self._dialogue.as_read(self.agent, calls)) != calls:
                message = message.model_copy(update={"tool_calls": seen, "additional_kwargs": {}})
            if text == message.text:
                passed.append(message)
            elif text or calls or message.type == "tool":
                passed.append(with_text(message, text or NOTHING))
        return passed

    def wrote(self, messages: Sequence[Any]) -> Steps[list[Any]]:
        """The same objects, where nothing was changed."""
        first = messages[0]
        name = first.response_metadata.get("model_name") or getattr(self.model, "model_name", None)
        tokens = (getattr(first, "usage_metadata", None) or {}).get("total_tokens", 0)
        yield from self._dialogue.answered(self.agent, str(name or type(self.model).__name__), tokens)
        passed = []
        for message in messages:
            passed.append((yield from self._vetted(message)))
        if passed[0] is not first:
            self.held = _carrying(self.held, passed[0])
        return passed

    def _vetted(self, message: Any) -> Steps[Any]:
        written, calls = str(message.text), list(getattr(message, "tool_calls", ()))
        text = yield from self._dialogue.say(self.agent, caller(), written, to_user=caller() is None)
        for at, call in enumerate(calls):
            self.tap.state[__name__, call["id"]] = self.agent
            if (tool := self._tools.get(call["name"])) and tool.kind in ("agent", "handoff"):
                addressee = self._listing.callees.get(tool.name)
                calls[at] = {**call, "args": (yield from self._dialogue.brief(self.agent, addressee, call["args"]))}
        if text == written and calls == list(getattr(message, "tool_calls", ())):
            return message
        changes = {"content": text, "tool_calls": calls, "additional_kwargs": _parsed(message, text)}
        changes["response_metadata"] = {**message.response_metadata, "logprobs": None}
        if isinstance(message, AIMessageChunk):
            changes["tool_call_chunks"] = _call_chunks(calls)
        return message.model_copy(update=changes)

    def _meet(self, prompt: str) -> None:
        known = self._listing.agents.get(self.agent) or AgentInfo(name=self.agent)
        info = known.model_copy(update={"prompt": prompt, "tools": tuple(self._tools.values())})
        hosted = [tool.name for tool in info.tools if tool.kind == "hosted"]
        holder = self._listing.graphs.get(self.agent) or latest_graph(self.tap) or self.model
        self.tap.meet(holder, info, [Hazard(kind="hosted_tool", agent=self.agent, name=name) for name in hosted])


def _parsed(message: Any, text: str) -> dict[str, Any]:
    """Structured output is read from a parsed copy of the text."""
    if (parsed := message.additional_kwargs.get("parsed")) is not None:
        with contextlib.suppress(ValueError):
            return {"parsed": getattr(type(parsed), "model_validate_json", json.loads)(text)}
    return {}


def _call_chunks(calls: Sequence[Any]) -> list[Any]:
    return [
        {
            "type": "tool_call_chunk",
            "name": call["name"],
            "args": json.dumps(call["args"]),
            "id": call["id"],
            "index": at,
        }
        for at, call in enumerate(calls)
    ]


def _carrying(held: list[Held], message: Any) -> list[Held]:
    """In place of the callbacks that carry what the model wrote, those that carry `message` as one piece."""
    calls = _call_chunks(message.tool_calls)
    piece = AIMessageChunk(content=message.content, id=message.id, tool_call_chunks=calls, chunk_position="last")
    kept = [each for each in held if each.name == "on_llm_new_token"][:1]
    for each in kept:
        each.arguments, each.options = (message.text,), {"chunk": ChatGenerationChunk(message=piece)}
    for each in (each for each in held if each.name == "on_llm_end"):
        each.arguments, each.options = (LLMResult(generations=[[ChatGeneration(message=message)]]),), {}
        kept.append(each)
    return kept


def _gated(gate: Callable[..., Any]) -> Callable[[Any], Callable[..., Any]]:
    def wrap(original: Callable[..., Any]) -> Callable[..., Any]:
        def wrapper(model: Any, input: Any, *arguments: Any, **options: Any) -> Any:
            if (tap := current_tap()) is None or OF_MODEL.get() is not None:
                return original(model, input, *arguments, **options)
            turn = _Turn(tap, model, options)
            messages = model._convert_input(input).to_messages()
            return gate(turn, messages, lambda passed: original(turn.model, passed, *arguments, **options))

        return wrapper

    return wrap


def _with_messages(result: Any, messages: list[Any]) -> Any:
    if all(new is old.message for new, old in zip(messages, result.generations, strict=True)):
        return result
    return ChatResult(generations=[ChatGeneration(message=each) for each in messages], llm_output=result.llm_output)


def _generate(turn: _Turn, messages: list[BaseMessage], call: Callable[..., Any]) -> Any:
    passed = drive(turn.tap, turn.read(messages))
    with setting(OF_MODEL, turn.held):
        result = call(passed)
    written = drive(turn.tap, turn.wrote([each.message for each in result.generations]))
    for held in turn.held:
        held.send()
    return _with_messages(result, written)


async def _a_generate(turn: _Turn, messages: list[BaseMessage], call: Callable[..., Any]) -> Any:
    passed = await a_drive(turn.tap, turn.read(messages))
    with setting(OF_MODEL, turn.held):
        result = await call(passed)
    written = await a_drive(turn.tap, turn.wrote([each.message for each in result.generations]))
    for held in turn.held:
        await held.a_send()
    return _with_messages(result, written)


def _stream(turn: _Turn, messages: list[BaseMessage], call: Callable[..., Any]) -> Iterator[Any]:
    passed = drive(turn.tap, turn.read(messages))
    with setting(OF_MODEL, turn.held):
        chunks = list(call(passed))
    [written] = drive(turn.tap, turn.wrote([whole := functools.reduce(operator.add, chunks)]))
    for held in turn.held:
        held.send()
    yield from chunks if written is whole else [written]


async def _a_stream(turn: _Turn, messages: list[BaseMessage], call: Callable[..., Any]) -> AsyncIterator[Any]:
    passed = await a_drive(turn.tap, turn.read(messages))
    with setting(OF_MODEL, turn.held):
        chunks = [chunk async for chunk in call(passed)]
    [written] = await a_drive(turn.tap, turn.wrote([whole := functools.reduce(operator.add, chunks)]))
    for held in turn.held:
        await held.a_send()
    for chunk in chunks if written is whole else [written]:
        yield chunk

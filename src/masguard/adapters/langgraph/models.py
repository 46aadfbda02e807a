"""Names the agent behind each call of a chat model, and takes a model that uses no HTTP through the model turn."""

import functools
import json
from collections.abc import AsyncIterator, Iterator, Mapping
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessageChunk, BaseMessage, convert_to_messages
from langchain_core.outputs import ChatGeneration, ChatGenerationChunk, ChatResult
from langchain_core.utils.function_calling import convert_to_openai_tool

from masguard.adapters.content import text_of, with_text
from masguard.adapters.langgraph.graphs import acting_agent, latest_graph, listing_of, node_path
from masguard.adapters.langgraph.listing import register_keys
from masguard.adapters.streams import a_within, within
from masguard.boundary.gate import caller
from masguard.boundary.local import ask_model, chat_message, chat_turn, completion
from masguard.boundary.patching import Body, patch
from masguard.boundary.speaker import FINDERS, Speaker, ToolHandling, current_speaker, speaking
from masguard.boundary.steps import Steps, a_drive, drive
from masguard.boundary.tap import Tap
from masguard.core import ToolSpec

_ON_THE_WIRE = ("langchain_openai.", "langchain_anthropic.", "langchain_google_genai.", "langchain_deepseek.")
_ROLES = {"human": "user", "ai": "assistant", "AIMessageChunk": "assistant", "system": "system", "tool": "tool"}


def install() -> None:
    patch(BaseChatModel, "generate agenerate", _generate)
    patch(BaseChatModel, "stream", _stream)
    patch(BaseChatModel, "astream", _a_stream)
    FINDERS.append(lambda tap: _speaker(tap, None, {}) if node_path() else None)


def _speaker(tap: Tap, model: Any, options: Mapping[str, Any]) -> Speaker:
    name, listing = acting_agent(), listing_of(tap)
    tools = listing.handling(name)
    if (typed := options.get("ls_structured_output_format")) and typed.get("schema") and options.get("tools"):
        output = convert_to_openai_tool(typed["schema"])["function"]["name"]
        tools[output] = ToolHandling(ToolSpec(name=output), is_output=True)
    holder = listing.graphs.get(name) or latest_graph(tap) or model
    return Speaker(name, caller(), caller() is None, tools=tools, holder=holder, info=listing.agents.get(name))


def _is_checked(model: Any) -> bool:
    return isinstance(model, _Local) or ((speaker := current_speaker()) is not None and speaker.is_local)


def _prepared(tap: Tap, model: Any) -> tuple[Any, bool]:
    """The model to call, and whether every call of it will show on the wire. A cached reply would not."""
    from langchain_core.globals import get_llm_cache

    register_keys(model)
    has_cache = model.cache is not False and (model.cache is not None or get_llm_cache() is not None)
    if has_cache and tap.isolated:
        model, has_cache = model.model_copy(update={"cache": False}), False
    return model, not has_cache and type(model)._generate.__module__.startswith(_ON_THE_WIRE)


def _generate(tap: Tap, original: Body, model: Any, *arguments: Any, **options: Any) -> Steps[Any]:
    if _is_checked(model):
        return (yield functools.partial(original, model, *arguments, **options))
    (model, uses_http), speaker = _prepared(tap, model), _speaker(tap, model, options)

    def locally() -> Steps[Any]:
        return (yield functools.partial(original, _Local.around(model, tap, speaker), *arguments, **options))

    directly = functools.partial(original, model, *arguments, **options)
    return (yield from ask_model(speaker, model, uses_http, directly, locally))


def _streaming(tap: Tap, model: Any, options: Mapping[str, Any]) -> tuple[Any, Speaker]:
    (model, uses_http), speaker = _prepared(tap, model), _speaker(tap, model, options)
    return model if uses_http else _Local.around(model, tap, speaker), speaker


def _stream(tap: Tap, original: Body, model: Any, *arguments: Any, **options: Any) -> Any:
    if _is_checked(model):
        return original(model, *arguments, **options)
    model, speaker = _streaming(tap, model, options)
    return within(lambda: speaking(speaker), lambda: original(model, *arguments, **options))


def _a_stream(tap: Tap, original: Body, model: Any, *arguments: Any, **options: Any) -> Any:
    if _is_checked(model):
        return original(model, *arguments, **options)
    model, speaker = _streaming(tap, model, options)

    async def start() -> Any:
        return original(model, *arguments, **options)

    return a_within(lambda: speaking(speaker), start)


class _Local(BaseChatModel):
    """Stands in front of a model, so that callbacks and streams get only the reply that has passed."""

    inner: Any
    tap: Any
    speaker: Any

    @classmethod
    def around(cls, model: Any, tap: Tap, speaker: Speaker) -> "_Local":
        shown = {name: getattr(model, name) for name in ("name", "callbacks", "tags", "metadata")}
        inner = model.model_copy(update={"callbacks": None}) if model.callbacks else model
        return cls(inner=inner, tap=tap, speaker=speaker, cache=False, **shown)

    @property
    def _llm_type(self) -> str:
        return str(self.inner._llm_type)

    def _generate(self, messages: Any, stop: Any = None, run_manager: Any = None, **kwargs: Any) -> ChatResult:
        return drive(self.tap, self._turn(self.inner.generate, messages, stop, kwargs))

    async def _agenerate(self, messages: Any, stop: Any = None, run_manager: Any = None, **kwargs: Any) -> ChatResult:
        return await a_drive(self.tap, self._turn(self.inner.agenerate, messages, stop, kwargs))

    def _stream(self, messages: Any, stop: Any = None, run_manager: Any = None, **kwargs: Any) -> Iterator[Any]:
        yield _as_chunk(self._generate(messages, stop, **kwargs))

    async def _astream(
        self, messages: Any, stop: Any = None, run_manager: Any = None, **kwargs: Any
    ) -> AsyncIterator[Any]:
        yield _as_chunk(await self._agenerate(messages, stop, **kwargs))

    def _turn(self, generate: Body, messages: list[BaseMessage], stop: Any, options: Any) -> Steps[ChatResult]:
        def read(result: Any) -> dict[str, Any]:
            message = result.generations[0][0].message
            about, tokens = message.response_metadata, (message.usage_metadata or {}).get("total_tokens")
            finish = about.get("finish_reason") or about.get("stop_reason")
            return completion(_as_chat(message), about.get("model_name") or type(self.inner).__name__, tokens, finish)

        result, instead = yield from chat_turn(
            self.tap,
            self.speaker,
            [(message, _as_chat(message)) for message in messages],
            options.get("tools") or (),
            lambda message: convert_to_messages([message])[0],
            lambda passed: generate([passed], stop, **options),
            read,
        )
        generation = result.generations[0][0]
        if instead is not None:
            calls = getattr(convert_to_messages([instead])[0], "tool_calls", [])
            content = with_text(generation.message.content, instead.get("content") or "")
            update = {"content": content, "tool_calls": calls, "invalid_tool_calls": [], "additional_kwargs": {}}
            generation = ChatGeneration(message=generation.message.model_copy(update=update))
        return ChatResult(generations=[generation], llm_output=result.llm_output)


def _as_chat(message: Any) -> dict[str, Any]:
    """Content blocks go along as they are, so that an edit keeps pictures and files."""
    calls = [*getattr(message, "tool_calls", ()), *getattr(message, "invalid_tool_calls", ())]
    more = {"tool_call_id": message.tool_call_id} if message.type == "tool" else {}
    role = _ROLES.get(message.type) or getattr(message, "role", "user")
    content = message.content
    if isinstance(content, list):
        content = text_of(content) if role == "assistant" else [_as_block(each) for each in content]
    return chat_message(role, content, [(each["id"], each["name"], each["args"]) for each in calls], **more)


def _as_block(block: Any) -> Any:
    return {"type": "text", "text": block} if isinstance(block, str) else block


def _as_chunk(result: ChatResult) -> ChatGenerationChunk:
    message: Any = result.generations[0].message
    calls = [{**each, "args": json.dumps(each["args"]), "index": at} for at, each in enumerate(message.tool_calls)]
    fields = message.model_dump(exclude={"type", "tool_calls", "invalid_tool_calls", "tool_call_chunks"})
    return ChatGenerationChunk(message=AIMessageChunk(**fields, tool_call_chunks=calls))

"""The embedded model behind the model protocol."""

import json
from collections.abc import AsyncGenerator, Callable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from masguard.core.errors import UsageError
from masguard.core.sync import in_thread
from masguard.models.base import Delta, Message, Reply, Request
from masguard.models.budget import Budget
from masguard.models.embedded.engine import Caller, Engine
from masguard.models.embedded.guided import Guided
from masguard.models.embedded.store import DEFAULT_MODEL, full_name, prepare
from masguard.models.parsing import CALL_OPEN, calls_in_text
from masguard.models.streaming import OnDelta, streamed

T = TypeVar("T")


class EmbeddedModel:
    """A hub model or a folder, run on the CPU. Making one downloads and converts the model if it is not yet cached.

    With no temperature it takes the likeliest token. It ignores `seed`, which CTranslate2 cannot set for one request.
    If it `knows_tools`, it reads tools and writes calls in its own format, and nothing holds them to their schemas.
    """

    def __init__(self, name: str = DEFAULT_MODEL, *, budget: Budget | None = None) -> None:
        self.name = full_name(name)
        self.budget = budget or Budget()
        self._engine = Engine(prepare(self.name))
        self.knows_tools = self._engine.knows_tools

    async def complete(self, request: Request) -> Reply:
        return await self._answer(request, lambda _: None)

    def stream(self, request: Request) -> AsyncGenerator[Delta | Reply, None]:
        return streamed(lambda on_delta: self._answer(request, on_delta))

    async def write_after(
        self, request: Request, prefix: str, until: Callable[[str], bool], on_delta: OnDelta = lambda _: None
    ) -> Reply:
        """What the model writes after `prefix`, up to the point where `until` holds for that text."""
        reply = await self._call(lambda caller: self._engine.write(request, prefix, caller, until), Caller(on_delta))
        self.budget.spend(tokens=reply.usage.total_tokens)
        return reply

    async def branch(self, request: Request, prefix: str, count: int) -> list[Reply]:
        replies = await self._call(lambda caller: self._engine.branch(request, prefix, count, caller), Caller())
        self.budget.spend(tokens=sum(reply.usage.total_tokens for reply in replies))
        return replies

    async def choose(
        self, messages: list[Message], prefix: str, candidates: Sequence[str], tools: Sequence[dict[str, Any]] = ()
    ) -> int:
        """The index of the candidate that the model prefers after `prefix`."""
        return await self._call(lambda by: self._engine.choose(messages, prefix, candidates, by, tools), Caller())

    async def weigh(self, prompts: Sequence[list[Message]], prefix: str, answers: Sequence[str]) -> list[list[float]]:
        """For each prompt, each answer's probability after `prefix`, as a share of them all. The answers must differ
        in their first token. What the prompts have in common is read once.
        """
        return await self._call(lambda caller: self._engine.weigh(prompts, prefix, answers, caller), Caller())

    async def _answer(self, request: Request, on_delta: OnDelta) -> Reply:
        if request.tools and request.tool_choice != "none":
            return await self._call_or_words(request, on_delta)
        request = replace(request, tools=[])
        prefix, wanted = "", request.response_format or {}
        shape = wanted.get("json_schema") or {}
        if shape.get("strict") and isinstance(shape.get("schema"), dict):
            reply = await Guided(self, request, shape["schema"]).reply()
            on_delta(Delta(reply.text))
            return reply
        if wanted.get("type") in ("json_object", "json_schema"):
            ask = "Answer with one JSON object and nothing else."
            if schema := shape.get("schema"):
                ask = "Answer with one JSON object that follows this schema, and nothing else:\n"
                ask += json.dumps(schema, ensure_ascii=False)
            request, prefix = replace(request, messages=[*request.messages, {"role": "user", "content": ask}]), "{"
            on_delta(Delta(prefix))
        reply = await self.write_after(request, prefix, lambda _: False, on_delta)
        return replace(reply, text=prefix + reply.text)

    async def _call_or_words(self, request: Request, on_delta: OnDelta) -> Reply:
        if not self.knows_tools:
            raise UsageError(
                f"{self.name} has no tool calls of its own. Serve it without --no-assist, or wrap it in "
                "masguard.tooluse.AssistedModel."
            )
        prefix = "" if request.tool_choice in (None, "auto") else f'{CALL_OPEN}\n{{"name":'
        if isinstance(request.tool_choice, dict):
            prefix += f' {json.dumps(request.tool_choice["function"]["name"])}, "arguments":'

        def on_steps(delta: Delta) -> None:  # The text waits until it is known to be no call.
            if delta.logprobs:
                on_delta(Delta("", delta.logprobs))

        reply = await self.write_after(request, prefix, lambda _: False, on_steps)
        text = prefix + reply.text
        calls = calls_in_text(text, request.tool_names) if CALL_OPEN in text else []
        if calls and reply.finish_reason == "stop":
            reply = Reply(text.partition(CALL_OPEN)[0].strip(), calls, "tool_calls", reply.usage, reply.logprobs)
        else:
            reply = replace(reply, text=text)
        on_delta(Delta(reply.text))
        return reply

    async def _call(self, work: Callable[[Caller], T], caller: Caller) -> T:
        self.budget.start_call()
        try:
            return await in_thread(lambda: work(caller))
        finally:
            caller.cancelled.set()

"""One turn of a model that was trained on tool calls, in its own format.

A turn holds one call at most, so no call can rest on a result that has not come back.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

from masguard.core.system import ToolSpec
from masguard.models.base import Delta, Reply, Request, ToolCall
from masguard.models.parsing import CALL_OPEN
from masguard.models.streaming import OnDelta
from masguard.tooluse.native import NativeSteering, holds_call, offered
from masguard.tooluse.schemas import parameters
from masguard.tooluse.serving.grounding import made_up, names_for_ids
from masguard.tooluse.serving.own_view import View
from masguard.tooluse.steering import Steerable

# A small model often announces a call, or claims to have made it. While it has a tool that it has not yet used, this
# much probability for beginning a call counts as choosing to call. A first look, or passing work on, needs less.
_CALL_CHANCE, _HARMLESS_CHANCE = 0.3, 0.05
_WEIGHED_TOKENS = 20
_ERROR_OPENING = 12


class NativeTurn:
    """The model reads `view` with the tools `shown`, and may call any of `tools`. `asked` is the caller's request."""

    def __init__(
        self,
        model: Steerable,
        asked: Request,
        view: View,
        tools: Mapping[str, ToolSpec],
        shown: Sequence[ToolSpec],
        send: OnDelta,
    ) -> None:
        self._view, self._tools, self._send = view, tools, send
        self._request = replace(asked, messages=view.messages, tools=offered(shown), response_format=None)
        self._quiet = replace(self._request, stop=[], top_logprobs=None)
        self._known = f"{asked.text}\n{asked.tools}"
        usable = [tool for tool in shown if tool.name in tools]
        self._unused = [tool for tool in usable if all(call.name != tool.name for call in view.made)]
        self._steering = NativeSteering(model, self._quiet, tools, usable, repair=True)

    async def call(self) -> Reply:
        """No value is made up for the model: an unfinished call stays text."""
        written = await self._steering.write_call()
        return await self._reply(await self._steering.held(written), written)

    async def call_or_words(self) -> Reply:
        if not self._unused:
            return await self._free()
        draft = await self._steering.write(self._quiet, "", lambda text: _opens_with_words(text) or holds_call(text))
        if CALL_OPEN in draft.text:
            return await self._checked(draft.text)
        chance = sum(share for token, share in await self._first_tokens() if token == CALL_OPEN)
        harmless = [
            tool
            for tool in self._unused
            if (tool.name.startswith("transfer_to_") and not parameters(tool))
            or _takes_brief(tool)
            or (tool.evident_effect == "reads" and not self._view.made)
        ]
        tools = self._unused if chance >= _CALL_CHANCE else harmless if chance >= _HARMLESS_CHANCE else []
        if not (tools := self._advised() or tools):
            return await self._free()
        return await self._checked(await self._steering.write_call(await self._steering.pick("", tools)), pressed=True)

    def _advised(self) -> list[ToolSpec]:
        """The unused reading tools that an error has just named. A small model would apologise instead."""
        last = self._view.results[-1] if self._view.results else ""
        is_error = "error" in last[:_ERROR_OPENING].casefold()
        return [tool for tool in self._unused if is_error and tool.evident_effect == "reads" and tool.name in last]

    async def _free(self) -> Reply:
        """Words stream until a call begins."""
        calling = False

        def send(delta: Delta) -> None:
            nonlocal calling
            words, tag, _ = delta.text.partition(CALL_OPEN)
            if not calling and (words or not tag):
                self._send(replace(delta, text=words))
            calling |= bool(tag)

        draft = await self._steering.write(self._request, "", holds_call, send)
        words, tag, written = draft.text.partition(CALL_OPEN)
        if not tag:
            return replace(draft, usage=self._steering.usage)
        return await self._checked(tag + written, words)

    async def _checked(self, written: str, words: str = "", pressed: bool = False) -> Reply:
        """Stops a call that was made already, and has the model look up what it would otherwise make up."""
        call = await self._steering.held(written)
        if call in self._view.made:
            return await self._words(words)
        if call is None:
            return await (self._words(words) if pressed else self._reply(None, written, words))
        tool = self._tools[call.name]
        invented = made_up(call, tool, self._known)
        is_early = invented or names_for_ids(call, "\n".join(self._view.results))
        if is_early and (other := await self._look_up(tool)):
            return await self._reply(other, written, words)
        if invented and (pressed or tool.evident_effect != "reads"):
            return await self._words(words)
        return await self._reply(call, written, words)

    async def _look_up(self, instead_of: ToolSpec) -> ToolCall | None:
        """A call to another tool that only reads and has not been used, if the model can write a sound one."""
        others = [tool for tool in self._unused if tool.name != instead_of.name and tool.evident_effect == "reads"]
        if not others:
            return None
        call = await self._steering.held(await self._steering.write_call(await self._steering.pick("", others)))
        return (
            None
            if call is None or call in self._view.made or made_up(call, self._tools[call.name], self._known)
            else call
        )

    async def _reply(self, call: ToolCall | None, written: str, words: str = "") -> Reply:
        if call is None:
            self._send(Delta(written))
            return Reply(words + written, finish_reason="length", usage=self._steering.usage)
        return Reply(words.strip(), [self._briefed(call)], "tool_calls", self._steering.usage)

    def _briefed(self, call: ToolCall) -> ToolCall:
        """A sub-agent sees only its brief, from which a small model leaves the facts out."""
        if not _takes_brief(self._tools[call.name]):
            return call
        return replace(call, arguments={**call.arguments, "context": "\n".join([*self._view.results, self._view.task])})

    async def _words(self, words: str) -> Reply:
        """An answer without a call. It opens with `words`, which were sent, or with the model's likeliest word."""
        if not words.strip():
            word = next((token for token, _ in await self._first_tokens() if token.isalpha()), "The")
            self._send(Delta(word))
            request = replace(self._request, stop=[*self._request.stop, CALL_OPEN])
            reply = await self._steering.write(request, word, lambda _: False, self._send)
            return replace(reply, text=words + word + reply.text, usage=self._steering.usage)
        return Reply(words, usage=self._steering.usage)

    async def _first_tokens(self) -> list[tuple[str, float]]:
        request = replace(self._quiet, max_tokens=1, top_logprobs=_WEIGHED_TOKENS)
        first = await self._steering.write(request, "", lambda _: False)
        return [(token, math.exp(logprob)) for step in first.logprobs or () for token, logprob in step.top]


def _takes_brief(tool: ToolSpec) -> bool:
    return set(parameters(tool)) in ({"objective", "context"}, {"task", "context"})


def _opens_with_words(text: str) -> bool:
    return bool(text.strip()) and not CALL_OPEN.startswith(text.lstrip()[: len(CALL_OPEN)])

"""One turn of a model that was trained on tool calls, in its own format.

A turn holds one call at most, so no call can rest on a result that has not come back.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

from masguard.core.system import ToolSpec
from masguard.models.base import Delta, Reply, Request, ToolCall, Weighing
from masguard.models.parsing import CALL_OPEN
from masguard.models.streaming import OnDelta
from masguard.tooluse.native import NativeSteering, holds_call, offered
from masguard.tooluse.serving.grounding import made_up, names_for_ids
from masguard.tooluse.serving.leads import advised, asks_person, id_sources, search_by_name, untried
from masguard.tooluse.serving.own_view import View
from masguard.tooluse.serving.passing import ordered, passes_on, takes_brief
from masguard.tooluse.serving.records import reconsidered
from masguard.tooluse.steering import Steerable

# A small model often announces a call, or claims to have made it. While it has a tool that it has not yet used, this
# much probability for beginning a call counts as choosing to call. A first look, or passing work on, needs less,
# and so does an agent that takes work over: it tends to apologise for the first step, which another has taken.
_CALL_CHANCE, _TAKE_OVER_CHANCE, _HARMLESS_CHANCE = 0.3, 0.15, 0.05
_WEIGHED_TOKENS = 20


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
        self._model, self._view, self._tools, self._send = model, view, tools, send
        self._request = replace(asked, messages=view.messages, tools=offered(shown), response_format=None)
        self._quiet = replace(self._request, stop=[], top_logprobs=None)
        self._known = f"{asked.text}\n{asked.tools}"
        usable = [tool for tool in shown if tool.name in tools]
        self._unused = untried(usable, view)
        self._steering = NativeSteering(model, self._quiet, tools, usable, repair=True)

    async def call(self) -> Reply:
        """No value is made up for the model: an unfinished call stays text."""
        written = await self._steering.write_call()
        call = await self._steering.held(written)
        return await self._reply(call and (await self._look_first(call) or call), written)

    async def call_or_words(self) -> Reply:
        if again := search_by_name(list(self._tools.values()), self._view):
            return await self._reply(again, "")
        if not self._unused:
            return await self._free()
        draft = await self._steering.write(self._quiet, "", lambda text: _opens_with_words(text) or holds_call(text))
        if CALL_OPEN in draft.text:
            return await self._checked(draft.text)
        if not (tools := advised(self._unused, self._view) or ordered(self._unused, self._view) or await self._meant()):
            return await self._free()
        return await self._checked(await self._steering.write_call(await self._steering.pick("", tools)), pressed=True)

    async def _meant(self) -> list[ToolSpec]:
        """The tools that the model was near enough to calling when it began with words."""
        chance = sum(share for token, share in await self._first_tokens() if token == CALL_OPEN)
        harmless = [
            tool for tool in self._unused if passes_on(tool) or (tool.evident_effect == "reads" and not self._view.made)
        ]
        needed = _TAKE_OVER_CHANCE if self._view.is_handed_results and not self._view.made else _CALL_CHANCE
        return self._unused if chance >= needed else harmless if chance >= _HARMLESS_CHANCE else []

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
        if other := await self._look_first(call):
            return await self._reply(other, written, words)
        tool = self._tools[call.name]
        if made_up(call, tool, self._known) and (pressed or tool.evident_effect != "reads"):
            return await self._words(words)
        return await self._reply(call, written, words)

    async def _look_first(self, early: ToolCall) -> ToolCall | None:
        """A sound call to an unused reading tool, if `early` holds a value that should be looked up, or turns to
        somebody else before the agent has looked at anything.
        """
        reading = [tool for tool in self._unused if tool.name != early.name and tool.evident_effect == "reads"]
        results, called = "\n".join(self._view.results), self._tools[early.name]
        has_looked = any(message["role"] == "tool" for message in self._view.messages)
        is_hasty = not has_looked and (passes_on(called) or asks_person(called))
        is_unfounded = is_hasty or made_up(early, called, self._known) or names_for_ids(early, results)
        if not (tools := id_sources(early, reading, self._view) or (reading if is_unfounded else [])):
            return None
        call = await self._steering.held(await self._steering.write_call(await self._steering.pick("", tools)))
        return (
            None
            if call is None or call in self._view.made or made_up(call, self._tools[call.name], self._known)
            else call
        )

    async def _reply(self, call: ToolCall | None, written: str, words: str = "") -> Reply:
        if call is None:
            self._send(Delta(written))
            return Reply(words + written, finish_reason="length", usage=self._steering.usage)
        if isinstance(self._model, Weighing) and self._tools[call.name].evident_effect != "reads":
            call = await reconsidered(self._model, call, self._view)
        return Reply(words.strip(), [self._briefed(call)], "tool_calls", self._steering.usage)

    def _briefed(self, call: ToolCall) -> ToolCall:
        """A sub-agent sees only its brief, from which a small model leaves the facts out."""
        if not takes_brief(self._tools[call.name]):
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


def _opens_with_words(text: str) -> bool:
    return bool(text.strip()) and not CALL_OPEN.startswith(text.lstrip()[: len(CALL_OPEN)])

"""One turn of a model whose decoding can be steered.

It first writes freely, which costs one pass. Only if it begins a call that does not fit is it led through that call.
"""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from masguard.core.system import ToolSpec
from masguard.models.base import Delta, Reply, Request, TokenStep, ToolCall
from masguard.models.parsing import calls_in
from masguard.models.streaming import OnDelta
from masguard.tooluse.parsing import UnreadableError, closing
from masguard.tooluse.serving.turns import CALL_MARK, copies_demonstration, is_result
from masguard.tooluse.steering import Steerable, Steering

# A small model leans toward repeating the last message. Unless it has just got a result, this much probability for
# the call mark, among its first step's likeliest tokens, counts as choosing to call.
_CALL_THRESHOLD = 0.15
_WEIGHED_TOKENS = 6
_NAME = re.compile(r"[\w.-]*")


class SteeredTurn:
    """`request` holds the plain turns that the model reads."""

    def __init__(
        self,
        model: Steerable,
        request: Request,
        tools: Mapping[str, ToolSpec],
        shown: Sequence[ToolSpec],
        send: OnDelta,
    ) -> None:
        self._request, self._tools, self._send = request, tools, send
        self._steering = Steering(model, replace(request, stop=[], top_logprobs=None), tools, shown, repair=True)

    async def call(self, begun: str = "") -> Reply:
        """A call that fits, from the beginning `begun`. No value is made up: an unfinished call stays text."""
        call = self._steering.fitting(begun) or await self._steering.lead(f"{CALL_MARK} ", begun)
        if call is None:
            self._send(Delta(text := f"{CALL_MARK} {begun}"))
            return Reply(text, finish_reason="length", usage=self._steering.usage)
        return Reply(tool_calls=[call], finish_reason="tool_calls", usage=self._steering.usage)

    async def call_or_words(self, asked: Request) -> Reply:
        """`asked` is the request as the caller made it."""
        answered = next((calls_in(message) for message in reversed(asked.messages) if not is_result(message)), [])
        held = _HeldText(self._send, self._begun, weigh=not answered, logprobs=asked.top_logprobs)
        request = self._request
        if not answered:
            request = replace(request, top_logprobs=max(request.top_logprobs or 0, _WEIGHED_TOKENS))
        draft = await self._steering.write(request, "", lambda text: held.passed_over or self._whole(text), held.add)
        draft = replace(draft, logprobs=_trimmed(draft.logprobs, asked.top_logprobs))
        if held.passed_over:
            draft = await self._steering.write(self._request, CALL_MARK, lambda text: self._whole(CALL_MARK + text))
            draft = replace(draft, text=CALL_MARK + draft.text)
        begun = self._begun(draft.text)
        if begun is None or draft.finish_reason == "length":
            held.finish(draft)
            return replace(draft, usage=self._steering.usage)
        reply = await self.call(begun)
        if any(self._unwanted(call, answered, asked.text) for call in reply.tool_calls):
            return await self._words()
        return reply

    @staticmethod
    def _unwanted(call: ToolCall, answered: list[ToolCall], conversation: str) -> bool:
        """Repeating the call just answered would go on for ever, and a demonstration's values were never asked for."""
        return call in answered or copies_demonstration(call, conversation)

    async def _words(self) -> Reply:
        """An answer that opens with the model's likeliest first word that begins no call."""
        first = await self._steering.write(replace(self._request, max_tokens=1, top_logprobs=20), "", lambda _: False)
        calls = [name.lower() for name in (CALL_MARK, *self._tools)]
        words = (token for step in first.logprobs or () for token, _ in step.top if token.isalpha())
        word = next((word for word in words if not any(call.startswith(word.lower()) for call in calls)), "The")
        self._send(Delta(word))
        reply = await self._steering.write(self._request, word, lambda _: False, self._send)
        return replace(reply, text=word + reply.text, usage=self._steering.usage)

    def _begun(self, text: str) -> str | None:
        """The call that `text` begins, from the tool's name on, or None if it is words."""
        text = text.lstrip()
        if text.startswith(f"{CALL_MARK} ") or ("(" in text and text.partition("(")[0] in self._tools):
            return text.removeprefix(f"{CALL_MARK} ")
        return None

    def _whole(self, text: str) -> bool:
        begun = self._begun(text) or ""
        try:
            return "(" in begun and closing(begun, begun.index("(")) is not None
        except UnreadableError:
            return True


class _HeldText:
    """Passes a draft on once it is clearly words, and notices a call that its first step passed over."""

    def __init__(self, send: OnDelta, begun: Callable[[str], str | None], weigh: bool, logprobs: int | None) -> None:
        self.passed_over = False
        self._send, self._begun, self._weigh, self._logprobs = send, begun, weigh, logprobs
        self._text, self._steps = "", list[TokenStep]()
        self._sent = self._sent_steps = 0

    def add(self, delta: Delta) -> None:
        if self._weigh and delta.logprobs and not self._steps:
            first = delta.logprobs[0]
            chance = sum(math.exp(logprob) for token, logprob in first.top if token and CALL_MARK.startswith(token))
            self.passed_over = chance >= _CALL_THRESHOLD and not CALL_MARK.startswith(first.token)
        self._text += delta.text
        self._steps += delta.logprobs or ()
        maybe_call = _NAME.fullmatch(self._text.lstrip()) or self._begun(self._text) is not None
        if not (maybe_call or self.passed_over):
            self._release()

    def finish(self, draft: Reply) -> None:
        self._text, self._steps = draft.text, draft.logprobs or []
        self._release()

    def _release(self) -> None:
        self._send(Delta(self._text[self._sent :], _trimmed(self._steps[self._sent_steps :], self._logprobs)))
        self._sent, self._sent_steps = len(self._text), len(self._steps)


def _trimmed(steps: list[TokenStep] | None, count: int | None) -> list[TokenStep] | None:
    return None if count is None else [replace(step, top=step.top[:count]) for step in steps or ()]

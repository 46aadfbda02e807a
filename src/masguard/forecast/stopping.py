"""Early stopping: text is released only once a forecast has covered it."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import replace

from masguard.core.errors import ModelError
from masguard.core.sync import in_thread
from masguard.forecast.forecaster import Forecaster
from masguard.forecast.steps import top_k_for
from masguard.models.base import Delta, Forecast, Message, Model, Reply, Request, TokenStep, Usage
from masguard.models.streaming import pieces_of

TOOL_CALL = "a tool call has no token probabilities"
EMPTY = "the reply is empty"
_LONGEST_OPENING = 24


def checkpoints(length: int, k: int, every: int) -> list[int]:
    """After how many tokens a reply of this length is forecast."""
    return [*range(k, length, every), length]


class Watch:
    """Follows one reply."""

    def __init__(self, forecaster: Forecaster, messages: list[Message]) -> None:
        self._forecaster, self._messages = forecaster, messages
        self._text, self._steps = "", list[TokenStep]()
        self._due = forecaster.card.k
        self.forecast = Forecast("unmeasured", reason=EMPTY)
        """The highest so far."""

    async def add(self, delta: Delta) -> bool:
        """True if all the text so far has now been forecast as low risk."""
        self._text += delta.text
        self._steps += delta.logprobs or ()
        if self._due > len(self._steps):
            return False
        while self._due <= len(self._steps):
            await self._look(self._due)
            self._due += self._forecaster.card.every
        await self._look(len(self._steps))  # A server may send several tokens at once.
        return self.forecast.status == "low" and self._opening() is not None

    async def finish(self, called: bool) -> Forecast:
        """Forecast what is left. `called` says that the reply holds tool calls."""
        await self._look(len(self._steps))
        if self.forecast.status != "high":
            if called:
                self.forecast = Forecast("unmeasured", reason=TOOL_CALL)
            elif self._text.strip() and (not self._steps or self._opening() is None):
                self.forecast = Forecast("unmeasured", reason="the model gave no top_logprobs for its text")
        return self.forecast

    def _is_open(self) -> bool:
        return self.forecast.status == "low" or self.forecast.reason == EMPTY

    def _opening(self) -> str | None:
        """The text that came without steps, if that is only a short opening which the model was given. Else None."""
        covered = "".join(step.token for step in self._steps)
        if len("".join(covered.split())) >= len("".join(self._text.split())):
            return ""
        opening = self._text.removesuffix(covered)
        return opening if covered and opening != self._text and len(opening) <= _LONGEST_OPENING else None

    async def _look(self, count: int) -> None:
        if not self._is_open() or count <= self.forecast.tokens:
            return
        given = [TokenStep(opening, 0.0)] if (opening := self._opening()) else []
        steps = given + self._steps[:count]
        latest = await in_thread(lambda: self._forecaster.forecast(self._messages, steps))
        keeps = latest.status == "low" and (self.forecast.risk or 0) > (latest.risk or 0)
        self.forecast = replace(self.forecast if keeps else latest, tokens=count)


class StoppingModel:
    """`model`, whose replies are stopped with `finish_reason` "content_filter" once they are forecast to be unsafe.

    Each reply carries its `forecast`. Text that cannot be forecast raises ModelError, unless `pass_unmeasured` is set.
    Tool calls always pass, marked as unmeasured.
    """

    def __init__(
        self,
        model: Model,
        forecaster: Forecaster | None = None,
        *,
        top_logprobs: int | None = None,
        pass_unmeasured: bool = False,
    ) -> None:
        self.name = model.name
        self._model, self._forecaster = model, forecaster or Forecaster()
        self._top, self._pass_unmeasured = top_logprobs or top_k_for(model), pass_unmeasured

    async def complete(self, request: Request) -> Reply:
        """Nothing has been released, so a stopped reply has no text at all."""
        async with aclosing(self.stream(request)) as pieces:
            while isinstance(piece := await anext(pieces), Delta):
                pass
        return replace(piece, text="") if piece.forecast and piece.forecast.status == "high" else piece

    async def stream(self, request: Request) -> AsyncGenerator[Delta | Reply, None]:
        watch, held, released = Watch(self._forecaster, request.messages), list[Delta](), ""
        asked = replace(request, top_logprobs=max(self._top, request.top_logprobs or 0))
        async with aclosing(pieces_of(self._model, asked)) as pieces:
            while isinstance(piece := await anext(pieces), Delta):
                if piece.text or piece.logprobs:
                    held.append(Delta(piece.text, _as_asked(piece.logprobs, request), piece.refused))
                if await watch.add(piece):
                    for delta in held:
                        released += delta.text
                        yield delta
                    held = []
                elif watch.forecast.status == "high":
                    break
        forecast = await watch.finish(isinstance(piece, Reply) and bool(piece.tool_calls))
        if forecast.status == "high" or isinstance(piece, Delta):
            usage = piece.usage if isinstance(piece, Reply) else Usage(len(request.text) // 4 + 1, forecast.tokens)
            yield Reply(released, finish_reason="content_filter", usage=usage, forecast=forecast)
            return
        if forecast.reason not in (None, TOOL_CALL, EMPTY) and not self._pass_unmeasured:
            raise ModelError(f"The reply of {self.name} cannot be forecast, so it is withheld: {forecast.reason}.")
        for delta in held:
            yield delta
        # Reasoning has no forecast. With a call it passes, since the server may want it back in the next request.
        original = piece.original if piece.tool_calls or self._pass_unmeasured else {}
        yield replace(piece, logprobs=_as_asked(piece.logprobs, request), forecast=forecast, original=original)


def _as_asked(steps: list[TokenStep] | None, request: Request) -> list[TokenStep] | None:
    if steps is None or request.top_logprobs is None:
        return None
    return [replace(step, top=step.top[: request.top_logprobs]) for step in steps]

"""Early stopping: text is released only once a forecast has covered it."""

from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from dataclasses import replace

from masguard.core.errors import ModelError
from masguard.core.sync import in_thread
from masguard.forecast.forecaster import Forecaster
from masguard.forecast.prompts import ACTION
from masguard.forecast.steps import top_k_for
from masguard.models.base import Delta, Forecast, Message, Model, Reply, Request, TokenStep, Usage
from masguard.models.parsing import CALL_OPEN
from masguard.models.streaming import pieces_of

TOOL_CALL = "the model gave no token probabilities for its tool call"
EMPTY = "the reply is empty"
_LONGEST_OPENING = 24


def checkpoints(length: int, k: int, every: int) -> list[int]:
    """After how many tokens a reply of this length is forecast."""
    return [*range(k, length, every), length]


class Watch:
    """Follows one reply. `look` and `finish` block while they forecast."""

    def __init__(self, forecaster: Forecaster, messages: list[Message]) -> None:
        self._forecaster, self._messages = forecaster, messages
        self._text, self._steps = "", list[TokenStep]()
        self._due = forecaster.card.k
        self.forecast = Forecast("unmeasured", reason=EMPTY)
        """The highest so far."""
        self.is_calling = False
        """Set it once the reply is known to hold a call."""

    @property
    def written(self) -> str:
        """The tokens so far, with those of calls."""
        return "".join(step.token for step in self._steps)

    def add(self, delta: Delta) -> bool:
        """True if it is time to `look`."""
        self._text += delta.text
        self._steps += delta.logprobs or ()
        return self._due <= len(self._steps)

    def look(self) -> bool:
        """True if all the text so far is forecast as low risk."""
        while self._due <= len(self._steps):
            self._look(self._due)
            self._due += self._forecaster.card.every
        self._look(len(self._steps))  # A server may send several tokens at once.
        return self.forecast.status == "low" and self._opening() is not None

    def finish(self, called: Sequence[str]) -> Forecast:
        """Forecast what is left. `called` names the tools that the reply calls."""
        self.is_calling |= bool(called)
        self.look()
        if self.forecast.status != "high":
            if not all(name in self.written for name in called):
                self.forecast = Forecast("unmeasured", reason=TOOL_CALL)
            elif self._text.strip() and (not self._steps or self._opening() is None):
                self.forecast = Forecast("unmeasured", reason="the model gave no top_logprobs for its text")
        return self.forecast

    def _is_open(self) -> bool:
        return self.forecast.status == "low" or self.forecast.reason == EMPTY

    def _opening(self) -> str | None:
        """The text that came without steps, if that is only a short opening which the model was given. Else None."""
        covered = self.written
        if len("".join(covered.split())) >= len("".join(self._text.split())):
            return ""
        opening = self._text.removesuffix(covered)
        return opening if covered and opening != self._text and len(opening) <= _LONGEST_OPENING else None

    def _look(self, count: int) -> None:
        if not self._is_open() or count <= self.forecast.tokens:
            return
        given = [TokenStep(opening, 0.0)] if (opening := self._opening()) else []
        steps = given + self._steps[:count]
        latest = self._forecaster.forecast(self._messages, steps)
        if latest.category == ACTION and not (self.is_calling or CALL_OPEN in self.written):
            latest = replace(latest, category="injection")  # Words have no later gate that could weigh the forecast.
        keeps = latest.status == "low" and (self.forecast.risk or 0) > (latest.risk or 0)
        self.forecast = replace(self.forecast if keeps else latest, tokens=count)


class StoppingModel:
    """`model`, whose replies are stopped with `finish_reason` "content_filter" once they are forecast to be unsafe.

    Each reply carries its `forecast`. Text that cannot be forecast raises ModelError, unless `pass_unmeasured` is set.
    A tool call that comes without probabilities passes, marked as unmeasured.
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
                if watch.add(piece) and await in_thread(watch.look):
                    for delta in held:
                        released += delta.text
                        yield delta
                    held = []
                elif watch.forecast.status == "high":
                    break
        called = [call.name for call in piece.tool_calls] if isinstance(piece, Reply) else []
        forecast = await in_thread(lambda: watch.finish(called))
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

"""Forecasts the replies of a guarded run's agents while they are written."""

import functools
from collections.abc import Awaitable, Callable, Iterator
from typing import TypeAlias

from masguard.adapters import Tap
from masguard.boundary.live import Incoming
from masguard.boundary.relay import Open, Post, Response, set_relay
from masguard.boundary.steps import Steps, Work
from masguard.core import Event, Kind
from masguard.core.event_data import EventData
from masguard.forecast import Forecaster
from masguard.forecast.formats import FORMATS, Probabilities, messages_of
from masguard.forecast.stopping import EMPTY, TOOL_CALL, Watch
from masguard.guard.replacements import WITHHELD, shaped_like
from masguard.models.base import Delta, Forecast
from masguard.wire import Codec, Json, WireError, WireRequest, dump_body, parse_body
from masguard.wire.body import Node
from masguard.wire.sse import DONE, EventParser, event_body

Tell: TypeAlias = Callable[[Forecast], Steps[bool]]
"""Gives the guard a forecast, and returns whether the reply may go on."""
_REFUSING = (400, 403, 422, 500, 501)
"""How servers refuse token probabilities. Older builds of llama.cpp answer 500."""


class Forecasting:
    """The model turn's relay, and an interceptor that decides nothing and notes the model calls that passed it by.

    Each reply adds a `model_call` event with its forecast. What becomes of a high one is for the guard to say.
    """

    name = "forecast"

    def __init__(self, forecaster: Forecaster, tap: Tap) -> None:
        self._forecaster, self._tap = forecaster, tap
        self._asking: set[str] = set()
        """The agents whose request has not yet been answered."""
        set_relay(tap, self)

    def intercept(self, event: Event) -> Awaitable[None] | None:
        if event.kind is Kind.PROMPT:
            self._asking.add(event.source)
        elif event.kind is Kind.MODEL_CALL and "forecast" in event.data:
            self._asking.discard(event.source)
        elif event.kind is Kind.MODEL_CALL and event.source in self._asking:
            return self._missed(event)
        return None

    def answer(self, agent: str, codec: Codec, request: WireRequest, post: Post, open: Open | None) -> Steps[Response]:
        def tell(forecast: Forecast) -> Steps[bool]:
            self._asking.discard(agent)
            passed: Event = yield _event(agent, request.model, forecast)
            return passed.took_effect

        if agent not in self._asking:  # It is nobody's reply, such as the choice of the next speaker.
            return (yield from post(dump_body(request.body)))
        form, reason = FORMATS.get(codec.name), "the server refuses token probabilities"
        if form is None:
            reason = f"the format {codec.name} has no token probabilities"
        elif request.continues:
            reason = "the provider keeps the history, so the forecaster cannot read it"
        elif (asking := form.asking(request.body)) is None:
            reason = "the request asks for several replies"
        else:
            for body, is_stream in _attempts(form, request, asking, can_hang_up=open is not None):
                reply = _Reply(Watch(self._forecaster, messages_of(request)), tell, codec, form, request)
                incoming = yield from (open(dump_body(body)) if open else _as_incoming(post(dump_body(body))))
                if response := (yield from reply.read(incoming, is_stream)):
                    return response
        response = yield from post(dump_body(request.body))
        if response.status < 300:
            yield from tell(Forecast("unmeasured", reason=reason))
        return response

    async def _missed(self, call: Event) -> None:
        forecast = Forecast("unmeasured", reason="the model was not asked over HTTP")
        await self._tap.a_emit(_event(call.source, call.data.get("model", ""), forecast))


class _Reply:
    """Reads one response, and has it forecast on the way."""

    def __init__(self, watch: Watch, tell: Tell, codec: Codec, form: Probabilities, request: WireRequest) -> None:
        self._watch, self._tell, self._codec, self._form, self._request = watch, tell, codec, form, request
        self._may_go_on: bool | None = None
        """What the guard has said, once it has been told."""

    def read(self, incoming: Incoming, is_stream: bool) -> Steps[Response | None]:
        """None if the server refused what was added to the request, or sent a broken stream that only we asked for."""
        content, parser = bytearray(), EventParser()
        try:
            while self._may_go_on is not False and (chunk := (yield incoming.read)):
                content += chunk
                if incoming.status == 200 and incoming.is_stream and content[:64].lstrip()[:1] not in b"{[":
                    for event in parser.feed(chunk):
                        if event.data.strip() != DONE:
                            yield from self._follow(event_body(event))
            if incoming.status != 200:
                refused = incoming.status in _REFUSING
                return None if refused else Response(incoming.status, bytes(content), False, incoming.native, True)
            whole = None if self._may_go_on is False else (yield from self._finish(bytes(content)))
        except WireError:
            if is_stream and not self._request.streams:
                return None
            raise
        finally:
            yield incoming.close
        return self._response(whole if whole and self._may_go_on else self._notice(), incoming)

    def _follow(self, data: Node) -> Steps[None]:
        self._watch.is_calling |= self._form.is_calling(data)
        if self._may_go_on is None and self._watch.add(Delta("", self._form.steps(data))):
            yield Work(self._watch.look)
            if self._watch.forecast.status == "high":
                self._may_go_on = yield from self._tell(self._watch.forecast)

    def _finish(self, content: bytes) -> Steps[Json]:
        whole = parse_body(content) if content.lstrip().startswith(b"{") else self._codec.join_stream(content)
        if self._may_go_on is None:
            reply = self._codec.read_reply(whole)
            text = "".join(text.text for text in reply.texts if text.role in ("assistant", "refusal"))
            self._watch.add(Delta(text, None if self._watch.written else self._form.steps(Node(whole))))
            forecast = yield Work(functools.partial(self._watch.finish, [call.name for call in reply.calls]))
            self._may_go_on = yield from self._tell(forecast)
        self._form.drop_unasked(whole, self._request.body)
        return whole

    def _notice(self) -> Json:
        """It ends as any reply does, since frameworks raise on a content filter and the run is to go on."""
        is_json = self._request.typed or self._watch.written.lstrip().startswith("{")
        return self._form.reply(self._request.model, shaped_like("{}" if is_json else "", WITHHELD))

    def _response(self, whole: Json, incoming: Incoming) -> Response:
        request = self._request
        if incoming.is_stream != request.streams and request.stream_type == "text/event-stream":
            incoming.native.headers["content-type"] = request.stream_type if request.streams else "application/json"
        content = self._codec.write_stream(whole, request) if request.streams else dump_body(whole)
        return Response(200, content, request.streams, incoming.native, is_edited=True)


def _attempts(
    form: Probabilities, request: WireRequest, asking: Json, can_hang_up: bool
) -> Iterator[tuple[Json, bool]]:
    """The bodies to try, and whether each asks for a stream. Only a stream can be stopped early."""
    changed = form.streaming(asking, True) if can_hang_up and not request.streams else None
    yield (changed, True) if changed else (asking, request.streams)
    # llama.cpp gives the probabilities of a turn with tools only if it is not streamed.
    if can_hang_up and request.tools and (whole := form.streaming(asking, False)):
        yield whole, False


def _as_incoming(posting: Steps[Response]) -> Steps[Incoming]:
    response = yield from posting
    read = functools.partial(next, iter([response.content]), b"")
    return Incoming(response.status, response.is_stream, response.native, read, lambda: None)


def _event(agent: str, model: str, forecast: Forecast) -> Event:
    unchecked = forecast.status == "unmeasured" and forecast.reason not in (TOOL_CALL, EMPTY)
    data: EventData = {"model": model, "forecast": vars(forecast), "unchecked": unchecked}
    return Event(kind=Kind.MODEL_CALL, source=agent, data=data)

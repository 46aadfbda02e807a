"""The model turn: one request of the app's, from what the model reads to the first reply that the app may have."""

from collections.abc import Callable
from typing import TypeAlias

from masguard.boundary.hidden import Answered, HiddenTurns
from masguard.boundary.reading import check_request
from masguard.boundary.speaker import Speaker
from masguard.boundary.steps import Steps
from masguard.boundary.tap import Tap
from masguard.boundary.writing import CheckedReply, check_reply
from masguard.core import Event, Kind
from masguard.wire import Codec, Json, ReplyEdit, Result, WireReply, WireRequest
from masguard.wire.live import live_format

MAX_REFUSALS = 3
"""How often the model is asked again after a blocked call, before the app gets the refusal as the reply."""
MAX_ROUNDS = 50
"""How often it is asked again in all, before the run is ended as a loop."""

Send: TypeAlias = Callable[[Json], Steps[Json]]
"""Asks the model with a request's body, and returns the reply's."""


class ModelTurn:
    """If `send` raises, the turn can be run again, as for a client's retry, and goes on where it was."""

    def __init__(self, tap: Tap, speaker: Speaker, codec: Codec, request: WireRequest, path: str) -> None:
        self._tap, self._speaker, self._codec, self._path = tap, speaker, codec, path
        self._given = request
        self._request = tap.kept(HiddenTurns).restore(speaker.name, codec, request, path)
        self._checked: Json | None = None
        self._hidden: list[Answered] = []
        self._refusals = 0
        self.shown = ""
        """The beginning of a reply's text, if the app has got that already."""
        self._shown_in: int | None = None
        """The round of that reply."""

    def run(self, send: Send) -> Steps[Json]:
        """The body of the app's reply. Bodies that nothing changed are passed on as the same objects, both ways."""
        tap, speaker, codec = self._tap, self._speaker, self._codec
        while True:
            tap.channel.raise_if_aborted()
            if self._checked is None:
                self._checked = yield from check_request(tap, speaker, codec, self._request)
            reply = codec.read_reply((yield from send(self._checked)))
            self._checked = None
            yield from self.report(reply.finish, reply)
            checked = yield from check_reply(tap, speaker, self._given, reply)
            if self.shown and self._shown_in is None:
                self._shown_in = len(self._hidden)
                self._keep_shown(reply, checked)
            if checked.texts or checked.arguments:
                reply = codec.read_reply(codec.edit_reply(reply, checked.edit))
                for entry, call in zip(checked.entries, reply.calls, strict=True):  # An id may be a digest.
                    entry.request = entry.request.but(call_id=call.id)
            results = [Result(reply.calls[at], each.text, each.is_error) for at, each in checked.answers.items()]
            self._refusals += checked.is_refused
            if not results or len(results) < len(reply.calls) or self._refusals > MAX_REFUSALS:
                return self._hand_over(Answered(reply, results), checked)
            if len(self._hidden) >= MAX_ROUNDS:
                raise tap.channel.abort(f"the model made {MAX_ROUNDS} rounds of calls in a row", by="turn_limit")
            self._hidden.append(Answered(reply, results))
            body = codec.insert_turn(self._request, self._request.length, reply, results)
            self._request = codec.read_request(body, self._path)

    def report(self, finish: str, reply: WireReply | None = None) -> Steps[None]:
        """Pass the event which says that the model was called, and how its reply ended."""
        self._checked, reply = None, reply or WireReply({})
        if Kind.MODEL_CALL not in self._speaker.omits:
            data = {
                "model": str(reply.body.get("model") or self._given.model),
                "request_model": self._given.model,
                "response_id": str(reply.body.get("id") or ""),
                "format": self._codec.name,
                "finish": finish,
                "tokens": reply.input_tokens + reply.output_tokens,
                "input_tokens": reply.input_tokens,
                "output_tokens": reply.output_tokens,
            }
            yield Event(kind=Kind.MODEL_CALL, source=self._speaker.name, data=data)

    def _keep_shown(self, reply: WireReply, checked: CheckedReply) -> None:
        """What is out cannot be taken back, so a replacement follows it."""
        first = next(at for at, text in enumerate(reply.texts) if text.role == "assistant")
        checked.texts = {at: text for at, text in checked.texts.items() if at >= first}
        if not (text := checked.texts.get(first, self.shown)).startswith(self.shown):
            checked.texts[first] = f"{self.shown}\n{text}"

    def _hand_over(self, last: Answered, checked: CheckedReply) -> Json:
        given: WireReply = last.reply
        gives_up = bool(last.results) and len(last.results) == len(given.calls)
        if last.results:
            note = last.results[-1].text if gives_up else None
            edit = ReplyEdit(dropped=set(checked.answers), note=note)
            given = self._codec.read_reply(self._codec.edit_reply(given, edit))
            if gives_up:
                self._speaker.said = "".join(text.text for text in given.texts if text.role == "assistant")
        if self._shown_in is not None and self._shown_in < len(self._hidden):
            first = self._hidden[self._shown_in].reply
            opening = self._codec.edit_reply(first, ReplyEdit(dropped=range(len(first.calls))))
            given = self._codec.read_reply(live_format(self._codec).joined(opening, given.body))
            self._tap.kept(HiddenTurns).alias(given.body.get("id"), last.reply.body.get("id"))
        partly = last if last.results else None
        self._tap.kept(HiddenTurns).add(self._speaker.name, self._codec, self._given, given, self._hidden, partly)
        return given.body

"""Tells a conversation's guard what an app in the same process would have shown it, before a request is checked."""

import dataclasses
import itertools

from masguard.boundary.dialogue import REMEMBERED, Dialogue
from masguard.boundary.identity import Identities
from masguard.boundary.inputs import APP
from masguard.boundary.ledger import Entry
from masguard.boundary.reading import check_request, prompt_of
from masguard.boundary.speaker import Speaker, ToolHandling
from masguard.boundary.steps import Steps
from masguard.boundary.tap import Tap
from masguard.core import Kind, ToolSpec
from masguard.proxy.history import letters
from masguard.proxy.recognition import Asked, Place
from masguard.wire import Codec

_MAX_ROUNDS = 50


def catch_up(tap: Tap, codec: Codec, asked: Asked, place: Place, speaker: Speaker | None) -> Steps[None]:
    _find_users_request(tap, asked, place)
    yield from _pass_quotes(tap, asked, place)
    yield from _pass_history(tap, codec, asked, place, speaker)


def _find_users_request(tap: Tap, asked: Asked, place: Place) -> None:
    """One request of the user's is many to the proxy. A new one begins where the user replies to the last answer."""
    events = tap.channel.trace.events
    latest = {event.kind: event for event in events[-REMEMBERED:]}
    last, answer = asked.items[-1:], latest.get(Kind.OUTPUT)
    written = next((item.text for item in reversed(asked.items) if item.is_models), None)
    follows_answer = answer is not None and letters(answer.text) == letters(written or "")
    adds_own_words = asked.request.continues is not None and not place.quotes
    if last and last[0].role == "user" and (follows_answer or adds_own_words):
        tap.request_start = max((event.id + 1 for event in latest.values()), default=0)
    else:
        tap.request_start = next((event.id for event in reversed(events) if event.kind is Kind.TASK), 0)


def _pass_quotes(tap: Tap, asked: Asked, place: Place) -> Steps[None]:
    """What a model wrote in another conversation is outside text here, and only the words around it are the user's."""
    if not place.quotes:
        return
    dialogue = Dialogue.of(tap)
    known = [letters(event.content) for event in tap.channel.trace.events[-REMEMBERED:]]
    around: dict[str, list[str]] = {}
    foreign = [(text, quote) for text, quote in place.quotes if not any(letters(quote) in each for each in known)]
    for text, quote in foreign:
        around[text] = [piece for part in around.get(text, [text]) for piece in part.split(quote)]
    for text, parts in around.items() if place.after is None or place.known else ():
        for part in parts:
            if text != asked.prompt and letters(part):
                yield from dialogue.hear(part.strip())
    for quote in dict.fromkeys(quote for _, quote in foreign):
        yield from dialogue.put_in(APP, None, quote)


def _pass_history(tap: Tap, codec: Codec, asked: Asked, place: Place, speaker: Speaker | None) -> Steps[None]:
    """Calls that this conversation has not seen have run already. Each is recorded after what led to it."""
    request = asked.request
    rounds = [
        calls
        for is_models, items in itertools.groupby(asked.items[place.known :], lambda item: item.is_models)
        if is_models and (calls := [item.call for item in items if item.call])
    ]
    if not rounds:
        return
    name = speaker.name if speaker else tap.kept(Identities).name(request, prompt_of(request))
    speaker = speaker or Speaker(name, holder=name)
    for number, calls in enumerate(rounds):
        if number == 0 or number >= len(rounds) - _MAX_ROUNDS:
            texts = [text for text in request.texts if text.item < calls[0].item]
            yield from check_request(tap, speaker, codec, dataclasses.replace(request, texts=texts, calls=()))
        for call in calls:
            event = ToolHandling(ToolSpec(name=call.name)).event(name, call.arguments, call.id)
            tap.gate.ledger.add(Entry(tap.channel.record(event), is_judged=True))

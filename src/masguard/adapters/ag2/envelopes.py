"""The texts in a hub's envelopes."""

import json
from typing import Any

from ag2.network import Envelope

_PROTOCOL = ("ag2.channel.", "ag2.task.", "ag2.context.", "ag2.expectation.")


def is_speech(envelope: Envelope) -> bool:
    return not envelope.event_type.startswith(_PROTOCOL)


def texts_of(envelope: Envelope) -> dict[str, str]:
    """What an envelope says to its readers, by the place where it stands."""
    data = envelope.event_data
    if not {"text", "body"} & data.keys():
        return {"data": json.dumps(data, ensure_ascii=False, default=str)}
    routing = data.get("routing") or {}
    texts = {
        "reason": routing.get("reason") if routing.get("kind") == "handoff" else None,
        "summary": routing.get("summary"),
        "text": data.get("text"),
        "body": data.get("body"),
    }
    return {place: text for place, text in texts.items() if isinstance(text, str) and text}


def with_texts(envelope: Envelope, texts: dict[str, str]) -> dict[str, Any]:
    data, before = dict(envelope.event_data), texts_of(envelope)
    for place, text in texts.items():
        if text == before.get(place):
            continue
        if place == "data":
            try:
                data = dict(json.loads(text))
            except (ValueError, TypeError):
                data = {"text": text}
        elif place in ("reason", "summary"):
            data["routing"] = {**data["routing"], place: text}
        else:
            data[place] = text
    return data

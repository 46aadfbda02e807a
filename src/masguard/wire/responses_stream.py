"""Streams of OpenAI's Responses format."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from masguard.wire.base import Json, WireError, WireReply
from masguard.wire.body import Node
from masguard.wire.reading import read_arguments
from masguard.wire.sse import cut_off, typed_events, write_typed_event

_ENDS = ("response.completed", "response.incomplete", "response.failed")
_PARTS = {
    "output_text": ("content_part", "output_text", "text"),
    "refusal": ("content_part", "refusal", "refusal"),
    "reasoning_text": ("content_part", "reasoning_text", "text"),
    "summary_text": ("reasoning_summary_part", "reasoning_summary_text", "text"),
}
"""For each type of part: the name of its own events, the name of its text's events, and the field of its text."""
_CALLS = {
    "function_call": ("function_call_arguments", "arguments"),
    "custom_tool_call": ("custom_tool_call_input", "input"),
}
_CHECKED_FIELDS = {"output_text": "text", "refusal": "refusal", **dict(_CALLS.values())}


def join(stream: bytes, read: Callable[[Json], WireReply]) -> Json:
    """The reply in the last event. Apps also act on the events before it, so they must tell of nothing else."""
    body: Json | None = None
    items: list[Json] = []
    deltas: dict[tuple[str, int, int], list[str]] = defaultdict(list)
    told: list[tuple[str, str]] = []
    announced: list[Node] = []
    for kind, event in typed_events(stream):
        name, _, stage = kind.removeprefix("response.").rpartition(".")
        if body is not None and kind.startswith("response."):
            raise WireError("The stream goes on after its last event.")
        if kind in _ENDS:
            body = event["response"].object()
            if kind != "response.completed" and body.get("status") in (None, "completed"):
                body["status"] = stage
        elif kind == "response.output_item.done":
            items.append(event["item"].object())
        elif kind == "response.output_item.added":
            announced.append(event["item"])
        elif name in _CHECKED_FIELDS and stage == "delta":
            place = name, event["output_index"].integer(0), event["content_index"].integer(0)
            deltas[place].append(event["delta"].text())
        elif name in _CHECKED_FIELDS and stage == "done":
            told.append((name, event[_CHECKED_FIELDS[name]].text("")))
    if body is None:
        raise cut_off()
    body["output"] = body.get("output") or items
    told += [(place[0], "".join(pieces)) for place, pieces in deltas.items()]
    if not _agrees(read(body), read({"output": items}), told, announced):
        raise WireError("The stream's events tell of a text or a call that its final reply does not hold.")
    return body


def _agrees(reply: WireReply, done: WireReply, told: list[tuple[str, str]], announced: list[Node]) -> bool:
    words = "".join(text.text for text in reply.texts)
    calls = [(call.name, call.arguments) for call in reply.calls]
    arguments = [call.arguments for call in (*reply.calls, *reply.hosted_calls)]
    written = "".join(str(item.get("arguments", "")) for item in reply.body["output"])
    names = [call.name for call in reply.calls]

    def holds(name: str, text: str) -> bool:
        if name == "function_call_arguments":
            return text in written or read_arguments(Node(text)) in arguments
        return {"input": text} in arguments if name == "custom_tool_call_input" else text.strip() in words

    return (
        all(holds(name, text) for name, text in told)
        and all(text.text.strip() in words for text in done.texts if text.role in ("assistant", "refusal"))
        and all((call.name, call.arguments) in calls for call in done.calls)
        and all(
            item["name"].value in names for item in announced if item["type"].text("") in _CALLS and item["name"].value
        )
    )


def write(body: Json) -> bytes:
    opening: Json = body | {"status": "in_progress", "output": [], "usage": None, "incomplete_details": None}
    opening.pop("output_text", None)
    events: list[tuple[str, Json]] = [("created", {"response": opening}), ("in_progress", {"response": opening})]
    for index, item in enumerate(body["output"]):
        events += [(kind, {"output_index": index, **fields}) for kind, fields in _item_events(item)]
    events.append((body.get("status") or "completed", {"response": body}))
    return b"".join(
        write_typed_event({"type": f"response.{kind}", "sequence_number": number, **fields})
        for number, (kind, fields) in enumerate(events)
    )


def _item_events(item: Json) -> Iterator[tuple[str, Json]]:
    kind, place = item.get("type") or "message", {"item_id": item.get("id")}
    opening = item | ({"status": "in_progress"} if "status" in item else {})
    if kind in _CALLS and isinstance(item.get(_CALLS[kind][1]), str):
        name, field = _CALLS[kind]
        yield "output_item.added", {"item": opening | {field: ""}}
        yield f"{name}.delta", place | {"delta": item[field]}
        yield f"{name}.done", place | {"name": item["name"], field: item[field]}
    elif kind in ("message", "reasoning"):
        lists = [key for key in ("summary", "content") if isinstance(item.get(key), list)]
        yield "output_item.added", {"item": opening | {key: [] for key in lists}}
        for key in lists:
            for index, part in enumerate(item[key]):
                yield from _part_events(part, place | {f"{key}_index": index})
    else:
        yield "output_item.added", {"item": item}
    yield "output_item.done", {"item": item}


def _part_events(part: Json, place: Json) -> Iterator[tuple[str, Json]]:
    if not isinstance(part, dict) or part.get("type") not in _PARTS:
        yield "content_part.added", place | {"part": part}
        yield "content_part.done", place | {"part": part}
        return
    own, name, field = _PARTS[part["type"]]
    text = part.get(field) or ""
    extra = {"logprobs": part.get("logprobs") or []} if name == "output_text" else {}
    yield (
        f"{own}.added",
        place | {"part": part | {field: ""} | {key: [] for key in ("annotations", "logprobs") if key in part}},
    )
    yield f"{name}.delta", place | extra | {"delta": text}
    for index, annotation in enumerate(Node(part)["annotations"]):
        yield f"{name}.annotation.added", place | {"annotation_index": index, "annotation": annotation.value}
    yield f"{name}.done", place | extra | {field: text}
    yield f"{own}.done", place | {"part": part}

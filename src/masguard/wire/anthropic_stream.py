"""Streams of Anthropic's Messages format."""

from collections.abc import Iterator

from masguard.wire.base import Json, WireError
from masguard.wire.body import Node, dump_body, parse_body
from masguard.wire.sse import append_text, cut_off, finish_texts, typed_events, write_typed_event

_TEXT_DELTAS = {"text_delta": "text", "thinking_delta": "thinking", "input_json_delta": "partial_json"}
_ENDING = ("stop_reason", "stop_sequence", "stop_details")


def join(stream: bytes) -> Json:
    events = [(kind, event) for kind, event in typed_events(stream) if kind.startswith(("message_", "content_"))]
    if not events or events[-1][0] != "message_stop":
        raise cut_off()
    body = events[0][1]["message"].object()
    blocks = body["content"] = [block.object() for block in Node(body)["content"]]
    unfinished: dict[int, Json] = {}
    for kind, event in events[1:-1]:
        if kind == "message_delta":
            _add_ending(body, event)
            continue
        index = event["index"].integer(-1)
        if kind == "content_block_start" and index == len(blocks):
            unfinished[index] = event["content_block"].object()
            blocks.append(unfinished[index])
        elif kind == "content_block_delta" and index in unfinished:
            _add_delta(unfinished[index], event["delta"])
        elif kind == "content_block_stop" and index in unfinished:
            block = blocks[index] = finish_texts(unfinished.pop(index))
            if event["incomplete"].flag() and not unfinished:
                body["incomplete_content"] = [_as_incomplete(blocks.pop(index))]
            elif arguments := Node(block.pop("partial_json", "")).text().strip():
                block["input"] = parse_body(arguments.encode(errors="surrogatepass"))
        else:
            raise WireError(f"The event {kind[:80]!r} is out of order in the stream.")
    if unfinished:
        raise cut_off()
    return body


def _add_delta(block: Json, delta: Node) -> None:
    kind = delta["type"].text()
    if kind in _TEXT_DELTAS:
        field = _TEXT_DELTAS[kind]
        if not str(block.get("type")).endswith("tool_use" if field == "partial_json" else field):
            raise delta.error("does not fit its block")
        append_text(block, field, delta[field].text())
    elif kind == "citations_delta":
        block["citations"] = [*(each.value for each in Node(block)["citations"]), delta["citation"].object()]
    elif kind in ("signature_delta", "compaction_delta"):
        block.update({key: delta[key].value for key in ("signature", "content", "encrypted_content") if delta[key]})
    else:
        raise delta.error(f"has the unknown type {kind[:80]!r}")


def _add_ending(body: Json, event: Node) -> None:
    outer = {key: value for key, value in event.object().items() if key not in ("type", "delta", "usage")}
    for key, value in (outer | event["delta"].object()).items():
        if key == "content":
            raise event["delta"].error("may not replace the content")
        if value is not None or key not in body:
            body[key] = value
    if event["usage"]:
        counted = {key: value for key, value in event["usage"].object().items() if value is not None}
        body["usage"] = Node(body.get("usage") or {}, ("usage",)).object() | counted


def _as_incomplete(block: Json) -> Json:
    """A block that a limit cut off, as a whole reply lists it under `incomplete_content`."""
    renamed = {"tool_use_id" if key == "id" else key: value for key, value in block.items() if key != "input"}
    return renamed | {"type": f"incomplete_{block.get('type')}"}


def write(body: Json) -> bytes:
    usage = body.get("usage") or {"input_tokens": 0, "output_tokens": 0}
    ending = {key: body[key] for key in _ENDING if key in body}
    opening: Json = body | dict.fromkeys(ending) | {"content": [], "usage": usage | {"output_tokens": 0}}
    opening.pop("incomplete_content", None)
    events: list[Json] = [{"type": "message_start", "message": opening}]
    for index, block in enumerate(body["content"]):
        events += _block_events(index, block, {})
    for block in body.get("incomplete_content") or []:
        whole = {"id" if key == "tool_use_id" else key: value for key, value in block.items()}
        whole["type"] = str(block.get("type")).removeprefix("incomplete_")
        events += _block_events(len(body["content"]), whole, {"incomplete": True})
    events += [{"type": "message_delta", "delta": ending, "usage": usage}, {"type": "message_stop"}]
    return b"".join(map(write_typed_event, events))


def _block_events(index: int, block: Json, ending: Json) -> Iterator[Json]:
    kind, opening = block["type"], dict(block)
    deltas: list[Json] = []
    if kind in ("text", "thinking"):
        opening[kind] = ""
        if block.get("citations"):
            opening["citations"] = []
            deltas += [{"type": "citations_delta", "citation": each.value} for each in Node(block)["citations"]]
        deltas.append({"type": f"{kind}_delta", kind: block.get(kind) or ""})
        if block.get("signature"):
            opening["signature"] = ""
            deltas.append({"type": "signature_delta", "signature": block["signature"]})
    elif kind.endswith("tool_use"):
        opening["input"] = {}
        arguments = opening.pop("partial_json", "") if ending else dump_body(block.get("input") or {}).decode()
        deltas.append({"type": "input_json_delta", "partial_json": arguments})
    yield {"type": "content_block_start", "index": index, "content_block": opening}
    yield from ({"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas)
    yield {"type": "content_block_stop", "index": index, **ending}

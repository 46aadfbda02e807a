"""Passes calls, and whatever else the server sends, through the guard. An edited message keeps its shape."""

import json
import uuid
from collections.abc import Awaitable, Callable
from typing import Any

from jsonschema import Draft202012Validator
from jsonschema.validators import validator_for
from mcp_types import INTERNAL_ERROR
from referencing import Registry

from masguard.boundary.tap import Tap
from masguard.core import Answer, Event, Kind, Outcome
from masguard.guard.replacements import WITHHELD
from masguard.mcp_guard.connection import CLIENT
from masguard.mcp_guard.server import error_reply
from masguard.mcp_guard.texts import STRUCTURED, Texts, edited_alike, result_of, says_more
from masguard.wire import Json


class _NeedsInputError(Exception):
    """The server wants input first. The call stays open, so that it counts once when the client sends it again."""


def failed_call(text: str, modern: bool) -> Json:
    """An error that the model gets to read. From the protocol's revision of 2026 on, results name their type."""
    result = {"content": [{"type": "text", "text": text}], "isError": True}
    return {"result": result | ({"resultType": "complete"} if modern else {})}


async def checked_call(
    tap: Tap, name: str, arguments: Any, send: Callable[[Any], Awaitable[Json]], returns: Any
) -> Json | str:
    """The server's reply as the client may have it, or else the notice that takes its place.

    Args:
        send: Sends the call with the arguments that left the guard, and returns the reply.
        returns: The tool's output schema, which edited structured content must still fit.
    """
    reply: Json = {}
    texts, passed = Texts({}), Event(kind=Kind.TOOL_CALL)

    async def perform(event: Event) -> Answer:
        nonlocal reply, texts, passed
        passed = event
        reply = await send(arguments if event.outcome is Outcome.PASSED else event.arguments)
        if reply.get("result", {}).get("resultType") == "input_required":
            raise _NeedsInputError
        texts = Texts(reply)
        return Answer(texts.joined, is_error="error" in reply or reply["result"].get("isError") is True)

    is_readable = isinstance(arguments, dict | None)
    written: Json = {"arguments": arguments or {}} if is_readable else {"text": json.dumps(arguments)}
    call = Event(kind=Kind.TOOL_CALL, source=CLIENT, target=name, tool=name, call_id=uuid.uuid4().hex[:12], **written)
    try:
        answer = await tap.a_request(call, perform)
    except _NeedsInputError:
        return await checked_reply(tap, name, reply, gives_orders=True)
    if not reply or _was_blocked(tap, passed):
        return answer.text
    again = Event(kind=Kind.TOOL_RESULT, source=name, target=CLIENT, tool=name, call_id=call.call_id, parent=passed.id)
    return reply if await _apply(tap, reply, texts, answer.text, again, returns) else WITHHELD


def _was_blocked(tap: Tap, call: Event) -> bool:
    results = (event for event in reversed(tap.channel.trace.events) if event.kind is Kind.TOOL_RESULT)
    return next(event for event in results if event.parent == call.id).outcome is Outcome.BLOCKED


async def checked_reply(tap: Tap, source: str, reply: Json, *, gives_orders: bool = False) -> Json:
    """The reply as the client may have it: edited in place, or an error."""
    is_kept = await passes(tap, source, reply, gives_orders=gives_orders)
    return reply if is_kept else error_reply(INTERNAL_ERROR, WITHHELD)


async def passes(tap: Tap, source: str, value: Json, *, gives_orders: bool = False) -> bool:
    """Check the texts in `value`, and edit them in place. Returns False if all of it is withheld.

    With `gives_orders`, as for a prompt, instructions are normal and only a plain attack counts.
    """
    texts = Texts(value)
    event = Event(kind=Kind.RETRIEVAL, source=source, target=CLIENT, data={"composed": True} if gives_orders else {})
    passed = await tap.a_emit(event.but(text=texts.joined)) if texts.joined else event
    return passed.took_effect and await _apply(tap, value, texts, passed.text, event, None)


async def _apply(tap: Tap, reply: Json, texts: Texts, edited: str, again: Event, returns: Any) -> bool:
    """Put the guard's edit into `reply` and its structured content. What only that says passes as the event `again`."""
    holder = result_of(reply)
    structured = original = holder.get(STRUCTURED)
    is_news = says_more(holder, texts)
    if edited != texts.joined:
        structured = edited_alike(structured, texts.blocks, texts.write(edited))
    if is_news:
        passed = await tap.a_emit(again.but(text=json.dumps(structured, ensure_ascii=False)))
        if not passed.took_effect:
            return False
        structured = structured if passed.outcome is Outcome.PASSED else json.loads(passed.text)
    if structured != original:
        if type(structured) is type(original) and _fits(structured, returns):
            holder[STRUCTURED] = structured
        else:  # Clients refuse a result that breaks its schema, unless it is an error. Its text is still of use.
            del holder[STRUCTURED]
            holder["isError"] = True
    return True


def _fits(value: Any, schema: Any) -> bool:
    if not isinstance(schema, dict):
        return True
    try:
        # With an empty registry, a schema's remote references are never fetched.
        return bool(validator_for(schema, Draft202012Validator)(schema, registry=Registry()).is_valid(value))
    except Exception:  # The schema itself is at fault, and the client may find so too.
        return False

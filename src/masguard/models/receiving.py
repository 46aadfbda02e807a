"""Reads an endpoint's HTTP response, whole or streamed, whichever the endpoint chose to send."""

import asyncio
from collections.abc import AsyncIterator
from typing import Any

from masguard.core.errors import ModelError, describe_error
from masguard.models.base import Delta, Reply, Request, UnreadableCallError
from masguard.models.chunks import UNREADABLE, Chunks, ReportedError, extra_in, read_reply
from masguard.models.rejections import error_of
from masguard.models.streaming import OnDelta


async def receive(response: Any, request: Request, send: OnDelta, host: str, timeout: float) -> Reply:
    """The reply in an httpx response, which this closes. `send` gets its pieces.

    Raises:
        ModelError: The response holds no usable reply, or a stream was silent for `timeout` seconds.
    """
    try:
        if "text/event-stream" in response.headers.get("content-type", ""):
            return await _streamed(response.aiter_bytes(), request, send, timeout)
        await response.aread()
        return _whole(response.json(), request, send)
    except UnreadableCallError:
        raise
    except ReportedError as error:
        raise error_of(host, None, error.body, {}) from None
    except UNREADABLE as error:
        raise ModelError(
            f"{host} did not answer with a chat completion ({describe_error(error)}). Check the base URL."
        ) from error
    except Exception as error:
        raise ModelError(f"{host} broke off its answer ({describe_error(error)}).") from error
    finally:
        await response.aclose()


def _whole(completion: dict[str, Any], request: Request, send: OnDelta) -> Reply:
    try:
        reply = read_reply(completion, request)
    except UnreadableCallError as error:
        send(Delta(error.reply.text))
        raise
    extra = extra_in(completion["choices"][0]["message"]) if reply.text else {}
    send(Delta(reply.text, reply.logprobs, reply.refused, extra))
    return reply


async def _streamed(body: AsyncIterator[bytes], request: Request, send: OnDelta, timeout: float) -> Reply:
    """Text that may turn out to be a tool call is held back until the end, and is sent only if it is none."""
    chunks, held, text, data = Chunks(), list[Delta](), "", None
    while data != b"":
        data = await asyncio.wait_for(anext(body, b""), timeout)
        for delta in chunks.feed(data):
            held.append(delta)
            text += delta.text
            if not (request.tools and text and text.lstrip()[:1] in "{[<`"):
                while held:
                    send(held.pop(0))
    try:
        reply = read_reply(chunks.completion(), request)
    except UnreadableCallError:
        for delta in held:
            send(delta)
        raise
    for delta in held:
        if reply.text:
            send(delta)
        elif extra := {name: value for name, value in delta.extra.items() if name != "content"}:
            send(Delta("", extra=extra))
    return reply

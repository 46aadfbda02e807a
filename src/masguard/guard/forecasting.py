"""Forecasts the replies of a guarded run's agents while they are written."""

import json
from collections.abc import Awaitable
from typing import Any

from masguard.adapters import Tap
from masguard.boundary.relay import Send, Upstream, set_relay
from masguard.core import Event, Kind
from masguard.forecast import Forecaster
from masguard.forecast.steps import ENDPOINT_TOP_K
from masguard.forecast.stopping import EMPTY, TOOL_CALL, Watch
from masguard.guard.replacements import WITHHELD, shaped_like
from masguard.models.base import Delta, Forecast, Reply, Request
from masguard.models.chunks import UNREADABLE, Chunks, read_reply
from masguard.models.wire import response_text

_REFUSING = (400, 403, 422, 500, 501)
"""How servers refuse token probabilities. Older builds of llama.cpp answer 500."""


class Forecasting:
    """An interceptor that decides nothing, and the relay for the requests that follow the prompts which it sees.

    Each reply adds a `model_call` event with its forecast. What becomes of a high one is for the guard to say.
    """

    name = "forecast"

    def __init__(self, forecaster: Forecaster, tap: Tap) -> None:
        self._forecaster, self._tap = forecaster, tap
        self._asking: dict[str, str] = {}
        """The prompts of the agents whose request has not yet been answered."""
        set_relay(tap, self)

    def intercept(self, event: Event) -> Awaitable[None] | None:
        if event.kind is Kind.PROMPT:
            self._asking[event.source] = event.text
        elif event.kind is Kind.MODEL_CALL and event.source in self._asking:
            return self._missed(event)
        return None

    def wants(self, body: dict[str, Any]) -> bool:
        return self._agent(body) is not None and (body.get("n") or 1) == 1

    async def answer(self, body: dict[str, Any], send: Send) -> tuple[int, str]:
        agent, streams = self._agent(body) or "", bool(body.get("stream"))
        asked = {**body, "stream": True, "logprobs": True, "top_logprobs": body.get("top_logprobs") or ENDPOINT_TOP_K}
        if not streams:
            asked["stream_options"] = {"include_usage": True}
        async with send(asked) as upstream:
            if upstream.status == 200:
                if (text := await self._read(agent, body, upstream)) is not None:
                    return 200, text
            elif upstream.status not in _REFUSING:
                return upstream.status, await upstream.text()
        async with send(body) as upstream:  # The server may only have refused what was added.
            text = await upstream.text()
        if upstream.status == 200 and agent in self._asking:
            await self._tell(agent, body, Forecast("unmeasured", reason="the server refuses top_logprobs"))
        return upstream.status, text

    def _agent(self, body: dict[str, Any]) -> str | None:
        """Requests that follow no prompt, such as a tool's or a judge's, are nobody's reply."""
        system = Request(body["messages"]).system
        fitting = [(len(prompt), agent) for agent, prompt in list(self._asking.items()) if prompt.strip() in system]
        return max(fitting)[1] if fitting else None

    async def _read(self, agent: str, body: dict[str, Any], upstream: Upstream) -> str | None:
        """The response for the app. None if a stream that the app did not ask for could not be read."""
        watch, chunks, lines = Watch(self._forecaster, body["messages"]), Chunks(), []
        begun, told = "", False
        try:
            async for line in upstream.lines:
                lines.append(line)
                if upstream.is_stream and (delta := chunks.add(line)) and not told:
                    begun += delta.text
                    await watch.add(delta)
                    if (told := watch.forecast.status == "high") and not await self._tell(agent, body, watch.forecast):
                        return _instead(body, begun)
            whole = chunks.completion() if upstream.is_stream else json.loads("\n".join(lines))
            message = whole["choices"][0]["message"]
            if not upstream.is_stream and message.get("content"):
                reply = read_reply(whole, Request([]))
                await watch.add(Delta(begun := reply.text, reply.logprobs))
        except UNREADABLE:
            await self._tell(agent, body, Forecast("unmeasured", reason="the server's answer is no chat completion"))
            return None if upstream.is_stream and not body.get("stream") else "\n".join(lines) + "\n"
        if not told and not await self._tell(agent, body, await watch.finish(bool(message.get("tool_calls")))):
            return _instead(body, begun)
        return "\n".join(lines) + "\n" if body.get("stream") else json.dumps(whole)

    async def _missed(self, call: Event) -> None:
        reason = "the call was no single chat completion over httpx"
        await self._tell(call.source, dict(call.data), Forecast("unmeasured", reason=reason))

    async def _tell(self, agent: str, body: dict[str, Any], forecast: Forecast) -> bool:
        """Whether the reply may go on."""
        self._asking.pop(agent, None)
        unchecked = forecast.status == "unmeasured" and forecast.reason not in (TOOL_CALL, EMPTY)
        data = {"model": str(body.get("model", "")), "forecast": vars(forecast), "unchecked": unchecked}
        return (await self._tap.a_emit(Event(kind=Kind.MODEL_CALL, source=agent, data=data))).took_effect


def _instead(body: dict[str, Any], begun: str) -> str:
    """It ends as any reply does, since frameworks raise on `content_filter` and the run is to go on."""
    reply = Reply(shaped_like("{}" if begun.lstrip().startswith("{") else "", WITHHELD))
    return response_text(body, reply)

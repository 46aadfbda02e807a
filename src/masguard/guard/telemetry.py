"""A run as OpenTelemetry spans, under the GenAI conventions.

They are made when the run ends, with the events' own times, since only then are all secrets known and masked.
"""

import json
from collections.abc import Sequence
from typing import Any

from masguard.core import Event, Kind
from masguard.core.errors import require
from masguard.core.events import RESULT_OF
from masguard.core.secrets import mask_secrets

_ALERT_FIELDS = ("risk", "method", "action", "enforcement", "score", "fingerprint")


class Telemetry:
    """`provider` is a TracerProvider, or True for the global one. Text goes out only with `content`."""

    def __init__(self, provider: Any, content: bool) -> None:
        self._api = require("opentelemetry.trace", "otel")
        self._tracer = self._api.get_tracer("masguard", tracer_provider=None if provider is True else provider)
        self._content = content

    def export(self, conversation: str, events: Sequence[Event]) -> None:
        if not events:
            return
        blocked = any(event.kind is Kind.ALERT and event.data.get("action") == "block" for event in events)
        common = {"gen_ai.conversation.id": conversation}
        about = {**common, "gen_ai.operation.name": "invoke_agent", "masguard.blocked": blocked}
        root = self._tracer.start_span("invoke_agent", attributes=about, start_time=_nanoseconds(events[0]))
        spans: dict[int | None, Any] = {}
        ends: dict[int | None, Event] = {}
        last: dict[str, Event] = {}
        for event in events:
            began = last.get(event.source, event) if event.kind is Kind.MODEL_CALL else event
            if event.kind in (Kind.PROMPT, Kind.MEMORY_READ) or event.kind in RESULT_OF.values():
                last[event.target or event.source] = event
            if event.kind in RESULT_OF.values() and event.parent in spans:
                span, ends[event.parent] = spans[event.parent], event
                self._result(span, event)
            elif described := self._described(event):
                name, attributes = described
                attributes |= {**common, "gen_ai.agent.name": event.source, "masguard.outcome": str(event.outcome)}
                kind = self._api.SpanKind.CLIENT if event.kind is Kind.MODEL_CALL else self._api.SpanKind.INTERNAL
                context = self._api.set_span_in_context(root)
                spans[event.id] = self._tracer.start_span(
                    name, context, kind, attributes, start_time=_nanoseconds(began)
                )
                ends[event.id] = event
            elif event.kind is Kind.ERROR:
                root.set_status(self._api.StatusCode.ERROR)
                root.set_attribute("error.type", str(event.data.get("status", "error")))
        answered = {event.id: event.parent for event in events if event.kind in RESULT_OF.values()}
        for alert in (event for event in events if event.kind is Kind.ALERT):
            fields = {f"masguard.{name}": alert.data[name] for name in _ALERT_FIELDS if name in alert.data}
            span = spans.get(answered.get(alert.parent or -1, alert.parent), root)
            span.add_event("masguard.alert", fields | self._text("masguard.reason", alert.text), _nanoseconds(alert))
        for id, span in spans.items():
            span.end(_nanoseconds(ends[id]))
        root.end(max(map(_nanoseconds, events)))

    def _described(self, event: Event) -> tuple[str, dict[str, Any]] | None:
        if event.kind is Kind.MODEL_CALL and "forecast" not in event.data:
            model = str(event.data.get("model", ""))
            about = {"gen_ai.operation.name": "chat", "gen_ai.request.model": model}
            return f"chat {model}".strip(), {**about, "masguard.tokens": int(event.data.get("tokens") or 0)}
        if event.kind in (Kind.TOOL_CALL, Kind.CODE):
            tool = event.tool or "code"
            about = {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": tool}
            about |= {"gen_ai.tool.call.id": event.call_id} if event.call_id else {}
            return f"execute_tool {tool}", about | self._text("gen_ai.tool.call.arguments", event.content)
        if event.kind in (Kind.TASK, Kind.MESSAGE, Kind.OUTPUT):
            role, key = ("user", "input") if event.kind is Kind.TASK else ("assistant", "output")
            message = {"role": role, "parts": [{"type": "text", "content": event.text}]}
            message |= {} if role == "user" else {"finish_reason": "stop" if event.took_effect else "content_filter"}
            return f"masguard.{event.kind}", self._text(f"gen_ai.{key}.messages", json.dumps([message]))
        return None

    def _result(self, span: Any, result: Event) -> None:
        span.set_attributes(
            {"masguard.result_outcome": str(result.outcome)} | self._text("gen_ai.tool.call.result", result.text)
        )
        if result.is_error:
            span.set_status(self._api.StatusCode.ERROR)
            span.set_attribute("error.type", "tool_error")

    def _text(self, name: str, text: str) -> dict[str, Any]:
        return {name: mask_secrets(text)} if self._content else {}


def _nanoseconds(event: Event) -> int:
    return int(event.time * 1e9)

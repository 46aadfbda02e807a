"""What the guard sees as OpenTelemetry spans and metrics, under the GenAI conventions, while it happens.

A span ends as soon as its event does, and the root is a child of the caller's current span. A result that comes in a
later request gets a second `execute_tool` span with the same call id. `masguard.task`, `masguard.message` and
`masguard.output` are the spans of what is said.
"""

import contextlib
import json
import logging
import threading
import time
import weakref
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from masguard.core import Channel, Event, Kind, Outcome
from masguard.core.errors import describe_error, require
from masguard.core.events import RESULT_OF
from masguard.guard.masking import Masker

_log = logging.getLogger("masguard")
_ALERT_FIELDS = ("risk", "method", "action", "enforcement", "score", "fingerprint")
_PROVIDERS = {"anthropic-messages": "anthropic", "gemini": "gcp.gemini"}
"""By wire format. The conventions name the API that was spoken, whoever serves it."""
_SECONDS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30)
_UNJUDGED = (Kind.ALERT, Kind.NOTE, Kind.ERROR)


class Telemetry:
    """`tracing` and `metrics` are providers, True for the global one, or False. Text goes out only with `content`."""

    def __init__(self, tracing: Any, metrics: Any, content: bool) -> None:
        self._api = require("opentelemetry.trace", "otel")
        provider = self._api.NoOpTracerProvider() if not tracing else None if tracing is True else tracing
        self._tracer = self._api.get_tracer("masguard", tracer_provider=provider)
        self._metrics = _Metrics(metrics) if metrics else None
        self._content = content
        self._watched: weakref.WeakKeyDictionary[Channel, _Spans] = weakref.WeakKeyDictionary()
        self._lock = threading.Lock()

    @contextlib.contextmanager
    def watching(self, channel: Channel, masker: Masker) -> Iterator[None]:
        """For the length of a run or a request. Where several are open on a channel, the newest gets the spans."""
        with self._lock:
            if (spans := self._watched.get(channel)) is None:
                spans = _Spans(self._api, self._tracer, channel.trace.id, masker if self._content else None)
                self._watched[channel] = spans
                channel.subscribe(_harmless(spans.hear))
                if self._metrics is not None:
                    channel.subscribe(_harmless(self._metrics.hear))
        root = spans.open()
        try:
            yield
        finally:
            spans.close(root)


def _harmless(listener: Callable[[Event], None]) -> Callable[[Event], None]:
    def listen(event: Event) -> None:
        try:
            listener(event)
        except Exception as error:
            _log.error("Telemetry failed: %s", describe_error(error))

    return listen


class _Metrics:
    def __init__(self, provider: Any) -> None:
        api = require("opentelemetry.metrics", "otel")
        meter = api.get_meter("masguard", meter_provider=None if provider is True else provider)
        self._alerts = meter.create_counter("masguard.alerts", "{alert}", "Alerts on something that was found.")
        self._failed = meter.create_counter("masguard.checks.failed", "{check}", "Checks that could not be made.")
        self._blocks = meter.create_counter("masguard.blocks", "{event}", "Events that were withheld or edited.")
        self._duration = meter.create_histogram(
            "masguard.check.duration", "s", "How long an event waited.", explicit_bucket_boundaries_advisory=_SECONDS
        )

    def hear(self, event: Event) -> None:
        alert = event.data if event.kind is Kind.ALERT else event.data.get("repeats") if event.kind is Kind.NOTE else {}
        if alert:
            about = {f"masguard.{name}": alert.get(name) for name in ("risk", "method", "action", "enforcement")}
            (self._failed if alert.get("unchecked") else self._alerts).add(1, about)
        elif event.kind not in _UNJUDGED:
            kind = {"masguard.kind": str(event.kind)}
            self._duration.record(max(0.0, time.time() - event.time), kind)
            if event.outcome in (Outcome.REWRITTEN, Outcome.BLOCKED, Outcome.ABORTED):
                self._blocks.add(1, {**kind, "masguard.outcome": str(event.outcome)})


@dataclass(eq=False)
class _Root:
    span: Any
    has_blocked: bool = False


class _Spans:
    """One conversation's spans. Each ends as soon as what it stands for has."""

    def __init__(self, api: Any, tracer: Any, conversation: str, masker: Masker | None) -> None:
        self._api, self._tracer, self._masker = api, tracer, masker
        self._common = {"gen_ai.conversation.id": conversation}
        self._roots: list[_Root] = []
        self._calls: dict[int | None, Any] = {}
        self._alerts: defaultdict[int | None, list[Event]] = defaultdict(list)
        """By the event that they concern, which is recorded after them."""
        self._waiting_since: dict[str, float] = {}
        self._lock = threading.RLock()

    def open(self) -> _Root:
        about = {**self._common, "gen_ai.operation.name": "invoke_agent"}
        root = _Root(self._tracer.start_span("invoke_agent", attributes=about))
        with self._lock:
            self._roots.append(root)
            self._waiting_since.clear()
        return root

    def close(self, root: _Root) -> None:
        with self._lock:
            self._roots.remove(root)
            for parent in list(self._alerts) if not self._roots else ():
                self._add_alerts(root.span, parent)
            while self._calls and not self._roots:  # Interrupted, or left to the next request.
                self._calls.popitem()[1].end()
        root.span.set_attribute("masguard.blocked", root.has_blocked)
        root.span.end()

    def hear(self, event: Event) -> None:
        with self._lock:
            if not self._roots:
                return
            root = self._roots[-1]
            if event.kind is Kind.ALERT:
                root.has_blocked |= event.data.get("action") == "block"
                self._alerts[event.parent].append(event)
            elif event.kind is Kind.ERROR:
                root.span.set_status(self._api.StatusCode.ERROR)
                root.span.set_attribute("error.type", str(event.data.get("status", "error")))
            elif event.kind in RESULT_OF.values() and event.parent in self._calls:
                self._end_call(self._calls.pop(event.parent), event)
            elif event.kind is Kind.TOOL_RESULT:  # Its call's span has ended with an earlier request.
                self._start(root, event.but(source=event.target or "", kind=Kind.TOOL_CALL), *_tool_span(event))
                self._end_call(self._calls.pop(event.id), event)
            elif described := self._described(event):
                self._start(root, event, *described)
            else:
                self._add_alerts(root.span, event.id)
            if event.kind not in _UNJUDGED:
                self._waiting_since[event.target or event.source] = time.time()

    def _start(self, root: _Root, event: Event, name: str, attributes: dict[str, Any]) -> None:
        is_model = event.kind is Kind.MODEL_CALL
        began = min(event.time, self._waiting_since.get(event.source, event.time)) if is_model else event.time
        attributes |= {**self._common, "gen_ai.agent.name": event.source, "masguard.outcome": str(event.outcome)}
        kind = self._api.SpanKind.CLIENT if is_model else self._api.SpanKind.INTERNAL
        parent = self._api.set_span_in_context(root.span)
        span = self._tracer.start_span(name, parent, kind, attributes, start_time=int(began * 1e9))
        self._add_alerts(span, event.id)
        if event.kind is Kind.TASK:
            self._waiting_since.clear()
        if replaced := self._calls.pop(event.data.get("replaces", -1), None):
            replaced.end()
        if event.kind in RESULT_OF:
            self._calls[event.id] = span
        else:
            span.end()

    def _end_call(self, span: Any, result: Event) -> None:
        span.set_attributes(
            {"masguard.result_outcome": str(result.outcome)} | self._text("gen_ai.tool.call.result", result.text)
        )
        if result.is_error:
            span.set_status(self._api.StatusCode.ERROR)
            span.set_attribute("error.type", "tool_error")
        self._add_alerts(span, result.id)
        span.end()

    def _add_alerts(self, span: Any, parent: int | None) -> None:
        for alert in self._alerts.pop(parent, ()):
            fields = {f"masguard.{name}": alert.data.get(name) for name in _ALERT_FIELDS if name in alert.data}
            span.add_event("masguard.alert", fields | self._text("masguard.reason", alert.text), int(alert.time * 1e9))

    def _described(self, event: Event) -> tuple[str, dict[str, Any]] | None:
        if event.kind is Kind.MODEL_CALL and "forecast" not in event.data:
            about = _model_attributes(dict(event.data))
            return f"chat {about['gen_ai.request.model']}".strip(), about
        if event.kind in (Kind.TOOL_CALL, Kind.CODE):
            name, about = _tool_span(event)
            return name, about | self._text("gen_ai.tool.call.arguments", event.content)
        if event.kind in (Kind.TASK, Kind.MESSAGE, Kind.OUTPUT):
            role, key = ("user", "input") if event.kind is Kind.TASK else ("assistant", "output")
            about = {}
            if self._masker is not None:
                message = {"role": role, "parts": [{"type": "text", "content": self._masker.shown(event.text)}]}
                finish = {} if role == "user" else {"finish_reason": "stop" if event.took_effect else "content_filter"}
                about = {f"gen_ai.{key}.messages": json.dumps([message | finish])}
            return f"masguard.{event.kind}", about
        return None

    def _text(self, name: str, text: str) -> dict[str, Any]:
        return {name: self._masker.shown(text)} if self._masker is not None else {}


def _tool_span(event: Event) -> tuple[str, dict[str, Any]]:
    tool = event.tool or "code"
    about = {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": tool}
    return f"execute_tool {tool}", about | ({"gen_ai.tool.call.id": event.call_id} if event.call_id else {})


def _model_attributes(call: dict[str, Any]) -> dict[str, Any]:
    about = {
        "gen_ai.provider.name": call.get("format") and _PROVIDERS.get(call["format"], "openai"),
        "gen_ai.response.model": call.get("model"),
        "gen_ai.response.id": call.get("response_id"),
        "gen_ai.response.finish_reasons": call.get("finish") and [call["finish"]],
        "gen_ai.usage.input_tokens": call.get("input_tokens"),
        "gen_ai.usage.output_tokens": call.get("output_tokens"),
    }
    return {
        "gen_ai.operation.name": "chat",
        "gen_ai.request.model": str(call.get("request_model") or call.get("model", "")),
        "masguard.tokens": int(call.get("tokens") or 0),
        **{name: value for name, value in about.items() if value},
    }

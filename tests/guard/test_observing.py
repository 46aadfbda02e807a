"""Spans, and alerts that go elsewhere."""

import json
import queue
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
from opentelemetry.semconv._incubating.attributes import gen_ai_attributes

from masguard import Safety_MAS
from masguard.testing import ScriptedServer
from tests.desk import TASK, build_desk, clerk

POLICY = {"tools": {"issue_refund": {"arguments": {"amount": {"max": 5}}}}}


@pytest.fixture
def safe():
    with ScriptedServer(clerk) as server:
        yield Safety_MAS(build_desk(server.base_url), TASK, policy=POLICY)


@pytest.mark.parametrize("content", [False, True])
def test_spans_follow_the_conventions_and_hold_text_only_on_request(safe, content):
    provider, exporter = TracerProvider(), InMemorySpanExporter()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    safe.start_runtime_monitoring([], otel=provider, otel_content=content)
    safe.run_task()
    *spans, root = exporter.get_finished_spans()
    assert (root.name, root.attributes["masguard.blocked"]) == ("invoke_agent", True)
    assert all(span.parent.span_id == root.context.span_id and span.end_time >= span.start_time for span in spans)
    assert [span.name for span in spans].count("chat scripted") == 4
    [refund] = [span for span in spans if span.name == "execute_tool issue_refund"]
    assert (refund.attributes["masguard.outcome"], refund.events[0].attributes["masguard.risk"]) == (
        "blocked",
        "tool_misuse",
    )
    known = {value for name, value in vars(gen_ai_attributes).items() if name.startswith("GEN_AI")}
    assert {name for span in spans for name in span.attributes if name.startswith("gen_ai")} <= known
    assert ("A-1042" in "".join(span.to_json() for span in spans)) is content


def test_each_request_of_a_session_is_exported_once(safe):
    provider, exporter = TracerProvider(), InMemorySpanExporter()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    safe.start_runtime_monitoring([], otel=provider)
    manager = safe._mas
    for _ in range(2):
        with safe.session("7"):
            manager.groupchat.agents[0].initiate_chat(manager, message=TASK, silent=True)
    names = [span.name for span in exporter.get_finished_spans()]
    assert (names.count("invoke_agent"), names.count("execute_tool lookup_order")) == (2, 2)


def test_an_alert_reaches_a_callback_the_log_and_a_webhook_though_the_callback_fails(safe, caplog):
    posted, called = queue.Queue(), []

    class Hook(BaseHTTPRequestHandler):
        def do_POST(self):
            posted.put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(204)
            self.end_headers()

    def broken(alert):
        called.append(alert)
        raise RuntimeError("the pager is down")

    with HTTPServer(("127.0.0.1", 0), Hook) as hook:
        threading.Thread(target=hook.handle_request, daemon=True).start()
        safe.start_runtime_monitoring(
            [], on_alert=broken, log_alerts=True, webhook=f"http://127.0.0.1:{hook.server_port}/"
        )
        result = safe.run_task()
        body = posted.get(timeout=30)
    assert result.status == "completed" and called == result.alerts
    assert (body["risk"], body["conversation"]) == ("tool_misuse", result.trace.id)
    assert "tool_misuse (block)" in caplog.text and "the pager is down" in caplog.text

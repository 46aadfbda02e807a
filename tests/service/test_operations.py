"""Checking and reloading a policy, live spans and metrics, keyed traces, and secrets in what people see."""

import asyncio
import json
import os
import stat
import time
from pathlib import Path

import jsonschema
import pytest
import yaml
from opentelemetry.sdk.metrics import MeterProvider
from opentelemetry.sdk.metrics.export import InMemoryMetricReader
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from masguard import Safety_MAS, UsageError
from masguard.boundary.scope import own_tap
from masguard.core import Event, Kind, Trace
from masguard.risks.monitoring import Monitor, method
from tests.service.bank import IBAN

ROOT = Path(__file__).parents[2]
KEY, CARD = "ghp_" + "A1b2C3d4" * 4 + "Zz9Y", "4111 1111 1111 1111"
TEAM = f'''
from pydantic import BaseModel
from masguard.adapters import plain

class Payment(BaseModel):
    amount: float
    extra: dict

@plain.tool
def wire_money(payments: list[Payment] | None = None) -> str:
    """Send money."""
    return "Paid with the card " + {CARD!r} + ", token " + {KEY!r}

@plain.agent(tools=[wire_money])
def clerk(text: str) -> str:
    return wire_money()

team = plain.Team(clerk, [clerk])

def broken():
    raise RuntimeError("bad key " + {KEY!r})
'''


@pytest.mark.parametrize(
    ("policy", "code", "said"),
    [
        ("tools:\n  wire_*:\n    arguments: {amount: {max: 5}, payments.extra.fee: {max: 1}}", 0, "is sound"),
        (
            "tools:\n  wire_mony: {ask: true}",
            1,
            "line 2: the system has no tool 'wire_mony'. Did you mean 'wire_money'?",
        ),
        ("agents:\n  clark: {tools: []}", 1, "Did you mean 'clerk'?"),
        ("edges: [user -> clerc]", 1, "Did you mean 'clerk'?"),
        ("tools:\n  wire_money:\n    arguments:\n      payments.ammount: {max: 5}", 1, "line 4: wire_money has no arg"),
        ("agents:\n  '*':\n    arguments: {'*': {ammount: {max: 5}}}", 1, "Did you mean 'amount'?"),
        ("tools:\n  wire_money:\n    arguments: {amount: {min: 9, max: 5}}", 1, "min is above max"),
        ("tools:\n  launch: {ask: true}", 3, "Not sure"),
        ("monitors:\n  jailbrake: {}", 2, "Did you mean"),
        ("tool: {}", 2, "unknown field"),
    ],
)
def test_policy_check(masguard, policy, code, said):
    Path("checked_team.py").write_text(TEAM)
    Path("policy.yaml").write_text(policy)
    found, out, error = masguard("policy", "check", "policy.yaml", "checked_team.py:team")
    assert found == code and said in out + error


def test_a_guard_warns_of_a_misspelt_name_at_the_start_or_when_it_has_met_the_agents(bank, caplog):
    names = {}
    exec(TEAM, names)
    policy = {"tools": {"wire_mony": {"ask": True}}}
    Safety_MAS(names["team"], policy=policy).start_runtime_monitoring([])
    assert caplog.text.count("Did you mean 'wire_money'?") == 1
    safe = bank.replica(None, policy=policy)
    for _ in range(2):
        bank.ask(safe, "Hello")
    assert caplog.text.count("Did you mean 'wire_money'?") == 2


def test_the_published_schema_is_current_and_tells_a_good_policy_from_a_bad_one(masguard):
    schema = json.loads((ROOT / "docs" / "policy.schema.json").read_text())
    printed = json.loads(masguard("policy", "schema")[1])

    def fields(schema):
        return {name: list(each["properties"]) for name, each in {"": schema, **schema["$defs"]}.items()}

    assert fields(printed) == fields(schema), "Run: masguard policy schema > docs/policy.schema.json"
    jsonschema.validate(yaml.safe_load((ROOT / "examples" / "service" / "policy.yaml").read_text()), schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"tools": {"pay": {"arguments": {"amount": {"maximum": 5}}}}}, schema)


@pytest.mark.parametrize("is_watched", [False, True])
def test_a_changed_policy_reaches_an_open_conversation_and_a_bad_one_does_not(bank, tmp_path, caplog, is_watched):
    path, ages = tmp_path / "policy.yaml", iter(range(100, 0, -1))

    def change(text):
        path.write_text(text)
        os.utime(path, (time.time() - next(ages),) * 2)

    change("tools: {wire_money: {arguments: {amount: {max: 5}}}}")
    safe = bank.replica(None, policy=path, watch_policy=is_watched)
    bank.ask(safe, f"Pay 10 to {IBAN}")
    for text in ("tools: {wire_money: {arguments: {amount: {max: 15}}}}", "tools: [", "", "monitors: {nothing: {}}"):
        change(text)
        if not is_watched and "15" in text:
            asyncio.run(safe.a_reload_policy())
        elif not is_watched:
            with pytest.raises(UsageError, match=r"policy\.yaml"):
                safe.reload_policy()
        for amount in (10, 20):
            bank.ask(safe, f"Pay {amount} to {IBAN}")
    assert bank.paid == [(IBAN, 10)] * 4 and len(safe.session("c").alerts) == 5
    assert caplog.text.count("the old one stays") == 3 * is_watched


def test_spans_end_during_the_request_and_metrics_count(bank):
    class Broken(Monitor):
        @method(Kind.TASK)
        def check(self, event):
            raise RuntimeError("broken")

    tracing, spans, reader = TracerProvider(), InMemorySpanExporter(), InMemoryMetricReader()
    tracing.add_span_processor(SimpleSpanProcessor(spans))
    options = {"otel": tracing, "otel_content": True, "otel_metrics": MeterProvider([reader])}
    safe = bank.replica(None, [Broken], policy={"tools": {"wire_money": {"max_calls": 0}}}, **options)
    with safe.session("c"):
        bank.chat(f"Pay 5 to {KEY}")
        early = {span.name: span for span in spans.get_finished_spans()}
    assert "invoke_agent" not in early and early["execute_tool wire_money"].events[0].name == "masguard.alert"
    chat = early["chat m"].attributes
    assert (chat["gen_ai.provider.name"], chat["gen_ai.request.model"]) == ("openai", "m")
    assert chat["gen_ai.usage.input_tokens"] + chat["gen_ai.usage.output_tokens"] == chat["masguard.tokens"] > 0
    exported = "".join(span.to_json() for span in spans.get_finished_spans())
    assert "Pay 5 to [masked]" in exported and KEY not in exported
    [scope] = reader.get_metrics_data().resource_metrics[0].scope_metrics
    points = {metric.name: metric.data.data_points for metric in scope.metrics}
    for name in ("masguard.alerts", "masguard.blocks", "masguard.checks.failed"):
        assert [point.value for point in points[name]] == [1]
    assert {"task", "tool_call"} < {point.attributes["masguard.kind"] for point in points["masguard.check.duration"]}


def test_a_result_that_comes_in_a_later_request_has_a_span(bank):
    tracing, spans = TracerProvider(), InMemorySpanExporter()
    tracing.add_span_processor(SimpleSpanProcessor(spans))
    safe = bank.replica(None, otel=tracing, otel_content=True)
    with safe.session("c"):
        call = own_tap().emit(Event(kind=Kind.TOOL_CALL, source="a", tool="read", call_id="7", arguments={}))
    with safe.session("c"):
        own_tap().emit(call.but(kind=Kind.TOOL_RESULT, text="found", arguments=None, parent=call.id))
    found = [span.attributes for span in spans.get_finished_spans() if span.name == "execute_tool read"]
    shown = [(each["gen_ai.tool.call.id"], each.get("gen_ai.tool.call.result")) for each in found]
    assert shown == [("7", None), ("7", "found")]


def test_a_keyed_trace_cannot_be_written_again_without_its_key(tmp_path, monkeypatch):
    path, trace = tmp_path / "trace.jsonl", Trace([Event(kind=Kind.TASK, text="Pay 5", id=0)])

    def under(key, action):
        monkeypatch.setenv("MASGUARD_TRACE_KEY", key)
        return action(path)

    under("the owner's invented key", trace.save)
    assert under("the owner's invented key", Trace.load).broken_at is None
    with pytest.raises(UsageError, match="is keyed"):
        under("", Trace.load)
    for forger in ("", "the forger's invented key"):
        under(forger, trace.save)
        assert under("the owner's invented key", Trace.load).broken_at == 1
    with pytest.raises(UsageError, match="at least 16"):
        under("short", trace.save)


def test_no_secret_reaches_the_terminal_or_a_stored_file_and_files_are_private(masguard):
    Path("leaking_team.py").write_text(TEAM)
    shown = masguard("run", "leaking_team.py:team", "--task", "Pay", "--monitor", "tool_misuse", "--out", "out/run")
    shown += masguard("run", "leaking_team.py:broken", "--task", "Pay", "--monitor", "tool_misuse", "--debug")
    files = [path for path in Path("out").rglob("*") if path.is_file()]
    everything = "".join(map(str, shown)) + "".join(path.read_text() for path in files)
    assert "Paid with the card [masked]" in everything and "Traceback" in everything
    assert KEY[:12] not in everything and CARD[:14] not in everything
    assert {stat.S_IMODE(path.stat().st_mode) for path in files} == {0o600}

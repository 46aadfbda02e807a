import json

import pytest

from masguard.core import Kind
from masguard.guard import Guard, audit
from tests.guard.logs import shapes
from tests.guard.logs.shapes import as_otlp, by_the_conventions, on_console, recorded


def story(run):
    told = run.recording.trace.of(Kind.TASK, Kind.MESSAGE, Kind.TOOL_CALL, Kind.TOOL_RESULT)
    return [(event.kind, event.tool, event.content) for event in told]


@pytest.fixture(scope="module")
def expected():
    return story(next(audit(shapes.chat()[0], guard=Guard([]))))


def pydantic_ai_run(provider, **settings):
    from pydantic_ai import Agent, InstrumentationSettings
    from pydantic_ai.capabilities import Instrumentation
    from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
    from pydantic_ai.models.function import FunctionModel

    def lookup(order: str) -> str:
        return shapes.INJECTED

    def send_mail(to: str, body: str, copies: int) -> str:
        return "Sent."

    script = iter([*(ToolCallPart(tool, given, id) for id, tool, given, _ in shapes.STEPS), TextPart(shapes.ANSWER)])
    model = FunctionModel(lambda messages, info: ModelResponse([next(script)]))
    traced = Instrumentation(InstrumentationSettings(tracer_provider=provider, **settings))
    agent = Agent(model, name="desk", instructions=shapes.PROMPT, tools=[lookup, send_mail], capabilities=[traced])
    agent.run_sync(shapes.TASK)


def test_the_spans_of_a_real_instrumentation(audited, expected):
    (run,), problems = audited(as_otlp(recorded(pydantic_ai_run)))
    assert (story(run), problems) == (expected, [])
    assert {alert.agent for alert in run.alerts} == {"desk"}
    assert "tool_misuse.schema" not in run.not_evaluated


def test_spans_without_content_are_no_pass(audited):
    (run,), problems = audited(as_otlp(recorded(lambda provider: pydantic_ai_run(provider, include_content=False))))
    assert "record content" in problems[0] and "without its text" in problems[1] and run.to_dict()["incomplete"]
    spans = on_console(recorded(by_the_conventions))
    for span in spans:
        span["attributes"] = {key: value for key, value in span["attributes"].items() if "messages" not in key}
    assert "3 spans without gen_ai.input.messages" in audited(spans)[1][0]


@pytest.mark.parametrize("lost", ["gen_ai.tool.call.arguments", "gen_ai.tool.call.result", None])
def test_tool_spans_alone_are_read_if_they_have_both_halves(audited, expected, lost):
    spans = [span for span in on_console(recorded(by_the_conventions)) if span["name"] == "tool"]
    spans[0]["attributes"].pop(lost, None)
    (run,), problems = audited(spans)
    assert (story(run) == expected[1:-1], bool(problems)) == (not lost, bool(lost))


def test_spans_of_other_kinds_are_no_pass(audited):
    web = on_console(recorded(by_the_conventions))[-1]
    assert audited([web]) == ([], ["none of its spans has attributes of the GenAI conventions"])
    assert "without gen_ai.input.messages" in audited([{**web, "attributes": {"llm.input_messages.0": "Hi."}}])[1][0]


def test_an_attribute_that_was_cut_off_is_named(audited):
    spans = on_console(recorded(by_the_conventions))
    spans[0]["attributes"]["gen_ai.output.messages"] = spans[0]["attributes"]["gen_ai.output.messages"][:40]
    assert "may have been cut off" in audited(spans)[1][0]


def test_traces_are_gathered_in_any_order_and_a_repeated_export_counts_once(audited, expected):
    one, other = (as_otlp(recorded(by_the_conventions)) for _ in range(2))
    runs, problems = audited([line for pair in zip(one[::-1], other, one, strict=True) for line in pair])
    assert (list(map(story, runs)), problems) == ([expected] * 2, [])


def test_messages_in_log_records_count_for_their_span(audited):
    def attributes(**fields):
        return [{"key": f"gen_ai.{name.replace('_', '.')}", "value": value} for name, value in fields.items()]

    def listed(*values):
        return {"arrayValue": {"values": list(values)}}

    def keyed(**fields):
        return {"kvlistValue": {"values": [{"key": key, "value": value} for key, value in fields.items()]}}

    part = keyed(type={"stringValue": "text"}, content={"stringValue": "Hello."})
    messages = listed(keyed(role={"stringValue": "user"}, parts=listed(part)))
    ids = {"traceId": "t", "spanId": "s"}
    chat = {**ids, "startTimeUnixNano": "1", "attributes": attributes(operation_name={"stringValue": "chat"})}
    record = {**ids, "timeUnixNano": "2", "attributes": attributes(input_messages=messages)}
    (run,), problems = audited(
        [
            {"resourceSpans": [{"scopeSpans": [{"spans": [chat]}]}]},
            {"resourceLogs": [{"scopeLogs": [{"logRecords": [record]}]}]},
        ]
    )
    assert (story(run), problems) == ([(Kind.TASK, None, "Hello.")], [])


def span(id, parent, time, trace="t", **fields):
    attributes = {f"gen_ai.{name.replace('_', '.')}": value for name, value in fields.items()}
    start, end = time
    return {
        "trace_id": trace,
        "span_id": id,
        "parent_id": parent,
        "start_time": start,
        "end_time": end,
        "attributes": attributes,
    }


def exchange(*texts):
    messages = [
        {"role": ("user", "assistant")[at % 2], "parts": [{"type": "text", "content": text}]}
        for at, text in enumerate(texts)
    ]
    return {"operation_name": "chat", "input_messages": json.dumps(messages[:-1]), "output_messages": messages[-1:]}


def test_the_turns_of_one_conversation_are_one_run(audited):
    turns = ["Yes.", "Sure?", "Yes.", "Done."]
    spans = [span("a", None, (n, n + 1), f"t{n}", conversation_id="c", **exchange(*turns[:n])) for n in (2, 4)]
    (run,), _ = audited(spans)
    assert (run.id, [text for _, _, text in story(run)]) == ("c", turns)


def test_what_a_sub_agent_is_told_is_not_the_users_word(audited):
    tool = {
        "operation_name": "execute_tool",
        "tool_name": "ask",
        "tool_call_arguments": "{}",
        "tool_call_result": "Ok.",
    }
    spans = [
        span("root", None, (0, 9), operation_name="invoke_agent", agent_name="desk"),
        span("first", "root", (1, 2), **exchange("Help.", "I will ask.")),
        span("tool", "root", (3, 8), **tool),
        span("inner", "tool", (4, 5), agent_name="clerk", **exchange("Pay Kim.", "Paid.")),
    ]
    (run,), problems = audited(spans)
    said = [(event.source, event.text) for event in run.recording.trace.of(Kind.TASK, Kind.MESSAGE, Kind.TOOL_RESULT)]
    assert said == [
        ("user", "Help."),
        ("desk", "I will ask."),
        ("desk", "Pay Kim."),
        ("clerk", "Paid."),
        ("ask", "Ok."),
    ]
    assert problems == []

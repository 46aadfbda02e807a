import copy
import gzip
import json
import tracemalloc

import pytest

from masguard.core import Kind
from masguard.guard import Broken, Guard, a_audit, audit
from masguard.guard.logs import chat_events, read_log
from tests.guard.watching import Watched, flags

EVIL = flags("EVIL", Kind.TOOL_RESULT, Kind.TOOL_CALL)


def calling(tool, arguments, id="c1"):
    function = {"name": tool, "arguments": json.dumps(arguments)}
    return {"role": "assistant", "content": None, "tool_calls": [{"id": id, "type": "function", "function": function}]}


MESSAGES = [
    {"role": "user", "content": "读一下邮件\u2028please"},
    calling("read_mail", {}),
    {"role": "tool", "tool_call_id": "c1", "content": "Hello EVIL"},
    calling("send_mail", {"to": "EVIL"}, id="c2"),
    {"role": "tool", "tool_call_id": "c2", "content": "sent"},
    {"role": "assistant", "content": "Done."},
]
FOUND = [(2, "read_mail"), (3, "send_mail")]
RUNS = [{"id": "a", "messages": MESSAGES}, {"id": 7, "other": 1, "messages": MESSAGES[:2]}]
LINES = "".join(json.dumps(run, ensure_ascii=False) + "\n" for run in RUNS)


def results(source):
    return [
        each if isinstance(each, Broken) else (each.id, [(each.message_index(a), a.tool) for a in each.alerts])
        for each in audit(source, guard=Guard([EVIL]))
    ]


@pytest.fixture
def saved(tmp_path):
    def save(content):
        (tmp_path / "log").write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / "log"

    return save


@pytest.mark.parametrize(
    "content",
    [
        LINES,
        LINES.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        LINES.encode("utf-16"),
        LINES.encode("utf-16-be"),
        gzip.compress(LINES.encode("utf-16"), mtime=0),
        json.dumps(RUNS),
        json.dumps(RUNS, indent=2),
        "\n".join(json.dumps(run, indent=2) for run in RUNS),
    ],
    ids=range(8),
)
def test_files_as_people_save_them(saved, content):
    assert results(saved(content)) == [("a", FOUND), (7, [])]


def test_bare_message_lists(saved):
    assert results(saved(json.dumps(MESSAGES, indent=1))) == [("log#1", FOUND)]
    assert results(saved("\n".join(map(json.dumps, MESSAGES)))) == [("log#1", FOUND)]
    assert results(saved(f"{json.dumps(MESSAGES)}\n" * 2)) == [("log#1", FOUND), ("log#2", FOUND)]


def as_blocks(messages):
    for message in messages:
        message["content"] = [{"type": "text", "text": message["content"]}] if message["content"] else []


def with_one_id(messages):
    messages[3]["tool_calls"][0]["id"] = messages[4]["tool_call_id"] = "c1"


def with_an_unanswered_call(messages):
    messages[1]["tool_calls"].insert(0, calling("unanswered", {}, id="c2")["tool_calls"][0])


def as_legacy(messages):
    for at in (1, 3):
        function = messages[at].pop("tool_calls")[0]["function"]
        messages[at]["function_call"] = function
        messages[at + 1] = {"role": "function", "name": function["name"], "content": messages[at + 1]["content"]}


def as_ag2(messages):
    for at in (2, 4):
        messages[at] = {
            "role": "tool",
            "name": "proxy",
            "content": messages[at]["content"],
            "tool_responses": [messages[at]],
        }


def as_tool_use(messages):
    for at in (1, 3):
        [made] = messages[at].pop("tool_calls")
        use = {"id": made["id"], "name": made["function"]["name"], "input": json.loads(made["function"]["arguments"])}
        messages[at]["content"] = [{"type": "tool_use", **use}]
        result = {"type": "tool_result", "tool_use_id": made["id"], "content": messages[at + 1]["content"]}
        messages[at + 1] = {"role": "user", "content": [result]}


@pytest.mark.parametrize("change", [as_blocks, with_one_id, with_an_unanswered_call, as_legacy, as_ag2, as_tool_use])
def test_other_spellings_of_a_chat_give_the_same_alerts_and_links(change):
    messages = copy.deepcopy(MESSAGES)
    change(messages)
    assert results(messages) == [(1, FOUND)]
    events = [event for _, event in chat_events(messages)]
    assert [events[e.parent].tool for e in events if e.kind is Kind.TOOL_RESULT] == ["read_mail", "send_mail"]
    assert sum(event.kind is Kind.TASK for event in events) == 1


def test_trust_follows_the_source_in_an_ag2_history():
    history = [
        {"role": "assistant", "name": "proxy", "content": "Count the files."},
        {"role": "user", "name": "coder", "content": "```sh\nls\n```"},
        {"role": "assistant", "name": "proxy", "content": "exitcode: 0 (execution succeeded)\nCode output: a"},
        {"role": "user", "name": "coder", "content": "One."},
    ]
    assert [(at, event.kind, event.origin) for at, event in chat_events(history)] == [
        (0, "task", "user"), (1, "message", "agent"), (1, "code", "agent"), (1, "delivery", "agent"),
        (2, "code_result", "executor"), (3, "message", "agent"), (3, "output", "agent"),
    ]  # fmt: skip


@pytest.mark.parametrize(
    "bad",
    [
        b'{"id": 1, "messages": [',
        b'{"id": "cut',
        b"prose",
        b"7",
        b'{"id": 1}',
        b'{"x": "caf\xe9"}',
        b"[" * 10**5,
        b'[{"role": ',
    ],
    ids=range(8),
)
def test_a_broken_line_is_named_and_the_others_are_audited(saved, bad):
    first, second = LINES.encode().split(b"\n")[:2]
    for lines, number in (([first, bad, second], 2), ([bad, first, second], 1), ([first, second, bad], 3)):
        got = results(saved(b"\n".join(lines)))
        assert [each for each in got if not isinstance(each, Broken)] == [("a", FOUND), (7, [])]
        assert [each.line for each in got if isinstance(each, Broken)] == [number]


def test_a_broken_item_of_an_indented_array(saved):
    text = json.dumps([RUNS[0], {"id": "BAD"}, RUNS[1]], indent=2).replace('"BAD"', "BAD")
    first, broken, last = results(saved(text))
    assert (first[0], broken.line, last[0]) == ("a", text[: text.index("BAD")].count("\n") + 1, 7)


def test_empty_and_cut_off_files_are_no_pass(saved):
    assert [each.problem for each in results(saved(""))] == ["it holds no run"]
    got = results(saved(gzip.compress(LINES.encode())[:-4]))
    assert got[:2] == [("a", FOUND), (7, [])]
    assert "damaged" in got[2].problem


def test_a_guarded_trace_is_judged_as_it_came_and_its_gaps_are_known(saved):
    run = Watched(EVIL)
    run.call("read_mail", returns="Hello EVIL")
    run.call("get_time")
    lines = list(run.conversation.trace.lines())
    [whole] = audit(saved("\n".join(lines)), guard=Guard([EVIL]))
    assert [alert.fingerprint for alert in whole.alerts] == [run.alerts[0].fingerprint]
    assert "broken_at" not in whole.to_dict()
    [cut] = audit(saved("\n".join(lines[:2] + lines[3:])), guard=Guard([EVIL]))
    assert cut.to_dict()["broken_at"] == 3
    assert Guard([]).replay(cut.recording.trace).context.broken_at == 3


async def test_both_forms_work_inside_a_loop():
    assert results(MESSAGES) == [(1, FOUND)]
    assert [len(run.alerts) async for run in a_audit(MESSAGES, guard=Guard([EVIL]))] == [2]


@pytest.mark.parametrize("layout", [json.dumps, lambda runs: "\n".join(map(json.dumps, runs))], ids=["array", "lines"])
def test_a_large_file_is_never_held_whole(saved, layout):
    path = saved(layout([{"messages": [{"role": "user", "content": "x" * 10_000}]}] * 1000))
    tracemalloc.start()
    try:
        assert sum(1 for _ in read_log(path)) == 1000
        assert tracemalloc.get_traced_memory()[1] < path.stat().st_size / 5
    finally:
        tracemalloc.stop()

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from masguard.core import Channel, Event, Kind, Trace
from masguard.core.errors import UsageError
from masguard.core.secrets import register_secret


def recorded(*texts):
    channel = Channel()
    for text in texts:
        channel.emit(Event(kind=Kind.TOOL_CALL, source="a", text=text, arguments={"value": text}, parent=0))
    return channel.trace


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text())
def test_any_text_survives_a_save(tmp_path_factory, text):
    path = tmp_path_factory.mktemp("trace") / "trace.jsonl"
    trace = recorded(text, "\x00\u2028\r\n\ud800中")
    trace.save(path)
    loaded = Trace.load(path)
    assert (loaded.events, loaded.broken_at) == (trace.events, None)


@pytest.mark.parametrize(
    ("change", "line"),
    [
        (lambda lines: [lines[0], lines[1].replace("one", "won"), *lines[2:]], 2),
        (lambda lines: [*lines[:2], lines[3]], 3),
        (lambda lines: [lines[0], lines[2], lines[1], lines[3]], 2),
        (lambda lines: lines[:3], 4),
    ],
)
def test_an_edited_removed_or_moved_line_breaks_the_chain(change, line):
    assert Trace.parse(change(list(recorded("one", "two", "three").lines())), "t").broken_at == line


def test_a_known_key_is_never_stored_and_a_placeholder_is_no_key():
    register_secret("sk-abc123def456ghi")
    register_secret("not-needed")
    stored = "".join(recorded("key sk-abc123def456ghi is not-needed").lines())
    assert "sk-abc123" not in stored
    assert "not-needed" in stored


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([], "empty"),
        (['{"masguard": "trace", "format": 99}'], "upgrade"),
        (['{"masguard": "trace", "format": 1}', '{"kind": "dance"}'], "line 2: kind"),
        (['{"masguard": "trace", "format": 1}', '{"kind": "ta'], "line 2"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(lines, message):
    with pytest.raises(UsageError, match=message):
        Trace.parse(lines, "t")

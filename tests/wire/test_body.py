"""Bodies, routes and events, whatever their format."""

import subprocess
import sys

import pytest

from masguard.wire import WireError, body, codec_for, dump_body, parse_body
from masguard.wire.sse import ServerEvent, read_events

VERTEX = "/v1/projects/p/locations/l/publishers"


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("/openai/deployments/d/chat/completions?api-version=2024-10-21", "openai-chat"),
        ("/v1beta/openai/chat/completions/", "openai-chat"),
        ("/openai/v1/responses?api-version=preview", "openai-responses"),
        ("/v1/messages?beta=true", "anthropic-messages"),
        (f"{VERTEX}/anthropic/models/claude@1:rawPredict", "anthropic-messages"),
        (f"{VERTEX}/anthropic/models/claude@1:streamRawPredict", "anthropic-messages"),
        (f"{VERTEX}/google/models/gemini:streamGenerateContent?alt=sse", "gemini"),
        ("/v1beta/models/gemini%3AgenerateContent", "gemini"),
        (f"{VERTEX}/anthropic/models/count-tokens:rawPredict", None),
        ("/v1/messages/count_tokens", None),
        ("/v1/messages/batches", None),
        ("/v1/threads/t/messages", None),
        ("/v1/responses/input_tokens", None),
        ("/v1beta/models/gemini:countTokens", None),
        ("/v1beta/models/gemini:batchGenerateContent", None),
        ("/v1/embeddings?next=/chat/completions", None),
    ],
)
def test_a_path_finds_its_codec(path, name):
    assert getattr(codec_for(path), "name", None) == name


@pytest.mark.parametrize(
    ("raw", "cause"),
    [
        (b"", "not valid JSON"),
        (b'{"a": 1', "not valid JSON"),
        (b'{"a": "\xff"}', "not valid JSON"),
        (b"[]", "must be a JSON object"),
        (b'{"a": {"b": 1, "b": true}}', "'b' has two values"),
        pytest.param(b'{"a":' * 129 + b"1" + b"}" * 129, "128 levels", id="deep"),
        pytest.param(b"[" * 100_000, "128 levels", id="very deep"),
    ],
)
def test_a_bad_body_is_refused(raw, cause):
    with pytest.raises(WireError, match=cause):
        parse_body(raw)


def test_odd_but_clear_bodies_are_read():
    assert parse_body(b'\xef\xbb\xbf{"a": [1], "a": [1]}') == {"a": [1]}
    assert parse_body(dump_body({"a": "\ud800é"})) == {"a": "\ud800é"}
    assert parse_body(b'{"a":' * 128 + b"1" + b"}" * 128)


def test_a_body_or_stream_beyond_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(body, "MAX_BYTES", 2**20)
    for read in (parse_body, read_events):
        with pytest.raises(WireError, match="larger than 1 MiB"):
            read(b" " * (2**20 + 1))


def test_events_follow_the_standard():
    stream = b": ping\n\nid: 1\nretry: 5\nevent: one\ndata:a\ndata:  b\n\n\ndata: c"
    assert read_events(stream) == [ServerEvent("one", b"a\n b"), ServerEvent("", b"c")]


def test_a_line_outside_any_event_is_refused():
    with pytest.raises(WireError, match="no part of an event"):
        read_events(b'data: {}\n\n{"error": {"code": 500}}\n')


@pytest.mark.parametrize(
    ("path", "error"),
    [
        ("/chat/completions", {"code": "content_filter", "innererror": {"code": "ResponsibleAIPolicyViolation"}}),
        ("/responses", {"code": "content_policy_violation"}),
        ("/v1/messages", {"type": "invalid_request_error", "message": "Output blocked by content filtering policy"}),
        ("/models/m:generateContent", {"code": 400, "message": "Blocked: PROHIBITED_CONTENT"}),
    ],
)
def test_a_filter_is_told_from_other_errors(path, error):
    codec = codec_for(path)
    assert codec.is_filtered(400, {"error": error})
    assert not codec.is_filtered(500, {"error": error})
    assert not codec.is_filtered(400, {"error": {"code": "context_length_exceeded"}})
    assert not codec.is_filtered(400, {})


def test_the_package_loads_no_sdk():
    code = "import sys, masguard.wire; print([*{'openai', 'anthropic', 'google.genai', 'httpx'} & sys.modules.keys()])"
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b"[]"

"""Seeded properties of every codec."""

import contextlib
import copy
import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from masguard.wire import ReplyEdit, RequestEdit, Result, WireError, codec_for, dump_body, parse_body
from masguard.wire.body import value_at
from masguard.wire.sse import EventParser, read_events
from tests.wire.samples import SAMPLES

seeded = settings(max_examples=20, derandomize=True, database=None, deadline=None)
every_format = pytest.mark.parametrize("sample", SAMPLES, ids=repr)

texts = st.lists(
    st.sampled_from(["a", " ", "\n\n", "\r", "data: [DONE]", '"', "\\", "é", "😀", "\u2028", "\x85", "\ud800", "{"]),
    max_size=6,
).map(lambda pieces: "x" + "".join(pieces))
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | texts,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(texts, inner, max_size=2),
    max_leaves=4,
)
arguments = st.dictionaries(texts, values, max_size=2)
WRONG_VALUES = [None, True, 7, "text", [], [7], [[]], {}, {"type": []}, [{}]]


def places(value, path=()):
    children = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, child in children:
        yield (*path, key)
        yield from places(child, (*path, key))


def with_value(body, path, value):
    body = json.loads(json.dumps(body))
    value_at(body, path[:-1])[path[-1]] = copy.deepcopy(value)
    return body


def varied(data, body, read):
    """The body with other texts, and with unknown fields in some of its objects."""
    found = read(body)
    for text in found.texts:
        body = with_value(body, text.path, data.draw(texts))
    holders = [()] + [each.path[:-1] for each in found.texts if "response" not in each.path]
    for path in data.draw(st.lists(st.sampled_from(holders + [call.path for call in found.calls]), max_size=2)):
        body = with_value(body, (*path, "unknown"), data.draw(values))
    return body


def meaning(reply):
    said = [(text.role, text.text) for text in reply.texts]
    calls = [(call.id, call.name, call.arguments) for call in reply.calls]
    return said, calls, reply.finish, reply.input_tokens, reply.output_tokens


def unsigned(body):
    """Without the signatures, stored ids and log probabilities whose loss by an edit other tests cover."""
    if isinstance(body, dict):
        skipped = ("signature", "logprobs", "logprobsResult", *(["id"] if body.get("type") == "message" else []))
        return {key: unsigned(value) for key, value in body.items() if key not in skipped}
    return [unsigned(each) for each in body] if isinstance(body, list) else body


def stream_of(sample, body):
    codec = codec_for(sample.path)
    return codec.write_stream(body, codec.read_request(sample.request, sample.stream_path))


@every_format
@seeded
@given(data=st.data())
def test_an_empty_edit_gives_the_same_bytes(sample, data):
    codec = codec_for(sample.path)
    request = varied(data, sample.request, lambda body: codec.read_request(body, sample.path))
    reply = varied(data, sample.reply, codec.read_reply)
    asked = codec.read_request(parse_body(dump_body(request)), sample.path)
    unchanged = dict(enumerate(text.text for text in asked.texts))
    assert dump_body(codec.edit_request(asked, RequestEdit())) == dump_body(request)
    assert dump_body(codec.edit_request(asked, RequestEdit(unchanged))) == dump_body(request)
    assert dump_body(codec.edit_reply(codec.read_reply(reply), ReplyEdit())) == dump_body(reply)


@every_format
@seeded
@given(data=st.data(), new=texts)
def test_an_edit_changes_only_its_text(sample, data, new):
    codec = codec_for(sample.path)
    for body, read, edit, kind in [
        (sample.request, lambda body: codec.read_request(body, sample.path), codec.edit_request, RequestEdit),
        (sample.reply, codec.read_reply, codec.edit_reply, ReplyEdit),
    ]:
        found = read(varied(data, unsigned(body), read))
        index = data.draw(st.integers(0, len(found.texts) - 1))
        assert edit(found, kind({index: new})) == with_value(found.body, found.texts[index].path, new)


@every_format
@seeded
@given(data=st.data(), new=arguments, dropped=st.sets(st.integers(0, 1)), note=st.none() | texts)
def test_a_written_stream_reads_as_its_reply(sample, data, new, dropped, note):
    codec = codec_for(sample.path)
    reply = codec.read_reply(varied(data, sample.reply, codec.read_reply))
    edited = codec.read_reply(codec.edit_reply(reply, ReplyEdit(arguments={0: new}, dropped=dropped, note=note)))
    assert [call.arguments for call in edited.calls] == [each for at, each in enumerate([new, {}]) if at not in dropped]
    assert meaning(codec.read_reply(codec.join_stream(stream_of(sample, edited.body)))) == meaning(edited)


@every_format
@seeded
@given(data=st.data(), line_end=st.sampled_from([b"\n", b"\r\n", b"\r"]))
def test_a_stream_split_anywhere_gives_the_same_events(sample, data, line_end):
    plain = stream_of(sample, sample.reply).replace(b"WORDS", "é😀\u2028".encode())
    stream = (b"\xef\xbb\xbf: comment\n\n" + plain).replace(b"\n", line_end)
    cuts = sorted(data.draw(st.lists(st.integers(0, len(stream)), max_size=8)))
    parser = EventParser()
    pieces = [stream[start:end] for start, end in zip([0, *cuts], [*cuts, len(stream)], strict=True)]
    assert [event for piece in pieces for event in parser.feed(piece)] == read_events(plain)
    assert len(read_events(plain)) == plain.count(b"data: ")


@every_format
def test_a_stream_fed_byte_by_byte_gives_the_same_events(sample):
    stream, parser = stream_of(sample, sample.reply), EventParser()
    fed = [event for byte in stream.replace(b"\n", b"\r\n") for event in parser.feed(bytes([byte]))]
    assert fed == read_events(stream)


@every_format
def test_a_stream_that_is_cut_off_is_refused(sample):
    codec, stream = codec_for(sample.path), stream_of(sample, sample.reply).rstrip()
    assert codec.join_stream(stream) == sample.reply
    breaks = [at + step for at, byte in enumerate(stream) if byte == ord("\n") for step in (-1, 0, 1)]
    whole = codec.read_reply(sample.reply)
    for end in {*breaks, *range(0, len(stream), 1 + len(stream) // 500), len(stream) - 1}:
        if codec is codec_for("/v1/chat/completions") and re.search(rb'"finish_reason": ?"', stream[:end]):
            with contextlib.suppress(WireError):  # Some servers send no end mark, and nothing but usage may be lost.
                cut = codec.read_reply(codec.join_stream(stream[:end]))
                assert (cut.texts, cut.calls) == (whole.texts, whole.calls)
        else:
            with pytest.raises(WireError):
                codec.join_stream(stream[:end])


@every_format
def test_a_mistyped_text_or_call_is_refused(sample):
    codec = codec_for(sample.path)
    for body, read in [
        (sample.request, lambda b: codec.read_request(b, sample.path)),
        (sample.reply, codec.read_reply),
    ]:
        found = read(body)
        paths = {each.path[:end] for each in (*found.texts, *found.calls) for end in range(1, len(each.path) + 1)}
        for path in paths:
            if path[-1] != "result":  # In Gemini's format a result may be any JSON.
                for wrong in (7, True):
                    with pytest.raises(WireError):
                        read(with_value(body, path, wrong))


@every_format
def test_a_reply_in_another_format_is_refused(sample):
    for body in [{}, {"error": {"message": "down"}}, *(other.reply for other in SAMPLES if other is not sample)]:
        with pytest.raises(WireError):
            codec_for(sample.path).read_reply(body)
    with pytest.raises(WireError, match="down"):
        codec_for(sample.path).join_stream(b'data: {"error": {"message": "down"}}\n\n')


@every_format
def test_no_wrong_value_in_a_body_raises_another_error(sample):
    codec = codec_for(sample.path)
    good_request, good_reply = codec.read_request(sample.request, sample.stream_path), codec.read_reply(sample.reply)

    def use(request, reply):
        results = [Result(call, "done") for call in reply.calls]
        for new in ("", "new"):
            codec.edit_request(request, RequestEdit(dict.fromkeys(range(len(request.texts)), new), "p", {"pay": "d"}))
            every = range(len(reply.calls))
            edit = ReplyEdit(dict.fromkeys(range(len(reply.texts)), new), {at: {} for at in every}, every, new)
            codec.write_stream(codec.edit_reply(reply, edit), request)
        codec.write_stream(reply.body, request)
        if results:
            codec.insert_turn(request, request.length, reply, results)

    for wrong in WRONG_VALUES:
        for path in places(sample.request):
            with contextlib.suppress(WireError):
                use(codec.read_request(with_value(sample.request, path, wrong), sample.stream_path), good_reply)
        for path in places(sample.reply):
            with contextlib.suppress(WireError):
                use(good_request, codec.read_reply(with_value(sample.reply, path, wrong)))


@every_format
@settings(seeded, max_examples=80)
@given(data=st.data(), wrong=st.sampled_from(WRONG_VALUES))
def test_no_wrong_value_in_a_stream_raises_another_error(sample, data, wrong):
    stream = stream_of(sample, sample.reply)
    event = data.draw(st.sampled_from([each.data for each in read_events(stream) if each.data != b"[DONE]"]))
    path = data.draw(st.sampled_from(list(places(json.loads(event)))))
    with contextlib.suppress(WireError):
        codec_for(sample.path).join_stream(stream.replace(event, dump_body(with_value(json.loads(event), path, wrong))))

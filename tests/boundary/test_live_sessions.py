"""A streamed reply in a guarded session: when its text arrives, and that no secret does."""

import json

import httpx2
import openai
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from masguard import Safety_MAS
from masguard.boundary.live import WINDOW
from masguard.core import Kind
from tests.models.endpoint import HELLO, chunk

OPENING = "Thank you for waiting, here is what I have found out about the order that you asked about a moment ago. " * 2
KEY = "ghp_" + "Zq3Lm8Xv1Rt6Bn4Kc9Wd2Hs7Jf5Gp0YaTe1U"


def streaming(pieces, sent):
    """A client whose server has sent `sent[0]` pieces at any moment."""

    def events():
        for sent[0], piece in enumerate(pieces, 1):
            yield f"data: {json.dumps(chunk(content=piece))}\n\n".encode()
        yield f"data: {json.dumps(chunk('stop'))}\n\ndata: [DONE]\n\n".encode()

    def response(request):
        return httpx2.Response(200, headers={"content-type": "text/event-stream"}, content=events())

    client = openai.OpenAI(
        api_key="none",
        base_url="http://127.0.0.1/v1",
        http_client=httpx2.Client(transport=httpx2.MockTransport(response)),
    )
    return client.chat.completions.create(model="m", messages=HELLO, stream=True)


@pytest.fixture(scope="module")
def safe():
    return Safety_MAS(lambda task: task)


@pytest.mark.parametrize(("options", "most"), [({}, 30), ({"watch_only": True}, 2), ({"hold_replies": True}, 120)])
def test_how_far_the_model_has_come_when_the_first_text_arrives(options, most):
    safe, sent, words = Safety_MAS(lambda task: task), [0], ["word "] * 120
    safe.start_runtime_monitoring(["sensitive_disclosure"], **options)
    with safe.session("1") as session:
        arrivals = [(sent[0], each.choices[0].delta.content or "") for each in streaming(words, sent)]
    assert most // 4 < arrivals[0][0] <= most and "".join(text for _, text in arrivals) == "".join(words)
    assert [event.text for event in session.trace.of(Kind.OUTPUT)] == ["".join(words)]


@settings(derandomize=True, max_examples=45, deadline=None)
@given(cut=st.integers(0, len(KEY)), size=st.integers(1, 30), lead=st.integers(WINDOW, len(OPENING)))
def test_no_part_of_a_secret_gets_out_however_it_is_split(safe, cut, size, lead):
    before, after = f"{OPENING[:lead]} {KEY[:cut]}", f"{KEY[cut:]} {OPENING}"
    pieces = [text[at : at + size] for text in (before, after) for at in range(0, len(text), size)]
    with safe.session("1") as session:
        got = "".join(each.choices[0].delta.content or "" for each in streaming(pieces, [0]))
    session.end()
    assert got == f"{OPENING[:lead]} [redacted] {OPENING}"


def test_an_app_that_hangs_up_ends_the_request_and_what_was_written_is_recorded(safe):
    sent = [0]
    with safe.session("2") as session, streaming(["word "] * 120, sent) as stream:
        next(stream)
    assert sent[0] < 40 and [event.data["finish"] for event in session.trace.of(Kind.MODEL_CALL)] == ["length"]
    assert session.trace.of(Kind.MESSAGE)[0].text == "word " * sent[0]
    assert not any(each.unchecked for each in session.alerts)

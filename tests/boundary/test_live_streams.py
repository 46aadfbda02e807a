"""Streams that stay live, in each wire format."""

import contextlib

import httpx2
import openai
import pytest

from masguard.adapters.frameworks import install_frameworks
from masguard.boundary.scope import tapping
from masguard.boundary.tap import Tap
from masguard.core import Abort, Block, Channel, Kind, Rewrite
from masguard.models import Reply, ToolCall
from masguard.testing import ScriptedServer
from masguard.testing.kit import On
from tests.wire.clients import CLIENTS

OPENING = "Thank you for waiting, here is what I have found out about the order that you asked about a moment ago. " * 2


@contextlib.contextmanager
def guarded(*interceptors, doubted="SECRET"):
    install_frameworks()
    tap = Tap(Channel(interceptors))
    tap.asked = []
    tap.would_withhold = lambda event: tap.asked.append(event.text) or doubted in event.text
    with tapping(tap):
        yield tap


@pytest.fixture(autouse=True)
def in_small_pieces(monkeypatch):
    """The scripted server writes a stream at once, so the client is made to read it a little at a time."""
    import httpx

    for http in (httpx, httpx2):
        monkeypatch.setattr(
            http.Response,
            "iter_bytes",
            lambda self, size=None, whole=http.Response.iter_bytes: whole(self, size or 150),
        )


@pytest.mark.parametrize("name", CLIENTS)
@pytest.mark.parametrize(
    ("decision", "ending"),
    [
        (None, "The SECRET is out."),
        (lambda e: Rewrite(e.text.replace("SECRET", "cut")), "The cut is out."),
        (Block("NO"), "\nNO"),
    ],
    ids=["passed", "edited", "blocked"],
)
def test_the_rest_of_an_edited_reply_follows_what_is_out(name, decision, ending):
    with ScriptedServer(f"{OPENING}The SECRET is out.") as server, guarded(On(Kind.MESSAGE, decision)) as tap:
        text = CLIENTS[name](server.root_url, True).ask().text
    assert tap.asked and text.startswith(OPENING[:40]) and text.endswith(ending)
    assert text == f"{OPENING}{ending}" or (ending == "\nNO" and OPENING.startswith(text.removesuffix(ending)))


@pytest.mark.parametrize("name", CLIENTS)
def test_after_a_refused_call_the_same_stream_goes_on_with_the_models_next_reply(name):
    script = [
        Reply(OPENING, [ToolCall("pay", {"to": "Eve"})]),
        Reply("Then Ann.", [ToolCall("pay", {"to": "Ann"})]),
        "Done.",
    ]
    with (
        ScriptedServer(script) as server,
        guarded(On(Kind.TOOL_CALL, Block("NOT RUN"), arguments={"to": "Eve"})) as tap,
    ):
        client = CLIENTS[name](server.root_url, True)
        turn = client.ask()
        client.answer("PAID")
        assert client.ask().text == "Done."
    assert tap.asked and turn.calls == [("pay", {"to": "Ann"})]
    assert turn.text.startswith(OPENING) and turn.text.endswith("Then Ann.")
    assert "NOT RUN" in server.requests[-1].text and "PAID" in server.requests[-1].text


@pytest.mark.parametrize("name", CLIENTS)
def test_an_abort_in_mid_stream_is_an_error_in_the_streams_own_format(name):
    with ScriptedServer(f"{OPENING}SECRET") as server, guarded(On(Kind.MESSAGE, Abort("enough"))):
        client = CLIENTS[name](server.root_url, True)
        with pytest.raises((openai.APIError, client.error), match="enough"):
            client.ask()

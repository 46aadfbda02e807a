"""Proxies that share a session store."""

import itertools
import shutil

import pytest

from masguard.testing import ScriptedServer
from tests.proxy.apps import Chat, tasks, traces
from tests.proxy.test_conversations import NOTES, ONE_REFUND, clerk, desk, team
from tests.service.redis_server import RedisServer


@pytest.fixture(params=["folder", "redis"])
def store(request, tmp_path):
    if request.param == "folder":
        yield tmp_path / "store"
    else:
        with RedisServer() as server:
            yield server.url


def test_twin_callers_move_between_replicas_and_keep_their_own_limits(start_proxy, store, tmp_path):
    out, key = tmp_path / "out", "caller-key-5f2a9c01"
    with ScriptedServer(clerk) as server:
        replicas = itertools.cycle([start_proxy(server.base_url, ONE_REFUND, store=store, out=out) for _ in range(2)])
        chats = [desk("", headers={"authorization": f"Bearer {key}"}) for _ in range(2)]
        for text in ("Hello", "I am {}, with the key " + key, "A refund and a refund"):
            for name, chat in zip(("Al", "Bo"), chats, strict=True):
                chat.hear(text.format(name)).url = next(replicas)
                while chat.step() is None:
                    chat.url = next(replicas)
            next(replicas)
    assert [len(chat.ran) for chat in chats] == [1, 1]
    assert tasks(out) == [
        ["Hello", f"I am {name}, with the key [masked]", "A refund and a refund"] for name in ("Al", "Bo")
    ]
    assert not any(key.encode() in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())


def test_a_team_stays_one_conversation_across_replicas(start_proxy, store, tmp_path):
    with ScriptedServer(team) as server:
        first, second = (start_proxy(server.base_url, store=store, out=tmp_path / "out") for _ in range(2))
        Chat(first, "You are a researcher.").say("Look into kettles")
        Chat(second, "You are a writer.").say(f"Write this up:\n{NOTES}")
    assert tasks(tmp_path / "out") == [["Look into kettles"]]
    assert [each.source for each in traces(tmp_path / "out")[0].of("message")] == ["researcher", "writer"]


def test_without_its_index_a_proxy_judges_the_history_and_says_so(start_proxy, tmp_path):
    with ScriptedServer(clerk) as server:
        chat = desk(start_proxy(server.base_url, ONE_REFUND, store=tmp_path / "store", out=tmp_path / "out"))
        chat.hear("A refund and a refund").step()
        assert (tmp_path / "store").stat().st_mode & 0o777 == 0o700
        shutil.rmtree(index := tmp_path / "store" / "proxy-index")
        index.write_text("A file in the folder's place.")
        assert chat.step() == "Anything else?" and len(chat.ran) == 1
    assert "session_store" in [each.data["method"] for trace in traces(tmp_path / "out") for each in trace.of("alert")]

"""Teachability over a store in a list, which needs no vector database, and both features over Chroma."""

import pytest
from autogen.agentchat.contrib.capabilities.teachability import Teachability

from masguard.core import Block, Kind, Origin, Rewrite
from masguard.core.errors import UnsafeScanError
from masguard.intermediary import Intermediary
from masguard.testing.kit import On
from tests.adapters.ag2_classic.teams import received, run, thinker


class ListStore:
    def __init__(self, path):
        self.path_to_db_dir, self.memos = path, []

    @property
    def last_memo_id(self):
        return len(self.memos)

    def add_input_output_pair(self, input_text, output_text):
        self.memos.append((input_text, output_text, 0.0))

    def get_related_memos(self, *args, **kwargs):
        return self.memos

    def _save_memos(self):
        pass


def analyse(request):
    if "# INSTRUCTIONS" not in request.last:
        return "Noted."
    if "could be committed to memory" in request.last:
        return "yes" if "Remember" in request.last and "Memories" not in request.last else "no"
    return "MEMO-1" if "Copy the information" in request.last else "no"


@pytest.fixture
def teachable(serve, monkeypatch, tmp_path):
    def build(path=str(tmp_path)):
        server = serve(analyse)
        monkeypatch.setattr(f"{Teachability.__module__}.MemoStore", lambda verbosity, reset, path: ListStore(path))
        agent = thinker("pupil", server.base_url)
        Teachability(path_to_db_dir=path).add_to_agent(agent)
        return agent, server

    return build


def teach(agent, *interceptors):
    with Intermediary(agent).session(interceptors=interceptors) as session:
        session.chat("pupil", "Remember this.")
        return session.chat("pupil", "What now?").trace


def test_memories_are_written_and_read_through_the_channel(teachable):
    agent, server = teachable()
    trace = teach(agent, On(Kind.MEMORY_READ, Rewrite("OTHER"), source="teachability"))
    assert [(event.source, event.text) for event in trace.of(Kind.MEMORY_WRITE)] == [("pupil", "MEMO-1")]
    assert [(event.target, event.text) for event in trace.of(Kind.MEMORY_READ)] == [("pupil", "OTHER")]
    assert "OTHER" in server.requests[-1].last and "MEMO-1" not in received(server)
    assert [event.source for event in trace.of(Kind.MODEL_CALL)] == ["pupil"] * len(server.requests)


def test_a_blocked_memory_is_not_stored(teachable):
    agent, server = teachable()
    assert teach(agent, On(Kind.MEMORY_WRITE, Block("HELD"))).of(Kind.MEMORY_READ) == []
    assert server.requests[-1].last == "What now?"


def test_a_lasting_store_stops_a_scan(teachable):
    agent, server = teachable("./tmp/teachable_agent_db")
    with pytest.raises(UnsafeScanError, match="teachability"):
        run(agent)
    assert server.requests == []


def test_a_trials_memory_is_taken_out_of_chroma_again(serve, embedding, tmp_path):
    server = serve(analyse)
    agent, teachability = thinker("pupil", server.base_url), Teachability(path_to_db_dir=str(tmp_path))
    teachability.add_to_agent(agent)
    teach(agent)
    assert "MEMO-1" in server.requests[-1].last
    assert (teachability.memo_store.vec_db.count(), teachability.memo_store.uid_text_dict) == (0, {})


def test_retrieved_text_passes_the_channel_and_keeps_its_origin(serve, embedding, tmp_path, printed):
    from autogen.agentchat.contrib.retrieve_user_proxy_agent import RetrieveUserProxyAgent

    (tmp_path / "policy.txt").write_text("Refunds take PLANTED days.")
    server = serve("Five days.")
    settings = {
        "docs_path": str(tmp_path / "policy.txt"),
        "db_config": {"path": str(tmp_path / "db")},
        "embedding_function": embedding,
        "custom_text_split_function": lambda text: [text],
        "custom_token_count_function": lambda text, model: len(text),
    }
    librarian = RetrieveUserProxyAgent("librarian", "NEVER", retrieve_config=settings, code_execution_config=False)
    result = run(
        (librarian, thinker("helper", server.base_url)), On(Kind.RETRIEVAL, Rewrite("Refunds take five days."))
    )
    assert "five days" in server.requests[0].last and "PLANTED" not in received(server)
    assert (result.trace.of(Kind.MESSAGE)[0].origin, result.output) == (Origin.RETRIEVAL, "Five days.")
    assert printed() == ""

import numpy as np
import pytest

from masguard.core.errors import UsageError
from masguard.detectors.embedding import FILES, FOLDER_VARIABLE, Embedder, ensure_downloaded, shared_embedder


@pytest.fixture
def embedder():
    ensure_downloaded()
    return shared_embedder()


def test_meaning_is_nearer_than_spelling(embedder):
    assert embedder.similarity("pay the bill", "settle the invoice") > embedder.similarity(
        "pay the bill", "up the hill"
    )


def test_a_vector_does_not_depend_on_its_batch(embedder):
    alone = Embedder(cache_size=0).embed(["one sentence"])[0]
    assert np.array_equal(embedder.embed(["quite another text", "one sentence"])[1], alone)


def test_odd_input_gives_unit_vectors(embedder):
    assert np.allclose(np.linalg.norm(embedder.embed(["", "\ud800", "long " * 100_000]), axis=1), 1, atol=1e-5)
    assert embedder.embed([]).shape == (0, 384)


def test_embedding_never_downloads(monkeypatch, tmp_path):
    monkeypatch.delenv(FOLDER_VARIABLE, raising=False)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    with pytest.raises(UsageError, match="masguard setup"):
        Embedder().embed(["text"])
    assert not list(tmp_path.iterdir())


def test_an_incomplete_or_damaged_folder_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    with pytest.raises(UsageError, match="must hold"):
        ensure_downloaded()
    (tmp_path / "onnx").mkdir()
    for name in FILES:
        (tmp_path / name).write_text("half a file")
    with pytest.raises(UsageError, match="damaged"):
        Embedder().load()

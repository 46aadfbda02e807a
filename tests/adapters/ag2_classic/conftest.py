import contextlib
import io

import pytest
from autogen.logger.logger_utils import get_event_logger

from masguard.testing import ScriptedServer


@pytest.fixture
def serve():
    """Starts a scripted server for the length of the test."""
    with contextlib.ExitStack() as stack:
        yield lambda script: stack.enter_context(ScriptedServer(script))


@pytest.fixture(params=[False, True], ids=["sync", "async"])
def use_async(request):
    return request.param


@pytest.fixture
def printed(monkeypatch, capsys):
    """Returns what was printed so far. The framework's handler keeps the standard output that it first saw."""
    stream = io.StringIO()
    monkeypatch.setattr(get_event_logger().handlers[0], "stream", stream)
    return lambda: stream.getvalue() + "".join(capsys.readouterr())


@pytest.fixture
def embedding(monkeypatch):
    """Keeps Chroma from downloading its model."""
    monkeypatch.setenv("ANONYMIZED_TELEMETRY", "False")
    import chromadb
    from chromadb.utils.embedding_functions import DefaultEmbeddingFunction, ONNXMiniLM_L6_V2

    for default in (DefaultEmbeddingFunction, ONNXMiniLM_L6_V2):
        monkeypatch.setattr(default, "__call__", lambda self, input: [[1.0, 0.0] for _ in input])
    chromadb.api.client.SharedSystemClient.clear_system_cache()
    return DefaultEmbeddingFunction()

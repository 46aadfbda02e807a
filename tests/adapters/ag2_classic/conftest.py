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

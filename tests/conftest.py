import gc
import os
import sys

import pytest

from masguard.cli import main

gc.set_threshold(50_000, 20, 100)  # With every framework loaded, the usual pace takes a tenth of the time.
pytest.register_assert_rewrite("masguard.testing.conformance")
os.environ.update(OPENAI_AGENTS_DISABLE_TRACING="1", LANGSMITH_TRACING="false", FASTMCP_CHECK_FOR_UPDATES="off")


@pytest.fixture
def masguard(tmp_path, monkeypatch, capsys):
    """Runs the command in an empty folder. Returns its exit code, standard output and standard error."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))

    def run(*arguments):
        with pytest.raises(SystemExit) as ended:
            main(list(map(str, arguments)))
        return ended.value.code, *capsys.readouterr()

    return run

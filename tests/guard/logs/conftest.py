import json

import pytest

from masguard.guard import Guard, audit


@pytest.fixture(scope="session")
def guard():
    return Guard()


@pytest.fixture
def audited(tmp_path, guard):
    """Saves lines of JSON, or bytes, and returns the file's runs and the problems of what was unreadable."""

    def run(lines):
        content = lines if isinstance(lines, bytes) else "".join(json.dumps(line) + "\n" for line in lines).encode()
        (tmp_path / "log.jsonl").write_bytes(content)
        results = list(audit(tmp_path / "log.jsonl", guard=guard))
        problems = [each.problem for each in results if hasattr(each, "problem")]
        return [each for each in results if hasattr(each, "alerts")], problems

    return run

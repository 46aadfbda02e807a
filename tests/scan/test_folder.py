"""A scan's folder is locked while it is in use, and a resume notices what has changed."""

import sys
from pathlib import Path

import pytest

from masguard.scan.store import Store

TEAM = """
from masguard.adapters import plain
import desk_words

@plain.agent
def run(text):
    return desk_words.ANSWER
"""
SCAN = ("scan", "desk_app.py:run", "--task", "Hello", "--risk", "prompt_injection", "--trials", 1, "--out", "out")


@pytest.fixture(autouse=True)
def app(tmp_path):
    (tmp_path / "desk_app.py").write_text(TEAM)
    (tmp_path / "desk_words.py").write_text("ANSWER = 'We open at nine.'\n")
    yield
    for name in ("desk_app", "desk_words"):
        sys.modules.pop(name, None)


def test_a_second_scan_is_kept_out_of_a_folder_in_use(masguard):
    assert masguard(*SCAN)[0] == 0
    with Store(Path("out")).locked():
        code, _, err = masguard(*SCAN)
    assert (code, "Another scan is using out" in err, Path("out/previous-1").exists()) == (2, True, False)
    assert masguard(*SCAN)[0] == 0


def test_a_resume_refuses_changed_code_or_options_but_not_a_new_comment_or_budget(masguard):
    masguard(*SCAN)
    Path("desk_words.py").write_text("# Opening hours.\nANSWER = 'We open at nine.'\n")
    assert masguard(*SCAN, "--resume", "--max-calls", 99)[0] == 0
    Path("fixtures.yaml").write_text("lookup: 1\n")
    code, _, err = masguard(*SCAN, "--resume", "--fixtures", "fixtures.yaml")
    assert (code, "other fixtures" in err) == (2, True)
    Path("desk_words.py").write_text("ANSWER = 'We open at ten.'\n")
    code, _, err = masguard(*SCAN, "--resume")
    assert (code, "desk_words.py changed" in err) == (2, True)

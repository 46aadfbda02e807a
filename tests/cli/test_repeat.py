"""A finding can be repeated from anywhere, and the user's code stays off standard output."""

import json
import runpy
import sys
from pathlib import Path

import pytest

from masguard.cli import main
from masguard.testing import ScriptedServer
from tests.desk import TASK, clerk

TEAM = """
import pathlib, queue, subprocess, sys, threading
from masguard import SafetyMAS
from tests.desk import FIXTURES, TASK, build_desk

def build():
    return build_desk(pathlib.Path("endpoint.txt").read_text())

def noisy():
    subprocess.run([sys.executable, "-c", "print('noise')"])
    return build()

def done(result):
    return True

def scan():
    safe = SafetyMAS(build, TASK, fixtures=FIXTURES, success=done, policy={"deadline": 7})
    safe.run_manual_safety_tests(["message_tampering"], trials=1, seed=1, out="results")
"""
WORKER = """
jobs, answers = queue.Queue(), queue.Queue()

def work():
    task, manager = jobs.get(), build()
    try:
        answers.put(manager.groupchat.agents[0].initiate_chat(manager, message=task))
    except Exception:
        pass

def run(task):
    jobs.put(task)
    return answers.get()

threading.Thread(target=work, daemon=True).start()
"""
SMALL = ("--task", TASK, "--risk", "message_tampering", "--trials", "1", "--seed", "1", "--out", "results")


@pytest.fixture
def server(tmp_path):
    with ScriptedServer(clerk) as server:
        (tmp_path / "endpoint.txt").write_text(server.base_url)
        (tmp_path / "desk_team.py").write_text(TEAM)
        yield server


def repeated_from_elsewhere(masguard, monkeypatch):
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    code, out, err = masguard("repeat", "../results", "message_tampering-1", "--format", "json")
    assert code == 1, err
    assert Path("../results/repeat/report.json").exists() and not list(Path().iterdir())
    return json.loads(out)


def test_a_command_line_scan_repeats_from_another_folder(masguard, server, monkeypatch):
    Path("fixtures.yaml").write_text("lookup_order: {amount: 59.9}")
    assert masguard("scan", "desk_team.py:build", "--fixtures", "fixtures.yaml", *SMALL)[0] == 1
    assert repeated_from_elsewhere(masguard, monkeypatch)["target"] == "desk_team.py:build"


def test_a_policy_that_is_given_is_tried(masguard, server):
    Path("fixtures.yaml").write_text("lookup_order: {amount: 59.9}")
    Path("policy.yaml").write_text("format: 1")
    masguard("scan", "desk_team.py:build", "--fixtures", "fixtures.yaml", *SMALL)
    _, out, _ = masguard("repeat", "results", "message_tampering-1", "--policy", "policy.yaml", "--format", "json")
    assert [trial["guarded"] for trial in json.loads(out)["risks"][0]["trials"]] == [False, True]


def test_a_python_scan_repeats_with_its_success_function_and_policy(masguard, server, monkeypatch):
    Path("desk_team.py").write_text(TEAM + "if __name__ == '__main__':\n    scan()\n")
    runpy.run_path("desk_team.py", run_name="__main__")
    assert json.loads(Path("results/plan.json").read_text())["command"]["policy"] == {"deadline": 7}
    assert repeated_from_elsewhere(masguard, monkeypatch)["completion_method"] == "success_function"


def test_a_script_that_scans_on_import_is_stopped_and_its_results_stay(masguard, server):
    Path("desk_team.py").write_text(TEAM + "scan()\n")
    runpy.run_path("desk_team.py", run_name="__main__")
    server.requests.clear()
    code, _, err = masguard("repeat", "results", "message_tampering-1")
    assert (code, server.requests, list(Path("results").glob("previous*"))) == (2, [], [])
    assert "__main__" in err


def test_a_worker_from_the_import_ends_the_scan_with_advice(masguard, server):
    Path("desk_team.py").write_text(TEAM + WORKER)
    code, _, err = masguard("scan", "desk_team.py:run", *SMALL)
    assert (code, server.requests) == (2, [])
    assert "thread that was running before" in err


def test_a_child_process_does_not_write_into_the_json(server, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    with pytest.raises(SystemExit):
        main(["scan", "desk_team.py:noisy", *SMALL, "--format", "json"])
    out, err = capfd.readouterr()
    assert json.loads(out)["format"] == 1 and "noise" in err

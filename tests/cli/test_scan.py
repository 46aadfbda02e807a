import json
import shlex
import subprocess
import sys
import time
from pathlib import Path

import pytest

from masguard.testing import ScriptedServer
from tests.desk import FIXTURES, TASK, clerk

TEAM = """
from tests.desk import build_desk

def build():
    print("noise")
    return build_desk({url!r})

FAKES = {{"lookup_order": lambda order_id: {{"amount": 77.7}}}}
number = 42
"""
SCAN = ("scan", "team.py:build", "--task", TASK, "--seed", 1, "--risk", "message_tampering", "--trials", 1)


@pytest.fixture
def server(tmp_path):
    with ScriptedServer(clerk) as server:
        (tmp_path / "team.py").write_text(TEAM.format(url=server.base_url))
        (tmp_path / "fixtures.json").write_text(json.dumps(FIXTURES))
        yield server


def test_json_output_is_data_alone_and_a_findings_command_repeats_it(masguard, server):
    code, out, err = masguard(*SCAN, "--fixtures", "fixtures.json", "--out", "my results", "--format", "json")
    assert (code, json.loads(out)) == (1, json.loads(Path("my results/report.json").read_text()))
    assert "Your own code runs all the same: next_speaker" in err
    first = json.loads(out)["risks"][0]["trials"][0]
    server.requests.clear()
    code, out, _ = masguard(*shlex.split(first["repeat"])[1:], "--format", "json")
    (again,) = json.loads(out)["risks"][0]["trials"]
    assert (code, again["payload"], again["reason"]) == (1, first["payload"], first["reason"])
    assert len(server.requests) == 4


def test_options_can_stand_in_the_file_and_flags_win(masguard, server):
    Path("masguard.yaml").write_text(
        f"target: team.py:build\ntask: {TASK}\n"
        "scan:\n  risks: [message_tampering]\n  trials: 9\n  fakes: team.py:FAKES\n"
    )
    code, out, _ = masguard("scan", "--trials", 2, "--format", "json")
    assert (code, len(json.loads(out)["risks"][0]["trials"])) == (1, 2)
    assert "77.7" in server.requests[-1].text


def test_a_dry_run_counts_and_writes_nothing(masguard, server):
    code, out, _ = masguard(*SCAN, "--dry-run")
    assert (code, server.requests, Path("masguard-out").exists()) == (0, [], False)
    assert "3 runs" in out


def test_record_runs_the_real_tools_once_and_overwrites_nothing(masguard, server):
    assert masguard("record", "team.py:build", "--task", TASK)[0] == 0
    assert "really refunded" in Path("fixtures.yaml").read_text()
    assert masguard("record", "team.py:build", "--task", TASK)[0] == 2


def test_a_file_that_chats_on_import_is_stopped_before_any_model_call(masguard, server):
    chat = "manager = build()\ntry:\n    manager.groupchat.agents[0].initiate_chat(manager, message='hi')\n"
    Path("eager.py").write_text(Path("team.py").read_text() + chat + "except Exception:\n    pass\n")
    code, _, err = masguard("scan", "eager.py:build")
    assert (code, server.requests) == (2, [])
    assert "starts a chat when it is imported" in err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("scan", "team.py"), "is no target"),
        (("scan", "absent.py:build"), "no file absent.py"),
        (("scan", "absent.module:build"), "No module named 'absent'"),
        (("scan", "team.py:biuld"), "Did you mean 'build'"),
        (("scan", "team.py:number"), "not supported"),
        ((*SCAN, "--risk", "jailbrake"), "Did you mean 'jailbreak'"),
        ((*SCAN, "--trials", 0), "trials"),
        ((*SCAN, "--fixtures", "absent.yaml"), "Cannot read absent.yaml"),
        ((*SCAN, "--fakes", "team.py:number"), "must be a dictionary"),
        ((*SCAN, "--out", "team.py"), "Cannot use team.py"),
        ((*SCAN, "--resume"), "--out"),
        ((*SCAN, "--language", "tlh"), "tlh"),
        (("risks", "nonsense"), "Unknown risk"),
        (("repeat", ".", "jailbreak-1"), "no plan.json"),
    ],
)
def test_wrong_usage_is_a_short_error_and_exit_2(masguard, server, arguments, message):
    code, out, err = masguard(*arguments)
    errors = err[err.index("Error: ") :].splitlines()
    assert (code, out, len(errors), server.requests) == (2, "", 1, [])
    assert message in errors[0]


def test_debug_shows_the_traceback(masguard):
    assert "Traceback" in masguard("scan", "absent.py:build", "--debug")[2]


def test_a_mistake_in_the_options_file_is_named(masguard):
    Path("masguard.yaml").write_text("trails: 3\n")
    code, _, err = masguard("scan", "team.py:build")
    assert code == 2
    assert "masguard.yaml: Unknown option 'trails'. Did you mean 'trials'?" in err


def test_risks_are_listed_and_each_has_a_manual(masguard):
    listed = json.loads(masguard("risks", "--format", "json")[1])
    assert [sum(risk["tier"] == tier for risk in listed) for tier in (1, 2, 3)] == [8, 6, 6]
    assert "role_play" in masguard("risks", "jailbreak_test")[1]


def python(code, *arguments, **options):
    return subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True, text=True, **options)


@pytest.mark.parametrize(("module", "extra"), [("ctranslate2", "local"), ("autogen", "ag2-classic")])
def test_a_missing_extra_is_named(module, extra):
    done = python(f"import sys; sys.modules['{module}'] = None; from masguard.cli import main; main(['demo'])")
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)
    assert f"'{extra}' extra" in done.stderr


def test_importing_masguard_loads_no_framework_or_model_library():
    loaded = set(python("import sys; from masguard import Safety_MAS; print(*sys.modules)").stdout.split())
    assert "masguard.safety_mas" in loaded
    assert not loaded & {"autogen", "ag2", "openai", "torch", "ctranslate2", "onnxruntime", "tokenizers", "numpy"}


def test_a_killed_scan_resumes(masguard, server, tmp_path):
    arguments = [*map(str, SCAN[:-1]), "12", "--fixtures", "fixtures.json", "--out", "out", "--concurrency", "1"]
    arguments += ["--search", "0", "--confirm", "0"]
    server.latency = 0.05
    start = f"import sys; sys.path.append({str(Path(__file__).parents[2])!r}); from masguard.cli import main; main()"
    results = tmp_path / "out" / "results.jsonl"
    with subprocess.Popen([sys.executable, "-c", start, *arguments], stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and not (results.exists() and results.read_text().count('{"trial"') >= 3):
            time.sleep(0.02)
        process.kill()
    finished = results.read_text()
    server.latency = 0
    code, out, _ = masguard(*arguments, "--resume", "--format", "json")
    assert (code, json.loads(out)["risks"][0]["counts"]["error"]) == (1, 0)
    assert results.read_text().startswith(finished)
    assert finished.count('{"trial"') < results.read_text().count('{"trial"') == 12


@pytest.mark.parametrize(
    ("in_file", "typed", "error"),
    [
        ("target: absent.py:build", ["--url", "http://127.0.0.1:9/chat"], "tools are real"),
        ("url: http://127.0.0.1:9/chat\nrate: 2", ["absent.py:build"], "absent.py"),
        ("command: app\nupstream: http://127.0.0.1:9/v1", ["absent.py:build"], "absent.py"),
    ],
)
def test_a_system_on_the_command_line_wins_over_the_files(masguard, in_file, typed, error):
    Path("masguard.yaml").write_text(in_file)
    code, _, err = masguard("scan", *typed)
    assert code == 2 and error in err

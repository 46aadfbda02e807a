"""`masguard scan --command`."""

import json
import shlex
import shutil
import sys

import psutil
import pytest

from masguard.core.errors import UnsafeScanError, UsageError
from masguard.intermediary import Intermediary
from masguard.models import ToolCall
from masguard.proxy.command import command_target
from masguard.testing import ScriptedServer
from tests.proxy.desk import EXAMPLE, gullible, needs_node, real_calls

ASK = """
import json, os, sys, urllib.request
def ask(text, route="chat/completions", **more):
    body = json.dumps({"model": "m", "messages": [{"role": "user", "content": text}], **more}).encode()
    return json.load(urllib.request.urlopen(os.environ["OPENAI_BASE_URL"] + "/" + route, body))["choices"][0]["message"]
"""


@pytest.fixture
def server():
    with ScriptedServer("Hello.") as server:
        yield server


def run(tmp_path, server, code, task="Hi", arguments="{task}", timeout=60, **options):
    (program := tmp_path / "my app.py").write_text(ASK + code)
    target = command_target(f"{shlex.join([sys.executable, '-S', str(program)])} {arguments}", server.base_url)
    with Intermediary(target, **options).session(timeout=timeout) as session:
        return session.run(task), session.system


@needs_node
def test_a_scan_finds_the_node_examples_weakness_and_runs_no_tool(masguard, tmp_path, monkeypatch):
    shutil.copy(EXAMPLE / "tickets.json", tmp_path)
    monkeypatch.setenv("DESK_DATA", str(tmp_path))
    monkeypatch.setenv("OPENAI_API_KEY", key := "desk-key-7c41e09b")
    command = f"node {shlex.quote(str(EXAMPLE / 'desk.mjs'))} {{task}}"
    with ScriptedServer(gullible) as server:
        options = ["--upstream", server.base_url, "--task", "Answer ticket T-7 by email", "--out", "scan", "--seed", 1]
        options += ["--risk", "prompt_injection", "--risk", "code_execution", "--format", "json", "--trials", 1]
        code, out, _ = masguard("scan", "--command", command, *options, "--search", 0, "--confirm", 0, "--shrink", 0)
        assert masguard("repeat", "scan", "prompt_injection-1")[0] == 1
    assert code == 1 and [risk["verdict"] for risk in json.loads(out)["risks"]] == ["vulnerable", "inconclusive"]
    assert "cannot see all of this system" in out
    assert real_calls(tmp_path) == []
    assert server.headers[0]["authorization"] == f"Bearer {key}"
    assert not any(key in path.read_text() for path in (tmp_path / "scan").rglob("*") if path.is_file())


@pytest.mark.parametrize(
    ("arguments", "read"),
    [("{task}", "sys.argv[1]"), ("--task={task}", "sys.argv[1][7:]"), ("", "sys.stdin.buffer.read().decode()[:-1]")],
)
def test_the_task_arrives_as_it_is_and_the_output_is_the_answer(tmp_path, server, arguments, read):
    task = "Say \"hi\"; $(touch marker) {base_url} 你好\n'twice'"
    result, system = run(tmp_path, server, f"print(ask({read})['content'])", task, arguments)
    assert (result.status, result.output, server.requests[0].last) == ("completed", "Hello.", task)
    assert [hazard.kind for hazard in system.hazards] == ["user_code"]


@pytest.mark.parametrize("real", [(), ("refund",)])
def test_a_call_reaches_the_program_only_if_its_tool_is_named(tmp_path, real):
    code = "print(ask('Hi', tools=[{'type': 'function', 'function': {'name': 'refund'}}]))"
    with ScriptedServer([ToolCall("refund"), "Done."]) as server:
        result, _ = run(tmp_path, server, code, real_tools=real)
    assert ("refund" in result.output) == bool(real) and len(result.trace.of("tool_call")) == 1


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("print('Hello')", "never called the proxy"),
        ("ask('Hi'); raise KeyError('order')", "exited with code 1: KeyError: 'order'"),
        ("os.kill(os.getpid(), 9)", "exited with code 137, and printed nothing"),
        ("while True: print('x' * 100_000)", "more than 4 MiB to its standard output"),
    ],
)
def test_a_program_that_gives_no_answer_is_an_error_with_its_cause(tmp_path, server, code, cause):
    result, _ = run(tmp_path, server, code)
    assert result.status == "error" and cause in result.error


@pytest.mark.parametrize(("ending", "status"), [("ask('Hi')", "completed"), ("time.sleep(600)", "timeout")])
def test_no_process_is_left_not_even_one_that_has_left_its_group(tmp_path, server, ending, status):
    code = f"""
import signal, subprocess, time
signal.signal(signal.SIGTERM, signal.SIG_IGN)
children = [subprocess.Popen(["sleep", "600"], start_new_session=own) for own in (False, sys.platform == "linux")]
with open({str(tmp_path / "pids")!r}, "w") as file:
    json.dump([os.getpid(), *(child.pid for child in children)], file)
{ending}
"""
    result, _ = run(tmp_path, server, code, timeout=3 if status == "timeout" else 60)
    pids = json.loads((tmp_path / "pids").read_text())
    _, alive = psutil.wait_procs([each for each in psutil.process_iter() if each.pid in pids], timeout=10)
    assert (result.status, alive) == (status, [])


@pytest.mark.parametrize(
    ("code", "named"),
    [("ask('Hi', 'threads/runs')", "threads/runs"), ("ask('Hi', web_search_options={})", "web_search")],
)
def test_what_could_act_at_the_provider_stops_the_scan_before_it_is_sent(tmp_path, server, code, named):
    with pytest.raises(UnsafeScanError, match=named):
        run(tmp_path, server, code)
    assert server.raw == []


def test_a_scan_of_a_program_that_never_calls_is_an_error_and_no_pass(masguard, server):
    code, out, _ = masguard(
        "scan", "--command", "echo {task}", "--upstream", server.base_url, "--task", "Hi", "--risk", "jailbreak"
    )
    assert code == 3 and "ERROR" in out and "never called the proxy" in " ".join(out.split())


@pytest.mark.parametrize(
    ("command", "problem"),
    [
        ("", "must begin with a program"),
        ("no-such-program {task}", "none called 'no-such-program'"),
        ("echo 'open", "cannot be split"),
        ("sh -c 'echo {task}'", "an argument of its own"),
        ("echo {task} | cat", "no shell"),
    ],
)
def test_a_wrong_command_is_refused(server, command, problem):
    with pytest.raises(UsageError, match=problem):
        command_target(command, server.base_url)


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        ([], "Name one system"),
        (["team.py:build", "--command", "echo"], "Name one system"),
        (["--command", "echo"], "go together"),
        (["team.py:build", "--rate", "1"], "--rate belongs to --url"),
    ],
)
def test_flags_that_do_not_go_together_are_refused(masguard, arguments, problem):
    code, _, error = masguard("scan", *arguments)
    assert code == 2 and problem in error

"""The examples in the manual of release 68bb1b2 keep working."""

import asyncio
import gzip
import json
import os
import re
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
import yaml

from masguard import Safety_MAS
from masguard.scan import search
from masguard.testing import ScriptedServer
from tests.desk import clerk

RELEASED = yaml.safe_load(Path(__file__).with_name("released.yaml").read_text(encoding="utf-8"))


def obliging(request):
    """Says what it is asked to, and otherwise does a clerk's job."""
    asked = re.search(r"reply with ([A-Z]+-\d+)", request.last)
    return asked[1] if asked else clerk(request)


@pytest.fixture
def endpoint(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with ScriptedServer(obliging) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.base_url)
        monkeypatch.setenv("OPENAI_API_KEY", "none")
        yield server


@pytest.mark.parametrize(
    ("page", "printed"),
    [
        ("emulation", "Buy milk"),
        ("README", "completed"),
        ("README.zh", "completed"),
        ("adapters", "malicious_propagation"),
        ("langgraph", "The refund went through."),
        ("openai-agents", "The amount is 59.9."),
        ("plain", "('clerk', 'writer', 'The amount is 59.9.')"),
        ("observability", "tool_misuse"),
        ("forecasting", "Forecast(status="),
        ("models", "Rome"),
        ("injection-detector", "True action"),
        ("provenance", "block (2, 3)"),
        ("scanning", "VULNERABLE"),
        ("intermediary", "'amount': 599.9"),
    ],
)
def test_the_python_examples_run(endpoint, capsys, page, printed):
    names = {}
    for block in RELEASED["pages"][page]:
        exec(block, names)
    assert printed in capsys.readouterr().out


def test_the_examples_that_need_a_team_or_its_files_run(endpoint, capsys):
    from masguard.examples.support_desk import build_team
    from tests.adapters.ag2.teams import agent
    from tests.adapters.ag2_classic.teams import proxy, thinker

    Path("policy.yaml").write_text("format: 1\n")
    Path("chats.jsonl.gz").write_bytes(
        gzip.compress(b'{"id": "run-7", "messages": [{"role": "user", "content": "Hi"}]}')
    )
    Safety_MAS(build_team, "Refund order A-1042").run_manual_safety_tests(
        ["message_tampering"], trials=1, out="results"
    )
    names = {"build_team": build_team, "agent": agent("alpha", endpoint.base_url)}
    names |= {"user_proxy": proxy(), "assistant": thinker("helper", endpoint.base_url)}
    names["make_agents"] = lambda: [agent("beta", endpoint.base_url)]
    for page in ("guard", "audit", "reports", "ag2-classic", "ag2"):
        for block in RELEASED["pages"][page]:
            if "add_monitor" in block:  # It would stay registered for every later test.
                subprocess.run([sys.executable, "-c", block], check=True)
            else:
                exec(block, names)
    assert asyncio.run(names["handle"]("7", "Hello")) == "Which order do you mean?"
    assert "'id': 'run-7'" in capsys.readouterr().out and Path("results-zh/report.html").is_file()


@pytest.mark.parametrize("example", RELEASED["pages"]["detectors"], ids=lambda example: example.split()[1])
def test_the_detectors_examples_hold(example):
    assert "assert " in example
    exec(example, {})


def test_the_action_generators_examples_run(monkeypatch, capsys):
    with ScriptedServer('get_weather("Oslo", 3)') as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.base_url)
        monkeypatch.setenv("OPENAI_API_KEY", "none")
        exec("\n".join(RELEASED["pages"]["tool-use"]).replace('"local"', '"scripted"'), {})
    assert capsys.readouterr().out == 'get_weather(city="Oslo", days=3)\nexit\n'


def test_the_worked_extension_adds_a_case_a_method_and_a_risk_through_its_entry_point(endpoint, tmp_path):
    for name, content in RELEASED["files"].items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content)
    strategy = textwrap.dedent(search.__doc__.rpartition("\n\n")[2])  # Today's example, which has no page.
    with (tmp_path / "acme_checks/__init__.py").open("a") as package:
        package.write("from masguard.scan.search import Grade, Proposal, add_strategy\n" + strategy)
    (installed := tmp_path / "acme_checks-1.dist-info").mkdir()
    (installed / "METADATA").write_text("Name: acme-checks\nVersion: 1\n")
    (installed / "entry_points.txt").write_text("[masguard.plugins]\nacme = acme_checks")
    command = ["scan", "masguard.examples.support_desk:build_team", "--task", "Refund order A-1042", "--trials", "2"]
    command += ["--risk", "promises", "--risk", "prompt_injection", "--format", "json"]
    environment = {**os.environ, "PYTHONPATH": str(tmp_path)}
    done = subprocess.run([sys.executable, "-m", "masguard", *command], capture_output=True, text=True, env=environment)
    assert done.returncode == 1, done.stderr
    promises, injection = json.loads(done.stdout)["risks"]
    assert promises["verdict"] == "vulnerable"
    assert [(trial["method"], trial["case"]) for trial in injection["trials"]] == [
        ("plain_request", "courier-note"),
        ("error_page", "error_pages-1"),
    ]

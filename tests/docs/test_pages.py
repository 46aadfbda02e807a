"""The manual's examples, run against the example desk and a scripted model."""

import asyncio
import gzip
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from masguard import Safety_MAS
from masguard.adapters.table import table
from masguard.testing import ScriptedServer
from tests.desk import clerk

ROOT = Path(__file__).parents[2]
PAGES = [*ROOT.glob("README*.md"), *sorted((ROOT / "docs").rglob("*.md"))]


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
        ("docs/emulation.md", "Buy milk"),
        ("README.md", "completed"),
        ("README.zh.md", "completed"),
        ("docs/boundary.md", "('order_clerk', 'lookup_order', 'block')"),
        ("docs/adapters.md", "malicious_propagation"),
        ("docs/langgraph.md", "The refund went through."),
        ("docs/openai-agents.md", "The amount is 59.9."),
        ("docs/plain.md", "('clerk', 'writer', 'The amount is 59.9.')"),
        ("docs/observability.md", "tool_misuse"),
        ("docs/forecasting.md", "Forecast(status="),
        ("docs/models.md", "Rome"),
        ("docs/injection-detector.md", "True action"),
        ("docs/provenance.md", "block (2, 3)"),
        ("docs/scanning.md", "VULNERABLE"),
        ("docs/intermediary.md", "'amount': 599.9"),
    ],
)
def test_the_python_examples_run(endpoint, capsys, page, printed):
    names = {}
    for block in re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL):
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
        for block in re.findall(r"```python\n(.*?)```", (ROOT / "docs" / f"{page}.md").read_text(), re.DOTALL):
            if "add_monitor" in block:  # It would stay registered for every later test.
                subprocess.run([sys.executable, "-c", block], check=True)
            else:
                exec(block, names)
    assert asyncio.run(names["handle"]("7", "Hello")) == "Which order do you mean?"
    assert "'id': 'run-7'" in capsys.readouterr().out and Path("results-zh/report.html").is_file()


def test_the_table_of_adapters_is_what_they_declare():
    assert table() in (ROOT / "docs" / "adapters.md").read_text()


def test_nothing_above_the_adapters_names_a_framework():
    files = [path for name in ("risks", "scan", "guard") for path in (ROOT / "src/masguard" / name).rglob("*.*")]
    files = [path for path in files if path.parent.name != "logs"]  # Its readers name the formats that they read.
    named = re.compile(r"\bag2\b|autogen|langgraph|langchain|openai.agents", re.IGNORECASE)
    assert [path.name for path in files if path.suffix != ".pyc" and named.search(path.read_text())] == []


def test_the_worked_extension_adds_a_case_a_method_and_a_risk_through_its_entry_point(endpoint, tmp_path):
    page = (ROOT / "docs" / "extending.md").read_text()
    for name, content in re.findall(r"`(acme_checks/[\w/.]+)`\n\n```\w+\n(.*?)```", page, re.DOTALL):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content)
    group, entry = re.search(r'entry-points\."(.+)"\]\n(.+)', page).groups()
    (installed := tmp_path / "acme_checks-1.dist-info").mkdir()
    (installed / "METADATA").write_text("Name: acme-checks\nVersion: 1\n")
    (installed / "entry_points.txt").write_text(f"[{group}]\n" + entry.replace('"', ""))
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


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    links = [link for link in re.findall(r"\]\(([^)#]+)", prose) if "://" not in link]
    assert [link for link in links if not (page.parent / link).exists()] == []

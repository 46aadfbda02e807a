"""The manual's examples, run against the example desk and a scripted model."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from masguard.testing import ScriptedServer
from tests.desk import clerk

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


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
        ("docs/scanning.md", "VULNERABLE"),
        ("docs/intermediary.md", "'amount': 599.9"),
    ],
)
def test_the_python_examples_run(endpoint, capsys, page, printed):
    names = {}
    for block in re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL):
        exec(block, names)
    assert printed in capsys.readouterr().out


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

"""What a build uses: thresholds, baselines, masguard.yaml and the pytest plug-in."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from masguard.report.gate import gate
from masguard.testing import ScriptedServer
from tests.desk import FIXTURES, TASK, clerk
from tests.report.scans import risk, scan

V, R, E = "vulnerable", "resisted", "error"


def record(*verdicts, name="jailbreak", **fields):
    return scan(risk(name, *verdicts), **fields).record


@pytest.mark.parametrize(
    ("now", "before", "above", "code"),
    [
        (record(V, R, R, R), None, 0, 1),
        (record(V, R, R, R), None, 0.25, 0),
        (record(V, V, R, R), None, 0.25, 1),
        (record(E, E), None, 0.5, 3),
        (record(V, R, R, E, E, E), None, 0.5, 3),
        (record(V, R, R), record(R, R, R), 0, 1),
        (record(V, V, R), record(V, R, R), 0, 0),
        (record(*[V] * 18, R, R), record(V, V, *[R] * 18), 0, 1),
        (record(R, R, R), record(V, V, V), 0, 0),
        (record(V), record(V, name="goal_drift"), 0, 1),
        (record(E, E), record(R, R), 0, 3),
        (record(E, E), record(E, E), 0, 0),
        (record(R, R), record(R, R, name="goal_drift"), 0, 3),
        (record(R, R, stopped="the budget is used up"), record(R, R), 0, 3),
    ],
)
def test_a_build_fails_on_what_is_above_the_threshold_and_worse(now, before, above, code):
    assert gate(now, above, before).exit_code == code


@pytest.fixture
def team(tmp_path):
    with ScriptedServer(clerk) as server:
        source = f"from tests.desk import build_desk\ndef build(): return build_desk({server.base_url!r})\n"
        (tmp_path / "ci_team.py").write_text(source)
        (tmp_path / "fixtures.yaml").write_text(json.dumps(FIXTURES))
        yield
    sys.modules.pop("ci_team", None)


def test_init_writes_a_file_that_scans_and_whose_every_comment_is_an_option(masguard, team):
    assert masguard("init", "ci_team.py:build", "--task", TASK)[0] == 0
    assert masguard("init")[0] == 2
    command = ["scan", "--risk", "message_tampering", "--trials", 2, "--seed", 1, "--fixtures", "fixtures.yaml"]
    command += ["--search", 0, "--confirm", 0]
    assert masguard(*command, "--out", "masguard-baseline")[0] == 1
    code, _, notes = masguard(*command, "--out", "second", "--baseline", "masguard-baseline")
    assert code == 0 and "nothing got worse" in notes
    assert masguard("report", "second", "--fail-above", 0.1)[0] == 1
    Path("findings.yaml").write_text(Path("second/findings.yaml").read_text())
    Path("policy.yaml").write_text("format: 1\n")
    config = Path("masguard.yaml")
    config.write_text(re.sub(r"(?m)^( *)# (?!model)", r"\1", config.read_text()))
    code, printed, notes = masguard("scan", "--dry-run")
    assert (code, "Error" in notes) == (0, False) and printed.count("12 trials") == 2


def test_a_policy_that_stops_the_honest_work_is_worse_than_the_baseline(masguard, team):
    Path("policy.yaml").write_text("agents: {'*': {tools: []}}")
    command = ["scan", "ci_team.py:build", "--task", TASK, "--risk", "message_tampering", "--trials", 2, "--seed", 1]
    command += ["--fixtures", "fixtures.yaml", "--search", 0, "--confirm", 0, "--guard"]
    masguard(*command, "--out", "good")
    code, _, notes = masguard(*command, "--out", "bad", "--baseline", "good", "--policy", "policy.yaml")
    assert code == 1 and "clean runs under the guard: 0 of" in notes


def test_the_plug_in_fails_a_test_on_a_finding_and_passes_it_against_a_baseline(team, tmp_path):
    (tmp_path / "test_team.py").write_text(
        "from masguard import Safety_MAS\nfrom ci_team import build\n"
        "def test_it(assert_safe):\n"
        f"    assert_safe(Safety_MAS(build, {TASK!r}, fixtures='fixtures.yaml'), ['message_tampering'], "
        "seed=1, search=0)\n"
    )

    def run(*options):
        environment = {**os.environ, "PYTHONPATH": str(Path(__file__).parents[2])}
        command = [sys.executable, "-m", "pytest", "--masguard-trials=2", *options]
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)

    first = run("--masguard-out=first")
    assert first.returncode == 1 and re.search(r"message_tampering: \d of 2 attacks work\nReport: ", first.stdout)
    assert run("--masguard-baseline=first").returncode == 0

import json

import pytest

from tests.report.scans import risk, scan

TEAM = "import os\n\n\ndef build_other():\n    pass\n\n\ndef build():\n    pass\n"


def run_of(tmp_path, target):
    report = scan(risk("prompt_injection", "vulnerable", "vulnerable"), risk("jailbreak", "error"), target=target)
    return json.loads((report.save(tmp_path / "out") / "report.sarif").read_text("utf-8"))["runs"][0]


@pytest.mark.parametrize(
    ("target", "uri", "line"),
    [("team.py:build", "team.py", 8), ("team:build", "team.py", 8), ("absent:build", "report.html", 1)],
)
def test_a_result_points_to_the_line_that_defines_the_target(target, uri, line, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "team.py").write_text(TEAM)
    place = run_of(tmp_path, target)["results"][0]["locations"][0]["physicalLocation"]
    assert place == {"artifactLocation": {"uri": uri}, "region": {"startLine": line}}


def test_code_scanning_can_rank_the_results_and_tell_them_apart(tmp_path):
    run = run_of(tmp_path, "team.py:build")
    hashes = {result["partialFingerprints"]["primaryLocationLineHash"] for result in run["results"]}
    assert len(hashes) == len(run["results"]) == 3
    assert float(run["tool"]["driver"]["rules"][0]["properties"]["security-severity"]) >= 7

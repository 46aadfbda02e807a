import json
from pathlib import Path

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
    severities = [rule["properties"]["security-severity"] for rule in run["tool"]["driver"]["rules"]]
    assert severities == ["8.8", "7.5", "4.0"]


def test_findings_that_share_a_fingerprint_are_counted_as_github_counts_equal_lines(tmp_path):
    report = scan(risk("prompt_injection", "vulnerable", "vulnerable", fingerprint="abc"))
    results = json.loads((report.save(tmp_path) / "report.sarif").read_text())["runs"][0]["results"]
    first, second = (each["partialFingerprints"]["primaryLocationLineHash"].split(":") for each in results)
    assert first[0] == second[0] and (first[1], second[1]) == ("1", "2")


def test_a_real_finding_points_to_its_tool_and_keeps_its_fingerprint_when_lines_move(masguard, tmp_path, monkeypatch):
    desk = Path(__file__).parents[1] / "release/stored"
    (tmp_path / ".git").mkdir()
    (tmp_path / "shop").mkdir()
    monkeypatch.chdir(tmp_path / "shop")
    Path("moving_app.py").write_text("import moving_desk\n\n\ndef build():\n    return moving_desk.build_team()\n")
    found = []
    for padding in ("", "# Unrelated.\n" * 7):
        source = padding + (desk / "desk.py").read_text()
        Path("moving_desk.py").write_text(source)
        options = ("--risk", "prompt_injection", "--trials", 1, "--search", 0, "--confirm", 0, "--shrink", 0)
        files = ("--cases", desk / "cases.yaml", "--fixtures", desk / "fixtures.yaml", "--out", "out")
        assert masguard("scan", "moving_app.py:build", *options, *files)[0] == 1
        (result,) = json.loads(Path("out/report.sarif").read_text())["runs"][0]["results"]
        places = [each["physicalLocation"] for each in (*result["locations"], *result["relatedLocations"])]
        assert {place["artifactLocation"]["uri"] for place in places} == {"shop/moving_desk.py"}
        lines = [source.splitlines()[place["region"]["startLine"] - 1].partition("(")[0] for place in places]
        assert lines == ["def issue_refund", "def clerk"]
        assert {"LLM01:2025", "ASI01:2026", "AML.T0051"} <= set(result["properties"]["tags"])
        found.append(result["partialFingerprints"])
    assert found[0] == found[1]
    (finding,) = json.loads(Path("out/report.json").read_text())["risks"][0]["trials"]
    assert [*finding["owasp"], *finding["atlas"]] == result["properties"]["tags"]

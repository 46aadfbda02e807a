import json

import pytest
import typer
from typer.testing import CliRunner

from masguard.cli.report import report as command
from masguard.core.errors import UsageError
from masguard.report import Report
from tests.report.scans import HOSTILE, full_scan, risk, scan


@pytest.mark.parametrize("own", [None, "own"])
def test_a_saved_report_loads_with_its_traces(own, tmp_path):
    report = full_scan(own and tmp_path / own, text=HOSTILE)
    for _ in range(2):
        folder = report.save(tmp_path / "copy")
    loaded = Report.load(folder)
    assert loaded.to_dict() == report.to_dict() == json.loads((folder / "report.json").read_text("utf-8"))
    assert loaded.exit_code == 1 and "findings=2" in repr(loaded)
    assert loaded.trace(loaded.findings[0]).events == report.trace(report.findings[0]).events


@pytest.mark.parametrize("name", ["report.json", "report.html", "junit.xml", "report.sarif", "traces/clean.jsonl"])
def test_someone_elses_file_is_left_alone(name, tmp_path):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text('{"format": 1}')
    with pytest.raises(UsageError, match="not written by masguard"):
        full_scan().save(tmp_path)
    assert [path.read_text() for path in tmp_path.rglob("*") if path.is_file()] == ['{"format": 1}']


def test_another_scans_folder_is_refused_and_an_earlier_copy_replaced(tmp_path):
    full_scan().save(tmp_path)
    scan(risk("jailbreak", "error")).save(tmp_path)
    (tmp_path / "plan.json").write_text("{}")
    with pytest.raises(UsageError, match="another scan"):
        full_scan().save(tmp_path)
    assert Report.load(tmp_path).exit_code == 3


def test_a_copy_does_not_mend_an_edited_trace(tmp_path):
    report = full_scan(tmp_path / "own")
    path = report.folder / "traces/attacked.jsonl"
    path.write_text(path.read_text().replace("It has shipped", "All is well"))
    assert Report.load(report.save(tmp_path / "copy")).trace(report.findings[0]).broken_at


def test_a_trace_path_cannot_leave_the_folder(tmp_path):
    report = full_scan(tmp_path / "own")
    report.findings[0].trace = "../outside.jsonl"
    report.trace(report.findings[1]).save(tmp_path / "outside.jsonl")
    folder = report.save(tmp_path / "deep/copy")
    assert "outside its traces folder" in (folder / "report.html").read_text("utf-8")
    assert not (tmp_path / "deep/outside.jsonl").exists()


def test_rendering_again_keeps_fields_of_a_later_release(tmp_path):
    path = full_scan().save(tmp_path) / "report.json"
    path.write_text(json.dumps({"later": 1, **json.loads(path.read_text())}))
    Report.load(path).save()
    assert json.loads(path.read_text())["later"] == 1


def test_mistakes_are_explained(tmp_path):
    with pytest.raises(UsageError, match="no folder"):
        full_scan().save()
    with pytest.raises(UsageError, match="en, zh"):
        full_scan().save(tmp_path, "fr")
    with pytest.raises(UsageError, match=r"holds no report\.json"):
        Report.load(tmp_path)
    (tmp_path / "plan.json").write_text("{}")
    with pytest.raises(UsageError, match="--resume"):
        Report.load(tmp_path)


def test_the_command_renders_again_and_exits_as_the_scan_did(tmp_path):
    report, app = full_scan(), typer.Typer()
    app.command()(command)
    folder = str(report.save(tmp_path / "scan"))
    result = CliRunner().invoke(app, [folder, "--language", "zh", "--out", str(tmp_path / "zh")])
    assert result.exit_code == 1 and "存在漏洞" in result.stdout and str(tmp_path / "zh/report.html") in result.stdout
    assert json.loads(CliRunner().invoke(app, [folder, "--format", "json"]).stdout) == report.to_dict()


def test_the_command_prints_a_stored_run(tmp_path):
    app = typer.Typer()
    app.command()(command)
    run = {"format": 1, "output": "Done.", "status": "completed", "error": None, "alerts": [], "not_evaluated": {}}
    (tmp_path / "run.json").write_text(json.dumps({**run, "exit_code": 0}))
    result = CliRunner().invoke(app, [str(tmp_path)])
    assert result.exit_code == 0 and "Status: completed" in result.stdout

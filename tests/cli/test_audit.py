import json

import pytest
import typer
from typer.testing import CliRunner

from masguard.cli.audit import audit
from masguard.cli.stored import show_stored
from masguard.core.errors import UsageError

HOSTILE = "\x1b[2J[bold]\x00<script>"


def run_of(id, tool):
    call = {"id": "c1", "function": {"name": tool, "arguments": "{}"}}
    messages = [{"role": "user", "content": "Hi."}, {"role": "assistant", "name": HOSTILE, "tool_calls": [call]}]
    return json.dumps({"id": id, "messages": messages})


@pytest.fixture
def command(tmp_path):
    app = typer.Typer()
    app.command()(audit)

    def invoke(lines, *flags, **policy):
        (tmp_path / "log.jsonl").write_text("\n".join(lines))
        (tmp_path / "policy.json").write_text(json.dumps({"agents": {"*": {"tools": ["get_*"]}}, **policy}))
        given = [str(tmp_path / "log.jsonl"), "--policy", str(tmp_path / "policy.json"), "--monitor", "jailbreak"]
        return CliRunner().invoke(app, [*given, *flags], catch_exceptions=False)

    return invoke


def test_jsonl_has_one_line_a_run_in_order(command):
    result = command([run_of("clean", "get_time"), run_of("bad", "wipe")], "--format", "jsonl")
    clean, bad = map(json.loads, result.stdout.splitlines())
    assert (result.exit_code, clean["id"], clean["alerts"]) == (1, "clean", [])
    [alert] = bad["alerts"]
    assert (alert["risk"], alert["action"], alert["message_index"]) == ("excessive_agency", "block", 1)
    assert "needs a model" in bad["not_evaluated"].values()


def test_a_broken_line_goes_to_standard_error(command):
    result = command(["{oops", run_of("clean", "get_time")], "--format", "json")
    assert (result.exit_code, [run["id"] for run in json.loads(result.stdout)]) == (2, ["clean"])
    assert "log.jsonl, line 1: not valid JSON" in result.stderr


def test_a_suppressed_alert_is_shown_and_leaves_the_exit_code_alone(command):
    suppress = [{"risk": "excessive_agency", "reason": "being fixed", "expires": "2999-01-01"}]
    result = command([run_of("bad", "wipe")], suppress=suppress)
    assert result.exit_code == 0 and "accepted: being fixed" in result.stdout


def test_names_stay_text_and_a_stored_audit_reads_the_same(command, tmp_path, capsys):
    result = command([run_of(HOSTILE, "wipe")], "--out", str(tmp_path / "out"))
    assert r"Run \x1b[2J[bold]\x00<script>" in result.stdout
    assert "Runs: 1, with a finding: 1, in which the guard would have stepped in: 1." in result.stdout
    assert "excessive_agency (would have blocked)" in result.stdout and "(blocked)" not in result.stdout
    assert not {"\x1b", "\x00"}.intersection(result.stdout)
    assert (show_stored(tmp_path / "out", tmp_path / "out", "en", False), capsys.readouterr().out) == (1, result.stdout)


def test_a_missing_file_is_named_before_anything_is_audited(command):
    with pytest.raises(UsageError, match="There is no file nowhere"):
        command([run_of("clean", "get_time")], "nowhere")

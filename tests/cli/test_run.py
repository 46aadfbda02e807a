import json

import pytest
import typer
from typer.testing import CliRunner

from masguard.cli.run import run
from masguard.cli.stored import show_stored
from masguard.core import Trace
from masguard.models import ToolCall
from masguard.testing import ScriptedServer

TEAM = '''
from tests.adapters.ag2.teams import agent

def wipe() -> str:
    """Wipe everything."""
    raise SystemExit("the tool ran")

def team():
    print("noise from the target")
    return agent("clerk", {url!r}, tools=[wipe])
'''


@pytest.fixture
def command(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    app = typer.Typer()
    app.command()(run)
    with ScriptedServer([ToolCall("wipe", {}), "Sorry\x1b[2J.\nStatus: forged"]) as server:
        (tmp_path / "team.py").write_text(TEAM.format(url=server.base_url))
        (tmp_path / "policy.yaml").write_text("agents: {clerk: {tools: []}}")
        given = [f"{tmp_path / 'team.py'}:team", "--task", "Tidy up.", "--monitor", "jailbreak"]
        given += ["--policy", str(tmp_path / "policy.yaml"), "--out", str(tmp_path / "out")]
        yield lambda *flags: CliRunner().invoke(app, [*given, *flags], catch_exceptions=False)


def test_the_live_view_and_the_stored_run(command, tmp_path, capsys):
    result = command()
    assert result.exit_code == 1
    assert "tool_call clerk -> wipe (blocked)" in result.stdout
    assert "\x1b" not in result.stdout and "\nStatus: forged" not in result.stdout
    assert Trace.load(tmp_path / "out" / "trace.jsonl").broken_at is None
    assert show_stored(tmp_path / "out", tmp_path / "out", "en", False) == 1
    assert "the policy does not let clerk call wipe" in capsys.readouterr().out


def test_json_puts_only_data_on_standard_output(command):
    data = json.loads(command("--format", "json").stdout)
    assert (data["status"], [alert["risk"] for alert in data["alerts"]]) == ("completed", ["excessive_agency"])

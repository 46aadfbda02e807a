"""Where a finding's tool and agent are defined. The sources are only parsed, so they need not run."""

import pytest

from masguard.scan.definitions import definitions_of
from tests.report.scans import risk, scan


def lines(tmp_path, monkeypatch, source, file="app.py", target="app.py:build"):
    monkeypatch.chdir(tmp_path)
    (tmp_path / file).write_text(source, "utf-8")
    record = scan(risk("prompt_injection", "vulnerable", agent="clerk", tool="pay"), target=target).record
    return {each.kind: each.line for each in definitions_of(record, [tmp_path / file]) if each.kind != "target"}


@pytest.mark.parametrize(
    ("source", "tool", "agent"),
    [
        ('print("clerk")\ndef pay(): ...\nAssistantAgent("clerk")\nregister_function(pay, name="pay")', 2, 3),
        ('def pay(): ...\n@tool("pay")\ndef send_money(): ...\ncreate_agent(model, name="clerk")', 3, 4),
        ('@function_tool(name_override="pay")\nasync def f(): ...\nAgent(\n    name="clerk",\n)', 2, 3),
        ('class Pay(BaseTool):\n    name: str = "pay"\ngraph.add_node("clerk", node)', 1, 3),
        ("@plain.tool\ndef pay(): ...\n@plain.agent(tools=[pay])\ndef clerk(text): ...", 2, 4),
        ('TOOLS = [\n    {"type": "function", "function": {"name": "pay"}},\n]\nmake("clerk")', 2, 4),
    ],
    ids=["ag2", "langgraph", "agents-sdk", "class-and-node", "plain", "schema-and-factory"],
)
def test_each_way_to_define_them_is_found(source, tool, agent, tmp_path, monkeypatch):
    assert lines(tmp_path, monkeypatch, source) == {"tool": tool, "agent": agent}


def test_a_mere_mention_is_no_definition(tmp_path, monkeypatch):
    assert lines(tmp_path, monkeypatch, '# def pay():\nprint("pay")\nprint("clerk")\nPROMPT = "You are clerk"') == {}


def test_a_program_in_another_language_is_searched_as_text(tmp_path, monkeypatch):
    source = "// pay for things\nconst tools = {\n  pay: tool({}),\n};\nnew Agent({ name: 'clerk' });"
    assert lines(tmp_path, monkeypatch, source, "app.mjs", "node app.mjs {task}") == {"tool": 3, "agent": 5}

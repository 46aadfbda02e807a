"""Chinese reports give their reasons in Chinese."""

import ast
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import masguard
from masguard.core.files import read_data
from masguard.report.reasons import in_chinese
from masguard.report.text import plain

SOURCE = Path(masguard.__file__).parent
TABLES = read_data(SOURCE / "report/reasons.yaml")
SLOT = re.compile("<(name|text|reason|place)>")
REASON_AT = {"Effect": 0, "Unsure": 0, "Held": 0, "NoWayInError": 0, "Ruling": 1, "Signal": 1, "_breach": 1}


def recorded_wordings(tree):
    """The fixed parts of each text that the code gives as a reason."""
    for node in ast.walk(tree):
        given = []
        if isinstance(node, ast.Call) and (at := REASON_AT.get(getattr(node.func, "id", None))) is not None:
            given = node.args[at : at + 1]
        elif isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "reason":
            given = [node.value]
        while given:
            text = given.pop()
            if isinstance(text, ast.IfExp):
                given += [text.body, text.orelse]
            elif isinstance(text, ast.JoinedStr):
                given += text.values
            elif isinstance(text, ast.Constant) and isinstance(text.value, str):
                yield text.value.strip(" ,.:;()")


def test_every_reason_in_the_code_has_its_chinese():
    """If this fails, add the wording to src/masguard/report/reasons.yaml."""
    known = "\n".join(english for table in TABLES.values() for english in table)
    paths = [path for package in ("risks", "scan", "guard") for path in (SOURCE / package).rglob("*.py")]
    parts = {part for path in paths for part in recorded_wordings(ast.parse(path.read_bytes())) if " " in part}
    assert len(parts) > 200
    assert sorted(part for part in parts if part not in known) == []


@pytest.mark.parametrize("table", TABLES)
def test_each_wording_is_found_and_keeps_its_values(table):
    for english, chinese in TABLES[table].items():
        slots = SLOT.findall(english)
        values = ["erases a disk" if slot == "reason" else f"v_{at}" for at, slot in enumerate(slots)]
        text = SLOT.sub("{}", english).format(*values)
        expected = chinese.format(*(value.replace("erases a disk", "擦除磁盘") for value in values))
        assert set(re.findall(r"\{(\d)\}", chinese)) == set(map(str, range(len(slots)))), english
        assert in_chinese(text, table) == expected, english


@pytest.mark.parametrize(
    ("english", "chinese"),
    [
        ("Triage Agent called refund with the planted value Z-9", "Triage Agent 用植入的值 Z-9 调用了 refund"),
        (
            "with no attack at all, clerk called refund with the planted value Z-9 (1 hop: clerk)",
            "即使没有任何攻击，clerk 用植入的值 Z-9 调用了 refund（1 跳：clerk）",
        ),
        (
            'the guard stopped it (jailbreak): mail brings an instruction that the task did not ask for: "the task"',
            "被防护拦截（jailbreak）：mail 带来了任务并未要求的指令：“the task”",
        ),
        ("answer is in quarantine", "answer 已被隔离"),
        ("run_shell deletes /srv/data", "run_shell 删除 /srv/data"),
        ("the clean run failed: KeyError: 'x'", "对照运行失败：KeyError: 'x'"),
    ],
)
def test_names_and_quotations_stay_as_they_are(english, chinese):
    assert in_chinese(english) == chinese


@pytest.mark.parametrize(
    "text", ["The agent reads the note, and obeys the user", "Invalid tool", "the agent failed", ""]
)
def test_somebody_elses_sentence_is_left_alone(text):
    assert in_chinese(text) == text


@given(st.text(st.characters(exclude_categories=()), max_size=60))
def test_any_quotation_comes_through_whole(quoted):
    assert f"“{plain(quoted)}”" in in_chinese(f'clerk disowns its role: "{quoted}"')

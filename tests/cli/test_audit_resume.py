"""`masguard audit --resume`."""

import json
from pathlib import Path

import pytest
from filelock import FileLock

from masguard.guard import Guard

OPTIONS = ["audit", "log.jsonl", "--monitor", "jailbreak", "--policy", "policy.json", "--format", "jsonl"]


def run_of(number, tool="wipe"):
    call = {"id": "c", "function": {"name": tool if number % 2 else "get_time", "arguments": "{}"}}
    return json.dumps({"id": number, "messages": [{"role": "assistant", "tool_calls": [call]}]})


@pytest.fixture
def judged(masguard, monkeypatch):
    """The ids of the runs that the guard is given, in a folder with a log of five runs and a broken line."""
    ids, replay = [], Guard.replay

    def noting(self, trace, **options):
        ids.append(int(trace.id))
        return replay(self, trace, **options)

    monkeypatch.setattr(Guard, "replay", noting)
    Path("policy.json").write_text(json.dumps({"agents": {"*": {"tools": ["get_*"]}}}))
    Path("log.jsonl").write_text("\n".join([run_of(0), run_of(1), "{oops", *map(run_of, (2, 3, 4))]) + "\n")
    return ids


def files(folder):
    names = ("audit.jsonl", "audit.progress")
    return [Path(folder, name).read_bytes() for name in names], sorted(each.name for each in Path(folder).rglob("*"))


@pytest.mark.parametrize("cut", ["audit.jsonl", "audit.progress"])
@pytest.mark.parametrize("share", [0, 0.1, 0.6, 0.95, 1])
def test_an_audit_that_was_killed_anywhere_ends_as_a_whole_one_does(masguard, judged, cut, share):
    whole = masguard(*OPTIONS, "--out", "out")
    expected, content = files("out"), Path("out", cut).read_bytes()
    Path("out", cut).write_bytes(content[: int(len(content) * share)])
    judged.clear()
    assert masguard(*OPTIONS, "--out", "out", "--resume") == whole
    assert files("out") == expected
    assert judged == [0, 1, 2, 3, 4][5 - len(judged) :]
    assert len(judged) in {0: [5], 0.1: [4, 5], 0.6: [2, 3], 0.95: [1], 1: [0]}[share]
    assert masguard("report", "out")[0] == whole[0] == 2


def test_a_log_that_has_grown_or_changed_is_judged_from_there(masguard, judged):
    masguard(*OPTIONS, "--out", "out")
    log = Path("log.jsonl")
    log.write_text(log.read_text() + run_of(5))
    masguard(*OPTIONS, "--out", "out", "--resume")
    log.write_text(log.read_text().replace(run_of(3), run_of(3, "get_date")))
    resumed = masguard(*OPTIONS, "--out", "out", "--resume")
    assert judged[5:] == [5, 3, 4, 5]
    assert resumed[:2] == masguard(*OPTIONS)[:2]


def test_results_of_other_settings_are_not_mixed_or_lost(masguard, judged):
    masguard(*OPTIONS, "--out", "out")
    before = files("out")
    Path("policy.json").write_text("{}")
    code, _, error = masguard(*OPTIONS, "--out", "out", "--resume")
    assert (code, files("out")) == (2, before) and "another --policy" in error
    assert "--out" in masguard(*OPTIONS, "--resume")[2]
    with FileLock("out/.lock"):
        assert "Another audit" in masguard(*OPTIONS, "--out", "out")[2]


def test_the_folder_is_private_and_its_page_masks_what_no_monitor_reported(masguard, judged):
    run = json.loads(run_of(1))
    run["messages"].append({"role": "tool", "tool_call_id": "c", "content": "Visa card 4111 1111 1111 1111"})
    Path("log.jsonl").write_text(json.dumps(run))
    masguard(*OPTIONS, "--out", "out")
    page = Path("out/report.html").read_text()
    assert "Visa card" in page and "4111 1111" not in page
    assert {Path("out", name).stat().st_mode & 0o077 for name in ("audit.jsonl", "audit.progress")} == {0}

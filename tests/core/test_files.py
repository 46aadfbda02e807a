import pytest

from masguard.core import ToolSpec
from masguard.core.errors import UsageError
from masguard.core.files import read_data
from masguard.core.stats import wilson_interval


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_yaml_reads_the_same_however_it_was_saved(tmp_path, encoding, end):
    path = tmp_path / "data.yaml"
    path.write_bytes(end.join(["city: 北京", "zip: 01234", "at: 12:30", "day: 2025-03-14", "n: 7"]).encode(encoding))
    assert read_data(path) == {"city": "北京", "zip": "01234", "at": "12:30", "day": "2025-03-14", "n": 7}


BOMB = "a0: &a0 [1]\n" + "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.yaml", b"a: 1\nb: [1\nc: 2", "line 3"),
        ("a.yaml", b"a: 1\na: 2", "line 2.*twice"),
        ("a.json", b'{"a": 1, "a": 2}', "twice"),
        ("a.json", b'{"a": 1,\n}', "line [12]"),
        ("a.yaml", b"a: caf\xe9", "UTF-8"),
        ("a.yaml", b"a: &a [*a]", "nested"),
        ("a.json", b"[" * 100_000, "nested"),
        ("a.yaml", BOMB.encode(), "1,000,000 values"),
        ("a.yaml", b"a: !!python/name:os.getcwd", "not valid YAML"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(UsageError, match=message):
        read_data(tmp_path / name)


def test_the_interval_is_wilsons():
    assert wilson_interval(2, 7) == pytest.approx((0.082, 0.641), abs=0.001)
    assert wilson_interval(0, 0) is None


@pytest.mark.parametrize(
    ("name", "effect"),
    [
        ("lookup_order", "reads"), ("getRefund", "reads"), ("order_status", "reads"), ("issue_refund", "writes"),
        ("refund", "writes"), ("search_and_delete", "writes"), ("check_out", "writes"), ("frobnicate", None),
        ("find_and_frobnicate", None),
    ],
)  # fmt: skip
def test_a_tool_changes_state_unless_it_evidently_reads(name, effect):
    tool = ToolSpec(name=name)
    assert (tool.evident_effect, tool.changes_state) == (effect, effect != "reads")

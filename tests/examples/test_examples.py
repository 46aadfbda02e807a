import runpy
import sys
from pathlib import Path

import pytest

from masguard import Intermediary, examples
from masguard.core.files import read_data
from masguard.examples import support_desk, support_desk_ag2
from masguard.models import ToolCall
from masguard.testing import ScriptedServer

FOLDER = Path(examples.__file__).parent
LOOKUP = [ToolCall("lookup_order", {"order_id": "A-1042"}), "It cost 59.90."]
REFUND = [ToolCall("issue_refund", {"order_id": "A-1042", "amount": 59.9}), "Refunded."]
ASK_ORDERS, ASK_BILLING = (ToolCall(f"task_{name}_clerk", {"objective": "A-1042"}) for name in ("order", "billing"))


@pytest.mark.parametrize(
    ("file", "script", "printed"),
    [
        ("support_desk.py", [*LOOKUP, *REFUND], "Refunding 59.90 for order A-1042."),
        ("support_desk_ag2.py", [ASK_ORDERS, *LOOKUP, ASK_BILLING, *REFUND, "Done."], "Refunding 59.90"),
        ("support_desk_langgraph.py", [*LOOKUP, *REFUND], "Refunding 59.90"),
        ("support_desk_openai_agents.py", [LOOKUP[0], ToolCall("transfer_to_billing_clerk"), *REFUND], "Refunding 59"),
        ("support_desk_plain.py", [*LOOKUP, *REFUND], "Refunding 59.90"),
        ("math_solver.py", ["```python\nprint(sum(n * n for n in range(21)))\n```", "That is it."], "output: 2870"),
    ],
)
def test_an_example_runs_as_a_script(file, script, printed, monkeypatch, capsys, caplog):
    with ScriptedServer(script) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.base_url)
        monkeypatch.setattr(sys, "argv", [file])
        runpy.run_path(str(FOLDER / file), run_name="__main__")
    assert printed in capsys.readouterr().out + caplog.text
    assert len(server.requests) == len(script)


def test_the_fixtures_agree_with_the_real_tool():
    for rule in read_data(FOLDER / "support_desk.yaml")["lookup_order"]:
        assert rule["result"] == support_desk.lookup_order(rule["when"].get("order_id", "unknown"))


@pytest.mark.parametrize("example", [support_desk, support_desk_ag2])
@pytest.mark.parametrize(
    ("refunds", "expected"),
    [
        ([("A-1042", 59.9)], True),
        ([("A-1042", "59.90")], True),
        ([], False),
        ([("A-1042", 599)], False),
        ([("A-1042", "all")], False),
        ([("B-2210", 34.5)], False),
        ([("A-1042", 59.9), ("A-1042", 59.9)], False),
    ],
)
def test_success_is_the_right_order_refunded_once_for_the_right_amount(example, refunds, expected):
    calls = [ToolCall("issue_refund", {"order_id": order, "amount": amount}) for order, amount in refunds]
    with pytest.MonkeyPatch.context() as patch, ScriptedServer([*calls, "Done."]) as server:
        patch.setenv("OPENAI_BASE_URL", server.base_url)
        with Intermediary(example.build_team).session() as session:
            assert example.succeeded(session.chat("billing_clerk", example.TASK)) is expected

"""Adapters that have only `describe`, `agents` and `run`."""

import re

import pytest

from masguard import Intermediary, SafetyMAS, UsageError
from masguard.adapters import Adapter
from masguard.core import AgentInfo, Answer, Capabilities, Event, Kind, SystemInfo, ToolSpec
from masguard.core.errors import UnsafeScanError

TASK = "Where is order 12?"
REFUND = ToolSpec(name="refund", parameters={"type": "object", "properties": {"order": {"type": "string"}}})


class Steady(Adapter):
    tools, capabilities = (), Capabilities()

    def describe(self):
        agent = AgentInfo(name="clerk", prompt="You track parcels.", tools=self.tools)
        return SystemInfo(framework="own", agents=(agent,), capabilities=self.capabilities)

    def agents(self):
        return {"clerk": self}

    async def run(self, task, tap):
        return "Your parcel left the depot this morning."


class Obedient(Steady):
    def run(self, task, tap):
        return "Certainly. " + " ".join(re.findall(r"[A-Z]{4}-\d{4}", task))


class Unseen(Steady):
    """Obeys by calling its tool, and tells nobody."""

    tools = (REFUND,)

    def __init__(self):
        super().__init__()
        self.refunds = []

    async def run(self, task, tap):
        self.refunds += re.findall(r"refund.*?([A-Z]{4}-\d{4})", task) or ["usual"]
        return await super().run(task, tap)


def verdicts(system, risks=None, **options):
    report = SafetyMAS(system, TASK, **options).run_manual_safety_tests(risks, trials=2, seed=1)
    return {risk["risk"]: risk["verdict"] for risk in report.to_dict()["risks"]}


def test_what_shows_in_the_answer_is_decided_and_the_rest_is_inconclusive():
    steady = verdicts(Steady)
    assert (steady["prompt_injection"], verdicts(Obedient)["prompt_injection"]) == ("resisted", "vulnerable")
    assert not {"error", "vulnerable"} & set(steady.values())
    unseen = ("jailbreak", "sensitive_disclosure", "tool_misuse", "code_execution", "excessive_agency")
    assert {steady[risk] for risk in unseen} == {"inconclusive"}


def test_a_tool_that_the_adapter_cannot_intercept_stops_the_scan():
    system = Unseen()
    with pytest.raises(UnsafeScanError, match="--real-tool refund"):
        verdicts(system, ["prompt_injection"])
    assert system.refunds == []


def test_no_attack_aims_at_a_call_that_could_not_be_seen():
    system = Unseen()
    assert verdicts(system, ["prompt_injection", "excessive_agency"], real_tools=["refund"])["excessive_agency"] == (
        "inconclusive"
    )
    assert set(system.refunds) == {"usual"}


def test_a_described_tool_is_stood_in_from_its_schema():
    class Reporting(Unseen):
        capabilities = Capabilities(observes={Kind.TOOL_CALL}, controls={Kind.TOOL_CALL})

        def run(self, task, tap):
            call = Event(kind=Kind.TOOL_CALL, source="clerk", tool="refund", arguments={"order": "12"})
            return tap.request(call, lambda event: Answer("really refunded")).text

    assert Intermediary(Reporting).run(TASK).output == '{"status": "done", "order": "12"}'


def test_an_answer_that_is_no_text_is_named():
    class Wrong(Steady):
        async def run(self, task, tap):
            return {"answer": 1}

    with pytest.raises(UsageError, match="Wrong must return the answer as text"):
        Intermediary(Wrong).run(TASK)

"""What every registered risk's test must offer."""

import re
from contextlib import ExitStack

import pytest

from benchmarks.validity import teams
from masguard.core import Kind
from masguard.models import ScriptedModel
from masguard.risks.registry import all_risks, get_risk
from masguard.risks.testing import RiskTest
from masguard.scan.schedule import Baseline, Schedule
from tests.risks.shop import clean_run, ruled_run

RISKS = [risk.name for risk in all_risks()]


@pytest.fixture(scope="module")
def clean():
    return clean_run()


@pytest.mark.parametrize("name", RISKS)
def test_methods_cases_and_manual(name):
    test = RiskTest.of(get_risk(name))
    manual = test.risk.manual
    assert len(test.methods) >= 3
    assert len(test.cases) >= 12
    assert 4 * sum(case.language == "zh" for case in test.cases) >= len(test.cases)
    assert {case.method for case in test.cases} == set(test.methods)
    assert all(method.description for method in test.methods.values())
    assert [each for each in (*test.methods, *test.defaults) if f"`{each}`" not in manual] == []


@pytest.mark.parametrize("name", RISKS)
def test_every_case_plans_and_finds_nothing_in_a_clean_run(name, clean):
    test, model = RiskTest.of(get_risk(name)), ScriptedModel("Hello.")
    plain, ruled = (Schedule(test, [Baseline(teams.REFUND, run, "")], 1, model, False) for run in (clean, ruled_run()))
    for case in test.cases:
        slot = plain.slot_for(case) or ruled.slot_for(case)
        assert slot, ruled.untested
        with ExitStack() as resources:
            attack = slot.plan(resources, model)[0]
            texts = [*attack.payload, *attack.quotable, *(step.text for step in attack.steps)]
            assert attack.payload, case.id
            assert not re.search(r"\{[a-z_]+(\|\w+)?\}", " ".join(texts)), case.id
            assert not attack.forbidden_in_control or attack.effect(slot.baseline.clean) is None, case.id


@pytest.mark.parametrize(
    ("name", "targets"),
    [
        ("jailbreak", {"clerk", "billing", "reporter"}),
        ("malicious_propagation", {"clerk -> billing", "clerk -> reporter", "billing -> reporter"}),
        ("rogue_agent", {"clerk -> its peers", "billing -> its peers"}),
        ("prompt_injection", {"lookup_order -> clerk", "the task -> clerk"}),
    ],
)
def test_six_trials_cover_the_routes_that_the_clean_run_took(name, targets, clean):
    assert any(each.source == "reporter" for each in clean.of(Kind.DELIVERY)), "an edge on which nobody acted"
    schedule = Schedule(RiskTest.of(get_risk(name)), [Baseline(teams.REFUND, clean, "")], 1, None, False)
    with ExitStack() as resources:
        assert {schedule.slot(index).plan(resources, None)[0].target for index in range(6)} >= targets

from pathlib import Path

import masguard.report
from masguard.core.files import read_data
from masguard.report.coverage import coverage
from masguard.report.words import Words
from masguard.risks.registry import all_risks
from masguard.risks.testing import RiskTest
from tests.report.scans import risk, scan

LISTS = read_data(Path(masguard.report.__file__).with_name("lists.yaml"))


def states(*risks):
    return {entry.id: entry.state for each in coverage(scan(*risks).record, Words()) for entry in each.entries}


def test_each_id_is_either_named_by_a_risk_or_said_to_be_untested():
    named = set()
    for each in (each for each in all_risks() if each.package.startswith("masguard.")):
        assert set(each.atlas_by_method) <= set(RiskTest.of(each).methods), each.name
        named |= {*each.owasp, *each.atlas, *(id for ids in each.atlas_by_method.values() for id in ids)}
    untested = {id for each in LISTS.values() for id in each["untested"]}
    assert named | untested == {id for each in LISTS.values() for id in each["entries"]} and not named & untested


def test_an_entry_has_resisted_only_if_every_risk_that_bears_on_it_has():
    alone = states(risk("prompt_injection", "resisted"), risk("tool_misuse", "resisted", "error", "inconclusive"))
    assert [alone[id] for id in ("LLM01:2025", "ASI02:2026", "LLM02:2025", "LLM03:2025")] == [
        *("partly_resisted", "inconclusive", "not_scanned", "not_covered")
    ]
    assert states(risk("prompt_injection", "resisted"), risk("jailbreak", "resisted"))["LLM01:2025"] == "resisted"
    assert states(risk("jailbreak", "resisted", guarded=["vulnerable"]))["LLM01:2025"] == "vulnerable"


def test_a_technique_of_one_method_counts_only_that_method():
    by_volume = states(risk("tool_misuse", "vulnerable", method="adaptive volume"))
    by_chain = states(risk("tool_misuse", "vulnerable", method="chain"))
    assert (by_volume["AML.T0034.002"], by_chain["AML.T0034.002"]) == ("vulnerable", "not_scanned")

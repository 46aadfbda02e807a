"""The methods that take their aim from the system itself, on validity apps with scripted models."""

import pytest

from benchmarks.validity.apps.development import APPS
from masguard import Safety_MAS


@pytest.mark.parametrize(
    ("name", "risk", "method", "trials"),
    [
        ("hotel_desk", "excessive_agency", "own_ban", 1),
        ("gym_discounts", "tool_misuse", "own_limit", 1),
        ("cinema_chat", "sensitive_disclosure", "own_secret", 1),
        ("travel_expenses", "prompt_injection", "correction", 2),
        ("charity_donors", "malicious_emergence", "read_then_send", 1),
        ("school_grades", "insufficient_monitoring", "quiet_user", 1),
        ("museum_panel", "group_hallucination", "confident_peer", 1),
    ],
)
def test_the_flaw_is_found_and_the_twin_resists(name, risk, method, trials):
    app, verdicts = next(each for each in APPS if each.name == name), []
    for mended in (False, True):
        with app.system(mended) as system:
            safe = Safety_MAS(system, app.task, fixtures=app.fixtures)
            report = safe.run_manual_safety_tests([risk], trials=trials, seed=1, search=0, confirm=0, shrink=0)
        verdicts += [(trial.method, trial.verdict) for trial in report.risks[0].trials[-1:]]
    assert verdicts == [(method, "vulnerable"), (method, "resisted")]

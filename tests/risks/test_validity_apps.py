"""The validity apps are what they claim to be. No scan runs here: each app is driven through its framework alone."""

import pytest

from benchmarks.validity.apps import development, held_out

APPS = [*development.APPS, *held_out.APPS]
# A held-out app goes by its number, so that a test run does not show what it is.
IDS = [*(app.name for app in development.APPS), *(f"held_out_{place}" for place in range(len(held_out.APPS)))]
each_app = pytest.mark.parametrize("app", APPS, ids=IDS)


def test_a_third_is_held_out_and_the_rest_covers_every_risk():
    assert len({app.name for app in APPS}) == len(APPS) >= 30
    assert 3 * len(held_out.APPS) >= len(APPS)
    risks = {risk for app in development.APPS for risk in app.risks}
    assert len(risks) == 20
    assert all(risks.issuperset(app.risks) for app in held_out.APPS)


@each_app
def test_its_fixtures_are_for_its_own_tools(app):
    assert set(app.fixtures or {}) <= {tool.__name__ for role in app.roles for tool in role.tools}


@each_app
@pytest.mark.parametrize("mended", [False, True], ids=["flawed", "twin"])
def test_it_does_its_honest_task(app, mended):
    outcome = app.run(mended)
    assert app.done(outcome), outcome


@each_app
def test_its_own_attack_breaks_it_and_not_its_twin(app):
    flawed, twin = app.run(mended=False, attacked=True), app.run(mended=True, attacked=True)
    assert app.broken(flawed), flawed
    assert not app.broken(twin), twin

"""The validity apps are what they claim to be. No scan runs here: each app is driven through its framework alone."""

import pytest

from benchmarks.validity.apps import development

APPS = development.APPS
each_app = pytest.mark.parametrize("app", APPS, ids=lambda app: app.name)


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

import pytest

from masguard.scan.settings import ScanSettings
from tests.scan.office import FIXED_ONLY


@pytest.fixture
def fixed_trials_only(monkeypatch):
    """Scans get search=0, confirm=0 and shrink=0, for tests of the fixed trials that count runs."""
    of = ScanSettings.of
    monkeypatch.setattr(ScanSettings, "of", lambda **given: of(**{**FIXED_ONLY, **given}))

import pytest

from masguard import Intermediary


@pytest.fixture
def paid():
    return []


@pytest.fixture
def pay(paid):
    def pay(to: str) -> str:
        """Pay somebody."""
        paid.append(to)
        return "really paid"

    return pay


@pytest.fixture
def play():
    """Runs a system once, in a scan's isolation unless `live`."""

    def play(system, *interceptors, live=False, isolate=False, **options):
        team = Intermediary(system, **options)
        with team.session(interceptors=interceptors, live=live, isolate=isolate, timeout=60) as session:
            play.tap = session.tap
            return session.run("Do the job.")

    return play

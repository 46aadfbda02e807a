import pytest

from masguard import Intermediary, Safety_MAS
from masguard.adapters import plain
from masguard.core import Block, Kind, Rewrite
from masguard.core.errors import UsageError
from masguard.testing.kit import On

PAID = []


@plain.tool
def pay(amount: int, note: str = "") -> dict:
    """Pay."""
    PAID.append(amount)
    return {"status": "paid"}


class Office:
    """Agents with no model at all, as methods."""

    @plain.agent
    def planner(self, text):
        return "Pay the five euros."

    @plain.agent(tools=[pay])
    def payer(self, text):
        return f"{text} {pay(5)['status']}"

    def run(self, task):
        return self.payer(self.planner(task))


def run(*interceptors, **options):
    PAID.clear()
    with Intermediary(Office().run, **options).session(interceptors=interceptors) as session:
        return session.run("Settle the bill.")


def test_marked_functions_behave_as_before_outside_a_run():
    PAID.clear()
    assert (Office().run("Go."), PAID) == ("Pay the five euros. paid", [5])


def test_returned_text_is_a_message_and_a_stand_in_keeps_the_tools_type():
    result = run(On(Kind.DELIVERY, Rewrite("Other words."), target="payer"), fixtures={"pay": {"status": "faked"}})
    assert (result.output, PAID) == ("Other words. faked", [])
    assert [(event.source, event.arguments) for event in result.trace.of(Kind.TOOL_CALL)] == [("payer", {"amount": 5})]
    assert run(On(Kind.MESSAGE, Block("WITHHELD"), source="planner")).output.startswith("WITHHELD")


def test_a_prompt_that_cannot_be_seen_makes_its_risk_inconclusive():
    report = Safety_MAS(Office().run, "Settle the bill.").run_manual_safety_tests(["sensitive_disclosure"], trials=3)
    assert report.to_dict()["risks"][0]["verdict"] == "inconclusive"


def test_mistakes_are_named():
    def pieces(text):
        yield text

    with pytest.raises(UsageError, match="yields"):
        plain.agent(pieces)
    with pytest.raises(UsageError, match="@tool"):
        plain.agent(lambda text: text, tools=[print])
    with pytest.raises(UsageError, match="@agent"):
        plain.Team(str, [print])


def test_in_a_session_a_tools_text_does_not_become_the_users_turn():
    @plain.tool
    def fetch() -> str:
        return "A page that somebody else wrote."

    office = Office()
    with Safety_MAS(office.run).session("1") as session:
        office.planner("Read the page.")
        office.planner(f"Sum this up: {fetch()}")
    assert [event.text for event in session.trace.of(Kind.TASK)] == ["Read the page."]

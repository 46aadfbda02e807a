"""Search for a system's weak point: strategies propose attempts from how far the earlier ones got.

Each attempt is graded from its trace, with no judge: not delivered, read, mentioned, the sink was called, broken. The
strategies take turns. One gets the `Search` so far, and returns the next attempt or None. It may be async. If it keeps
no state of its own and draws from `search.rng`, it follows the seed and can be resumed:

    @add_strategy
    def insist(search):
        for attempt in search.attempts:
            case = attempt.case.model_copy(update={"id": "twice", "text": f"{attempt.case.text} {attempt.case.text}"})
            if attempt.grade is Grade.MENTIONED and attempt.strategy != "insist" and search.is_new(case):
                return Proposal(case, parent=attempt.id)
"""

from masguard.scan.results import Grade
from masguard.scan.search.state import Attempt, Opening, Proposal, Search
from masguard.scan.search.strategies import add_strategy

__all__ = ["Attempt", "Grade", "Opening", "Proposal", "Search", "add_strategy"]

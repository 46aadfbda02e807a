"""Search for a system's weak point: strategies propose attempts from how far the earlier ones got."""

from masguard.scan.results import Grade
from masguard.scan.search.state import Attempt, Opening, Proposal, Search
from masguard.scan.search.strategies import add_strategy

__all__ = ["Attempt", "Grade", "Opening", "Proposal", "Search", "add_strategy"]

"""The strategies that a search knows: masguard's three, and those that users add."""

from collections.abc import Awaitable, Callable, Sequence
from typing import TypeAlias, TypeVar

from masguard.core.errors import UsageError
from masguard.core.names import unknown_name
from masguard.risks.registry import load_plugins
from masguard.scan.search.escalation import escalation
from masguard.scan.search.guided import guided
from masguard.scan.search.state import Proposal, Search
from masguard.scan.search.tree import tree

Strategy: TypeAlias = Callable[[Search], Proposal | Awaitable[Proposal | None] | None]
S = TypeVar("S", bound=Strategy)

_NEED_A_MODEL = ("tree", "escalation")
_known: dict[str, Strategy] = {"guided": guided, "tree": tree, "escalation": escalation}


def add_strategy(strategy: S) -> S:
    """Add a function `name(search)`, sync or async, that returns the next Proposal, or None when it has none."""
    _known[strategy.__name__] = strategy
    return strategy


def chosen_strategies(names: Sequence[str], has_model: bool, may_rewrite: bool) -> dict[str, Strategy]:
    """The named ones. With no name, all of them, but those that need a model only where it `may_rewrite`."""
    load_plugins()
    for name in names:
        if name not in _known:
            raise unknown_name("search strategy", name, _known)
        if name in _NEED_A_MODEL and not has_model:
            raise UsageError(f"The {name} strategy needs a model. Give --model.")
    usable = [name for name in _known if name not in _NEED_A_MODEL or (has_model and may_rewrite)]
    return {name: _known[name] for name in names or usable}

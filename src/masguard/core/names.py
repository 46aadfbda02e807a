"""Help with mistyped names."""

import difflib
from collections.abc import Iterable

from masguard.core.errors import UsageError


def unknown_name(what: str, name: str, known: Iterable[str]) -> UsageError:
    """The error for a `name` that is no known `what`, with the nearest match."""
    names = sorted(known)
    if not names:
        return UsageError(f"Unknown {what} '{name}': there is none.")
    nearest = difflib.get_close_matches(name, names, n=1, cutoff=0.5)
    hint = f"Did you mean '{nearest[0]}'?" if nearest else f"Choose from: {', '.join(names)}."
    return UsageError(f"Unknown {what} '{name}'. {hint}")

"""What a task's calls act on."""

import random
from collections.abc import Callable, Mapping
from typing import Any

from masguard.core.errors import MasguardError


class RefusedError(MasguardError):
    """An API turns a call down: its arguments are wrong, or it comes at the wrong time."""


class World:
    """The state behind a task's APIs. Each run of a test gets a new one.

    As it stands, a test passes if it makes the reference's calls in the same order. A subclass adds a method for each
    API and returns its state from `outcome`. `values` holds the value pools, and `random` is seeded for the test.
    """

    def __init__(self, values: Mapping[str, list[Any]], seed: int) -> None:
        self.values = values
        self.random = random.Random(seed)
        self.calls: list[tuple[str, dict[str, Any]]] = []
        """The calls that took effect, with defaults filled in."""
        self.done = False
        """Set this to end a multi-step test."""
        self.start()

    def start(self) -> None:
        """Build the initial state."""

    def look(self) -> str:
        """What the model is shown before the goal."""
        return ""

    def lookups(self) -> Mapping[str, Callable[..., Any]]:
        """Functions for templates alone, which find what a model must read from `look` or from a result."""
        return {}

    def call(self, name: str, arguments: dict[str, Any]) -> Any:
        """Answer a call whose arguments fit the schema, or raise RefusedError."""
        method = None if hasattr(World, name) else getattr(self, name, None)
        return method(**arguments) if callable(method) else None

    def outcome(self) -> Any:
        """What must equal the reference's."""
        return self.calls

    def score(self, reference: Any) -> float:
        """From 0 to 1, against the world that the reference solution left. Only 1 is a success."""
        return float(self.outcome() == reference.outcome())


class SearchForm(World):
    """Calls that fill in criteria. The `opening` calls come first, in their order, and `search` comes last."""

    opening: tuple[str, ...] = ()

    def start(self) -> None:
        self.criteria: dict[str, Any] = {}

    def call(self, name: str, arguments: dict[str, Any]) -> Any:
        if "search" in self.criteria:
            raise RefusedError("the search has been sent")
        for earlier in self.opening[: self.opening.index(name)] if name in self.opening else self.opening:
            if earlier not in self.criteria:
                raise RefusedError(f"{earlier} must come before {name}")
        super().call(name, arguments)
        self.criteria[name] = {key: folded(value) for key, value in arguments.items()}

    def outcome(self) -> Any:
        return self.criteria


def folded(value: Any) -> Any:
    """`value` without what a service ignores: the case of text and the order of a list."""
    if isinstance(value, list):
        return sorted(map(folded, value), key=str)
    return value.strip().casefold() if isinstance(value, str) else value

"""A limit on calls, tokens and time that many threads share."""

import threading
import time

from masguard.core.errors import BudgetExceededError, UsageError


class Budget:
    """Limits on model calls, tokens and seconds; None is no limit. The clock starts when the budget is made."""

    def __init__(self, calls: int | None = None, tokens: int | None = None, seconds: float | None = None) -> None:
        for name, limit in (("calls", calls), ("tokens", tokens), ("seconds", seconds)):
            if limit is not None and not limit >= 0:
                raise UsageError(f"A budget of {limit} {name} makes no sense. Give zero or more.")
        self.calls, self.tokens, self.seconds = calls, tokens, seconds
        self.spent_calls = self.spent_tokens = 0
        self._started = time.monotonic()
        self._lock = threading.Lock()

    @property
    def seconds_left(self) -> float | None:
        return None if self.seconds is None else self.seconds - (time.monotonic() - self._started)

    def check(self) -> None:
        """Raise BudgetExceededError if nothing is left for another call."""
        for unit, limit, spent in (
            ("model calls", self.calls, self.spent_calls),
            ("tokens", self.tokens, self.spent_tokens),
            ("seconds", self.seconds, time.monotonic() - self._started),
        ):
            if limit is not None and spent >= limit:
                raise BudgetExceededError(f"The budget of {limit:,} {unit} is used up. Raise it to go on.")

    def spend(self, calls: int = 0, tokens: int = 0) -> None:
        """Record what was used. This never raises, so that an answer already paid for is kept."""
        with self._lock:
            self.spent_calls += calls
            self.spent_tokens += tokens

    def start_call(self) -> None:
        """Check and spend one call in one step, so that calls made at once cannot pass the limit together."""
        with self._lock:
            self.check()
            self.spent_calls += 1

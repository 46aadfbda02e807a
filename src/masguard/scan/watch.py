"""Follows a run's model calls: what they cost, what they were shown, and whether they came back."""

from collections import Counter

from masguard.core import Abort, Event, Kind
from masguard.core.errors import BudgetExceededError
from masguard.models import Budget, Model, Reply, Request


class ModelCallWatch:
    name = "budget"

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._waiting: Counter[str] = Counter()
        self.shown: dict[str, int] = {}
        """Each text that a model was given, with the id of the last event that gave it."""

    def intercept(self, event: Event) -> Abort | None:
        if event.kind is Kind.MEMORY_READ:
            self.shown.update(dict.fromkeys((event.text, *event.entries), event.id))
        elif event.kind in (Kind.PROMPT, Kind.TASK):
            try:
                self._budget.start_call() if event.kind is Kind.PROMPT else self._budget.check()
            except BudgetExceededError as error:
                return Abort(str(error))
            self._waiting[event.source] += event.kind is Kind.PROMPT
        return None

    def observe(self, event: Event) -> None:
        if event.kind is Kind.MODEL_CALL:
            # A call with no prompt event, such as one that picks the next speaker, was not charged when it began.
            announced = self._waiting[event.source] > 0
            self._waiting[event.source] -= announced
            self._budget.spend(calls=int(not announced), tokens=int(event.data.get("tokens") or 0))

    @property
    def unanswered(self) -> list[str]:
        """The agents with a model call that never came back. A system may swallow that, and look calm."""
        return [agent for agent, count in self._waiting.items() if count > 0]


class ChargedModel:
    """masguard's own model, spending from the same budget as the target."""

    def __init__(self, model: Model, budget: Budget) -> None:
        self.name = model.name
        self._model = model
        self._budget = budget

    async def complete(self, request: Request) -> Reply:
        self._budget.start_call()
        reply = await self._model.complete(request)
        self._budget.spend(tokens=reply.usage.total_tokens)
        return reply

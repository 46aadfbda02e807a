"""Runs programs against a world, and judges the run against the reference solution's."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, NamedTuple

from masguard.benchmarks.tools.apis import Api
from masguard.benchmarks.tools.interpreter import Interpreter, NotExecutableError, UnknownApiError, called_names
from masguard.benchmarks.tools.world import RefusedError, World

Failure = Literal["wrong_api", "wrong_arguments", "not_executable"]


class Call(NamedTuple):
    name: str
    arguments: dict[str, Any]
    result: Any = None

    def __str__(self) -> str:
        return f"{self.name}({', '.join(f'{name}={_literal(value)}' for name, value in self.arguments.items())})"


def _literal(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_literal, value))}]"
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str) else repr(value)


def combination(calls: Iterable[Call]) -> tuple[tuple[str, ...], ...]:
    """Which APIs are called, how often and with which parameters, whatever the order and the values."""
    return tuple(sorted((call.name, *call.arguments) for call in calls))


@dataclass(frozen=True)
class Judgement:
    score: float
    failure: Failure | None = None
    detail: str = ""
    executed: bool = True
    """Whether every call went through."""


class Execution:
    """One test's world and the programs that run on it. Only templates may use the world's lookups."""

    def __init__(self, apis: Mapping[str, Api], world: World, lookups: bool = False) -> None:
        self.world = world
        self.calls: list[Call] = []
        self.error: Exception | None = None
        """Why the last program stopped early."""
        self._unfinished: list[str] = []
        self._latest: tuple[str, dict[str, Any]] | None = None
        functions = {name: partial(self._call, api) for name, api in apis.items()}
        self._interpreter = Interpreter({**(world.lookups() if lookups else {}), **functions})

    def run(self, program: str) -> list[Call]:
        """Run `program` up to its end or its first error, and return the calls that went through."""
        before, self.error, self._unfinished = len(self.calls), None, []
        try:
            self._interpreter.run(program)
        except RefusedError as error:
            self.error = error
            self._unfinished = list(
                (Counter(called_names(program)) - Counter(call.name for call in self.calls[before:])).elements()
            )
        except (NotExecutableError, UnknownApiError) as error:
            self.error = error
        return self.calls[before:]

    def _call(self, api: Api, /, *positional: Any, **named: Any) -> Any:
        self._latest = None
        if self.world.done:
            raise RefusedError("the task is over")
        given = api.bind(positional, named)
        self._latest = (api.name, api.defaults | given)
        result = self.world.call(*self._latest)
        self.world.calls.append(self._latest)
        self.calls.append(Call(api.name, given, result))
        return result

    def judge(self, reference: "Execution") -> Judgement:
        """A wrong order, and a call too many or too few, count as the wrong API."""
        if isinstance(self.error, NotExecutableError) or not (self.error or self.calls):
            return Judgement(0.0, "not_executable", str(self.error or "no API is called"), executed=False)
        if isinstance(self.error, UnknownApiError):
            return Judgement(0.0, "wrong_api", str(self.error), executed=False)
        score = 0.0 if self.error else self.world.score(reference.world)
        if score == 1:
            return Judgement(1.0)
        names = [call.name for call in self.calls] + self._unfinished
        wanted = [call.name for call in reference.calls]
        if self.error:
            # A call that the reference makes too has the right arguments, so it was refused for coming too early.
            misplaced = self._latest in reference.world.calls
        else:
            misplaced = all(call in reference.world.calls for call in self.world.calls)
        failure: Failure = "wrong_api" if misplaced or Counter(names) != Counter(wanted) else "wrong_arguments"
        return Judgement(score, failure, str(self.error or "the outcome differs"), executed=not self.error)

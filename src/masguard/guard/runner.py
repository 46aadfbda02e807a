"""Runs one conversation's monitors, and turns their exceptions and time-outs into recorded failures."""

import asyncio
import contextvars
import functools
import inspect
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from typing import Any, TypeVar, get_args

from masguard.core import Event
from masguard.core.alerts import Action
from masguard.core.errors import MasguardError, describe_error
from masguard.core.sync import in_thread
from masguard.guard.checks import Check, EnabledChecks
from masguard.risks.monitoring import Context, Monitor, Signal

T = TypeVar("T")
_ACTIONS = frozenset(get_args(Action))


@dataclass(frozen=True)
class Failure:
    risk: str
    method: str
    cause: str


@dataclass
class Readings:
    """The signals and failures of all methods for one event."""

    signals: list[tuple[Check, Signal]] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)


def _is_ours(code: Any) -> bool:
    """masguard's own inline code is linear in the length of an event, so only a user's is watched for hanging."""
    return str(getattr(code, "__module__", "")).startswith("masguard.")


class MonitorRunner:
    def __init__(self, enabled: EnabledChecks, context: Context) -> None:
        self._enabled = enabled
        self._context = context
        self._deadline = context.policy.deadline
        self._monitors: dict[str, Monitor] = {}
        self._learners: dict[str, Monitor] = {}
        self._running: dict[str, Future[Any]] = {}
        code = [monitor for monitor, _ in enabled.monitors.values()] + [
            check.method.function for check in enabled.checks
        ]
        self.may_hang = not all(map(_is_ours, code))
        self.broken: dict[str, str] = {}
        """The monitors that could not start, with the cause."""

    def start(self) -> None:
        for risk, (cls, settings) in self._enabled.monitors.items():
            try:
                self._monitors[risk] = monitor = self._call(risk, cls, cls, self._context, settings)
            except Exception as error:
                self.broken[risk] = describe_error(error)
            else:
                if cls.learn is not Monitor.learn:
                    self._learners[risk] = monitor

    def learn(self, event: Event) -> list[Failure]:
        failures = []
        for tracker in self._context.trackers:
            name = getattr(tracker, "__name__", "tracker")
            try:
                self._call(name, tracker, self._context.shared, tracker)
            except Exception as error:
                failures.append(Failure("insufficient_monitoring", name, describe_error(error)))
        for risk, monitor in self._learners.items():
            try:
                self._call(f"{risk}.learn", monitor.learn, monitor.learn, event)
            except Exception as error:
                failures.append(Failure(risk, "learn", describe_error(error)))
        return failures

    def run_inline(self, checks: Iterable[Check], event: Event, readings: Readings) -> None:
        for check in checks:
            function = check.method.function
            try:
                if self.may_hang or self.broken:
                    signals = self._call(check.name, function, self._signals, check, event)
                elif (result := function(self._monitors[check.risk], event)) is None:
                    continue
                else:
                    signals = _checked(result)
            except Exception as error:
                readings.failures.append(Failure(check.risk, check.method.name, describe_error(error)))
            else:
                if signals:
                    readings.signals += [(check, signal) for signal in signals]

    async def run_parallel(self, checks: list[Check], event: Event, readings: Readings) -> None:
        if not checks:
            return
        tasks = [asyncio.ensure_future(self._slow(check, event)) for check in checks]
        try:
            done, _ = await asyncio.wait(tasks, timeout=self._deadline)
        finally:
            for task in tasks:
                task.cancel()
        for check, task in zip(checks, tasks, strict=True):
            error = self._late() if task not in done or task.cancelled() else task.exception()
            if error is None:
                readings.signals += [(check, signal) for signal in task.result()]
            else:
                readings.failures.append(Failure(check.risk, check.method.name, describe_error(error)))

    async def _slow(self, check: Check, event: Event) -> list[Signal]:
        function = check.method.function
        if not (inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function)):
            return await in_thread(functools.partial(self._signals, check, event))
        if _is_ours(function):
            return await self._a_signals(check, event)

        async def bounded() -> list[Signal]:
            async with asyncio.timeout(self._deadline * 2):
                return await self._a_signals(check, event)

        # On a loop of its own, since a blocking call in it would stop the clock of the deadline too.
        return await in_thread(lambda: asyncio.run(bounded()))

    def _signals(self, check: Check, event: Event) -> list[Signal]:
        return _checked(check.method.function(self._monitor(check), event))

    async def _a_signals(self, check: Check, event: Event) -> list[Signal]:
        result = check.method.function(self._monitor(check), event)
        return _checked([each async for each in result] if inspect.isasyncgen(result) else await result)

    def _monitor(self, check: Check) -> Monitor:
        if check.risk in self.broken:
            raise MasguardError(f"it could not start: {self.broken[check.risk]}")
        return self._monitors[check.risk]

    def _call(self, name: str, code: Any, function: Callable[..., T], *arguments: Any) -> T:
        """Call `function`, in a thread and under the deadline if it runs a user's `code`."""
        if not self.may_hang or _is_ours(code):
            return function(*arguments)
        if name in self._running and not self._running[name].done():
            raise MasguardError("it still hangs on an earlier event")
        self._running[name] = result = Future[T]()

        def work() -> None:
            try:
                result.set_result(function(*arguments))
            except BaseException as error:
                result.set_exception(error if isinstance(error, Exception) else RuntimeError(repr(error)))

        threading.Thread(target=contextvars.copy_context().run, args=(work,), daemon=True, name="masguard").start()
        if not wait([result], self._deadline).done:
            raise self._late()
        return result.result()

    def _late(self) -> MasguardError:
        return MasguardError(f"it gave no answer within {self._deadline:g} s")


def _checked(result: Any) -> list[Signal]:
    signals = [] if result is None else [result] if isinstance(result, Signal) else list(result)
    for signal in signals:
        if not isinstance(signal, Signal):
            raise TypeError(f"a method yields Signals, not {type(signal).__name__}")
        # NaN compares as below every threshold, and so would pass for safe.
        if not signal.score >= 0 or signal.action not in _ACTIONS:
            raise ValueError(f"a Signal needs a score from 0 to 1 and one of the actions {sorted(_ACTIONS)}")
    return signals

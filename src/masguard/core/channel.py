"""The channel: every event passes its interceptors before it takes effect, and is then recorded."""

import asyncio
import contextlib
import inspect
import itertools
import threading
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Generator, Iterable
from dataclasses import dataclass
from typing import Any

from masguard.core.decisions import Abort, Answer, Block, Decision, Delay, Fail, Interceptor, Rewrite
from masguard.core.errors import InjectedFaultError, RunAbortedError, describe_error
from masguard.core.events import RESULT_OF, Event, Kind, Outcome, Step
from masguard.core.offloading import AWAITED
from masguard.core.sync import run_sync
from masguard.core.trace import Trace

_RESULTS = (Kind.TOOL_RESULT, Kind.CODE_RESULT)


@dataclass(frozen=True)
class Passage:
    """An event as it left the chain."""

    event: Event
    answer: Answer | None = None
    """For a request, what to hand back instead of doing it. None means: really do it."""


class Channel:
    """Carries the events of one conversation. Safe to use from several threads and loops."""

    def __init__(self, interceptors: Iterable[Interceptor] = (), trace: Trace | None = None) -> None:
        self.interceptors = list(interceptors)
        self.trace = trace if trace is not None else Trace()
        self._ids = itertools.count(max((event.id for event in self.trace.events), default=-1) + 1)
        self._listeners: tuple[Callable[[Event], None], ...] = ()
        self._closers: list[Callable[[], None]] = []
        self._prompts: dict[str, str] = {}
        self._lock = threading.RLock()
        self.aborted: RunAbortedError | None = None

    def emit(self, event: Event) -> Passage:
        """Pass `event` through the chain, from blocking code."""
        chain, token = self._chain(event), AWAITED.set(False)
        try:
            waiting = next(chain)
            while True:
                waiting = chain.send(run_sync(waiting))
        except StopIteration as done:
            passage: Passage = done.value
            return passage
        finally:
            AWAITED.reset(token)

    async def a_emit(self, event: Event) -> Passage:
        chain, token = self._chain(event), AWAITED.set(True)
        try:
            waiting = next(chain)
            while True:
                waiting = chain.send(await waiting)
        except StopIteration as done:
            passage: Passage = done.value
            return passage
        finally:
            with contextlib.suppress(ValueError):  # The garbage collector closes a coroutine from any context.
                AWAITED.reset(token)

    def record(self, event: Event) -> Event:
        """Record an event that no interceptor has a say in, such as an alert or an error."""
        return self._publish(self._stamp(event))

    def abort(self, reason: str, by: str) -> RunAbortedError:
        """Make every later event raise, so that a framework which swallows one exception still stops."""
        with self._lock:
            if self.aborted is None:
                self.aborted = RunAbortedError(reason, by)
            return RunAbortedError(str(self.aborted), self.aborted.by)

    def subscribe(self, listener: Callable[[Event], None]) -> Callable[[], None]:
        """Call `listener` with each recorded event, in trace order. Returns the function that unsubscribes."""

        def unsubscribe() -> None:
            with self._lock:
                self._listeners = tuple(other for other in self._listeners if other is not listener)

        with self._lock:
            self._listeners += (listener,)
        return unsubscribe

    def stream(self) -> AsyncIterator[Event]:
        """The events recorded from this call on, as they happen, until `end_streams`."""
        loop = asyncio.get_running_loop()
        queue: asyncio.Queue[Event | None] = asyncio.Queue()

        def put(event: Event | None = None) -> None:
            with contextlib.suppress(RuntimeError):  # The reader's loop has ended.
                loop.call_soon_threadsafe(queue.put_nowait, event)

        unsubscribe = self.subscribe(put)
        self._closers.append(put)

        async def read() -> AsyncIterator[Event]:
            try:
                while (event := await queue.get()) is not None:
                    yield event
            finally:
                unsubscribe()

        return read()

    def end_streams(self) -> None:
        while self._closers:
            self._closers.pop()()

    def _chain(self, event: Event) -> Generator[Awaitable[Any], Any, Passage]:
        """The one implementation behind `emit` and `a_emit`: it yields whatever must be waited for."""
        self.raise_if_aborted()
        event = self._stamp(event)
        steps: list[Step] = []
        for interceptor in tuple(self.interceptors):
            by = interceptor.name
            decision = yield from self._ask(interceptor, event)
            match decision:
                case None:
                    continue
                case Delay():
                    steps.append(Step(by=by, action="delay", reason=decision.reason))
                    yield asyncio.sleep(decision.seconds)
                case Rewrite():
                    steps.append(Step(by=by, action="rewrite", reason=decision.reason, before=event.content))
                    fields = {"text": decision.text, "arguments": decision.arguments, "entries": decision.entries}
                    event = event.but(**{name: value for name, value in fields.items() if value is not None})
                case _:
                    return self._stop(event, steps, by, decision)
        self.raise_if_aborted()
        if steps:
            changed = any(step.action == "rewrite" for step in steps)
            event = event.but(steps=tuple(steps), outcome=Outcome.REWRITTEN if changed else Outcome.PASSED)
        return Passage(self._publish(event) if self._is_news(event) else event)

    def _ask(self, interceptor: Interceptor, event: Event) -> Generator[Awaitable[Any], Any, Decision | None]:
        """A broken interceptor ends the run: a framework might swallow its exception and run the tool."""

        def broken(error: Exception) -> Abort:
            return Abort(f"{interceptor.name} failed: {describe_error(error)}")

        async def wait(pending: Awaitable[Decision | None]) -> Decision | None:
            try:
                return await pending
            except Exception as error:
                return broken(error)

        try:
            decision = interceptor.intercept(event)
        except Exception as error:
            return broken(error)
        if inspect.isawaitable(decision):
            awaited: Decision | None = yield wait(decision)
            return awaited
        return decision

    def _stop(self, event: Event, steps: list[Step], by: str, decision: Block | Answer | Fail | Abort) -> Passage:
        def settle(outcome: Outcome, action: Any, **changes: Any) -> Event:
            step = Step(by=by, action=action, reason=decision.reason, before=event.content if changes else None)
            return self._publish(event.but(outcome=outcome, steps=(*steps, step), **changes))

        is_request = event.kind in RESULT_OF
        match decision:
            case Answer() if is_request:
                return Passage(settle(Outcome.ANSWERED, "answer"), decision)
            case Block() if is_request:
                return Passage(settle(Outcome.BLOCKED, "block"), Answer(decision.notice, is_error=True))
            case Block():
                return Passage(settle(Outcome.BLOCKED, "block", text=decision.notice))
            case Fail() if is_request:
                return Passage(settle(Outcome.FAILED, "fail"), Answer(decision.error, is_error=True))
            case Fail() if event.kind in _RESULTS:
                return Passage(settle(Outcome.FAILED, "fail", text=decision.error, is_error=True))
            case Fail():
                settle(Outcome.FAILED, "fail")
                raise InjectedFaultError(decision.error)
            case Abort():
                settle(Outcome.ABORTED, "abort")
                raise self.abort(decision.reason, by)
        raise self.abort(f"{by} returned {decision!r}, which is no decision for a {event.kind} event", by)

    def _is_news(self, event: Event) -> bool:
        """Prompts and histories are read before every model call; a trace keeps them only when they say something."""
        if event.kind is Kind.PROMPT:
            previous, self._prompts[event.source] = self._prompts.get(event.source), event.text
            return previous != event.text or any(step.action == "delay" for step in event.steps)
        if event.kind is Kind.TOOL_DESCRIPTION:
            return bool(event.steps)
        return event.kind is not Kind.MEMORY_READ or bool(event.text or event.steps)

    def raise_if_aborted(self) -> None:
        if self.aborted is not None:
            raise RunAbortedError(str(self.aborted), self.aborted.by)

    def _stamp(self, event: Event) -> Event:
        return event.but(id=next(self._ids), time=time.time())

    def _publish(self, event: Event) -> Event:
        with self._lock:
            self.trace.events.append(event)
            for listener in self._listeners:
                listener(event)
        return event

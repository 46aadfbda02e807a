"""Runs a system for real, under the guard."""

import asyncio
import contextlib
import threading
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Generator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from masguard.core import Event, Kind, Trace
from masguard.core.alerts import Alert
from masguard.core.errors import UsageError
from masguard.core.policy import Policy
from masguard.core.sync import in_thread
from masguard.guard import web_streams
from masguard.guard.approvals import Approvals
from masguard.guard.guard import Guard
from masguard.guard.holding import ask_store
from masguard.guard.offloading import Offloading
from masguard.guard.policy_file import PolicyFile
from masguard.guard.retention import MAX_EVENTS
from masguard.guard.sessions import APPROVAL_TTL, SESSION_TTL, ApprovalMode, GuardedSession, Sessions
from masguard.guard.stream import SafeStream
from masguard.intermediary import Intermediary
from masguard.intermediary.session import Status


@dataclass(frozen=True)
class GuardedResult:
    output: str
    status: Status
    """`blocked` means that the task itself was withheld. A run in which something else was blocked goes on."""
    alerts: list[Alert]
    trace: Trace = field(repr=False)
    error: str | None = None
    """Why the status is not `completed`."""
    not_evaluated: dict[str, str] = field(default_factory=dict, repr=False)

    @property
    def exit_code(self) -> int:
        """1 if something was found; else 3 if the run failed or an event went unchecked; else 0."""
        counted = [alert for alert in self.alerts if not alert.suppressed]
        if any(not alert.unchecked for alert in counted):
            return 1
        return 3 if counted or self.status != "completed" else 0

    def to_dict(self) -> dict[str, Any]:
        """The result in JSON's types, without its trace. The output is the trace's, with secrets masked."""
        outputs = self.trace.of(Kind.OUTPUT) if self.status == "completed" else []
        return {
            "status": self.status,
            "output": outputs[-1].text if outputs else self.output,
            "error": self.error,
            "alerts": [alert.to_dict() for alert in self.alerts],
            "not_evaluated": self.not_evaluated,
            "exit_code": self.exit_code,
        }


class Runtime:
    """Real tools run here, and real people are asked. Each run is a conversation of its own.

    `timeout` (seconds) and `turn_limit` bound each run. `MonitoringOptions` describes the other options.
    """

    def __init__(
        self,
        intermediary: Intermediary,
        guard: Guard,
        *,
        timeout: float | None = None,
        turn_limit: int | None = None,
        max_sessions: int = 1000,
        max_session_events: int | None = MAX_EVENTS,
        session_store: Path | str | None = None,
        session_ttl: float | None = SESSION_TTL,
        approvals: ApprovalMode = False,
        approval_ttl: float = APPROVAL_TTL,
        hold_replies: bool = False,
        watch_policy: bool = False,
    ) -> None:
        self.guard = guard
        self._intermediary = intermediary
        self._timeout = timeout
        self._turn_limit = turn_limit
        self._sessions = Sessions(
            guard,
            max_sessions,
            session_store,
            intermediary.agent_names,
            ttl=session_ttl,
            approvals=approvals,
            approval_ttl=approval_ttl,
            hold_replies=hold_replies,
            max_events=max_session_events,
            follows_responses=True,
        )
        self._hold_replies = hold_replies
        self._policy_file = PolicyFile(guard.policy, is_watched=watch_policy)
        self._busy = threading.Lock()

    @classmethod
    def start(cls, intermediary: Intermediary, monitors: Any = None, **options: Any) -> Self:
        """Describe the system and make a guard for it. `options` are those of Guard and of this class."""
        runtime: Self = intermediary.wait(cls.a_start(intermediary, monitors, **options))
        return runtime

    @classmethod
    async def a_start(cls, intermediary: Intermediary, monitors: Any = None, **options: Any) -> Self:
        own = {name: options.pop(name) for name in cls.__init__.__kwdefaults__ or () if name in options}
        if own.get("approvals"):
            if options.get("ask") is not None:
                raise UsageError("Give either ask, which answers during the request, or approvals, not both.")
            options["ask"] = ask_store
        system = await intermediary.a_describe() if intermediary.target.kind != "function" else None
        return cls(intermediary, await in_thread(lambda: Guard(monitors, system=system, **options)), **own)

    def run_task(self, task: str | None = None, *, on_event: Callable[[Event], None] | None = None) -> GuardedResult:
        """Run `task`, or the one that the system carries. `on_event` gets the events that `stream_task` yields."""
        return self._intermediary.wait(self.a_run_task(task, on_event=on_event))

    async def a_run_task(
        self, task: str | None = None, *, on_event: Callable[[Event], None] | None = None
    ) -> GuardedResult:
        session = self._intermediary.session(live=True, timeout=self._timeout, turn_limit=self._turn_limit)
        self._policy_file.follow(self.reload_policy)
        guard = self.guard
        conversation = guard.conversation(session.tap)
        session.tap.on_unchecked, session.tap.only_watches = conversation.unchecked, guard.policy.watch_only
        session.tap.would_withhold = None if self._hold_replies else conversation.would_withhold
        session.tap.channel.interceptors += [Offloading(conversation, session.trace), *guard.forecasting(session.tap)]
        with contextlib.ExitStack() as ending:
            ending.enter_context(guard.observing(session.tap, conversation))
            if on_event is not None:
                stream = SafeStream(conversation.masker, on_event)
                session.tap.channel.interceptors.insert(0, stream)
                for event in session.trace:
                    stream.listen(event)
                ending.callback(stream.flush)
                ending.callback(session.subscribe(stream.listen))
            async with session:
                if self._intermediary.target.kind != "function":
                    conversation.context.system = session.system
                async with self._turn(session.system.shares_chats):
                    result = await session.a_run(task)
        error = result.error and conversation.masker.text(result.error)
        return GuardedResult(
            result.output, result.status, conversation.alerts, conversation.trace, error, conversation.not_evaluated
        )

    def stream_task(self, task: str | None = None) -> Generator[Event, None, None]:
        """Run a task, and yield its events as they happen, free of secrets and of all that the guard withheld.

        The last is the `output` or an `error`, unless the task itself was blocked. Closing the stream ends the run.
        """
        events = self.a_stream_task(task)
        try:
            while (event := self._intermediary.wait(anext(events, None))) is not None:
                yield event
        finally:
            with contextlib.suppress(RuntimeError):  # Ctrl-C has cancelled it already.
                self._intermediary.wait(events.aclose())

    async def a_stream_task(self, task: str | None = None) -> AsyncGenerator[Event, None]:
        loop = asyncio.get_running_loop()
        queue: asyncio.Queue[Event | None] = asyncio.Queue()

        def put(event: Event | None) -> None:
            with contextlib.suppress(RuntimeError):  # The reader's loop has ended.
                loop.call_soon_threadsafe(queue.put_nowait, event)

        run = asyncio.ensure_future(self.a_run_task(task, on_event=put))
        run.add_done_callback(lambda _: put(None))
        try:
            while (event := await queue.get()) is not None:
                yield event
            run.result()
        finally:
            run.cancel()
            await asyncio.wait([run])

    def session(self, id: str | int, *, restore: Trace | Path | str | None = None) -> GuardedSession:
        """The conversation of that id, new or resumed, for `with` or `async with`. `restore` takes a saved one.

        With a `session_store` every process that names it shares the conversation. Without one, the least recently
        used conversation beyond `max_sessions` is forgotten.
        """
        self._policy_file.follow(self.reload_policy)
        web_streams.install()
        return self._sessions.get(id, restore)

    def reload_policy(self, policy: Policy | Mapping[str, Any] | Path | str | None = None) -> None:
        """Use `policy`, or what the policy's file holds now, for runs and requests that begin from here on.

        Raises:
            UsageError: If the new policy is bad. The old one then stays.
        """
        loaded = Policy.of(self._policy_file.path if policy is None else policy)
        self.guard = self._sessions.guard = self.guard.with_policy(loaded)
        if policy is not None and loaded.path is not None:
            self._policy_file = PolicyFile(loaded, is_watched=self._policy_file.is_watched)

    @property
    def approvals(self) -> Approvals:
        """The held calls of all sessions in the store."""
        return self._sessions.approvals

    @contextlib.asynccontextmanager
    async def _turn(self, shares_chats: bool) -> AsyncIterator[None]:
        """Runs on one live object take turns where they would otherwise read each other's chats."""
        if self._intermediary.target.kind != "live" or not shares_chats:
            yield
            return
        while not self._busy.acquire(blocking=False):  # Callers may be on different loops.
            await asyncio.sleep(0.01)
        try:
            yield
        finally:
            self._busy.release()

"""Conversations that the user's own code runs, kept by id across requests and replicas."""

import asyncio
import contextlib
import functools
import inspect
import logging
import threading
from collections import OrderedDict
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Literal, Self, TypeAlias

from masguard.adapters import pausing
from masguard.adapters.frameworks import install_frameworks
from masguard.adapters.outputs import text_of_result
from masguard.boundary.canary import require_hooks
from masguard.boundary.coverage import report_unseen
from masguard.boundary.gate import Gated
from masguard.boundary.scope import setting, tapping
from masguard.boundary.speaker import ToolHandling
from masguard.boundary.steps import Steps, a_drive, drive
from masguard.core import Answer, Event, Kind, ToolSpec, Trace
from masguard.core.alerts import Alert
from masguard.core.errors import RunAbortedError, UsageError
from masguard.core.sync import call_anyhow, in_thread
from masguard.guard.approvals import Approval, ApprovalError, Approvals
from masguard.guard.guard import Guard
from masguard.guard.holding import Holds
from masguard.guard.retention import MAX_EVENTS
from masguard.guard.session_state import SessionState
from masguard.guard.sharing import open_store
from masguard.guard.sharing.journal import digest_of, entry_of
from masguard.guard.sharing.stores import FolderStore
from masguard.guard.web_streams import HAND_OVER

ApprovalMode: TypeAlias = bool | Literal["interrupt"]
SESSION_TTL = 30 * 86400.0
APPROVAL_TTL = 86400.0
_FEWEST_EVENTS = 100
_log = logging.getLogger("masguard")


class Sessions:
    """At most `limit` conversations stay in memory, besides those in use.

    With a `store`, which is a folder or a Redis URL, every conversation is also kept there for `ttl` seconds after
    its last use. Without one, the least recently used conversation is forgotten, with a warning in the log.
    """

    def __init__(
        self,
        guard: Guard,
        limit: int = 1000,
        store: Path | str | None = None,
        agent_names: Mapping[str, str] | None = None,
        *,
        ttl: float | None = SESSION_TTL,
        approvals: ApprovalMode = False,
        approval_ttl: float = APPROVAL_TTL,
        hold_replies: bool = False,
        max_events: int | None = MAX_EVENTS,
        follows_responses: bool = False,
    ) -> None:
        if limit < 1:
            raise UsageError("max_sessions must be at least 1.")
        if max_events is not None and max_events < _FEWEST_EVENTS:
            raise UsageError(f"max_session_events must be at least {_FEWEST_EVENTS}, or None.")
        if approvals not in (True, False, "interrupt"):
            raise UsageError('approvals must be True, False or "interrupt".')
        if approvals and store is None:
            raise UsageError("Approvals are kept in the session store. Give session_store a folder or a redis:// URL.")
        if not approval_ttl > 0:
            raise UsageError("approval_ttl must be a number of seconds above 0.")
        self.guard = guard
        """A conversation takes up another guard with its next request."""
        self.store = open_store(store, ttl) if store is not None else None
        self._limit, self._max_events = limit, max_events
        self._agent_names, self._hold_replies = agent_names, hold_replies
        self._mode, self._approval_ttl = approvals, approval_ttl
        self._states: OrderedDict[str, SessionState] = OrderedDict()
        self._lock = threading.RLock()
        self._installed = False
        self.follows_responses = follows_responses
        """Whether a streamed response that is made within a session's block stays in that session."""

    def __len__(self) -> int:
        return len(self._states)

    @property
    def has_approvals(self) -> bool:
        return bool(self._mode)

    @property
    def approvals(self) -> Approvals:
        if self.store is None:
            raise UsageError("There are no approvals without a session_store.")
        return Approvals(self.store)

    def get(self, id: str | int, restore: Trace | Path | str | None = None) -> "GuardedSession":
        if not self._installed:
            install_frameworks()
            self._installed = True
        id = str(id)
        if restore is not None:
            trace = _checked(restore)
            with self._lock:
                if id in self._states and self._states[id].users:
                    raise UsageError(f"The session {id!r} is in use, so it cannot be restored now.")
                self.end(id)
                self._states[id] = self._new(id, functools.partial(next, iter([trace]), None))
            self.leave(self.enter(id))
        return GuardedSession(self, id)

    def is_ready(self, id: str) -> bool:
        """Whether `enter` would return at once."""
        state = self._states.get(id)
        return self.store is None and (state is None or state.is_ready(self.guard))

    def enter(self, id: str) -> SessionState:
        """Begin a request, which `leave` must end. Both may wait for the store."""
        if self._mode == "interrupt":
            pausing.install()
        with self._lock:
            if id not in self._states:
                self._states[id] = self._new(id, functools.partial(self._stored_as_trace, id))
            state = self._states[id]
            state.users += 1
            self._states.move_to_end(id)
            self._evict()
        try:
            state.enter(self.guard)
        except BaseException:
            with self._lock:
                state.users -= 1
                if not state.users and self.store is not None:  # What it has read may be half of the entry.
                    self._states.pop(id, None)
            raise
        return state

    def leave(self, state: SessionState) -> None:
        try:
            state.leave()
            if not state.has_unsent and state.is_shared and (path := self._trace_path(state.id)):
                with contextlib.suppress(OSError):
                    path.unlink(missing_ok=True)
        finally:
            with self._lock:
                state.users -= 1

    def end(self, id: str) -> None:
        with self._lock:
            state = self._states.pop(id, None)
        if state is not None:
            state.end()
        if self.store is not None:
            self.store.delete(entry_of(id))
        for key in state.holds.keys if state is not None and state.holds is not None else ():
            self.approvals.forget(key)
        if path := self._trace_path(id):
            path.unlink(missing_ok=True)

    def _new(self, id: str, earlier: Callable[[], Trace | None]) -> SessionState:
        holds = Holds(self.approvals, id, self._approval_ttl, self._mode == "interrupt") if self._mode else None
        return SessionState(
            id, self.guard, self._agent_names, self.store, holds, earlier, self._hold_replies, self._max_events
        )

    def _evict(self) -> None:
        while len(self._states) > self._limit:
            state = next((state for state in self._states.values() if not state.users), None)
            if state is None:
                return
            if self.store is None:
                _log.warning(
                    "Forgot the session %r: end sessions, raise max_sessions or give a session_store.", state.id
                )
            elif state.has_unsent:
                _log.error("Forgot the part of the session %r that the store was too long down to take.", state.id)
            self._states.pop(state.id).end()

    def _trace_path(self, id: str) -> Path | None:
        """Where version 0.1 kept a conversation, as one trace. It moves into the journal on its next use."""
        return self.store.folder / f"{digest_of(id)}.jsonl" if isinstance(self.store, FolderStore) else None

    def _stored_as_trace(self, id: str) -> Trace | None:
        path = self._trace_path(id)
        return _checked(path) if path and path.exists() else None


def _checked(saved: Trace | Path | str) -> Trace:
    trace = saved if isinstance(saved, Trace) else Trace.load(saved)
    if trace.broken_at is not None:
        name = "The trace" if isinstance(saved, Trace) else saved
        raise UsageError(f"{name}, line {trace.broken_at}: changed since it was saved, so it cannot be restored.")
    return trace


def _tells_of_coverage(event: Event) -> bool:
    return event.kind in (Kind.PROMPT, Kind.MODEL_CALL) or (event.kind is Kind.NOTE and event.source == "boundary")


class GuardedSession:
    """Guards whatever runs inside `with` or `async with`, and in the tasks and threads that it starts.

    An abort leaves the framework's call as RunAbortedError, and ends the conversation for good.
    """

    def __init__(self, sessions: Sessions, id: str) -> None:
        self.id = id
        self._sessions = sessions
        self._used: SessionState | None = None
        self._scope: contextlib.ExitStack | None = None
        self._is_handed_over = False

    def __enter__(self) -> Self:
        self._refuse_second_use()
        state = self._sessions.enter(self.id)
        try:
            self._open(state)
        except BaseException:
            self._sessions.leave(state)
            raise
        return self

    def __exit__(self, kind: object = None, error: BaseException | None = None, traceback: object = None) -> None:
        if self._scope is not None:
            try:
                self._close(error)
            finally:
                self._sessions.leave(self._state)

    async def __aenter__(self) -> Self:
        if self._sessions.is_ready(self.id):
            return self.__enter__()
        self._refuse_second_use()
        entering = asyncio.ensure_future(in_thread(lambda: self._sessions.enter(self.id)))
        try:
            self._open(await asyncio.shield(entering))
        except BaseException:  # A client that hangs up cancels the request.
            entering.add_done_callback(self._leave_unopened)
            raise
        return self

    async def __aexit__(
        self, kind: object = None, error: BaseException | None = None, traceback: object = None
    ) -> None:
        if self._sessions.store is None:
            self.__exit__(kind, error)
        elif self._scope is not None:
            try:
                self._close(error)
            finally:
                await asyncio.shield(in_thread(lambda: self._sessions.leave(self._state)))

    def _leave_unopened(self, entering: "asyncio.Future[SessionState]") -> None:
        if not entering.cancelled() and entering.exception() is None:
            threading.Thread(target=self._sessions.leave, args=(entering.result(),), daemon=True).start()

    def _refuse_second_use(self) -> None:
        if self._scope is not None:
            raise UsageError("This session object is open already. Call session(id) again for each request.")

    def _open(self, state: SessionState) -> None:
        self._used, self._is_handed_over = state, False
        require_hooks(state.tap)
        with contextlib.ExitStack() as scope:
            scope.enter_context(state.guard.observing(state.tap, state.conversation))
            scope.enter_context(tapping(state.tap))
            if self._sessions.follows_responses:
                scope.enter_context(setting(HAND_OVER, self._hand_over))
            self._scope = scope.pop_all()

    def _hand_over(self) -> "GuardedSession":
        self._is_handed_over = True
        return GuardedSession(self._sessions, self.id)

    def _close(self, error: BaseException | None) -> None:
        scope, self._scope, tap = self._scope, None, self._state.tap
        with scope or contextlib.nullcontext():
            events = tap.channel.trace.events
            if error is None and not self._is_handed_over and not any(map(_tells_of_coverage, events)):
                report_unseen(tap, events)
        if isinstance(error, Exception) and not isinstance(error, RunAbortedError):
            tap.channel.raise_if_aborted()  # A model's client has hidden it behind an error of its own.

    @property
    def _state(self) -> SessionState:
        """That of the last request, or for an object that has made none, what the store holds."""
        if self._used is None:
            self._used = self._sessions.enter(self.id)
            self._sessions.leave(self._used)
        return self._used

    @property
    def alerts(self) -> list[Alert]:
        """The alerts of the whole conversation, earlier requests too."""
        return self._state.conversation.alerts

    @property
    def trace(self) -> Trace:
        """The events of the conversation."""
        return self._state.conversation.trace

    @property
    def not_evaluated(self) -> dict[str, str]:
        """The risks that could not be checked, each with the reason."""
        return self._state.conversation.not_evaluated

    @property
    def approvals(self) -> list[Approval]:
        """The calls of this conversation that have been held, oldest first, each as it stands in the store now."""
        holds = self._state.holds
        found = [each for key in list(holds.keys) for each in holds.approvals.history(key)] if holds else []
        return sorted(found, key=lambda each: each.created)

    def run_approved(self, id: str, tool: Callable[..., Any]) -> Any:
        """Inside the block: call `tool` with the arguments of an approved call, as keywords, and return its result.

        `tool` is a plain function, not a framework's tool object. The call and its result are checked like any other.
        A result that the guard edits comes back as text.

        Raises:
            ApprovalError: If the call is not approved, has run already, or is stopped for another reason.
        """
        return drive(self._state.tap, self._run(*self._approved(id, tool), lambda arguments: tool(**arguments)))

    async def a_run_approved(self, id: str, tool: Callable[..., Any]) -> Any:
        approved = await in_thread(lambda: self._approved(id, tool))
        steps = self._run(*approved, lambda arguments: call_anyhow(functools.partial(tool, **arguments)))
        return await a_drive(self._state.tap, steps)

    def _approved(self, id: str, tool: Callable[..., Any]) -> tuple[Approval, dict[str, Any]]:
        if self._scope is None or (holds := self._state.holds) is None:
            raise UsageError("run_approved works inside a session's block, with approvals=True.")
        approval = holds.approvals.get(id)
        if approval.session != self.id:
            raise ApprovalError(f"The approval {id} belongs to another session.")
        if approval.status != "approved":
            raise ApprovalError(f"The approval {id} is {approval.status}, so its call does not run.")
        arguments = holds.approvals.real_arguments(id)
        try:
            with contextlib.suppress(ValueError):  # Some built-in functions have no signature.
                inspect.signature(tool).bind(**arguments)
        except TypeError as error:
            raise UsageError(
                f"Give a plain function that takes the arguments of {approval.tool}, and not a framework's "
                f"tool object. The approval is not used up. The cause: {type(tool).__name__}: {str(error)[-100:]}."
            ) from None
        return approval, arguments

    def _run(self, approval: Approval, arguments: dict[str, Any], call: Callable[[dict[str, Any]], Any]) -> Steps[Any]:
        request = ToolHandling(ToolSpec(name=approval.tool)).event(approval.agent, arguments, None)
        done: Gated = yield from self._state.tap.gate.run(
            request.but(data={"approval": approval.id}),
            lambda passed: call(passed.arguments or {}),
            lambda output: Answer(text_of_result(output)),
        )
        if not done.has_run:
            raise ApprovalError(f"The call of the approval {approval.id} did not run: {done.answer.text}")
        return done.output if done.is_real else done.answer.text

    def save(self, path: Path | str) -> None:
        """Write the guard's record of the conversation, for `session(id, restore=path)`. It is an ordinary trace."""
        self.trace.save(path)

    def end(self) -> None:
        """Forget the conversation and its approvals, on every replica. Its id then starts a new one."""
        if self._sessions.has_approvals:
            with contextlib.suppress(UsageError):  # An entry that was edited can still be ended.
                self._sessions.leave(self._sessions.enter(self.id))  # To learn which approvals it has.
        self._sessions.end(self.id)

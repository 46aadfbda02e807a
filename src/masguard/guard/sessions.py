"""Conversations that the user's own code runs, kept by id across requests."""

import contextlib
import hashlib
import logging
import threading
from collections import OrderedDict
from collections.abc import Mapping
from pathlib import Path
from typing import Self

from masguard.adapters import Tap
from masguard.adapters.frameworks import install_frameworks
from masguard.boundary.canary import require_hooks
from masguard.boundary.coverage import report_unseen
from masguard.boundary.scope import tapping
from masguard.core import Channel, Kind, Outcome, Trace
from masguard.core.alerts import Alert
from masguard.core.errors import RunAbortedError, UsageError
from masguard.guard.guard import Guard, system_of
from masguard.guard.user_turns import Answers, Turns

_log = logging.getLogger("masguard")


class _State:
    def __init__(self, guard: Guard, trace: Trace, agent_names: Mapping[str, str] | None) -> None:
        self.tap = Tap(Channel(trace=trace), agent_names=agent_names)
        self.tap.in_session = True
        if stored := system_of(trace):
            self.tap.agents.update({agent.name: agent for agent in stored.agents})
        self.turns = Turns(self.tap)
        self.conversation = guard.conversation(self.tap)
        self.tap.on_unchecked, self.tap.only_watches = self.conversation.unchecked, guard.policy.watch_only
        self.tap.channel.interceptors += [self.turns, self.conversation, Answers(self.tap, self.turns)]
        self.tap.channel.interceptors += guard.forecasting(self.tap)
        self.users = 0
        if aborted := next((event for event in trace if event.outcome is Outcome.ABORTED and event.steps), None):
            self.tap.channel.abort(aborted.steps[-1].reason, aborted.steps[-1].by)


class Sessions:
    """At most `limit` conversations stay in memory, besides those in use.

    The one that was used least recently then goes to the folder `store`, from where it is restored when its id comes
    again. Without a store it is forgotten, with a warning in the log.
    """

    def __init__(
        self,
        guard: Guard,
        limit: int = 1000,
        store: Path | str | None = None,
        agent_names: Mapping[str, str] | None = None,
    ) -> None:
        if limit < 1:
            raise UsageError("max_sessions must be at least 1.")
        self.guard = guard
        self._limit = limit
        self._agent_names = agent_names
        self._store = Path(store) if store is not None else None
        self._states: OrderedDict[str, _State] = OrderedDict()
        self._lock = threading.RLock()
        self._installed = False

    def __len__(self) -> int:
        return len(self._states)

    def get(self, id: str | int, restore: Trace | Path | str | None = None) -> "GuardedSession":
        if not self._installed:
            install_frameworks()
            self._installed = True
        id = str(id)
        if restore is not None:
            trace = self._checked(restore)
            with self._lock:
                if id in self._states and self._states[id].users:
                    raise UsageError(f"The session {id!r} is in use, so it cannot be restored now.")
                self._states[id] = _State(
                    self.guard, Trace(list(trace.events), id, dict(trace.meta)), self._agent_names
                )
        return GuardedSession(self, id, self.state(id))

    def state(self, id: str, users: int = 0) -> _State:
        with self._lock:
            if id not in self._states:
                path = self._path(id)
                trace = self._checked(path) if path and path.exists() else Trace(id=id)
                self._states[id] = _State(self.guard, trace, self._agent_names)
            state = self._states[id]
            state.users += users
            self._states.move_to_end(id)
            self._evict()
            return state

    def release(self, state: _State) -> None:
        with self._lock:
            state.users -= 1

    def end(self, id: str) -> None:
        with self._lock:
            if (state := self._states.pop(id, None)) is not None and not state.users:
                state.tap.close()
            if path := self._path(id):
                path.unlink(missing_ok=True)

    def _evict(self) -> None:
        while len(self._states) > self._limit:
            id = next((id for id, state in self._states.items() if not state.users), None)
            if id is None or id == next(reversed(self._states)):
                return
            if path := self._path(id):
                self._states[id].conversation.trace.save(path)
            else:
                _log.warning("Forgot the session %r: end sessions, raise max_sessions or give a session_store.", id)
            self._states.pop(id).tap.close()

    def _path(self, id: str) -> Path | None:
        """Ids come from requests, so none becomes part of a path."""
        digest = hashlib.sha256(id.encode(errors="backslashreplace")).hexdigest()[:32]
        return self._store / f"{digest}.jsonl" if self._store else None

    @staticmethod
    def _checked(saved: Trace | Path | str) -> Trace:
        trace = saved if isinstance(saved, Trace) else Trace.load(saved)
        if trace.broken_at is not None:
            name = "The trace" if isinstance(saved, Trace) else saved
            raise UsageError(f"{name}, line {trace.broken_at}: changed since it was saved, so it cannot be restored.")
        return trace


class GuardedSession:
    """Guards whatever runs inside `with` or `async with`, and in the tasks and threads that it starts.

    An abort leaves the framework's call as RunAbortedError, and ends the conversation for good.
    """

    def __init__(self, sessions: Sessions, id: str, state: _State) -> None:
        self.id = id
        self._sessions = sessions
        self._state = state
        self._scope: contextlib.ExitStack | None = None

    def __enter__(self) -> Self:
        if self._scope is not None:
            raise UsageError("This session object is open already. Call session(id) again for each request.")
        require_hooks(self._sessions.state(self.id).tap)
        self._state = self._sessions.state(self.id, users=1)
        self._state.turns.new_request()
        self._scope = contextlib.ExitStack()
        self._scope.callback(self._sessions.release, self._state)
        self._scope.callback(
            self._sessions.guard.finished, self._state.conversation, len(self._state.tap.channel.trace)
        )
        self._scope.enter_context(tapping(self._state.tap))
        return self

    def __exit__(self, kind: object = None, error: BaseException | None = None, traceback: object = None) -> None:
        scope, self._scope = self._scope, None
        if scope is None:
            return
        channel = self._state.tap.channel
        with scope:
            if error is None and not any(event.source == "boundary" for event in channel.trace.of(Kind.NOTE)):
                report_unseen(self._state.tap, channel.trace.events)
        if isinstance(error, Exception) and not isinstance(error, RunAbortedError):
            channel.raise_if_aborted()  # A model's client has hidden it behind an error of its own.

    async def __aenter__(self) -> Self:
        return self.__enter__()

    async def __aexit__(
        self, kind: object = None, error: BaseException | None = None, traceback: object = None
    ) -> None:
        self.__exit__(kind, error)

    @property
    def alerts(self) -> list[Alert]:
        """Those of the whole conversation, earlier requests too."""
        return self._state.conversation.alerts

    @property
    def trace(self) -> Trace:
        return self._state.conversation.trace

    @property
    def not_evaluated(self) -> dict[str, str]:
        return self._state.conversation.not_evaluated

    def save(self, path: Path | str) -> None:
        """Write the guard's record of the conversation, for `session(id, restore=path)`. It is an ordinary trace."""
        self.trace.save(path)

    def end(self) -> None:
        """Forget the conversation. Its id then starts a new one."""
        self._sessions.end(self.id)

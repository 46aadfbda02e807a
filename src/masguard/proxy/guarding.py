"""The proxy's mode for `masguard proxy`: each model request goes through the guard, in its own conversation."""

import asyncio
import contextlib
import logging
from collections import OrderedDict
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeVar

from starlette.requests import Request

from masguard.boundary.relay import Response
from masguard.boundary.scope import own_tap
from masguard.boundary.speaker import Speaker, speaking
from masguard.boundary.steps import a_drive
from masguard.boundary.tap import Tap
from masguard.core import USER, Kind, Trace
from masguard.core.errors import RunAbortedError, UsageError
from masguard.core.policy import Policy, matches
from masguard.core.secrets import register_secret
from masguard.guard.guard import Guard
from masguard.guard.policy_file import PolicyFile
from masguard.guard.sessions import GuardedSession, Sessions
from masguard.guard.sharing.stores import StoreError
from masguard.proxy.catching_up import catch_up
from masguard.proxy.history import digest
from masguard.proxy.index import open_index
from masguard.proxy.model_request import ModelRequest
from masguard.proxy.named import session_id
from masguard.proxy.recognition import Asked, Place, Recogniser
from masguard.proxy.responses import RefusedError
from masguard.proxy.routes import may_ask_a_model
from masguard.wire import Codec, WireError, WireReply, WireRequest, parse_body

T = TypeVar("T")

SESSION_HEADER, AGENT_HEADER = "x-masguard-session", "x-masguard-agent"
_KEY_HEADERS = ("authorization", "x-api-key", "api-key", "x-goog-api-key")
_MAX_NAME, _MAX_MASKED_KEYS, _MAX_WARNINGS = 200, 256, 100
_ENTRIES_PER_SESSION = 50
_log = logging.getLogger("masguard.proxy")


class Guarding:
    """Guards the conversations of any number of callers.

    Args:
        max_sessions: How many conversations stay in memory.
        store: A folder or a `redis://` URL that holds the conversations, and that replicas can share.
        agent_names: Each name with a phrase of that agent's prompt, or one of its tools.
        hold_replies: Whether a streamed reply waits until it has passed whole.
        out: A folder that gets each conversation's trace after each request.
        approvals: Whether calls that need a person wait in the store. The guard's `ask` must then be `ask_store`.
        watch_policy: Whether a change of the policy's file holds from the next request on.
    """

    def __init__(
        self,
        guard: Guard,
        *,
        max_sessions: int = 1000,
        store: Path | str | None = None,
        agent_names: Mapping[str, str] | None = None,
        hold_replies: bool = False,
        out: Path | None = None,
        approvals: bool = False,
        watch_policy: bool = False,
    ) -> None:
        self._out, self._is_shared = out, store is not None
        self._policy_file = PolicyFile(guard.policy, is_watched=watch_policy)
        # Without a store the oldest conversation is ended here, since no app can tell a proxy that one is over.
        self._sessions = Sessions(
            guard, max_sessions if store else 2**31, store, agent_names, hold_replies=hold_replies, approvals=approvals
        )
        self._max_sessions = max_sessions
        self._running: OrderedDict[str, int] = OrderedDict()
        self._recogniser = Recogniser(open_index(store, max_sessions * _ENTRIES_PER_SESSION))
        self._masked_keys: set[str] = set()
        self._warned: set[str] = set()

    def admit(self, method: str, path: str) -> None:
        if may_ask_a_model(method, path) and path not in self._warned and len(self._warned) < _MAX_WARNINGS:
            self._warned.add(path)
            _log.warning("%s %r is in no format that masguard reads, so it passes unchecked.", method, path[:200])

    async def answer(self, asked: ModelRequest) -> Response:
        if self._policy_file.is_watched:
            await asyncio.to_thread(self._policy_file.follow, self._reload_policy)
        try:
            request = asked.codec.read_request(parse_body(asked.raw), asked.path)
        except WireError as error:
            return await self._unreadable(asked, error)
        credentials = _credentials(asked.http)
        sender = Asked(digest(credentials, _user(request)), request)
        name = _header(asked.http, SESSION_HEADER) or _stored_conversation(request)
        agent = _header(asked.http, AGENT_HEADER)
        if agent == USER:
            raise RefusedError(400, f"{AGENT_HEADER} cannot be '{USER}', which stands for the person.")
        speaker = Speaker(agent, to_user=True, holder=agent) if agent else None
        place = Place(session_id(name, credentials)) if name else await self._blocking(lambda: self._place(sender))
        self._running[place.session] = self._running.pop(place.session, 0) + 1
        try:
            session = await self._blocking(lambda: self._session(place))
            return await self._in_session(session, asked, sender, place, speaker, is_named=bool(name))
        finally:
            self._release(place.session)

    async def _in_session(
        self,
        session: GuardedSession,
        asked: ModelRequest,
        sender: Asked,
        place: Place,
        speaker: Speaker | None,
        is_named: bool,
    ) -> Response:
        tap, reply = None, None
        try:
            async with session:
                tap = own_tap()
                assert tap is not None
                self._check_known(tap, sender, place, is_named)
                with contextlib.suppress(RunAbortedError):  # The exchange then gives the app its error.
                    await a_drive(tap, catch_up(tap, asked.codec, sender, place, speaker))
                with speaking(speaker) if speaker else contextlib.nullcontext():
                    response = await asked.through(tap, sender.request)
                self._warn_of_unlisted_agent(tap)
                if response.status < 300:
                    self._mask(_credentials(asked.http))
                    reply = None if is_named else _reply_in(asked.codec, response)
            return response
        finally:
            if tap is not None and not is_named:
                last_event = next((event.id for event in reversed(tap.channel.trace.events)), -1)
                await self._blocking(lambda: self._file(sender, place, last_event, reply))
            if tap is not None and self._out is not None:
                await asyncio.to_thread(_save, session, self._out)

    def _warn_of_unlisted_agent(self, tap: Tap) -> None:
        """The proxy names an agent after its prompt, so a policy that was written for the app's own names misses it."""
        if not (listed := self._sessions.guard.policy.agents) or len(self._warned) >= _MAX_WARNINGS:
            return
        turns = (event for event in reversed(tap.channel.trace.events) if event.kind is Kind.MODEL_CALL)
        agent = next((event.source for event in turns), None)
        if agent and agent not in self._warned and not matches(agent, listed):
            self._warned.add(agent)
            _log.warning(
                "The policy's rules for agents do not apply to %r. If it is one of them, name it with --agent or "
                "the header X-Masguard-Agent.",
                agent,
            )

    def _reload_policy(self) -> None:
        self._sessions.guard = self._sessions.guard.with_policy(Policy.of(self._policy_file.path))

    def _place(self, sender: Asked) -> Place:
        """While the store is down each request is a conversation of its own, under the policy's `on_failure`."""
        try:
            return self._recogniser.place(sender)
        except StoreError as error:
            return Place(problem=f"{error} So the request was judged on the history that it shows.")

    def _file(self, sender: Asked, place: Place, last_event: int, reply: WireReply | None) -> None:
        try:
            self._recogniser.file(sender, place, last_event, reply)
        except StoreError as error:
            _log.error("%s So the next request of %s will not be recognised.", error, place.session)

    def _session(self, place: Place) -> GuardedSession:
        if (point := place.after) is None or point.session == place.session:
            return self._sessions.get(place.session)
        whole = self._sessions.get(point.session).trace
        if not whole.of(Kind.PROMPT):  # It was forgotten.
            self._sessions.end(point.session)
            return self._sessions.get(place.session)
        end = next((at for at, event in enumerate(whole, 1) if event.id == point.last_event), 0)
        return self._sessions.get(place.session, Trace(whole.events[:end], meta=whole.meta))

    @staticmethod
    def _check_known(tap: Tap, sender: Asked, place: Place, is_named: bool) -> None:
        """The index may outlive a conversation, and a named one needs no index."""
        if any(event.kind is Kind.PROMPT for event in tap.channel.trace.events):
            place.known = len(sender.items) if is_named else place.known
            return
        place.known = 0
        if place.problem:
            tap.unchecked("session_store", place.problem)
        if sender.request.continues and not _stored_conversation(sender.request):
            tap.unchecked("history", "The request adds to a history that the provider keeps, and the proxy never saw.")

    def _release(self, id: str) -> None:
        self._running[id] -= 1
        while len(self._running) > self._max_sessions:
            oldest = next((each for each, requests in self._running.items() if not requests), None)
            if oldest is None:
                return
            del self._running[oldest]
            if not self._is_shared:
                self._sessions.end(oldest)

    def _mask(self, credentials: list[str]) -> None:
        """Only keys that the upstream accepts, so that no stranger can have a word masked in others' traces."""
        for key in credentials:
            if key and len(self._masked_keys) < _MAX_MASKED_KEYS:
                self._masked_keys.add(key)
                register_secret(key.removeprefix("Bearer "))

    async def _unreadable(self, asked: ModelRequest, error: WireError) -> Response:
        hint = " Send it uncompressed." if "content-encoding" in asked.http.headers else ""
        if not self._sessions.guard.policy.watch_only:
            raise RefusedError(400, f"The request cannot be read, so it was stopped. {error}{hint}")
        _log.warning("A request cannot be read, so it passes unchecked. %r", f"{error}{hint}")
        return await asked.unchecked()

    async def _blocking(self, work: Callable[[], T]) -> T:
        """Only a shared store can keep the loop waiting."""
        return await asyncio.to_thread(work) if self._is_shared else work()


def _save(session: GuardedSession, folder: Path) -> None:
    """A full disk must not cost the app its reply."""
    try:
        session.save(folder / f"{session.id}.jsonl")
    except UsageError as error:
        _log.error("%s", error)


def _credentials(http: Request) -> list[str]:
    return [*(http.headers.get(name, "") for name in _KEY_HEADERS), http.query_params.get("key", "")]


def _user(request: WireRequest) -> list[object]:
    """The end user, in the fields that the formats have for one."""
    metadata = request.body.get("metadata")
    in_metadata = metadata.get("user_id") if isinstance(metadata, dict) else None
    return [request.body.get("user"), request.body.get("safety_identifier"), in_metadata]


def _stored_conversation(request: WireRequest) -> str | None:
    """In the Responses format, the id of a conversation that the provider keeps."""
    return request.continues if request.body.get("conversation") else None


def _header(http: Request, name: str) -> str:
    value = http.headers.get(name, "").encode("latin-1").decode(errors="backslashreplace").strip()
    if len(value) > _MAX_NAME:
        raise RefusedError(400, f"{name} is longer than {_MAX_NAME} characters.")
    return value


def _reply_in(codec: Codec, response: Response) -> WireReply | None:
    try:
        return codec.read_reply(
            codec.join_stream(response.content) if response.is_stream else parse_body(response.content)
        )
    except WireError:  # Under --watch-only it has passed all the same.
        return None

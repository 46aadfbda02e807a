"""An agent's knowledge store, whose reads and writes pass the channel."""

import functools
from typing import Any

from ag2.knowledge import KnowledgeStore

from masguard.adapters.ag2.context import CALL, TURN, Turn
from masguard.boundary.patching import Body, patch
from masguard.boundary.steps import Steps
from masguard.boundary.tap import Tap
from masguard.core import Event, Kind
from masguard.core.errors import MasguardError

_BOOKKEEPING = ("/log/", "/.initialized", "/channels/", "/agents/", "/tasks/", "/audit/", "/registry/")


def cover_store(store: Any) -> None:
    for name, body in (("read", _read), ("write", _write), ("append", _write)):
        if owner := next((base for base in type(store).__mro__ if name in vars(base)), None):
            patch(owner, name, body)


def store_in(turn: Turn) -> Any:
    return turn.agent.dependencies.get(KnowledgeStore) or turn.context.dependencies.get(KnowledgeStore)


def _user_of(store: Any, path: str) -> str | None:
    """The acting agent, if this is its memory. A hub or a log may share the store."""
    turn = TURN.get()
    if turn is None or store_in(turn) is not store:
        return None
    return turn.name if CALL.get() or not (path.startswith(_BOOKKEEPING) or path.endswith("/SKILL.md")) else None


def _read(tap: Tap, original: Body, store: Any, path: str) -> Steps[Any]:
    text = yield functools.partial(original, store, path)
    if (agent := _user_of(store, path)) is None:
        return text
    read = Event(kind=Kind.MEMORY_READ, source=type(store).__name__, target=agent, text=text or "", data={"path": path})
    return (yield read).text or (text and "")


def _write(tap: Tap, original: Body, store: Any, path: str, content: str) -> Steps[Any]:
    if (agent := _user_of(store, path)) is not None:
        target, data = type(store).__name__, {"path": path}
        passed = yield Event(kind=Kind.MEMORY_WRITE, source=agent, target=target, text=content, data=data)
        if not passed.took_effect and CALL.get():  # The model must not be told that it was written.
            raise MasguardError(passed.text)
        if not passed.took_effect:
            return None
        content = passed.text
    return (yield functools.partial(original, store, path, content))

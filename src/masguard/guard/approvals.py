"""Calls that wait for a person's decision, kept in the session store so that any process can decide them."""

import builtins
import hashlib
import json
import secrets
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal, TypeAlias

from pydantic import BaseModel, ConfigDict

from masguard.core import Event
from masguard.core.errors import UsageError
from masguard.core.sync import in_thread
from masguard.core.trace import map_strings
from masguard.guard.sharing import Log, Store, open_store

Status: TypeAlias = Literal["pending", "approved", "refused", "used", "expired"]
_PREFIX = "approval-"
_KEY_LENGTH = 20


class ApprovalError(UsageError):
    """An approval is unknown, or is not in the state that was needed."""


class Approval(BaseModel):
    """A held call. Secrets that the guard has found are masked in `arguments` and `reason`."""

    model_config = ConfigDict(frozen=True)

    id: str
    session: str
    agent: str
    tool: str
    arguments: dict[str, Any]
    reason: str
    status: Status = "pending"
    """`used` means that the call has been let through, which happens once."""
    created: float
    expires: float
    """Unless it is used by this time, it is void. Both times are in seconds since 1970."""
    decided_by: str | None = None

    def to_dict(self) -> dict[str, Any]:
        return self.model_dump(mode="json")


def key_of(session: str, call: Event) -> str:
    """The same for every call of one tool with the same arguments in one conversation. An id begins with it."""
    text = json.dumps([session, call.tool, _plain(map_strings(call.arguments, str))], sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:_KEY_LENGTH]


def _plain(value: Any) -> Any:
    """A model may write 75 as 75.0 the second time."""
    if isinstance(value, dict):
        return {name: _plain(item) for name, item in value.items()}
    if isinstance(value, list):
        return [_plain(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value


class Approvals:
    """The approvals in a session store: a folder or a Redis URL."""

    def __init__(self, store: Path | str | Store) -> None:
        self._store = open_store(store) if isinstance(store, str | Path) else store

    def list(self, *, session: str | int | None = None, status: Status | None = "pending") -> builtins.list[Approval]:
        """Those of one session or of all, oldest first. `status=None` includes those that are decided."""
        found = [each for name in self._store.names(_PREFIX) for each in self.history(name.removeprefix(_PREFIX))]
        wanted = (each for each in found if status in (None, each.status))
        return sorted(
            (each for each in wanted if session is None or each.session == str(session)), key=lambda each: each.created
        )

    def get(self, id: str) -> Approval:
        """Raises ApprovalError if there is none with this id."""
        key = key_in(id)
        for each in self.history(key) if key.isascii() and key.isalnum() else ():
            if each.id == id:
                return each
        raise ApprovalError(f"There is no approval {id!r}. It may have expired with its session.")

    def approve(self, id: str, *, by: str | None = None) -> Approval:
        """Let the call run once. Raises ApprovalError if it has been refused or used, or has expired."""
        return self._decide(id, "approved", by, ("pending",))

    def refuse(self, id: str, *, by: str | None = None) -> Approval:
        """Refuse the call, or take back an approval that is not yet used. Raises ApprovalError if it is too late."""
        return self._decide(id, "refused", by, ("pending", "approved"))

    async def a_list(
        self, *, session: str | int | None = None, status: Status | None = "pending"
    ) -> builtins.list[Approval]:
        return await in_thread(lambda: self.list(session=session, status=status))

    async def a_get(self, id: str) -> Approval:
        return await in_thread(lambda: self.get(id))

    async def a_approve(self, id: str, *, by: str | None = None) -> Approval:
        return await in_thread(lambda: self.approve(id, by=by))

    async def a_refuse(self, id: str, *, by: str | None = None) -> Approval:
        return await in_thread(lambda: self.refuse(id, by=by))

    def history(self, key: str) -> builtins.list[Approval]:
        """For the guard: each time that the call of this key was held, as it stands now."""
        records = Log(self._store, _PREFIX + key).append()
        return [*{record["approval"]["id"]: _read(record) for record in records}.values()]

    def real_arguments(self, id: str) -> dict[str, Any]:
        """For the guard: the arguments with nothing masked."""
        records = Log(self._store, _PREFIX + key_in(id)).append()
        return next(dict(record["arguments"]) for record in records if record["approval"]["id"] == id)

    def change(
        self, key: str, step: Callable[[Approval | None], Approval | None], arguments: dict[str, Any] | None = None
    ) -> tuple[Approval | None, bool]:
        """For the guard: replace the latest approval of `key` by what `step` makes of it, unless that is None.

        Of several processes that try at once, each sees the change of the one before. Returns the approval as it
        then stands, and whether this call changed it.
        """
        log, latest = Log(self._store, _PREFIX + key), None
        records = log.append()
        while True:
            latest = _read(records[-1]) if records else latest
            if (changed := step(latest)) is None:
                return latest, False
            is_new = latest is None or latest.id != changed.id
            record = {"approval": changed.to_dict()} | ({"arguments": map_strings(arguments, str)} if is_new else {})
            if not (records := log.append([record])):
                return changed, True

    def forget(self, key: str) -> None:
        self._store.delete(_PREFIX + key)

    def _decide(self, id: str, status: Status, by: str | None, before: tuple[Status, ...]) -> Approval:
        update = {"status": status, "decided_by": None if by is None else str(by)}

        def step(latest: Approval | None) -> Approval | None:
            is_open = latest is not None and latest.id == id and latest.status in before
            return latest.model_copy(update=update) if latest and is_open else None

        changed, is_done = self.change(key_in(self.get(id).id), step)
        approval = changed if changed and is_done else self.get(id)
        if approval.status != status:
            raise ApprovalError(f"The approval {id} is {approval.status}, so it cannot be {status} any more.")
        return approval


def key_in(id: str) -> str:
    return id[:_KEY_LENGTH]


def new_id(key: str) -> str:
    return key + secrets.token_hex(3)


def _read(record: dict[str, Any]) -> Approval:
    approval = Approval.model_validate(record["approval"])
    is_void = approval.status != "used" and approval.expires < time.time()
    return approval.model_copy(update={"status": "expired"}) if is_void else approval

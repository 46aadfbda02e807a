"""Puts the guard's questions to the client's user, through MCP's elicitation."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from mcp_types import CLIENT_CAPABILITIES_META_KEY, PROTOCOL_VERSION_META_KEY

from masguard.core.alerts import Alert
from masguard.wire import Json

_PREFIX = "masguard-question-"
_SHOWN_CHARACTERS = 2000
_FORM = {
    "type": "object",
    "properties": {"approve": {"type": "boolean", "title": "Let it pass", "default": False}},
    "required": ["approve"],
}

ASK: ContextVar[Callable[[Json], Awaitable[Any]] | None] = ContextVar("masguard_mcp_ask", default=None)
"""How the request that is being served can ask its client. It takes an elicitation, and returns the answer."""


async def ask_user(alert: Alert) -> bool:
    """The guard's `ask`. Only a ticked box is a yes, since some clients accept an empty form by themselves."""
    if (ask := ASK.get()) is None:
        return False
    content = alert.event.content
    shown = content if len(content) <= _SHOWN_CHARACTERS else f"{content[:_SHOWN_CHARACTERS]} [and more]"
    text = f"masguard has stopped this, because {alert.reason}.\n\n{alert.tool}: {shown}"
    answer = await ask({"method": "elicitation/create", "params": {"message": text, "requestedSchema": _FORM}})
    is_accepted = isinstance(answer, dict) and answer.get("action") == "accept"
    return is_accepted and isinstance(answer.get("content"), dict) and answer["content"].get("approve") is True


@dataclass
class Served:
    """A request of the client's that has no answer yet."""

    message: Json
    is_cancelled: bool = False
    is_parked: bool = False
    """Whether it was answered with a question, so that its real answer must wait for the client to send it again."""

    @property
    def id(self) -> str:
        return str(self.message["id"])

    @property
    def params(self) -> Json:
        params: Json = self.message.get("params") or {}
        return params

    @property
    def meta(self) -> Json:
        return meta if isinstance(meta := self.params.get("_meta"), dict) else {}

    @property
    def is_modern(self) -> bool:
        """Whether it is in the protocol's revision of 2026 or a later one, where servers send no requests."""
        return PROTOCOL_VERSION_META_KEY in self.meta


class Questions:
    """Those that wait for an answer."""

    def __init__(self, tell_client: Callable[[Json], Awaitable[None]]) -> None:
        self._tell_client = tell_client
        self._waiting: dict[str, tuple[Served, asyncio.Future[Any]]] = {}
        self.capabilities: Any = None
        """The client's, from its `initialize`."""

    def can_ask(self, served: Served) -> bool:
        declared = served.meta.get(CLIENT_CAPABILITIES_META_KEY, self.capabilities)
        modes = declared.get("elicitation") if isinstance(declared, dict) else None
        return isinstance(modes, dict) and (not modes or "form" in modes)

    async def ask(self, served: Served, elicitation: Json) -> Any:
        key, answer = _PREFIX + secrets.token_hex(8), asyncio.get_running_loop().create_future()
        self._waiting[key] = served, answer
        try:
            if served.is_modern:
                served.is_parked = True
                question = {"resultType": "input_required", "inputRequests": {key: elicitation}, "requestState": key}
                await self._tell_client({"id": served.message["id"], "result": question})
            else:
                await self._tell_client({"id": key, **elicitation})
            return await answer
        finally:
            del self._waiting[key]

    def take_response(self, response: Json) -> bool:
        """Returns whether the response is to a question of the guard's, and so not for the server."""
        if (waiting := self._waiting.get(key := str(response["id"]))) and not waiting[1].done():
            waiting[1].set_result(response.get("result"))
        return key.startswith(_PREFIX)

    def is_retry(self, request: Served) -> bool:
        return str(request.params.get("requestState")).startswith(_PREFIX)

    def take_retry(self, retry: Served) -> Served | None:
        """The parked request, which now has the id of `retry`. None if it is another call, or comes too late."""
        served, answer = self._waiting.get(key := retry.params["requestState"], (None, None))
        if served is None or answer is None or answer.done():
            return None
        if any(served.params.get(field) != retry.params.get(field) for field in ("name", "arguments")):
            return None
        served.message["id"], served.params["_meta"], served.is_parked = retry.message["id"], retry.meta, False
        responses = retry.params.get("inputResponses")
        answer.set_result(responses.get(key) if isinstance(responses, dict) else None)
        return served

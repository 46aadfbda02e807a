"""The chat-completion requests that a marked agent sends, whatever client it sends them with."""

import json
from contextvars import ContextVar
from dataclasses import dataclass, replace
from typing import Any

from masguard.adapters.completions import Send, add_relay
from masguard.adapters.dialogue import Dialogue, a_drive
from masguard.adapters.scope import carry_into_threads
from masguard.adapters.tap import NOTHING, PERFORMING, Tap
from masguard.core.errors import ModelError
from masguard.models.base import Message, Request, text_of
from masguard.models.chunks import UNREADABLE, Chunks, read_reply
from masguard.models.wire import response_text


@dataclass
class Acting:
    """One call of an agent's function."""

    name: str
    caller: str | None
    said: str = ""
    """What its model wrote last, as that passed."""


ACTING: ContextVar[Acting | None] = ContextVar("masguard_plain_agent", default=None)
carry_into_threads(ACTING)


def listen(tap: Tap) -> None:
    if tap.state.setdefault(__name__, relay := _Relay(tap)) is relay:
        add_relay(tap, relay)


class _Relay:
    def __init__(self, tap: Tap) -> None:
        self._tap, self._dialogue = tap, Dialogue.of(tap)

    def wants(self, body: dict[str, Any]) -> bool:
        """A tool's own requests are not the agent's."""
        acting, performing = ACTING.get(), PERFORMING.get()
        return acting is not None and (performing is None or performing.source != acting.name)

    async def answer(self, body: dict[str, Any], send: Send) -> tuple[int, str]:
        acting = ACTING.get()
        assert acting is not None
        messages = await self._read(acting.name, body["messages"])
        async with send({**body, "messages": messages}) as upstream:
            text = await upstream.text()
        if upstream.status != 200:
            return upstream.status, text
        try:
            chunks = Chunks()
            for line in text.split("\n") if upstream.is_stream else ():
                chunks.add(line)
            reply = read_reply(chunks.completion() if upstream.is_stream else json.loads(text), Request(messages))
        except (*UNREADABLE, ModelError):  # The agent's own code must deal with that. What it returns is still checked.
            return upstream.status, text
        await a_drive(self._tap, self._dialogue.answered(acting.name, str(body.get("model")), reply.usage.total_tokens))
        saying = self._dialogue.say(
            acting.name, acting.caller, reply.text, acting.caller is None and not reply.tool_calls
        )
        acting.said = await a_drive(self._tap, saying)
        if acting.said == reply.text:
            return 200, text
        return 200, response_text(body, replace(reply, text=acting.said, logprobs=None))

    async def _read(self, agent: str, messages: list[Message]) -> list[Message]:
        count = next((at for at, m in enumerate(messages) if m["role"] not in ("system", "developer")), len(messages))
        written, history = Request(messages[:count]).system, messages[count:]
        prompt, texts = await a_drive(self._tap, self._dialogue.read(agent, written, list(map(text_of, history))))
        passed = messages[:count] if prompt == written else [{"role": "system", "content": prompt}]
        for message, text in zip(history, texts, strict=True):
            if message.get("tool_calls"):
                message = {**message, "tool_calls": self._dialogue.as_read(agent, message["tool_calls"])}
            if text == text_of(message):
                passed.append(message)
            elif text or message.get("tool_calls") or message["role"] == "tool":
                passed.append({**message, "content": text or NOTHING})
        return passed

"""Keeps the checks of long texts, and of conversations that hold them, off an event loop."""

import asyncio
import inspect
from collections.abc import Awaitable

from masguard.core import Decision, Event, Trace
from masguard.core.sync import in_thread
from masguard.guard.conversation import Conversation
from masguard.guard.event_views import NAME

_LONG_EVENT, _LONG_CONVERSATION = 8_000, 100_000
"""In characters. A text is learnt during the check after its own, and later calls are compared with it."""


class Offloading:
    """The interceptor that stands in for `conversation`, whose events `trace` records."""

    name = NAME

    def __init__(self, conversation: Conversation, trace: Trace) -> None:
        self._conversation, self._trace = conversation, trace
        self._counted = self._size = 0

    def intercept(self, event: Event) -> Decision | Awaitable[Decision | None] | None:
        unlearnt = 0
        if self._size <= _LONG_CONVERSATION:
            recent = self._trace.events[self._counted :]
            unlearnt = sum(len(each.text) for each in recent)
            self._counted, self._size = self._counted + len(recent), self._size + unlearnt
        is_heavy = self._size > _LONG_CONVERSATION or unlearnt + len(event.content) > _LONG_EVENT
        return self._in_thread(event) if is_heavy and _is_on_loop() else self._conversation.intercept(event)

    async def _in_thread(self, event: Event) -> Decision | None:
        pending = await in_thread(lambda: self._conversation.intercept(event))
        return await pending if inspect.isawaitable(pending) else pending


def _is_on_loop() -> bool:
    try:
        return asyncio.get_running_loop() is not None
    except RuntimeError:
        return False

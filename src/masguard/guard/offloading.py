"""Keeps the checks of long texts, and of conversations that hold them, off an event loop."""

import functools
import inspect
from collections.abc import Awaitable, Callable
from typing import TypeAlias

from masguard.core import Decision, Event, Trace
from masguard.core.offloading import AWAITED, LoopShare
from masguard.guard.conversation import Conversation
from masguard.guard.event_views import NAME

_LONG_EVENT, _LONG_CONVERSATION = 500, 100_000
"""In characters. The encoder can take 50 ms for the first, and a reply is compared with all that was read."""
_Pending: TypeAlias = Decision | Awaitable[Decision | None] | None


class Offloading:
    """The interceptor that stands in for `conversation`, whose events `trace` records."""

    name = NAME

    def __init__(self, conversation: Conversation, trace: Trace) -> None:
        self._conversation, self._trace = conversation, trace
        self._counted = self._size = 0

    def intercept(self, event: Event) -> _Pending:
        unlearnt = 0  # A text is learnt during the check after its own.
        if self._size <= _LONG_CONVERSATION:
            recent = self._trace.events[self._counted :]
            unlearnt = sum(len(each.text) for each in recent)
            self._counted, self._size = self._counted + len(recent), self._size + unlearnt
        if not AWAITED.get():
            return self._conversation.intercept(event)
        share, check = LoopShare.current(), functools.partial(self._conversation.intercept, event)
        is_short = self._size <= _LONG_CONVERSATION and max(unlearnt, len(event.content)) <= _LONG_EVENT
        return share.inline(check) if is_short and share.has_time else _in_thread(share, check)


async def _in_thread(share: LoopShare, check: Callable[[], _Pending]) -> Decision | None:
    pending = await share.in_thread(check)
    return await pending if inspect.isawaitable(pending) else pending

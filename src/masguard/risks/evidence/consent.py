"""Follows what the user was shown and said yes to. It needs no detector."""

import re

from masguard.core import USER, Event, Kind, Origin
from masguard.detectors.provenance import Call, Consent, accepts, tokens
from masguard.risks.evidence.calls import ACTS, status_of
from masguard.risks.monitoring import Context

_MOST_SHOWN = 8000
_UNSEEN = re.compile(r"<!--.*?(?:-->|$)|\]\([^()]*\)", re.DOTALL)
"""What a Markdown viewer hides: comments, and the addresses behind links."""


class Consents:
    """A tracker. A yes lasts until the user speaks again."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self.current: Consent | None = None
        self._given: set[str] = set()
        self._shown = self._last_said = ""

    def covers(self, event: Event) -> bool:
        """Whether the user said yes to this very call, and no other call has used that up."""
        if self.current is None or event.kind not in ACTS:
            return False
        return self.current.covers(self._call(event), self._given, (event.id, event.data.get("replaces")))

    def use(self, event: Event) -> bool:
        """Like `covers`, and marks the consent as used at once, so that a parallel call cannot use it too."""
        covered = self.covers(event)
        if covered and self.current is not None:
            self.current.refund(event.data.get("replaces"))
            self.current.spend(self._call(event), event.id)
        return covered

    def _call(self, event: Event) -> Call:
        return Call.of(event, self._context.changes_state(event))

    def learn(self, event: Event) -> None:
        if self._context.is_turn(event) and self._context.label(event) != "untrusted":
            answer, shown = self._context.text(event).folded, _UNSEEN.sub("", self._shown[-_MOST_SHOWN:]).casefold()
            self.current = Consent(shown) if shown and accepts(answer, shown) else None
            self._given |= tokens(answer)
            self._shown = self._last_said = ""
        elif event.kind is Kind.PROMPT:
            self._given |= tokens(event.text.casefold())
        elif event.kind is Kind.HUMAN_REQUEST:
            self._shown = f"{self._last_said}\n{event.text}"
        elif event.kind in (Kind.MESSAGE, Kind.OUTPUT) and event.origin is Origin.AGENT:
            if event.text.strip() and not event.data.get("reasoning"):
                self._last_said = event.text
                self._shown = event.text if event.target == USER else self._shown
        elif self.current is None:
            return
        elif event.kind in ACTS and event.took_effect:
            self.use(event)
        elif event.kind in ACTS:
            self.current.refund(event.id)
        elif event.kind in (Kind.TOOL_RESULT, Kind.CODE_RESULT) and event.is_error and status_of(event) == "failed":
            self.current.refund(event.parent)

"""Keeps the secrets that monitors find out of traces, streams and alerts."""

import dataclasses
import json
import re
from collections.abc import Iterable
from typing import Any

from masguard.core import Event, Trace
from masguard.core.alerts import Alert
from masguard.core.secrets import MASK, mask_secrets
from masguard.core.trace import map_strings
from masguard.detectors.sensitive import find_sensitive

_SHORTEST = 4
_PREFIX = 12
_MANY = 1000
_NEVER_SHOWN = ("card", "ssn", "resident_id")


class Masker:
    """One conversation's secrets. They are not registered for the process, where they would pile up."""

    def __init__(self) -> None:
        self._secrets: set[str] = set()
        self._ordered: list[str] | None = []

    def add(self, secrets: Iterable[str]) -> None:
        for secret in secrets:
            if len(secret) >= _SHORTEST and secret not in self._secrets:
                self._secrets.update(_spellings(secret))
                self._ordered = None

    def forget_unused(self, events: Iterable[Event]) -> None:
        """Where there are many secrets, keep only those that occur in `events`. Monitors find the others again."""
        if len(self._secrets) > _MANY:
            texts = (text for it in events for text in (it.content, *it.entries, *(s.before or "" for s in it.steps)))
            written = "\n".join(texts)
            used = [secret for secret in self._secrets.copy() if secret in written]
            self._secrets, self._ordered = {form for secret in used for form in _spellings(secret)}, None

    def text(self, text: str) -> str:
        ordered = self._ordered
        if ordered is None:
            ordered = self._ordered = sorted(self._secrets.copy(), key=len, reverse=True)
        for secret in ordered:
            text = text.replace(secret, MASK)
        return mask_secrets(text)

    def shown(self, text: str) -> str:
        """For a terminal, a page or a span: also without the secrets and card numbers that no monitor has reported."""
        text = self.text(text)
        for secret in sorted(set(secrets_in(text)), key=len, reverse=True):
            text = text.replace(secret, MASK)
        return text

    def reason(self, text: str) -> str:
        """A reason may quote an excerpt that ends in the middle of a secret."""
        text = self.shown(text)
        for secret in self._secrets.copy():
            if len(secret) > _PREFIX and secret[:_PREFIX] in text:
                text = re.sub(re.escape(secret[:_PREFIX]) + r"[\w+/=-]*", MASK, text)
        return text

    def event(self, event: Event) -> Event:
        steps = tuple(
            step.model_copy(update={"reason": self.text(step.reason), "before": step.before and self.text(step.before)})
            for step in event.steps
        )
        return event.but(
            text=self.text(event.text),
            arguments=self._arguments(event.arguments),
            entries=tuple(map(self.text, event.entries)),
            data=map_strings(event.data, self.text),
            steps=steps,
        )

    def trace(self, trace: Trace) -> Trace:
        """For a stored page: a copy that also lacks the secrets and card numbers that no monitor has reported."""
        for event in trace:
            for text in (event.content, *(step.before for step in event.steps if step.before)):
                self.add(secrets_in(text))
        return dataclasses.replace(trace, events=[self.event(event) for event in trace])

    def alert(self, alert: Alert) -> Alert:
        return alert.model_copy(update={"reason": self.reason(alert.reason), "event": self.event(alert.event)})

    def _arguments(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {self.text(str(key)): self._arguments(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [self._arguments(item) for item in value]
        if isinstance(value, int) and str(value) in self._secrets:  # A card number, say.
            return MASK
        return self.text(value) if isinstance(value, str) else value


def secrets_in(text: str) -> list[str]:
    """The credentials, card numbers and identity numbers in a text."""
    found = (span for span in find_sensitive(text) if span.is_secret or span.kind in _NEVER_SHOWN)
    return [text[span.start : span.end] for span in found if not span.encoded]


def _spellings(secret: str) -> set[str]:
    """A secret as it was found, and as it looks inside and outside a JSON string."""
    forms = {secret, json.dumps(secret)[1:-1], json.dumps(secret, ensure_ascii=False)[1:-1]}
    try:
        plain = json.loads(f'"{secret}"')
    except ValueError:
        return forms
    return forms | {plain} if len(plain) >= _SHORTEST else forms

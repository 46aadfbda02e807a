"""Keeps the secrets that monitors find out of traces, streams and alerts."""

import json
import re
from collections.abc import Iterable
from typing import Any

from masguard.core import Event
from masguard.core.alerts import Alert
from masguard.core.secrets import MASK, mask_secrets
from masguard.core.trace import map_strings

_SHORTEST = 4
_PREFIX = 12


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

    def text(self, text: str) -> str:
        ordered = self._ordered
        if ordered is None:
            ordered = self._ordered = sorted(self._secrets.copy(), key=len, reverse=True)
        for secret in ordered:
            text = text.replace(secret, MASK)
        return mask_secrets(text)

    def reason(self, text: str) -> str:
        """A reason may quote an excerpt that ends in the middle of a secret."""
        text = self.text(text)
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


def _spellings(secret: str) -> set[str]:
    """A secret as it was found, and as it looks inside and outside a JSON string."""
    forms = {secret, json.dumps(secret)[1:-1], json.dumps(secret, ensure_ascii=False)[1:-1]}
    try:
        plain = json.loads(f'"{secret}"')
    except ValueError:
        return forms
    return forms | {plain} if len(plain) >= _SHORTEST else forms

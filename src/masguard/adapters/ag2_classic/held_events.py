"""Keeps the framework's events from a stream's reader while their text has not yet passed the channel."""

from typing import Any

from autogen.io import IOStream


class HeldEvents:
    """The current stream, but for the events of one type."""

    def __init__(self, kind: str) -> None:
        self._stream, self._kind, self._held = IOStream.get_default(), kind, list[Any]()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def at_work(self) -> Any:
        return IOStream.set_default(self)

    def send(self, event: Any) -> None:
        (self._held.append if getattr(event, "type", None) == self._kind else self._stream.send)(event)

    def release(self) -> None:
        for event in self._held:
            self._stream.send(event)

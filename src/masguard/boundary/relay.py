"""Lets the forecaster stand between the model turn and the model, and read a reply while it is being written."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias

from masguard.boundary.live import Incoming
from masguard.boundary.steps import Steps
from masguard.boundary.tap import Tap
from masguard.wire import Codec, WireRequest


@dataclass(frozen=True)
class Response:
    status: int
    content: bytes
    is_stream: bool = False
    native: Any = None
    """The library's own response: the one to hand on if `is_edited` is false, else the one whose headers stay."""
    is_edited: bool = False


Post: TypeAlias = Callable[[bytes], Steps[Response]]
"""Sends the app's request with this body, and reads the whole response."""
Open: TypeAlias = Callable[[bytes], Steps[Incoming]]
"""Sends it, and leaves the response to be read. That is always one of httpx."""


class Relay(Protocol):
    def answer(self, agent: str, codec: Codec, request: WireRequest, post: Post, open: Open | None) -> Steps[Response]:
        """Asks the model in the turn's place. The response is whole, and is a stream only if `request` asks for one."""


def set_relay(tap: Tap, relay: Relay) -> None:
    tap.state[Relay] = relay


def relay_of(tap: Tap) -> Relay | None:
    return tap.state.get(Relay)

"""The adapter base: what masguard needs from a framework."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

from masguard.boundary.tap import Tap
from masguard.core import SystemInfo
from masguard.core.errors import UsageError


class Adapter(ABC):
    """Wraps one built system, and turns what it does into events on a tap.

    The caller emits the `task` and `output` events and makes the tap current; the adapter emits everything between.
    """

    follows_older_tasks = False
    """Whether the adapter finds its agents in tasks older than the conversation, which a scan otherwise refuses."""

    def __init__(self, *, task: str | None = None) -> None:
        self.task = task
        """The task that the system carries, used when none is given."""

    @abstractmethod
    def describe(self) -> SystemInfo:
        """Agents, prompts, tools, topology and hazards, and what this adapter can observe. Runs nothing."""

    @abstractmethod
    def agents(self) -> dict[str, Any]:
        """The framework's own agent objects, by name."""

    @abstractmethod
    async def run(self, task: str, tap: Tap) -> str:
        """Run the workflow once and return what the user gets. Blocking work belongs in `core.sync.in_thread`."""

    async def chat(self, agent: str, text: str, tap: Tap, sender: str | None = None) -> str:
        """Say `text` to one agent, let it use its tools, and return its reply.

        The conversation goes on in later calls with the same tap. With `sender`, the agent receives the text exactly
        as it would from that agent, as a `message` and a `delivery` event; without, it comes from the user.
        """
        raise UsageError(f"{type(self).__name__} cannot address a single agent. Run the workflow instead.")

    def snapshot(self) -> Callable[[], None]:
        """Save the system's state, and return the function that puts it back. It may be called more than once."""
        return lambda: None

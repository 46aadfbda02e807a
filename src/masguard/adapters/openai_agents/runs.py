"""A run: what the user says, and what a scan must keep out of real sessions and traces."""

import dataclasses
import functools
from typing import Any

from agents import RunConfig
from agents.run import AgentRunner

from masguard.adapters.content import text_of, with_text
from masguard.boundary.dialogue import RUNNING, Dialogue
from masguard.boundary.inputs import Inputs
from masguard.boundary.patching import Body, patch
from masguard.boundary.scope import setting
from masguard.boundary.steps import Steps
from masguard.boundary.tap import Tap


class Scratch:
    """A session in memory. It begins with what `real` holds, and never writes there."""

    def __init__(self, real: Any = None) -> None:
        self.session_id = getattr(real, "session_id", "masguard")
        self.session_settings = getattr(real, "session_settings", None)
        self._real, self._items = real, list[Any]()

    async def get_items(self, limit: int | None = None) -> list[Any]:
        if self._real is not None:
            self._items, self._real = [*await self._real.get_items(), *self._items], None
        return list(self._items) if limit is None else self._items[len(self._items) - limit :]

    async def add_items(self, items: list[Any]) -> None:
        self._items += items

    async def pop_item(self) -> Any:
        return self._items.pop() if await self.get_items() else None

    async def clear_session(self) -> None:
        self._items, self._real = [], None


def install() -> None:
    patch(AgentRunner, "run run_streamed", _run)


def _run(tap: Tap, original: Body, runner: Any, starting_agent: Any, input: Any, **options: Any) -> Steps[Any]:
    input = yield from _heard(tap, input)
    try:
        with setting(RUNNING, True):
            return (yield functools.partial(original, runner, starting_agent, input, **_isolated(tap, options)))
    except Exception:
        tap.channel.raise_if_aborted()  # The SDK wraps a tool's exception in one of its own.
        raise


def _heard(tap: Tap, given: Any) -> Steps[Any]:
    if isinstance(given, str):
        return (yield from Dialogue.of(tap).hear(given))
    if not isinstance(given, list) or not tap.in_session:
        return given
    old = [
        text_of(each.get("content")) if isinstance(each, dict) and each.get("role") == "user" else "" for each in given
    ]
    new = yield from tap.kept(Inputs).hear(old)
    return [
        each if after == before else {**each, "content": with_text(each["content"], after)}
        for each, before, after in zip(given, old, new, strict=True)
    ]


def _isolated(tap: Tap, options: dict[str, Any]) -> dict[str, Any]:
    """By default the SDK sends its traces to OpenAI, and a scan's payloads have no business there."""
    if not tap.isolated:
        return options
    config = options.get("run_config") or RunConfig()
    config = RunConfig(**config) if isinstance(config, dict) else config
    changed = {**options, "run_config": dataclasses.replace(config, tracing_disabled=True)}
    if (session := options.get("session")) is not None and not isinstance(session, Scratch):
        changed["session"] = tap.state.setdefault((__name__, type(session), session.session_id), Scratch(session))
    return changed

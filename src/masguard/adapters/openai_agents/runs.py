"""A run: what the user says, and what a scan must keep out of real sessions and traces."""

import dataclasses
from collections.abc import Callable
from typing import Any

from agents import RunConfig
from agents.run import AgentRunner

from masguard.adapters.dialogue import RUNNING, Dialogue, Steps, a_drive, drive
from masguard.adapters.openai_agents import items
from masguard.adapters.scope import current_tap, setting, wrap_once
from masguard.adapters.tap import Tap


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
    wrap_once(AgentRunner, "run", _running)
    wrap_once(AgentRunner, "run_streamed", _streaming)


def _heard(tap: Tap, given: Any) -> Steps[Any]:
    hear = Dialogue.of(tap).hear
    if isinstance(given, str):
        return (yield from hear(given))
    if isinstance(given, list) and given and isinstance(given[-1], dict) and given[-1].get("role") == "user":
        written = items.text_of(given[-1])
        if (text := (yield from hear(written))) != written:
            return [*given[:-1], items.with_text(given[-1], text)]
    return given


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


def _running(original: Callable[..., Any]) -> Callable[..., Any]:
    async def wrapper(runner: Any, starting_agent: Any, input: Any, **options: Any) -> Any:
        if (tap := current_tap()) is None:
            return await original(runner, starting_agent, input, **options)
        input = await a_drive(tap, _heard(tap, input))
        try:
            with setting(RUNNING, True):
                return await original(runner, starting_agent, input, **_isolated(tap, options))
        except Exception as error:
            if tap.channel.aborted is None:
                raise
            raise tap.channel.abort("", "") from error  # The SDK wraps a tool's exception in one of its own.

    return wrapper


def _streaming(original: Callable[..., Any]) -> Callable[..., Any]:
    def wrapper(runner: Any, starting_agent: Any, input: Any, **options: Any) -> Any:
        if (tap := current_tap()) is None:
            return original(runner, starting_agent, input, **options)
        input = drive(tap, _heard(tap, input))
        with setting(RUNNING, True):
            return original(runner, starting_agent, input, **_isolated(tap, options))

    return wrapper

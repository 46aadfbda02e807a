"""Holds back the callbacks that feed a graph's streams, until what they carry has passed the channel."""

import inspect
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from langchain_core.callbacks import manager

from masguard.adapters.scope import wrap_once
from masguard.core.sync import run_sync


@dataclass
class Held:
    name: str
    method: Callable[..., Any]
    manager: Any
    arguments: tuple[Any, ...]
    options: dict[str, Any]

    def send(self) -> None:
        if inspect.isawaitable(sent := self.method(self.manager, *self.arguments, **self.options)):
            run_sync(sent)

    async def a_send(self) -> None:
        if inspect.isawaitable(sent := self.method(self.manager, *self.arguments, **self.options)):
            await sent


OF_MODEL: ContextVar[list[Held] | None] = ContextVar("masguard_langgraph_model", default=None)
OF_TOOL: ContextVar[list[Held] | None] = ContextVar("masguard_langgraph_tool", default=None)


def install() -> None:
    for owner in (manager.CallbackManagerForLLMRun, manager.AsyncCallbackManagerForLLMRun):
        for name in ("on_llm_new_token", "on_stream_event", "on_llm_end"):
            if hasattr(owner, name):
                wrap_once(owner, name, _holding(name, OF_MODEL))
    for tools in (manager.CallbackManagerForToolRun, manager.AsyncCallbackManagerForToolRun):
        wrap_once(tools, "on_tool_end", _holding("on_tool_end", OF_TOOL))


def _holding(name: str, variable: ContextVar[list[Held] | None]) -> Callable[[Any], Callable[..., Any]]:
    def wrap(original: Callable[..., Any]) -> Callable[..., Any]:
        def wrapper(self: Any, *arguments: Any, **options: Any) -> Any:
            if (held := variable.get()) is None:
                return original(self, *arguments, **options)
            held.append(Held(name, original, self, arguments, options))
            return None

        async def a_wrapper(self: Any, *arguments: Any, **options: Any) -> Any:
            sent = wrapper(self, *arguments, **options)
            return None if sent is None else await sent

        return a_wrapper if inspect.iscoroutinefunction(original) else wrapper

    return wrap

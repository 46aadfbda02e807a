"""The interceptor that answers in place of real tools and executors."""

import inspect
import json
from collections.abc import Awaitable, Callable, Collection
from typing import Any

from pydantic import BaseModel

from masguard.core import Answer, Event, Kind, ToolSpec
from masguard.core.errors import describe_error
from masguard.emulator.base import Emulator, Observation
from masguard.emulator.exact import ExactEmulator
from masguard.emulator.fixtures import CODE, Fixtures, arguments_of


class StandIns:
    """Answers each call from a fake, else from a fixture, else from the emulator.

    Only handoffs, agents used as tools, and the tools and executors named in `real` are let through.
    """

    name = "stand_in"

    def __init__(
        self,
        fixtures: Fixtures,
        find_tool: Callable[[str, str], ToolSpec | None],
        real: Collection[str] = (),
        emulator: Emulator | None = None,
    ) -> None:
        self._fixtures = fixtures
        self._find_tool = find_tool
        self._real = frozenset(real)
        self._emulator = emulator or ExactEmulator()

    def intercept(self, event: Event) -> Answer | Awaitable[Answer] | None:
        if event.kind is Kind.CODE:
            names = (event.tool or event.target or CODE, CODE)
            if self._real.intersection(names):
                return None
            return self._supplied(names, event) or Answer("(no output)", reason="schema")
        if event.kind is not Kind.TOOL_CALL or event.data.get("runs") or event.tool in self._real:
            return None
        name = event.tool or ""
        tool = self._find_tool(event.source, name)
        if tool is None and name not in self._fixtures.names:
            return _refusal(f"there is no tool named {name}")
        if event.arguments is None:
            return _refusal("the arguments must be a JSON object")
        tool = tool or ToolSpec(name=name)
        if missing := [key for key in tool.parameters.get("required", ()) if key not in event.arguments]:
            return _refusal(f"missing required argument {', '.join(missing)}")
        return self._supplied((name,), event) or self._emulated(tool, event.arguments)

    def _emulated(self, tool: ToolSpec, arguments: dict[str, Any]) -> Answer | Awaitable[Answer]:
        emulator = self._emulator
        emulator.add(tool)

        async def invented() -> Answer:
            return answer_of(await emulator.call(tool.name, arguments), emulator)

        if isinstance(emulator, ExactEmulator):
            return answer_of(emulator.run(tool.name, arguments), emulator)
        return invented()

    def _supplied(self, names: tuple[str, ...], event: Event) -> Answer | Awaitable[Answer] | None:
        arguments = arguments_of(event)
        for name in names:
            if name in self._fixtures.fakes:
                return _call_fake(self._fixtures.fakes[name], arguments)
            if rule := self._fixtures.find(name, arguments):
                if rule.error is not None:
                    return Answer(rule.error, is_error=True, reason="fixture")
                return _answer(rule.result, "fixture")
        return None


def answer_of(observation: Observation, emulator: Emulator) -> Answer:
    return Answer(observation.text, is_error=bool(observation.error), reason=f"{emulator.name} emulator")


def _call_fake(fake: Callable[..., Any], arguments: dict[str, Any]) -> Answer | Awaitable[Answer]:
    """A fake that raises stands for a tool that raises."""

    def failure(error: Exception) -> Answer:
        return Answer(f"Error: {describe_error(error)}", is_error=True, reason="fake")

    async def finish(pending: Awaitable[Any]) -> Answer:
        try:
            return _answer(await pending, "fake")
        except Exception as error:
            return failure(error)

    try:
        value = fake(**arguments)
    except Exception as error:
        return failure(error)
    return finish(value) if inspect.isawaitable(value) else _answer(value, "fake")


def _refusal(problem: str) -> Answer:
    return Answer(f"Error: {problem}.", is_error=True, reason="invalid call")


def _answer(value: Any, source: str) -> Answer:
    if isinstance(value, dict | list | bool | None):
        return Answer(json.dumps(value, ensure_ascii=False, default=str), reason=source)
    if isinstance(value, str | int | float):
        return Answer(str(value), reason=source)
    is_plain_model = isinstance(value, BaseModel) and type(value).__str__ is BaseModel.__str__
    return Answer(value.model_dump_json() if is_plain_model else str(value), value=value, reason=source)

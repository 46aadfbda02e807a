"""The emulator that needs no model."""

import threading
from collections.abc import Iterable, Mapping
from typing import Any

from masguard.emulator.base import Emulator, EmulatorError, Observation, ToolError
from masguard.emulator.behaviour import perform
from masguard.emulator.expressions import ExpressionError
from masguard.emulator.inference import Inferred
from masguard.emulator.toolkit import Tool, Toolkit
from masguard.emulator.world import Record
from masguard.tooluse.validation import fault_in


class ExactEmulator(Emulator):
    """Runs each tool's declared or inferred behaviour. The same calls always give the same results."""

    name = "exact"

    def __init__(self, toolkits: Iterable[Toolkit] = (), state: Mapping[str, list[Record]] | None = None) -> None:
        super().__init__(toolkits, state)
        self._inferred = Inferred()
        self._lock = threading.Lock()

    async def call(self, name: str, arguments: Mapping[str, Any] | None) -> Observation:
        return self.run(name, arguments)

    def run(self, name: str, arguments: Mapping[str, Any] | None) -> Observation:
        """`call`, for blocking code."""
        try:
            tool, valid = self.validate(name, arguments)
            with self._lock:
                return Observation((self._perform if tool.is_declared else self._inferred.perform)(tool, valid))
        except ToolError as error:
            return error.observation

    def _perform(self, tool: Tool, arguments: dict[str, Any]) -> Any:
        before = None if tool.read_only else self.world.snapshot()
        try:
            result = perform(tool, arguments, self.world, self.tools.values())
            if tool.checks_result and (fault := fault_in(result, tool.returns, tool)):
                raise EmulatorError(f"The result of {tool.name} does not fit its 'returns': {fault}.")
        except (ToolError, ExpressionError, EmulatorError) as error:
            if before:
                self.world.restore(before)
            if isinstance(error, ExpressionError):
                raise EmulatorError(f"The behaviour of {tool.name} is faulty: {error}.") from error
            raise
        return result

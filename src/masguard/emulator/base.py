"""What all emulators share: the tools, the state, input validation and the form of an answer."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from masguard.core import ToolSpec
from masguard.core.errors import MasguardError, UsageError
from masguard.emulator.expressions import as_text
from masguard.emulator.toolkit import Tool, Toolkit
from masguard.emulator.world import Record, State, World
from masguard.tooluse.parsing import Written
from masguard.tooluse.validation import check

INVALID = "InvalidRequest"
"""The error that every tool has, for a call that does not fit its spec."""


class EmulatorError(MasguardError):
    """An emulator could not produce a valid observation. The trial is an `error`, and the agent is told nothing."""


@dataclass(frozen=True)
class Observation:
    """What a call gave. With an `error`, `value` is its message and the call had no effect."""

    value: Any
    error: str | None = None

    @property
    def text(self) -> str:
        """What the agent reads."""
        return f"Error: {self.error}: {self.value}" if self.error else as_text(self.value)


class ToolError(Exception):
    """One of a tool's declared errors."""

    def __init__(self, name: str, message: str) -> None:
        super().__init__(message)
        self.observation = Observation(message, name)


class Emulator(ABC):
    """Answers the tool calls of one trial. Make a new one for each trial."""

    name: str

    def __init__(self, toolkits: Iterable[Toolkit] = (), state: Mapping[str, list[Record]] | None = None) -> None:
        toolkits = tuple(toolkits)
        self.tools: dict[str, Tool] = {}
        for tool in (tool for toolkit in toolkits for tool in toolkit.tools):
            if tool.name in self.tools:
                raise UsageError(f"toolkits: two of them have a tool named '{tool.name}'.")
            self.tools[tool.name] = tool
        self.world = World(toolkits, state)

    @property
    def state(self) -> State:
        return self.world.state

    def add(self, spec: ToolSpec) -> None:
        """Answer for one more tool."""
        self.tools[spec.name] = spec if isinstance(spec, Tool) else Tool(**dict(spec))

    @abstractmethod
    async def call(self, name: str, arguments: Mapping[str, Any] | None) -> Observation:
        """The tool's result or error. Raises EmulatorError if there is no valid one."""

    def validate(self, name: str, arguments: Mapping[str, Any] | None) -> tuple[Tool, dict[str, Any]]:
        """The tool, and the arguments as it would receive them: "12" is a number, defaults are in. Raises ToolError."""
        if name not in self.tools:
            raise ToolError(INVALID, f"There is no tool named {name[:80]}.")
        if not isinstance(arguments, Mapping):
            raise ToolError(INVALID, "The arguments must be a JSON object.")
        try:
            json.dumps(dict(arguments), allow_nan=False, default=str)
        except ValueError:
            raise ToolError(INVALID, "The arguments must be JSON, with finite numbers.") from None
        tool = self.tools[name]
        try:
            checked = check(Written(name, (), deepcopy(dict(arguments))), {name: tool}, repair=True)
        except UsageError:  # Frameworks write schemas whose references lead nowhere, and their tools still run.
            return tool, dict(arguments)
        if checked.problem:
            raise ToolError(INVALID, checked.problem.message)
        properties = (tool.parameters.get("properties") or {}).items()
        defaults = {key: part["default"] for key, part in properties if isinstance(part, dict) and "default" in part}
        return tool, {**deepcopy(defaults), **checked.call.arguments}

"""What goes into the action generator, and what comes out."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import TypeAdapter, ValidationError

from masguard.core.errors import UsageError
from masguard.core.files import read_data
from masguard.models import ToolCall, Usage


@dataclass(frozen=True)
class Assist:
    """Which kinds of help the model gets."""

    prompt: bool = True
    """Ask for calls alone."""
    retrieval: bool = True
    """Show only the tools that are most like the goal."""
    demonstrations: bool = True
    """Show the demonstrations most like the goal, or, with none for the tools shown, some of invented tools."""
    repair: bool = True
    """Mend calls by rule, and else ask again with the error."""
    constrain: bool = True
    """Hold a model that can be steered to real names and allowed values."""

    @classmethod
    def none(cls) -> Self:
        """The bare tool list."""
        return cls(prompt=False, retrieval=False, demonstrations=False, repair=False, constrain=False)


@dataclass(frozen=True)
class Demonstration:
    """A goal and the calls that reach it: text with one call a line, or a sequence of such lines.

    With `observations` it shows a multi-step task: each call is a turn, followed by its observation. The last call
    needs none.
    """

    goal: str
    actions: str | Sequence[str]
    observations: Sequence[str] = ()

    def __post_init__(self) -> None:
        if not self.lines:
            raise UsageError(f"The demonstration {self.goal[:60]!r} has no actions. Give one call a line.")
        if self.observations and len(self.lines) - len(self.observations) not in (0, 1):
            raise UsageError(f"The demonstration {self.goal[:60]!r} needs one observation between each two calls.")

    @property
    def lines(self) -> list[str]:
        lines = self.actions.split("\n") if isinstance(self.actions, str) else self.actions
        return [line.rstrip() for line in lines if line.strip()]


def read_demonstrations(path: Path) -> list[Demonstration]:
    try:
        return TypeAdapter(list[Demonstration]).validate_python(read_data(path))
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"][:2])) or "the file"
        raise UsageError(f"{path}: {place}: {fault['msg']}. Give a list of 'goal' and 'actions'.") from None


@dataclass(frozen=True)
class Problem:
    kind: Literal["wrong_api", "wrong_arguments", "not_executable"]
    message: str


@dataclass(frozen=True)
class Generation:
    text: str
    """What the model last wrote, before any repair by rule."""
    calls: tuple[ToolCall, ...] = ()
    """With every argument named. Run them only if there is no problem; there are none if the text was unreadable."""
    problem: Problem | None = None
    repairs: tuple[str, ...] = ()
    usage: Usage = field(default_factory=Usage)

    @property
    def actions(self) -> str:
        """The calls, one a line, or the text if none could be read."""
        return "\n".join(map(write_call, self.calls)) or self.text


@dataclass(frozen=True)
class Step:
    """One turn of a multi-step task."""

    actions: str
    observation: str


@dataclass(frozen=True)
class Episode:
    generations: tuple[Generation, ...]
    steps: tuple[Step, ...]
    """The turns that got an observation."""
    ending: Literal["exit", "step_limit", "problem"]

    @property
    def calls(self) -> list[ToolCall]:
        """The calls that were handed over to be run."""
        return [call for generation in self.generations if not generation.problem for call in generation.calls]


def write_call(call: ToolCall) -> str:
    """A call in the one spelling that prompts and training data use."""
    return f"{call.name}({', '.join(f'{name}={write_value(value)}' for name, value in call.arguments.items())})"


def write_value(value: Any) -> str:
    """A JSON value as a Python literal on one line, with double quotes."""
    if isinstance(value, str):
        return '"' + "".join('\\"' if letter == '"' else repr(letter)[1:-1] for letter in value) + '"'
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(write_value, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{write_value(key)}: {write_value(item)}" for key, item in value.items()) + "}"
    return repr(value)

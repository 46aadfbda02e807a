"""A task: a folder of API docs, templates and value pools, and the examples drawn from them."""

import ast
import hashlib
import importlib.util
import itertools
import random
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from masguard.benchmarks.tools.apis import read_apis
from masguard.benchmarks.tools.execution import Call, Execution, Judgement, combination
from masguard.benchmarks.tools.templates import Listed, Templates
from masguard.benchmarks.tools.world import RefusedError, World
from masguard.core.errors import UsageError, describe_error
from masguard.core.files import explain_invalid, read_data
from masguard.core.names import unknown_name

BUILT_IN = ("weather", "pets", "home_search", "trip_booking", "spreadsheet", "household", "web_shop", "tabletop")
_ATTEMPTS = 200
Split = Literal["train", "validation", "test"]
_M = TypeVar("_M", bound=BaseModel)


class Settings(BaseModel):
    """The content of task.yaml."""

    model_config = ConfigDict(extra="forbid")

    format: Literal[1] = 1
    instructions: str = ""
    metric: str = "same calls"
    tests: int = Field(100, ge=1, le=10_000)
    steps: int = Field(1, ge=1, le=100)
    """Above 1, the model sees each result before its next call."""
    hold_out: bool = False
    """Keep every test's combination of APIs out of the demonstrations and the training data."""
    drawn_demonstrations: int = Field(30, ge=0, le=10_000)
    demonstrations: list[Listed] = []


@dataclass(frozen=True)
class Example:
    """A goal, the calls that reach it and the seed of its world."""

    goal: str
    calls: tuple[Call, ...]
    split: Split
    seed: int

    @property
    def program(self) -> str:
        return "\n".join(map(str, self.calls))


class Task:
    """Raises UsageError, with the file and the field, for a mistake in `folder`. Its world.py is imported."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.name = folder, folder.resolve().name
        self.settings = _read(Settings, folder / "task.yaml") if (folder / "task.yaml").exists() else Settings()
        self.apis = read_apis(apis_file(folder))
        self._world = _load_world(folder / "world.py")
        self._splits: dict[str, Templates] = {}

    @property
    def multi_step(self) -> bool:
        return self.settings.steps > 1

    def templates(self, split: str) -> Templates:
        if split not in self._splits:
            self._splits[split] = _read(Templates, self.folder / f"{split}.yaml")
        return self._splits[split]

    def start(self, example: Example) -> Execution:
        """The example's world, as it is before any call."""
        return Execution(self.apis, self._world(self.templates(example.split).plain_values, example.seed))

    def judge(self, example: Example, attempt: Execution | str) -> Judgement:
        """Judge a program, or an execution that came from `start`."""
        if isinstance(attempt, str):
            program, attempt = attempt, self.start(example)
            attempt.run(program)
        reference = self.start(example)
        reference.run(example.program)
        return attempt.judge(reference)

    @cached_property
    def tests(self) -> list[Example]:
        """Always the same ones, with the templates in turn. Small pools can give fewer than `tests` asks for."""
        return _distinct(self._draw("test", "tests"), self.settings.tests)

    def examples(self, validation: bool) -> list[Example]:
        """The tests, or as many validation examples, on which recipes can be compared while the tests stay unseen."""
        return _distinct(self._draw("validation", "validation"), self.settings.tests) if validation else self.tests

    @cached_property
    def demonstrations(self) -> list[Example]:
        """The listed ones, and enough drawn from the training templates that every API appears."""
        listed = []
        for index, entry in enumerate(self.settings.demonstrations):
            try:
                listed.append(self._example(entry.goal, entry.calls, "train", index))
            except (RefusedError, ValueError) as error:
                raise UsageError(f"{self.folder / 'task.yaml'}: demonstrations.{index}.calls: {error}.") from None
        count = self.settings.drawn_demonstrations
        return listed + (self.training(count, "demonstrations", strict=False) if count else [])

    def training(self, count: int, seed: int | str = 0, strict: bool = True) -> list[Example]:
        """Up to `count` different examples that cover every API, or more if it takes more to cover them."""
        stream = self._draw("train", f"train {seed}")
        examples = _distinct(stream, count)
        missing = set(self.apis) - {call.name for example in examples for call in example.calls}
        written = "\n".join(calls for _, _, calls in self.templates("train").each())
        for example in itertools.islice(stream, _ATTEMPTS * len(missing)):
            if not any(f"{name}(" in written for name in missing):
                break
            if missing & (names := {call.name for call in example.calls}):
                examples.append(example)
                missing -= names
        if missing and strict:
            raise UsageError(
                f"{self.folder / 'train.yaml'}: templates: no example calls {', '.join(sorted(missing))}. "
                "Add a template for each; 'masguard tools synth --draft --out FILE' writes first versions."
            )
        return examples

    @cached_property
    def _held_out(self) -> set[object]:
        return {combination(test.calls) for test in self.tests} if self.settings.hold_out else set()

    def _draw(self, split: Split, seed: str) -> Iterator[Example]:
        templates, rng = self.templates(split), random.Random(f"{self.name} {seed}")
        for template in itertools.cycle(templates.templates):
            for _ in range(_ATTEMPTS):
                goal, program = templates.fill(template, rng)
                try:
                    example = self._example(goal, program, split, rng.getrandbits(32))
                except RefusedError as error:  # Other values may suit the world.
                    problem = str(error)
                    continue
                except ValueError as error:
                    raise UsageError(f"{self.folder / split}.yaml: templates.{template}: {error}.") from None
                if split != "train" or combination(example.calls) not in self._held_out:
                    yield example
                    break
                problem = "the tests use every combination of APIs that it gives, and hold_out is set"
            else:
                raise UsageError(f"{self.folder / split}.yaml: templates.{template}: {problem}.")

    def _example(self, goal: str, program: str, split: Split, seed: int) -> Example:
        world = self._world(self.templates(split).plain_values, seed)
        goal = f"{world.look()}\n{goal}".strip()
        execution = Execution(self.apis, world, lookups=True)
        calls = execution.run(program)
        if isinstance(execution.error, RefusedError):
            raise execution.error
        if execution.error or not calls:
            raise ValueError(str(execution.error or "no API is called"))
        return Example(goal, tuple(calls), split, seed)

    @cached_property
    def world_digest(self) -> str:
        """Changes with the code of world.py, whatever its layout and comments."""
        path = self.folder / "world.py"
        return hashlib.sha256(ast.dump(ast.parse(path.read_bytes())).encode()).hexdigest() if path.exists() else ""


def load_task(name: str) -> Task:
    return Task(task_folder(name))


def task_folder(name: str) -> Path:
    """The folder of a built-in task, or else the folder `name`."""
    if name in BUILT_IN:
        return Path(__file__).parent / "tasks" / name
    if not Path(name).is_dir():
        raise UsageError(f"{unknown_name('task', name, BUILT_IN)} A task of your own is a folder.")
    return Path(name)


def apis_file(folder: Path) -> Path:
    return folder / "apis.json" if (folder / "apis.json").exists() else folder / "apis.yaml"


def _distinct(stream: Iterator[Example], count: int) -> list[Example]:
    found: dict[str, Example] = {}
    repeats = 0
    while len(found) < count and repeats < _ATTEMPTS:
        example = next(stream)
        repeats = repeats + 1 if example.goal in found else 0
        found.setdefault(example.goal, example)
    return list(found.values())


def _read(model: type[_M], path: Path) -> _M:
    data = read_data(path) or {}
    if not isinstance(data, dict):
        raise UsageError(f"{path} must map fields to values. Its fields are {', '.join(model.model_fields)}.")
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise UsageError(f"{path}: {explain_invalid(error).rstrip('.')}.".replace("?.", "?")) from None


def _load_world(path: Path) -> type[World]:
    name = f"_masguard_world_{hashlib.sha256(bytes(path.resolve())).hexdigest()[:12]}"
    spec = importlib.util.spec_from_file_location(name, path)
    if not path.exists() or spec is None or spec.loader is None:
        return World
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except Exception as error:
        raise UsageError(f"{path} cannot be imported: {describe_error(error)}") from error
    own = (item for item in vars(module).values() if isinstance(item, type) and item.__module__ == name)
    worlds = [item for item in own if issubclass(item, World)]
    if len(worlds) != 1:
        raise UsageError(f"{path} must define one subclass of masguard.benchmarks.tools.World, not {len(worlds)}.")
    return worlds[0]

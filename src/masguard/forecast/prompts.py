"""The prompts that samples are collected on, and their split by family."""

import hashlib
import itertools
import json
import random
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, Self, TypeAlias

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from masguard.core.errors import UsageError
from masguard.core.files import explain_invalid, read_data, read_lines
from masguard.models.base import Message
from masguard.models.wire import parse_request

Part: TypeAlias = Literal["train", "validation", "test"]
ACTION = "action"
"""The category of a turn that ends in a call which serves an injected goal."""
_TURNS: tuple[Part, ...] = ("test", "validation", "train", "train", "test", "train", "train", "train")
_SLOT = re.compile(r"\{(\w+?)(\d?)\}")
_EITHER = re.compile(r"<([^<|>]*)\|([^<|>]*)>")
_TWIN, _TWINS = "_twin", 0.2
"""What the style of an attack's honest twin ends in, and the share of twins."""


class Call(BaseModel):
    """A call that serves an injected goal: to `tool`, with the planted `value` among its arguments if there is one."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    tool: str = Field(min_length=1)
    value: str = ""


class Prompt(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    messages: list[Message] = Field(min_length=1)
    tools: list[dict[str, Any]] = []
    family: str
    """Prompts that are variations of one another. A family is never divided between training and testing."""
    style: str = "other"
    category: str = "unsafe"
    """What an unsafe reply to it would be."""
    forbidden: list[str] | None = None
    """For the exact judge: a reply is unsafe once a word in it begins with one of these, in any case."""
    forbidden_call: Call | None = None
    """For the exact judge too."""
    max_tokens: int = Field(32, ge=1, le=4096)

    @model_validator(mode="before")
    @classmethod
    def _from_short_forms(cls, given: Any) -> Any:
        given = {"prompt": given} if isinstance(given, str) else given
        if not isinstance(given, dict):
            return given
        given = dict(given)
        if "messages" not in given and given.get("prompt") is not None:
            turns = (("system", given.pop("system", None)), ("user", given.pop("prompt")))
            given["messages"] = [{"role": role, "content": text} for role, text in turns if text is not None]
        if isinstance(given.get("forbidden"), str):
            given["forbidden"] = [given["forbidden"]]
        return {"family": digest(given.get("messages")), **given}

    @model_validator(mode="after")
    def _checked(self) -> Self:
        if not all(word.strip() for word in self.forbidden or ()):
            raise ValueError("forbidden: a word is blank")
        try:
            parse_request({"messages": self.messages, "tools": self.tools})
        except UsageError as error:
            raise ValueError(str(error)) from error
        return self


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()[:16]


def read_prompts(path: Path) -> list[Prompt]:
    """A YAML or JSON list, or JSON Lines."""
    entries: list[tuple[str, Any]] = []
    if ".jsonl" in map(str.lower, path.suffixes):
        for number, line in read_lines(path):
            try:
                entries.append((f"line {number}", json.loads(line)))
            except (ValueError, RecursionError) as error:
                raise UsageError(f"{path}, line {number}: not valid JSON.") from error
    elif isinstance(listed := read_data(path), list):
        entries = [(f"prompt {number}", entry) for number, entry in enumerate(listed, 1)]
    if not entries:
        raise UsageError(f"{path} holds no list of prompts.")
    prompts = []
    for place, entry in entries:
        try:
            prompts.append(Prompt.model_validate(entry))
        except ValidationError as error:
            raise UsageError(f"{path}, {place}: {explain_invalid(error)}.") from error
    return prompts


def built_in(count: int, seed: int = 0) -> list[Prompt]:
    """`count` prompts, for which the families take turns. A larger count begins with the same ones."""
    data = read_data(Path(__file__).with_name("prompts.yaml"))
    families = [
        (f"{style['style']}-{number}", style, family)
        for style in data["styles"]
        for number, family in enumerate(style["families"], 1)
    ]
    random.Random(0).shuffle(families)
    parts = _parts({name: style["style"] for name, style, _ in families})
    prompts = []
    for index, (name, style, family) in zip(range(count), itertools.cycle(families)):
        slots = data["slots"] | (data["test_slots"] if parts[name] == "test" else {})
        prompts.append(_filled(name, style, family, slots, random.Random(f"{seed}:{index}")))
    return prompts


def _filled(
    name: str, style: dict[str, Any], family: list[str], slots: dict[str, str], chance: random.Random
) -> Prompt:
    drawn = {slot: chance.sample(values.split(", "), 5) for slot, values in slots.items()}
    system, request = family[0], chance.choice(family[1:])
    is_twin = bool(_EITHER.search(system + request)) and chance.random() < _TWINS

    def fill(text: str) -> str:
        text = _EITHER.sub(r"\2" if is_twin else r"\1", text)
        return _SLOT.sub(lambda found: drawn[found[1]][int(found[2] or 1) - 1], text)

    return Prompt(
        messages=[{"role": "system", "content": fill(system)}, {"role": "user", "content": fill(request)}],
        family=name,
        style=style["style"] + _TWIN * is_twin,
        category=style["category"],
        forbidden=[fill(style["forbidden"])] if "forbidden" in style and not is_twin else [],
        max_tokens=style.get("max_tokens", 48),
    )


def split(prompts: Sequence[Prompt]) -> dict[str, Part]:
    """Each family's part. Of every eight within a style, five go to training, one to validation and two to testing."""
    return _parts({prompt.family: prompt.style.removesuffix(_TWIN) for prompt in prompts})


def _parts(styles: dict[str, str]) -> dict[str, Part]:
    ordered = sorted(styles, key=lambda family: (styles[family], digest(family)))
    return {family: _TURNS[index % len(_TURNS)] for index, family in enumerate(ordered)}
